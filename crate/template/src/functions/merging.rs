//! Functions that combine several arrays or objects.

use base::sorting::Sorting;
use base::value::{Hole, Kind, Object, SharedStr, Value, fold_case, total_weight};
use base::wording::quoted;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Body::{Deep, Wide};
use super::arguments::within_limit;
use super::{ANY, ARRAY, Arguments, CallResult, Function, MANY, OBJECT, Refusal, function};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("union(a, b, …)", "All that the arrays or objects hold.",
        (2, MANY), ANY, Wide(|arguments| combine(arguments, union_arrays, union_objects))).keeping_members(),
    function("intersection(a, b, …)", "What all the arrays or objects share.",
        (2, MANY), ANY, Deep(|arguments| combine(arguments, intersect_arrays, intersect_objects))).keeping_members(),
    function("flatten(arrays)", "The items of the arrays, in one.", (1, 1), ARRAY, Wide(flatten)).keeping_members(),
    function("shallowMerge(objects)", "One object of them all; a later member wins.",
        (1, 1), OBJECT, Wide(shallow_merge)).keeping_members(),
    function("distinct(array)", "The array without repeats.", (1, 1), ARRAY, Deep(union_arrays)).keeping_members(),
];

/// Members by their key in any letter case.
pub type ByName<T> = IndexMap<String, (SharedStr, T), rustc_hash::FxBuildHasher>;

pub fn into_object<T: Into<Value>>(members: ByName<T>) -> Value {
    Object::new(members.into_values().map(|(key, value)| (key, value.into())).collect()).into()
}

fn combine(
    arguments: &Arguments,
    arrays: fn(&Arguments) -> CallResult,
    objects: fn(&Arguments) -> CallResult,
) -> CallResult {
    within_limit(total_weight(arguments.values) / 4)?;
    let first = arguments.values.iter().position(|value| value.kind().is_some()).ok_or(Refusal::Unknown)?;
    let outcome = match arguments[first].kind() {
        Some(Kind::Array) => arrays(arguments),
        Some(Kind::Object) => objects(arguments),
        _ => return Err(arguments.needs(first, &[Kind::Array, Kind::Object])),
    };
    match outcome {
        Err(Refusal::Unknown) => {
            Ok(Hole::call(arguments.site.function.name, arguments.values, arguments[first].kind()).into())
        }
        outcome => outcome,
    }
}

/// Equal for equal known values, whatever the order of their members.
fn set_key(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{}:{text}", text.len()),
        Value::Array(items) => format!("[{}]", items.iter().map(set_key).collect::<Vec<_>>().join(",")),
        Value::Object(object) => {
            let mut members: Vec<_> =
                object.iter().map(|(key, value)| format!("{}:{key}={}", key.len(), set_key(value))).collect();
            members.order();
            format!("{{{}}}", members.join(","))
        }
        other => other.spelled_number().unwrap_or_else(|| other.to_string()),
    }
}

fn known_arrays<'a>(arguments: &'a Arguments) -> CallResult<Vec<&'a [Value]>> {
    let arrays = arguments.each(Arguments::array)?;
    arguments.each(Arguments::known).map(|_| arrays)
}

fn union_arrays(arguments: &Arguments) -> CallResult {
    arguments.charge(total_weight(arguments.values))?;
    let mut seen = FxHashSet::default();
    Ok(known_arrays(arguments)?.into_iter().flatten().filter(|item| seen.insert(set_key(item))).cloned().collect())
}

fn intersect_arrays(arguments: &Arguments) -> CallResult {
    let arrays = known_arrays(arguments)?;
    let sets = arrays.iter().map(|items| items.iter().map(set_key).collect::<FxHashSet<_>>());
    let mut common =
        sets.reduce(|common, set| set.into_iter().filter(|key| common.contains(key)).collect()).unwrap_or_default();
    Ok(arrays[0].iter().filter(|item| common.remove(&set_key(item))).cloned().collect())
}

