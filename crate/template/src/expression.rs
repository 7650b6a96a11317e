//! The syntax of template expressions.

use std::cell::OnceCell;
use std::ops::Range;

use base::lost_characters::with_holes;
use base::value::{SharedStr, Value};
use base::{limits, pipeline_tokens};
use ecow::EcoString;

use crate::functions::{self, Function};

/// Places are byte ranges in the string that holds the expression, brackets included.
pub struct Expr {
    pub place: Range<usize>,
    pub form: Form,
}

pub enum Form {
    Literal(Value),
    Call(Call),
    /// `base.key` and `base[key]`. The keys are a list so that a long chain is not a deep tree.
    Access {
        base: Box<Expr>,
        keys: Vec<Expr>,
    },
}

pub struct Call {
    /// As written; a user function's has a dot.
    pub name: EcoString,
    pub function: Option<&'static Function>,
    pub arguments: Vec<Expr>,
    /// Whether this call or one inside it reads a resource's state.
    pub reads_resource: bool,
}

pub struct SyntaxError {
    pub place: Range<usize>,
    pub message: String,
    pub kind: SyntaxErrorKind,
}

#[derive(PartialEq)]
pub enum SyntaxErrorKind {
    Malformed,
    /// Past Azure's limit.
    TooLong,
    /// Past our own.
    TooDeep,
}

const LONGEST: usize = 81_920;

/// What a string in a template stands for.
pub enum Reading<'a> {
    Plain,
    /// `[[x]` is the text `[x]`.
    Escaped(&'a str),
    Expression,
}

pub fn reading(text: &str) -> Reading<'_> {
    match text.strip_prefix('[').filter(|rest| rest.ends_with(']')) {
        None => Reading::Plain,
        Some(rest) if rest.starts_with('[') => Reading::Escaped(rest),
        Some(_) => Reading::Expression,
    }
}

pub fn is_expression(text: &str) -> bool {
    matches!(reading(text), Reading::Expression)
}

