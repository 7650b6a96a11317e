//! The syntax tree. Chains of operators and of members are flat, so its depth is that of the brackets.

use std::rc::Rc;

use base::source::Span;
use base::value::{SharedStr, Value};

use super::Dialect;

#[derive(Clone, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    /// Shared, so that a module takes them from a parsed file without copying.
    pub blocks: Vec<Rc<Block>>,
}

#[derive(Clone)]
pub struct Name {
    pub text: SharedStr,
    pub span: Span,
}

#[derive(Clone)]
pub struct Attribute {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Block {
    pub kind: Name,
    pub labels: Vec<Name>,
    pub span: Span,
    pub body: Body,
    /// It has a syntax error, and holds only what stands before that.
    pub is_broken: bool,
}

#[derive(Clone)]
pub struct Expr {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    /// A number, a boolean, null, or an object's bare key.
    Literal(Value),
    /// A string or a heredoc.
    Template(Vec<Part>),
    Variable(SharedStr),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Traversal(Box<Expr>, Vec<Step>),
    Call(Box<Call>),
    Not(Box<Expr>),
    Negation(Box<Expr>),
    /// Operators of one precedence, from left to right.
    Operation(Box<Expr>, Vec<(&'static str, Expr)>),
    /// The condition and both branches.
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
}

#[derive(Clone)]
pub enum Step {
    Member(Name),
    Index(Expr),
    /// `[*]`, which takes in all later steps.
    Splat,
    /// `.*`, which takes in the members that follow, but no index in brackets.
    MemberSplat,
}

#[derive(Clone)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub is_spread: bool,
}

/// `for key, value in collection`
#[derive(Clone)]
pub struct Iteration {
    pub key: Option<SharedStr>,
    pub value: SharedStr,
    pub collection: Expr,
}

#[derive(Clone)]
pub struct For {
    pub iteration: Iteration,
    /// Present if it makes an object.
    pub key: Option<Expr>,
    pub value: Expr,
    /// Values of one key are gathered in a list.
    pub is_grouped: bool,
    pub condition: Option<Expr>,
}

#[derive(Clone)]
pub enum Part {
    Text(Name),
    /// An escape that the other dialect leaves as `written`.
    Escape {
        written: Name,
        meaning: &'static str,
        dialect: Dialect,
    },
    /// With the place of all of `${…}`.
    Interpolation(Span, Expr),
    If(Expr, Vec<Part>, Vec<Part>),
    For(Box<Iteration>, Vec<Part>),
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().rfind(|attribute| &*attribute.name.text == name)
    }

    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().map(Rc::as_ref).filter(move |block| &*block.kind.text == kind)
    }
}

impl Block {
    /// Empty if there is none.
    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", |label| &label.text)
    }

    /// OpenTofu's condition for a resource or a module to exist.
    pub fn enabled(&self) -> Option<&Expr> {
        self.body.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.get("enabled"))
    }

    /// The name by which the content of a `dynamic` block reads the present item.
    pub fn iterator(&self) -> &str {
        self.body.get("iterator").map_or(self.label(0), |name| name.span.text().trim_matches('"'))
    }

    /// Its last label, or else its keyword.
    pub fn name_span(&self) -> &Span {
        &self.labels.last().unwrap_or(&self.kind).span
    }
}

impl Expr {
    /// The text of a string that has no interpolation.
    pub fn as_plain_text(&self) -> Option<String> {
        match &self.form {
            Form::Literal(value) => value.as_str().map(str::to_owned),
            Form::Template(parts) => {
                parts.iter().map(|part| if let Part::Text(text) = part { Some(&*text.text) } else { None }).collect()
            }
            _ => None,
        }
    }

    /// The value under a plain key, if this is an object.
    pub fn member(&self, name: &str) -> Option<&Expr> {
        let Form::Object(members) = &self.form else { return None };
        members.iter().find(|(key, _)| key.as_plain_text().as_deref() == Some(name)).map(|(_, value)| value)
    }
}

impl Step {
    pub fn name(&self) -> Option<&str> {
        if let Step::Member(name) = self { Some(&name.text) } else { None }
    }

    /// What taking it costs, less its index.
    pub fn weight(&self) -> usize {
        8 + self.name().map_or(0, str::len)
    }
}

impl Name {
    /// As an object's key.
    pub fn to_expr(&self) -> Expr {
        Expr { span: self.span.clone(), form: Form::Literal(Value::String(self.text.clone())) }
    }
}
