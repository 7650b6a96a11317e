//! JSON as Azure reads it: comments, trailing commas, single quotes, bare keys, raw line breaks in strings,
//! Unicode spaces, and hexadecimal and octal numbers. No JSON crate takes all of these and keeps spans.

mod errors;
mod parser;
mod scalars;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::parser::Parser;
pub use self::scalars::unescape;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::tree::Node;

/// How git starts a conflict.
pub const MERGE_MARKER: &str = "<<<<<<<";

/// A tree comes back whatever was typed: after an error it holds what was read up to there.
pub struct Parsed {
    pub root: Node,
    pub error: Option<Diagnostic>,
}

/// One value, and nothing after it.
pub fn parse(span: &Span) -> Parsed {
    read_whole(Parser::new(span))
}

/// As [`parse`], but a pipeline's token may stand for a value, which is then unknown.
pub fn parse_with_tokens(span: &Span) -> Parsed {
    let mut parser = Parser::new(span);
    parser.takes_tokens = true;
    read_whole(parser)
}

fn read_whole(mut parser: Parser) -> Parsed {
    let root = parser.value();
    if parser.peek().is_some() {
        parser.fail_at_token("the JSON has ended, but more text follows", "this is left over");
    }
    Parsed { root, error: parser.error }
}

/// As the function `json()` reads: what follows the first value is not looked at, and brackets may stay open after a value.
pub fn parse_first(span: &Span) -> Parsed {
    let mut parser = Parser::new(span);
    parser.may_stay_open = true;
    parser.keeps_all_digits = true;
    Parsed { root: parser.value(), error: parser.error }
}

/// A piece cut out of a larger file: members without their braces give an object, and values an array of them.
pub fn parse_fragment(span: &Span) -> Parsed {
    let mut probe = Parser::new(span);
    let starts_with_key = probe.key().is_some() && probe.peek() == Some(':');
    let mut parser = Parser::new(span);
    let content = if starts_with_key { parser.members(None) } else { parser.items(None) };
    Parsed { root: Node { span: span.clone(), content }, error: parser.error }
}

/// The string that `span` spells, if it is exactly one string.
pub fn string_at(span: &Span) -> Option<String> {
    let mut parser = Parser::new(span);
    let text = span.text().starts_with(['"', '\'']).then(|| parser.string())?;
    (parser.error.is_none() && parser.rest().is_empty()).then(|| text.to_string())
}

/// Where the parts of a string stand in its file, through its escapes.
pub struct StringMap<'a> {
    span: &'a Span,
    /// For each escape: the offset after it in the string, and the bytes that the file has more up to there.
    escapes: Vec<(usize, usize)>,
}

impl<'a> StringMap<'a> {
    /// `span` is known to spell one string.
    pub fn new(span: &'a Span) -> StringMap<'a> {
        let (written, mut escapes, mut at, mut surplus) = (span.text(), Vec::new(), 1, 0);
        while let Some(start) = memchr::memchr(b'\\', written.as_bytes().get(at..).unwrap_or_default()) {
            let Some((character, length)) = unescape(&written[at + start..]) else { break };
            at += start + length;
            surplus += length.saturating_sub(character.len_utf8());
            escapes.push((at - 1 - surplus, surplus));
        }
        StringMap { span, escapes }
    }

    /// `part` lies on whole characters of the string.
    #[inline]
    pub fn locate(&self, part: Range<usize>) -> Span {
        if self.escapes.is_empty() { self.span.part(part.start + 1..part.end + 1) } else { self.past_escapes(part) }
    }

    fn past_escapes(&self, part: Range<usize>) -> Span {
        let offset = |at: usize| {
            let passed = &self.escapes[..self.escapes.partition_point(|&(end, _)| end <= at)];
            1 + at + passed.last().map_or(0, |&(_, surplus)| surplus)
        };
        self.span.slice(offset(part.start)..offset(part.end))
    }
}

/// The offset of the first character in `span` that is neither white space nor in a comment.
pub fn first_token(span: &Span) -> Option<usize> {
    let mut parser = Parser::new(span);
    parser.peek().map(|_| parser.at)
}

/// From its first character that is in no comment. A comment that is never closed counts.
pub fn code_of(content: &Span) -> &str {
    let text = content.text();
    let start = first_token(content).or_else(|| text.find("/*").filter(|_| !text.contains("*/")));
    start.map_or("", |start| &text[start..])
}

/// `text` as a JSON string, quotes included.
pub fn spell(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}
