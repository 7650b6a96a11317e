//! A text that matches no resource for sure: whether unknowns could make it match, and else what is wrong with it.

use super::fixes;
use super::matching::{Links, Matcher, Mention};
use crate::arm::codes;
use crate::arm::faults::Stage;
use crate::arm::model::{Resource, Rule};
use crate::arm::naming::titled;
use crate::arm::resource_id::Target;
use crate::diagnostic::{Diagnostic, Fix};
use crate::syntax::json;
use crate::value::Text;
use crate::wording::{closest, quoted};

/// The budget's charge for comparing a partly unknown text with one resource.
const COMPARISON_COST: usize = 256;

impl Matcher<'_> {
    /// The text matches nothing for sure. It is a fault only if no values of the unknowns would make it match.
    pub(super) fn link_unmatched(&self, mention: &Mention, links: &mut Links) {
        let is_affordable = self.evaluator.session.budget.spend(COMPARISON_COST * self.listed, mention.span).is_ok();
        if self.evaluator.template.is_fragment || !is_affordable {
            links.is_complete = false;
            return;
        }
        let likely: Vec<usize> = (0..self.listed)
            .filter(|&other| Some(other) != mention.source && self.is_likely(mention, &self.resources[other]))
            .collect();
        let is_one_declaration = |first: &usize| {
            likely.iter().all(|&other| self.resources[other].node.span == self.resources[*first].node.span)
        };
        // A wholly unknown id may well be that of a resource elsewhere.
        let is_own = mention.read.is_none() || mention.text.has_known_part();
        if likely.first().is_some_and(is_one_declaration) && is_own {
            return self.add(mention, Rule::OnlyCandidate, likely, links);
        }
        if likely.is_empty() && !self.resources.iter().any(|resource| self.is_possible(mention, resource)) {
            return self.report_unmatched(mention, links);
        }
        links.is_complete = false;
        if let Some(source) =
            mention.source.filter(|&source| mention.read.is_none() && !self.resources[source].is_skipped())
        {
            let note = Diagnostic::note(
                codes::DEPENDENCY_UNKNOWN,
                format!("what {} waits for hangs on an unknown value", titled(&self.resources[source])),
            );
            self.evaluator.faults.advise(
                note.with_label(mention.span, format!("this is {}, so no edge is drawn for it", quoted(mention.text))),
            );
        }
    }

    /// Whether they can be the same with no slash in any unknown.
    fn is_likely(&self, mention: &Mention, resource: &Resource) -> bool {
        let fit = |left: &[Text], right: &[Text]| {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left.may_be_same_name(right))
        };
        match &mention.target {
            Target::Bare(name) if self.evaluator.template.is_symbolic => {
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
            || self.evaluator.template.is_symbolic && matches!(mention.target, Target::Bare(_));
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

    fn report_unmatched(&self, mention: &Mention, links: &mut Links) {
        let (text, span) = (mention.text, mention.span);
        let key = text.key();
        let namesake =
            (0..self.listed).find(|&other| self.resources[other].name.key() == key && Some(other) != mention.source);
        let by_id = |other: usize| {
            fixes::replace_entry(
                mention.source.filter(|_| mention.read.is_none())?,
                span,
                other,
                self.evaluator.authoring(),
                self.resources,
            )
        };
        let (stage, fault) = match &mention.target {
            Target::Malformed => {
                let label = match namesake {
                    Some(other) => format!("this is the full name of {}, not its id", titled(&self.resources[other])),
                    None => "an id goes `Namespace/type/name`, with a type before each name".to_owned(),
                };
                let fault = Diagnostic::error(
                    codes::MALFORMED_RESOURCE_ID,
                    format!("{} has a slash, so Azure reads it as a resource id, and it is none", quoted(text)),
                );
                (
                    mention.source.map_or(Stage::Outputs, |resource| Stage::Mentions { resource, is_name: false }),
                    fault.with_label(span, label).with_fixes(namesake.and_then(by_id)),
                )
            }
            Target::Bare(name) => (mention.matching_stage(), self.name_not_found(mention, name)),
            _ if mention.read.is_some() && mention.source.is_some() => {
                return self.report_no_version(mention, "this resource is not in the template");
            }
            Target::Short(id) | Target::Full(id) => {
                let last = id.path.last().map(Text::key);
                let namesake = namesake.or_else(|| {
                    (0..self.listed).find(|&other| {
                        Some(self.resources[other].short_name().key()) == last && Some(other) != mention.source
                    })
                });
                let label = match namesake {
                    Some(other) => format!(
                        "{} has another id: {}",
                        titled(&self.resources[other]),
                        quoted(self.resources[other].id.text())
                    ),
                    None if mention.read.is_some() => {
                        "to read a resource from elsewhere, give its api-version too".to_owned()
                    }
                    None => "`dependsOn` names only resources of this template; one that exists already needs no entry"
                        .to_owned(),
                };
                let fault = Diagnostic::error(
                    codes::DEPENDENCY_NOT_FOUND,
                    format!("{} is not in the template", quoted(Text::join(&id.path, "/"))),
                );
                let fault = fault.with_label(span, label).with_fixes(namesake.and_then(by_id));
                if mention.read.is_none() {
                    return links.missing.push((span.range().start, fault));
                }
                (Stage::ReadTargets, fault)
            }
        };
        links.is_complete = false;
        self.report(mention, stage, fault);
    }

    fn name_not_found(&self, mention: &Mention, name: &Text) -> Diagnostic {
        let is_symbolic = self.evaluator.template.is_symbolic;
        let others =
            || (0..self.listed).filter(|&other| Some(other) != mention.source).map(|other| &self.resources[other]);
        let names = others()
            .filter_map(|other| if is_symbolic { other.symbol.as_ref() } else { Some(other.short_name()) }?.as_str());
        let by_name =
            others().find(|other| other.name.key() == name.key()).and_then(|other| other.symbol.as_ref()?.as_str());
        let meant = by_name.or_else(|| closest(name.as_str()?, names));
        let is_literal = json::string_at(mention.span).is_some_and(|written| Some(written.as_str()) == name.as_str());
        let fix = meant
            .filter(|_| is_literal)
            .map(|meant| Fix::replace(format!("Change it to {}", quoted(meant)), mention.span, json::spell(meant)));
        let label = meant.map_or("only resources of this same template can be named".to_owned(), |meant| {
            format!("did you mean {}?", quoted(meant))
        });
        let message = format!(
            "no resource in the template has the {} {}",
            if is_symbolic { "symbolic name" } else { "name" },
            quoted(name)
        );
        Diagnostic::error(codes::DEPENDENCY_NOT_FOUND, message).with_label(mention.span, label).with_fixes(fix)
    }
}
