//! Arithmetic on 64-bit integers, where overflow is an error.

use base::value::{Hole, Kind, Value};

use super::Body::{Deep, Shallow};
use super::{ANY, ARRAY, Arguments, CallResult, Function, INT, MANY, function};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("add(a, b)", "The sum of two integers.", (2, 2), INT, Shallow(add)),
    function("sub(a, b)", "The difference of two integers.",
        (2, 2), INT, Shallow(|arguments| arithmetic(arguments, i64::checked_sub))),
    function("mul(a, b)", "The product of two integers.",
        (2, 2), INT, Shallow(|arguments| arithmetic(arguments, i64::checked_mul))),
    function("div(a, b)", "The quotient, without its fraction.",
        (2, 2), INT, Shallow(|arguments| divide(arguments, i64::checked_div))),
    function("mod(a, b)", "The remainder of a division.",
        (2, 2), INT, Shallow(|arguments| divide(arguments, i64::checked_rem))),
    function("int(value)", "The value as an integer.", (1, 1), INT, Deep(to_int)),
    function("float(value)", "The value as a decimal number.", (1, 1), Some(Kind::Float), Deep(to_float)),
    function("min(a, b, …)", "The smallest integer.", (1, MANY), ANY, Deep(|arguments| extreme(arguments, false))),
    function("max(a, b, …)", "The largest integer.", (1, MANY), ANY, Deep(|arguments| extreme(arguments, true))),
    function("range(first, count)", "Consecutive integers.", (2, 2), ARRAY, Deep(range)),
];

const LONGEST_RANGE: i32 = 10_000;

pub fn as_float(value: &Value) -> Option<f64> {
    match value {
        Value::Int(number, _) => Some(*number as f64),
        Value::Float(number, _) => Some(*number),
        _ => None,
    }
}

/// One spelling for `copyIndex(1)`, `add(copyIndex(), 1)` and `add(1, copyIndex())`, so that they are equal.
pub fn unknown_sum(unknown: &Value, known: i64) -> Value {
    Hole::derived(&format!("{unknown}{known:+}"), std::slice::from_ref(unknown), INT).into()
}

fn add(arguments: &Arguments) -> CallResult {
    match arguments.values {
        [unknown @ Value::Unknown(_), Value::Int(known, _)] | [Value::Int(known, _), unknown @ Value::Unknown(_)]
            if unknown.may_be(Kind::Int) =>
        {
            Ok(if *known == 0 { unknown.clone() } else { unknown_sum(unknown, *known) })
        }
        _ => arithmetic(arguments, i64::checked_add),
    }
}

fn arithmetic(arguments: &Arguments, operation: fn(i64, i64) -> Option<i64>) -> CallResult {
    let numbers = arguments.each(Arguments::int)?;
    operation(numbers[0], numbers[1]).map(Value::from).ok_or_else(|| arguments.invalid(1, "overflows 64 bits"))
}

fn divide(arguments: &Arguments, operation: fn(i64, i64) -> Option<i64>) -> CallResult {
    if arguments[1].as_int() == Some(0) {
        return Err(arguments.invalid(1, "divides by zero"));
    }
    arithmetic(arguments, operation)
}

fn to_int(arguments: &Arguments) -> CallResult {
    match &arguments[0] {
        value if value.kind() == INT && !matches!(value, Value::BigInt(_)) => Ok(value.clone()),
        Value::String(text) => text
            .trim_ascii()
            .parse::<i64>()
            .map(Value::from)
            .map_err(|_| arguments.invalid(0, "cannot read this as an integer")),
        _ => Err(arguments.needs(0, &[Kind::String, Kind::Int])),
    }
}

fn to_float(arguments: &Arguments) -> CallResult {
    let number = match &arguments[0] {
        Value::Bool(truth) => f64::from(*truth),
        // In en-US a comma only groups digits.
        Value::String(text) | Value::BigInt(text) => text
            .trim_ascii()
            .replace(',', "")
            .parse()
            .map_err(|_| arguments.invalid(0, "cannot read this as a number"))?,
        other => {
            as_float(other).ok_or_else(|| arguments.needs(0, &[Kind::String, Kind::Int, Kind::Bool, Kind::Float]))?
        }
    };
    Ok(Value::from(number))
}

fn extreme(arguments: &Arguments, wants_greatest: bool) -> CallResult {
    const NUMBERS: &[Kind] = &[Kind::Int, Kind::Float];
    let is_list = arguments.len() == 1 && arguments[0].may_be(Kind::Array);
    let items = if is_list { arguments.array(0)? } else { arguments.values };
    if let Some(index) = items.iter().position(|item| as_float(item).is_none()) {
        return Err(if is_list {
            arguments.needs_item(0, &items[index], NUMBERS)
        } else {
            arguments.needs(index, NUMBERS)
        });
    }
    let best = items.iter().reduce(|best, item| {
        let is_greater = match (item, best) {
            (Value::Int(item, _), Value::Int(best, _)) => item > best,
            _ => as_float(item) > as_float(best),
        };
        if is_greater == wants_greatest { item } else { best }
    });
    let best = best.ok_or_else(|| arguments.invalid(0, "needs at least one number"))?;
    let has_float = items.iter().any(|item| matches!(item, Value::Float(..)));
    Ok(as_float(best).filter(|_| has_float).map_or(best.clone(), Value::from))
}

fn range(arguments: &Arguments) -> CallResult {
    let numbers = arguments.each(Arguments::small_int)?;
    let (start, count) = (i64::from(numbers[0]), numbers[1]);
    if !(0..=LONGEST_RANGE).contains(&count) || start + i64::from(count) - 1 > i32::MAX.into() {
        return Err(arguments.invalid(1, "needs a count from 0 to 10,000 that keeps the numbers within 32 bits"));
    }
    Ok((start..start + i64::from(count)).map(Value::from).collect())
}
