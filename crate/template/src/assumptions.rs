//! The resource group and the subscription are assumed until the options give them. An error must not be due to that,
//! and must not be excused by it either. So a template that fails is tried again with them unknown.

use std::cell::{Cell, RefCell};

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::value::{Hole, Piece, Value};
use rustc_hash::FxHashSet;

use crate::deploy::{self, Rehearsal};
use crate::doubt::Doubt;
use crate::request::Request;
use crate::session::Session;
use crate::{TemplateFile, codes};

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
    certain_failures: RefCell<FxHashSet<Span>>,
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

    pub fn may_excuse(&self, fault: &Diagnostic) -> bool {
        fault.place().is_none_or(|place| !self.certain_failures.borrow().contains(place))
    }
}

pub fn rehearse_fairly(
    session: &Session,
    file: &TemplateFile,
    request: &Request,
    request_faults: Vec<Diagnostic>,
) -> Rehearsal {
    let spent_before = session.budget.spent();
    // The runs do the same work, so it is charged once.
    let run = |hidden: Hidden| {
        session.budget.rewind_to(spent_before);
        session.assumptions.hidden.set(hidden);
        let rehearsal = deploy::rehearse(session, file, request, request_faults.clone(), None);
        session.assumptions.hidden.set(Hidden::Nothing);
        rehearsal
    };
    let is_settled = || session.context.is_strict || session.budget.refusal().is_some();
    let mut assumed = run(Hidden::Nothing);
    let excused = places(&assumed, |note| note.code == codes::FAILS_WITH_ASSUMED_CONTEXT);
    if !excused.is_empty() && !is_settled() {
        let certain: FxHashSet<Span> =
            places(&run(Hidden::All), Diagnostic::is_error).intersection(&excused).cloned().collect();
        if !certain.is_empty() {
            session.assumptions.certain_failures.replace(certain);
            assumed = run(Hidden::Nothing);
        }
    }
    if is_settled() || !assumed.diagnostics.iter().any(Diagnostic::is_error) {
        return assumed;
    }
    let mut open = run(Hidden::NameAndLocation);
    let lasting = places(&open, Diagnostic::is_error);
    let is_gone = |fault: &&Diagnostic| fault.is_error() && fault.place().is_some_and(|place| !lasting.contains(place));
    // No group's name or location is empty or holds a slash, as an unknown might.
    let excuse = |fault: &Diagnostic| match fault.code {
        codes::SEGMENT_COUNT => fault.clone(),
        _ => Doubt::assumed_group(&session.context).soften(fault.clone()),
    };
    let gone: Vec<_> = assumed.diagnostics.iter().filter(is_gone).map(excuse).collect();
    if gone.iter().all(Diagnostic::is_error) {
        return assumed;
    }
    let gone_places: FxHashSet<_> = gone.iter().map(Diagnostic::place).collect();
    open.diagnostics.retain(|other| !gone_places.contains(&other.place()));
    open.diagnostics.extend(gone);
    open
}

fn places(rehearsal: &Rehearsal, is_wanted: impl Fn(&Diagnostic) -> bool) -> FxHashSet<Span> {
    rehearsal.diagnostics.iter().filter(|found| is_wanted(found)).filter_map(Diagnostic::place).cloned().collect()
}
