//! A file as nested entries that can be cut out: JSON's members and items, HCL's blocks and attributes, XML's elements.
//!
//! The real parsers stop at a syntax error and drop repeated keys, but a secret may stand in either place, and a broken
//! file is just what people share. So this reader goes by brackets, quotes and line ends alone, and never fails.

mod tokens;
mod xml;

use std::ops::Range;

use self::tokens::{Dialect, Kind, Token, Tokens};
use crate::limits;
use crate::sorting::Sorting;
use crate::source::Span;
use crate::syntax::json;

pub struct Outline {
    pub file: Span,
    pub entries: Vec<Entry>,
    /// Each with the white space before it.
    pub comments: Vec<Range<usize>>,
    pub is_hcl: bool,
}

pub struct Entry {
    pub span: Span,
    /// In lower case; empty for an item of a list.
    pub key: String,
    /// As written: the key, or the last label of a block such as `variable "name"`.
    pub name: String,
    pub value: Span,
    /// What stands in the value's brackets, or in its heredoc of JSON.
    pub children: Vec<Entry>,
    /// Where the white space, comments and comma before it start.
    gap_start: usize,
    comma_before: Option<usize>,
    is_first_in_brackets: bool,
}

/// A token, or a pair of brackets with all that is in them.
struct Part {
    token: Token,
    children: Vec<Entry>,
}

impl Outline {
    pub fn new(file: &Span) -> Outline {
        let first = file.trimmed();
        let first = json::first_token(&first).and_then(|at| first.text()[at..].chars().next());
        let dialect = match first {
            Some('<') => {
                return Outline {
                    file: file.clone(),
                    entries: xml::entries(file),
                    comments: Vec::new(),
                    is_hcl: false,
                };
            }
            Some('{' | '[' | '"' | '\'' | ',' | '“') => Dialect::Json,
            _ => Dialect::Hcl,
        };
        let mut reader = Reader { file, tokens: Tokens::new(file.text(), 0, dialect) };
        let entries = reader.entries(0, 0, false);
        Outline { file: file.clone(), entries, comments: reader.tokens.comments, is_hcl: dialect == Dialect::Hcl }
    }

    /// What to delete so that these entries are gone, with no comma left over.
    pub fn cuts(&self, is_removed: &dyn Fn(&Entry) -> bool) -> Vec<Range<usize>> {
        let mut cuts = Vec::new();
        self.cut_from(&self.entries, is_removed, &mut cuts);
        cuts
    }

    fn cut_from(&self, entries: &[Entry], is_removed: &dyn Fn(&Entry) -> bool, cuts: &mut Vec<Range<usize>>) {
        let mut is_any_kept = false;
        for entry in entries {
            is_any_kept &= !entry.is_first_in_brackets;
            let end = entry.span.range().end;
            if is_removed(entry) {
                let next = self.file.text()[end..].trim_start_matches([' ', '\t', '\r', '\n', ',']);
                let leaves_brackets_empty = !is_any_kept && next.starts_with(['}', ']']);
                cuts.push(
                    entry.gap_start..if leaves_brackets_empty { self.file.text().len() - next.len() } else { end },
                );
            } else {
                cuts.extend(entry.comma_before.filter(|_| !is_any_kept).map(|at| at..at + 1));
                is_any_kept = true;
                self.cut_from(&entry.children, is_removed, cuts);
            }
        }
    }
}

impl Entry {
    /// `key` is in lower case.
    pub fn child(&self, key: &str) -> Option<&Entry> {
        self.children.iter().rfind(|child| child.key == key)
    }

    /// The value without its quotes and escapes.
    pub fn text(&self) -> String {
        unquoted(&self.value)
    }

    /// This entry and all within it, outermost first.
    pub fn descendants(&self) -> impl Iterator<Item = &Entry> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|entry| pending.extend(entry.children.iter().rev())))
    }
}

fn unquoted(span: &Span) -> String {
    let text = span.text();
    match text.strip_prefix("<<").and_then(|heredoc| heredoc.split_once('\n')?.1.rsplit_once('\n')) {
        Some((lines, _terminator)) => lines.trim().to_owned(),
        None => json::string_at(span).unwrap_or_else(|| text.trim_matches(['"', '“', '”']).to_owned()),
    }
}

struct Reader<'a> {
    file: &'a Span,
    tokens: Tokens<'a>,
}

