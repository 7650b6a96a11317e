//! A bare `dependsOn` name that matches several resources. Each becomes a dependency.

use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::wording::quoted;

use crate::drafts::Listing;
use crate::job::Job;
use crate::model::{Cause, MatchedBy, Resource};
use crate::naming::{all_titled, titled};
use crate::{codes, dependency_fixes};

pub const BARE_NAME_RULE: &str =
    "A `dependsOn` entry without a slash matches every resource whose last name segment equals it, children included.";

/// Whether a bare name matched resources of more than one declaration and id.
pub fn is_ambiguous(cause: &Cause, resources: &[Resource]) -> bool {
    let mut deployed = cause.matches.iter().map(|&index| &resources[index]).filter(|resource| !resource.is_skipped());
    let is_in_named_loop =
        |resource: &Resource| resource.member.as_ref().is_some_and(|member| member.of.name.key() == cause.text.key());
    let differs = |first: &Resource, other: &Resource| {
        other.id.key() != first.id.key() && !(is_in_named_loop(first) && is_in_named_loop(other))
    };
    cause.matched_by == MatchedBy::Name
        && cause.function.is_none()
        && deployed.next().is_some_and(|first| deployed.any(|other| differs(first, other)))
}

pub fn report(source: usize, job: &Job, listing: Listing) {
    let resources = listing.resources;
    let (resource, diagnostics) = (&resources[source], job.diagnostics);
    for edges in resource.edges.chunk_by(|left, right| Rc::ptr_eq(&left.cause, &right.cause)) {
        let cause = &edges[0].cause;
        if !is_ambiguous(cause, resources)
            || diagnostics.has_error_at(&cause.span)
            || diagnostics.has(&cause.span, codes::AMBIGUOUS_DEPENDENCY)
        {
            continue;
        }
        let matched = all_titled(&cause.matches, |index| &resources[index]);
        let message = format!("the bare name {} matches {matched}", quoted(&cause.text));
        let hazard = Diagnostic::warning(codes::AMBIGUOUS_DEPENDENCY, message)
            .with_label(&cause.span, format!("so {} depends on all of them", titled(resource)))
            .with_note(BARE_NAME_RULE)
            .with_resource(&resource.id)
            .with_fixes(dependency_fixes::narrow(source, cause, |_| true, listing));
        diagnostics.advise(hazard);
    }
}
