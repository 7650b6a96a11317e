//! The steps of lowering that languages share. Each changes the tree in place, and copies only what is shared.

use std::rc::Rc;

use base::lost_characters::{self, has_lost};
use base::pipeline_tokens;
use base::tree::{Content, Member, Node, SyntaxErrorKind};
use base::value::Value;
use secrets::names::{self, Hint};

use crate::expression::{self, has_brackets};

/// Visits each leaf with the name that it goes by, and each key that may be an expression.
pub fn each_leaf(node: &mut Node, name: &str, visit: &mut dyn FnMut(&mut Node, &str)) {
    match &mut node.content {
        Content::Array(items) => Rc::make_mut(items).iter_mut().for_each(|item| each_leaf(item, name, visit)),
        Content::Object(members) => {
            for member in members.make_mut() {
                if member.key.starts_with('[') {
                    let mut key = member.key_node();
                    visit(&mut key, "");
                    member.computed_key = key.is_expression().then(|| Rc::new(key));
                }
                let Member { key, value, .. } = member;
                let is_wrapper = key.eq_ignore_ascii_case("value") || key.eq_ignore_ascii_case("defaultValue");
                each_leaf(value, if is_wrapper { name } else { key }, visit);
            }
        }
        _ => visit(node, name),
    }
}

/// Puts holes where a leaf is not what Azure gets: at lost characters and at a pipeline's tokens. Tells whether it has
/// a token. An expression's literals get their holes when it is read.
pub fn put_holes(leaf: &mut Node, name: &str) -> bool {
    let Content::Leaf(value) = &mut leaf.content else { return false };
    match value.as_str() {
        // The parser has made it of a token without quotes.
        None => !value.is_known(),
        Some(text) if has_brackets(value) && !text.starts_with("[[") || value.has_secret() => false,
        Some(text) if has_lost(text) => {
            *value = lost_characters::with_holes(text, &leaf.span).into();
            false
        }
        Some(text) => with_token_holes(name, text).map(|holed| *value = holed).is_some(),
    }
}

/// For the value of `name`. A hole shows its name, and a part of a password may look like a token.
pub fn with_token_holes(name: &str, text: &str) -> Option<Value> {
    pipeline_tokens::with_holes(text)
        .filter(|holed| matches!(holed, Value::Unknown(_)) || names::hint(name) != Hint::Strong)
}

/// The tree that Azure evaluates when it takes `value`, the result of `origin`, for a template once more.
pub(crate) fn reread(value: &Value, origin: &Node) -> Node {
    let mut tree = Node::of_value(value, origin);
    each_leaf(&mut tree, "", &mut |leaf, _| {
        let Some(value) = leaf.leaf().filter(|value| has_brackets(value)) else { return };
        let mut expression = expression::read(value, &|_| leaf.span.clone());
        if let Err(error) = &mut expression.code
            && error.kind == SyntaxErrorKind::Malformed
        {
            let was_escaped = leaf.expr().is_some_and(|written| written.as_literal_str() == value.as_str());
            error.kind = SyntaxErrorKind::Reread { was_escaped };
        }
        leaf.content = Content::Expression(Rc::new(expression));
    });
    tree
}
