//! Lowers the templates and the values that Terraform has put together, whose parts may be written anywhere.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use base::pipeline_tokens;
use base::source::Span;
use base::syntax::json::{self, StringMap};
use base::tree::{Content, Expression, Node};
use base::value::{Place, StandIns, Value};
use template::expression::{self, has_brackets};
use template::lowering::{each_leaf, put_holes, with_token_holes};

use crate::shared_budget::tree_size;

const MOST_KEPT: usize = 16;
/// Of all but the latest.
const MOST_BYTES: usize = 16 << 20;

/// The latest templates, as read and as lowered and with their sizes, so that the deployments which share one go on
/// sharing it.
#[derive(Default)]
pub struct LoweredTemplates(RefCell<Vec<(Node, Node, usize)>>);

impl LoweredTemplates {
    /// Gives the bytes that the result takes, which are none if an earlier deployment holds it too.
    pub fn lower(&self, root: &mut Node) -> usize {
        let mut kept = self.0.borrow_mut();
        let is_same = |read: &Node| root.is_object() && std::ptr::eq(read.members(), root.members());
        if let Some((_, lowered, _)) = kept.iter().find(|(read, ..)| is_same(read)) {
            *root = lowered.clone();
            return 0;
        }
        let read = root.clone();
        each_leaf(root, "", &mut |leaf, _| match leaf.leaf().filter(|value| has_brackets(value)) {
            Some(value) => leaf.content = Content::Expression(Rc::new(read_expression(value, &leaf.span))),
            None => mark_if_computed(leaf),
        });
        while kept.len() >= MOST_KEPT || kept.iter().map(|(.., size)| size).sum::<usize>() > MOST_BYTES {
            kept.pop();
        }
        let size = tree_size(root);
        kept.insert(0, (read, root.clone(), size));
        size
    }
}

pub fn lower_parameters(entries: &mut Node) {
    each_leaf(entries, "", &mut |leaf, name| {
        put_holes(leaf, name);
        mark_if_computed(leaf);
    });
}

fn is_spelled(value: &Value, span: &Span) -> bool {
    match value.as_str() {
        Some(text) => json::string_at(span).is_some_and(|written| written == text),
        None => value.to_string() == span.text(),
    }
}

fn mark_if_computed(leaf: &mut Node) {
    match &mut leaf.content {
        Content::Leaf(number @ Value::Float(..)) => *number = number.clone().with_all_digits(leaf.span.text()),
        Content::Leaf(value) if !is_spelled(value, &leaf.span) => {
            leaf.content = Content::Computed(Rc::new((value.clone(), None)));
        }
        _ => {}
    }
}

/// In a string that Terraform has filled in, what stands before the first `${…}` or after the last is as written.
fn read_expression(value: &Value, span: &Span) -> Expression {
    if value.is_known() && is_spelled(value, span) {
        let map = StringMap::new(span);
        return expression::read(value, &|part| map.locate(part));
    }
    let inside = span.text().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let written = inside.filter(|written| written.contains("${")).unwrap_or_default().as_bytes();
    let text = StandIns::default().spell(&value.as_text().unwrap_or_default()).into_bytes();
    let head = written.iter().zip(&text).take_while(|(own, theirs)| own == theirs).count();
    let tail = written.iter().rev().zip(text.iter().rev()).take_while(|(own, theirs)| own == theirs).count();
    let offset = |at: usize| match text.len().saturating_sub(at) {
        _ if at <= head => Some(1 + at),
        from_end => (from_end <= tail).then(|| 1 + written.len() - from_end),
    };
    expression::read(value, &|part: Range<usize>| match offset(part.start).zip(offset(part.end)) {
        Some((start, end)) if start < end && !written.is_empty() => span.slice(start..end),
        _ => span.clone(),
    })
}

/// With holes in each string of a value that is written out at `place`.
pub fn with_token_holes_in(value: &Value, name: &str, is_secret: bool, place: &Span) -> Value {
    fn change(value: &Value, name: &str, is_secret: bool) -> Value {
        // In Terraform `${` had to be escaped to get here, so it is meant as text.
        let holed = value
            .as_str()
            .filter(|text| !text.contains("${") || text.contains("${{"))
            .and_then(|text| with_token_holes(name, text));
        holed.filter(|holed| !is_secret || matches!(holed, Value::Unknown(_))).unwrap_or_else(|| {
            value.map_members(&mut |place, member| match place {
                Place::Key(key) => change(member, key, is_secret),
                _ => change(member, name, is_secret),
            })
        })
    }
    if pipeline_tokens::may_have(place.text()) { change(value, name, is_secret) } else { value.clone() }
}
