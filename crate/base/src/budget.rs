//! The count of work done, which ends an analysis that would otherwise run or grow without bound.

use std::cell::{Cell, OnceCell};

use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::value::Value;
use crate::{codes, limits};

/// Once a limit is passed, every later request is refused, so the analysis winds down at once.
#[derive(Default)]
pub struct Budget {
    spent: Cell<usize>,
    refusal: OnceCell<Diagnostic>,
}

#[derive(Debug)]
pub struct Exhausted;

impl Budget {
    #[inline]
    pub fn spend(&self, work: usize, place: &Span) -> Result<(), Exhausted> {
        self.spent.set(self.spent.get().saturating_add(work));
        if self.spent.get() > limits::WORK { Err(self.refuse_more_work(place)) } else { Ok(()) }
    }

    #[inline]
    pub fn admit(&self, value: &Value, place: &Span) -> Result<(), Exhausted> {
        match value.measure() {
            measure if measure.depth > limits::NESTING => Err(self.refuse_deep_value(place)),
            measure if measure.weight > limits::VALUE_WEIGHT => Err(self.refuse_large_value(place)),
            _ => Ok(()),
        }
    }

    #[cold]
    fn refuse_more_work(&self, place: &Span) -> Exhausted {
        let work = limits::WORK >> 20;
        self.refuse(format!("this takes more work than Rehearse allows (about {work} MB of values)"), place)
    }

    #[cold]
    fn refuse_deep_value(&self, place: &Span) -> Exhausted {
        self.refuse(format!("a value is nested more than {} deep", limits::NESTING), place)
    }

    #[cold]
    pub fn refuse_large_value(&self, place: &Span) -> Exhausted {
        self.refuse(format!("a value grows beyond {} MB", limits::VALUE_WEIGHT >> 20), place)
    }

    pub fn refuse(&self, message: String, place: &Span) -> Exhausted {
        self.spent.set(usize::MAX);
        self.refusal.get_or_init(|| {
            Diagnostic::error(codes::INPUT_LIMIT, message)
                .with_label(place, "Rehearse stopped here")
                .with_note("This is Rehearse's own limit, so what Azure would say is unknown.")
        });
        Exhausted
    }

    /// A budget that starts where this one stands, for a part of the work that needs one of its own.
    pub fn successor(&self) -> Budget {
        Budget { spent: self.spent.clone(), refusal: self.refusal.clone() }
    }

    /// Goes on from where a successor has come to.
    pub fn take_over(&self, successor: &Budget) {
        self.spent.set(successor.spent());
        successor.refusal().into_iter().for_each(|refusal| drop(self.refusal.set(refusal.clone())));
    }

    /// For work that is done over again. A refusal stands.
    pub fn rewind_to(&self, spent: usize) {
        if self.refusal().is_none() {
            self.spent.set(spent);
        }
    }

    pub fn spent(&self) -> usize {
        self.spent.get()
    }

    pub fn refusal(&self) -> Option<&Diagnostic> {
        self.refusal.get()
    }
}
