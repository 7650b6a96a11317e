//! The text that is written out inside a piece of code.

use std::ops::Range;

use base::outline::{Entry, Outline};

use super::certainty::Certainty;
use super::literals::{SHORTEST_NUMBER, is_in_name};
use crate::names::{Hint, is_among};
use crate::shapes::{STAND_IN, looks_like_password, may_be_password};

/// What these are given names or tests something, and is no part of a secret.
const NAMING_CALLS: &str = "parameters variables lambda lambdavariables copyindex reference resourceid equals contains \
    tryget lookup utcnow getsecret file filebase64 templatefile loadtextcontent loadfileasbase64 loadjsoncontent";

/// These take no arguments, so people forget their brackets.
const BARE_CALLS: &str = "newguid utcnow resourcegroup subscription deployment tenant environment null true false";

/// In either of its syntaxes.
pub fn is_terraform(outline: &Outline) -> bool {
    outline.is_hcl() || outline.file.file_name().contains(".tf")
}

pub fn sensitive_calls(outline: &Outline) -> Vec<Expression> {
    let (text, mut calls, mut read) = (outline.file.text(), Vec::new(), 0);
    for (at, _) in text.match_indices("sensitive(").filter(|_| is_terraform(outline)) {
        if at >= read && !text[..at].ends_with(is_in_name) {
            calls.push(Expression::read(text, at..text.len(), Quoting::Hcl, Start::Call));
            read = calls[calls.len() - 1].range.end;
        }
    }
    calls
}

/// Code in any of the three languages, as far as its brackets and quotes tell.
pub struct Expression {
    pub range: Range<usize>,
    /// The text of its strings, less those that name something.
    literals: Vec<Range<usize>>,
    /// Whether it takes a part of its value from elsewhere.
    reads: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Arm,
    Hcl,
    Bicep,
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    Code,
    /// It ends with that call.
    Call,
    /// Inside a string.
    Text,
}

/// A string or a bracket that is open.
#[derive(Clone, Copy, Default)]
struct Level {
    /// Where the present stretch of the string starts.
    text_from: Option<usize>,
    is_naming: bool,
    /// As in `createObject`, every other argument is a name.
    alternates: bool,
    /// Between braces, a string before `=` or `:` is a key.
    has_keys: bool,
}

impl Expression {
    /// None if the leaf is written out.
    pub fn of(leaf: &Entry, outline: &Outline) -> Option<Expression> {
        let (source, content) = (leaf.value.text(), leaf.content());
        let quoting = if outline.is_bicep() { Quoting::Bicep } else { Quoting::Hcl };
        let is_text = content.range() != leaf.value.range();
        let code = content.text().strip_prefix('[').and_then(|code| code.strip_suffix(']'));
        let lacks_brackets = || code.is_some_and(|name| is_among(&name.to_ascii_lowercase(), BARE_CALLS));
        let (range, quoting, start) = match code.and_then(|code| code.split_once('(')) {
            None if is_text && lacks_brackets() => (content.range(), Quoting::Arm, Start::Code),
            Some((name, _)) if is_text && name.trim().chars().all(|next| is_in_name(next) || next == '.') => {
                (content.range(), Quoting::Arm, Start::Code)
            }
            _ if is_text && has_interpolation(content.text()) => (content.range(), quoting, Start::Text),
            _ if is_text || outline.is_json() || !is_code(source) => return None,
            _ => (leaf.value.range(), quoting, Start::Code),
        };
        Some(Expression::read(outline.file.text(), range, quoting, start))
    }

