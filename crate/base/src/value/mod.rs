//! Values, in which "unknown" is a value too.
//!
//! A parameter that nobody supplied and the result of `reference()` are both a [`Hole`]. Text keeps its known parts
//! around its holes, and arrays and objects hold unknowns member by member.

mod case;
mod collections;
mod hole;
mod json;
mod secrecy;
mod shared_str;
mod stand_ins;
mod text;

use std::fmt;
use std::rc::Rc;

use arcstr::ArcStr;

use crate::wording::shortened;
pub use case::{AnyCase, Caseless, fold_case, same_ignoring_case};
pub use collections::{Array, Members, Object};
pub use hole::Hole;
pub use json::BIG_INTEGER_MARK;
pub use secrecy::{MASK, Place, Secrecy};
pub use shared_str::SharedStr;
pub use stand_ins::StandIns;
pub use text::{Piece, Text};

/// Cloning is cheap: whatever is large is shared.
#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64, Secrecy),
    /// The digits of an integer beyond 64 bits. Azure passes one on and prints it, but does not reckon with it.
    BigInt(SharedStr),
    Float(f64, Secrecy),
    String(SharedStr),
    Array(Rc<Array>),
    Object(Rc<Object>),
    /// A string with at least one hole.
    Partial(Rc<Text>),
    Unknown(Rc<Hole>),
    /// What stands in the place of an expression that failed, with the reason.
    Failed(ArcStr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Null,
    Bool,
    Int,
    Float,
    String,
    Array,
    Object,
}

/// What a value costs and holds. Collections keep it, so that asking takes no time however much is shared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measure {
    /// Roughly the bytes that it takes when written out.
    pub weight: usize,
    pub depth: usize,
    pub has_unknown: bool,
    pub has_failure: bool,
    pub has_secret: bool,
}

impl Value {
    /// None if not even that is known.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Value::Null => Some(Kind::Null),
            Value::Bool(_) => Some(Kind::Bool),
            Value::Int(..) | Value::BigInt(_) => Some(Kind::Int),
            Value::Float(..) => Some(Kind::Float),
            Value::String(_) | Value::Partial(_) => Some(Kind::String),
            Value::Array(_) => Some(Kind::Array),
            Value::Object(_) => Some(Kind::Object),
            Value::Unknown(hole) => hole.kind,
            Value::Failed(_) => None,
        }
    }

    pub fn may_be(&self, kind: Kind) -> bool {
        self.kind().is_none_or(|own| own == kind)
    }

    #[inline]
    pub fn measure(&self) -> Measure {
        let leaf = Measure { weight: 16, ..Measure::default() };
        match self {
            Value::String(text) | Value::BigInt(text) => {
                Measure { weight: leaf.weight + text.len(), has_secret: text.is_secure(), ..leaf }
            }
            Value::Int(_, secrecy) | Value::Float(_, secrecy) => {
                Measure { has_secret: *secrecy == Secrecy::Secure, ..leaf }
            }
            Value::Array(array) => array.measure(),
            Value::Object(object) => object.measure(),
            Value::Partial(text) => {
                Measure { weight: leaf.weight + text.weight(), has_unknown: true, has_secret: text.is_secure(), ..leaf }
            }
            Value::Unknown(hole) => Measure { weight: leaf.weight + hole.text.len(), has_unknown: true, ..leaf },
            Value::Failed(reason) => Measure { weight: leaf.weight + reason.len(), has_failure: true, ..leaf },
            _ => leaf,
        }
    }

    /// Known through and through.
    pub fn is_known(&self) -> bool {
        let measure = self.measure();
        !measure.has_unknown && !measure.has_failure
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Value::Int(number, _) = self { Some(*number) } else { None }
    }

    /// A number as it is displayed, but never masked.
    pub fn spelled_number(&self) -> Option<String> {
        match self {
            Value::Int(number, _) => Some(number.to_string()),
            Value::BigInt(digits) => Some(str::to_owned(digits)),
            Value::Float(number, _) => Some(format!("{number:?}")),
            _ => None,
        }
    }

    /// If this was read from `written`, an integer too large for 64 bits, that integer.
    pub fn with_all_digits(self, written: &str) -> Value {
        let digits = written.strip_prefix('-').unwrap_or(written);
        match self {
            Value::Float(number, _)
                if number.abs() >= i64::MAX as f64
                    && !digits.is_empty()
                    && digits.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                Value::BigInt(written.into()).as_secure_as(&self)
            }
            other => other,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(truth) = self { Some(*truth) } else { None }
    }

    /// A string with or without holes, or an unknown that may be one.
    pub fn as_text(&self) -> Option<Text> {
        match self {
            Value::String(text) => Some(Text::from(text)),
            Value::Partial(text) => Some(Text::clone(text)),
            Value::Unknown(hole) if self.may_be(Kind::String) => Some(Text::from(hole.clone())),
            _ => None,
        }
    }

    /// An object's member, in any letter case.
    pub fn get(&self, key: &str) -> Option<&Value> {
        if let Value::Object(object) = self { object.get(key) } else { None }
    }

    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        Object::of(members).into()
    }

    /// Whether two values are equal whatever their unknowns turn out to be; None if that depends on them.
    pub fn equals(&self, other: &Value) -> Option<bool> {
        match (self, other) {
            (Value::Null, Value::Null) => Some(true),
            (Value::Bool(left), Value::Bool(right)) => Some(left == right),
            (Value::Int(left, _), Value::Int(right, _)) => Some(left == right),
            (Value::Float(left, _), Value::Float(right, _)) => Some(left == right),
            (Value::Int(int, _), Value::Float(float, _)) | (Value::Float(float, _), Value::Int(int, _)) => {
                Some(*int as f64 == *float)
            }
            (Value::String(left), Value::String(right)) | (Value::BigInt(left), Value::BigInt(right)) => {
                Some(left == right)
            }
            (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
                all_true(left.iter().zip(right.iter()).map(|(left, right)| left.equals(right)))
            }
            (Value::Array(_), Value::Array(_)) => Some(false),
            (Value::Object(left), Value::Object(right)) => left.equals(right),
            (Value::Unknown(left), Value::Unknown(right)) if left == right => Some(true),
            _ => match (self.kind(), other.kind()) {
                (Some(Kind::String), Some(Kind::String)) => self.as_text()?.equals(&other.as_text()?),
                (Some(Kind::Int | Kind::Float), Some(Kind::Int | Kind::Float)) => None,
                (Some(left), Some(right)) if left != right => Some(false),
                _ => None,
            },
        }
    }
}

