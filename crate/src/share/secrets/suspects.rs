//! Text that looks like a key although nothing declares it secure.

use std::ops::Range;

use super::literals::{Written, written};
use crate::share::outline::Entry;

/// What may stand before a secret, in lower case.
const LEAD_INS: [(&str, &str); 8] = [
    ("sig=", "a SAS token"),
    ("accountkey=", "a storage key"),
    ("sharedaccesskey=", "an access key"),
    ("password=", "a password"),
    ("pwd=", "a password"),
    ("password=\"", "a password"),
    ("password\" value=\"", "a password"),
    ("password\" defaultvalue=\"", "a password"),
];
const SECRETIVE_ENDINGS: [&str; 8] =
    ["password", "passwd", "secret", "token", "apikey", "accesskey", "accountkey", "connectionstring"];
const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_KEY: usize = 32;

/// Each place, with what it looks like.
pub fn in_text(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let lower = text.to_ascii_lowercase();
    let mut found = Vec::new();
    for (lead_in, kind) in LEAD_INS {
        let mut searched_to = 0;
        for start in lower.match_indices(lead_in).map(|(at, _)| at + lead_in.len()) {
            if start >= searched_to {
                let ends_value = |character: char| character.is_whitespace() || "\"'&;<[{$\\".contains(character);
                searched_to = text[start..].find(ends_value).map_or(text.len(), |length| start + length);
                found.extend((searched_to - start >= SHORTEST_PASSWORD).then_some((start..searched_to, kind)));
            }
        }
    }
    found.extend(lower.match_indices("private key-----").map(|(at, marker)| (at..at + marker.len(), "a private key")));
    let mut at = 0;
    for word in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"+/_-~".contains(byte)) {
        let is_path = word.iter().filter(|&&byte| byte == b'/').count() * 12 > word.len();
        // The public half of an SSH key starts with `AAAA`.
        found.extend(
            (looks_random(word) && !is_path && !word.starts_with(b"AAAA")).then_some((at..at + word.len(), "a key")),
        );
        at += word.len() + 1;
    }
    found
}

/// The value of an entry that is named like a secret, if it is written out.
pub fn named_value(entry: &Entry) -> Option<&Entry> {
    let value = ["value", "defaultvalue", "default"].iter().find_map(|key| entry.child(key)).unwrap_or(entry);
    let is_text =
        !value.key.is_empty() && value.value.text().starts_with('"') && value.text().len() >= SHORTEST_PASSWORD;
    (is_secretive(&entry.name) && is_text && written(value) == Written::Wholly).then_some(value)
}

pub fn is_secretive(name: &str) -> bool {
    let name = name.to_lowercase().replace(['_', '-'], "");
    SECRETIVE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Random text changes between capitals, small letters and digits at two characters of three, and a name at few.
pub fn looks_random(word: &[u8]) -> bool {
    let classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    let class = |byte: &u8| classes.iter().position(|is_of| is_of(byte));
    word.len() >= SHORTEST_KEY
        && classes.iter().all(|is_of| word.iter().any(is_of))
        && word.windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count() * 2 >= word.len()
}
