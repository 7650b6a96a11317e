//! Spells a draft as JSON, or as a part of an expression. What it copies, it takes from the file's own text.

use base::change::Draft;
use base::source::{Source, Span};
use base::syntax::json::{spell, string_at};
use base::tree::{Expr, Node, string_literal};
use base::value::Kind;

use crate::lowering::lower_string;

pub fn json(draft: &Draft) -> Option<String> {
    Some(match draft {
        Draft::Value(value) => value.as_str().map_or_else(|| value.to_string(), spell),
        Draft::Symbol(name) => spell(name),
        Draft::Copy(node) => node.text().to_owned(),
        Draft::Object(members) => {
            let members = members.iter().map(|(key, value)| Some(format!("{}: {}", spell(key), json(value)?)));
            format!("{{ {} }}", members.collect::<Option<Vec<_>>>()?.join(", "))
        }
        _ => spell(&format!("[{}]", code(draft)?)),
    })
}

/// Without brackets, and before JSON's escapes.
pub fn code(draft: &Draft) -> Option<String> {
    Some(match draft {
        Draft::Value(value) => value.as_str().map_or_else(|| value.to_string(), string_literal),
        Draft::Symbol(name) => string_literal(name),
        Draft::Copy(node) => code_of(&written(node)?)?,
        Draft::CopyPart(part) => string_at(&Source::open("", format!("\"{}\"", part.text())))?,
        Draft::CopySegment { name, index, count } => segment(&written(name)?, *index, *count)?,
        Draft::Call(function, arguments) => {
            format!("{function}({})", arguments.iter().map(code).collect::<Option<Vec<_>>>()?.join(", "))
        }
        Draft::Member(base, name) => format!("{}.{name}", code(base)?),
        Draft::Object(_) => return None,
    })
}

/// As it is written inside the JSON string that holds `part`.
pub fn escaped(code: &str, part: &Span) -> String {
    let spelled = spell(code);
    let inner = &spelled[1..spelled.len() - 1];
    if is_in_single_quotes(part) { inner.replace('\'', "\\'") } else { inner.to_owned() }
}

/// Of a part of an expression. Where a literal's closing quote is the nearest, no `[` can follow it.
fn is_in_single_quotes(part: &Span) -> bool {
    let file = part.whole_file();
    let before = &file.text()[..part.range().start];
    let nearest_quote = before.rmatch_indices(['\'', '"']).find(|&(at, _)| !before[..at].ends_with('\\'));
    nearest_quote.is_some_and(|(at, _)| before[at..].starts_with("'["))
}

/// `to`, in the way in which `place` spells `from`: as a literal in an expression, as a string, or bare.
pub fn renamed(place: &Span, from: &str, to: &str) -> Option<String> {
    if place.text() == escaped(&string_literal(from), place) {
        Some(escaped(&string_literal(to), place))
    } else if place.text() == from {
        to.chars().all(|next| next.is_alphanumeric() || "_$.".contains(next)).then(|| to.to_owned())
    } else {
        (string_at(place)? == from).then(|| spell(to))
    }
}

/// The string at `span`, as it stands before any tool has filled it in.
fn written(span: &Span) -> Option<Node> {
    Some(lower_string(&Source::open("", string_at(span)?)))
}

fn code_of(node: &Node) -> Option<String> {
    let text = node.span.text();
    Some(match text.strip_prefix('[').filter(|_| node.is_expression()) {
        None => string_literal(text),
        Some(escaped) if escaped.starts_with('[') => string_literal(escaped),
        Some(code) => code.strip_suffix(']')?.trim().to_owned(),
    })
}

fn segment(name: &Node, index: usize, count: usize) -> Option<String> {
    let segments = match name.is_expression() {
        false => Some(name.as_str()?.split('/').filter(|segment| !segment.is_empty()).map(string_literal).collect()),
        true if count == 1 => return code_of(name),
        true => name.expr().and_then(cut_at_slashes),
    };
    match segments.filter(|segments: &Vec<String>| segments.len() == count) {
        Some(mut segments) => Some(segments.swap_remove(index)),
        None => Some(format!("split({}, '/')[{index}]", code_of(name)?)),
    }
}

/// For a `concat` or a plain `format`, whose literals have the slashes.
fn cut_at_slashes(name: &Expr) -> Option<Vec<String>> {
    let call = name.as_call()?;
    // Each part with whether it is sure to be text.
    let mut segments = vec![Vec::new()];
    let mut add = |text: &str, argument: Option<&Expr>| {
        for (index, part) in text.split('/').enumerate() {
            segments.extend((index > 0).then(Vec::new));
            segments.last_mut()?.extend((!part.is_empty()).then(|| (string_literal(part), true)));
        }
        let is_text = |argument: &Expr| {
            let returns = argument.as_call().and_then(|call| template::functions::find(call)?.returns);
            returns.is_none_or(|kind| kind == Kind::String)
        };
        segments.last_mut()?.extend(argument.map(|argument| (argument.span.text().to_owned(), is_text(argument))));
        Some(())
    };
    if call.is("concat") {
        for argument in &call.arguments {
            let literal = argument.as_literal_str();
            add(literal.unwrap_or_default(), literal.is_none().then_some(argument))?;
        }
    } else {
        let mut rest = call.arguments.first().filter(|_| call.is("format"))?.as_literal_str()?;
        while let Some((before, after)) = rest.split_once('{') {
            let (index, after) = after.split_once('}')?;
            add(before, Some(call.arguments.get(usize::from(index.parse::<u8>().ok()?) + 1)?))?;
            rest = after;
        }
        add(rest, None)?;
    }
    let join = |parts: Vec<(String, bool)>| match parts.as_slice() {
        [] => None,
        [(only, true)] => Some(only.clone()),
        _ => Some(format!("concat({})", parts.into_iter().map(|(part, _)| part).collect::<Vec<_>>().join(", "))),
    };
    Some(segments.into_iter().filter_map(join).collect())
}
