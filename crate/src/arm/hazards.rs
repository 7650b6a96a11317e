//! Faults in the order that Azure's validation lets through.

use std::cell::LazyCell;
use std::rc::Rc;

use super::codes;
use super::dependencies::{Order, fixes, graph_of};
use super::evaluate::Evaluator;
use super::model::{Cause, Resource, Rule};
use super::naming::{all_titled, titled};
use crate::diagnostic::{Diagnostic, Severity};
use crate::graph::Reach;
use crate::wording::quoted;

pub const BARE_NAME_RULE: &str =
    "A `dependsOn` entry without a slash matches every resource whose last name segment equals it, children included.";

pub fn check(evaluator: &Evaluator, resources: &[Resource], order: &Order) {
    let mut waves = vec![None; resources.len()];
    order
        .waves
        .iter()
        .enumerate()
        .for_each(|(number, wave)| wave.iter().for_each(|&index| waves[index] = Some(number)));
    let reach = LazyCell::new(|| graph_of(resources, |_, _| true).reach(&order.waves));
    let hazards = Hazards { evaluator, resources, order, waves, reach: &|| &reach };
    // What a cycle holds up has that error already.
    for &index in order.waves.iter().flatten() {
        hazards.ambiguous_dependencies(index);
        hazards.missing_parent_dependency(index).into_iter().for_each(|hazard| evaluator.faults.advise(hazard));
    }
}

/// Whether a bare name matched resources of more than one declaration and id.
pub fn is_ambiguous(cause: &Cause, resources: &[Resource]) -> bool {
    let mut deployed = cause.matches.iter().map(|&index| &resources[index]).filter(|resource| !resource.is_skipped());
    let is_in_named_loop =
        |resource: &Resource| resource.member.as_ref().is_some_and(|member| member.of.name.key() == cause.text.key());
    let differs = |first: &Resource, other: &Resource| {
        other.id.key() != first.id.key() && !(is_in_named_loop(first) && is_in_named_loop(other))
    };
    cause.rule == Rule::Name
        && cause.function.is_none()
        && deployed.next().is_some_and(|first| deployed.any(|other| differs(first, other)))
}

struct Hazards<'a> {
    evaluator: &'a Evaluator<'a>,
    resources: &'a [Resource],
    order: &'a Order,
    waves: Vec<Option<usize>>,
    reach: &'a dyn Fn() -> &'a Reach,
}

impl Hazards<'_> {
    /// A bare `dependsOn` name that matches several resources. Azure waits for all of them.
    fn ambiguous_dependencies(&self, source: usize) {
        let resource = &self.resources[source];
        for edges in resource.edges.chunk_by(|left, right| Rc::ptr_eq(&left.cause, &right.cause)) {
            let cause = &edges[0].cause;
            if !is_ambiguous(cause, self.resources)
                || self.evaluator.faults.has_error_at(&cause.span)
                || self.evaluator.faults.has(&cause.span, codes::AMBIGUOUS_DEPENDENCY)
            {
                continue;
            }
            let message =
                format!("the bare name {} matches {}", quoted(&cause.text), all_titled(&cause.matches, self.resources));
            let hazard = Diagnostic::warning(codes::AMBIGUOUS_DEPENDENCY, message)
                .with_label(&cause.span, format!("so {} waits for all of them", titled(resource)))
                .with_note(BARE_NAME_RULE)
                .with_resource(resource.id.text())
                .with_fixes(fixes::narrow(source, cause, |_| true, self.evaluator, self.resources));
            self.evaluator.faults.advise(hazard);
        }
    }

    /// A child or an extension that does not wait for its nearest declared ancestor.
    fn missing_parent_dependency(&self, index: usize) -> Option<Diagnostic> {
        let child = Some(&self.resources[index]).filter(|child| !child.is_existing && child.written_in.is_none())?;
        let is_declared = |&other: &usize| !self.resources[other].is_skipped() && !self.resources[other].is_existing;
        let twins: Vec<usize> = child
            .id
            .ancestors(true)
            .map(|id| self.order.index.with_id(&id))
            .find(|twins| twins.iter().any(is_declared))?
            .to_vec();
        let parent_index = twins
            .iter()
            .copied()
            .find(is_declared)
            .filter(|&parent| self.resources[parent].doubt.is_sure() || !child.doubt.is_sure())?;
        if child.edges.iter().any(|edge| twins.contains(&edge.target))
            || self.evaluator.faults.has(child.name_span(), codes::MISSING_PARENT_DEPENDENCY)
        {
            return None;
        }
        let (parent, reach) = (&self.resources[parent_index], (self.reach)());
        let may_wait = |other: usize| twins.contains(&other) || self.order.has_hidden_edges[other];
        if self.order.has_hidden_edges[index] || reach.waited_for_by(index).any(may_wait) {
            return None;
        }
        let has_head_start = self.waves[index] > Some(self.waves[parent_index]?);
        let message = format!("{} does not wait for its parent, {}", titled(child), titled(parent));
        let note = match has_head_start {
            true => "The parent starts earlier, so this usually works; nothing makes sure of it.",
            false => "A first deployment can fail on this. A second one finds the parent there, which hides the fault.",
        };
        // If the parent waits for the child, one more edge would close a cycle.
        let can_wait = !reach.waited_for_by(parent_index).any(|other| other == index);
        Some(
            Diagnostic::new(
                if has_head_start { Severity::Note } else { Severity::Warning },
                codes::MISSING_PARENT_DEPENDENCY,
                message,
            )
            .with_label(child.name_span(), "a child's name alone orders nothing")
            .with_label(parent.name_span(), "this must exist first")
            .with_note(note)
            .with_azure_code("ParentResourceNotFound")
            .with_resource(child.id.text())
            .with_fixes(fixes::add_dependency(child, parent, self.evaluator, self.resources).filter(|_| can_wait)),
        )
    }
}
