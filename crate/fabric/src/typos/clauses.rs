//! Cuts a constraint up as its author would, which is not always as Service Fabric does.

use std::ops::Range;

const SIGNS: [char; 6] = ['=', '<', '>', '!', '^', '~'];

/// What stands between two joints or brackets. Every range is without white space at its ends.
pub struct Clause {
    /// A `!` at its start, with the bracket after it if that holds only the name.
    pub negation: Option<Range<usize>>,
    pub name: Range<usize>,
    /// The sign and the value; None for a lone word.
    pub comparison: Option<(Range<usize>, Range<usize>)>,
}

impl Clause {
    pub fn end(&self) -> usize {
        self.comparison.as_ref().map_or(self.name.end, |(_, value)| value.end)
    }

    /// The same comparison, if its name starts with a `not` that can be read as a negation.
    pub fn negated_in_words(&self, text: &str) -> Option<Clause> {
        let (word, _) = text[self.name.clone()].split_once(char::is_whitespace)?;
        let name = trimmed(text, self.name.start + word.len()..self.name.end);
        let is_negated = word.eq_ignore_ascii_case("not") && self.negation.is_none() && self.comparison.is_some();
        let negation = Some(self.name.start..name.start);
        is_negated.then(|| Clause { negation, name, comparison: self.comparison.clone() })
    }
}

#[derive(Default)]
pub struct Reading {
    pub clauses: Vec<Clause>,
    /// Each `and`, `or`, `not`, `&` and `|` that is meant as an operator, with that operator.
    pub false_joints: Vec<(Range<usize>, &'static str)>,
}

pub fn read(text: &str) -> Reading {
    let joints = joints(text);
    let (mut reading, mut start) = (Reading::default(), 0);
    // Whether there is a sign since `start`, which is kept up as the joints pass so that no text is read twice.
    let (mut has_sign, mut passed) = (false, 0);
    for (index, (place, meant)) in joints.iter().enumerate() {
        let next = joints.get(index + 1).map_or(text.len(), |(next, _)| next.start);
        let (left, right) = (&text[passed..place.start], &text[place.end..next]);
        let is_first = passed == start && left.trim().is_empty();
        (has_sign, passed) = (has_sign || left.contains(SIGNS), place.end);
        // `R and D` may be a value, so a word joins only what looks like two comparisons.
        let has_left = has_sign || (is_first && text[..start].ends_with(')'));
        let has_right = right.contains(SIGNS) || (right.trim().is_empty() && text[next..].starts_with('('));
        match *meant {
            Some("!") if !(is_first && text[place.end..].trim_start().starts_with('(')) => continue,
            Some("&&" | "||") if !(has_left && has_right) => continue,
            _ => reading.false_joints.extend(meant.map(|meant| (place.clone(), meant))),
        }
        reading.clauses.extend(clause(text, start..place.start));
        (start, has_sign) = (place.end, false);
    }
    reading.clauses.extend(clause(text, start..text.len()));
    reading
}

/// Brackets and operators that join clauses, and what may be meant as one, with the operator that it stands for.
fn joints(text: &str) -> Vec<(Range<usize>, Option<&'static str>)> {
    const JOINTS: [(&str, Option<&str>); 9] = [
        ("&&", None),
        ("||", None),
        ("(", None),
        (")", None),
        ("&", Some("&&")),
        ("|", Some("||")),
        ("and", Some("&&")),
        ("or", Some("||")),
        ("not", Some("!")),
    ];
    let bytes = text.as_bytes();
    let is_gap = |at: usize| bytes.get(at).is_none_or(|byte| byte.is_ascii_whitespace() || b"()".contains(byte));
    let (mut found, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        if let Some(name) = negated_name(text, at) {
            at = name.end + 1;
        }
        let is_here = |(sign, _): &(&str, _)| {
            let end = at + sign.len();
            let stands_alone = !sign.as_bytes()[0].is_ascii_alphabetic() || (is_gap(at.wrapping_sub(1)) && is_gap(end));
            stands_alone && bytes.get(at..end).is_some_and(|part| part.eq_ignore_ascii_case(sign.as_bytes()))
        };
        let joint = JOINTS.into_iter().find(is_here);
        found.extend(joint.map(|(sign, meant)| (at..at + sign.len(), meant)));
        at += joint.map_or(1, |(sign, _)| sign.len());
    }
    found
}

/// What the brackets hold, if `!(name)` starts here and a sign follows it.
fn negated_name(text: &str, at: usize) -> Option<Range<usize>> {
    let inner = text.get(at..)?.strip_prefix('!')?.trim_start().strip_prefix('(')?;
    let length = inner.find(|character| SIGNS.contains(&character) || "()&|".contains(character))?;
    let start = text.len() - inner.len();
    inner[length..].strip_prefix(')')?.trim_start().starts_with(SIGNS).then_some(start..start + length)
}

fn trimmed(text: &str, part: Range<usize>) -> Range<usize> {
    let start = part.end - text[part.clone()].trim_start().len();
    start..start + text[part].trim().len()
}

fn clause(text: &str, part: Range<usize>) -> Option<Clause> {
    let whole = trimmed(text, part);
    let negation = text[whole.clone()].starts_with('!').then_some(whole.start..whole.start + 1);
    let rest = trimmed(text, negation.as_ref().map_or(whole.start, |sign| sign.end)..whole.end);
    let Some(start) = text[rest.clone()].find(SIGNS).map(|offset| rest.start + offset) else {
        return (!rest.is_empty()).then_some(Clause { negation, name: rest, comparison: None });
    };
    let mut end = rest.end - text[start..rest.end].trim_start_matches(SIGNS).len();
    end += usize::from(text[..end].ends_with('^') && text[end..rest.end].starts_with('P'));
    let comparison = Some((start..end, trimmed(text, end..rest.end)));
    Some(match negated_name(text, whole.start) {
        Some(name) => Clause { negation: Some(whole.start..name.start), name: trimmed(text, name), comparison },
        None => Clause { negation, name: trimmed(text, rest.start..start), comparison },
    })
}
