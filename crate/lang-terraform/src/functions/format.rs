//! `format` and `formatlist`.

use base::value::{Hole, Kind, Text, Value};

use super::{Arguments, CallResult, Function, LIST, MANY, STRING, Stop, function};
use crate::{convert, jsonencode};

pub const FUNCTIONS: &[Function] = &[
    function("format", (1, MANY), STRING, |arguments| format(arguments, &arguments.values[1..])),
    function("formatlist", (1, MANY), LIST, format_list),
];

/// `%-08.2[1]f`
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    position: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    /// Takes one off the start of `rest`, which follows a `%`.
    fn take(rest: &mut &'a str) -> Option<Verb<'a>> {
        let take = |rest: &mut &'a str, allowed: &str| {
            let taken;
            (taken, *rest) = rest.split_at(rest.find(|next| !allowed.contains(next)).unwrap_or(rest.len()));
            taken
        };
        let number = |rest: &mut &'a str| take(rest, "0123456789").parse().unwrap_or(0);
        let (flags, width) = (take(rest, "#+- 0"), number(rest));
        let precision = (!take(rest, ".").is_empty()).then(|| number(rest));
        let position = (!take(rest, "[").is_empty()).then(|| number(rest));
        take(rest, "]");
        let letter = rest.chars().next()?;
        *rest = &rest[letter.len_utf8()..];
        Some(Verb { flags, width, precision, position, letter })
    }

    fn apply(&self, value: &Value, index: usize, arguments: &Arguments) -> CallResult<Text> {
        let precision = self.precision.unwrap_or(6).min(100);
        let whole = || arguments.int_in(value, index);
        let text: Text = match self.letter {
            'v' if self.flags.contains('#') || !convert::is_primitive(value) => jsonencode::encode(value),
            'q' => jsonencode::encode(&arguments.text_in(value, index)?.into()),
            's' | 'v' | 't' => arguments.text_in(value, index)?,
            'd' | 'f' | 'g' | 'x' | 'X' | 'o' | 'b' if convert::is_unknown(value) => {
                Hole::derived(&value.to_string(), &[self.letter.to_string().into(), value.clone()], STRING).into()
            }
            'd' => whole()?.to_string().as_str().into(),
            'x' => format!("{:x}", whole()?).as_str().into(),
            'X' => format!("{:X}", whole()?).as_str().into(),
            'o' => format!("{:o}", whole()?).as_str().into(),
            'b' => format!("{:b}", whole()?).as_str().into(),
            'f' => format!("{:.precision$}", arguments.number_in(value, index)?).as_str().into(),
            'g' if self.precision.is_none() => arguments.number_in(value, index)?.to_string().as_str().into(),
            _ => return Err(Stop::Unknown),
        };
        arguments.reserve(self.width.saturating_add(text.weight()))?;
        match text.as_str() {
            Some(known) => Ok(self.pad(known).as_str().into()),
            None if self.width == 0 && self.precision.is_none() => Ok(text),
            None => Ok(arguments.evaluator.unknown(arguments.place(index), STRING).into()),
        }
    }

    fn pad(&self, text: &str) -> String {
        let is_number = "dfgxXob".contains(self.letter);
        let (sign, digits) = match text.strip_prefix('-').filter(|_| is_number) {
            Some(digits) => ("-", digits),
            None => (if is_number && self.flags.contains('+') { "+" } else { "" }, text),
        };
        let shown: String =
            digits.chars().take(self.precision.filter(|_| self.letter == 's').unwrap_or(usize::MAX)).collect();
        let missing = self.width.saturating_sub(sign.len() + shown.chars().count());
        if self.flags.contains('-') {
            format!("{sign}{shown}{}", " ".repeat(missing))
        } else if self.flags.contains('0') {
            format!("{sign}{}{shown}", "0".repeat(missing))
        } else {
            format!("{}{sign}{shown}", " ".repeat(missing))
        }
    }
}

fn format(arguments: &Arguments, values: &[Value]) -> CallResult {
    let pattern = arguments.str(0)?;
    arguments.reserve(pattern.len())?;
    let (mut text, mut rest, mut next, mut used) = (Text::default(), &*pattern, 0, 0);
    while let Some((before, after)) = rest.split_once('%') {
        text.push_str(before);
        rest = after;
        let verb = Verb::take(&mut rest).ok_or_else(|| arguments.invalid(0, "finds a `%` that starts no verb"))?;
        if verb.letter == '%' {
            text.push_str("%");
            continue;
        }
        next = verb.position.unwrap_or(next + 1);
        used = used.max(next);
        let value =
            values.get(next.wrapping_sub(1)).ok_or_else(|| arguments.invalid(0, "has fewer values than verbs"))?;
        text.push(&verb.apply(value, next, arguments)?);
    }
    if used < values.len() {
        return Err(arguments.invalid(0, "has more values than verbs"));
    }
    text.push_str(rest);
    Ok(text.into())
}

fn format_list(arguments: &Arguments) -> CallResult {
    let values = &arguments.values[1..];
    if values.iter().any(|value| matches!(value, Value::Unknown(_)) && value.may_be(Kind::Array)) {
        return Err(Stop::Unknown);
    }
    let mut lengths =
        values.iter().filter_map(|value| if let Value::Array(items) = value { Some(items.len()) } else { None });
    let length = lengths.next().unwrap_or(1);
    if lengths.any(|other| other != length) {
        return Err(arguments.invalid(1, "needs lists of one length"));
    }
    let row = |index: usize| {
        let item = |value: &Value| if let Value::Array(items) = value { items[index].clone() } else { value.clone() };
        format(arguments, &values.iter().map(item).collect::<Vec<_>>())
    };
    (0..length).map(row).collect()
}
