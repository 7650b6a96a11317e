//! Small pieces of English that messages share.

use std::fmt::{self, Display};

const LONGEST_QUOTE: usize = 120;
pub const LONGEST_LIST: usize = 6;
const MOST_CANDIDATES: usize = 1000;

/// A user's text as code in a message: on one line, cut to a readable length, and unable to end its own quotes.
pub fn quoted(text: impl Display) -> String {
    quote(&text)
}

/// As [`quoted`], but it costs nothing until a message shows it.
pub struct Quoted<T>(pub T);

impl<T: Display> Display for Quoted<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&quote(&self.0))
    }
}

fn quote(text: &dyn Display) -> String {
    let shown: String = visible(&shortened(text, LONGEST_QUOTE)).collect();
    format!("`{}`", if shown.is_empty() { "''" } else { &shown })
}

/// With an ellipsis if it has more characters than `most`. Masking knows the start of a secret by that.
pub fn shortened(text: &dyn Display, most: usize) -> String {
    let text = text.to_string();
    text.char_indices().nth(most).map_or_else(|| text.clone(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// As it stands in a quote. What cannot be seen, or looks like a plain space, is spelled out.
pub fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(|character| {
        let is_unseen = character.is_control()
            || (character.is_whitespace() && character != ' ')
            || matches!(character, '\u{200b}' | '\u{feff}');
        let plain = (!is_unseen).then_some(if character == '`' { 'ˋ' } else { character });
        is_unseen.then(|| character.escape_default()).into_iter().flatten().chain(plain)
    })
}

/// "1 node", "3 nodes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and c"; a long list ends in "and 4 more".
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(LONGEST_LIST).map(|item| item.to_string()).collect();
    join_list(shown, items.count())
}

fn join_list(mut shown: Vec<String>, rest: usize) -> String {
    if rest > 0 {
        shown.push(format!("{rest} more"));
    }
    match shown.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// The candidate that `typed` is most likely a typo of.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    if typed.len() > LONGEST_QUOTE {
        return None;
    }
    let (typed, tolerance) = (typed.to_lowercase(), (typed.len() / 3).min(3));
    let own = letters(&typed);
    let may_be_near = |name: &&str| may_be_within_edits((&typed, own), name, tolerance);
    let near = candidates.into_iter().take(MOST_CANDIDATES).filter(may_be_near);
    near.map(|name| (distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// For two names in one letter case.
pub fn is_within_edits(typed: &str, name: &str, edits: usize) -> bool {
    may_be_within_edits((typed, letters(typed)), name, edits) && distance(typed, name) <= edits
}

/// An edit brings in one letter at most, and takes away one at most.
fn may_be_within_edits((typed, own): (&str, u64), name: &str, edits: usize) -> bool {
    name.len().abs_diff(typed.len()) <= edits && {
        let theirs = letters(name);
        (own & !theirs).count_ones().max((theirs & !own).count_ones()) as usize <= edits
    }
}

/// A bit for each ASCII character in the name, in either letter case. Some marks share one.
fn letters(name: &str) -> u64 {
    name.bytes().filter(u8::is_ascii).fold(0, |bits, byte| bits | 1 << (byte.to_ascii_uppercase() % 64))
}

/// Names tend to share their start, which costs no edit.
fn distance(left: &str, right: &str) -> usize {
    let pairs = left.chars().zip(right.chars());
    let shared: usize = pairs.take_while(|(left, right)| left == right).map(|(same, _)| same.len_utf8()).sum();
    strsim::osa_distance(&left[shared..], &right[shared..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_stays_inside_its_quotes() {
        assert_eq!(quoted("a`b\n\u{1b} \u{a0}"), "`aˋb\\n\\u{1b} \\u{a0}`");
    }

    #[test]
    fn lists_read_as_english() {
        let list = |count: usize| listed((1..=count).map(|number| number.to_string()));
        assert_eq!([list(1), list(2), list(8)], ["1", "1 and 2", "1, 2, 3, 4, 5, 6 and 2 more"]);
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(closest("locaiton", ["name", "location"]), Some("location"));
        assert_eq!(closest("size", ["name", "location"]), None);
    }
}
