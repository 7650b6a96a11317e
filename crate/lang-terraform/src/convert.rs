//! Terraform's conversions between types.

use base::sorting::Sorting;
use base::value::{Hole, Kind, Object, SharedStr, Text, Value};
use base::wording::quoted;

/// Terraform has one type of number. Here a whole one is an integer, as it is in the JSON that Azure gets.
pub fn number(amount: f64) -> Value {
    if amount.fract() == 0.0 && amount.abs() < i64::MAX as f64 {
        Value::from(amount as i64)
    } else {
        Value::from(amount)
    }
}

pub fn parse_number(text: &str) -> Option<Value> {
    let decimal = || text.parse().ok().filter(|amount: &f64| amount.is_finite()).map(number);
    text.parse::<i64>().ok().map(Value::from).or_else(decimal)
}

pub fn as_f64(value: &Value) -> Option<f64> {
    match value {
        Value::Int(whole, _) => Some(*whole as f64),
        Value::Float(amount, _) => Some(*amount),
        _ => None,
    }
}

pub fn is_unknown(value: &Value) -> bool {
    matches!(value, Value::Unknown(_) | Value::Partial(_))
}

pub fn is_primitive(value: &Value) -> bool {
    !matches!(value.kind(), Some(Kind::Null | Kind::Array | Kind::Object))
}

fn unknown_as(value: &Value, kind: Kind) -> Option<Value> {
    match value {
        Value::Unknown(hole) if hole.kind == Some(kind) => Some(value.clone()),
        Value::Unknown(hole) if is_primitive(value) => Some(hole.of_kind(kind).into()),
        Value::Partial(text) => Some(Hole::derived(&text.to_string(), std::slice::from_ref(value), Some(kind)).into()),
        _ => None,
    }
}

/// A string is given back as it is, so that it keeps its origin.
pub fn to_string(value: &Value) -> Option<Value> {
    match value {
        Value::String(_) | Value::Partial(_) => Some(value.clone()),
        Value::Bool(truth) => Some(truth.to_string().into()),
        Value::Int(whole, _) => Some(Value::from(whole.to_string()).as_secure_as(value)),
        Value::Float(amount, _) => Some(Value::from(amount.to_string()).as_secure_as(value)),
        _ => unknown_as(value, Kind::String),
    }
}

pub fn to_text(value: &Value) -> Option<Text> {
    to_string(value)?.as_text()
}

pub fn to_number(value: &Value) -> Option<Value> {
    match value {
        Value::Int(..) | Value::Float(..) => Some(value.clone()),
        Value::String(text) => Some(parse_number(text)?.as_secure_as(value)),
        _ => unknown_as(value, Kind::Int),
    }
}

pub fn to_bool(value: &Value) -> Option<Value> {
    match value {
        Value::Bool(_) => Some(value.clone()),
        Value::String(text) if matches!(&**text, "true" | "1") => Some(true.into()),
        Value::String(text) if matches!(&**text, "false" | "0") => Some(false.into()),
        _ => unknown_as(value, Kind::Bool),
    }
}

/// Terraform keeps members in the order of their keys. Of two with one key, the later wins.
pub fn object(mut members: Vec<(SharedStr, Value)>) -> Object {
    members.reverse();
    sort_by_key(&mut members);
    members.dedup_by(|(left, _), (right, _)| left == right);
    Object::new(members.into_iter().collect())
}

/// A value from the options or from a template, in Terraform's terms.
pub fn from_json(value: &Value) -> Value {
    match value.map_members(&mut |_, member| from_json(member)) {
        Value::Float(amount, _) => number(amount).as_secure_as(value),
        Value::Object(members) => object(members.members().to_vec()).with_rest(members.rest().cloned()).into(),
        other => other,
    }
}

pub fn sort_by_key(members: &mut [(SharedStr, Value)]) {
    members.order_by(|(left, _), (right, _)| left.cmp(right));
}

/// The members of a list, a set or a map share a type: beside a string, numbers and booleans become strings.
pub fn unify<'a>(values: impl IntoIterator<Item = &'a mut Value>) {
    let values: Vec<&mut Value> = values.into_iter().collect();
    if values.iter().any(|value| value.kind() == Some(Kind::String)) {
        for value in values {
            *value = to_string(value).unwrap_or_else(|| value.clone());
        }
    }
}

/// As Terraform's messages name a value's type.
pub fn type_name(value: &Value) -> &'static str {
    match value.kind() {
        Some(Kind::Null) => "null",
        Some(Kind::Bool) => "a boolean",
        Some(Kind::Int | Kind::Float) => "a number",
        Some(Kind::String) => "a string",
        Some(Kind::Array) => "a list",
        Some(Kind::Object) => "a map",
        None => "unknown",
    }
}

/// "the string `a`", "a list"
pub fn describe(value: &Value) -> String {
    match value {
        Value::String(text) if text.is_secure() => format!("the string {}", quoted(value)),
        Value::String(text) => format!("the string {}", quoted(text)),
        Value::Int(..) | Value::Float(..) | Value::Bool(_) => quoted(value),
        _ => type_name(value).to_owned(),
    }
}
