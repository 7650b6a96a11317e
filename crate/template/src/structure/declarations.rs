//! The errors in a declared type itself, whatever value it gets.

use base::budget::Budget;
use base::diagnostic::{Diagnostic, Fix};
use base::tree::Node;
use base::value::{Kind, Value};
use base::wording::{Quoted, closest, quoted};

use super::{Template, structure};
use crate::dotnet::reader;
use crate::stages::{Diagnostics, Stage};
use crate::structure::shape::{self, Shape};
use crate::structure::types::{self, Type};

/// The budget's charge for one type.
const TYPE_COST: usize = 64;

/// Each rule, and the kinds of value that can have it.
const RULES: [(&str, &[Kind]); 9] = [
    ("minValue", &[Kind::Int]),
    ("maxValue", &[Kind::Int]),
    ("minLength", &[Kind::String, Kind::Array]),
    ("maxLength", &[Kind::String, Kind::Array]),
    ("properties", &[Kind::Object]),
    ("additionalProperties", &[Kind::Object]),
    ("discriminator", &[Kind::Object]),
    ("items", &[Kind::Array]),
    ("prefixItems", &[Kind::Array]),
];
const SYMBOLIC_RULES: [&str; 7] =
    ["nullable", "$ref", "properties", "items", "prefixItems", "additionalProperties", "discriminator"];

struct Declared<'a> {
    name: &'a str,
    node: &'a Node,
    shape: &'static Shape,
}

impl Template {
    pub(super) fn check_declarations(&self, budget: &Budget, diagnostics: &Diagnostics) {
        let mut pending = self.declarations();
        pending.reverse();
        while let Some(declared) = pending.pop() {
            if budget.spend(TYPE_COST, &declared.node.span).is_err() {
                return;
            }
            if declared.shape.check(declared.node, diagnostics) {
                self.check_declaration(&declared, diagnostics);
                pending.extend(declared.parts());
            }
        }
    }

    fn declarations(&self) -> Vec<Declared<'_>> {
        let mut all = Vec::new();
        for (section, shape) in
            [("definitions", &shape::TYPE), ("parameters", &shape::PARAMETER), ("outputs", &shape::OUTPUT)]
        {
            all.extend(self.section(section).iter().map(|each| Declared { name: &each.key, node: &each.value, shape }));
        }
        let groups = self.root.items_of("functions").iter();
        for function in groups.filter_map(|group| group.get("members")).flat_map(Node::members) {
            let parameters =
                function.value.items_of("parameters").iter().map(|node| (node, &shape::FUNCTION_PARAMETER));
            let output = function.value.get("output").map(|node| (node, &shape::FUNCTION_OUTPUT));
            all.extend(parameters.chain(output).map(|(node, shape)| Declared { name: &function.key, node, shape }));
        }
        all
    }

    fn check_declaration(&self, declared: &Declared, diagnostics: &Diagnostics) {
        let (node, name) = (declared.node, Quoted(declared.name));
        let report = |message: String, node: &Node, label: &str| diagnostics.malformed(message, &node.opening(), label);
        let resolved = Type::of(node, self);
        let is_unknown = |written: &Node| written.leaf().is_some_and(|value| !value.is_known());
        if let Some(written) =
            node.get("type").filter(|written| types::spelling(written).is_none() && !is_unknown(written))
        {
            diagnostics.add(Stage::Reading, no_such_type(declared.name, written));
        } else if let Some(broken) = resolved.broken_reference().filter(|_| !self.is_fragment) {
            report(format!("the type of {name} cannot be found"), broken, "this leads to no definition");
        }
        if let Some(kind) = resolved.kind() {
            for (key, _) in RULES.iter().filter(|(_, kinds)| !kinds.contains(&kind)) {
                if let Some(rule) = node.get(key).filter(|rule| !is_absent(key, rule)) {
                    report(format!("{name} is {kind}, which cannot have `{key}`"), rule, "remove this");
                }
            }
        }
        for (least, most) in [("minValue", "maxValue"), ("minLength", "maxLength")] {
            let bound = |key: &str| reader::integer(node.get(key)?.leaf()?);
            if let Some(rule) = node.get(least).filter(|_| bound(most).is_some() && bound(least) > bound(most)) {
                report(format!("the `{least}` of {name} is above its `{most}`"), rule, "no value can meet both");
            }
        }
        if let Some(rule) = node.get("discriminator").filter(|rule| rule.is_object()) {
            shape::DISCRIMINATOR.check(rule, diagnostics);
        }
        for key in SYMBOLIC_RULES.iter().filter(|_| !self.is_symbolic) {
            if let Some(rule) = node.get(key).filter(|rule| !is_absent(key, rule)) {
                self.needs_symbolic(&format!("`{key}` on {name}"), rule, diagnostics);
            }
        }
    }
}

impl<'a> Declared<'a> {
    /// The types of its members and items.
    fn parts(&self) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        let (name, node) = (self.name, self.node);
        let variants = node.get("discriminator").and_then(|rule| rule.get("mapping"));
        let members = node.get("properties").into_iter().chain(variants).flat_map(Node::members);
        let others = ["items", "additionalProperties"].into_iter().filter_map(|key| node.get(key));
        let others = others.filter(|rule| !matches!(rule.leaf(), Some(Value::Bool(_))));
        members
            .map(|member| (&*member.key, &member.value))
            .chain(node.items_of("prefixItems").iter().chain(others).map(move |part| (name, part)))
            .map(|(name, node)| Declared { name, node, shape: &shape::TYPE })
    }
}

/// Empty text stands for no list, but a bound or a flag that is given so still counts as given.
fn is_absent(key: &str, rule: &Node) -> bool {
    ["properties", "prefixItems"].contains(&key) && rule.as_str() == Some("")
}

fn no_such_type(name: &str, written: &Node) -> Diagnostic {
    let word = written.as_str().unwrap_or_default().to_ascii_lowercase();
    let meant = match word.as_str() {
        "" => None,
        "integer" | "number" => Some("int"),
        "boolean" => Some("bool"),
        other => closest(other, types::NAMES),
    };
    let typed = written.as_str().unwrap_or_default();
    let fix = meant.map(|kind| Fix::rename(&written.span, typed, &kind.to_lowercase()));
    let message = format!("{} has a type that does not exist", quoted(name));
    let label = format!("the types are {}", types::NAMES.join(", ").to_lowercase());
    let error = structure(message, &written.opening(), label).with_fixes(fix);
    match ["float", "double", "decimal"].contains(&word.as_str()) {
        true => error.with_note("Pass a decimal number as a string, and read it with `json()`."),
        false => error,
    }
}
