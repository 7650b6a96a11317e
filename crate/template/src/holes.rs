//! Puts holes in a JSON tree where its text is not what Azure gets: at lost characters and at a pipeline's tokens.

use base::lost_characters::{self, has_lost};
use base::pipeline_tokens;
use base::source::Span;
use base::syntax::{Content, Member, Node};
use base::value::{Place, Value};
use secrets::names::{self, Hint};

use crate::expression::is_expression;

/// With the places of the values that have tokens.
pub fn with_holes(root: &Node) -> (Node, Vec<Span>) {
    let mut tokens = Vec::new();
    let has_any = has_lost(root.span.text()) || pipeline_tokens::may_have(root.span.text());
    (has_any.then(|| changed(root, "", &mut tokens)).flatten().unwrap_or_else(|| root.clone()), tokens)
}

/// For a tree that another tool has put together, whose parts may be written anywhere.
pub fn with_tokens_unknown(root: &Node) -> Node {
    changed(root, "", &mut Vec::new()).unwrap_or_else(|| root.clone())
}

/// None if it has no holes. `name` is that of the member that holds it.
fn changed(node: &Node, name: &str, tokens: &mut Vec<Span>) -> Option<Node> {
    let content = match &node.content {
        Content::Leaf(value) => Content::Leaf(changed_leaf(value, &node.span, name, tokens)?),
        Content::Array(items) => Content::Array(with_changes(items, |item| changed(item, name, tokens))?.into()),
        Content::Object(members) => {
            let member = |member: &Member| {
                let is_wrapper = ["value", "defaultValue"].iter().any(|key| member.key.eq_ignore_ascii_case(key));
                let value = changed(&member.value, if is_wrapper { name } else { &member.key }, tokens)?;
                Some(Member { value, ..member.clone() })
            };
            Content::Object(with_changes(members, member)?.into_iter().collect())
        }
    };
    Some(Node { span: node.span.clone(), content })
}

/// An expression stays a string, and its literals get their holes when it is parsed.
fn changed_leaf(value: &Value, place: &Span, name: &str, tokens: &mut Vec<Span>) -> Option<Value> {
    let holed = match value.as_str() {
        Some(text) if is_expression(text) || value.has_secret() => return None,
        Some(text) if has_lost(text) => return Some(lost_characters::with_holes(text, place).into()),
        Some(text) => in_value_of(name, text)?,
        // The parser has made it of a token without quotes.
        None => Some(value).filter(|value| !value.is_known())?.clone(),
    };
    tokens.push(place.clone());
    Some(holed)
}

fn with_changes<T: Clone>(all: &[T], mut change: impl FnMut(&T) -> Option<T>) -> Option<Vec<T>> {
    let mut copy: Option<Vec<T>> = None;
    for (index, item) in all.iter().enumerate() {
        if let Some(changed) = change(item) {
            copy.get_or_insert_with(|| all.to_vec())[index] = changed;
        }
    }
    copy
}

/// A hole for each token in the value of `name`. A hole shows its name, and a part of a password may look like a token.
pub fn in_value_of(name: &str, text: &str) -> Option<Value> {
    pipeline_tokens::with_holes(text)
        .filter(|holed| matches!(holed, Value::Unknown(_)) || names::hint(name) != Hint::Strong)
}

/// With holes in each string of a value that is written out at `place`.
pub fn with_holes_in_value(value: &Value, name: &str, is_secret: bool, place: &Span) -> Value {
    fn change(value: &Value, name: &str, is_secret: bool) -> Value {
        // In Terraform `${` had to be escaped to get here, so it is meant as text.
        let holed = value
            .as_str()
            .filter(|text| !text.contains("${") || text.contains("${{"))
            .and_then(|text| in_value_of(name, text));
        holed.filter(|holed| !is_secret || matches!(holed, Value::Unknown(_))).unwrap_or_else(|| {
            value.map_members(&mut |place, member| match place {
                Place::Key(key) => change(member, key, is_secret),
                _ => change(member, name, is_secret),
            })
        })
    }
    if pipeline_tokens::may_have(place.text()) { change(value, name, is_secret) } else { value.clone() }
}
