//! Functions on strings. Where it is safe they keep the known parts of a string with holes.

use base::sorting::Sorting;
use base::value::{Piece, StandIns, Text, Value};

use super::{Arguments, BOOL, CallResult, Function, LIST, MANY, STRING, Stop, function};
use crate::evaluate::Origin;
use crate::syntax::SourceMap;

pub const FUNCTIONS: &[Function] = &[
    function("lower", (1, 1), STRING, |arguments| recase(arguments, str::to_lowercase)),
    function("upper", (1, 1), STRING, |arguments| recase(arguments, str::to_uppercase)),
    function("title", (1, 1), STRING, title),
    function("chomp", (1, 1), STRING, |arguments| cut(arguments, &|text| text.trim_end_matches(['\r', '\n'])))
        .keeping_places(),
    function("trimspace", (1, 1), STRING, |arguments| cut(arguments, &str::trim)).keeping_places(),
    function("trim", (2, 2), STRING, trim),
    function("trimprefix", (2, 2), STRING, trim_prefix),
    function("trimsuffix", (2, 2), STRING, trim_suffix),
    function("substr", (3, 3), STRING, substring),
    function("strrev", (1, 1), STRING, |arguments| Ok(String::from_iter(arguments.str(0)?.chars().rev()).into())),
    function("indent", (2, 2), STRING, indent),
    function("join", (2, MANY), STRING, join),
    function("split", (2, 2), LIST, split),
    function("startswith", (2, 2), BOOL, |arguments| Ok(arguments.str(0)?.starts_with(&*arguments.str(1)?).into())),
    function("endswith", (2, 2), BOOL, |arguments| Ok(arguments.str(0)?.ends_with(&*arguments.str(1)?).into())),
    function("strcontains", (2, 2), BOOL, |arguments| Ok(arguments.str(0)?.contains(&*arguments.str(1)?).into())),
];

fn recase(arguments: &Arguments, change: fn(&str) -> String) -> CallResult {
    let mut changed = Text::default();
    for piece in arguments.text(0)?.pieces() {
        match piece {
            Piece::Known(known) => changed.push_str(&change(known)),
            Piece::Hole(hole) => changed.push_hole(hole.recased(&arguments.call.name.text).into()),
        }
    }
    Ok(changed.into())
}

fn title(arguments: &Arguments) -> CallResult {
    let (mut titled, mut starts_word) = (String::new(), true);
    for character in arguments.str(0)?.chars() {
        if starts_word {
            titled.extend(character.to_uppercase())
        } else {
            titled.push(character)
        }
        starts_word = !character.is_alphanumeric() && character != '_';
    }
    Ok(titled.into())
}

/// The part of the first argument that `keep` leaves, with its places.
fn cut(arguments: &Arguments, keep: &dyn Fn(&str) -> &str) -> CallResult {
    let mut stand_ins = StandIns::default();
    let spelled = stand_ins.spell(&arguments.text(0)?);
    let kept = keep(&spelled);
    // A hole at either end may lose something too.
    if [kept.chars().next(), kept.chars().next_back()].into_iter().flatten().any(|end| stand_ins.hole(end).is_some()) {
        return Err(Stop::Unknown);
    }
    let start = kept.as_ptr() as usize - spelled.as_ptr() as usize;
    let (value, origins) = (stand_ins.read(kept).into(), &arguments.evaluator.state.origins);
    let Some(Origin::Text(whole)) = origins.of(&arguments.values[0]) else { return Ok(value) };
    let mut map = SourceMap::empty(arguments.span);
    map.push_part(&whole, start..start + kept.len());
    Ok(origins.text(value, map))
}

fn trim(arguments: &Arguments) -> CallResult {
    let mut unwanted: Vec<char> = arguments.str(1)?.chars().collect();
    unwanted.order();
    cut(arguments, &|text| text.trim_matches(|character| unwanted.binary_search(&character).is_ok()))
}

fn trim_prefix(arguments: &Arguments) -> CallResult {
    let prefix = arguments.str(1)?;
    cut(arguments, &|text| text.strip_prefix(&*prefix).unwrap_or(text))
}

fn trim_suffix(arguments: &Arguments) -> CallResult {
    let suffix = arguments.str(1)?;
    cut(arguments, &|text| text.strip_suffix(&*suffix).unwrap_or(text))
}

fn substring(arguments: &Arguments) -> CallResult {
    let (text, offset, length) = (arguments.str(0)?, arguments.int(1)?, arguments.int(2)?);
    let count = text.chars().count() as i64;
    let start = if offset < 0 { count.saturating_add(offset) } else { offset }.clamp(0, count);
    let length = if length < 0 { count } else { length.min(count) };
    Ok(String::from_iter(text.chars().skip(start as usize).take(length as usize)).into())
}

fn indent(arguments: &Arguments) -> CallResult {
    let mut stand_ins = StandIns::default();
    let (width, text) = (arguments.size(0)?, stand_ins.spell(&arguments.text(1)?));
    arguments.reserve(width.saturating_mul(text.lines().count() + 1))?;
    Ok(stand_ins.read(&text.replace('\n', &format!("\n{}", " ".repeat(width)))).into())
}

fn join(arguments: &Arguments) -> CallResult {
    let separator = arguments.str(0)?;
    let mut parts = Vec::new();
    for index in arguments.indexes().skip(1) {
        for item in arguments.list(index)? {
            parts.push(arguments.text_in(item, index)?);
        }
    }
    arguments.reserve(separator.len().saturating_mul(parts.len()))?;
    Ok(Text::join(&parts, &separator).into())
}

fn split(arguments: &Arguments) -> CallResult {
    let (separator, text) = (arguments.str(0)?, arguments.str(1)?);
    arguments.reserve(16 * text.matches(&*separator).count())?;
    Ok(text.split(&*separator).filter(|part| !separator.is_empty() || !part.is_empty()).map(Value::from).collect())
}
