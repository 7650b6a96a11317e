//! Functions that take a `lambda`.

use base::tree::{Expr, Form};
use base::value::{Hole, Kind, Members, Object, Value, fold_case, total_weight};
use base::wording::quoted;

use super::Body::Lazy;
use super::merging::{ByName, into_object};
use super::site::Site;
use super::{ANY, ARRAY, CallError, Function, MANY, OBJECT, function};
use crate::codes;
use crate::frame::{Binding, Frame};
use crate::job::{Evaluated, Failure};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("lambda(name, …, body)", "A function for map, filter and their kin.",
        (0, MANY), ANY, Lazy(misplaced)),
    function("map(array, lambda)", "The lambda's result for each item.",
        (2, 2), ARRAY, Lazy(|site| over_array(site, map))),
    function("filter(array, lambda)", "The items for which the lambda is true.",
        (2, 2), ARRAY, Lazy(|site| over_array(site, filter))),
    function("reduce(array, start, lambda)", "The items folded into one value.",
        (3, 3), ANY, Lazy(|site| over_array(site, reduce))),
    function("sort(array, lambda)", "The items in the lambda's order.",
        (2, 2), ARRAY, Lazy(|site| over_array(site, sort))),
    function("toObject(array, keyLambda, valueLambda?)", "An object with a member for each item.",
        (2, 3), OBJECT, Lazy(|site| over_array(site, to_object))),
    function("groupBy(array, key, value)",
        "An object of the items, or of the second lambda's values, by the first lambda's key.",
        (2, 3), OBJECT, Lazy(|site| over_array(site, group_by))),
    function("mapValues(object, lambda)", "The object with the lambda's result for each value.",
        (2, 2), OBJECT, Lazy(map_values)),
];

/// None if the result hangs on an unknown.
type Attempt<T = Value> = Result<Option<T>, Failure>;

struct Lambda<'a> {
    site: &'a Site<'a>,
    index: usize,
    names: Vec<Value>,
    body: &'a Expr,
}

impl<'a> Lambda<'a> {
    /// The argument at `index`, which must be a lambda of `least` to `most` variables.
    fn read(site: &'a Site<'a>, index: usize, least: usize, most: usize) -> Result<Lambda<'a>, Failure> {
        let call = site.call.arguments[index].as_call().filter(|call| call.is("lambda"));
        let parts = call
            .and_then(|call| call.arguments.split_last())
            .filter(|(_, names)| (least..=most).contains(&names.len()));
        let wrong = || {
            let count = if least == most { least.to_string() } else { format!("{least} or {most}") };
            let complaint = format!("needs a `lambda` here, with {count} variable names and then a value");
            site.fail(site.complaint(&complaint).at(index), None)
        };
        let (body, names) = parts.ok_or_else(wrong)?;
        let names: Vec<Value> =
            names.iter().map(|name| site.evaluator.value_of(name, site.frame)).collect::<Result<_, _>>()?;
        if names.iter().all(|name| name.as_str().is_some()) {
            Ok(Lambda { site, index, names, body })
        } else {
            Err(wrong())
        }
    }

    fn apply(&self, values: &[Value]) -> Evaluated {
        self.bind(0, values, self.site.frame)
    }

    fn bind(&self, next: usize, values: &[Value], frame: Frame) -> Evaluated {
        let Some((name, value)) = self.names.get(next).and_then(Value::as_str).zip(values.get(next)) else {
            return self.site.evaluator.lambda_value_of(self.body, frame);
        };
        let binding = Binding { name, value, outer: frame.lambda_variables };
        self.bind(next + 1, values, Frame { lambda_variables: Some(&binding), ..frame })
    }

    /// The result, which must be of this kind.
    fn apply_for(&self, kind: Kind, values: &[Value]) -> Attempt {
        let result = self.apply(values)?;
        match result.kind() {
            Some(other) if other != kind => {
                let message =
                    format!("the lambda of {} must give {kind}, but gives {other}", quoted(&self.site.call.name));
                Err(self.site.fail(CallError::new(codes::TYPE_MISMATCH, message).at(self.index), None))
            }
            _ => Ok(result.is_known().then_some(result)),
        }
    }

    fn test(&self, values: &[Value]) -> Attempt<bool> {
        Ok(self.apply_for(Kind::Bool, values)?.and_then(|result| result.as_bool()))
    }
}

fn misplaced(site: &Site) -> Evaluated {
    Err(site.fail(site.complaint("only works as an argument of `map`, `filter` and their kin"), None))
}

fn over_array(site: &Site, work: fn(&Site, &[Value]) -> Attempt) -> Evaluated {
    let collection = site.argument(0)?;
    let result = match &collection {
        Value::Array(items) => work(site, items)?,
        _ => None,
    };
    result.map_or_else(|| unknown_result(site, collection, Kind::Array), Ok)
}

