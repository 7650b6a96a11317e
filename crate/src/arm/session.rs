//! What all deployments of one analysis share.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::context::Context;
use super::expression::{self, Expr, SyntaxError};
use super::links::Links;
use crate::budget::Budget;

pub struct Session {
    pub context: Context,
    pub budget: Budget,
    pub links: Links,
    /// By their text: templates repeat the same expressions, and loops evaluate them again and again.
    parsed: RefCell<FxHashMap<Rc<str>, Rc<Result<Expr, SyntaxError>>>>,
    serial: Cell<u32>,
}

impl Session {
    pub fn new(context: Context, links: Links) -> Session {
        Session { context, budget: Budget::default(), links, parsed: RefCell::default(), serial: Cell::new(0) }
    }

    pub fn parse(&self, text: &Rc<str>) -> Rc<Result<Expr, SyntaxError>> {
        self.parsed.borrow_mut().entry(text.clone()).or_insert_with(|| Rc::new(expression::parse(text))).clone()
    }

    /// Tells one `newGuid()` from the next.
    pub fn next_serial(&self) -> u32 {
        self.serial.replace(self.serial.get() + 1)
    }
}