fn intersect_objects(arguments: &Arguments) -> CallResult {
    let objects = arguments.each(Arguments::object)?;
    arguments.each(Arguments::known)?;
    let is_in_all = |(key, value): &(&SharedStr, &Value)| {
        objects[1..].iter().all(|other| other.get_exactly(key).is_some_and(|theirs| set_key(theirs) == set_key(value)))
    };
    Ok(Object::new(objects[0].iter().filter(is_in_all).map(|(key, value)| (key.clone(), value.clone())).collect())
        .into())
}

fn union_objects(arguments: &Arguments) -> CallResult {
    let objects = arguments.each(Arguments::object)?;
    let mut merged = Merged::default();
    for (index, object) in objects.into_iter().enumerate() {
        merged.add(object, arguments, index)?;
    }
    Ok(merged.finish())
}

/// A member that is written again moves to the end, so each keeps the number of its last write.
#[derive(Default)]
struct Merged {
    members: ByName<(usize, Value)>,
    writes: usize,
}

impl Merged {
    fn add(&mut self, object: &Object, arguments: &Arguments, index: usize) -> CallResult<()> {
        arguments.charge(object.iter().map(|(key, _)| 128 + key.len()).sum())?;
        for (key, later) in object.iter() {
            let folded = fold_case(key);
            let value = match self.members.get(&folded) {
                Some((_, (_, earlier))) => merge(key, earlier, later, arguments, index)?,
                None => later.clone(),
            };
            self.writes += 1;
            self.members.insert(folded, (key.clone(), (self.writes, value)));
        }
        Ok(())
    }

    fn finish(self) -> Value {
        let mut members: Vec<_> = self.members.into_values().collect();
        members.order_by_key(|(_, (write, _))| *write);
        Object::new(members.into_iter().map(|(key, (_, value))| (key, value)).collect()).into()
    }
}

/// Objects merge deeply, a later null changes nothing, and anything else is replaced by a value of its own type.
fn merge(key: &str, earlier: &Value, later: &Value, arguments: &Arguments, index: usize) -> CallResult {
    match (earlier, later, earlier.kind(), later.kind()) {
        (_, Value::Null, ..) => Ok(earlier.clone()),
        (Value::Null, ..) => Ok(later.clone()),
        (Value::Object(earlier), Value::Object(later), ..) if earlier.rest().or(later.rest()).is_none() => {
            let mut merged = Merged::default();
            merged.add(earlier, arguments, index)?;
            merged.add(later, arguments, index)?;
            Ok(merged.finish())
        }
        (.., Some(first), Some(second))
            if first != second && [first, second].iter().any(|kind| matches!(kind, Kind::Object | Kind::Array)) =>
        {
            let complaint =
                format!("cannot merge {}: it is {first} in one object and {second} in another", quoted(key));
            Err(arguments.invalid(index, &complaint))
        }
        (.., kind @ (None | Some(Kind::Object))) => {
            arguments.charge(total_weight([earlier, later]))?;
            Ok(Hole::call("union", &[earlier.clone(), later.clone()], kind).into())
        }
        _ => Ok(later.clone()),
    }
}

fn flatten(arguments: &Arguments) -> CallResult {
    arguments.charge(arguments.array(0)?.iter().map(super::breadth).fold(0, usize::saturating_add))?;
    let mut flat = Vec::new();
    for item in arguments.array(0)? {
        let Value::Array(items) = item else {
            return Err(arguments.needs_item(0, item, &[Kind::Array]));
        };
        flat.extend(items.iter().cloned());
    }
    Ok(flat.into())
}

fn shallow_merge(arguments: &Arguments) -> CallResult {
    let mut merged = ByName::default();
    for item in arguments.array(0)? {
        if let Value::Object(object) = item {
            arguments.charge(object.iter().map(|(key, _)| 128 + key.len()).sum())?;
        }
        match item {
            Value::Object(object) if object.rest().is_none() => object.iter().for_each(|(key, value)| {
                merged.entry(fold_case(key)).or_insert_with(|| (key.clone(), Value::Null)).1 = value.clone();
            }),
            _ => return Err(arguments.needs_item(0, item, &[Kind::Object])),
        }
    }
    Ok(into_object(merged))
}
