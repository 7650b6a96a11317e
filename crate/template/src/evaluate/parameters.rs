//! Where a parameter's value comes from, and whether it fits the declaration.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::syntax::{Node, json};
use base::value::{Hole, Value};
use base::wording::{closest, counted, listed, quoted};

use super::symbols::{Definition, Symbol, Table};
use super::{Evaluator, Frame, Loops, Place};
use crate::codes;
use crate::expression::is_expression;
use crate::faults::Stage;
use crate::request::Supplied;
use crate::structure::Template;
use crate::types::Type;

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn parameter(&self, symbol: &Symbol, declaration: &Node, supplied: Option<&Supplied>) -> Value {
        let declared = Type::of(declaration, self.template);
        let assumptions = self.assumptions_read();
        let (value, span) = match (supplied, declaration.get("defaultValue")) {
            (Some(given), _) => {
                if self.request.rests_on_assumption {
                    self.read_assumption();
                }
                (given.value.clone(), given.value_span.as_ref().unwrap_or(&symbol.name_span))
            }
            (None, Some(default)) if !self.request.has_hidden_parameters => {
                let frame = Frame { place: Place::ParameterDefault, ..Frame::new(default, Stage::Parameters) };
                (self.tree(default, Loops::AreData, frame), &default.span)
            }
            (None, None) if declared.is_nullable() && !self.request.has_hidden_parameters => return Value::Null,
            _ => return declared.narrow(Hole::new(&symbol.name, None, self.request.name.key()).into()),
        };
        let value = self.secured(&symbol.name, declaration, &value, span);
        let Err(mismatch) = declared.check(&value, &self.session.budget) else { return declared.narrow(value) };
        let message = format!("the parameter {} {}", quoted(&symbol.name), mismatch.complaint);
        let fault = Diagnostic::error(codes::INVALID_PARAMETER_VALUE, &message)
            .with_label(span, if supplied.is_some() { "this is the value given" } else { "this is its default" })
            .with_label(&mismatch.rule, "this is the rule")
            .with_fixes(declared.corrections(&value, span, &self.session.budget));
        if mismatch.hangs_on_value && self.may_excuse(&fault, assumptions) {
            self.excuse(fault);
        } else {
            self.faults.add(Stage::Parameters, fault);
        }
        // A value of the wrong type would only make more faults wherever it is read.
        if mismatch.hangs_on_value { value } else { Value::Failed(message.into()) }
    }

    /// `value`, which is written at `place`, with those parts secure that the parameter's type or name says are.
    pub fn secured(&self, name: &str, declaration: &Node, value: &Value, place: &Span) -> Value {
        let securing = self.session.securing(place);
        let value = Type::of(declaration, self.template).secured(value, &securing);
        // What an expression gives is as secure as what it reads, whatever it is called; and a choice is no secret.
        let default = declaration.get("defaultValue").filter(|default| default.span == *place);
        let is_written = self.request.callers.is_empty() && !default.and_then(Node::as_str).is_some_and(is_expression);
        match default {
            _ if !is_written || declaration.get("allowedValues").is_some() => value,
            Some(_) => securing.written_look_alikes(name, value),
            None => securing.look_alikes(name, &value),
        }
    }

    pub(super) fn report_unset_parameters(&self) {
        let unset: Vec<&Symbol> =
            self.symbols.parameters.values().filter(|symbol| symbol.is_unset(self.template)).collect();
        if self.request.has_all_parameters {
            let remedy = match self.request.callers.is_empty() {
                true => "Give it a value in the parameter file, or a `defaultValue` here.",
                false => {
                    "A nested template inherits nothing. Pass it under the deployment's `properties.parameters`, as `{ \"value\": … }`."
                }
            };
            for symbol in unset {
                let fault = Diagnostic::error(
                    codes::MISSING_PARAMETER,
                    format!("the parameter {} has no value", quoted(&symbol.name)),
                );
                self.faults.add(
                    Stage::Parameters,
                    fault
                        .with_label(&symbol.name_span, "it has no `defaultValue`, and none is supplied")
                        .with_note(remedy),
                );
            }
        } else if let Some(first) = unset.first().filter(|_| self.request.callers.is_empty()) {
            let message = format!(
                "no value for {}: {}",
                counted(unset.len(), "parameter"),
                listed(unset.iter().map(|symbol| quoted(&symbol.name)))
            );
            let note = Diagnostic::note(codes::MISSING_PARAMETER, message)
                .with_label(&first.name_span, "this has no `defaultValue`");
            self.faults.advise(
                note.with_note("Unknown parts of a name show in braces. Add a parameter file to fill them in."),
            );
        }
    }
}

impl Symbol {
    /// A parameter with no value from anywhere.
    fn is_unset(&self, template: &Template) -> bool {
        matches!(&self.definition, Definition::Parameter { declaration, supplied: None }
            if declaration.get("defaultValue").is_none() && !Type::of(declaration, template).is_nullable())
    }
}

pub(super) fn describe_undeclared(given: &Supplied, declared: &Table, template: &Template) -> Diagnostic {
    let is_free = |symbol: &&Symbol| matches!(symbol.definition, Definition::Parameter { supplied: None, .. });
    let meant = closest(&given.name, declared.values().filter(is_free).map(|symbol| &*symbol.name));
    let written = given.name_span.as_ref().filter(|span| json::string_at(span).as_deref() == Some(&given.name));
    let message = format!("a value is given for {}, but the template has no such parameter", quoted(&given.name));
    Diagnostic::error(codes::UNDECLARED_PARAMETER, message).with_slip(
        given.name_span.as_ref().unwrap_or(&template.root.opening()),
        meant,
        "remove this value, or declare the parameter",
        |meant| written.map(|_| json::spell(meant)),
    )
}