impl Reader<'_> {
    /// Reads from `start` up to any closing bracket; at the top, up to the end.
    fn entries(&mut self, start: usize, depth: usize, is_in_braces: bool) -> Vec<Entry> {
        let (mut entries, mut parts): (Vec<Entry>, Vec<Part>) = (Vec::new(), Vec::new());
        let mut comma_before = None;
        loop {
            let token = self.tokens.next();
            let ends_entry = |token: &Token| match token.kind {
                Kind::Comma | Kind::Close => true,
                Kind::Separator => false,
                _ if parts.last().is_some_and(|last| last.token.kind == Kind::Separator) => false,
                _ => token.starts_line || self.tokens.is_json_key(token),
            };
            if !parts.is_empty() && token.as_ref().is_none_or(ends_entry) {
                let previous_end = entries.last().map(|previous| previous.span.range().end);
                entries.push(Entry {
                    gap_start: previous_end.unwrap_or(start),
                    comma_before: comma_before.take().filter(|_| previous_end.is_some()),
                    is_first_in_brackets: previous_end.is_none(),
                    ..self.entry(std::mem::take(&mut parts), is_in_braces)
                });
            }
            match token {
                None => return entries,
                Some(Token { kind: Kind::Close, .. }) if depth > 0 => return entries,
                Some(Token { kind: Kind::Close, .. }) => {}
                Some(Token { kind: Kind::Comma, range, .. }) => comma_before = Some(range.start),
                Some(token) => parts.push(self.part(token, depth)),
            }
        }
    }

    fn part(&mut self, mut token: Token, depth: usize) -> Part {
        let text = &self.file.text()[token.range.clone()];
        let children = match token.kind {
            Kind::Open if depth < limits::NESTING => {
                let children = self.entries(token.range.end, depth + 1, text == "{");
                token.range.end = self.tokens.at;
                children
            }
            Kind::Heredoc => match text.split_once('\n').map(|(_, lines)| lines.trim_start()) {
                Some(json) if json.starts_with('{') => {
                    let start = token.range.end - json.len() + 1;
                    let tokens = Tokens::new(&self.file.text()[..token.range.end], start, Dialect::JsonInHcl);
                    Reader { file: self.file, tokens }.entries(start, depth + 1, true)
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        Part { token, children }
    }

    /// Of `key: value`, `key = value`, `kind "label" { … }` or a bare value. `parts` is not empty.
    fn entry(&self, parts: Vec<Part>, is_in_braces: bool) -> Entry {
        let kinds: Vec<Kind> = parts.iter().map(|part| part.token.kind).collect();
        let last = parts.len() - 1;
        let is_block = self.file.text()[parts[last].token.range.clone()].starts_with('{');
        // Where the key's name and the value are.
        let keyed = match kinds.as_slice() {
            [Kind::Word | Kind::Text, Kind::Separator, _, ..] => Some((0, 2)),
            [Kind::Word | Kind::Text, .., Kind::Open] if is_block => Some((last - 1, last)),
            [Kind::Text, _, ..] if is_in_braces => Some((0, 1)),
            _ => None,
        };
        let span =
            |first: usize, last: usize| self.file.slice(parts[first].token.range.start..parts[last].token.range.end);
        let word = |index: usize| unquoted(&span(index, index));
        Entry {
            span: span(0, last),
            key: keyed.map_or(String::new(), |_| word(0).to_lowercase()),
            name: keyed.map_or(String::new(), |(name, _)| word(name)),
            value: span(keyed.map_or(0, |(_, value)| value), last),
            children: parts.into_iter().flat_map(|part| part.children).collect(),
            gap_start: 0,
            comma_before: None,
            is_first_in_brackets: false,
        }
    }
}

/// `text` less `cuts`, which may overlap.
pub fn without(text: &str, mut cuts: Vec<Range<usize>>) -> String {
    cuts.order_by_key(|cut| cut.start);
    let (mut kept, mut at) = (String::new(), 0);
    for cut in cuts {
        kept.push_str(&text[at..cut.start.max(at)]);
        at = at.max(cut.end);
    }
    kept + &text[at..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    /// `text` less the entries whose key or value is `x`.
    fn cut(text: &str) -> String {
        let outline = Outline::new(&Source::open("a", text));
        without(text, outline.cuts(&|entry| entry.name == "x" || entry.text() == "x"))
    }

    #[test]
    fn json_stays_well_formed() {
        assert_eq!(cut(r#"{"x": 1, "a": ["x", 2, "x"], "b": { "x": {} }}"#), r#"{ "a": [ 2], "b": {}}"#);
        assert_eq!(cut("{\r\n  \"a\": 1, // one\r\n  \"x\":\r\n    2\r\n}"), "{\r\n  \"a\": 1\r\n}");
    }

    #[test]
    fn a_syntax_error_hides_nothing_after_it() {
        assert_eq!(cut(r#"{"a": 1 "x": 2}"#), r#"{"a": 1}"#);
        assert_eq!(cut("{\"a\": \"open,\n\"x\" 2,\n\"b\": 3}"), "{\"a\": \"open,,\n\"b\": 3}");
        assert_eq!(cut("{“a”: 1}}, “x”: 2"), "{“a”: 1}");
    }

    #[test]
    fn hcl_is_read_through_blocks_calls_and_heredocs() {
        assert_eq!(cut("a = b ? \"${f(\"}\")}\" : 1\nvariable \"x\" {\n}\n"), "a = b ? \"${f(\"}\")}\" : 1\n");
        assert_eq!(cut("a = f({ x = 1, b = 2 }) # x"), "a = f({ b = 2 }) # x");
        assert_eq!(cut("a = <<-END\n  {\"b\": 1, \"x\": 2}\n  END\nx = 1\n"), "a = <<-END\n  {\"b\": 1}\n  END\n");
    }

    #[test]
    fn xml_has_elements_and_attributes() {
        assert_eq!(cut("<a x=\"1\" b=\"2\">\n  <x/>\n  <c/>\n</a>"), "<a b=\"2\">\n  <c/>\n</a>");
    }
}
