//! A text that matches no resource for sure: whether unknowns could make it match.

use base::diagnostic::Diagnostic;
use base::value::Text;
use base::wording::quoted;

use super::matching::{Links, Matcher, Mention};
use crate::codes;
use crate::model::{MatchedBy, Resource};
use crate::naming::titled;
use crate::resource_id::Target;

/// The budget's charge for comparing a text with one resource.
pub const COMPARISON_COST: usize = 128;

impl Matcher<'_> {
    /// The text matches nothing for sure. It is an error only if no values of the unknowns would make it match.
    pub(super) fn link_unmatched(&self, mention: &Mention, links: &mut Links) {
        if mention.source.is_some_and(|source| self.resources[source].dropped.is_some()) {
            return;
        }
        let others: Vec<usize> = match mention.text.is_known() {
            true => self.index.partly_unknown.clone(),
            false => (0..self.resources.len()).collect(),
        };
        let is_affordable = self.job.session.budget.spend(COMPARISON_COST * others.len(), mention.span).is_ok();
        if self.job.template.is_fragment || !is_affordable {
            links.is_complete = false;
            return;
        }
        let is_other = |&other: &usize| other < self.listed && Some(other) != mention.source;
        let is_likely = |&other: &usize| self.is_likely(mention, &self.resources[other]);
        let likely: Vec<usize> = others.iter().copied().filter(is_other).filter(is_likely).collect();
        let is_one_declaration = |&first: &usize| {
            likely.iter().all(|&other| self.resources[other].shares_declaration(&self.resources[first]))
        };
        // A wholly unknown id may well be that of a resource elsewhere.
        let is_own = mention.read.is_none() || mention.text.has_known_part();
        if likely.first().is_some_and(is_one_declaration) && is_own {
            return self.add(mention, MatchedBy::OnlyCandidate, likely, links);
        }
        if likely.is_empty() && !others.iter().any(|&other| self.is_possible(mention, &self.resources[other])) {
            return self.report_unmatched(mention, links);
        }
        links.is_complete = false;
        let source = mention.source.map(|source| &self.resources[source]);
        if let Some(source) = source.filter(|source| mention.read.is_none() && !source.is_skipped()) {
            let message = format!("a dependency of {} hangs on an unknown value", titled(source));
            let label = format!("this is {}, so no edge is drawn for it", quoted(mention.text));
            let note = Diagnostic::note(codes::DEPENDENCY_UNKNOWN, message).with_label(mention.span, label);
            self.job.diagnostics.advise(note);
        }
    }

    /// Whether they can be the same with no slash in any unknown.
    fn is_likely(&self, mention: &Mention, resource: &Resource) -> bool {
        let fit = |left: &[Text], right: &[Text]| {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left.may_be_same_name(right))
        };
        match &mention.target {
            Target::Bare(name) if self.job.template.is_symbolic => {
                resource.symbol.as_ref().is_some_and(|symbol| symbol.equals(name) != Some(false))
            }
            Target::Bare(name) => resource.short_name().may_be_same_name(name),
            Target::Short(id) => fit(&id.path, resource.id.own_path()) || fit(&id.path, &resource.id.path),
            Target::Full(id) => {
                fit(&id.path, &resource.id.path) && id.container().may_be_same_name(resource.id.container())
            }
            Target::Malformed => false,
        }
    }

    /// Whether they can be the same at all.
    fn is_possible(&self, mention: &Mention, resource: &Resource) -> bool {
        let is_by_form = matches!(mention.target, Target::Malformed)
            || self.job.template.is_symbolic && matches!(mention.target, Target::Bare(_));
        if mention.text.is_known() && (is_by_form || resource.id.path.iter().all(Text::is_known)) {
            return false;
        }
        let whole = match &mention.target {
            Target::Short(id) | Target::Full(id) => Text::join(&id.path, "/"),
            _ => mention.text.clone(),
        };
        let by_path = [resource.id.text(), Text::join(resource.id.own_path(), "/"), Text::join(&resource.id.path, "/")];
        let is_bare = matches!(mention.target, Target::Bare(_));
        let by_loop = resource.member.iter().map(|member| &member.of.name).filter(|_| is_bare);
        self.is_likely(mention, resource)
            || by_path.iter().chain(by_loop).any(|spelling| spelling.may_be_same_name(&whole))
    }
}
