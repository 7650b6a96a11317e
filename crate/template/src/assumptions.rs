//! The resource group and the subscription are assumed until the options give them.

use std::cell::{Cell, RefCell};

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::value::{Hole, Piece, Value};
use rustc_hash::FxHashSet;

/// Which of the assumed values are unknown in a run.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Hidden {
    #[default]
    Nothing,
    NameAndLocation,
    All,
}

#[derive(Default)]
pub struct Assumptions {
    pub hidden: Cell<Hidden>,
    /// Where evaluation fails whatever the assumed values are, although it has read one on the way.
    pub certain_failures: RefCell<FxHashSet<Span>>,
    stand_ins: RefCell<Vec<(Hole, Value)>>,
}

impl Assumptions {
    /// Gives the hole, and keeps the assumed value that it stands for.
    pub fn hide(&self, hole: Hole, assumed: Value) -> Value {
        let mut stand_ins = self.stand_ins.borrow_mut();
        if stand_ins.iter().all(|(known, _)| *known != hole) {
            stand_ins.push((hole.clone(), assumed));
        }
        hole.into()
    }

    /// Puts the assumed values back into a text.
    pub fn reveal(&self, value: &mut Value) {
        let stand_ins = self.stand_ins.borrow();
        let is_affected = self.hidden.get() != Hidden::Nothing && !value.is_known() && !value.has_secret();
        let Some(text) = is_affected.then(|| value.as_text()).flatten() else { return };
        let assumed = |hole: &Hole| stand_ins.iter().find(|(known, _)| known == hole)?.1.as_str();
        let pieces = text.pieces().iter().map(|piece| match piece {
            Piece::Known(known) => Some(known.as_str()),
            Piece::Hole(hole) => assumed(hole),
        });
        if let Some(whole) = pieces.collect::<Option<String>>() {
            *value = whole.into();
        }
    }

    pub fn may_excuse(&self, error: &Diagnostic) -> bool {
        error.place().is_none_or(|place| !self.certain_failures.borrow().contains(place))
    }
}
