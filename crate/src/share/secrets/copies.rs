//! The texts of secure values, and where else they stand.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::suspects;
use crate::syntax::json;

/// A shorter value is found everywhere by chance.
const SHORTEST: usize = 4;

pub struct Original {
    /// Of the parameter whose value it is.
    pub name: String,
    /// Whether the same text elsewhere can only be the secret. `admin` or `westus2` may be there for other reasons.
    pub is_distinctive: bool,
}

#[derive(Default)]
pub struct Originals {
    by_text: IndexMap<String, Original>,
    /// By how the texts start, so that a search takes one pass however many there are. Longest first.
    lengths: FxHashMap<[u8; SHORTEST], Vec<usize>>,
}

impl Originals {
    /// `member` is the key under which the text stands, if it is but a part of the value.
    pub fn add(&mut self, name: &str, member: Option<&str>, text: &str) {
        let is_plain = text.chars().all(char::is_alphabetic) || !text.contains(char::is_alphabetic);
        let is_distinctive = text.len() >= if is_plain { 16 } else { 8 }
            && (member.is_none_or(suspects::is_secretive) || suspects::looks_random(text.as_bytes()));
        let spelled = json::spell(text);
        for form in [text, &spelled[1..spelled.len() - 1]] {
            let Some(start) = form.as_bytes().first_chunk() else { continue };
            let lengths = self.lengths.entry(*start).or_default();
            if let Err(at) = lengths.binary_search_by(|other| form.len().cmp(other)) {
                lengths.insert(at, form.len());
            }
            let original = Original { name: name.to_owned(), is_distinctive };
            self.by_text.entry(form.to_owned()).or_insert(original).is_distinctive |= is_distinctive;
        }
    }

    /// One that is not distinctive counts only as a whole word.
    pub fn copies_in(&self, text: &str) -> Vec<(Range<usize>, &Original)> {
        let is_word = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        let copy_at = |at: usize| {
            self.lengths.get(text.as_bytes()[at..].first_chunk::<SHORTEST>()?)?.iter().find_map(|length| {
                let original = self.by_text.get(text.get(at..at + length)?)?;
                let is_whole = !is_word(at.wrapping_sub(1)) && !is_word(at + length);
                (original.is_distinctive || is_whole).then_some((at..at + length, original))
            })
        };
        let (mut copies, mut at) = (Vec::new(), 0);
        while at < text.len() && !self.by_text.is_empty() {
            let copy = copy_at(at);
            at = copy.as_ref().filter(|(_, original)| original.is_distinctive).map_or(at + 1, |(range, _)| range.end);
            copies.extend(copy);
        }
        copies
    }

    pub fn into_texts(self) -> Vec<String> {
        self.by_text.into_keys().collect()
    }
}
