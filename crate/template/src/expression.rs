//! Reads the strings in brackets, which Azure takes for expressions.

use std::cell::OnceCell;
use std::ops::Range;

use base::lost_characters::with_holes;
use base::source::Span;
use base::tree::{Access, Call, Expr, Expression, Form, SyntaxError, SyntaxErrorKind};
use base::value::{Hole, Kind, Piece, SharedStr, StandIns, Text, Value};
use base::{limits, pipeline_tokens};
use ecow::EcoString;

use crate::functions;

const LONGEST: usize = 81_920;

/// Gives the place of a part of the string. Each hole in it counts as [`StandIns::WIDTH`] bytes.
pub type Locate<'a> = &'a dyn Fn(Range<usize>) -> Span;

type Parsed<T> = Result<T, Box<SyntaxError>>;

/// Whether Azure takes it for more than it says: an expression, or `[[x]` for the text `[x]`.
pub fn has_brackets(value: &Value) -> bool {
    match value {
        Value::String(text) => text.starts_with('[') && text.ends_with(']'),
        Value::Partial(text) => text.known_start().starts_with('[') && text.known_end().ends_with(']'),
        _ => false,
    }
}

/// For a string that [`has_brackets`].
pub fn read(sent: &Value, locate: Locate) -> Expression {
    let code = match sent {
        Value::String(text) if !text.starts_with("[[") => parse(text, &StandIns::default(), locate),
        _ => read_unusual(&sent.as_text().unwrap_or_default(), locate),
    };
    Expression { sent: sent.clone(), code }
}

/// One that is escaped, or has holes. A hole outside its quotes is taken for one value, if the rest then parses.
#[cold]
fn read_unusual(text: &Text, locate: Locate) -> Parsed<Expr> {
    let (mut stand_ins, length) = (StandIns::default(), StandIns::length_of(text));
    let literal = |value: Value| Ok(Expr { span: locate(0..length), form: Form::Literal(value) });
    if text.known_start().starts_with("[[") {
        let spelled = stand_ins.spell(text);
        return literal(stand_ins.read(&spelled[1..]).into());
    }
    let (mut spelled, mut is_quoted, mut added_quotes) = (String::new(), false, Vec::new());
    for piece in text.pieces() {
        match piece {
            Piece::Known(known) => {
                is_quoted ^= known.matches('\'').count() % 2 == 1;
                spelled.push_str(known);
            }
            Piece::Hole(hole) if is_quoted => spelled.push(stand_ins.add(hole.of_kind(Kind::String).into())),
            Piece::Hole(hole) => {
                added_quotes.extend([spelled.len(), spelled.len() + 1 + StandIns::WIDTH]);
                spelled.extend(['\'', stand_ins.add(hole.of_any_kind().into()), '\'']);
            }
        }
    }
    let offset = |at: usize| at - added_quotes.partition_point(|&quote| quote < at);
    match parse(&spelled.into(), &stand_ins, &|part| locate(offset(part.start)..offset(part.end))) {
        Err(_) if !added_quotes.is_empty() => {
            literal(Hole::derived(&text.to_string(), &[text.clone().into()], None).into())
        }
        parsed => parsed,
    }
}

fn parse(whole: &SharedStr, stand_ins: &StandIns, locate: Locate) -> Parsed<Expr> {
    let text = &whole[..whole.len() - 1];
    let mut parser = Parser { whole, text, stand_ins, locate, at: 1, depth: 0, has_replace: OnceCell::new() };
    if whole.len() > LONGEST
        && let length = crate::dotnet::strings::length(whole) - 2
        && length > LONGEST
    {
        let message = format!("an expression has {length} characters, and Azure allows {LONGEST}");
        return Err(Box::new(SyntaxError { kind: SyntaxErrorKind::TooLong, ..*parser.error(0..1, &message) }));
    }
    let expr = parser.expr()?;
    match parser.peek() {
        None => Ok(expr),
        Some(')') => Err(parser.unexpected("this `)` closes nothing")),
        Some('+' | '-' | '*' | '/' | '=' | '<' | '>' | '&' | '|' | '?') => {
            Err(parser.unexpected("expressions have no operators; use functions such as `concat`, `add` and `equals`"))
        }
        Some(_) => Err(parser.unexpected("the expression has ended, but more text follows")),
    }
}

