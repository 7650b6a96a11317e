//! Strings that remember the value that they encode.

use std::rc::Rc;

use base::source::Span;
use base::value::Value;

use crate::evaluate::{Evaluator, Origin};
use crate::jsonencode::encode;

/// The string that `jsonencode` gives. It remembers `value`, which was given at `argument`, and so all its places.
pub fn encoded(evaluator: &Evaluator, value: &Value, argument: &Span) -> Value {
    // Text that is one hole is made a string with a hole all the same, as only that has an identity.
    let text = encode(value);
    let string = if text.is_known() { text.into() } else { Value::Partial(Rc::new(text)) };
    evaluator.state.origins.record(string, Origin::Encoded { value: value.clone(), argument: argument.clone() })
}

/// The value that `jsonencode` made this string of, if it did, and where that was given.
pub fn decoded(evaluator: &Evaluator, string: &Value) -> Option<(Value, Span)> {
    let Origin::Encoded { value, argument } = evaluator.state.origins.of(string)? else { return None };
    let value = if evaluator.secure_texts.covers(string) { evaluator.securing(&argument).whole(&value) } else { value };
    Some((value, argument))
}
