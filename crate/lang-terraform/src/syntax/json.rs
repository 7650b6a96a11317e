//! `.tf.json` and `.tfvars.json`, read into the same tree as the native syntax.

use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::limits;
use base::source::Span;
use base::syntax::json;
use base::tree::{Content, Member, Node};
use base::value::Value;

use super::cursor::{Parser, syntax_error};
use super::{Attribute, Block, Body, Expr, Form, Name, Parsed, Role, SourceMap, parse_template};

pub fn parse(file: &Span, role: Role) -> Parsed {
    let json::Parsed { root, error } = json::parse(&file.trimmed());
    let mut reader = Reader { is_broken: error.is_some(), errors: Vec::from_iter(error) };
    let body = reader.body(&root, if role == Role::Values { "values" } else { "" }, 0);
    Parsed { body, errors: reader.errors, ..Parsed::default() }
}

/// JSON does not tell blocks from arguments. This gives the number of labels if `name`, inside a `parent`, is a block.
fn labels_of(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        ("", "resource" | "data" | "ephemeral" | "action") => Some(2),
        ("", "variable" | "output" | "module" | "provider" | "check" | "symbols") => Some(1),
        ("resource" | "data", "provisioner" | "dynamic") | ("terraform", "backend") => Some(1),
        ("", _) | ("terraform", "required_providers") | ("variable", "validation") | ("dynamic", "content") => Some(0),
        ("resource" | "data" | "provisioner", "lifecycle" | "connection") => Some(0),
        ("module", "lifecycle") | ("lifecycle" | "output", "precondition") => Some(0),
        _ => None,
    }
}

/// Only its provider knows a resource's nested blocks. But what holds a `dynamic` block must be one, and must be read as
/// one for the iterator to have a meaning.
fn labels_by_shape(parent: &str, member: &Member) -> Option<usize> {
    fn has_dynamic(member: &Member, depth: usize) -> bool {
        depth < limits::TERRAFORM_NESTING
            && (is_dynamic(member) || inner_members(member).any(|inner| has_dynamic(inner, depth + 1)))
    }
    fn is_dynamic(member: &Member) -> bool {
        let has = |label: &Member, key: &str| inner_members(label).any(|inner| &*inner.key == key);
        &*member.key == "dynamic" && inner_members(member).any(|label| has(label, "for_each") && has(label, "content"))
    }
    let holds_only_values = ["values", "locals", "variable", "output", "module"].contains(&parent);
    (!holds_only_values && has_dynamic(member, 0)).then(|| usize::from(is_dynamic(member)))
}

/// Of the object that is the member's value, or of each in its list.
fn inner_members(member: &Member) -> impl Iterator<Item = &Member> {
    member.value.items().iter().chain([&member.value]).flat_map(Node::members)
}

struct Reader {
    is_broken: bool,
    errors: Vec<Diagnostic>,
}

fn name_of(member: &Member) -> Name {
    Name { text: member.key.clone(), span: member.key_span.clone() }
}

impl Reader {
    fn body(&mut self, node: &Node, kind: &str, depth: usize) -> Body {
        let mut body = Body::default();
        for member in node.members().iter().filter(|member| &*member.key != "//") {
            let labels = labels_of(kind, &member.key).or_else(|| labels_by_shape(kind, member));
            if let Some(count) = labels.filter(|_| depth <= limits::TERRAFORM_NESTING) {
                self.blocks(member, member, &[], count, depth, &mut body.blocks);
                continue;
            }
            let value = match (kind, &*member.key) {
                ("variable" | "output", "type") => self.type_constraint(&member.value),
                ("values" | "variable", _) => self.expr(&member.value, false, depth),
                _ => self.expr(&member.value, true, depth),
            };
            body.attributes.push(Attribute { name: name_of(member), value });
        }
        body
    }

    /// The blocks under `member`, which holds objects or arrays of them at each level of labels.
    fn blocks(
        &mut self,
        kind: &Member,
        member: &Member,
        labels: &[Name],
        count: usize,
        depth: usize,
        blocks: &mut Vec<Rc<Block>>,
    ) {
        let value = &member.value;
        for node in if value.is_array() { value.items() } else { std::slice::from_ref(value) } {
            if !node.is_object() && !self.is_broken {
                self.errors.push(*syntax_error("a block is written as an object", &node.opening(), "this is not one"));
            } else if labels.len() == count {
                let (span, body) = (member.key_span.to(&node.span), self.body(node, &kind.key, depth + 1));
                let block =
                    Block { kind: name_of(kind), labels: labels.to_vec(), span, body, is_broken: self.is_broken };
                blocks.push(Rc::new(block));
            } else {
                for label in node.members().iter().filter(|label| &*label.key != "//") {
                    self.blocks(kind, label, &[labels, &[name_of(label)]].concat(), count, depth, blocks);
                }
            }
        }
    }

    fn expr(&mut self, node: &Node, has_templates: bool, depth: usize) -> Expr {
        let form = match &node.content {
            _ if depth > limits::TERRAFORM_NESTING => {
                return self.or_null(Err(Parser::new("", &SourceMap::of(&node.span)).too_deep()), node);
            }
            Content::Leaf(Value::String(text)) if has_templates => {
                return self.or_null(parse_template(text, &source_map(node)), node);
            }
            Content::Leaf(_) | Content::Computed(_) | Content::Expression(_) => Form::Literal(node.to_value()),
            Content::Array(items) => {
                Form::Tuple(items.iter().map(|item| self.expr(item, has_templates, depth + 1)).collect())
            }
            Content::Object(members) => {
                let pair = |member: &Member| {
                    let key = self.expr(&member.key_node(), has_templates, depth);
                    (key, self.expr(&member.value, has_templates, depth + 1))
                };
                Form::Object(members.iter().map(pair).collect())
            }
        };
        Expr { span: node.span.clone(), form }
    }

    fn type_constraint(&mut self, node: &Node) -> Expr {
        self.or_null(Parser::new(node.as_str().unwrap_or("any"), &source_map(node)).expression(), node)
    }

    fn or_null(&mut self, parsed: Result<Expr, Box<Diagnostic>>, node: &Node) -> Expr {
        let form =
            parsed.map_err(|error| self.errors.push(*error)).map_or(Form::Literal(Value::Null), |expr| expr.form);
        Expr { span: node.span.clone(), form }
    }
}

/// Of a string's text, through its escapes.
fn source_map(string: &Node) -> SourceMap {
    let mut map = SourceMap::empty(&string.span);
    let mut rest = string.span.slice(1..string.span.text().len().saturating_sub(1));
    while !rest.text().is_empty() {
        let escape = json::unescape(rest.text()).filter(|_| rest.text().starts_with('\\'));
        let plain = || rest.text().find('\\').filter(|&at| at > 0).unwrap_or(rest.text().len());
        let length = escape.map_or_else(plain, |(_, length)| length);
        let written = rest.slice(0..length);
        match escape {
            Some((character, _)) => map.push_computed(character.len_utf8(), &written, false),
            None => map.push_text(written.text(), &written),
        }
        rest = rest.slice(length..usize::MAX);
    }
    map
}
