//! The parser's state, and how it moves over white space, comments and words.

use std::cell::RefCell;
use std::ops::Range;

use base::diagnostic::{Diagnostic, Fix};
use base::limits;
use base::source::{Span, is_blank};
use base::syntax::spaces::{self, is_false_space};
use base::wording::quoted;
use rustc_hash::FxHashSet;

use super::{Clues, Name, SourceMap};
use crate::codes;

pub type ParseResult<T> = Result<T, Box<Diagnostic>>;

pub struct Parser<'a> {
    pub text: &'a str,
    pub map: &'a SourceMap,
    pub at: usize,
    pub clues: Clues,
    /// True in a block and in an object; not inside other brackets.
    pub ends_at_line_break: bool,
    /// 0.11 has expressions only here.
    pub is_in_interpolation: bool,
    /// Of the blocks, brackets and directives that are open.
    pub depth: usize,
    /// Where those between tokens stand. They are read as spaces, and one error tells of them all.
    false_spaces: RefCell<FxHashSet<usize>>,
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

pub fn syntax_error(message: impl Into<String>, place: &Span, label: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(codes::TERRAFORM_SYNTAX, message).with_label(place, label))
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, map: &'a SourceMap) -> Self {
        Parser {
            text,
            map,
            at: 0,
            clues: Clues::default(),
            ends_at_line_break: true,
            is_in_interpolation: false,
            depth: 0,
            false_spaces: RefCell::default(),
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        self.map.locate(range)
    }

    pub fn span_from(&self, start: usize) -> Span {
        self.span(start..self.at)
    }

    /// The offset of the next token. A comment that is never closed counts as one.
    fn next_token(&self, crosses_lines: bool) -> usize {
        // Each token is peeked at many times, mostly from its very start.
        if self.text.as_bytes().get(self.at).is_some_and(|next| next.is_ascii_graphic() && !b"#/".contains(next)) {
            return self.at;
        }
        let is_passed = |next: char| is_blank(next) && (crosses_lines || next != '\n');
        let mut rest = self.rest();
        loop {
            let start = self.text.len() - rest.len();
            rest = rest.trim_start_matches(is_passed);
            let false_spaces = self.text[start..self.text.len() - rest.len()].match_indices(is_false_space);
            self.false_spaces.borrow_mut().extend(false_spaces.map(|(at, _)| start + at));
            if rest.starts_with('#') || rest.starts_with("//") {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            } else if let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
                rest = after;
            } else {
                return self.text.len() - rest.len();
            }
        }
    }

    /// The text from the next token of this expression on.
    pub fn peek(&self) -> &'a str {
        &self.text[self.next_token(!self.ends_at_line_break)..]
    }

    /// Moves to the next token, on whichever line.
    pub fn skip_lines(&mut self) -> &'a str {
        self.at = self.next_token(true);
        self.rest()
    }

    /// Moves to the next token of this expression.
    pub fn skip_blanks(&mut self) {
        self.at = self.next_token(!self.ends_at_line_break);
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek().strip_prefix(token).map(|after| self.at = self.text.len() - after.len()).is_some()
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.peek().strip_prefix(keyword).is_some_and(|after| !after.starts_with(is_word_character))
            && self.eat(keyword)
    }

    pub fn expect(&mut self, token: &str) -> ParseResult<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    /// Expects the bracket that closes the one at `opened`.
    pub fn close(&mut self, closer: &str, opened: usize, expected: &str) -> ParseResult<()> {
        if self.eat(closer) {
            return Ok(());
        }
        let opener = self.span(opened..opened + 1);
        Err(match self.peek() {
            "" => self.never_closed(opened..opened + 1, closer),
            _ => Box::new(self.unexpected(expected).with_label(&opener, "this is still open")),
        })
    }

    fn never_closed(&self, opener: Range<usize>, closer: &str) -> Box<Diagnostic> {
        let message = format!("{} is never closed", quoted(&self.text[opener.clone()]));
        syntax_error(message, &self.span(opener), format!("this needs a {}", quoted(closer)))
    }

    pub fn take_while(&mut self, belongs: &dyn Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|next| !belongs(next)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub fn name_from(&self, start: usize) -> Name {
        Name { text: self.text[start..self.at].into(), span: self.span_from(start) }
    }

    pub fn word(&mut self, expected: &str) -> ParseResult<Name> {
        if !self.peek().starts_with(|first| is_word_character(first) && first != '-') {
            return Err(self.unexpected(expected));
        }
        self.skip_blanks();
        let start = self.at;
        self.take_while(&is_word_character);
        Ok(self.name_from(start))
    }

    /// Reads something in brackets, where line breaks count as `ends_at_line_break` says.
    pub fn nested<T>(
        &mut self,
        ends_at_line_break: bool,
        read: impl FnOnce(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<T> {
        if self.depth == limits::TERRAFORM_NESTING {
            return Err(self.too_deep());
        }
        let outer = std::mem::replace(&mut self.ends_at_line_break, ends_at_line_break);
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        self.ends_at_line_break = outer;
        result
    }

    pub fn too_deep(&self) -> Box<Diagnostic> {
        let message = format!("blocks and expressions are nested more than {} deep", limits::TERRAFORM_NESTING);
        let place = self.span(self.at.saturating_sub(1)..self.at);
        Box::new(Diagnostic::error(base::codes::INPUT_LIMIT, message).with_label(&place, "Rehearse stopped here"))
    }

    pub fn unexpected(&self, expected: &str) -> Box<Diagnostic> {
        let rest = self.peek();
        let start = self.text.len() - rest.len();
        let label = format!("expected {expected}");
        let Some(next) = rest.chars().next().filter(|&next| next != '\n') else {
            let last = self.text[..self.at].trim_end().char_indices().next_back();
            let place = last.map_or(0..0, |(at, character)| at..at + character.len_utf8());
            let what = if rest.is_empty() { "text" } else { "line" };
            return syntax_error(format!("the {what} ends too soon"), &self.span(place), label + " after this");
        };
        let length = rest.find(|next| !is_word_character(next)).unwrap_or(rest.len()).max(next.len_utf8());
        let place = self.span(start..start + length);
        match next {
            _ if rest.starts_with("/*") => self.never_closed(start..start + 2, "*/"),
            '\'' => syntax_error("Terraform has no single quotes", &place, "a string stands in double quotes"),
            '“' | '”' | '„' | '‘' | '’' => syntax_error(
                format!("`{next}` is a curly quote, as word processors type them"),
                &place,
                "Terraform needs a straight `\"` here",
            ),
            '$' if rest.starts_with("${") => {
                syntax_error("`${` stands outside a string", &place, "write the expression without `${` and `}`")
            }
            _ => syntax_error(format!("{} cannot stand here", quoted(&rest[..length])), &place, label),
        }
    }

    pub fn false_space_error(&self) -> Option<Box<Diagnostic>> {
        let first = *self.false_spaces.borrow().iter().min()?;
        let space = self.text[first..].chars().next()?;
        let place = self.span(first..first + space.len_utf8());
        Some(syntax_error(spaces::complaint(space, "Terraform"), &place, "write a plain space here"))
    }

    /// For a whole file. The false spaces in its strings are part of their values, and stay.
    pub fn false_space_fix(&self) -> Option<Fix> {
        spaces::fix_where(&self.span(0..self.text.len()), &|at| self.false_spaces.borrow().contains(&at))
    }

    pub fn note_only_old(&mut self, span: &Span, what: &'static str) {
        self.clues.only_old.get_or_insert_with(|| (span.clone(), what));
    }

    pub fn note_only_hcl2(&mut self, span: &Span) {
        self.clues.only_hcl2.get_or_insert_with(|| span.clone());
    }
}
