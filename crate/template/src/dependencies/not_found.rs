//! A text that matches no resource whatever the unknowns are: what is wrong with it, and what it may have meant.

use base::diagnostic::{Diagnostic, Fix};
use base::source::Span;
use base::tree::{Content, Node};
use base::value::{Text, same_ignoring_case};
use base::wording::{closest, quoted};

use super::matching::{Links, Matcher, Mention, Missing};
use super::unmatched::COMPARISON_COST;
use crate::model::Resource;
use crate::naming::titled;
use crate::resource_id::{Key, ResourceId, Target};
use crate::stages::Stage;
use crate::{codes, dependency_fixes};

impl Matcher<'_> {
    pub(super) fn report_unmatched(&self, mention: &Mention, links: &mut Links) {
        if let (Target::Short(_) | Target::Full(_), Some(source), None) =
            (&mention.target, mention.source, mention.read)
        {
            return links.missing.push(Missing::Id { source, span: mention.span.clone(), text: mention.text.clone() });
        }
        let (stage, error) = match &mention.target {
            Target::Short(_) | Target::Full(_) if mention.source.is_some() => {
                let advice =
                    "add the api-version of its type as the second argument, as in `reference(…, '2023-01-01')`";
                return self.report_no_version(mention, "this resource is not in the template", advice);
            }
            _ if !self.is_worth_wording(mention.span) => return links.is_complete = false,
            Target::Malformed => {
                let stage =
                    mention.source.map_or(Stage::Outputs, |resource| Stage::Mentions { resource, is_name: false });
                (stage, self.malformed(mention))
            }
            Target::Bare(name) => (mention.matching_stage(), self.name_not_found(mention, name)),
            Target::Short(id) | Target::Full(id) => (Stage::ReadTargets, self.id_not_found(mention, id)),
        };
        links.is_complete = false;
        self.report(mention, stage, error);
    }

    /// None if it is told already.
    pub(super) fn describe_missing(&self, missing: &Missing) -> Option<Diagnostic> {
        match missing {
            Missing::Namesake(error) => Some((**error).clone()),
            Missing::Id { source, span, text } => {
                let mention = Mention::entry(*source, span, text);
                let (Target::Short(id) | Target::Full(id)) = &mention.target else { return None };
                self.is_worth_wording(span).then(|| self.id_not_found(&mention, id))
            }
        }
    }

    /// The search for what was meant goes through all resources, so the members of a loop do not repeat it.
    fn is_worth_wording(&self, span: &Span) -> bool {
        !self.job.diagnostics.has_error_at(span)
            && self.job.session.budget.spend(COMPARISON_COST * self.listed, span).is_ok()
    }

    fn malformed(&self, mention: &Mention) -> Diagnostic {
        let (key, text) = (mention.text.key(), quoted(mention.text));
        let is_parent = |other: &Resource| {
            mention.source.is_some_and(|source| dependency_fixes::is_ancestor(other, &self.resources[source]))
        };
        let is_namesake = |other: &Resource| other.name.key() == key;
        let namesake = self
            .find_other(mention, |other| is_namesake(other) && is_parent(other))
            .or_else(|| self.find_other(mention, is_namesake));
        let label = match namesake {
            Some(other) => format!("this is the full name of {}, not its id", titled(&self.resources[other])),
            None => "an id goes `Namespace/type/name`, with a type before each name".to_owned(),
        };
        let message = format!("{text} has a slash, so Azure reads it as a resource id, and it is none");
        Diagnostic::error(codes::MALFORMED_RESOURCE_ID, message)
            .with_label(mention.span, label)
            .with_fixes(namesake.and_then(|other| self.by_id(mention, other)))
    }

    fn id_not_found(&self, mention: &Mention, id: &ResourceId) -> Diagnostic {
        let message = format!("{} is not in the template", quoted(Text::join(&id.path, "/")));
        let error = Diagnostic::error(codes::DEPENDENCY_NOT_FOUND, message);
        let name = id.path.last().unwrap_or(mention.text);
        let (path, whole, last) = (Key::of(&id.path), mention.text.key(), name.key());
        let types = |path: &[Text]| Key::of(path.iter().skip(1).step_by(2));
        let is_of_type = |other: &Resource| types(other.id.own_path()) == types(&id.path);
        let of_type = self.resources[..self.listed].iter().filter(|other| is_of_type(other));
        let near =
            name.as_str().and_then(|name| closest(name, of_type.filter_map(|other| other.short_name().as_str())));
        let likeliest_first: [&dyn Fn(&Resource) -> bool; 4] = [
            &|other| Key::of(other.id.own_path()) == path,
            &|other| other.name.key() == whole || other.short_name().key() == last && is_of_type(other),
            &|other| other.short_name().key() == last,
            &|other| near.is_some() && other.short_name().as_str() == near && is_of_type(other),
        ];
        let meant = likeliest_first.into_iter().find_map(|is_it| self.find_other(mention, is_it));
        let Some((index, other)) = meant.map(|index| (index, &self.resources[index])) else {
            return self.not_here(error, mention, name);
        };
        let label = match Key::of(other.id.own_path()) == path {
            true if other.id.own_path().len() < other.id.path.len() => {
                format!("{} extends another resource, and that is part of its id", titled(other))
            }
            true => format!("this points into {}, but {} is in {}", place_of(id), titled(other), place_of(&other.id)),
            false => format!("did you mean {}?", quoted(Text::join(other.id.own_path(), "/"))),
        };
        error.with_label(mention.span, label).with_fixes(self.by_id(mention, index))
    }

    fn name_not_found(&self, mention: &Mention, name: &Text) -> Diagnostic {
        let is_symbolic = self.job.template.is_symbolic;
        let kind = if is_symbolic { "symbolic name" } else { "name" };
        let message = format!("no resource in the template has the {kind} {}", quoted(name));
        let error = Diagnostic::error(codes::DEPENDENCY_NOT_FOUND, message);
        let others =
            (0..self.listed).filter(|&other| Some(other) != mention.source).map(|other| &self.resources[other]);
        let loops = others.clone().filter_map(|other| {
            other.member.as_ref().filter(|_| mention.read.is_none() && !is_symbolic)?.of.name.as_str()
        });
        let namesake = others.clone().find(|other| other.name.key() == name.key());
        let by_name = namesake.and_then(|other| other.symbol.as_ref()?.as_str());
        let names = others.filter_map(|other| self.bare_name(other)).chain(loops);
        let Some(meant) = by_name.or_else(|| closest(name.as_str()?, names)) else {
            return self.not_here(error, mention, name);
        };

        let matches =
            self.index.find(&Target::Bare(meant.into()), true, self.resources).map_or(Vec::new(), |(_, found)| found);
        let is_literal = self.entry_of(mention).is_some_and(|entry| matches!(entry.content, Content::Leaf(_)));
        let fix = match matches[..] {
            [only] if !is_literal => self.by_id(mention, only),
            _ => {
                let fix = name.as_str().filter(|_| is_literal).map(|typed| Fix::rename(mention.span, typed, meant));
                matches.iter().fold(fix, |fix, &target| self.propose(mention, target, fix))
            }
        };
        error.with_label(mention.span, format!("did you mean {}?", quoted(meant))).with_fixes(fix)
    }

    /// For a text that resembles nothing in the template.
    fn not_here(&self, error: Diagnostic, mention: &Mention, name: &Text) -> Diagnostic {
        let declares_it = |other: &Resource| {
            let nested = other.node.get("properties").and_then(|properties| properties.get("template"));
            let inside = nested.into_iter().flat_map(|template| template.items_of("resources"));
            let mut names = inside.filter_map(|inner| inner.get("name"));
            let written = self.entry_of(mention).and_then(Node::as_str).unwrap_or_default();
            names.any(|own: &Node| own.as_str().is_some_and(|own| name.is(own) || same_ignoring_case(own, written)))
        };
        if let Some(holder) = self.find_other(mention, declares_it) {
            let title = titled(&self.resources[holder]);
            let label = format!("that is inside {title}, and only the deployment as a whole can be named");
            return error.with_label(mention.span, label).with_fixes(self.by_id(mention, holder));
        }
        let label = match mention.read {
            Some(_) => "to read a resource from elsewhere, give its `resourceId()` and its api-version",
            None if self.job.request.callers.is_empty() => {
                "`dependsOn` names only resources of this template; one that exists already needs no entry"
            }
            None => {
                "`dependsOn` names only resources of this template; to depend on one of the parent's, put the entry on the nested deployment"
            }
        };
        let removal =
            mention.source.and_then(|source| dependency_fixes::remove_unmatched(&self.resources[source], mention.span));
        error.with_label(mention.span, label).with_fixes(removal)
    }

    fn entry_of(&self, mention: &Mention) -> Option<&Node> {
        self.resources[mention.source?].node.items_of("dependsOn").iter().find(|entry| entry.span == *mention.span)
    }

    fn bare_name<'r>(&self, resource: &'r Resource) -> Option<&'r str> {
        if self.job.template.is_symbolic { resource.symbol.as_ref()?.as_str() } else { resource.short_name().as_str() }
    }

    fn find_other(&self, mention: &Mention, is_it: impl Fn(&Resource) -> bool) -> Option<usize> {
        (0..self.listed).find(|&other| Some(other) != mention.source && is_it(&self.resources[other]))
    }

    fn by_id(&self, mention: &Mention, target: usize) -> Option<Fix> {
        let source = mention.source.filter(|_| mention.read.is_none())?;
        self.propose(mention, target, dependency_fixes::replace_entry(source, mention.span, target, self.listing()))
    }
}

fn place_of(id: &ResourceId) -> String {
    match id.container().segments().as_slice() {
        [_, subscription] => format!("the subscription {}", quoted(subscription)),
        [_, subscription, _, group] => {
            format!("the group {} of the subscription {}", quoted(group), quoted(subscription))
        }
        _ => "the tenant".to_owned(),
    }
}
