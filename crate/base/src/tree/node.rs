//! Objects, arrays and leaves, with a span on every node.

use std::rc::Rc;

use super::{Expr, Expression, Member, Members};
use crate::source::Span;
use crate::value::{Object, SharedStr, Value};

/// Up to this many children, a scan is quicker than a search.
const FEW: usize = 1024;

/// Cloning is cheap: subtrees are shared.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// What the file spells here. Never a known array or object.
    Leaf(Value),
    /// A leaf that Terraform or an earlier evaluation has worked out, and the expression here that gave it.
    Computed(Rc<(Value, Option<Rc<Expression>>)>),
    Expression(Rc<Expression>),
    Array(Rc<[Node]>),
    Object(Members),
}

impl Node {
    /// An evaluated `value` as a tree, each part placed at the part of `origin` that gave it.
    pub fn of_value(value: &Value, origin: &Node) -> Node {
        let content = match value {
            Value::Array(items) => {
                let (written, elsewhere) = (origin.items(), origin.without_content());
                let origin_of = |index: usize| if written.len() == items.len() { &written[index] } else { &elsewhere };
                let item = |(index, item)| Node::of_value(item, origin_of(index));
                Content::Array(items.iter().enumerate().map(item).collect())
            }
            Value::Object(object) => {
                let elsewhere = origin.without_content();
                let member = |(key, value): (&SharedStr, &Value)| {
                    let (key_span, origin) = match origin.member(key) {
                        Some(member) => (&member.key_span, &member.value),
                        None => (&elsewhere.span, &elsewhere),
                    };
                    Member::new(key.clone(), key_span.clone(), Node::of_value(value, origin))
                };
                Content::Object(object.iter().map(member).collect())
            }
            leaf if origin.is_literal(leaf) => Content::Leaf(leaf.clone()),
            leaf => Content::Computed(Rc::new((leaf.clone(), origin.expression().cloned()))),
        };
        Node { span: origin.span.clone(), content }
    }

    fn without_content(&self) -> Node {
        Node { span: self.span.clone(), content: Content::Array(Rc::default()) }
    }

    /// The tree as written, with nothing evaluated.
    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::Array(items) => items.iter().map(Node::to_value).collect(),
            Content::Object(members) => Object::of_distinct(
                members.iter().map(|member| (member.key.clone(), member.value.to_value())).collect(),
            )
            .into(),
            _ => self.leaf().cloned().unwrap_or(Value::Null),
        }
    }

    /// Of an expression, the string that Azure is sent.
    #[inline]
    pub fn leaf(&self) -> Option<&Value> {
        match &self.content {
            Content::Leaf(value) => Some(value),
            Content::Computed(computed) => Some(&computed.0),
            Content::Expression(expression) => Some(&expression.sent),
            Content::Array(_) | Content::Object(_) => None,
        }
    }

    /// Whether it is yet to be evaluated.
    pub fn is_expression(&self) -> bool {
        matches!(self.content, Content::Expression(_))
    }

    /// Whether the file spells this very leaf, so that an edit to its span changes just it.
    pub fn is_written(&self) -> bool {
        matches!(self.content, Content::Leaf(_) | Content::Expression(_))
    }

    /// Whether the file spells `value` here, with no expression.
    pub fn is_literal(&self, value: &Value) -> bool {
        matches!(&self.content, Content::Leaf(written) if written.equals(value) == Some(true))
    }

    fn expression(&self) -> Option<&Rc<Expression>> {
        match &self.content {
            Content::Expression(expression) => Some(expression),
            Content::Computed(computed) => computed.1.as_ref(),
            _ => None,
        }
    }

    /// The expression that is written here, be it evaluated already or not.
    pub fn expr(&self) -> Option<&Expr> {
        self.expression()?.code.as_ref().ok()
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

    /// The members of the member `key`; none if it is absent or no object.
    pub fn members_of(&self, key: &str) -> &[Member] {
        self.get(key).map_or(&[], Node::members)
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

    pub fn opening(&self) -> Span {
        self.span.opening()
    }

    /// Its items, or the values of its members.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Node> + Clone {
        self.items().iter().chain(self.members().iter().map(|member| &member.value))
    }

    /// This and all in it, computed keys too, in the order in which they start.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        self.descendants_near(None)
    }

    /// The parts of the expressions in it that lie within `place`, in the order in which they start.
    pub fn exprs_within<'a>(&'a self, place: &Span) -> impl Iterator<Item = &'a Expr> {
        let all = self.descendants_near(Some(place.clone())).filter_map(Node::expr).flat_map(Expr::descendants);
        all.filter(|expr| place.contains(&expr.span))
    }

    fn descendants_near(&self, place: Option<Span>) -> impl Iterator<Item = &Node> {
        /// The children of a wide node are taken to be in the file's order.
        fn near<'a, T>(all: &'a [T], place: Option<&Span>, span: impl Fn(&T) -> Span) -> &'a [T] {
            let Some(place) = place.map(Span::range).filter(|_| all.len() > FEW) else { return all };
            let rest = &all[all.partition_point(|each| span(each).range().end < place.start)..];
            &rest[..rest.partition_point(|each| span(each).range().start <= place.end)]
        }
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let (node, place) = (pending.pop()?, place.as_ref());
            let members = near(node.members(), place, |member| member.key_span.to(&member.value.span)).iter();
            let members = members.flat_map(|member| member.computed_key.as_deref().into_iter().chain([&member.value]));
            let children = near(node.items(), place, |item| item.span.clone()).iter().chain(members);
            pending.extend(children.rev().filter(|child| place.is_none_or(|place| place.overlaps(&child.span))));
            Some(node)
        })
    }
}
