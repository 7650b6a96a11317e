//! JSON as Azure reads it: comments, trailing commas, single quotes, bare keys, raw line breaks in strings,
//! Unicode spaces, and hexadecimal and octal numbers. No JSON crate takes all of these and keeps spans.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Content, Member, Node};
use crate::diagnostic::{Diagnostic, Fix};
use crate::source::Span;
use crate::value::Value;
use crate::wording::quoted;
use crate::{codes, limits};

const RECENT_KEYS: usize = 128;

/// A tree comes back whatever was typed: after an error it holds what was read up to there.
pub struct Parsed {
    pub root: Node,
    pub error: Option<Diagnostic>,
}

/// One value, and nothing after it.
pub fn parse(span: &Span) -> Parsed {
    let mut parser = Parser::new(span);
    let root = parser.value();
    if parser.peek().is_some() {
        parser.fail_at_token("the JSON has ended, but more text follows", "this is left over");
    }
    Parsed { root, error: parser.error }
}

/// As the function `json()` reads: what follows the first value is not looked at, and brackets may stay open after a value.
pub fn parse_first(span: &Span) -> Parsed {
    let mut parser = Parser { may_stay_open: true, ..Parser::new(span) };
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
    (parser.error.is_none() && parser.rest().is_empty()).then(|| text.into_owned())
}

/// Where `part` of the string `text` stands, if `span` spells that string.
pub fn span_within(span: &Span, text: &str, part: Range<usize>) -> Option<Span> {
    string_at(span).filter(|written| written == text)?;
    let written = span.text();
    let offset_of = |wanted: usize| {
        let (mut offset, mut decoded) = (1, 0);
        while decoded < wanted.min(text.len()) {
            let rest = &written[offset..];
            let (character, length) = match rest.chars().next()? {
                '\\' => unescape(rest)?,
                plain => (plain, plain.len_utf8()),
            };
            offset += length;
            decoded += character.len_utf8();
        }
        Some(offset)
    };
    Some(span.slice(offset_of(part.start)?..offset_of(part.end)?))
}

/// The offset of the first character in `span` that is neither white space nor in a comment.
pub fn first_token(span: &Span) -> Option<usize> {
    let mut parser = Parser::new(span);
    parser.peek().map(|_| parser.at)
}

/// `text` as a JSON string, quotes included.
pub fn spell(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
pub fn unescape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u").filter(|digits| !digits.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    };
    let simple = match text.as_bytes().get(1)? {
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        &same @ (b'"' | b'\'' | b'\\' | b'/') => same as char,
        _ => {
            let decoded = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?;
            let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((simple, 2))
}

fn number(word: &str) -> Option<Value> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    if let Some(hexadecimal) = word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        return u64::from_str_radix(hexadecimal, 16).ok().map(|bits| Value::Int(bits as i64));
    }
    if word.len() > 1 && word.starts_with('0') && word.as_bytes()[1].is_ascii_digit() {
        return i64::from_str_radix(word, 8).ok().map(Value::Int);
    }
    word.parse().map(Value::Int).ok().or_else(|| word.parse().map(Value::Float).ok())
}

fn is_key_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// After the first error the parser is at the end of its text, so every open level closes by itself.
struct Parser<'a> {
    span: &'a Span,
    text: &'a str,
    at: usize,
    depth: usize,
    may_stay_open: bool,
    has_ended_after_value: bool,
    error: Option<Diagnostic>,
    /// Those of all open objects and arrays, so that each takes one allocation of the right size.
    open_members: Vec<Member>,
    open_items: Vec<Node>,
    recent_keys: Vec<Option<Rc<str>>>,
}

