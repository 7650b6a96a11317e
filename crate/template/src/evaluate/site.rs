//! One call of a built-in function: evaluates its arguments, and gives its faults a place.

use std::ops::Range;

use base::diagnostic::Fix;
use base::value::{Hole, Value};
use base::wording::{counted, quoted};
use smallvec::SmallVec;

use super::describe::{describe, within_string};
use super::{Evaluated, Evaluator, Failure, Frame, Place};
use crate::codes;
use crate::context::Context;
use crate::expression::{Call, Expr, Form};
use crate::functions::{Arguments, Body, Fault, Function, Outcome, Refusal, breadth};
use crate::scope::Scope;

pub struct Site<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub frame: Frame<'a>,
    pub call: &'a Call,
    pub function: &'static Function,
    pub place: &'a Range<usize>,
}

impl<'a> Site<'a> {
    pub(super) fn run(&self) -> Evaluated {
        self.check_arity()?;
        let (body, is_deep) = match self.function.body {
            Body::Lazy(body) => return body(self),
            Body::Deep(body) | Body::Wide(body) => (body, true),
            Body::Shallow(body) => (body, false),
        };
        let assumptions = self.evaluator.assumptions_read();
        let mut values = self.arguments()?;
        // A hash has the same form whatever it is made of.
        if matches!(self.function.name, "uniqueString" | "guid") {
            values.iter_mut().for_each(|value| self.evaluator.session.assumptions.reveal(value));
        }
        let outcome = match values.iter().find(|value| is_deep && value.measure().has_failure) {
            Some(_) => return Err(Failure::Spoiled("it reads a value that has failed".into())),
            None => body(&Arguments { site: self, values: &values }),
        };
        self.conclude(outcome, &values, is_deep, assumptions)
    }

    /// Apart from `run`, so that its locals are not on the stack while arguments are evaluated.
    #[inline(never)]
    fn conclude(&self, outcome: Outcome, values: &[Value], is_deep: bool, assumptions: usize) -> Evaluated {
        let is_hole = matches!(outcome, Err(Refusal::Unknown));
        // An unknown result is made from all that the arguments hold.
        let is_wide = matches!(self.function.body, Body::Wide(_))
            && outcome.as_ref().is_ok_and(|value| !matches!(value, Value::Unknown(_)));
        let cost = |value: &Value| if is_wide { breadth(value) } else { value.measure().weight };
        let read = values.iter().filter(|value| is_deep || is_hole || value.as_str().is_some());
        self.spend(read.map(cost).fold(0, usize::saturating_add))?;
        match outcome {
            Ok(value) => {
                self.spend(if is_deep { cost(&value) } else { 0 })?;
                Ok(self.evaluator.session.securing(&self.frame.node.span).result(
                    value,
                    values,
                    self.function.keeps_members,
                ))
            }
            Err(Refusal::Unknown) => Ok(Hole::call(self.function.name, values, self.function.returns).into()),
            Err(Refusal::TooLarge) => {
                Err(self.evaluator.session.budget.refuse_large_value(&self.frame.node.span).into())
            }
            Err(Refusal::Fault(fault)) => {
                let hangs_on_value = fault.hangs_on_value;
                let value = fault.argument.and_then(|index| values.get(index));
                match self.fail(*fault, value) {
                    Failure::Fault(fault) if hangs_on_value && self.evaluator.may_excuse(&fault, assumptions) => {
                        Ok(self.evaluator.excuse(*fault))
                    }
                    failure => Err(failure),
                }
            }
        }
    }

    pub(super) fn check_arity(&self) -> Result<(), Failure> {
        let (least, most, given) =
            (self.function.least_arguments, self.function.most_arguments, self.call.arguments.len());
        let wanted = match most {
            _ if (least..=most).contains(&given) => return Ok(()),
            usize::MAX => format!("at least {}", counted(least, "argument")),
            _ if least == most => counted(least, "argument"),
            _ => format!("{least} to {most} arguments"),
        };
        Err(self.fail(self.complaint(&format!("takes {wanted}, but gets {given}")), None))
    }

    pub(super) fn arguments(&self) -> Result<SmallVec<[Value; 3]>, Failure> {
        // Azure must know what is read before anything is deployed.
        let frame = match self.function.reads_resource() {
            true => Frame { place: Place::Validating, lambda_variables: None, ..self.frame },
            false => self.frame,
        };
        let mut values = SmallVec::with_capacity(self.call.arguments.len());
        for argument in &self.call.arguments {
            values.push(self.evaluator.expr(argument, frame)?);
        }
        Ok(values)
    }

    pub fn argument(&self, index: usize) -> Evaluated {
        self.evaluator.expr(&self.call.arguments[index], self.frame)
    }

    pub fn context(&self) -> &'a Context {
        &self.evaluator.session.context
    }

    pub fn scope(&self) -> &'a Scope {
        &self.evaluator.request.scope
    }

    /// The call's own text.
    pub fn written(&self) -> &'a str {
        self.frame.node.as_str().and_then(|text| text.get(self.place.clone())).unwrap_or_default()
    }

    pub fn written_argument(&self, index: usize) -> Option<&'a str> {
        self.frame.node.as_str()?.get(self.call.arguments.get(index)?.place.clone())
    }

    /// Puts `expression` in the place of this call, unless the call was computed.
    pub fn rewrite(&self, title: &str, expression: &str) -> Option<Fix> {
        let span = self.frame.node.span_within(self.place.clone());
        (span != self.frame.node.span).then(|| Fix::replace(title, &span, within_string(expression)))
    }

    pub fn spend(&self, work: usize) -> Result<(), Failure> {
        Ok(self.evaluator.session.budget.spend(work, &self.frame.node.span)?)
    }

    /// `complaint` follows the function's name.
    pub fn complaint(&self, complaint: &str) -> Fault {
        Fault::new(codes::INVALID_ARGUMENT, format!("{} {complaint}", quoted(&self.call.name)))
    }

    pub fn not_allowed(&self, complaint: &str, advice: &str) -> Refusal {
        Fault { code: codes::FUNCTION_NOT_ALLOWED_HERE, ..self.complaint(complaint) }.advising(advice).into()
    }

    pub fn only_in_default(&self) -> Outcome<()> {
        match self.frame.place {
            Place::ParameterDefault => Ok(()),
            _ => Err(self.not_allowed(
                "only works in a parameter's `defaultValue`",
                "declare a parameter with this as its default, and read that here",
            )),
        }
    }

    /// `value` is that of the argument at fault.
    #[cold]
    pub fn fail(&self, fault: Fault, value: Option<&Value>) -> Failure {
        // Finding the place reads the whole string.
        if let Err(exhausted) = self.spend(self.frame.node.span.text().len()) {
            return exhausted;
        }
        let whole = Expr { place: self.place.clone(), form: Form::Literal(Value::Null) };
        let culprit = fault.argument.and_then(|index| self.call.arguments.get(index)).unwrap_or(&whole);
        // A literal is at fault only together with the other arguments, so the call shows where those come from.
        let reads_more = matches!(culprit.form, Form::Literal(_))
            && culprit.place != whole.place
            && self.call.arguments.iter().any(|argument| !matches!(argument.form, Form::Literal(_)));
        let fault = describe(fault, culprit, value, self.frame);
        if reads_more { fault.with_label(&self.frame.node.span_within(whole.place), "in this call") } else { fault }
            .into()
    }
}
