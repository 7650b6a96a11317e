//! Carries the holes in an expression that another tool put together through the expression parser.

use std::rc::Rc;

use base::syntax::{Content, Member, Node};
use base::value::{Hole, Kind, Piece, StandIns, Text, Value};

use crate::expression::{self, Expr, Form};

/// An expression with holes in it becomes a plain string with stand-ins, which [`fill_holes`] reads back once it is parsed.
pub fn spell_expressions(node: &Node, stand_ins: &mut StandIns) -> Node {
    let content = match &node.content {
        Content::Leaf(Value::Partial(text))
            if text.known_start().starts_with('[') && text.known_end().ends_with(']') =>
        {
            Content::Leaf(spell(text, stand_ins))
        }
        Content::Leaf(_) => return node.clone(),
        Content::Array(items) => Content::Array(items.iter().map(|item| spell_expressions(item, stand_ins)).collect()),
        Content::Object(members) => {
            let member =
                |member: &Member| Member { value: spell_expressions(&member.value, stand_ins), ..member.clone() };
            Content::Object(members.iter().map(member).collect())
        }
    };
    Node { span: node.span.clone(), content }
}

/// A hole outside the expression's quotes is code. It is taken for one value of any type, if the rest then parses.
fn spell(text: &Rc<Text>, stand_ins: &mut StandIns) -> Value {
    let (mut spelled, mut is_quoted, mut has_code) = (String::new(), false, false);
    for piece in text.pieces() {
        match piece {
            Piece::Known(known) => {
                is_quoted ^= known.matches('\'').count() % 2 == 1;
                spelled.push_str(known);
            }
            Piece::Hole(hole) if is_quoted => spelled.push(stand_ins.add(hole.of_kind(Kind::String).into())),
            Piece::Hole(hole) => {
                has_code = true;
                spelled.extend(['\'', stand_ins.add(hole.of_any_kind().into()), '\'']);
            }
        }
    }
    match expression::is_expression(&spelled) {
        true if has_code && expression::parse(&spelled).is_err() => {
            Hole::derived(&text.to_string(), &[Value::Partial(text.clone())], None).into()
        }
        false if !spelled.contains('\'') => Value::Partial(text.clone()),
        _ => spelled.into(),
    }
}

pub fn fill_holes(expr: &mut Expr, stand_ins: &StandIns) {
    match &mut expr.form {
        Form::Literal(literal) => {
            let text = stand_ins.read(literal.as_str().unwrap_or_default());
            match text.pieces() {
                [Piece::Hole(hole)] => *literal = Value::Unknown(hole.clone()),
                _ if !text.is_known() => *literal = text.into(),
                _ => {}
            }
        }
        Form::Call(call) => call.arguments.iter_mut().for_each(|argument| fill_holes(argument, stand_ins)),
        Form::Access { base, keys } => {
            [&mut **base].into_iter().chain(keys).for_each(|part| fill_holes(part, stand_ins))
        }
    }
}
