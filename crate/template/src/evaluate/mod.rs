//! Evaluates the expressions of one template.

mod describe;
mod frame;
mod invariants;
mod missing_symbol;
mod parameters;
pub mod provenance;
mod reads;
mod site;
mod symbols;
mod tree;
mod user_functions;
mod watching;

use std::cell::{Cell, OnceCell};
use std::fmt::Display;
use std::ops::Range;
use std::rc::Rc;

use arcstr::ArcStr;
use base::budget::Exhausted;
use base::diagnostic::Diagnostic;
use base::limits;
use base::syntax::Node;
use base::value::{Hole, Kind, Value};

use crate::assumptions::Hidden;
use crate::expression::{self, Call, Expr, Form, Reading};
use crate::faults::{Faults, Stage};
use crate::model::Authoring;
use crate::request::Request;
use crate::session::Session;
use crate::structure::Template;
use crate::{codes, functions};
pub use describe::{describe_kind, within_string};
pub use frame::{Binding, Frame, Place, Runtime};
pub use reads::Read;
pub use site::Site;
pub use symbols::Section;
pub use tree::{Loops, unknown_index};

/// The cost of one step, in the budget's units.
const STEP: usize = 16;
const LARGE_FRAMES: usize = 12;

pub struct Evaluator<'a> {
    pub session: &'a Session,
    pub template: &'a Template,
    pub request: &'a Request,
    pub faults: &'a Faults,
    symbols: symbols::Symbols,
    user_functions: user_functions::UserFunctions,
    invariants: invariants::Invariants,
    depth: Cell<usize>,
    /// How many branches that may not be taken lie around the current step.
    tentative_depth: Cell<usize>,
    /// Rises whenever a value is read that rests on the assumed resource group or subscription.
    assumptions_read: Cell<usize>,
    authoring: OnceCell<Rc<Authoring>>,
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

impl<'a> Evaluator<'a> {
    pub fn new(session: &'a Session, template: &'a Template, request: &'a Request, faults: &'a Faults) -> Self {
        Evaluator {
            session,
            template,
            request,
            faults,
            symbols: symbols::Symbols::declare(template, request, faults),
            user_functions: user_functions::UserFunctions::declare(template, session, faults),
            invariants: Default::default(),
            depth: Cell::new(0),
            tentative_depth: Cell::new(0),
            assumptions_read: Cell::new(0),
            authoring: OnceCell::new(),
        }
    }

    /// The first call evaluates every parameter and variable.
    pub fn authoring(&self) -> &Rc<Authoring> {
        self.authoring.get_or_init(|| {
            Rc::new(Authoring {
                root: self.template.root.clone(),
                scope: self.request.scope.clone(),
                is_symbolic: self.template.is_symbolic,
                is_pre_evaluated: self.request.is_pre_evaluated,
                supplied: self.request.parameters.clone(),
                parameters: self.section(Section::Parameters),
                variables: self.section(Section::Variables),
            })
        })
    }

    /// A string or another leaf, as it stands in the template.
    pub fn leaf(&self, node: &Node, frame: Frame) -> Evaluated {
        let Some(Value::String(text)) = node.leaf() else {
            let value = node.to_value();
            return unspoiled(value.with_all_digits(node.span.text()));
        };
        let value = match expression::reading(text) {
            Reading::Plain => return Ok(Value::String(text.clone())),
            Reading::Escaped(literal) => literal.into(),
            Reading::Expression => {
                self.session.budget.spend(text.len(), &node.span)?;
                match &*self.session.parse(text) {
                    Ok(expr) => self.expr(expr, Frame { node, ..frame })?,
                    Err(error) => return Err(self.syntax_failure(node, error)),
                }
            }
        };
        Ok(if text.is_secure() { self.session.securing(&node.span).whole(&value) } else { value })
    }

    /// A leaf that must be of this kind. A fault is reported, and gives None.
    pub fn typed(&self, node: &Node, kind: Kind, what: &dyn Display, frame: Frame) -> Option<Value> {
        self.of_kind(self.settle(self.leaf(node, frame), frame), node, kind, what, frame)
    }

    /// As [`Evaluator::typed`], for the `value` that `node` has given.
    pub fn of_kind(&self, value: Value, node: &Node, kind: Kind, what: &dyn Display, frame: Frame) -> Option<Value> {
        match value.kind() {
            _ if matches!(value, Value::Failed(_)) => None,
            // Azure's reader turns a bare number or boolean into text.
            Some(Kind::Int | Kind::Float) if kind == Kind::String && node.as_str().is_none() => {
                Some(Value::from(value.spelled_number()?).as_secure_as(&value))
            }
            Some(Kind::Bool) if kind == Kind::String && node.as_str().is_none() => {
                Some(super::dotnet::strings::of_bool(value.as_bool()?).into())
            }
            Some(actual) if actual != kind => {
                self.report(describe_kind(node, &value, kind, &what.to_string()), frame);
                None
            }
            _ => Some(value),
        }
    }

    pub fn expr(&self, expr: &Expr, frame: Frame) -> Evaluated {
        let evaluated = self.deeper(frame.node, || match &expr.form {
            Form::Literal(value) => Ok(value.clone()),
            Form::Call(call) if frame.loops.is_some() || frame.lambda_variables.is_some() => {
                self.once(call, frame, || self.call(call, &expr.place, frame))
            }
            Form::Call(call) => self.call(call, &expr.place, frame),
            Form::Access { base, keys } => self.access(base, keys, frame),
        });
        if self.session.watch.is_some() && !matches!(expr.form, Form::Literal(_)) {
            self.show_to_watch(expr.place.clone(), &evaluated, frame);
        }
        evaluated
    }

