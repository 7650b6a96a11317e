//! An error that Azure gave, pasted as a file, and what in the other files explains it.

use serde::Serialize;
use tsify::Tsify;

use crate::arm::model::Deployment;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::workspace::Options;

pub struct PastedError;

#[derive(Serialize, Tsify)]
pub struct Explanation {}

impl PastedError {
    pub fn read(_: &Span) -> Option<PastedError> {
        None
    }
}

pub fn explain(_: &[PastedError], _: &[Deployment], _: &Options, _: &mut [Diagnostic]) -> Vec<Explanation> {
    Vec::new()
}
