//! Where each stretch of a text that was put together comes from.

use std::ops::Range;

use base::source::Span;

#[derive(Clone)]
pub struct SourceMap {
    /// All that made the text; the place of last resort.
    pub whole: Span,
    runs: Vec<Run>,
}

#[derive(Clone)]
struct Run {
    /// The offset in the text after this run.
    end: usize,
    span: Span,
    /// Whether the text stands in the file byte for byte, unlike an escape or an interpolation.
    is_verbatim: bool,
    /// Whether it is the text of a secure value.
    is_secure: bool,
}

impl SourceMap {
    pub fn empty(whole: &Span) -> SourceMap {
        SourceMap { whole: whole.clone(), runs: Vec::new() }
    }

    /// Of the span's own text.
    pub fn of(span: &Span) -> SourceMap {
        let mut map = SourceMap::empty(span);
        map.push_text(span.text(), span);
        map
    }

    pub fn run_count(&self) -> usize {
        self.runs.len()
    }

    pub fn push_text(&mut self, text: &str, span: &Span) {
        self.push(text.len(), span.clone(), span.text() == text, false);
    }

    pub fn push_computed(&mut self, length: usize, span: &Span, is_secure: bool) {
        self.push(length, span.clone(), false, is_secure);
    }

    /// Goes on with a part of another text.
    pub fn push_part(&mut self, other: &SourceMap, part: Range<usize>) {
        for (range, run) in other.runs_in(part) {
            self.push(range.len(), other.locate(range), run.is_verbatim, run.is_secure);
        }
    }

    fn push(&mut self, length: usize, span: Span, is_verbatim: bool, is_secure: bool) {
        if length > 0 {
            let end = self.runs.last().map_or(0, |last| last.end) + length;
            self.runs.push(Run { end, span, is_verbatim, is_secure });
        }
    }

    pub fn has_secret_in(&self, part: Range<usize>) -> bool {
        self.runs_in(part).any(|(_, run)| run.is_secure)
    }

    /// `part`, cut wherever its source changes.
    pub fn split(&self, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.runs_in(part).map(|(range, _)| range)
    }

    fn runs_in(&self, part: Range<usize>) -> impl Iterator<Item = (Range<usize>, &Run)> {
        let mut start = part.start;
        self.runs[self.runs.partition_point(|run| run.end <= part.start)..].iter().map_while(move |run| {
            let range = start..run.end.min(part.end);
            start = run.end;
            (!range.is_empty()).then_some((range, run))
        })
    }

    /// The stretch of a file that gave `part`.
    pub fn locate(&self, part: Range<usize>) -> Span {
        let within = |index: usize| {
            let run = self.runs.get(index).or(self.runs.last())?;
            if !run.is_verbatim {
                return Some(run.span.clone());
            }
            let start = run.end - run.span.text().len();
            Some(run.span.slice(part.start.saturating_sub(start)..part.end.saturating_sub(start)))
        };
        let first = self.runs.partition_point(|run| run.end <= part.start);
        let last = self.runs.partition_point(|run| run.end < part.end).max(first);
        let span = if first == last {
            within(first)
        } else {
            within(first).zip(within(last)).map(|(first, last)| first.to(&last))
        };
        span.unwrap_or_else(|| self.whole.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::source::Source;

    #[test]
    fn a_place_is_exact_in_written_text_and_whole_in_computed_text() {
        let file = Source::open("a", "ab${x}cd");
        let mut map = SourceMap::empty(&file);
        map.push_text("ab", &file.slice(0..2));
        map.push_computed(10, &file.slice(2..6), false);
        map.push_text("cd", &file.slice(6..8));
        let texts = [1..2, 4..5, 1..13, 13..14].map(|part| map.locate(part).text().to_owned());
        assert_eq!(texts, ["b", "${x}", "b${x}c", "d"]);
    }
}
