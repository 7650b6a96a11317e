//! Functions on lists and sets.

use base::value::{Kind, Value, all_true};
use rustc_hash::FxHashSet;

use super::{ANY, Arguments, BOOL, CallResult, Function, LIST, MANY, NUMBER, Stop, function};
use crate::syntax::Dialect;
use crate::{convert, jsonencode};

pub const FUNCTIONS: &[Function] = &[
    function("length", (1, 1), NUMBER, length).picking().keeping_members(),
    function("list", (0, MANY), LIST, |arguments| Ok(arguments.values.to_vec().into())).keeping_members(),
    function("concat", (1, MANY), LIST, |arguments| Ok(joined(arguments)?.into())).keeping_members(),
    function("element", (2, 2), ANY, element).picking().keeping_members(),
    function("contains", (2, 2), BOOL, |arguments| Ok(position(arguments, false)?.is_some().into())),
    function("index", (2, 2), NUMBER, index),
    function("coalesce", (1, MANY), ANY, coalesce).keeping_members(),
    function("coalescelist", (1, MANY), LIST, coalesce_list).keeping_members(),
    function("compact", (1, 1), LIST, compact).keeping_members(),
    function("distinct", (1, 1), LIST, distinct).keeping_members(),
    function("flatten", (1, 1), LIST, flatten).keeping_members(),
    function("reverse", (1, 1), LIST, |arguments| Ok(arguments.list(0)?.iter().rev().cloned().collect()))
        .keeping_members(),
    function("slice", (3, 3), LIST, slice).keeping_members(),
    function("chunklist", (2, 2), LIST, chunks).keeping_members(),
    function("sort", (1, 1), LIST, sort).keeping_members(),
    function("one", (1, 1), ANY, one).keeping_members(),
    function("alltrue", (1, 1), BOOL, |arguments| Ok(all_are(arguments, true)?.into())),
    function("anytrue", (1, 1), BOOL, |arguments| Ok((!all_are(arguments, false)?).into())),
    function("matchkeys", (3, 3), LIST, match_keys).keeping_members(),
    function("setunion", (1, MANY), LIST, |arguments| arguments.set_of(joined(arguments)?)).keeping_members(),
    function("setintersection", (1, MANY), LIST, |arguments| filter_set(arguments, true)).keeping_members(),
    function("setsubtract", (2, 2), LIST, |arguments| filter_set(arguments, false)).keeping_members(),
    function("setproduct", (2, MANY), LIST, product).keeping_members(),
];

/// Equal for known values that are equal once they share a type.
fn identity(value: &Value) -> String {
    jsonencode::encode(&convert::to_string(value).unwrap_or_else(|| value.clone())).spelled().to_string()
}

fn length(arguments: &Arguments) -> CallResult {
    match &arguments.values[0] {
        Value::String(text) => Ok(text.chars().count().into()),
        Value::Object(_) => Ok(arguments.map(0)?.iter().len().into()),
        Value::Array(items) => Ok(items.len().into()),
        other => Err(arguments.wrong(other, 0, "a string, a list or a map")),
    }
}

fn joined(arguments: &Arguments) -> CallResult<Vec<Value>> {
    Ok(arguments.indexes().map(|index| arguments.list(index)).collect::<CallResult<Vec<_>>>()?.concat())
}

fn element(arguments: &Arguments) -> CallResult {
    match arguments.list(0)? {
        [] => Err(arguments.invalid(0, "cannot take an item from an empty list")),
        items => Ok(items[arguments.int(1)?.rem_euclid(items.len() as i64) as usize].clone()),
    }
}

/// Of the second argument in the first. Unless it `must_be_first`, a sure match settles it whatever comes before.
fn position(arguments: &Arguments, must_be_first: bool) -> CallResult<Option<usize>> {
    let wanted = &arguments.values[1];
    let as_text = convert::to_string(wanted).filter(|_| arguments.evaluator.dialect == Dialect::Old);
    let mut is_sure = true;
    for (index, item) in arguments.list(0)?.iter().enumerate() {
        match item.equals(as_text.as_ref().unwrap_or(wanted)) {
            Some(true) if is_sure || !must_be_first => return Ok(Some(index)),
            Some(false) => {}
            _ => is_sure = false,
        }
    }
    if is_sure { Ok(None) } else { Err(Stop::Unknown) }
}

fn index(arguments: &Arguments) -> CallResult {
    position(arguments, true)?.map(Value::from).ok_or_else(|| arguments.invalid(1, "does not find this in the list"))
}

fn coalesce(arguments: &Arguments) -> CallResult {
    let mut values = arguments.values.to_vec();
    convert::unify(&mut values);
    match values.into_iter().find(|value| !matches!(value, Value::Null) && value.as_str() != Some("")) {
        Some(Value::Unknown(_)) => Err(Stop::Unknown),
        Some(value) => Ok(value),
        None if arguments.evaluator.dialect == Dialect::Old => Ok("".into()),
        None => Err(arguments.invalid(0, "finds no argument that is neither null nor empty")),
    }
}

