//! Writes a value as JSON, as Terraform does.

use base::syntax::json;
use base::value::{Hole, Kind, Piece, Text, Value};

use crate::convert;

pub fn encode(value: &Value) -> Text {
    let mut text = Text::default();
    write(value, &mut text);
    if value.has_secret() { text.into_secure() } else { text }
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
