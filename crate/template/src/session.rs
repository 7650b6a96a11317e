//! What a deployment shares with those that are nested in it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use base::budget::Budget;
use base::source::Span;
use base::value::{SharedStr, StandIns};
use rustc_hash::{FxBuildHasher, FxHashMap};
use secrets::{SecureTexts, Securing};

use crate::Inputs;
use crate::assumptions::Assumptions;
use crate::context::Context;
use crate::expression::{self, Expr, SyntaxError};
use crate::links::Links;
use crate::stand_ins::fill_holes;
use crate::watch::Watch;

const USUAL_EXPRESSIONS: usize = 100;

type Parsed = Rc<Result<Expr, SyntaxError>>;

pub struct Session {
    pub context: Context,
    pub budget: Budget,
    pub links: Links,
    pub rules: Option<crate::Rules>,
    pub watch: Option<Rc<Watch>>,
    /// For the holes in the expressions of a template that Terraform put together.
    pub stand_ins: StandIns,
    /// By their text: templates repeat the same expressions, and loops evaluate them again and again.
    parsed: RefCell<FxHashMap<SharedStr, Parsed>>,
    pub assumptions: Assumptions,
    secure_texts: Rc<SecureTexts>,
    serial: Cell<u32>,
}

impl Session {
    pub fn new(context: Context, inputs: &Inputs) -> Session {
        Session {
            context,
            budget: Budget::default(),
            links: Links::new(inputs.library.clone()),
            rules: inputs.rules,
            watch: inputs.watch.clone(),
            stand_ins: StandIns::default(),
            parsed: RefCell::new(FxHashMap::with_capacity_and_hasher(USUAL_EXPRESSIONS, FxBuildHasher)),
            assumptions: Assumptions::default(),
            secure_texts: inputs.secure_texts.clone(),
            serial: Cell::new(0),
        }
    }

    /// For the values that are made at `place`.
    pub fn securing<'a>(&'a self, place: &'a Span) -> Securing<'a> {
        Securing { texts: &self.secure_texts, budget: &self.budget, place, on_replacing: None }
    }

    pub fn parse(&self, text: &SharedStr) -> Parsed {
        let parse = || {
            let mut parsed = expression::parse(text.clone());
            if let Some(expr) = parsed.as_mut().ok().filter(|_| !self.stand_ins.is_empty()) {
                fill_holes(expr, &self.stand_ins);
            }
            Rc::new(parsed)
        };
        self.parsed.borrow_mut().entry(text.clone()).or_insert_with(parse).clone()
    }

    /// Tells one `newGuid()` from the next.
    pub fn next_serial(&self) -> u32 {
        self.serial.replace(self.serial.get() + 1)
    }
}
