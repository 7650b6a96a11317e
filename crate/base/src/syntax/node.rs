//! A JSON tree with a span on every node.

use std::ops::Range;
use std::rc::Rc;

use super::{Member, Members, json};
use crate::source::Span;
use crate::value::{Object, SharedStr, Value};

/// Cloning is cheap: subtrees are shared.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// Never a known array or object. It is unknown or failed only in a tree made by [`Node::of_value`].
    Leaf(Value),
    Array(Rc<[Node]>),
    Object(Members),
}

impl Node {
    /// An evaluated `value` as a tree, each part placed at the part of `origin` that gave it.
    pub fn of_value(value: &Value, origin: &Node) -> Node {
        let content = match value {
            Value::Array(items) => {
                let written = origin.items();
                let origin_of = |index: usize| if written.len() == items.len() { &written[index] } else { origin };
                Content::Array(
                    items.iter().enumerate().map(|(index, item)| Node::of_value(item, origin_of(index))).collect(),
                )
            }
            Value::Object(object) => {
                let elsewhere = Node { span: origin.span.clone(), content: Content::Leaf(Value::Null) };
                let member = |(key, value): (&SharedStr, &Value)| {
                    let (key_span, origin) = match origin.member(key) {
                        Some(member) => (&member.key_span, &member.value),
                        None => (&elsewhere.span, &elsewhere),
                    };
                    Member { key: key.clone(), key_span: key_span.clone(), value: Node::of_value(value, origin) }
                };
                Content::Object(object.iter().map(member).collect())
            }
            leaf => Content::Leaf(leaf.clone()),
        };
        Node { span: origin.span.clone(), content }
    }

    /// The tree as written, with nothing evaluated.
    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::Leaf(value) => value.clone(),
            Content::Array(items) => items.iter().map(Node::to_value).collect(),
            Content::Object(members) => Object::of_distinct(
                members.iter().map(|member| (member.key.clone(), member.value.to_value())).collect(),
            )
            .into(),
        }
    }

    pub fn leaf(&self) -> Option<&Value> {
        if let Content::Leaf(value) = &self.content { Some(value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.leaf()?.as_str()
    }

    pub fn is_array(&self) -> bool {
        matches!(self.content, Content::Array(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.content, Content::Object(_))
    }

    /// Empty unless this is an array.
    pub fn items(&self) -> &[Node] {
        if let Content::Array(items) = &self.content { items } else { &[] }
    }

    /// The items of the member `key`; none if it is absent or no array.
    pub fn items_of(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// Empty unless this is an object.
    pub fn members(&self) -> &[Member] {
        if let Content::Object(members) = &self.content { members } else { &[] }
    }

    /// The last member of that name, in any letter case.
    #[inline]
    pub fn member(&self, key: &str) -> Option<&Member> {
        if let Content::Object(members) = &self.content { members.named(key) } else { None }
    }

    /// The value of [`Node::member`]. A null counts as absent, as it does for Azure's readers.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.member(key).map(|member| &member.value).filter(|node| !matches!(node.leaf(), Some(Value::Null)))
    }

    /// A place for a label: a leaf whole, but of an array or an object only the opening bracket.
    pub fn opening(&self) -> Span {
        if self.span.text().starts_with(['{', '[']) { self.span.slice(0..1) } else { self.span.clone() }
    }

    /// The place of a part of this string, through its escapes. It is the whole node if the string was computed.
    pub fn span_within(&self, part: Range<usize>) -> Span {
        let within = |text| {
            json::span_within(&self.span, text, part.clone()).or_else(|| self.span_beside_interpolation(text, &part))
        };
        self.as_str().and_then(within).unwrap_or_else(|| self.span.clone())
    }

    /// In a string that Terraform has filled in, what stands before the first `${…}` or after the last is as written.
    fn span_beside_interpolation(&self, text: &str, part: &Range<usize>) -> Option<Span> {
        let written = self.span.text().strip_prefix('"')?.strip_suffix('"').filter(|written| written.contains("${"))?;
        let start = match (text.get(..part.end)?, text.get(part.start..)?) {
            (head, _) if written.starts_with(head) => part.start,
            (_, tail) => written.strip_suffix(tail)?.len(),
        };
        Some(self.span.slice(1 + start..1 + start + part.len()))
    }

    /// Whether this string stands in the file as it is, so that an edit to its span changes just it.
    pub fn is_written_string(&self) -> bool {
        self.as_str().is_some_and(|text| json::string_at(&self.span).is_some_and(|written| written == text))
    }
}
