//! Finds any of many texts in one pass.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

#[derive(Default)]
pub struct TextSearch(Option<AhoCorasick>);

impl TextSearch {
    /// None of the texts is empty.
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> TextSearch {
        // This kind is the quickest to build, and building fails only for gigabytes of text.
        let kind = Some(AhoCorasickKind::NoncontiguousNFA);
        TextSearch(AhoCorasick::builder().kind(kind).match_kind(MatchKind::LeftmostLongest).build(texts).ok())
    }

    /// In order and not overlapping; of those that start at one place, the longest.
    pub fn places_in(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().flat_map(move |search| search.find_iter(text)).map(|found| found.range())
    }
}
