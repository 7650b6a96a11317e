//! Whether a value is secure: it came from a secure parameter or a sensitive variable, or was computed from one that did.
//!
//! Secrecy never changes an answer, so equality ignores it. A secure [`Value`] or [`Text`](super::Text) displays as
//! [`MASK`]; what needs the real one asks for it by `as_str`, `spelled` or serialisation. A truth value is never secure,
//! and so neither is the branch that it chooses.

use std::rc::Rc;

use super::{Object, Value};

/// Of one length whatever it hides.
pub const MASK: &str = "••••••••";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Secrecy {
    #[default]
    Plain,
    Secure,
}

impl Value {
    /// Whether it, or any part of it, is secure.
    pub fn has_secret(&self) -> bool {
        self.measure().has_secret
    }

    /// The same string or number, secure. Any other value stays as it is, and so does an empty string.
    pub fn into_secure(self) -> Value {
        match self {
            Value::String(text) => Value::String(text.into_secure()),
            Value::Int(number, _) => Value::Int(number, Secrecy::Secure),
            Value::BigInt(digits) => Value::BigInt(digits.into_secure()),
            Value::Float(number, _) => Value::Float(number, Secrecy::Secure),
            Value::Partial(text) => Value::Partial(Rc::new(Rc::unwrap_or_clone(text).into_secure())),
            other => other,
        }
    }

    /// For a string or a number that is made from `source`.
    pub fn as_secure_as(self, source: &Value) -> Value {
        if source.has_secret() { self.into_secure() } else { self }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Value::Array(_) | Value::Object(_))
    }

    /// A collection with each member as `change` gives it, which is told the member's key or index.
    pub fn map_members(&self, change: &mut dyn FnMut(Place, &Value) -> Value) -> Value {
        match self {
            Value::Array(items) => items.iter().enumerate().map(|(at, item)| change(Place::Index(at), item)).collect(),
            Value::Object(object) => {
                let members = object.iter().map(|(key, member)| (key.clone(), change(Place::Key(key), member)));
                Object::of_distinct(members.collect()).with_rest(object.rest().cloned()).into()
            }
            other => other.clone(),
        }
    }
}

/// Where a member stands in its collection.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Index(usize),
    Key(&'a str),
}
