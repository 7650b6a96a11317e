//! Evaluated values together with the text that gave them, so that a hazard can point there and edit it.

use crate::arm::dependencies::spelling::expression_at;

use crate::arm::expression;
use crate::arm::model::Authoring;
use crate::diagnostic::Fix;
use crate::source::Span;
use crate::syntax::{Content, Node, json};
use crate::value::{Text, Value, same_ignoring_case};

const LONGEST_CHAIN: usize = 16;

#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub value: &'a Value,
    node: &'a Node,
    /// False if `node` gave more than this value: it is an expression for a whole object, or the input of a loop.
    is_exact: bool,
    /// `node` is what each item comes from.
    is_loop: bool,
}

impl<'a> Written<'a> {
    pub fn new(value: &'a Value, node: &'a Node) -> Written<'a> {
        Written { value, node, is_exact: true, is_loop: false }
    }

    pub fn get(&self, key: &str) -> Option<Written<'a>> {
        let value = self.value.get(key).filter(|value| !matches!(value, Value::Null))?;
        Some(self.member(key, value))
    }

    fn member(&self, key: &str, value: &'a Value) -> Written<'a> {
        if let Some(node) = self.node.get(key) {
            return Written { value, node, is_exact: self.is_exact, is_loop: false };
        }
        let makes_it =
            |each: &&Node| each.get("name").and_then(Node::as_str).is_some_and(|name| same_ignoring_case(name, key));
        let input = self.node.items_of("copy").iter().find(makes_it).and_then(|each| each.get("input"));
        Written { value, node: input.unwrap_or(self.node), is_exact: false, is_loop: input.is_some() }
    }

    pub fn at(&self, path: &[&str]) -> Option<Written<'a>> {
        path.iter().try_fold(*self, |part, key| part.get(key))
    }

    /// None unless this is an array of known length.
    pub fn items(&self) -> Option<Vec<Written<'a>>> {
        let Value::Array(values) = self.value else { return None };
        let nodes = Some(self.node.items()).filter(|nodes| nodes.len() == values.len() && !self.is_loop);
        let item = |(index, value)| Written {
            value,
            node: nodes.map_or(self.node, |nodes| &nodes[index]),
            is_exact: self.is_exact && nodes.is_some(),
            is_loop: false,
        };
        Some(values.iter().enumerate().map(item).collect())
    }

    /// Visits every object, each with whether it is an item of an array.
    pub fn each_object(&self, is_item: bool, visit: &mut dyn FnMut(&Written<'a>, bool)) {
        match self.value {
            Value::Array(_) => self.items().iter().flatten().for_each(|item| item.each_object(true, visit)),
            Value::Object(object) => {
                visit(self, is_item);
                // Looking a member up takes a scan, and no object that names resources is this wide.
                let holders = object.iter().filter(|(_, value)| value.measure().depth > 0).take(256);
                holders.for_each(|(key, value)| self.member(key, value).each_object(false, visit));
            }
            _ => {}
        }
    }

    pub fn text(&self) -> Option<Text> {
        self.value.as_text()
    }

    pub fn is(&self, word: &str) -> bool {
        self.value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(word))
    }

    pub fn place(&self) -> Span {
        self.node.opening()
    }

    /// The node, if an edit to it changes this value alone.
    pub fn own_node(&self) -> Option<&'a Node> {
        self.is_exact.then_some(self.node)
    }

    /// The string as an expression without brackets, to be used in another.
    pub fn expression(&self) -> Option<String> {
        expression_at(&self.own_node()?.span)
    }

    /// Where the value is spelled out: here, or in the variable or the parameter that this merely reads.
    pub fn origin(&self, authoring: &Authoring) -> Option<Origin> {
        let mut origin = Origin { span: self.own_node()?.span.clone(), is_definition: false, takes_expression: true };
        for _ in 0..LONGEST_CHAIN {
            match origin.definition(authoring) {
                Some(definition) => origin = definition,
                None => break,
            }
        }
        Some(origin)
    }

    /// The fix that writes `text`, which is JSON, where the value is spelled out as a literal.
    pub fn replace_literal(&self, authoring: &Authoring, title: String, text: &str) -> Option<Fix> {
        let span = self.origin(authoring)?.span;
        let is_literal = match self.value {
            Value::Int(number) => span.text() == number.to_string(),
            value => value.as_str().is_some() && json::string_at(&span).as_deref() == value.as_str(),
        };
        is_literal.then(|| Fix::replace(title, &span, text))
    }
}

pub struct Origin {
    pub span: Span,
    /// It is that of a variable or a parameter, so all that read it follow a change.
    pub is_definition: bool,
    /// False in a parameter file.
    pub takes_expression: bool,
}

impl Origin {
    fn definition(&self, authoring: &Authoring) -> Option<Origin> {
        let written = json::string_at(&self.span).filter(|text| expression::is_expression(text))?;
        let expr = expression::parse(&written).ok().filter(|_| self.takes_expression && !authoring.is_pre_evaluated)?;
        let call = expr.as_call()?;
        let name = call.arguments.first()?.as_literal_str()?;
        let defined = |node: &Node, takes_expression| {
            matches!(node.content, Content::Leaf(_)).then(|| Origin {
                span: node.span.clone(),
                is_definition: true,
                takes_expression,
            })
        };
        if call.is("variables") {
            return defined(authoring.root.get("variables")?.get(name)?, true);
        }
        // Another value might break the parameter's own rules.
        let is_free = |node: &&Node| {
            ["allowedValues", "minLength", "minValue", "maxValue", "$ref"].iter().all(|rule| node.get(rule).is_none())
        };
        let declaration =
            authoring.root.get("parameters")?.get(name).filter(is_free).filter(|_| call.is("parameters"))?;
        match authoring.supplied.iter().rfind(|given| same_ignoring_case(&given.name, name)) {
            Some(given) => {
                Some(Origin { span: given.value_span.clone()?, is_definition: true, takes_expression: false })
            }
            None => defined(declaration.get("defaultValue")?, true),
        }
    }
}
