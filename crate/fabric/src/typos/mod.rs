//! The typos by which a constraint says something other than it seems to, and what was meant.

mod brackets;
mod clauses;
mod comparisons;
mod spellings;

use std::ops::Range;

use base::sorting::Sorting;
use base::wording::quoted;

pub use self::brackets::closings;
use self::comparisons::Finder;
pub use self::spellings::{is_truth_value, missed_spellings};
use crate::model::{Cluster, Written};

/// A guess costs an edit distance for each name or value. It only words an error that is found without it.
const MOST_GUESSES: usize = 32;
/// Bytes in a constraint that is searched. A longer one draws a warning that it is not.
pub const LONGEST_TEXT: usize = 64 << 10;
const NO_KEYWORDS: &str = "A constraint has no keywords: anything but an operator is part of a name or a value.";
const INVISIBLE: [char; 5] = ['\u{ad}', '\u{200b}', '\u{200e}', '\u{2060}', '\u{feff}'];

#[derive(Default)]
pub struct Typo<'a> {
    pub place: Range<usize>,
    /// Parts of the text and what should stand there; none if that cannot be told.
    pub changes: Vec<(Range<usize>, String)>,
    /// The cause in a few words, to end a message with.
    pub summary: String,
    pub label: String,
    pub rule: &'static str,
    /// The values on the nodes' side that were probably meant.
    pub near_values: Vec<&'a Written>,
    /// Whether it is a typo on any cluster.
    pub is_certain: bool,
    /// Whether it is reported even if fixing it is not seen to change the nodes that match.
    pub is_evident: bool,
    /// Whether its changes put in a parameter's present value, which is fit for a trial but not for a fix.
    pub inlines_parameter: bool,
}

impl Typo<'_> {
    fn new(place: &Range<usize>, summary: &str, label: &str, rule: &'static str) -> Self {
        Typo { place: place.clone(), summary: summary.to_owned(), label: label.to_owned(), rule, ..Typo::default() }
    }

    fn certain(self) -> Self {
        Typo { is_certain: true, ..self }
    }

    fn meaning(self, meant: Option<impl Into<String>>) -> Self {
        Typo { changes: Vec::from_iter(meant.map(|meant| (self.place.clone(), meant.into()))), ..self }
    }
}

/// With `guesses`, a name or a value that is only spelled much like another counts too.
pub fn find<'a>(cluster: &'a Cluster, text: &str, guesses: bool) -> Vec<Typo<'a>> {
    if text.len() > LONGEST_TEXT {
        return Vec::new();
    }
    let reading = clauses::read(text);
    let finder = Finder::new(cluster, text, &reading.clauses, guesses);
    let false_joint = |(place, meant): &(Range<usize>, &str)| {
        let summary = format!("{} is no operator", quoted(&text[place.clone()]));
        Typo::new(place, &summary, &format!("write `{meant}`"), NO_KEYWORDS).certain().meaning(Some(*meant))
    };
    let mut typos: Vec<Typo> = reading.false_joints.iter().map(false_joint).collect();
    typos.extend(line_breaks(text));
    typos.extend(invisible_characters(text));
    let mut series = None;
    for clause in &reading.clauses {
        match series.and_then(|(first, last)| finder.further_value(first, last, clause)) {
            Some(typo) => {
                typos.push(typo);
                series = series.map(|(first, _)| (first, clause));
            }
            None => {
                finder.examine(clause, &mut typos);
                series = Some((clause, clause));
            }
        }
    }
    typos.order_by_key(|typo| typo.place.start);
    typos
}

pub fn fixed<'a>(text: &str, typos: impl IntoIterator<Item = &'a Typo<'a>>) -> String {
    let mut changes: Vec<&(Range<usize>, String)> = typos.into_iter().flat_map(|typo| &typo.changes).collect();
    changes.order_by_key(|(part, _)| (part.start, part.end));
    let (mut fixed, mut done) = (String::new(), 0);
    for (part, new) in changes {
        // Of two changes that overlap, the first holds.
        if let Some(between) = text.get(done..part.start) {
            fixed.extend([between, new]);
            done = part.end;
        }
    }
    fixed + &text[done..]
}

/// All of them as one typo. Straight after `)` any white space is harmless.
fn line_breaks(text: &str) -> Option<Typo<'static>> {
    let (mut changes, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find(char::is_whitespace).map(|offset| at + offset) {
        at = text.len() - text[start..].trim_start().len();
        let (run, is_at_edge) = (&text[start..at], start == 0 || at == text.len());
        let is_skipped = text[..start].ends_with(')') && run.is_ascii() && !is_at_edge;
        if !run.trim_matches(' ').is_empty() && !is_skipped {
            changes.push((start..at, if is_at_edge { "" } else { " " }.to_owned()));
        }
    }
    let place = changes.first()?.0.clone();
    let what = match &text[place.clone()] {
        run if run.contains(['\n', '\r']) && run.is_ascii() => "a line break",
        run if run.contains('\t') => "a tab",
        run if run.contains('\u{a0}') => "a non-breaking space (U+00A0)",
        _ => "an unusual space",
    };
    let rule = "Only plain spaces are trimmed. A line break, a tab or any other space stays in the name or the value beside it.";
    let typo =
        Typo::new(&place, &format!("{what} is read as part of a word"), &format!("{what} is not skipped here"), rule);
    Some(Typo { changes, ..typo })
}

/// All of them as one typo. They come with text that is copied from a web page or a chat.
fn invisible_characters(text: &str) -> Option<Typo<'static>> {
    let removal = |(at, character): (usize, &str)| (at..at + character.len(), String::new());
    let changes: Vec<_> = text.match_indices(INVISIBLE).map(removal).collect();
    let place = changes.first()?.0.clone();
    let what = format!("an invisible character (U+{:04X})", text[place.clone()].chars().next()? as u32);
    let rule = "Every character but an operator or an outer space is part of a name or a value.";
    let typo = Typo::new(&place, &format!("{what} is read as part of a word"), &format!("{what} stands here"), rule);
    Some(Typo { changes, ..typo })
}