fn unknown_result(site: &Site, collection: Value, wanted: Kind) -> Evaluated {
    if let Some(kind) = collection.kind().filter(|&kind| kind != wanted) {
        let message = format!("{} needs {wanted}, but gets {kind}", quoted(&site.call.name));
        return Err(site.fail(CallError::new(codes::TYPE_MISMATCH, message).at(0), Some(&collection)));
    }
    // The lambda may read anything around it, so all of that tells one such hole from another.
    let around = [site.frame.loops, site.frame.lambda_variables].into_iter().flatten().flat_map(Binding::values);
    let own_arguments = site.frame.function_arguments.into_iter().flat_map(|own| own.iter().map(|(_, value)| value));
    let text = format!("{}({collection}, …)", site.function.name);
    let mut sources = vec![collection, site.expr.descendants().filter_map(identity).collect()];
    sources.extend(around.chain(own_arguments).cloned());
    site.spend(total_weight(&sources))?;
    Ok(Hole::derived(&text, &sources, site.function.returns).into())
}

fn map(site: &Site, items: &[Value]) -> Attempt {
    let lambda = Lambda::read(site, 1, 1, 2)?;
    let results = items.iter().enumerate().map(|(index, item)| lambda.apply(&[item.clone(), index.into()]));
    results.collect::<Evaluated>().map(Some)
}

fn filter(site: &Site, items: &[Value]) -> Attempt {
    let lambda = Lambda::read(site, 1, 1, 2)?;
    let mut kept = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let Some(keeps) = lambda.test(&[item.clone(), index.into()])? else { return Ok(None) };
        kept.extend(keeps.then(|| item.clone()));
    }
    Ok(Some(kept.into()))
}

fn reduce(site: &Site, items: &[Value]) -> Attempt {
    let (initial, lambda) = (site.argument(1)?, Lambda::read(site, 2, 2, 3)?);
    let step = |total, (index, item): (usize, &Value)| lambda.apply(&[total, item.clone(), index.into()]);
    items.iter().enumerate().try_fold(initial, step).map(Some)
}

fn sort(site: &Site, items: &[Value]) -> Attempt {
    Ok(merge_sort(items, &Lambda::read(site, 1, 2, 2)?)?.map(Value::from))
}

/// The standard library's sort may panic on an order that contradicts itself, and a lambda can give one.
fn merge_sort(items: &[Value], is_before: &Lambda) -> Attempt<Vec<Value>> {
    if items.len() < 2 {
        return Ok(Some(items.to_vec()));
    }
    let (left, right) = items.split_at(items.len() / 2);
    let Some((left, right)) = merge_sort(left, is_before)?.zip(merge_sort(right, is_before)?) else { return Ok(None) };
    let (mut left, mut right) = (left.into_iter().peekable(), right.into_iter().peekable());
    let mut sorted = Vec::with_capacity(items.len());
    while let (Some(first), Some(second)) = (left.peek(), right.peek()) {
        let (keeps, swaps) =
            (is_before.test(&[first.clone(), second.clone()])?, is_before.test(&[second.clone(), first.clone()])?);
        let Some((keeps, swaps)) = keeps.zip(swaps) else { return Ok(None) };
        sorted.extend(if swaps && !keeps { right.next() } else { left.next() });
    }
    sorted.extend(left.chain(right));
    Ok(Some(sorted))
}

fn to_object(site: &Site, items: &[Value]) -> Attempt {
    let key_of = Lambda::read(site, 1, 1, 1)?;
    let value_of = (site.call.arguments.len() > 2).then(|| Lambda::read(site, 2, 1, 1)).transpose()?;
    let mut members = ByName::default();
    for item in items.chunks(1) {
        let Some(Value::String(key)) = key_of.apply_for(Kind::String, item)? else { return Ok(None) };
        let value = value_of.as_ref().map_or_else(|| Ok(item[0].clone()), |lambda| lambda.apply(item))?;
        site.spend(key.len())?;
        if members.insert(fold_case(&key), (key.clone(), value)).is_some() {
            return Err(site.fail(site.complaint(&format!("makes the key {} twice", quoted(key))).at(1), None));
        }
    }
    Ok(Some(into_object(members)))
}

fn group_by(site: &Site, items: &[Value]) -> Attempt {
    let key_of = Lambda::read(site, 1, 1, 1)?;
    let value_of = (site.call.arguments.len() > 2).then(|| Lambda::read(site, 2, 1, 1)).transpose()?;
    let mut groups = ByName::<Vec<Value>>::default();
    for item in items.chunks(1) {
        let Some(Value::String(key)) = key_of.apply_for(Kind::String, item)? else { return Ok(None) };
        let value = value_of.as_ref().map_or_else(|| Ok(item[0].clone()), |lambda| lambda.apply(item))?;
        site.spend(key.len())?;
        groups.entry(fold_case(&key)).or_insert((key, Vec::new())).1.push(value);
    }
    Ok(Some(into_object(groups)))
}

fn map_values(site: &Site) -> Evaluated {
    match site.argument(0)? {
        Value::Object(object) if object.rest().is_none() => {
            let lambda = Lambda::read(site, 1, 1, 1)?;
            let members =
                object.iter().map(|(key, value)| Ok((key.clone(), lambda.apply(std::slice::from_ref(value))?)));
            Ok(Object::new(members.collect::<Result<Members, Failure>>()?).into())
        }
        other => unknown_result(site, other, Kind::Object),
    }
}

/// What tells this part of an expression from another.
fn identity(part: &Expr) -> Option<Value> {
    match &part.form {
        Form::Literal(value) => Some(value.clone()),
        Form::Call(call) => Some(format!("{}/{}", call.name, call.arguments.len()).into()),
        Form::Access { .. } => None,
    }
}
