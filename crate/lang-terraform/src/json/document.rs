//! Reads a string as JSON. It may have holes, and each part is placed where its text was written.

use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::source::{Source, Span};
use base::syntax::json;
use base::tree::{Content, Member, Node};
use base::value::{Hole, Piece, StandIns, Text, Value};
use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;

use super::strictness;
use crate::convert;
use crate::evaluate::{Evaluator, State};
use crate::syntax::SourceMap;

pub struct Document {
    /// An unknown leaf if the string's holes hide its structure.
    pub root: Node,
    pub error: Option<Diagnostic>,
    /// The same string was read before, and this is the tree of that time.
    pub is_reused: bool,
}

impl Document {
    /// `string` was given at `place`.
    pub fn read(evaluator: &Evaluator, string: &Value, place: &Span) -> Document {
        let State { origins, documents, .. } = &evaluator.state;
        if let Some(root) = documents.of(string) {
            return Document { root, error: None, is_reused: true };
        }
        let document = Document::read_anew(evaluator, string, place);
        if document.error.is_none() && document.root.is_object() {
            documents.keep(string, &document.root, origins);
        }
        document
    }

    fn new(root: Node, error: Option<Diagnostic>) -> Document {
        Document { root, error, is_reused: false }
    }

    fn read_anew(evaluator: &Evaluator, string: &Value, place: &Span) -> Document {
        let origins = &evaluator.state.origins;
        let unknown = || {
            let hole = Hole::call("jsondecode", std::slice::from_ref(string), None);
            Document::new(Node { span: place.clone(), content: Content::Leaf(hole.into()) }, None)
        };
        let is_affordable = evaluator.spend(8 * string.measure().weight, place).is_ok();
        let is_readable = |text: &Text| is_affordable && (text.is_empty() || text.has_known_part());
        let Some(text) = convert::to_text(string).filter(is_readable) else { return unknown() };
        if let Some((value, argument)) = super::decoded(evaluator, string) {
            return Document::new(origins.to_node(&value, &argument), None);
        }
        let reader = Reader::new(evaluator, string, &text, place);
        let marks = reader.spelled.text().len() - reader.spelled.text().trim_start_matches('\u{feff}').len();
        let json::Parsed { root, error } = json::parse(&reader.spelled.slice(marks..usize::MAX));
        let strict_error = serde_json::from_str::<IgnoredAny>(reader.spelled.text()).err();
        match (error, strict_error) {
            // A hole between the values may hold any number of them, and their commas.
            (Some(_), _) | (_, Some(_)) if !reader.bare_holes.is_empty() => unknown(),
            (Some(error), _) => {
                evaluator.securing(place).before_quoting(string);
                Document { error: Some(reader.relocate(error)), ..unknown() }
            }
            (None, strict_error) => {
                let error = strict_error.map(|error| strictness::explain(&error, reader.spelled.text(), &reader.map));
                Document::new(reader.node(&root), error)
            }
        }
    }
}

pub fn is_unknown(node: &Node) -> bool {
    matches!(node.leaf(), Some(Value::Unknown(_)))
}

/// Reads a text in which each hole is spelled as a stand-in, or outside strings as `null`, which is just as long.
struct Reader<'a> {
    evaluator: &'a Evaluator<'a>,
    /// If not, only what secure values have filled in is secure.
    is_all_secure: bool,
    spelled: Span,
    map: Rc<SourceMap>,
    stand_ins: StandIns,
    /// By offset.
    bare_holes: FxHashMap<usize, Hole>,
}

impl<'a> Reader<'a> {
    fn new(evaluator: &'a Evaluator<'a>, string: &Value, text: &Text, place: &Span) -> Reader<'a> {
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
        let (map, is_all_secure) =
            (evaluator.state.origins.source_map(string, place), evaluator.secure_texts.covers(string));
        Reader { evaluator, is_all_secure, spelled: Source::open("", spelled), map, stand_ins, bare_holes }
    }

    fn node(&self, node: &Node) -> Node {
        let content = match &node.content {
            Content::Leaf(Value::String(text)) if !self.stand_ins.is_empty() => {
                Content::Leaf(self.stand_ins.read(text).into())
            }
            Content::Leaf(Value::Float(amount, _)) => Content::Leaf(convert::number(*amount)),
            Content::Array(items) => Content::Array(items.iter().map(|item| self.node(item)).collect()),
            Content::Object(members) => Content::Object(members.iter().map(|member| self.member(member)).collect()),
            other => match self.bare_holes.get(&node.span.range().start) {
                Some(hole) => Content::Leaf(hole.clone().into()),
                None => other.clone(),
            },
        };
        let span = self.map.locate(node.span.range());
        match &content {
            Content::Leaf(leaf) if self.is_all_secure || self.map.has_secret_in(node.span.range()) => {
                Node { content: Content::Leaf(self.evaluator.securing(&span).whole(leaf)), span }
            }
            _ => Node { span, content },
        }
    }

    fn member(&self, Member { key, key_span, value, .. }: &Member) -> Member {
        let key = if self.stand_ins.is_empty() { key.clone() } else { self.stand_ins.read(key).to_string().into() };
        Member::new(key, self.map.locate(key_span.range()), self.node(value))
    }

    fn relocate(&self, mut error: Diagnostic) -> Diagnostic {
        let edits = error.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        for span in error.labels.iter_mut().map(|label| &mut label.span).chain(edits) {
            *span = self.map.locate(span.range());
        }
        error
    }
}
