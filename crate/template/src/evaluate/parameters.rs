//! Where a parameter's value comes from, and whether it fits the declaration.

use base::diagnostic::{Diagnostic, Fix};
use base::tree::Node;
use base::value::{Hole, Value};
use base::wording::{closest, counted, listed, quoted};

use super::symbols::{Definition, Symbol, Table};
use super::{Evaluator, Loops};
use crate::codes;
use crate::frame::{Frame, Place};
use crate::request::Supplied;
use crate::stages::Stage;
use crate::structure::Template;
use crate::structure::types::{Type, is_required};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn parameter(&self, symbol: &Symbol, declaration: &Node, supplied: Option<&Supplied>) -> Value {
        let declared = Type::of(declaration, self.job.template);
        let assumptions = self.job.assumptions_read();
        let (value, node) = match (supplied, declaration.get("defaultValue")) {
            (Some(given), _) => {
                if self.job.request.rests_on_assumption {
                    self.job.read_assumption();
                }
                (given.value.clone(), given.node.as_ref())
            }
            (None, Some(default)) if !self.job.request.has_hidden_parameters => {
                let frame = Frame { place: Place::ParameterDefault, ..Frame::new(default, Stage::Parameters) };
                (self.tree(default, Loops::AreData, frame), Some(default))
            }
            (None, None) if declared.is_nullable() && !self.job.request.has_hidden_parameters => return Value::Null,
            _ => return declared.narrow(Hole::new(&symbol.name, None, self.job.request.name.key()).into()),
        };
        let span = node.map_or(&symbol.name_span, |node| &node.span);
        let value = self.job.secured(&symbol.name, declaration, &value, span);
        let Err(mismatch) = declared.check(&value, &self.job.session.budget) else { return declared.narrow(value) };
        let message = format!("the parameter {} {}", quoted(&symbol.name), mismatch.complaint);
        let label = match (supplied, node) {
            (None, _) => "this is its default",
            (_, Some(_)) => "this is the value given",
            (_, None) => "its value is given in the settings",
        };
        let error = Diagnostic::error(codes::INVALID_PARAMETER_VALUE, &message)
            .with_label(span, label)
            .with_label(&mismatch.rule, "this is the rule")
            .with_fixes(node.map_or(Vec::new(), |node| declared.corrections(&value, node, &self.job.session.budget)));
        if mismatch.hangs_on_value && self.job.may_excuse(&error, assumptions) {
            self.job.excuse(error, &symbol.name);
        } else {
            self.job.diagnostics.add(Stage::Parameters, error);
        }
        // A value of the wrong type would only make more errors wherever it is read.
        if mismatch.hangs_on_value { value } else { Value::Failed(message.into()) }
    }

    pub(super) fn report_unset_parameters(&self) {
        if self.job.request.has_hidden_parameters {
            return;
        }
        let unset: Vec<&Symbol> =
            self.symbols.parameters.values().filter(|symbol| symbol.is_unset(self.job.template)).collect();
        if self.job.request.has_all_parameters {
            let remedy = match self.job.request.callers.is_empty() {
                true => "Give it a value in the parameter file, or a `defaultValue` here.",
                false => {
                    "A nested template inherits nothing. Pass it under the deployment's `properties.parameters`, as `{ \"value\": … }`."
                }
            };
            for symbol in unset {
                let message = format!("the parameter {} has no value", quoted(&symbol.name));
                let error = Diagnostic::error(codes::MISSING_PARAMETER, message)
                    .with_label(&symbol.name_span, "it has no `defaultValue`, and none is supplied");
                self.job.diagnostics.add(Stage::Parameters, error.with_note(remedy));
            }
        } else if let Some(first) = unset.first().filter(|_| self.job.request.callers.is_empty()) {
            let names = listed(unset.iter().map(|symbol| quoted(&symbol.name)));
            let message = format!("no value for {}: {names}", counted(unset.len(), "parameter"));
            let note = Diagnostic::note(codes::MISSING_PARAMETER, message)
                .with_label(&first.name_span, "this has no `defaultValue`")
                .with_note("Unknown parts of a name show in braces. Add a parameter file to fill them in.");
            self.job.diagnostics.advise(note);
        }
    }
}

impl Symbol {
    /// A parameter with no value from anywhere.
    fn is_unset(&self, template: &Template) -> bool {
        matches!(&self.definition, Definition::Parameter { declaration, supplied: None }
            if is_required(declaration, &template.root))
    }
}

pub(super) fn describe_undeclared(given: &Supplied, declared: &Table, template: &Template) -> Diagnostic {
    let is_free = |symbol: &&Symbol| matches!(symbol.definition, Definition::Parameter { supplied: None, .. });
    let meant = closest(&given.name, declared.values().filter(is_free).map(|symbol| &*symbol.name));
    let message = format!("a value is given for {}, but the template has no such parameter", quoted(&given.name));
    let place = given.name_span.clone().unwrap_or_else(|| template.root.opening());
    Diagnostic::error(codes::UNDECLARED_PARAMETER, message)
        .with_suggestion(&place, meant, "remove this value, or declare the parameter")
        .with_fixes(meant.map(|meant| Fix::rename(&place, &given.name, meant)))
}
