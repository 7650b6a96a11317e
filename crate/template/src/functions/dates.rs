//! Dates and times.

use base::value::{Kind, Value};

use super::Body::Deep;
use super::{Arguments, CallResult, Function, INT, Refusal, STRING, function};
use crate::dotnet::dates::{Moment, parse_duration};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("utcNow(format?)", "The time of the deployment; only in a parameter's default.",
        (0, 1), STRING, Deep(utc_now)),
    function("dateTimeAdd(time, duration, format?)", "A time moved by an ISO 8601 duration.",
        (2, 3), STRING, Deep(add)),
    function("dateTimeToEpoch(time)", "The seconds from 1970 to the time.",
        (1, 1), INT, Deep(|arguments| Ok(moment(arguments)?.epoch_seconds().into()))),
    function("dateTimeFromEpoch(seconds)", "The time that many seconds after 1970.", (1, 1), STRING, Deep(from_epoch)),
];

const ISO_8601: &str = "yyyy-MM-ddTHH:mm:ssZ";

fn moment(arguments: &Arguments) -> CallResult<Moment> {
    Moment::parse(arguments.str(0)?)
        .ok_or_else(|| arguments.invalid(0, "cannot read this as a date, such as `2024-01-31T10:00:00Z`"))
}

/// In the format that the argument at `index` gives, if there is one.
fn formatted(arguments: &Arguments, moment: Moment, index: usize, default: &str) -> CallResult {
    let pattern = arguments.optional(index, Arguments::str)?.unwrap_or(default);
    moment.format(pattern).map(Value::from).ok_or_else(|| arguments.invalid(index, "cannot use this as a date format"))
}

fn utc_now(arguments: &Arguments) -> CallResult {
    arguments.site.only_in_default()?;
    formatted(arguments, arguments.site.context().now.ok_or(Refusal::Unknown)?, 0, "yyyyMMddTHHmmssZ")
}

fn add(arguments: &Arguments) -> CallResult {
    let duration = parse_duration(arguments.str(1)?);
    let duration =
        duration.ok_or_else(|| arguments.invalid(1, "needs a duration such as `P1DT2H`; weeks are written as days"))?;
    let sum = moment(arguments)?.plus(duration).ok_or_else(|| arguments.invalid(1, "leaves the years 1 to 9999"))?;
    formatted(arguments, sum, 2, ISO_8601)
}

fn from_epoch(arguments: &Arguments) -> CallResult {
    let seconds = match &arguments[0] {
        Value::Int(seconds, _) => Some(*seconds),
        Value::Float(seconds, _) => (seconds.fract() == 0.0).then_some(*seconds as i64),
        Value::String(text) => text.trim().parse().ok(),
        _ => return Err(arguments.needs(0, &[Kind::Int, Kind::Float, Kind::String])),
    };
    let moment = seconds
        .and_then(Moment::from_epoch)
        .ok_or_else(|| arguments.invalid(0, "needs whole seconds within the years 1 to 9999"))?;
    formatted(arguments, moment, 1, ISO_8601)
}
