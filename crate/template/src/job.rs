//! One template on its way through Azure: what every stage of that shares, and how each reports an error.

use std::cell::{Cell, OnceCell};

use arcstr::ArcStr;
use base::budget::Exhausted;
use base::diagnostic::Diagnostic;
use base::source::Span;
use base::tree::Node;
use base::value::{Hole, Value};

use crate::codes;
use crate::frame::Frame;
use crate::request::Request;
use crate::session::Session;
use crate::stages::{Diagnostics, Stage};
use crate::structure::Template;
use crate::structure::types::Type;

pub struct Job<'a> {
    pub session: &'a Session,
    pub template: &'a Template,
    pub request: &'a Request,
    pub diagnostics: &'a Diagnostics,
    /// Made once, as nearly every resource asks for its location.
    pub resource_group: OnceCell<Value>,
    /// Rises whenever a value is read that rests on the assumed resource group or subscription.
    assumptions_read: Cell<usize>,
}

pub enum Failure {
    Error(Box<Diagnostic>),
    AlreadyReported(ArcStr),
}

pub type Evaluated = Result<Value, Failure>;

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::Error(Box::new(diagnostic))
    }
}

impl From<Exhausted> for Failure {
    fn from(_: Exhausted) -> Failure {
        Failure::AlreadyReported("Rehearse stopped at one of its limits".into())
    }
}

impl<'a> Job<'a> {
    pub fn new(
        session: &'a Session,
        template: &'a Template,
        request: &'a Request,
        diagnostics: &'a Diagnostics,
    ) -> Self {
        Job { session, template, request, diagnostics, resource_group: OnceCell::new(), assumptions_read: Cell::new(0) }
    }

    /// `value`, which is written at `place`, with those parts secure that the parameter's type or name says are.
    pub fn secured(&self, name: &str, declaration: &Node, value: &Value, place: &Span) -> Value {
        let securing = self.session.securing(place);
        let value = Type::of(declaration, self.template).secured(value, &securing);
        // What an expression gives is as secure as what it reads, whatever it is called; and a choice is no secret.
        let default = declaration.get("defaultValue").filter(|default| default.span == *place);
        let is_written = self.request.callers.is_empty() && !default.is_some_and(Node::is_expression);
        match default {
            _ if !is_written || declaration.get("allowedValues").is_some() => value,
            Some(_) => securing.written_look_alikes(name, value),
            None => securing.look_alikes(name, &value),
        }
    }

    /// Charges the budget for keeping or walking `value`.
    #[inline]
    pub fn affords(&self, value: &Value, place: &Span) -> bool {
        self.session.budget.spend(value.measure().weight, place).is_ok()
    }

    pub fn assumptions_read(&self) -> usize {
        self.assumptions_read.get()
    }

    pub fn read_assumption(&self) {
        self.assumptions_read.set(self.assumptions_read.get() + 1);
    }

    /// `since` is what [`Job::assumptions_read`] gave before the values to blame were worked out.
    pub fn may_excuse(&self, error: &Diagnostic, since: usize) -> bool {
        self.assumptions_read() > since && self.session.assumptions.may_excuse(error)
    }

    /// Turns an error that may be due to our defaults into a note, and its value into an unknown that reads as `text`.
    #[cold]
    pub fn excuse(&self, error: Diagnostic, text: &str) -> Value {
        let value = Hole::new(text, None, (error.place(), &error.message)).into();
        let message = format!("with the assumed resource group and subscription, {}", error.message);
        let note = Diagnostic::note(codes::FAILS_WITH_ASSUMED_CONTEXT, message);
        self.diagnostics.advise(Diagnostic { labels: error.labels, ..note }.with_note(
            "The real ones may differ, so this is not counted as an error. Give them in the settings to be sure.",
        ));
        value
    }

    /// The value, or after reporting the failure, a value that stands for it.
    pub fn settle(&self, evaluated: Evaluated, frame: Frame) -> Value {
        match evaluated {
            Ok(value) => value,
            Err(Failure::AlreadyReported(reason)) => Value::Failed(reason),
            Err(Failure::Error(error)) => {
                let reason = error.message.as_str().into();
                self.report(*error, frame);
                Value::Failed(reason)
            }
        }
    }

    pub fn report(&self, mut diagnostic: Diagnostic, frame: Frame) {
        // Validation parses every expression, even those that it leaves for later.
        let is_syntax = matches!(diagnostic.code, codes::EXPRESSION_SYNTAX | codes::TEMPLATE_LIMIT);
        let stage = if is_syntax { frame.stage.min(Stage::Syntax) } else { frame.stage };
        if let Some(dropping) = frame.dropping.filter(|_| !is_syntax) {
            let Some(left) = dropping.judge(diagnostic) else { return };
            diagnostic = left;
        }
        if stage == Stage::Deploying && diagnostic.is_error() {
            diagnostic.code = codes::LATE_EXPRESSION_ERROR;
            diagnostic = diagnostic
                .with_azure_code(if frame.resource.is_some() { "InvalidTemplate" } else { "DeploymentOutputEvaluationFailed" })
                .with_note("Validation does not evaluate `properties` and outputs. This fails during the deployment, after the earlier waves exist.");
        }
        diagnostic.resource = diagnostic.resource.or_else(|| frame.resource.map(|id| id.to_string()));
        self.diagnostics.add(stage, frame.doubt.soften(diagnostic));
    }
}
