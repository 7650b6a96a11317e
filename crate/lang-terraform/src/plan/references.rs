//! What a block or an expression refers to. Untaken branches count, as they do for Terraform.

use base::source::Span;

use crate::syntax::{Body, Expr, Form, Iteration, Part, Step};

pub struct Reference<'a> {
    /// A key of `Module::declarations`.
    pub address: String,
    /// Those that follow the address.
    pub steps: &'a [Step],
    pub span: Span,
    pub usage: Usage,
    /// It stands where a failure may do no harm: in `try` or `can`, in a branch, or in the body of a loop.
    pub is_guarded: bool,
}

impl Reference<'_> {
    /// The first name after the address: an attribute, or a module's output.
    pub fn member(&self) -> Option<&str> {
        self.steps.iter().find_map(Step::name)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Usage {
    #[default]
    InValue,
    InDependsOn,
    /// In a provisioner or a condition, which may read its own block.
    AfterCreation,
}

/// The address that a reference starts with, and how many of its steps belong to that.
pub fn address_of(root: &str, steps: &[Step]) -> Option<(String, usize)> {
    let name = |index: usize| steps.get(index)?.name();
    match root {
        "count" | "each" | "self" | "path" | "terraform" | "tofu" | "symbols" | "output" => None,
        "data" | "ephemeral" => Some((format!("{root}.{}.{}", name(0)?, name(1)?), 2)),
        "resource" => Some((format!("{}.{}", name(0)?, name(1)?), 2)),
        _ => Some((format!("{root}.{}", name(0)?), 1)),
    }
}

/// Whether a name has the form of one that a block declares. A resource's type has its provider's name and `_` in it.
pub fn may_be_declared(root: &str) -> bool {
    root.contains('_') || ["var", "local", "module", "data", "ephemeral"].contains(&root)
}

#[derive(Default)]
pub struct References<'a> {
    pub found: Vec<Reference<'a>>,
    /// The names that loops give.
    bound: Vec<&'a str>,
    usage: Usage,
    is_guarded: bool,
}

impl<'a> References<'a> {
    pub fn in_body(&mut self, body: &'a Body) {
        body.attributes.iter().for_each(|attribute| self.in_argument(&attribute.name.text, &attribute.value));
        for block in &body.blocks {
            let (outer, depth) = (self.usage, self.bound.len());
            match &*block.kind.text {
                "provisioner" | "connection" | "lifecycle" => self.usage = Usage::AfterCreation,
                "dynamic" => self.bound.push(block.iterator()),
                _ => {}
            }
            self.in_body(&block.body);
            self.usage = outer;
            self.bound.truncate(depth);
        }
    }

    pub fn in_argument(&mut self, name: &str, value: &'a Expr) {
        match (name, &value.form) {
            ("provider" | "providers" | "ignore_changes", _) => {}
            ("depends_on", Form::Tuple(entries)) => {
                let outer = std::mem::replace(&mut self.usage, Usage::InDependsOn);
                for entry in entries {
                    match entry.as_plain_text() {
                        Some(text) => self.in_quotes(&text, &entry.span),
                        None => self.in_expr(entry),
                    }
                }
                self.usage = outer;
            }
            _ => self.in_expr(value),
        }
    }

    /// 0.11 and JSON write `depends_on` entries as strings.
    fn in_quotes(&mut self, text: &str, span: &Span) {
        let names = text.split(['.', '[']).take(if text.starts_with("data.") { 3 } else { 2 });
        let address = names.collect::<Vec<_>>().join(".");
        self.add(address, &[], span.clone());
    }

    fn add(&mut self, address: String, steps: &'a [Step], span: Span) {
        self.found.push(Reference { address, steps, span, usage: self.usage, is_guarded: self.is_guarded });
    }

    fn guarded(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_guarded, true);
        visit(self);
        self.is_guarded = outer;
    }

    pub fn in_expr(&mut self, expr: &'a Expr) {
        match &expr.form {
            Form::Literal(_) | Form::Variable(_) => {}
            Form::Template(parts) => self.in_parts(parts),
            Form::Tuple(items) => self.in_each(items),
            Form::Call(call) => match call.name.text.trim_start_matches("core::") {
                "try" | "can" => self.guarded(&mut |references| references.in_each(&call.arguments)),
                _ => self.in_each(&call.arguments),
            },
            Form::Conditional(parts) => {
                self.in_expr(&parts[0]);
                self.guarded(&mut |references| references.in_each(&parts[1..]));
            }
            Form::Not(operand) | Form::Negation(operand) => self.in_expr(operand),
            Form::Object(members) => {
                members.iter().flat_map(|(key, value)| [key, value]).for_each(|part| self.in_expr(part))
            }
            Form::Operation(first, others) => {
                self.in_expr(first);
                for (operator, operand) in others {
                    match *operator {
                        "&&" | "||" => self.guarded(&mut |references| references.in_expr(operand)),
                        _ => self.in_expr(operand),
                    }
                }
            }
            Form::For(each) => self.in_loop(&each.iteration, &mut |references| {
                each.key.iter().chain([&each.value]).chain(&each.condition).for_each(|part| references.in_expr(part));
            }),
            Form::Traversal(base, steps) => self.in_traversal(base, steps),
        }
    }

    fn in_each(&mut self, exprs: &'a [Expr]) {
        exprs.iter().for_each(|expr| self.in_expr(expr));
    }

    fn in_traversal(&mut self, base: &'a Expr, steps: &'a [Step]) {
        if let Form::Variable(root) = &base.form
            && !self.bound.contains(&&**root)
            && let Some((address, taken)) = address_of(root, steps)
            && let Step::Member(last) = &steps[taken - 1]
        {
            self.add(address, &steps[taken..], base.span.to(&last.span));
        }
        self.in_expr(base);
        for step in steps {
            if let Step::Index(index) = step {
                self.in_expr(index);
            }
        }
    }

    fn in_parts(&mut self, parts: &'a [Part]) {
        for part in parts {
            match part {
                Part::Text(_) | Part::Escape { .. } => {}
                Part::Interpolation(_, expr) => self.in_expr(expr),
                Part::If(condition, then, otherwise) => {
                    self.in_expr(condition);
                    for branch in [then, otherwise] {
                        self.guarded(&mut |references| references.in_parts(branch));
                    }
                }
                Part::For(each, body) => self.in_loop(each, &mut |references| references.in_parts(body)),
            }
        }
    }

    fn in_loop(&mut self, each: &'a Iteration, visit: &mut dyn FnMut(&mut Self)) {
        self.in_expr(&each.collection);
        let depth = self.bound.len();
        self.bound.extend(each.key.as_deref().into_iter().chain([&*each.value]));
        self.guarded(visit);
        self.bound.truncate(depth);
    }
}
