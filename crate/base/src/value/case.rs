//! Letter case, as Azure ignores it in names.

use std::hash::{Hash, Hasher};

use indexmap::Equivalent;

use super::SharedStr;

/// A key under which texts that differ only in letter case meet.
pub fn fold_case(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_uppercase() } else { text.chars().map(fold_character).collect() }
}

pub fn same_ignoring_case(left: &str, right: &str) -> bool {
    left.eq_ignore_ascii_case(right)
        || (!right.is_ascii() && left.chars().map(fold_character).eq(right.chars().map(fold_character)))
}

/// .NET maps one character to one character, and never from outside ASCII into it: `ß` and `ı` stay.
pub(super) fn fold_character(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_uppercase();
    }
    let mut upper = character.to_uppercase();
    match (upper.next(), upper.next()) {
        (Some(single), None) if !single.is_ascii() => single,
        _ => character,
    }
}

/// Feeds the state alike for texts that differ only in letter case.
pub(crate) fn hash_ignoring_case(text: &str, state: &mut impl Hasher) {
    if !text.is_ascii() {
        return state.write(fold_case(text).as_bytes());
    }
    let (words, rest) = text.as_bytes().as_chunks();
    words.iter().for_each(|&word| state.write_u64(upper_case(u64::from_le_bytes(word))));
    state.write_u64(upper_case(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))));
}

/// Of eight ASCII characters at once. Each sum carries into a byte's top bit just if the byte reaches the bound.
fn upper_case(word: u64) -> u64 {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let is_lower = (word + each(0x80 - b'a')) & !(word + each(0x7f - b'z')) & each(0x80);
    word ^ (is_lower >> 2)
}

/// A name as a key of a map. Look one up with [`AnyCase`].
#[derive(Debug)]
pub struct Caseless(pub SharedStr);

pub struct AnyCase<'a>(pub &'a str);

impl PartialEq for Caseless {
    fn eq(&self, other: &Caseless) -> bool {
        AnyCase(&self.0).equivalent(other)
    }
}

impl Eq for Caseless {}

impl Equivalent<Caseless> for AnyCase<'_> {
    fn equivalent(&self, key: &Caseless) -> bool {
        same_ignoring_case(self.0, &key.0)
    }
}

impl Hash for Caseless {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_ignoring_case(&self.0, state);
    }
}

impl Hash for AnyCase<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_ignoring_case(self.0, state);
    }
}

#[cfg(test)]
mod tests {
    use indexmap::IndexSet;

    use super::*;

    #[test]
    fn only_lower_case_letters_change() {
        for byte in 0..0x80 {
            assert_eq!(upper_case(u64::from_le_bytes([byte; 8])).to_le_bytes(), [byte.to_ascii_uppercase(); 8]);
        }
    }

    #[test]
    fn a_name_is_found_in_any_letter_case() {
        let names: IndexSet<Caseless> = ["storageAccount", "École", "a[0"].map(|name| Caseless(name.into())).into();
        let found = ["STORAGEaccount", "éCOLE", "a{0"].map(|name| names.get_index_of(&AnyCase(name)));
        assert_eq!(found, [Some(0), Some(1), None]);
    }
}
