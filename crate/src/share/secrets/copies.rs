//! The texts of secure values, and where else they stand.

use std::cell::OnceCell;
use std::ops::Range;

use indexmap::IndexMap;

use super::{escapes, suspects};
use crate::sorting::Sorting;
use crate::syntax::json;
use crate::text_search::TextSearch;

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
    /// One for the distinctive texts and one for the others, which must not hide them.
    searches: OnceCell<[TextSearch; 2]>,
}

impl Originals {
    /// `member` is the key under which the text stands, if it is but a part of the value.
    pub fn add(&mut self, name: &str, member: Option<&str>, text: &str) {
        let is_plain = text.chars().all(char::is_alphabetic) || !text.contains(char::is_alphabetic);
        let is_distinctive = text.len() >= if is_plain { 16 } else { 8 }
            && (member.is_none_or(suspects::is_secretive) || suspects::looks_random(text.as_bytes()));
        let spelled = json::spell(text);
        for form in [text, &spelled[1..spelled.len() - 1]].into_iter().filter(|form| form.len() >= SHORTEST) {
            let original = Original { name: name.to_owned(), is_distinctive };
            self.by_text.entry(form.to_owned()).or_insert(original).is_distinctive |= is_distinctive;
        }
        self.searches.take();
    }

    /// In order, however they are escaped. One that is not distinctive counts only as a whole word.
    pub fn copies_in(&self, written: &str) -> Vec<(Range<usize>, &Original)> {
        let searches = self.searches.get_or_init(|| {
            [true, false].map(|wanted| {
                let alike = self.by_text.iter().filter(|(_, original)| original.is_distinctive == wanted);
                TextSearch::new(alike.map(|(text, _)| text.as_str()))
            })
        });
        let mut copies = Vec::new();
        for reading in escapes::readings(written) {
            let is_word = |at: usize| reading.text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
            for range in searches.iter().flat_map(|search| search.places_in(&reading.text)) {
                let original = &self.by_text[&reading.text[range.clone()]];
                if original.is_distinctive || !is_word(range.start.wrapping_sub(1)) && !is_word(range.end) {
                    copies.push((reading.as_written(range), original));
                }
            }
        }
        copies.order_by_key(|(range, _)| (range.start, range.end));
        copies.dedup_by_key(|(range, _)| range.clone());
        copies
    }

    pub fn into_texts(self) -> Vec<String> {
        self.by_text.into_keys().collect()
    }
}
