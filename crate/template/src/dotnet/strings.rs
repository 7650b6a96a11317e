//! .NET strings count UTF-16 units, change case one character at a time, and sort as a dictionary does.

use std::cmp::Ordering;

pub(crate) fn of_bool(truth: bool) -> &'static str {
    if truth { "True" } else { "False" }
}

pub fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// Half a surrogate pair, which .NET would keep, becomes U+FFFD.
pub fn slice(text: &str, start: usize, count: usize) -> String {
    if text.is_ascii() {
        let rest = &text[start.min(text.len())..];
        return rest[..count.min(rest.len())].to_owned();
    }
    String::from_utf16_lossy(&text.encode_utf16().skip(start).take(count).collect::<Vec<_>>())
}

pub(crate) fn to_lower(text: &str) -> String {
    let lower = |character: char| {
        let mut lower = character.to_lowercase();
        lower.next().filter(|_| lower.next().is_none()).unwrap_or(character)
    };
    text.chars().map(lower).collect()
}

/// In ascending order; all come before the letters.
const SIGNS_AND_DIGITS: &str = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789";
/// Each letter with its accented forms, in ascending order.
const ACCENTED: [&str; 8] = ["aáàâåäã", "cç", "eéèêë", "iíìîï", "nñ", "oóòôöõø", "uúùûü", "yýÿ"];

/// The rank of all letters of other scripts, which follow the Latin ones.
const OTHER_SCRIPT: usize = usize::MAX;

/// Letters first, then accents, then case: a < A < á < b. None if the order hangs on a character outside the tables.
pub(crate) fn compare_linguistically(left: &str, right: &str) -> Option<Ordering> {
    let (mut by_accent, mut by_case) = (Ordering::Equal, Ordering::Equal);
    let (spelled_left, spelled_right) = (left.replace('ß', "ss"), right.replace('ß', "ss"));
    if spelled_left == spelled_right && left != right {
        return None;
    }
    let (mut lefts, mut rights) = (spelled_left.chars(), spelled_right.chars());
    loop {
        match (lefts.next(), rights.next()) {
            (None, None) => return Some(by_accent.then(by_case)),
            (Some(extra), None) => return weights(extra).map(|_| Ordering::Greater),
            (None, Some(extra)) => return weights(extra).map(|_| Ordering::Less),
            (Some(left), Some(right)) if left == right => {}
            (Some(left), Some(right)) => {
                let (left, right) = (weights(left)?, weights(right)?);
                if left.0 != right.0 {
                    return Some(left.0.cmp(&right.0));
                }
                if left.0 == OTHER_SCRIPT {
                    return None;
                }
                by_accent = by_accent.then(left.1.cmp(&right.1));
                by_case = by_case.then(left.2.cmp(&right.2));
            }
        }
    }
}

/// The character's rank as a letter, by its accent, and by its case.
fn weights(character: char) -> Option<(usize, usize, bool)> {
    if let Some(rank) = SIGNS_AND_DIGITS.find(character) {
        return Some((rank, 0, false));
    }
    if character.is_alphabetic()
        && matches!(character, '\u{370}'..'\u{1d00}' | '\u{3040}'..'\u{a000}' | '\u{ac00}'..'\u{d7b0}')
    {
        return Some((OTHER_SCRIPT, 0, false));
    }
    let lower = character.to_lowercase().next().filter(|_| character < '\u{100}')?;
    let (letter, accent) = match lower {
        'a'..='z' => (lower as usize, 0),
        _ => ACCENTED.iter().find_map(|forms| Some((forms.as_bytes()[0] as usize, forms.find(lower)?)))?,
    };
    Some((letter, accent, character != lower))
}
