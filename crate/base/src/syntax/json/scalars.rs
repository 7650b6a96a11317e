//! Escapes and numbers, as Azure reads them.

use crate::value::Value;

/// The character that the escape at the start of `text` stands for, and the escape's length.
pub fn unescape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u").filter(|digits| !digits.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    };
    let simple = match text.as_bytes().get(1)? {
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        &same @ (b'"' | b'\'' | b'\\' | b'/') => same as char,
        _ => {
            let decoded = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?;
            let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((simple, 2))
}

pub fn number(word: &str) -> Option<Value> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    if let Some(hexadecimal) = word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        return u64::from_str_radix(hexadecimal, 16).ok().map(|bits| Value::from(bits as i64));
    }
    if word.len() > 1 && word.starts_with('0') && word.as_bytes()[1].is_ascii_digit() {
        return i64::from_str_radix(word, 8).ok().map(Value::from);
    }
    word.parse::<i64>().map(Value::from).ok().or_else(|| word.parse::<f64>().map(Value::from).ok())
}
