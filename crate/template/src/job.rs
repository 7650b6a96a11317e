//! One template on its way through Azure: what every stage of that shares, and how each reports an error.

use std::cell::Cell;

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
use crate::stages::{Faults, Stage};
use crate::structure::Template;
use crate::structure::types::Type;

pub struct Job<'a> {
    pub session: &'a Session,
    pub template: &'a Template,
    pub request: &'a Request,
    pub faults: &'a Faults,
    /// Rises whenever a value is read that rests on the assumed resource group or subscription.
    assumptions_read: Cell<usize>,
}

pub enum Failure {
    Fault(Box<Diagnostic>),
    /// It read something that has failed, and that is reported already.
    Spoiled(ArcStr),
}

pub type Evaluated = Result<Value, Failure>;

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::Fault(Box::new(diagnostic))
    }
}

impl From<Exhausted> for Failure {
    fn from(_: Exhausted) -> Failure {
        Failure::Spoiled("Rehearse stopped at one of its limits".into())
    }
}

impl<'a> Job<'a> {
    pub fn new(session: &'a Session, template: &'a Template, request: &'a Request, faults: &'a Faults) -> Self {
        Job { session, template, request, faults, assumptions_read: Cell::new(0) }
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

    pub fn assumptions_read(&self) -> usize {
        self.assumptions_read.get()
    }

    pub fn read_assumption(&self) {
        self.assumptions_read.set(self.assumptions_read.get() + 1);
    }

    /// `since` is what [`Job::assumptions_read`] gave before the values at fault were worked out.
    pub fn may_excuse(&self, fault: &Diagnostic, since: usize) -> bool {
        self.assumptions_read() > since && self.session.assumptions.may_excuse(fault)
    }

    /// Turns a fault that may be due to our own defaults into a note, and its value into an unknown that reads as `text`.
    #[cold]
    pub fn excuse(&self, fault: Diagnostic, text: &str) -> Value {
        let value = Hole::new(text, None, (fault.place(), &fault.message)).into();
        let note = Diagnostic::note(
            codes::FAILS_WITH_ASSUMED_CONTEXT,
            format!("with the assumed resource group and subscription, {}", fault.message),
        );
        self.faults.advise(Diagnostic { labels: fault.labels, ..note }.with_note(
            "The real ones may differ, so this is not counted as a fault. Give them in the settings to be sure.",
        ));
        value
    }

    /// The value, or after reporting the failure, a value that stands for it.
    pub fn settle(&self, evaluated: Evaluated, frame: Frame) -> Value {
        match evaluated {
            Ok(value) => value,
            Err(Failure::Spoiled(reason)) => Value::Failed(reason),
            Err(Failure::Fault(fault)) => {
                let reason = fault.message.as_str().into();
                self.report(*fault, frame);
                Value::Failed(reason)
            }
        }
    }

    pub fn report(&self, mut fault: Diagnostic, frame: Frame) {
        // Validation parses every expression, even those that it leaves for later.
        let is_syntax = matches!(fault.code, codes::EXPRESSION_SYNTAX | codes::TEMPLATE_LIMIT);
        let stage = if is_syntax { frame.stage.min(Stage::Syntax) } else { frame.stage };
        if let Some(dropping) = frame.dropping.filter(|_| !is_syntax) {
            let Some(left) = dropping.judge(fault) else { return };
            fault = left;
        }
        if stage == Stage::Deploying && fault.is_error() {
            fault.code = codes::LATE_EXPRESSION_ERROR;
            fault = fault
                .with_azure_code(if frame.resource.is_some() { "InvalidTemplate" } else { "DeploymentOutputEvaluationFailed" })
                .with_note("Validation does not evaluate `properties` and outputs. This fails during the deployment, after the earlier waves exist.");
        }
        fault.resource = fault.resource.or_else(|| frame.resource.map(|id| id.to_string()));
        self.faults.add(stage, frame.doubt.soften(fault));
    }
}
