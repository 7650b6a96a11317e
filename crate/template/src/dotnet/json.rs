//! JSON as Json.NET writes it.

use base::value::Value;

use super::numbers;

/// Compact JSON, or None if the value holds an unknown.
pub fn write(value: &Value) -> Option<String> {
    let mut written = String::new();
    write_into(&mut written, value)?;
    Some(written)
}

fn write_into(written: &mut String, value: &Value) -> Option<()> {
    match value {
        Value::Null | Value::Bool(_) => written.push_str(&value.to_string()),
        Value::Int(number, _) => written.push_str(&number.to_string()),
        Value::BigInt(digits) => written.push_str(digits),
        Value::Float(number, _) => {
            let digits = numbers::shortest(*number);
            written.push_str(&if digits.contains(['.', 'E']) { digits } else { digits + ".0" });
        }
        Value::String(text) => write_string(written, text),
        Value::Array(items) => {
            written.push('[');
            for (index, item) in items.iter().enumerate() {
                written.push_str(if index > 0 { "," } else { "" });
                write_into(written, item)?;
            }
            written.push(']');
        }
        Value::Object(object) if object.rest().is_none() => {
            written.push('{');
            for (index, (key, member)) in object.iter().enumerate() {
                written.push_str(if index > 0 { "," } else { "" });
                write_string(written, key);
                written.push(':');
                write_into(written, member)?;
            }
            written.push('}');
        }
        _ => return None,
    }
    Some(())
}

fn write_string(written: &mut String, text: &str) {
    written.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => written.extend(['\\', character]),
            '\n' | '\r' | '\t' => written.extend(character.escape_default()),
            '\u{8}' => written.push_str("\\b"),
            '\u{c}' => written.push_str("\\f"),
            '\0'..='\u{1f}' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                written.push_str(&format!("\\u{:04x}", character as u32))
            }
            _ => written.push(character),
        }
    }
    written.push('"');
}
