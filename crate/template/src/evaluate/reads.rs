//! Finds the `reference()` and `list*()` calls in a tree, as validation does before anything is deployed.

use base::source::Span;
use base::syntax::{Content, Member, Node};
use base::value::{SharedStr, Text, Value};

use super::tree::PropertyLoop;
use super::{Evaluator, Failure, Frame, Loops, Place, STEP, Site};
use crate::expression::{Expr, is_expression};
use crate::functions::{Arguments, Body, Refusal, runtime};

pub struct Read {
    pub span: Span,
    /// Its first argument.
    pub target_span: Span,
    pub function: SharedStr,
    pub target: Text,
    pub has_api_version: bool,
    /// `references()`, which reads all members of a loop.
    pub is_collection: bool,
    /// False under a condition or a count that is unknown here.
    pub is_sure: bool,
}

impl Evaluator<'_> {
    /// Also reports every expression in the tree that does not parse.
    pub fn find_reads(&self, node: &Node, loops: Loops, frame: Frame, reads: &mut Vec<Read>) {
        match &node.content {
            _ if self.session.budget.spend(STEP, &node.span).is_err() => {}
            Content::Array(items) => items.iter().for_each(|item| self.find_reads(item, loops, frame, reads)),
            Content::Object(members) => {
                members.iter().for_each(|member| self.find_reads_in_member(member, loops, frame, reads))
            }
            Content::Leaf(_) => self.with_parsed(node, frame, |expr| {
                self.scan(expr, Frame { node, ..frame }, self.tentative_depth.get() == 0, reads);
                if loops == Loops::Inside {
                    self.check_loop_indexes(expr, Frame { node, ..frame });
                }
            }),
        }
    }

    pub fn find_reads_in_member(&self, member: &Member, loops: Loops, frame: Frame, reads: &mut Vec<Read>) {
        match PropertyLoop::all_in(member).filter(|_| loops != Loops::AreData) {
            Some(_) if loops == Loops::Inside => self.report_nested_loop(member, frame),
            Some(all) => all.iter().for_each(|each| {
                self.repeat(&self.loop_name(each, frame), &each.count, frame, |frame| {
                    self.find_reads(&each.input, Loops::Inside, frame, reads);
                    Value::Null
                });
            }),
            None => {
                if is_expression(&member.key) {
                    self.find_reads(&member.key_node(), loops, frame, reads);
                }
                self.find_reads(&member.value, loops, frame, reads);
            }
        }
    }

    /// For a tree that is parsed here and evaluated elsewhere, or never.
    pub fn check_syntax(&self, node: &Node, frame: Frame) {
        self.with_parsed(node, frame, |_| {});
        if self.session.budget.spend(STEP, &node.span).is_ok() {
            node.items()
                .iter()
                .chain(node.members().iter().map(|member| &member.value))
                .for_each(|part| self.check_syntax(part, frame));
        }
    }

    fn with_parsed(&self, node: &Node, frame: Frame, work: impl FnOnce(&Expr)) {
        if let Some(Value::String(text)) = node.leaf()
            && is_expression(text)
            && self.session.budget.spend(text.len(), &node.span).is_ok()
        {
            match &*self.session.parse(text) {
                Ok(expr) => work(expr),
                Err(error) => drop(self.settle(Err(self.syntax_failure(node, error)), frame)),
            }
        }
    }

    fn scan(&self, expr: &Expr, frame: Frame, mut is_sure: bool, reads: &mut Vec<Read>) {
        let Some(call) = expr.as_call().filter(|call| call.reads_resource) else {
            return expr
                .children()
                .filter(|child| child.reads_resource())
                .for_each(|child| self.scan(child, frame, is_sure, reads));
        };
        if let Some(function) = call.function.filter(|function| function.reads_resource()) {
            match self.read_of(&Site { evaluator: self, frame, call, function, place: &expr.place }, is_sure) {
                Ok(read) => reads.push(read),
                Err(failure) if is_sure => drop(self.settle(Err(failure), frame)),
                Err(_) => {}
            }
            return;
        }
        // A branch that validation can rule out makes no edge. Under a condition that only Azure knows, both do.
        let conditions = if call.is("if") {
            1
        } else if call.is("and") || call.is("or") {
            call.arguments.len()
        } else {
            0
        };
        for (index, argument) in call.arguments.iter().enumerate() {
            self.scan(argument, frame, is_sure, reads);
            // What follows a value that is not null is never evaluated, so it cannot be blamed.
            if is_sure && call.is("coalesce") && !argument.reads_resource() {
                let value = self.expr(argument, Frame { place: Place::Validating, ..frame });
                is_sure = !value.is_ok_and(|value| !matches!(value, Value::Null));
            }
            match (index < conditions).then(|| self.expr(argument, Frame { place: Place::Validating, ..frame })) {
                Some(Ok(Value::Bool(truth))) if call.is("if") => {
                    return call
                        .arguments
                        .get(if truth { 1 } else { 2 })
                        .into_iter()
                        .for_each(|taken| self.scan(taken, frame, is_sure, reads));
                }
                Some(Ok(Value::Bool(truth))) if truth == call.is("or") => return,
                Some(Ok(Value::Unknown(_))) => is_sure &= needs_azure(argument),
                Some(Err(Failure::Spoiled(_))) => is_sure = false,
                _ => {}
            }
        }
    }

    /// Validation fills in the indexes of a loop's input, so a wrong loop name fails there and not later.
    fn check_loop_indexes(&self, expr: &Expr, frame: Frame) {
        match expr.as_call() {
            Some(call)
                if call.is("copyIndex") && call.arguments.iter().all(|argument| argument.as_call().is_none()) =>
            {
                drop(self.settle(self.expr(expr, frame), frame))
            }
            Some(call) if call.function.is_some_and(|function| matches!(function.body, Body::Lazy(_))) => {}
            _ => expr.children().for_each(|child| self.check_loop_indexes(child, frame)),
        }
    }

    fn read_of(&self, site: &Site, is_sure: bool) -> Result<Read, Failure> {
        site.check_arity()?;
        let values = site.arguments()?;
        site.spend(site.frame.node.span.text().len())?;
        match runtime::target(&Arguments { site, values: &values }) {
            Ok(target) => Ok(Read {
                span: site.frame.node.span_within(site.place.clone()),
                target_span: site.frame.node.span_within(site.call.arguments[0].place.clone()),
                function: site.call.name.as_str().into(),
                target,
                has_api_version: values.len() > 1 && !site.call.is("references"),
                is_collection: site.call.is("references"),
                is_sure,
            }),
            Err(Refusal::Fault(fault)) => {
                let value = fault.argument.map(|index| &values[index]);
                Err(site.fail(*fault, value))
            }
            Err(_) => Err(Failure::Spoiled("".into())),
        }
    }
}

fn needs_azure(condition: &Expr) -> bool {
    condition.calls().any(|call| call.is("providers") || call.is("pickZones"))
}
