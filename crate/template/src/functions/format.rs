//! Functions that build text from parts. All keep the known parts around a hole.

use std::rc::Rc;

use base::value::{Hole, Kind, Text, Value, total_weight};
use base::wording::counted;

use super::Body::{Deep, Wide};
use super::arguments::within_limit;
use super::{ANY, Arguments, CallResult, Function, MANY, Refusal, STRING, function};
use crate::dotnet::numbers::{self, Number};
use crate::dotnet::{json, strings};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("concat(a, b, …)", "Texts, or arrays, end to end.", (1, MANY), ANY, Wide(concat)).keeping_members(),
    function("format(pattern, value, …)", "The pattern with {0}, {1}, … filled in.", (1, MANY), STRING, Deep(format)),
    function("string(value)", "The value as text.", (1, 1), STRING, Deep(string)),
    function("join(array, separator)", "The items as one text.", (2, 2), STRING, Deep(join)),
];

const PRINTABLE: &[Kind] = &[Kind::String, Kind::Int, Kind::Bool];

/// Appends a string, an integer or a boolean; false for anything else.
fn print(text: &mut Text, value: &Value) -> bool {
    match value {
        Value::String(known) | Value::BigInt(known) => text.push_str(known),
        Value::Int(number, _) => text.push_str(&number.to_string()),
        Value::Bool(truth) => text.push_str(strings::of_bool(*truth)),
        Value::Partial(partial) => text.push(partial),
        Value::Unknown(hole) if PRINTABLE.iter().any(|&kind| value.may_be(kind)) => text.push_hole(hole.clone()),
        _ => return false,
    }
    true
}

fn concat(arguments: &Arguments) -> CallResult {
    within_limit(total_weight(arguments.values))?;
    match arguments.values.iter().find_map(Value::kind) {
        None => Err(Refusal::Unknown),
        Some(Kind::Array) => match arguments.each(Arguments::array) {
            Err(Refusal::Unknown) => Ok(Hole::call("concat", arguments.values, Some(Kind::Array)).into()),
            arrays => Ok(arrays?.concat().into()),
        },
        Some(_) => {
            let mut text = Text::default();
            match arguments.values.iter().position(|value| !print(&mut text, value)) {
                Some(index) => Err(arguments.needs(index, PRINTABLE)),
                None => Ok(text.into()),
            }
        }
    }
}

fn string(arguments: &Arguments) -> CallResult {
    let mut text = Text::default();
    match &arguments[0] {
        Value::Unknown(hole) if hole.kind.is_none() => Ok(Text::from(hole.clone()).into()),
        value if print(&mut text, value) => Ok(text.into()),
        value @ (Value::Array(_) | Value::Object(_)) => json::write(value).map(Value::from).ok_or(Refusal::Unknown),
        _ => Err(arguments.needs(0, &[Kind::String, Kind::Int, Kind::Bool, Kind::Array, Kind::Object])),
    }
}

fn join(arguments: &Arguments) -> CallResult {
    let (separator, items) = (arguments.text(1)?, arguments.array(0)?);
    within_limit(separator.weight().saturating_mul(items.len()))?;
    let mut text = Text::default();
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            text.push(&separator);
        }
        if !print(&mut text, item) {
            return Err(arguments.needs_item(0, item, PRINTABLE));
        }
    }
    Ok(text.into())
}

fn format(arguments: &Arguments) -> CallResult {
    let mut rest = arguments.str(0)?;
    let (mut text, mut size) = (Text::default(), 0);
    while let Some(brace) = rest.find(['{', '}']) {
        text.push_str(&rest[..brace]);
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text.push_str(&rest[..1]);
            rest = &rest[2..];
            continue;
        }
        let Some((item, after)) = Item::parse(rest) else {
            return Err(arguments.invalid(0, "finds a brace that is no `{0}`; a literal one is written `{{` or `}}`"));
        };
        let Some(value) = arguments.values.get(item.index + 1) else {
            let given = counted(arguments.len() - 1, "value");
            return Err(
                arguments.invalid(0, &format!("has `{{{}}}`, but is given {given}; the first is `{{0}}`", item.index))
            );
        };
        let shown =
            item.show(value).ok_or_else(|| arguments.invalid(0, "has a number format that does not fit its value"))?;
        size += shown.weight() + 1;
        within_limit(size)?;
        text.push(&shown);
        rest = after;
    }
    text.push_str(rest);
    Ok(text.into())
}

/// `{index,width:pattern}`
struct Item<'a> {
    index: usize,
    width: i32,
    pattern: &'a str,
}

impl<'a> Item<'a> {
    /// The item at the start of `text`, and what follows it.
    fn parse(text: &'a str) -> Option<(Item<'a>, &'a str)> {
        let (inner, after) = text.strip_prefix('{')?.split_once('}').filter(|(inner, _)| !inner.contains(['{']))?;
        let (head, pattern) = inner.split_once(':').unwrap_or((inner, ""));
        let (index, width) = head.split_once(',').unwrap_or((head, "0"));
        let index = index.trim_end_matches(' ').parse::<u16>().ok().filter(|_| !head.contains('+'))?;
        let width = width.trim_matches(' ').parse().ok().filter(|width: &i32| width.unsigned_abs() < 10_000_000)?;
        Some((Item { index: index.into(), width, pattern }, after))
    }

    fn show(&self, value: &Value) -> Option<Text> {
        let mut text = Text::default();
        match value {
            Value::Int(number, _) if !self.pattern.is_empty() => {
                text.push_str(&numbers::format(Number::Int(*number), self.pattern)?)
            }
            Value::Float(number, _) => text.push_str(&numbers::format(Number::Float(*number), self.pattern)?),
            Value::Null => {}
            _ if !value.is_known() && (self.width != 0 || !self.pattern.is_empty()) => return Some(self.hole(value)),
            _ if print(&mut text, value) => {}
            _ => {
                return Some(
                    json::write(value).map_or_else(|| self.hole(value), |json| self.padded(&json.replace('"', "'"))),
                );
            }
        }
        Some(if self.width == 0 { text } else { self.padded(text.as_str()?) })
    }

    fn padded(&self, known: &str) -> Text {
        let padding = " ".repeat((self.width.unsigned_abs() as usize).saturating_sub(strings::length(known)));
        Text::from(&*if self.width < 0 { format!("{known}{padding}") } else { padding + known })
    }

    fn hole(&self, value: &Value) -> Text {
        let width = if self.width == 0 { String::new() } else { format!(",{}", self.width) };
        let pattern = format!("{{0{width}:{}}}", self.pattern);
        Rc::new(Hole::call("format", &[pattern.into(), value.clone()], Some(Kind::String))).into()
    }
}