fn coalesce_list(arguments: &Arguments) -> CallResult {
    for (index, value) in arguments.values.iter().enumerate().filter(|(_, value)| !matches!(value, Value::Null)) {
        if !arguments.list(index)?.is_empty() {
            return Ok(value.clone());
        }
    }
    match arguments.evaluator.dialect {
        Dialect::Old => Ok(Vec::new().into()),
        Dialect::Hcl2 => Err(arguments.invalid(0, "finds no list that is not empty")),
    }
}

fn compact(arguments: &Arguments) -> CallResult {
    let mut kept = Vec::new();
    for item in arguments.list(0)?.iter().filter(|item| !matches!(item, Value::Null) && item.as_str() != Some("")) {
        if !arguments.text_in(item, 0)?.has_known_part() {
            return Err(Stop::Unknown);
        }
        kept.extend(convert::to_string(item));
    }
    Ok(kept.into())
}

fn distinct(arguments: &Arguments) -> CallResult {
    let (mut items, mut seen) = (arguments.known_list(0)?.to_vec(), FxHashSet::default());
    convert::unify(&mut items);
    items.retain(|item| seen.insert(identity(item)));
    Ok(items.into())
}

fn flatten(arguments: &Arguments) -> CallResult {
    let (mut flat, mut pending) = (Vec::new(), Vec::from_iter(arguments.list(0)?.iter().rev()));
    while let Some(item) = pending.pop() {
        match item {
            Value::Array(inner) => pending.extend(inner.iter().rev()),
            _ if item.may_be(Kind::Array) => return Err(Stop::Unknown),
            _ => flat.push(item.clone()),
        }
    }
    Ok(flat.into())
}

fn slice(arguments: &Arguments) -> CallResult {
    let part = arguments.list(0)?.get(arguments.size(1)?..arguments.size(2)?);
    Ok(part.ok_or_else(|| arguments.invalid(2, "needs an end from its start up to the list's length"))?.to_vec().into())
}

fn chunks(arguments: &Arguments) -> CallResult {
    let (items, size) = (arguments.list(0)?, arguments.size(1)?);
    Ok(items.chunks(if size == 0 { usize::MAX } else { size }).map(|chunk| Value::from(chunk.to_vec())).collect())
}

fn sort(arguments: &Arguments) -> CallResult {
    let keyed = arguments.list(0)?.iter().map(|item| Ok((arguments.str_in(item, 0)?, Value::Null)));
    let mut keyed = keyed.collect::<CallResult<Vec<_>>>()?;
    convert::sort_by_key(&mut keyed);
    Ok(keyed.into_iter().map(|(text, _)| Value::String(text)).collect())
}

fn one(arguments: &Arguments) -> CallResult {
    match arguments.list(0)? {
        [] => Ok(Value::Null),
        [only] => Ok(only.clone()),
        _ => Err(arguments.invalid(0, "takes a list of at most one item")),
    }
}

fn all_are(arguments: &Arguments, wanted: bool) -> CallResult<bool> {
    let truth = |item: &Value| convert::to_bool(item).map_or(Some(false), |truth| truth.as_bool());
    all_true(arguments.list(0)?.iter().map(|item| truth(item).map(|truth| truth == wanted))).ok_or(Stop::Unknown)
}

fn identities(arguments: &Arguments, index: usize) -> CallResult<FxHashSet<String>> {
    Ok(arguments.known_list(index)?.iter().map(identity).collect())
}

fn match_keys(arguments: &Arguments) -> CallResult {
    let (values, keys, wanted) = (arguments.list(0)?, arguments.known_list(1)?, identities(arguments, 2)?);
    if values.len() != keys.len() {
        return Err(arguments.invalid(1, "needs as many keys as values"));
    }
    let matching = values.iter().zip(keys).filter(|(_, key)| wanted.contains(&identity(key)));
    Ok(matching.map(|(value, _)| value.clone()).collect())
}

/// The items of the first set that are in all the others, or in none.
fn filter_set(arguments: &Arguments, keeps_shared: bool) -> CallResult {
    let mut items = arguments.known_list(0)?.to_vec();
    for index in arguments.indexes().skip(1) {
        let others = identities(arguments, index)?;
        arguments.reserve(arguments.values[0].measure().weight)?;
        items.retain(|item| others.contains(&identity(item)) == keeps_shared);
    }
    arguments.set_of(items)
}

fn product(arguments: &Arguments) -> CallResult {
    let mut rows = vec![Vec::new()];
    for index in arguments.indexes() {
        let items = arguments.list(index)?;
        arguments.reserve(rows.len().saturating_mul(items.len()).saturating_mul(16 * (index + 2)))?;
        let extended = |row| items.iter().map(move |item| [row, std::slice::from_ref(item)].concat());
        rows = rows.iter().map(Vec::as_slice).flat_map(extended).collect();
    }
    Ok(rows.into_iter().map(Value::from).collect())
}
