//! Small pieces of English that messages share.

use std::fmt::{self, Display};

const LONGEST_QUOTE: usize = 120;
const LONGEST_LIST: usize = 6;

/// A user's text as code in a message: on one line, cut to a readable length, and unable to end its own quotes.
pub fn quoted(text: impl Display) -> String {
    quote(&text)
}

/// As [`quoted`], but it costs nothing until a message shows it.
pub struct Quoted<'a>(pub &'a dyn Display);

impl Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&quote(self.0))
    }
}

fn quote(text: &dyn Display) -> String {
    let text = text.to_string();
    let mut shown = String::from("`");
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == LONGEST_QUOTE => {
                shown.push('…');
                break;
            }
            '`' => shown.push('ˋ'),
            // What cannot be seen, or looks like a plain space, is spelled out.
            _ if character.is_control()
                || (character.is_whitespace() && character != ' ')
                || matches!(character, '\u{200b}' | '\u{feff}') =>
            {
                shown.extend(character.escape_default())
            }
            _ => shown.push(character),
        }
    }
    if text.is_empty() {
        shown.push_str("''");
    }
    shown + "`"
}

/// "1 node", "3 nodes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and c"; a long list ends in "and 4 more".
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(LONGEST_LIST).collect();
    let rest = items.count();
    if rest > 0 {
        shown.push(format!("{rest} more"));
    }
    match shown.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    if typed.len() > LONGEST_QUOTE {
        return None;
    }
    let (typed, tolerance) = (typed.to_lowercase(), (typed.len() / 3).min(3));
    let near = candidates.into_iter().take(1000).filter(|name| name.len().abs_diff(typed.len()) <= tolerance);
    near.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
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
