//! Terraform's conversions between types.

use crate::value::Value;

/// Terraform has one type of number. Here a whole one is an integer, as it is in the JSON that Azure gets.
pub fn number(amount: f64) -> Value {
    if amount.fract() == 0.0 && amount.abs() < i64::MAX as f64 {
        Value::Int(amount as i64)
    } else {
        Value::Float(amount)
    }
}

pub fn parse_number(text: &str) -> Option<Value> {
    let decimal = || text.parse().ok().filter(|amount: &f64| amount.is_finite()).map(number);
    text.parse().ok().map(Value::Int).or_else(decimal)
}