/// "And" in three-valued logic.
pub fn all_true(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return Some(false),
            None => result = None,
            Some(true) => {}
        }
    }
    result
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Value::Bool(truth)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Value::Int(number, Secrecy::Plain)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Value::Float(number, Secrecy::Plain)
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Value::from(number as i64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Value::String(text.into())
    }
}

impl From<Hole> for Value {
    fn from(hole: Hole) -> Self {
        Value::Unknown(Rc::new(hole))
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Value::Object(Rc::new(object))
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Value::Array(Rc::new(Array::new(items)))
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        match (text.as_str(), text.pieces()) {
            (Some(known), _) if text.is_secure() => Value::from(known).into_secure(),
            (Some(known), _) => known.into(),
            (_, [Piece::Hole(hole)]) if hole.kind == Some(Kind::String) => Value::Unknown(hole.clone()),
            _ => Value::Partial(Rc::new(text)),
        }
    }
}

/// A short form for messages and for the text of holes. Large collections are abridged, and secrets masked.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const LONGEST: usize = 200;
        match self {
            _ if self.has_secret() && !self.is_collection() => formatter.write_str(MASK),
            Value::Null => write!(formatter, "null"),
            Value::Bool(truth) => write!(formatter, "{truth}"),
            Value::Int(..) | Value::BigInt(_) | Value::Float(..) => {
                write!(formatter, "{}", shortened(&self.spelled_number().unwrap_or_default(), LONGEST))
            }
            Value::String(text) => {
                write!(formatter, "'{}'", shortened(&format_args!("{text:.0$}", LONGEST + 1), LONGEST))
            }
            Value::Partial(text) => write!(formatter, "'{text}'"),
            Value::Unknown(hole) => write!(formatter, "{}", hole.text),
            Value::Failed(_) => write!(formatter, "?"),
            Value::Array(array) if array.measure().weight > LONGEST => write!(formatter, "[…]"),
            Value::Object(object) if object.measure().weight > LONGEST => write!(formatter, "{{…}}"),
            Value::Array(array) => {
                write!(formatter, "[{}]", array.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
            }
            Value::Object(object) => {
                let members: Vec<_> =
                    object.iter().map(|(key, value)| format!("{}: {value}", Text::from(key))).collect();
                write!(formatter, "{{{}}}", members.join(", "))
            }
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Kind::Null => "null",
            Kind::Bool => "a boolean",
            Kind::Int => "an integer",
            Kind::Float => "a decimal number",
            Kind::String => "a string",
            Kind::Array => "an array",
            Kind::Object => "an object",
        })
    }
}

pub fn total_weight<'a>(values: impl IntoIterator<Item = &'a Value>) -> usize {
    values.into_iter().map(|value| value.measure().weight).fold(0, usize::saturating_add)
}