/// As `__proto__` is, which is more likely a key than a pipeline's token.
fn is_dunder_name(text: &str) -> bool {
    text.starts_with("__") && text.ends_with("__") && !text.contains(char::is_uppercase)
}

struct Parser<'a> {
    /// Literals share it.
    whole: &'a SharedStr,
    /// Without the closing bracket.
    text: &'a str,
    stand_ins: &'a StandIns,
    locate: Locate<'a>,
    at: usize,
    depth: usize,
    has_replace: OnceCell<bool>,
}

impl<'a> Parser<'a> {
    #[inline(always)]
    fn peek(&mut self) -> Option<char> {
        match self.text.as_bytes().get(self.at) {
            Some(&plain) if plain.is_ascii_graphic() => Some(plain.into()),
            _ => self.peek_past_space(),
        }
    }

    fn peek_past_space(&mut self) -> Option<char> {
        self.take_while(char::is_whitespace);
        self.text[self.at..].chars().next()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(|character| !belongs(character)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    fn expr(&mut self) -> Parsed<Expr> {
        if self.depth == limits::EXPRESSION_NESTING {
            let message = format!("an expression is nested more than {} deep", limits::EXPRESSION_NESTING);
            return Err(Box::new(SyntaxError { kind: SyntaxErrorKind::TooDeep, ..*self.unexpected(&message) }));
        }
        let first = self.peek();
        let start = self.at;
        let value = match first {
            Some('\'') => self.string()?,
            Some('0'..='9' | '-' | '+') => self.integer()?,
            Some('"') => return Err(self.unexpected("text in an expression takes single quotes")),
            Some('‘' | '’' | '“' | '”') => {
                return Err(self.unexpected("this is a curly quote; write a straight `'`"));
            }
            _ => {
                self.depth += 1;
                let expr = self.call().and_then(|call| self.accesses(start, call));
                self.depth -= 1;
                return expr;
            }
        };
        Ok(Expr { span: (self.locate)(start..self.at), form: Form::Literal(value) })
    }

    fn string(&mut self) -> Parsed<Value> {
        let start = self.at;
        let mut quotes = 0;
        while self.text[self.at..].starts_with('\'') {
            quotes += 1;
            let Some(length) = memchr::memchr(b'\'', &self.text.as_bytes()[self.at + 1..]) else {
                return Err(self.error(start..self.text.len(), "this text lacks its closing `'`"));
            };
            self.at += length + 2;
        }
        let inner = &self.text[start + 1..self.at - 1];
        let text = if quotes > 1 { inner.replace("''", "'").into() } else { self.whole.substr_from(inner) };
        if inner.bytes().all(|byte| byte.is_ascii() && !matches!(byte, b'#' | b'$' | b'_')) {
            return Ok(Value::String(text));
        }
        if !self.stand_ins.is_empty()
            && let filled = self.stand_ins.read(&text)
            && !filled.is_known()
        {
            return Ok(if let [Piece::Hole(hole)] = filled.pieces() {
                Value::Unknown(hole.clone())
            } else {
                filled.into()
            });
        }
        // `${` is for `format` or for a script here, and with `replace` a template fills in tokens of its own.
        let holed = pipeline_tokens::with_holes(&text)
            .filter(|_| !text.contains("${") && !self.replaces() && !self.is_name_at(start) && !is_dunder_name(&text));
        Ok(if text.is_ascii() {
            holed.unwrap_or(Value::String(text))
        } else {
            with_holes(&text, (self.text, start)).into()
        })
    }

    /// Whether the literal at `start` names a parameter, a variable or a member.
    fn is_name_at(&self, start: usize) -> bool {
        ["parameters(", "variables(", "["].iter().any(|opening| self.text[1..start].trim_end().ends_with(opening))
    }

    fn replaces(&self) -> bool {
        *self.has_replace.get_or_init(|| self.text.contains("replace("))
    }

    fn integer(&mut self) -> Parsed<Value> {
        let start = self.at;
        self.at += 1;
        self.take_while(|character| character.is_ascii_digit() || character == '.');
        let written = &self.text[start..self.at];
        written.parse::<i64>().map(Value::from).map_err(|_| match written.contains('.') {
            true => self
                .error(start..self.at, &format!("expressions have no decimal numbers; write `json('{written:.30}')`")),
            false => self.error(start..self.at, "this is not an integer of at most 64 bits"),
        })
    }

    fn name(&mut self, what: &str) -> Parsed<(&'a str, Range<usize>)> {
        let is_name_character = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | '@');
        if !self.peek().is_some_and(|first| is_name_character(first) && !first.is_ascii_digit()) {
            return Err(self.unexpected(&format!("{what} is missing here")));
        }
        let start = self.at;
        self.at += self.text.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        if !self.text.as_bytes()[self.at..].starts_with(b"(") {
            self.take_while(is_name_character);
        }
        Ok((&self.text[start..self.at], start..self.at))
    }

    fn call(&mut self) -> Parsed<Expr> {
        let (first, mut place) = self.name("a value or a function")?;
        let mut name = EcoString::from(first);
        if self.eat('.') {
            let (member, member_place) = self.name("a function's name")?;
            name = format!("{first}.{member}").into();
            place.end = member_place.end;
        }
        if !self.eat('(') {
            let hint = match functions::named(&name) {
                Some(_) => format!("a function needs brackets: `{name}()`"),
                None => {
                    "a name must be followed by `(`; text takes single quotes, and a literal `[` is written `[[`".into()
                }
            };
            return Err(self.error(place, &hint));
        }
        let opened = place.start..self.at;
        // Most calls have one argument.
        let mut arguments = Vec::with_capacity(usize::from(!self.text[self.at..].starts_with(')')));
        while !self.eat(')') {
            if self.peek().is_none() {
                return Err(self.error(opened, "this `(` is never closed"));
            }
            if !arguments.is_empty() && !self.eat(',') {
                return Err(self.unexpected("expected `,` or `)`"));
            }
            arguments.push(self.expr()?);
        }
        Ok(Expr { span: (self.locate)(place.start..self.at), form: Form::Call(Call::new(name, arguments)) })
    }

    fn accesses(&mut self, start: usize, base: Expr) -> Parsed<Expr> {
        let mut accesses: Vec<Access> = Vec::new();
        loop {
            let key = if self.eat('.') {
                let (name, place) = self.name("a member's name")?;
                Expr { span: (self.locate)(place), form: Form::Literal(Value::String(self.whole.substr_from(name))) }
            } else if self.eat('[') {
                let key = self.expr()?;
                if !self.eat(']') {
                    return Err(self.unexpected("expected `]`"));
                }
                key
            } else {
                let Some(last) = accesses.last() else { return Ok(base) };
                return Ok(Expr { span: last.span.clone(), form: Form::Access { base: Box::new(base), accesses } });
            };
            accesses.push(Access { key, span: (self.locate)(start..self.at) });
        }
    }

    /// At the next character, or at the closing `]` if there is none.
    fn unexpected(&self, message: &str) -> Box<SyntaxError> {
        self.error(self.at..self.at + self.text[self.at..].chars().next().map_or(1, char::len_utf8), message)
    }

    #[cold]
    fn error(&self, place: Range<usize>, message: &str) -> Box<SyntaxError> {
        Box::new(SyntaxError {
            span: (self.locate)(place),
            message: message.to_owned(),
            kind: SyntaxErrorKind::Malformed,
        })
    }
}
