//! How Json.NET reads a value into a member of another type.

use base::value::Value;

/// One of `words`, in any letter case and between any spaces, or by its position from 1.
pub fn word(value: &Value, words: &[&'static str]) -> Option<&'static str> {
    let text = value.as_str().map(str::trim);
    let named = text.and_then(|text| words.iter().find(|word| word.eq_ignore_ascii_case(text)));
    let numbered = || words.get(usize::try_from(value.as_int().or_else(|| text?.parse().ok())?).ok()?.checked_sub(1)?);
    named.or_else(numbered).copied()
}

pub fn integer(value: &Value) -> Option<i64> {
    match value {
        Value::Int(number, _) => Some(*number),
        Value::Float(number, _) => (number.abs() < i64::MAX as f64).then(|| number.round_ties_even() as i64),
        Value::Bool(truth) => Some((*truth).into()),
        other => other.as_str()?.trim().parse().ok(),
    }
}

pub fn boolean(value: &Value) -> Option<bool> {
    match value {
        Value::String(text) => text.trim().to_ascii_lowercase().parse().ok(),
        other => integer(other).map(|number| number != 0),
    }
}
