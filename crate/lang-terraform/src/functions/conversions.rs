//! Functions that change a value's type, or only its marks.

use base::source::Span;
use base::value::Value;

use super::{ANY, Arguments, BOOL, CallResult, Function, LIST, MAP, NUMBER, STRING, function};
use crate::evaluate::{EvalResult, Evaluator, Scope, failure};
use crate::syntax::Call;
use crate::{convert, types};

pub const FUNCTIONS: &[Function] = &[
    function("tostring", (1, 1), STRING, |arguments| primitive(arguments, convert::to_string, "a string")),
    function("tonumber", (1, 1), NUMBER, |arguments| primitive(arguments, convert::to_number, "a number")),
    function("tobool", (1, 1), BOOL, |arguments| primitive(arguments, convert::to_bool, "true or false")),
    function("tolist", (1, 1), LIST, to_list).keeping_members().passing_null(),
    function("toset", (1, 1), LIST, to_set).keeping_members().passing_null(),
    function("tomap", (1, 1), MAP, to_map).keeping_members().passing_null(),
    function("sensitive", (1, 1), ANY, |arguments| {
        Ok(arguments.evaluator.securing(arguments.span).whole(&arguments.values[0]))
    }),
    // It lets Terraform show a value, which is no reason for a link or a log to.
    function("nonsensitive", (1, 1), ANY, unchanged).marking_secrets(),
    function("ephemeralasnull", (1, 1), ANY, unchanged).marking_secrets(),
];

/// `convert`, whose second argument is a type and so cannot be evaluated.
pub fn to_type(evaluator: &Evaluator, call: &Call, span: &Span, scope: Scope) -> EvalResult {
    let [given, constraint] = call.arguments.as_slice() else {
        let label = format!("it is given {}", call.arguments.len());
        return Err(failure("`convert` takes a value and a type", &call.name.span, label));
    };
    let value = evaluator.evaluate(given, scope)?;
    evaluator.spend(value.measure().weight, span)?;
    let converted = types::conform(evaluator, &value, constraint).map_err(|complaint| {
        let error = failure(format!("the value for `convert` {complaint}"), &given.span, "this is the value");
        Box::new(error.with_label(&constraint.span, "this is the type"))
    })?;
    Ok(evaluator.securing(span).result(converted, &[value], true))
}

pub fn unchanged(arguments: &Arguments) -> CallResult {
    Ok(arguments.values[0].clone())
}

fn primitive(arguments: &Arguments, convert: fn(&Value) -> Option<Value>, expected: &str) -> CallResult {
    match &arguments.values[0] {
        Value::Null => Ok(Value::Null),
        value => convert(value).ok_or_else(|| arguments.wrong(value, 0, expected)),
    }
}

pub fn to_list(arguments: &Arguments) -> CallResult {
    let mut items = arguments.list(0)?.to_vec();
    convert::unify(&mut items);
    Ok(items.into())
}

pub fn to_set(arguments: &Arguments) -> CallResult {
    arguments.set_of(arguments.list(0)?.to_vec())
}

pub fn to_map(arguments: &Arguments) -> CallResult {
    let mut members = arguments.map(0)?.members().to_vec();
    convert::unify(members.iter_mut().map(|(_, value)| value));
    Ok(convert::object(members).into())
}
