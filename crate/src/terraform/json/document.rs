//! JSON as Terraform and its providers write and read it: strictly, and here with holes.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;

use super::evaluate::{Evaluator, Origin};
use super::syntax::SourceMap;
use super::{codes, convert};
use crate::diagnostic::{Diagnostic, Edit, Fix};
use crate::source::{Source, Span};
use crate::syntax::{Content, Member, Node, json};
use crate::value::{Hole, Kind, Piece, StandIns, Text, Value};

/// As `jsonencode` writes it.
pub fn encode(value: &Value) -> Text {
    let mut text = Text::default();
    write(value, &mut text);
    text
}

/// The string that `jsonencode` gives. It remembers `value`, which was given at `argument`, and so all its places.
pub fn encoded(evaluator: &Evaluator, value: &Value, argument: &Span) -> Value {
    // Text that is one hole is made a string with a hole all the same, as only that has an identity.
    let text = encode(value);
    let string = if text.is_known() { text.into() } else { Value::Partial(Rc::new(text)) };
    evaluator.state.origins.record(string, Origin::Encoded { value: value.clone(), argument: argument.clone() })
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
        Value::Bool(_) | Value::Int(_) | Value::Float(_) => out.push(&convert::to_text(value).unwrap_or_default()),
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

/// A string, read as JSON.
pub struct Document {
    /// An unknown leaf if the string's holes hide its structure.
    pub root: Node,
    pub fault: Option<Diagnostic>,
}

impl Document {
    /// `string` was given at `place`.
    pub fn read(evaluator: &Evaluator, string: &Value, place: &Span) -> Document {
        let origins = &evaluator.state.origins;
        let unknown = || {
            let hole = Hole::call("jsondecode", std::slice::from_ref(string), None);
            Document { root: Node { span: place.clone(), content: Content::Leaf(hole.into()) }, fault: None }
        };
        let is_affordable = evaluator.spend(8 * string.measure().weight, place).is_ok();
        let Some(text) =
            convert::to_text(string).filter(|text| is_affordable && (text.is_empty() || text.has_known_part()))
        else {
            return unknown();
        };
        if let Some(Origin::Encoded { value, argument }) = origins.of(string) {
            return Document { root: origins.to_node(&value, &argument), fault: None };
        }
        let reader = Reader::new(&text, origins.source_map(string, place));
        let json::Parsed { root, error } = json::parse(&reader.spelled.slice(reader.mark_length()..usize::MAX));
        let strict_error = serde_json::from_str::<IgnoredAny>(reader.spelled.text()).err();
        match (error, strict_error) {
            // A hole between the values may hold any number of them, and their commas.
            (Some(_), _) | (_, Some(_)) if !reader.bare_holes.is_empty() => unknown(),
            (Some(error), _) => Document { fault: Some(reader.relocate(error)), ..unknown() },
            (None, strict_error) => {
                Document { root: reader.node(&root), fault: strict_error.map(|error| reader.strictness(&error)) }
            }
        }
    }

    pub fn is_unknown(&self) -> bool {
        self.root.leaf().is_some_and(|leaf| matches!(leaf, Value::Unknown(_)))
    }
}

/// Reads a text in which each hole is spelled as a stand-in, or outside strings as `null`, which is just as long.
struct Reader {
    spelled: Span,
    map: Rc<SourceMap>,
    stand_ins: StandIns,
    /// By offset.
    bare_holes: FxHashMap<usize, Hole>,
}

impl Reader {
    fn new(text: &Text, map: Rc<SourceMap>) -> Reader {
        let (mut spelled, mut stand_ins, mut bare_holes) = (String::new(), StandIns::default(), FxHashMap::default());
        let (mut is_in_string, mut is_escaped) = (false, false);
        for piece in text.pieces() {
            match piece {
                Piece::Known(known) => {
                    for byte in known.bytes() {
                        is_in_string ^= byte == b'"' && !is_escaped;
                        is_escaped = byte == b'\\' && !is_escaped;
                    }
                    spelled.push_str(known);
                }
                Piece::Hole(hole) if is_in_string && !is_escaped => spelled.push(stand_ins.add(hole.clone())),
                Piece::Hole(hole) => {
                    bare_holes.insert(spelled.len(), hole.of_any_kind());
                    spelled.push_str("null");
                }
            }
        }
        Reader { spelled: Source::open("", spelled), map, stand_ins, bare_holes }
    }

    fn mark_length(&self) -> usize {
        self.spelled.text().len() - self.spelled.text().trim_start_matches('\u{feff}').len()
    }

    fn node(&self, node: &Node) -> Node {
        let content = match &node.content {
            Content::Leaf(Value::String(text)) if !self.stand_ins.is_empty() => {
                Content::Leaf(self.stand_ins.read(text).into())
            }
            Content::Leaf(Value::Float(amount)) => Content::Leaf(convert::number(*amount)),
            Content::Leaf(leaf) => Content::Leaf(
                self.bare_holes.get(&node.span.range().start).map_or_else(|| leaf.clone(), |hole| hole.clone().into()),
            ),
            Content::Array(items) => Content::Array(items.iter().map(|item| self.node(item)).collect()),
            Content::Object(members) => {
                let member = |member: &Member| Member {
                    key: if self.stand_ins.is_empty() {
                        member.key.clone()
                    } else {
                        self.stand_ins.read(&member.key).to_string().into()
                    },
                    key_span: self.map.locate(member.key_span.range()),
                    value: self.node(&member.value),
                };
                Content::Object(members.iter().map(member).collect())
            }
        };
        Node { span: self.map.locate(node.span.range()), content }
    }

    fn relocate(&self, mut error: Diagnostic) -> Diagnostic {
        let edits = error.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        for span in error.labels.iter_mut().map(|label| &mut label.span).chain(edits) {
            *span = self.map.locate(span.range());
        }
        error
    }

    /// Why JSON that Azure would read is not strict.
    fn strictness(&self, error: &serde_json::Error) -> Diagnostic {
        let text = self.spelled.text();
        let extras = extras(text);
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let stop = if error.column() == 0 { line_start.saturating_sub(1) } else { line_start + error.column() - 1 };
        let (what, place) = match extras.first().filter(|(_, range)| range.start <= stop) {
            Some((what, range)) => {
                (*what, self.map.locate(range.end - text[range.clone()].trim_start().len()..range.end))
            }
            None => {
                let control = text.as_bytes().iter().skip(stop).take(2).position(u8::is_ascii_control);
                let (what, at) = match control.filter(|_| error.to_string().starts_with("control")) {
                    Some(distance) => ("a line break or a tab inside a string", stop + distance),
                    None if text.as_bytes().get(stop) == Some(&b'\'') => ("single quotes", stop),
                    None => ("a form that only Azure's own reader takes", stop),
                };
                (what, self.map.locate(at..at + 1))
            }
        };
        let removals =
            extras.iter().map(|(_, range)| Edit { span: self.map.locate(range.clone()), text: String::new() });
        let title = if extras.len() == 1 { "Remove it" } else { "Remove all comments, trailing commas and marks" };
        Diagnostic::error(codes::PROVIDER_STRICT_JSON, format!("Terraform reads only strict JSON, and this has {what}"))
            .with_label(&place, "Azure would accept this, but is never asked")
            .with_fixes((!extras.is_empty()).then(|| Fix::new(title, removals.collect())))
    }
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