impl<'a> Parser<'a> {
    fn new(span: &'a Span) -> Self {
        Parser {
            span,
            text: span.text(),
            at: 0,
            depth: 0,
            may_stay_open: false,
            has_ended_after_value: false,
            error: None,
            open_members: Vec::new(),
            open_items: Vec::new(),
            recent_keys: Vec::new(),
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next character that is neither white space nor in a comment.
    fn peek(&mut self) -> Option<char> {
        let (bytes, mut at) = (self.text.as_bytes(), self.at);

        while matches!(bytes.get(at), Some(b' ' | b'\n' | b'\r' | b'\t')) {
            at += 1;
        }
        self.at = at;
        match *bytes.get(at)? {
            plain @ (b'!'..=b'.' | b'0'..=b'~') => Some(plain.into()),
            _ => self.peek_past_comments(),
        }
    }

    #[cold]
    fn peek_past_comments(&mut self) -> Option<char> {
        loop {
            let rest = self.rest();
            match rest.chars().next()? {
                '/' if rest.starts_with("//") => self.at += rest.find(['\n', '\r']).unwrap_or(rest.len()),
                '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
                    Some(length) => self.at += length + 4,
                    None => self.fail(self.syntax_error(
                        "a comment is never closed",
                        self.at..self.at + 2,
                        "this needs a `*/`",
                    )),
                },
                space if space.is_whitespace() => self.at += space.len_utf8(),
                other => return Some(other),
            }
        }
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let word = &rest[..rest.find(|character| !belongs(character)).unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    fn value(&mut self) -> Node {
        let first = self.peek();
        let start = self.at;
        let content = match first {
            Some('{' | '[') if self.depth == limits::NESTING => {
                let message = format!("arrays and objects are nested more than {} deep", limits::NESTING);
                self.fail_at_token(&message, "Azure stops reading here too");
                Content::Leaf(Value::Null)
            }
            Some(bracket @ ('{' | '[')) => {
                self.at += 1;
                self.depth += 1;
                let content = if bracket == '{' { self.members(Some(start)) } else { self.items(Some(start)) };
                self.depth -= 1;
                content
            }
            Some('"' | '\'') => Content::Leaf(Value::String(self.string().into())),
            // Azure reads a gap before a comma as `undefined`.
            Some(',') if self.depth > 0 => Content::Leaf(Value::Null),
            _ => Content::Leaf(self.word()),
        };
        Node { span: self.span.part(start..self.at), content }
    }

    fn word(&mut self) -> Value {
        let start = self.at;
        let word = self.take_while(|character| is_key_character(character) || matches!(character, '-' | '+' | '.'));
        let value = match word {
            "true" | "false" => Some(Value::Bool(word == "true")),
            "null" | "undefined" => Some(Value::Null),
            "NaN" | "Infinity" | "-Infinity" => word.parse().ok().map(Value::Float),
            _ => number(word),
        };
        value.unwrap_or_else(|| {
            let lower = word.to_lowercase();
            if word.is_empty() {
                self.fail_at_token(
                    "a value is missing",
                    "expected a string, number, object, array, `true`, `false` or `null`",
                );
            } else if self.rest().starts_with('(') {
                self.fail(self.syntax_error(
                    "an expression stands without quotes",
                    start..self.at,
                    "write it as a string, `\"[…]\"`",
                ));
            } else {
                let is_keyword = matches!(lower.as_str(), "true" | "false" | "null");
                let (hint, mended) =
                    if is_keyword { ("this must be in lower case", lower) } else { ("text needs quotes", spell(word)) };
                let fix = Fix::replace(format!("Write {}", quoted(&mended)), &self.span.slice(start..self.at), mended);
                self.fail(
                    self.syntax_error(&format!("{} is not a JSON value", quoted(word)), start..self.at, hint)
                        .with_fixes([fix]),
                );
            }
            Value::Null
        })
    }

    fn string(&mut self) -> Cow<'a, str> {
        let (start, quote) = (self.at, self.text.as_bytes()[self.at]);
        self.at += 1;
        let bytes = self.text.as_bytes();
        let mut end = self.at;
        while end < bytes.len() && bytes[end] != quote && bytes[end] != b'\\' {
            end += 1;
        }
        if bytes.get(end) == Some(&quote) {
            self.at = end + 1;
            return self.text[start + 1..end].into();
        }
        self.escaped_string(start, quote)
    }

    /// The rest of the string that opens at `start`.
    fn escaped_string(&mut self, start: usize, quote: u8) -> Cow<'a, str> {
        let mut decoded = String::new();
        while let Some(length) = self.rest().bytes().position(|byte| byte == quote || byte == b'\\') {
            let plain = &self.rest()[..length];
            self.at += length;
            if !self.rest().starts_with('\\') {
                self.at += 1;
                return if decoded.is_empty() { plain.into() } else { (decoded + plain).into() };
            }
            let Some((character, length)) = unescape(self.rest()) else {
                let fix = Fix::replace("Double the backslash", &self.span.slice(self.at..self.at + 1), "\\\\");
                let error = self.syntax_error(
                    "this escape does not exist in JSON",
                    self.at..self.at + 2,
                    "a backslash is written `\\\\`",
                );
                self.fail(error.with_fixes([fix]));
                break;
            };
            decoded.push_str(plain);
            decoded.push(character);
            self.at += length;
        }
        self.fail(self.syntax_error("a string is never closed", start..start + 1, "this quote has no partner"));
        decoded.into()
    }

    fn key(&mut self) -> Option<(Rc<str>, Span)> {
        let first = self.peek()?;
        let start = self.at;
        let key = if matches!(first, '"' | '\'') { self.string() } else { self.take_while(is_key_character).into() };
        (self.at > start).then(|| (self.shared_key(&key), self.span.part(start..self.at)))
    }

    /// A file repeats a few keys all the way through, so the last one seen of each shape is used again.
    fn shared_key(&mut self, key: &str) -> Rc<str> {
        let [first, .., last] = *key.as_bytes() else { return key.into() };
        self.recent_keys.resize(RECENT_KEYS, None);
        let slot = &mut self.recent_keys[(usize::from(first) * 31 + usize::from(last) * 7 + key.len()) % RECENT_KEYS];
        slot.take_if(|recent| **recent != *key);
        slot.get_or_insert_with(|| key.into()).clone()
    }

    /// `opened` is the offset of the opening brace; a fragment has none and runs to the end.
    fn members(&mut self, opened: Option<usize>) -> Content {
        let first = self.open_members.len();
        while !self.closes(opened, '}') {
            let Some((key, key_span)) = self.key() else {
                self.fail_at_token("a member's name is missing", "expected a name in quotes, or `}`");
                break;
            };
            if self.peek() == Some(':') {
                self.at += 1;
            } else {
                self.fail_after(&key_span, &format!("`:` is missing after {}", quoted(&key)), None);
            }
            let value = self.value();
            self.separator(&value.span, '}');
            self.open_members.push(Member { key, key_span, value });
        }
        let has_repeats = has_repeated_key(&self.open_members[first..]);
        let members = self.open_members.drain(first..);
        Content::Object(if has_repeats { last_of_each_key(members.collect()).into() } else { members.collect() })
    }

    fn items(&mut self, opened: Option<usize>) -> Content {
        let first = self.open_items.len();
        while !self.closes(opened, ']') {
            let item = self.value();
            self.separator(&item.span, ']');
            self.open_items.push(item);
        }
        Content::Array(self.open_items.drain(first..).collect())
    }

    fn closes(&mut self, opened: Option<usize>, closer: char) -> bool {
        match (self.peek(), opened) {
            (Some(next), Some(_)) if next == closer => self.at += 1,
            (Some(_), _) => return false,
            (None, Some(start)) if !self.has_ended_after_value => {
                let message = format!("the text ends before `{}` is closed", &self.text[start..=start]);
                self.fail(self.syntax_error(&message, start..start + 1, &format!("this needs a `{closer}`")));
            }
            (None, _) => {}
        }
        true
    }

    fn separator(&mut self, previous: &Span, closer: char) {
        match self.peek() {
            Some(',') => self.at += 1,
            None => self.has_ended_after_value = self.may_stay_open,
            Some(next @ ('}' | ']')) if next != closer => {
                self.fail_at_token(
                    &format!("`{next}` does not match the bracket that is open"),
                    &format!("expected `{closer}` first"),
                );
            }
            Some(next) if next != closer => {
                let end = previous.text().len();
                let starts_value = matches!(next, '"' | '{' | '[');
                let fix = starts_value.then(|| Fix::replace("Add the comma", &previous.slice(end..end), ","));
                self.fail_after(previous, "a comma is missing", fix);
            }
            _ => {}
        }
    }

    /// Something should have followed `previous`.
    fn fail_after(&mut self, previous: &Span, message: &str, fix: Option<Fix>) {
        let text = previous.text();
        // A string may span lines, so a lost quote only shows further on, where the next string begins.
        let first_line = text.starts_with('"').then(|| text.find(['\r', '\n'])).flatten();
        let runs_on = first_line.filter(|_| text.lines().last().is_some_and(|last| last.trim().len() == 1));
        match runs_on {
            Some(end) => self.fail(
                Diagnostic::error(codes::JSON_SYNTAX, "a string seems to lack its closing quote")
                    .with_label(&previous.slice(0..end), "this runs on into the next lines"),
            ),
            None if self.rest().starts_with(|next| is_curly_quote(next) || next == '<') => {
                self.fail_at_token(message, "")
            }
            None => {
                let tail = if text.starts_with(['{', '[']) {
                    previous.slice(text.len() - 1..text.len())
                } else {
                    previous.clone()
                };
                self.fail(
                    Diagnostic::error(codes::JSON_SYNTAX, message)
                        .with_label(&tail, "it belongs after this")
                        .with_fixes(fix),
                );
            }
        }
    }

    fn fail_at_token(&mut self, message: &str, label: &str) {
        let error = match self.rest().chars().next() {
            Some(quote) if is_curly_quote(quote) => {
                let message = format!("`{quote}` is a curly quote, as word processors type them");
                self.syntax_error(&message, self.at..self.at + quote.len_utf8(), "JSON needs a straight `\"` here")
            }
            Some('<') => {
                self.syntax_error("XML follows JSON in one file", self.at..self.at + 1, "put this in a file of its own")
            }
            Some(invisible @ ('\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\0'..='\u{1f}')) => {
                let place = self.at..self.at + invisible.len_utf8();
                let fix = Fix::replace("Remove it", &self.span.slice(place.clone()), "");
                let message = format!("an invisible character, U+{:04X}, stands between the values", invisible as u32);
                self.syntax_error(&message, place, "it is here").with_fixes([fix])
            }
            Some(next) => self.syntax_error(message, self.at..self.at + next.len_utf8(), label),
            None => {
                let last = self.text.trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
                self.syntax_error(message, last..self.text.trim_end().len(), "the text ends here")
            }
        };
        self.fail(error);
    }

    fn syntax_error(&self, message: &str, place: Range<usize>, label: &str) -> Diagnostic {
        Diagnostic::error(codes::JSON_SYNTAX, message).with_label(&self.span.slice(place), label)
    }

    fn fail(&mut self, error: Diagnostic) {
        self.error.get_or_insert(error);
        self.at = self.text.len();
    }
}

fn is_curly_quote(character: char) -> bool {
    matches!(character, '“' | '”' | '„' | '‘' | '’')
}

fn has_repeated_key(members: &[Member]) -> bool {
    if members.len() <= 16 {
        return (1..members.len())
            .any(|index| members[..index].iter().any(|earlier| earlier.key == members[index].key));
    }
    members.iter().map(|member| &*member.key).collect::<FxHashSet<&str>>().len() < members.len()
}

#[cold]
fn last_of_each_key(mut members: Vec<Member>) -> Vec<Member> {
    let mut seen = FxHashSet::default();
    members.reverse();
    members.retain(|member| seen.insert(member.key.clone()));
    members.reverse();
    members
}

#[cfg(test)]
mod tests;
