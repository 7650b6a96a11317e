//! Functions on maps and objects.

use std::rc::Rc;

use base::value::{Hole, SharedStr, Value};

use super::{ANY, Arguments, CallResult, Function, LIST, MANY, MAP, Stop, function};
use crate::convert;

pub const FUNCTIONS: &[Function] = &[
    function("lookup", (2, 3), ANY, lookup).picking().keeping_members(),
    function("merge", (0, MANY), MAP, merge).keeping_members(),
    function("keys", (1, 1), LIST, |arguments| listed(arguments, |key, _| Value::String(key.clone())))
        .picking()
        .keeping_members(),
    function("values", (1, 1), LIST, |arguments| listed(arguments, |_, value| value.clone()))
        .picking()
        .keeping_members(),
    function("map", (0, MANY), MAP, map).keeping_members(),
    function("zipmap", (2, 2), MAP, zip).keeping_members(),
    function("transpose", (1, 1), MAP, transpose).keeping_members(),
];

/// The list shares its items with the map, so only their number is charged.
fn listed(arguments: &Arguments, pick: fn(&SharedStr, &Value) -> Value) -> CallResult {
    let members = arguments.map(0)?.members();
    arguments.evaluator.spend(32 * members.len(), arguments.span)?;
    Ok(members.iter().map(|(key, value)| pick(key, value)).collect())
}

fn lookup(arguments: &Arguments) -> CallResult {
    let (container, key) = (&arguments.values[0], arguments.str(1)?);
    let Value::Object(object) = container else { return Err(arguments.wrong(container, 0, "a map")) };
    match arguments.values.get(2) {
        Some(default) if object.rest().is_none() && object.get_exactly(&key).is_none() => Ok(default.clone()),
        _ => Ok(arguments.evaluator.member(container, &Value::String(key), arguments.place(1))?),
    }
}

/// An unknown argument may replace any member before it, but none after it.
fn merge(arguments: &Arguments) -> CallResult {
    let (mut members, mut doubtful) = (Vec::new(), None);
    for (index, value) in arguments.values.iter().enumerate() {
        match value {
            Value::Null => {}
            Value::Unknown(_) => doubtful = Some(members.len()),
            Value::Object(object) => {
                doubtful = object.rest().map(|_| members.len()).or(doubtful);
                members.extend_from_slice(object.members());
            }
            other => return Err(arguments.wrong(other, index, "a map")),
        }
    }
    let Some(count) = doubtful else { return Ok(convert::object(members).into()) };
    let rest = Rc::new(Hole::call("merge", arguments.values, MAP));
    for (key, value) in &mut members[..count] {
        *value = Hole::member(&Value::Unknown(rest.clone()), &Value::String(key.clone())).into();
    }
    Ok(convert::object(members).with_rest(Some(rest)).into())
}

fn map(arguments: &Arguments) -> CallResult {
    if arguments.values.len() % 2 == 1 {
        return Err(arguments.invalid(arguments.values.len() - 1, "needs a value for each key"));
    }
    let pair = |index: usize| Ok((arguments.str(index)?, arguments.values[index + 1].clone()));
    Ok(convert::object(arguments.indexes().step_by(2).map(pair).collect::<CallResult<_>>()?).into())
}

fn zip(arguments: &Arguments) -> CallResult {
    let (keys, values) = (arguments.list(0)?, arguments.list(1)?);
    if keys.len() != values.len() {
        return Err(arguments.invalid(1, "needs as many values as keys"));
    }
    let pair = |(key, value): (&Value, &Value)| Ok((arguments.str_in(key, 0)?, value.clone()));
    Ok(convert::object(keys.iter().zip(values).map(pair).collect::<CallResult<_>>()?).into())
}

fn transpose(arguments: &Arguments) -> CallResult {
    let mut pairs = Vec::new();
    for (key, value) in arguments.map(0)?.iter() {
        let Value::Array(items) = value else { return Err(Stop::Unknown) };
        for item in items.iter() {
            pairs.push((arguments.str_in(item, 0)?, Value::String(key.clone())));
        }
    }
    convert::sort_by_key(&mut pairs);
    let gather =
        |group: &[(SharedStr, Value)]| (group[0].0.clone(), group.iter().map(|(_, key)| key.clone()).collect());
    Ok(convert::object(pairs.chunk_by(|(left, _), (right, _)| left == right).map(gather).collect()).into())
}
