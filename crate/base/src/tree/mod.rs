//! The tree that every language lowers a template to. Each node, and each part of an expression, points into the file
//! that the person wrote.

mod expr;
mod members;
mod node;

pub use self::expr::{Access, Call, Expr, Expression, Form, SyntaxError, SyntaxErrorKind, string_literal};
pub use self::members::{Member, Members};
pub use self::node::{Content, Node};
