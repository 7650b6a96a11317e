//! Functions on numbers.

use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use base::value::Value;

use super::{Arguments, CallResult, Function, LIST, MANY, NUMBER, Stop, function};
use crate::convert::number;

pub const FUNCTIONS: &[Function] = &[
    function("abs", (1, 1), NUMBER, |arguments| Ok(number(arguments.number(0)?.abs()))),
    function("ceil", (1, 1), NUMBER, |arguments| Ok(number(arguments.number(0)?.ceil()))),
    function("floor", (1, 1), NUMBER, |arguments| Ok(number(arguments.number(0)?.floor()))),
    function("signum", (1, 1), NUMBER, |arguments| Ok(arguments.int(0)?.signum().into())),
    function("pow", (2, 2), NUMBER, |arguments| Ok(number(arguments.number(0)?.powf(arguments.number(1)?)))),
    function("log", (2, 2), NUMBER, |arguments| Ok(number(arguments.number(0)?.log(arguments.number(1)?)))),
    function("max", (1, MANY), NUMBER, |arguments| extreme(arguments, f64::max)),
    function("min", (1, MANY), NUMBER, |arguments| extreme(arguments, f64::min)),
    function("sum", (1, 1), NUMBER, sum),
    function("parseint", (2, 2), NUMBER, parse_integer),
    function("range", (1, 3), LIST, range),
];

/// Terraform's own limit.
const LONGEST_RANGE: f64 = 1024.0;

fn extreme(arguments: &Arguments, pick: fn(f64, f64) -> f64) -> CallResult {
    arguments.indexes().try_fold(f64::NAN, |best, index| Ok(pick(best, arguments.number(index)?))).map(number)
}

fn sum(arguments: &Arguments) -> CallResult {
    match arguments.list(0)? {
        [] => Err(arguments.invalid(0, "cannot add up an empty list")),
        items => items.iter().map(|item| arguments.number_in(item, 0)).sum::<CallResult<f64>>().map(number),
    }
}

fn parse_integer(arguments: &Arguments) -> CallResult {
    let (text, base @ 2..=36) = (arguments.str(0)?, arguments.int(1)?) else { return Err(Stop::Unknown) };
    i64::from_str_radix(&text, base as u32).map(Value::from).map_err(|error| match error.kind() {
        PosOverflow | NegOverflow => Stop::Unknown,
        _ => arguments.invalid(0, &format!("cannot read this as a number in base {base}")),
    })
}

fn range(arguments: &Arguments) -> CallResult {
    let numbers = arguments.indexes().map(|index| arguments.number(index)).collect::<CallResult<Vec<_>>>()?;
    let (start, end) = if let [start, end, ..] = numbers[..] { (start, end) } else { (0.0, numbers[0]) };
    let step = numbers.get(2).copied().unwrap_or(if end < start { -1.0 } else { 1.0 });
    let count = ((end - start) / step).ceil();
    if !(0.0..=LONGEST_RANGE).contains(&count) {
        return Err(arguments.invalid(numbers.len() - 1, "must reach its end within 1024 steps"));
    }
    Ok((0..count as u32).map(|index| number(start + step * f64::from(index))).collect())
}
