//! Template expressions.

use std::fmt;

use ecow::EcoString;

use crate::source::Span;
use crate::value::Value;

#[derive(Debug)]
pub struct Expression {
    /// The string that Azure is sent, brackets included. Its size counts, and `deployment()` shows it.
    pub sent: Value,
    pub code: Result<Expr, Box<SyntaxError>>,
}

#[derive(Debug)]
pub struct Expr {
    /// That of the whole node, if this part was computed and stands nowhere by itself.
    pub span: Span,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Literal(Value),
    Call(Call),
    /// `base.key` and `base[key]`. They are a list so that a long chain is not a deep tree.
    Access {
        base: Box<Expr>,
        accesses: Vec<Access>,
    },
}

#[derive(Debug)]
pub struct Call {
    /// As written; a user function's has a dot.
    pub name: EcoString,
    pub arguments: Vec<Expr>,
    /// Whether this call or one inside it reads a resource's state.
    pub reads_resource: bool,
}

#[derive(Debug)]
pub struct Access {
    pub key: Expr,
    /// From the start of the base to the end of this access.
    pub span: Span,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub kind: SyntaxErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SyntaxErrorKind {
    Malformed,
    /// It is a result that Azure evaluates once more.
    Reread {
        was_escaped: bool,
    },
    /// Past Azure's limit.
    TooLong,
    /// Past our own.
    TooDeep,
}

impl Expr {
    #[inline]
    pub fn reads_resource(&self) -> bool {
        match &self.form {
            Form::Literal(_) => false,
            Form::Call(call) => call.reads_resource,
            Form::Access { .. } => self.children().any(Expr::reads_resource),
        }
    }

    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Expr> {
        let (first, accesses): (&[Expr], &[Access]) = match &self.form {
            Form::Literal(_) => (&[], &[]),
            Form::Call(call) => (&call.arguments, &[]),
            Form::Access { base, accesses } => (std::slice::from_ref(base), accesses),
        };
        first.iter().chain(accesses.iter().map(|access| &access.key))
    }

    /// This and all its parts, in the order in which they start.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(expr.children().rev())))
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.descendants().filter_map(Expr::as_call)
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Form::Call(call) = &self.form { Some(call) } else { None }
    }

    pub fn as_literal_str(&self) -> Option<&str> {
        if let Form::Literal(value) = &self.form { value.as_str() } else { None }
    }

    /// Whether the two differ only in their places and their spacing.
    pub fn is_alike(&self, other: &Expr) -> bool {
        let has_alike_parts = || {
            self.children().count() == other.children().count()
                && self.children().zip(other.children()).all(|(own, theirs)| own.is_alike(theirs))
        };
        match (&self.form, &other.form) {
            (Form::Literal(own), Form::Literal(theirs)) => own.equals(theirs) == Some(true),
            (Form::Call(own), Form::Call(theirs)) => own.is(&theirs.name) && has_alike_parts(),
            (Form::Access { .. }, Form::Access { .. }) => has_alike_parts(),
            _ => false,
        }
    }
}

impl Call {
    pub fn new(name: EcoString, arguments: Vec<Expr>) -> Call {
        let call = Call { reads_resource: arguments.iter().any(Expr::reads_resource), name, arguments };
        Call { reads_resource: call.reads_resource || call.is_resource_read(), ..call }
    }

    #[inline]
    pub fn is(&self, function: &str) -> bool {
        self.name.eq_ignore_ascii_case(function)
    }

    /// Every name that starts with `list` is an action on a resource.
    pub fn is_list_action(&self) -> bool {
        self.name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("list")) && !self.name.contains('.')
    }

    /// Such a call makes a resource depend on the one that it reads.
    pub fn is_resource_read(&self) -> bool {
        self.is("reference") || self.is("references") || self.is_list_action()
    }
}

/// `text` as Azure's expression language spells it.
pub fn string_literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// As Azure would spell it, with long and secure literals abridged as any value's are.
impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.form {
            Form::Literal(value) => write!(formatter, "{value}"),
            Form::Call(Call { name, arguments, .. }) => {
                write!(formatter, "{name}(")?;
                for (index, argument) in arguments.iter().enumerate() {
                    write!(formatter, "{}{argument}", if index > 0 { ", " } else { "" })?;
                }
                write!(formatter, ")")
            }
            Form::Access { base, accesses } => {
                write!(formatter, "{base}")?;
                accesses.iter().try_for_each(|Access { key, .. }| match key.as_literal_str() {
                    Some(name) if name.chars().all(char::is_alphanumeric) => write!(formatter, ".{name}"),
                    _ => write!(formatter, "[{key}]"),
                })
            }
        }
    }
}
