//! The one converter between values and the outside.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Hole, Members, Object, Value};
use crate::limits;

/// How the JSON of an integer beyond 2^53 starts: it travels as a string, marked with half a surrogate pair.
/// No Rust string can hold that, so no user's text is mistaken for it.
pub const BIG_INTEGER_MARK: &str = r#""\ud800"#;

const LARGEST_SAFE_INTEGER: u64 = (1 << 53) - 1;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Int(number, _) if number.unsigned_abs() > LARGEST_SAFE_INTEGER => big_integer(number, serializer),
            Value::BigInt(digits) => big_integer(&&**digits, serializer),
            Value::Int(number, _) => serializer.serialize_i64(*number),
            Value::Float(number, _) if number.is_nan() => serializer.serialize_str("NaN"),
            Value::Float(number, _) if number.is_infinite() => {
                serializer.serialize_str(if *number < 0.0 { "-Infinity" } else { "Infinity" })
            }
            Value::Float(number, _) => serializer.serialize_f64(*number),
            Value::String(text) => serializer.serialize_str(text),
            Value::Array(items) => serializer.collect_seq(items.iter()),
            Value::Object(object) => serializer.collect_map(object.iter()),
            Value::Partial(text) => serializer.collect_map([("$unknown", text.spelled())]),
            Value::Unknown(hole) => serializer.collect_map([("$unknown", format!("{{{}}}", hole.text))]),
            Value::Failed(reason) => serializer.collect_map([("$error", reason.as_str())]),
        }
    }
}

fn big_integer<S: Serializer>(digits: &dyn fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    RawValue::from_string(format!("{BIG_INTEGER_MARK}{digits}\"")).map_err(S::Error::custom)?.serialize(serializer)
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader { depth: 0 })
    }
}

/// Counts levels, as an object from JavaScript may hold itself.
#[derive(Clone, Copy)]
struct Reader {
    depth: usize,
}

impl<'de> serde::de::DeserializeSeed<'de> for Reader {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        if self.depth >= limits::NESTING {
            return Err(serde::de::Error::custom(format_args!("a value is nested over {} deep", limits::NESTING)));
        }
        deserializer.deserialize_any(Reader { depth: self.depth + 1 })
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(truth.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(i64::try_from(number).map_or(Value::from(number as f64), Value::from))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| sequence.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut members = Members::default();
        while let Some(key) = map.next_key::<String>()? {
            members.insert(key.into(), map.next_value_seed(self)?);
        }
        Ok(match members.get("$unknown").and_then(Value::as_str) {
            Some(text) if members.len() == 1 => {
                let bare = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
                Hole::new(bare.unwrap_or(text), None, ()).into()
            }
            _ => Object::new(members).into(),
        })
    }
}
