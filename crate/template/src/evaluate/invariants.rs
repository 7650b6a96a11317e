//! A costly call that reads neither a loop's index nor a lambda's variables is worked out once for all their rounds.
//! Bicep writes `items(…)[copyIndex()]` and `filter(…)[copyIndex()]` wherever a loop's item is used.

use std::cell::RefCell;

use base::tree::{Call, Expr, Form, Node};
use base::value::{Value, same_ignoring_case};
use rustc_hash::FxHashMap;

use super::Evaluator;
use crate::frame::Frame;
use crate::functions;
use crate::job::Evaluated;

/// A call that takes less work is not worth remembering.
const LEAST_WORK: usize = 2048;

/// By the call's address, with the expression that holds it, so that no other takes that address.
/// None for one that varies.
#[derive(Default)]
pub struct Invariants(RefCell<FxHashMap<*const Call, (Option<Known>, Node)>>);

#[derive(Clone)]
struct Known {
    value: Value,
    rests_on_assumption: bool,
}

impl Evaluator<'_> {
    /// In a loop or a lambda.
    #[inline(never)]
    pub(super) fn once(&self, call: &Call, frame: Frame, evaluate: impl FnOnce() -> Evaluated) -> Evaluated {
        let key = std::ptr::from_ref(call);
        // In a user function `parameters()` are its arguments.
        let seen = frame
            .function_arguments
            .map_or_else(|| self.invariants.0.borrow().get(&key).map(|(known, _)| known.clone()), |_| Some(None));
        match seen {
            Some(Some(Known { value, rests_on_assumption })) => {
                if rests_on_assumption {
                    self.job.read_assumption();
                }
                Ok(value)
            }
            Some(None) => evaluate(),
            None => {
                let (spent, assumptions) = (self.job.session.budget.spent(), self.job.assumptions_read());
                let value = evaluate()?;
                if self.job.session.budget.spent() - spent >= LEAST_WORK {
                    let known =
                        Known { value: value.clone(), rests_on_assumption: self.job.assumptions_read() > assumptions };
                    let is_invariant = !value.measure().has_failure && is_invariant(call, &mut Vec::new());
                    self.invariants.0.borrow_mut().insert(key, (is_invariant.then_some(known), frame.node.clone()));
                }
                Ok(value)
            }
        }
    }
}

/// `bound` are the variables of the lambdas inside the call that is asked about.
fn is_invariant<'a>(call: &'a Call, bound: &mut Vec<&'a str>) -> bool {
    let outer = bound.len();
    match functions::find(call).map_or("", |function| function.name) {
        _ if call.reads_resource => return false,
        "copyIndex" | "newGuid" | "utcNow" | "resourceInfo" => return false,
        "lambdaVariables" => {
            let name = call.arguments.first().and_then(Expr::as_literal_str);
            return name.is_some_and(|name| bound.iter().any(|own| same_ignoring_case(own, name)));
        }
        "lambda" => bound.extend(call.arguments.iter().rev().skip(1).filter_map(Expr::as_literal_str)),
        _ => {}
    }
    let holds = call.arguments.iter().all(|argument| has_no_variant(argument, bound));
    bound.truncate(outer);
    holds
}

fn has_no_variant<'a>(expr: &'a Expr, bound: &mut Vec<&'a str>) -> bool {
    match &expr.form {
        Form::Call(call) => is_invariant(call, bound),
        _ => expr.children().all(|child| has_no_variant(child, bound)),
    }
}