/// Parses a string for which [`is_expression`] holds.
pub fn parse(text: impl Into<SharedStr>) -> Result<Expr, SyntaxError> {
    let text = &text.into();
    if text.len() > LONGEST
        && let length = crate::dotnet::strings::length(text) - 2
        && length > LONGEST
    {
        let message = format!("an expression has {length} characters, and Azure allows {LONGEST}");
        return Err(SyntaxError { kind: SyntaxErrorKind::TooLong, ..error(0..1, &message) });
    }
    let mut parser =
        Parser { whole: text, text: &text[..text.len() - 1], at: 1, depth: 0, has_replace: OnceCell::new() };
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

/// `text` as a string literal of the expression language.
pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

impl Expr {
    pub fn reads_resource(&self) -> bool {
        match &self.form {
            Form::Literal(_) => false,
            Form::Call(call) => call.reads_resource,
            Form::Access { base, keys } => base.reads_resource() || keys.iter().any(Expr::reads_resource),
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let (first, rest): (Option<&Expr>, &[Expr]) = match &self.form {
            Form::Literal(_) => (None, &[]),
            Form::Call(call) => (None, &call.arguments),
            Form::Access { base, keys } => (Some(base), keys),
        };
        first.into_iter().chain(rest)
    }

    /// Every call in this expression, outermost first.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        let mut waiting = vec![self];
        let all = std::iter::from_fn(move || waiting.pop().inspect(|expr| waiting.extend(expr.children())));
        all.filter_map(Expr::as_call)
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Form::Call(call) = &self.form { Some(call) } else { None }
    }

    pub fn as_literal_str(&self) -> Option<&str> {
        if let Form::Literal(value) = &self.form { value.as_str() } else { None }
    }
}

impl Call {
    /// Whether this calls the built-in function of that name.
    pub fn is(&self, name: &str) -> bool {
        self.function.is_some_and(|function| function.name == name)
    }
}

struct Parser<'a> {
    /// Literals share it.
    whole: &'a SharedStr,
    /// Without the closing bracket.
    text: &'a str,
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

    fn expr(&mut self) -> Result<Expr, SyntaxError> {
        if self.depth == limits::EXPRESSION_NESTING {
            let message = format!("an expression is nested more than {} deep", limits::EXPRESSION_NESTING);
            return Err(SyntaxError { kind: SyntaxErrorKind::TooDeep, ..self.unexpected(&message) });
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
                let expr = self.call().and_then(|call| self.accesses(call));
                self.depth -= 1;
                return expr;
            }
        };
        Ok(Expr { place: start..self.at, form: Form::Literal(value) })
    }

    fn string(&mut self) -> Result<Value, SyntaxError> {
        let start = self.at;
        let mut quotes = 0;
        while self.text[self.at..].starts_with('\'') {
            quotes += 1;
            let Some(length) = memchr::memchr(b'\'', &self.text.as_bytes()[self.at + 1..]) else {
                return Err(error(start..self.text.len(), "this text lacks its closing `'`"));
            };
            self.at += length + 2;
        }
        let inner = &self.text[start + 1..self.at - 1];
        let text = if quotes > 1 { inner.replace("''", "'").into() } else { self.whole.substr_from(inner) };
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

    fn integer(&mut self) -> Result<Value, SyntaxError> {
        let start = self.at;
        self.at += 1;
        self.take_while(|character| character.is_ascii_digit() || character == '.');
        let written = &self.text[start..self.at];
        written.parse::<i64>().map(Value::from).map_err(|_| match written.contains('.') {
            true => {
                error(start..self.at, &format!("expressions have no decimal numbers; write `json('{written:.30}')`"))
            }
            false => error(start..self.at, "this is not an integer of at most 64 bits"),
        })
    }

    fn name(&mut self, what: &str) -> Result<(&'a str, Range<usize>), SyntaxError> {
        let is_name_character = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | '@');
        if !self.peek().is_some_and(|first| is_name_character(first) && !first.is_ascii_digit()) {
            return Err(self.unexpected(&format!("{what} is missing here")));
        }
        let start = self.at;
        Ok((self.take_while(is_name_character), start..self.at))
    }

    fn call(&mut self) -> Result<Expr, SyntaxError> {
        let (first, mut place) = self.name("a value or a function")?;
        let mut name = EcoString::from(first);
        if self.eat('.') {
            let (member, member_place) = self.name("a function's name")?;
            name = format!("{first}.{member}").into();
            place.end = member_place.end;
        }
        if !self.eat('(') {
            let hint = match functions::find(&name) {
                Some(_) => format!("a function needs brackets: `{name}()`"),
                None => {
                    "a name must be followed by `(`; text takes single quotes, and a literal `[` is written `[[`".into()
                }
            };
            return Err(error(place, &hint));
        }
        let opened = place.start..self.at;
        let mut arguments = Vec::new();
        while !self.eat(')') {
            if self.peek().is_none() {
                return Err(error(opened, "this `(` is never closed"));
            }
            if !arguments.is_empty() && !self.eat(',') {
                return Err(self.unexpected("expected `,` or `)`"));
            }
            arguments.push(self.expr()?);
        }
        let function = functions::find(&name);
        let reads_resource =
            function.is_some_and(Function::reads_resource) || arguments.iter().any(Expr::reads_resource);
        Ok(Expr { place: place.start..self.at, form: Form::Call(Call { name, function, arguments, reads_resource }) })
    }

    fn accesses(&mut self, base: Expr) -> Result<Expr, SyntaxError> {
        let mut place = base.place.clone();
        let mut keys = Vec::new();
        loop {
            if self.eat('.') {
                let (name, place) = self.name("a member's name")?;
                keys.push(Expr { place, form: Form::Literal(Value::String(self.whole.substr_from(name))) });
            } else if self.eat('[') {
                keys.push(self.expr()?);
                if !self.eat(']') {
                    return Err(self.unexpected("expected `]`"));
                }
            } else if keys.is_empty() {
                return Ok(base);
            } else {
                return Ok(Expr { place, form: Form::Access { base: Box::new(base), keys } });
            }
            place.end = self.at;
        }
    }

    /// At the next character, or at the closing `]` if there is none.
    fn unexpected(&self, message: &str) -> SyntaxError {
        error(self.at..self.at + self.text[self.at..].chars().next().map_or(1, char::len_utf8), message)
    }
}

fn error(place: Range<usize>, message: &str) -> SyntaxError {
    SyntaxError { place, message: message.to_owned(), kind: SyntaxErrorKind::Malformed }
}
