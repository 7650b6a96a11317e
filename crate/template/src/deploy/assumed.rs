//! An error must not be due to the assumed resource group and subscription, and must not be excused by them either.
//! So a template that fails is tried again with them unknown.

use base::diagnostic::Diagnostic;
use base::source::Span;
use rustc_hash::FxHashSet;

use super::Rehearsal;
use crate::assumptions::Hidden;
use crate::codes;
use crate::doubt::Doubt;
use crate::request::Request;
use crate::session::Session;
use crate::structure::TemplateFile;

pub fn rehearse_checking_assumptions(
    session: &Session,
    file: &TemplateFile,
    request: &Request,
    request_errors: Vec<Diagnostic>,
) -> Rehearsal {
    let spent_before = session.budget.spent();
    // The runs do the same work, so it is charged once.
    let run = |hidden: Hidden| {
        session.budget.rewind_to(spent_before);
        session.assumptions.hidden.set(hidden);
        let rehearsal = super::rehearse(session, file, request, request_errors.clone(), None);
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
    let is_gone = |diagnostic: &&Diagnostic| {
        diagnostic.is_error() && diagnostic.place().is_some_and(|place| !lasting.contains(place))
    };
    // No group's name or location is empty or holds a slash, as an unknown might.
    let excuse = |diagnostic: &Diagnostic| match diagnostic.code {
        codes::SEGMENT_COUNT => diagnostic.clone(),
        _ => Doubt::assumed_group(&session.context).soften(diagnostic.clone()),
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
