//! Turns the strings in brackets into expressions, and puts holes where the text is not what Azure gets.

use std::rc::Rc;

use base::lost_characters::has_lost;
use base::pipeline_tokens;
use base::source::Span;
use base::syntax::json::StringMap;
use base::tree::{Content, Node};
use base::value::Value;
use template::expression::{self, has_brackets};
use template::language::{Document, Lowered};
use template::lowering::{each_leaf, put_holes};

pub fn lower(mut document: Document, content: &Span) -> Lowered {
    let (mut tokens, may_have_holes) =
        (Vec::new(), has_lost(content.text()) || pipeline_tokens::may_have(content.text()));
    let mut with_holes = |leaf: &mut Node, name: &str| {
        if may_have_holes && put_holes(leaf, name) {
            tokens.push(leaf.span.clone());
        }
    };
    match &mut document {
        Document::Template(template) => each_leaf(&mut template.root, "", &mut |leaf, name| {
            with_holes(leaf, name);
            lower_leaf(leaf);
        }),
        Document::Parameters(root) | Document::Data(root) if may_have_holes => each_leaf(root, "", &mut with_holes),
        _ => {}
    }
    Lowered { document, tokens }
}

fn lower_leaf(leaf: &mut Node) {
    match &mut leaf.content {
        Content::Leaf(number @ Value::Float(..)) => *number = number.clone().with_all_digits(leaf.span.text()),
        Content::Leaf(value @ Value::String(_)) if has_brackets(value) => {
            let map = StringMap::new(&leaf.span);
            leaf.content = Content::Expression(Rc::new(expression::read(value, &|part| map.locate(part))));
        }
        Content::Leaf(value) if has_brackets(value) => {
            leaf.content = Content::Expression(Rc::new(expression::read(value, &|_| leaf.span.clone())));
        }
        _ => {}
    }
}

/// A string that is typed by itself, without quotes or escapes.
pub fn lower_string(span: &Span) -> Node {
    let value = Value::from(span.text());
    let content = match has_brackets(&value) {
        true => Content::Expression(Rc::new(expression::read(&value, &|part| span.slice(part)))),
        false => Content::Leaf(value),
    };
    Node { span: span.clone(), content }
}
