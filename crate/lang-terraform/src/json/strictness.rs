//! Why JSON that Azure would read is not strict.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Edit, Fix};

use crate::codes;
use crate::syntax::SourceMap;

/// `error` is what a strict reader says of `text`.
pub fn explain(error: &serde_json::Error, text: &str, map: &SourceMap) -> Diagnostic {
    let extras = extras(text);
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let stop = if error.column() == 0 { line_start.saturating_sub(1) } else { line_start + error.column() - 1 };
    let (what, place) = match extras.first().filter(|(_, range)| range.start <= stop) {
        Some((what, range)) => (*what, map.locate(range.end - text[range.clone()].trim_start().len()..range.end)),
        None => {
            let control = text.as_bytes().iter().skip(stop).take(2).position(u8::is_ascii_control);
            let (what, at) = match control.filter(|_| error.to_string().starts_with("control")) {
                Some(distance) => ("a line break or a tab inside a string", stop + distance),
                None if text.as_bytes().get(stop) == Some(&b'\'') => ("single quotes", stop),
                None => ("a form that only Azure's own reader takes", stop),
            };
            (what, map.locate(at..at + 1))
        }
    };
    let removals =
        extras.iter().map(|(_, range)| Edit { span: map.locate(range.clone()).with_own_line(), text: String::new() });
    let title = if extras.len() == 1 { "Remove it" } else { "Remove all comments, trailing commas and marks" };
    Diagnostic::error(codes::PROVIDER_STRICT_JSON, format!("Terraform reads only strict JSON, and this has {what}"))
        .with_label(&place, "Azure would accept this, but is never asked")
        .with_fixes((!extras.is_empty()).then(|| Fix::new(title, removals.collect())))
}

/// What strict JSON lacks and can simply be removed, in the order of the text.
fn extras(text: &str) -> Vec<(&'static str, Range<usize>)> {
    let mut found = Vec::new();
    let (mut at, mut comma) = (0, None);
    while let Some(next) = text[at..].chars().next() {
        let (start, rest) = (at, &text[at..]);
        let comment_length = match rest.get(..2) {
            Some("//") => Some(rest.find(['\r', '\n']).unwrap_or(rest.len())),
            Some("/*") => Some(rest[2..].find("*/").map_or(rest.len(), |length| length + 4)),
            _ => None,
        };
        at += comment_length.unwrap_or(next.len_utf8());
        match next {
            _ if comment_length.is_some() => {
                found.push(("a comment", text[..start].trim_end_matches([' ', '\t']).len()..at))
            }
            '\u{feff}' => found.push(("a byte order mark", start..at)),
            ',' => comma = Some((found.len(), start)),
            '}' | ']' => {
                comma.take().into_iter().for_each(|(index, at)| found.insert(index, ("a trailing comma", at..at + 1)))
            }
            '"' | '\'' => {
                let mut is_escaped = false;
                let closes = |character: char| {
                    let is_end = character == next && !is_escaped;
                    is_escaped = character == '\\' && !is_escaped;
                    is_end
                };
                at = text[at..].find(closes).map_or(text.len(), |length| at + length + 1);
                comma = None;
            }
            _ if next.is_whitespace() => {}
            _ => comma = None,
        }
    }
    found
}