    fn read(file: &str, range: Range<usize>, quoting: Quoting, start: Start) -> Expression {
        let (bytes, quote) = (&file.as_bytes()[..range.end], if quoting == Quoting::Hcl { b'"' } else { b'\'' });
        let mut expression = Expression { range: range.clone(), literals: Vec::new(), reads: false };
        let mut level = Level { text_from: (start == Start::Text).then_some(range.start), ..Level::default() };
        let (mut outer, mut at): (Vec<Level>, usize) = (Vec::new(), range.start);
        while let Some(&byte) = bytes.get(at) {
            let (next, mut step) = (bytes.get(at + 1).copied(), 1);
            match (level.text_from, byte) {
                (Some(_), b'\\') if quoting != Quoting::Arm => step = 2,
                (Some(_), b'\'') if quoting == Quoting::Arm && next == Some(quote) => step = 2,
                (Some(from), b'$') if quoting != Quoting::Arm && next == Some(b'{') => {
                    expression.literals.extend((!level.is_naming).then_some(from..at));
                    outer.push(level);
                    (level, step) = (Level { is_naming: level.is_naming, ..Level::default() }, 2);
                }
                (Some(from), _) if byte == quote && !outer.is_empty() => {
                    let is_naming = std::mem::replace(&mut level, outer.pop().unwrap_or_default()).is_naming;
                    let before = file[..from].strip_suffix(quote as char).unwrap_or_default().trim_end_matches(' ');
                    let after = file[at + 1..].trim_start_matches(' ');
                    let is_key = level.has_keys && after.starts_with(['=', ':']) && !before.ends_with('?');
                    let is_compared = before.ends_with("==") || before.ends_with("!=");
                    expression.literals.extend((!is_naming && !is_key && !is_compared).then_some(from..at));
                }
                (Some(_), _) => {}
                // The argument has lost its opening quote.
                (None, _)
                    if byte == quote
                        && start == Start::Call
                        && expression.literals.is_empty()
                        && bytes[at - 1].is_ascii_alphanumeric() =>
                {
                    expression.literals.extend(file[range.start..at].find('(').map(|open| range.start + open + 1..at));
                }
                (None, _) if byte == quote => {
                    outer.push(level);
                    // A quote that was typed twice.
                    step +=
                        usize::from(next == Some(quote) && bytes.get(at + 2).is_some_and(u8::is_ascii_alphanumeric));
                    level = Level { text_from: Some(at + step), ..level };
                }
                (None, b'(' | b'[' | b'{') => {
                    let before = &file[range.start..at];
                    let word = before[before.trim_end_matches(is_in_name).len()..].to_ascii_lowercase();
                    let is_index = byte == b'[' && (!word.is_empty() || before.ends_with([')', ']']));
                    let reads = byte == b'('
                        && (is_among(&word, NAMING_CALLS) || word.starts_with("list") || word.ends_with("id"));
                    let alternates = is_among(&word, "createobject readenvironmentvariable") && !level.is_naming;
                    expression.reads |= reads;
                    outer.push(level);
                    let is_naming = level.is_naming || is_index || reads || alternates;
                    level = Level { text_from: None, is_naming, alternates, has_keys: byte == b'{' };
                }
                (None, b')' | b']' | b'}') => {
                    level = outer.pop().unwrap_or_default();
                    level.text_from = level.text_from.map(|_| at + 1);
                    if start == Start::Call && outer.is_empty() {
                        expression.range.end = at + 1;
                        return expression;
                    }
                }
                (None, b',') => level.is_naming ^= level.alternates,
                (None, b'.') => expression.reads = true,
                (None, _) => {}
            }
            at += step;
        }
        expression.literals.extend(level.text_from.filter(|_| !level.is_naming).map(|from| from..range.end));
        expression.reads |= start == Start::Text;
        expression
    }

    /// Beside what it reads, an expression has text that only frames it, as that of a connection string does.
    pub fn secret_literals(&self, file: &str, certainty: Certainty) -> Vec<Range<usize>> {
        let is_secret = |text: &str| {
            let says_something = text.contains(char::is_alphabetic)
                || text.matches(|next: char| next.is_ascii_digit()).count() >= SHORTEST_NUMBER;
            let is_frame = self.reads && text.contains(['=', '/', ';', ':']);
            says_something
                && !is_frame
                && text != STAND_IN
                && match certainty {
                    Certainty::Declared => true,
                    Certainty::Named(hint) if self.reads => hint != Hint::None && may_be_password(text),
                    Certainty::Named(hint) => hint.fits(text),
                }
        };
        self.literals.iter().filter(|&part| file.get(part.clone()).is_some_and(is_secret)).cloned().collect()
    }
}

fn has_interpolation(text: &str) -> bool {
    text.find("${").is_some_and(|at| !text[..at].ends_with(['$', '\\']) && text[at..].contains('}'))
}

/// As opposed to a number, or to text that lacks one or both of its quotes.
fn is_code(source: &str) -> bool {
    let word = source.trim_start_matches(|next| is_in_name(next) || next == '.');
    source.starts_with(|first: char| first.is_alphabetic() || first == '(')
        && (word.is_empty()
            || word.trim_start().starts_with(['(', '[', '?', '=', '+', '&', '|']) && !looks_like_password(source)
            || word.starts_with(['(', ' ']) && !source.ends_with(['"', '\'']))
}