    /// Runs one level of evaluation within the limits on work, depth and size.
    fn deeper(&self, node: &Node, work: impl FnOnce() -> Evaluated) -> Evaluated {
        let budget = &self.session.budget;
        budget.spend(STEP, &node.span)?;
        if self.depth.get() >= limits::EVALUATION_DEPTH {
            return Err(self.too_deep(node));
        }
        self.depth.set(self.depth.get() + 1);
        let result = work();
        self.depth.set(self.depth.get() - 1);
        let value = result?;
        budget.admit(&value, &node.span)?;
        unspoiled(value)
    }

    #[cold]
    fn too_deep(&self, node: &Node) -> Failure {
        let message =
            format!("expressions and the variables that they read go more than {} deep", limits::EVALUATION_DEPTH);
        self.session.budget.refuse(message, &node.span).into()
    }

    fn call(&self, call: &Call, place: &Range<usize>, frame: Frame) -> Evaluated {
        match call.function {
            Some(function) => Site { evaluator: self, frame, call, function, place }.run(),
            None => self
                .call_user_function(call, place, frame)
                .unwrap_or_else(|| Err(self.unknown_function(call, place, frame))),
        }
    }

    fn access(&self, base: &Expr, keys: &[Expr], frame: Frame) -> Evaluated {
        let before_base = self.assumptions_read();
        let mut value = self.expr(base, frame)?;
        for key_expr in keys {
            let before_key = self.assumptions_read();
            let key = self.expr(key_expr, frame)?;
            if !key.is_known() {
                self.session.budget.spend(value.measure().weight, &frame.node.span)?;
            }
            value = match functions::member(&value, &key)
                .or_else(|fault| functions::unlisted_member(&value, &key).ok_or(fault))
            {
                Ok(member) => unspoiled(member)?,
                Err(fault) => {
                    let since = if fault.hangs_on_value { before_base } else { before_key };
                    let before = frame.node.as_str().and_then(|text| text[..key_expr.place.start].rfind(['.', '[']));
                    let place = base.place.start..before.unwrap_or(base.place.end);
                    let diagnostic = describe::describe_access(fault, (key_expr, &key), place, &value, frame);
                    return if self.may_excuse(&diagnostic, since) {
                        Ok(self.excuse(diagnostic))
                    } else {
                        Err(diagnostic.into())
                    };
                }
            };
            if self.session.watch.is_some() {
                self.show_member_to_watch(base, key_expr, &value, frame);
            }
        }
        let is_of_target = |call: &Call| {
            ["resourceGroup", "subscription", "deployment", "tenant", "managementGroup"]
                .iter()
                .any(|name| call.is(name))
        };
        if base.as_call().is_some_and(is_of_target) && self.session.context.assumes(&value) {
            let (context, hiding) = (&self.session.context, self.session.assumptions.hidden.get());
            if hiding == Hidden::All {
                let hole = Hole::derived("assumed", std::slice::from_ref(&value), Some(Kind::String));
                return Ok(self.session.assumptions.hide(hole, value));
            }
            self.read_assumption();
            let hidden = [("location", &context.location), ("resourceGroup", &context.resource_group)]
                .into_iter()
                .find(|(_, own)| value.as_str() == Some(own));
            if let Some((text, _)) = hidden.filter(|_| hiding == Hidden::NameAndLocation) {
                return Ok(self.session.assumptions.hide(Hole::new(text, Some(Kind::String), ()), value));
            }
        }
        Ok(value)
    }

    /// Runs `work` as a branch that may not be taken.
    pub fn tentatively<T>(&self, work: impl FnOnce() -> T) -> T {
        self.tentative_depth.set(self.tentative_depth.get() + 1);
        let result = work();
        self.tentative_depth.set(self.tentative_depth.get() - 1);
        result
    }

    /// Runs `work`, whose calls take as much stack as several levels of evaluation do.
    pub fn with_large_frames<T>(&self, work: impl FnOnce() -> T) -> T {
        self.depth.set(self.depth.get() + LARGE_FRAMES);
        let result = work();
        self.depth.set(self.depth.get() - LARGE_FRAMES);
        result
    }

    pub fn assumptions_read(&self) -> usize {
        self.assumptions_read.get()
    }

    fn read_assumption(&self) {
        self.assumptions_read.set(self.assumptions_read.get() + 1);
    }

    /// `since` is what [`Evaluator::assumptions_read`] gave before the values at fault were worked out.
    fn may_excuse(&self, fault: &Diagnostic, since: usize) -> bool {
        self.assumptions_read() > since && self.session.assumptions.may_excuse(fault)
    }

    /// Turns a fault that may be due to our own defaults into a note, and its value into an unknown.
    #[cold]
    pub fn excuse(&self, fault: Diagnostic) -> Value {
        let text = fault.labels.first().map_or("", |label| label.span.text());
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

fn unspoiled(value: Value) -> Evaluated {
    if let Value::Failed(reason) = value { Err(Failure::Spoiled(reason)) } else { Ok(value) }
}
