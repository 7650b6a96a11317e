//! Writes a value as JSON.

use std::rc::Rc;

use base::source::Span;
use base::syntax::json;
use base::value::{Hole, Kind, Piece, Text, Value};

use crate::convert;
use crate::evaluate::{Evaluator, Origin};

/// As `jsonencode` writes it.
pub fn encode(value: &Value) -> Text {
    let mut text = Text::default();
    write(value, &mut text);
    if value.has_secret() { text.into_secure() } else { text }
}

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

fn write(value: &Value, out: &mut Text) {
    match value {
        Value::Array(items) => {
            out.push_str("[");
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write(item, out);
            }
            out.push_str("]");
        }
        Value::Object(object) if object.rest().is_none() => {
            out.push_str("{");
            for (index, (key, member)) in object.iter().enumerate() {
                out.push_str(&format!("{}\"{}\":", if index > 0 { "," } else { "" }, escape(key)));
                write(member, out);
            }
            out.push_str("}");
        }
        _ if value.kind() == Some(Kind::String) => {
            out.push_str("\"");
            for piece in value.as_text().unwrap_or_default().pieces() {
                match piece {
                    Piece::Known(known) => out.push_str(&escape(known)),
                    Piece::Hole(hole) => out.push_hole(hole.clone()),
                }
            }
            out.push_str("\"");
        }
        Value::Null => out.push_str("null"),
        Value::Bool(_) | Value::Int(..) | Value::Float(..) => out.push(&convert::to_text(value).unwrap_or_default()),
        _ => out.push_hole(Hole::call("jsonencode", std::slice::from_ref(value), Some(Kind::String)).into()),
    }
}

/// Go also escapes what means something in HTML.
fn escape(text: &str) -> String {
    let spelled = json::spell(text);
    let mut escaped = String::new();
    for character in spelled[1..spelled.len() - 1].chars() {
        match character {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => escaped.push_str(&format!("\\u{:04x}", character as u32)),
            _ => escaped.push(character),
        }
    }
    escaped
}
