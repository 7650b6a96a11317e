//! Functions on strings alone.

use std::rc::Rc;

use base::value::{Kind, Piece, Text, Value, fold_case};

use super::Body::Deep;
use super::arguments::within_limit;
use super::{ARRAY, Arguments, BOOL, CallResult, Function, Refusal, STRING, function};
use crate::dotnet::strings;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("toLower(text)", "The text in small letters.",
        (1, 1), STRING, Deep(|arguments| recase(arguments, "toLower", strings::to_lower))),
    function("toUpper(text)", "The text in capitals.",
        (1, 1), STRING, Deep(|arguments| recase(arguments, "toUpper", fold_case))),
    function("replace(text, old, new)", "The text with each old part replaced.", (3, 3), STRING, Deep(replace)),
    function("split(text, separator)", "The parts between the separators.", (2, 2), ARRAY, Deep(split)),
    function("substring(text, start, length?)", "A part of the text.", (2, 3), STRING, Deep(substring)),
    function("trim(text)", "The text without white space at its ends.",
        (1, 1), STRING, Deep(|arguments| Ok(arguments.str(0)?.trim().into()))),
    function("padLeft(value, width, character?)", "The value, filled from the left to the width.",
        (2, 3), STRING, Deep(pad_left)),
    function("startsWith(text, start)", "Whether the text starts so, in any letter case.",
        (2, 2), BOOL, Deep(|arguments| has_at_end(arguments, Text::known_start, |text, part| text.starts_with(part)))),
    function("endsWith(text, end)", "Whether the text ends so, in any letter case.",
        (2, 2), BOOL, Deep(|arguments| has_at_end(arguments, Text::known_end, |text, part| text.ends_with(part)))),
    function("like(text, pattern)", "Whether the text fits a pattern with *.", (2, 2), BOOL, Deep(like)),
];

const WIDEST_PADDING: i64 = 16;

fn recase(arguments: &Arguments, name: &str, change: fn(&str) -> String) -> CallResult {
    let mut changed = Text::default();
    for piece in arguments.text(0)?.pieces() {
        match piece {
            Piece::Known(known) => changed.push_str(&change(known)),
            Piece::Hole(hole) => changed.push_hole(Rc::new(hole.recased(name))),
        }
    }
    Ok(changed.into())
}

fn replace(arguments: &Arguments) -> CallResult {
    let parts = arguments.each(Arguments::str)?;
    let (text, old, new) = (parts[0], parts[1], parts[2]);
    if old.is_empty() {
        return Err(arguments.invalid(1, "cannot look for an empty string"));
    }
    within_limit(text.matches(old).count().saturating_mul(new.len()))?;
    Ok(text.replace(old, new).into())
}

fn split(arguments: &Arguments) -> CallResult {
    let delimiters = match &arguments[1] {
        Value::String(delimiter) => vec![&**delimiter],
        Value::Array(items) => {
            let delimiter = |item| Value::as_str(item).ok_or_else(|| arguments.needs_item(1, item, &[Kind::String]));
            items.iter().map(delimiter).collect::<CallResult<_>>()?
        }
        _ => return Err(arguments.needs(1, &[Kind::String, Kind::Array])),
    };
    let text = arguments.str(0)?;
    if delimiters.is_empty() {
        within_limit(text.matches(char::is_whitespace).count() * 16)?;
        return Ok(text.split(char::is_whitespace).map(Value::from).collect());
    }
    // At each position the first delimiter that fits wins.
    let mut next: Vec<_> = delimiters
        .iter()
        .filter(|delimiter| !delimiter.is_empty())
        .map(|&delimiter| (text.find(delimiter), delimiter))
        .collect();
    within_limit(text.len().saturating_mul(next.len()) / 16)?;
    let (mut parts, mut start) = (Vec::new(), 0);
    while let Some((Some(at), delimiter)) =
        next.iter().copied().filter(|(at, _)| at.is_some()).min_by_key(|&(at, _)| at)
    {
        parts.push(Value::from(&text[start..at]));
        within_limit(parts.len() * 16)?;
        start = at + delimiter.len();
        for (at, delimiter) in next.iter_mut().filter(|(at, _)| at.is_some_and(|at| at < start)) {
            *at = text[start..].find(*delimiter).map(|offset| start + offset);
        }
    }
    parts.push(text[start..].into());
    Ok(parts.into())
}

fn substring(arguments: &Arguments) -> CallResult {
    let (start, count, text) = (arguments.int(1)?, arguments.optional(2, Arguments::int)?, arguments.str(0)?);
    let length = strings::length(text) as i64;
    if !(0..=length).contains(&start) {
        return Err(arguments.invalid(1, &format!("cannot start at {start} in a string of length {length}")));
    }
    let count = count.unwrap_or(length - start);
    if !(0..=length - start).contains(&count) {
        let complaint = format!(
            "cannot take {count} characters from position {start} of a string of length {length}; `take` stops at the end"
        );
        return Err(arguments.invalid(2, &complaint));
    }
    Ok(strings::slice(text, start as usize, count as usize).into())
}

fn pad_left(arguments: &Arguments) -> CallResult {
    let width = arguments.int(1)?;
    if !(1..=WIDEST_PADDING).contains(&width) {
        return Err(arguments.invalid(1, "pads to a width from 1 to 16"));
    }
    let filler = arguments.optional(2, Arguments::str)?.unwrap_or(" ");
    if strings::length(filler) != 1 {
        return Err(arguments.invalid(2, "pads with exactly one character"));
    }
    let text = match &arguments[0] {
        Value::String(text) => text.to_string(),
        Value::Int(number, _) => number.to_string(),
        _ => return Err(arguments.needs(0, &[Kind::String, Kind::Int])),
    };
    Ok((filler.repeat((width as usize).saturating_sub(strings::length(&text))) + &text).into())
}

/// In any letter case. The known end of a text with holes may be enough to tell.
fn has_at_end(arguments: &Arguments, end_of: fn(&Text) -> &str, has: fn(&str, &str) -> bool) -> CallResult {
    let text = arguments.text(0)?;
    let (end, wanted) = (fold_case(end_of(&text)), fold_case(arguments.str(1)?));
    let is_open = !text.is_known() && end.len() < wanted.len() && has(&wanted, &end);
    // The engine's culture finds an `s` in a final `ß`; Azure's may not.
    let hangs_on_culture = has(&end, "ß") && wanted == "S";
    if is_open || hangs_on_culture { Err(Refusal::Unknown) } else { Ok(has(&end, &wanted).into()) }
}

/// `*` stands for any text. Whether letter case counts is not confirmed, so where it matters the result is unknown.
fn like(arguments: &Arguments) -> CallResult {
    let matches = |text: &str, pattern: &str| {
        let mut parts = pattern.split('*');
        let (first, last) = (parts.next().unwrap_or_default(), parts.next_back());
        let rest =
            text.strip_prefix(first).and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)));
        rest.is_some_and(|rest| last.map_or(rest.is_empty(), |last| rest.ends_with(last)))
    };
    let parts = arguments.each(Arguments::str)?;
    Ok(matches(&fold_case(parts[0]), &fold_case(parts[1])).into())
}
