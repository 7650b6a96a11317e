//! Tells the session's watch, if there is one, what is evaluated at its place.

use std::ops::Range;

use base::value::Value;

use super::{Evaluated, Evaluator, Failure, Frame};
use crate::assumptions::Hidden;
use crate::expression::Expr;
use crate::watch::Sighting;

impl Evaluator<'_> {
    /// `base` has been followed as far as `key`.
    #[cold]
    pub(super) fn show_member_to_watch(&self, base: &Expr, key: &Expr, value: &Value, frame: Frame) {
        let (before, after) =
            frame.node.as_str().map_or(("", ""), |text| (&text[..key.place.start], &text[key.place.end..]));
        let bracket = after.find(']').filter(|_| before.trim_end().ends_with('[')).map_or(0, |at| at + 1);
        self.show_to_watch(base.place.start..key.place.end + bracket, &Ok(value.clone()), frame);
    }

    /// `part` of the frame's string has been evaluated.
    #[cold]
    pub(super) fn show_to_watch(&self, part: Range<usize>, evaluated: &Evaluated, frame: Frame) {
        let Some(watch) = self.session.watch.as_ref().filter(|watch| watch.is_in(&frame.node.span)) else { return };
        if self.session.budget.spend(frame.node.span.text().len(), &frame.node.span).is_err() {
            return;
        }
        let span = frame.node.span_within(part);
        if !watch.is_in(&span) || self.session.assumptions.hidden.get() != Hidden::Nothing {
            return;
        }
        let nested = (!self.request.callers.is_empty()).then(|| ("deployment", self.request.name.clone().into()));
        let bindings = [frame.loops, frame.lambda_variables].into_iter().flatten().flat_map(|inner| {
            // A resource loop is bound twice: under its name, and under none.
            let all = inner.names().zip(inner.values().cloned());
            all.filter(|(name, _)| !name.is_empty() || inner.outer.is_none())
        });
        let circumstances = nested.into_iter().chain(bindings).map(|(name, value)| (name.to_owned(), value)).collect();
        let value = match evaluated {
            Ok(value) if frame.node.leaf().is_some_and(Value::has_secret) => self.session.securing(&span).whole(value),
            Ok(value) => value.clone(),
            Err(Failure::Fault(fault)) => Value::Failed(fault.message.as_str().into()),
            Err(Failure::Spoiled(reason)) => Value::Failed(reason.clone()),
        };
        watch.record(span, Sighting { circumstances, value });
    }
}
