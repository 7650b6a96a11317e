//! `replace` and regular expressions.

use base::value::{Hole, Piece, StandIns, Text, Value};
use regex_lite::{Captures, Regex};

use super::{ANY, Arguments, CallResult, Function, LIST, STRING, Stop, function};
use crate::convert;
use crate::syntax::SourceMap;

pub const FUNCTIONS: &[Function] = &[
    function("replace", (3, 3), STRING, replace).keeping_places(),
    function("regex", (2, 2), ANY, first_match),
    function("regexall", (2, 2), LIST, all_matches),
];

/// The syntax is nearly Go's. A pattern that is refused here may yet be valid there, so its result is unknown.
fn compile(arguments: &Arguments, pattern: &str, text: &str) -> CallResult<Regex> {
    const LARGEST: usize = 1 << 17;
    // A counted repeat makes the program, and so each step of the search, larger than the pattern.
    let size = pattern.len() * if pattern.contains('{') { 8 } else { 1 };
    arguments.evaluator.spend(size.saturating_mul(text.len() + 64), arguments.span)?;
    regex_lite::RegexBuilder::new(pattern).size_limit(LARGEST).build().map_err(|_| Stop::Unknown)
}

/// The match; or its groups, as a map if they have names.
fn groups(pattern: &Regex, captures: &Captures) -> Value {
    let text = |index: usize| captures.get(index).map_or(Value::Null, |group| group.as_str().into());
    let named = pattern.capture_names().enumerate().filter_map(|(index, name)| Some((name?.into(), text(index))));
    match named.collect::<Vec<_>>() {
        named if !named.is_empty() => convert::object(named).into(),
        _ if captures.len() > 1 => (1..captures.len()).map(text).collect(),
        _ => text(0),
    }
}

fn first_match(arguments: &Arguments) -> CallResult {
    let text = arguments.str(1)?;
    let pattern = compile(arguments, &arguments.str(0)?, &text)?;
    let captures = pattern.captures(&text).ok_or_else(|| arguments.invalid(1, "finds no match"))?;
    Ok(groups(&pattern, &captures))
}

/// Each search may read on to the end of the text, so each is charged for that.
fn charged<'t>(arguments: &Arguments, captures: Captures<'t>, text: &str) -> CallResult<Captures<'t>> {
    arguments.evaluator.spend(64 * captures.len() + text.len(), arguments.span)?;
    Ok(captures)
}

fn all_matches(arguments: &Arguments) -> CallResult {
    let text = arguments.str(1)?;
    let pattern = compile(arguments, &arguments.str(0)?, &text)?;
    pattern.captures_iter(&text).map(|captures| Ok(groups(&pattern, &charged(arguments, captures, &text)?))).collect()
}

fn replace(arguments: &Arguments) -> CallResult {
    let needle = arguments.str(1)?;
    let Some(pattern) = needle.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        return replace_text(arguments, &needle);
    };
    let (text, replacement) = (arguments.str(0)?, arguments.str(2)?);
    let (mut replaced, mut copied) = (String::new(), 0);
    for captures in compile(arguments, pattern, &text)?.captures_iter(&text) {
        let captures = charged(arguments, captures, &text)?;
        let whole = captures.get(0).map_or(0..0, |whole| whole.range());
        let growth = if replacement.contains('$') { whole.len() + 1 } else { 1 };
        arguments.reserve(replacement.len().saturating_mul(growth))?;
        replaced.push_str(&text[copied..whole.start]);
        captures.expand(&replacement, &mut replaced);
        copied = whole.end;
    }
    Ok((replaced + &text[copied..]).into())
}

/// Templates are often filled in this way, so the result keeps the places of the text around each replacement.
fn replace_text(arguments: &Arguments, needle: &str) -> CallResult {
    let (text, replacement) = (arguments.text(0)?, arguments.text(2)?);
    let count: usize = text.known_parts().map(|part| part.matches(needle).count()).sum();
    arguments.reserve(count.saturating_mul(replacement.weight() + 32))?;
    let origins = &arguments.evaluator.state.origins;
    let places = origins.source_map(&arguments.values[0], arguments.span);
    let (mut replaced, mut map, mut at) = (Text::default(), SourceMap::empty(arguments.span), 0);
    for piece in text.pieces() {
        match piece {
            Piece::Known(known) => {
                for (index, part) in known.split(needle).enumerate() {
                    if index > 0 {
                        replaced.push(&replacement);
                        let place = places.locate(at..at + needle.len());
                        map.push_computed(StandIns::length_of(&replacement), &place, replacement.is_secure());
                        at += needle.len();
                    }
                    replaced.push_str(part);
                    map.push_part(&places, at..at + part.len());
                    at += part.len();
                }
            }
            Piece::Hole(hole) => {
                let inputs = [Value::Unknown(hole.clone()), needle.into(), arguments.values[2].clone()];
                arguments.reserve(needle.len() + replacement.weight())?;
                replaced.push_hole(Hole::call("replace", &inputs, STRING).into());
                map.push_part(&places, at..at + StandIns::WIDTH);
                at += StandIns::WIDTH;
            }
        }
    }
    Ok(origins.text(replaced.into(), map))
}
