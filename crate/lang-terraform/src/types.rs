//! The type constraint of a variable, an output or `convert`, and conversion to it.

use std::rc::Rc;

use base::value::{Kind, Object, Value};
use base::wording::quoted;

use crate::convert::{self, describe};
use crate::evaluate::{Evaluator, Scope};
use crate::syntax::{Expr, Form};

/// What is wrong with a value, in words that follow its name.
type Complaint = String;

/// A constraint's keyword, such as `list`, and its arguments. 0.11 writes the keyword in quotes.
fn parts(constraint: &Expr) -> (&str, &[Expr]) {
    match &constraint.form {
        Form::Call(call) => (&call.name.text, &call.arguments),
        _ => (constraint.span.text().trim_matches('"'), &[]),
    }
}

pub fn kind_of(constraint: &Expr) -> Option<Kind> {
    match parts(constraint).0 {
        "string" => Some(Kind::String),
        "number" => Some(Kind::Int),
        "bool" => Some(Kind::Bool),
        "list" | "set" | "tuple" => Some(Kind::Array),
        "map" | "object" => Some(Kind::Object),
        _ => None,
    }
}

pub fn conform(evaluator: &Evaluator, value: &Value, constraint: &Expr) -> Result<Value, Complaint> {
    let (keyword, arguments) = parts(constraint);
    let Some(kind) = kind_of(constraint).filter(|_| !matches!(value, Value::Null)) else { return Ok(value.clone()) };
    let inner = |item: &Value, place: &dyn Fn() -> String| match arguments.first() {
        Some(element) => conform(evaluator, item, element).map_err(|complaint| format!("at {} {complaint}", place())),
        None => Ok(item.clone()),
    };
    let converted = match (keyword, value) {
        ("string", _) => convert::to_string(value),
        ("number", _) => convert::to_number(value),
        ("bool", _) => convert::to_bool(value),
        (_, Value::Unknown(hole)) => Some(hole.of_kind(kind).into()),
        ("list" | "set", Value::Array(items)) => {
            let items = items.iter().enumerate().map(|(index, item)| inner(item, &|| format!("item {index}")));
            let mut items = items.collect::<Result<Vec<_>, _>>()?;
            convert::unify(&mut items);
            let unknown = || evaluator.unknown(&constraint.span, Some(kind)).into();
            Some(if keyword == "set" { evaluator.set(items).unwrap_or_else(unknown) } else { items.into() })
        }
        ("tuple", Value::Array(items)) => match arguments.first().map(|types| &types.form) {
            Some(Form::Tuple(types)) if types.len() == items.len() => Some(
                items.iter().zip(types).map(|(item, each)| conform(evaluator, item, each)).collect::<Result<_, _>>()?,
            ),
            _ => None,
        },
        ("map", Value::Object(object)) => {
            let members = object.iter().map(|(key, member)| Ok((key.clone(), inner(member, &|| quoted(key))?)));
            let mut members = members.collect::<Result<Vec<_>, Complaint>>()?;
            convert::unify(members.iter_mut().map(|(_, member)| member));
            Some(convert::object(members).with_rest(object.rest().cloned()).into())
        }
        ("object", Value::Object(object)) => match arguments.first().map(|members| &members.form) {
            Some(Form::Object(members)) => Some(conform_members(evaluator, object, members)?),
            _ => Some(value.clone()),
        },
        _ => None,
    };
    converted.ok_or_else(|| format!("is {}, which cannot be made {}", describe(value), quoted(keyword)))
}

/// Members that the type does not name are dropped.
fn conform_members(evaluator: &Evaluator, given: &Rc<Object>, declared: &[(Expr, Expr)]) -> Result<Value, Complaint> {
    let mut members = Vec::new();
    for (key, constraint) in declared {
        let name = key.as_plain_text().unwrap_or_default();
        let unknown = || evaluator.member(&Value::Object(given.clone()), &name.as_str().into(), &key.span).ok();
        let (key, member) = match given.entry(&name) {
            Some((key, member)) => (key.clone(), Some(member.clone())),
            None => (name.as_str().into(), given.rest().and_then(|_| unknown())),
        };
        let (member, constraint) = match (parts(constraint), member) {
            (("optional", [inner, default @ ..]), None | Some(Value::Null)) => {
                let default = default.first().and_then(|default| evaluator.evaluate(default, Scope::default()).ok());
                (default.unwrap_or(Value::Null), inner)
            }
            (("optional", [inner, ..]), Some(member)) => (member, inner),
            (_, member) => (member.ok_or_else(|| format!("has no {}", quoted(&name)))?, constraint),
        };
        evaluator.spend(64, &constraint.span).map_err(|error| error.message)?;
        let at_name = |complaint| format!("at {} {complaint}", quoted(&name));
        members.push((key, conform(evaluator, &member, constraint).map_err(at_name)?));
    }
    Ok(convert::object(members).into())
}
