//! From the texts in `dependsOn` and `reference()` to the resources that they mean.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::spelling::reads_index;
use super::{EDGE_COST, Index, fixes};
use crate::arm::codes;
use crate::arm::evaluate::{Evaluator, Frame, Read};
use crate::arm::expand::{self, Mentions};
use crate::arm::faults::{Doubt, MatchingStep, Stage};
use crate::arm::model::{Cause, Edge, Resource, Rule};
use crate::arm::naming::{all_titled, titled};
use crate::arm::resource_id::{Key, ResourceId, Target};
use crate::diagnostic::{Diagnostic, Fix};
use crate::graph::Graph;
use crate::source::Span;
use crate::value::{Text, Value};
use crate::wording::quoted;

/// What one resource names directly.
pub struct Links {
    pub edges: Vec<Edge>,
    /// Ids that are not in the template, by where they stand. Azure minds only if the resource, or one that waits for it, is deployed.
    pub missing: Vec<(usize, Diagnostic)>,
    /// False if some text could not be matched.
    pub is_complete: bool,
    /// Where it first reads a resource that is not deployed here.
    pub first_outside_read: Option<usize>,
}

pub struct Matcher<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub index: &'a Index,
    pub resources: &'a [Resource],
    pub listed: usize,
    /// The waits that fixes would add. One that would close a cycle is withdrawn once the graph is known.
    pub proposals: RefCell<Vec<Proposal>>,
}

pub struct Proposal {
    pub source: usize,
    pub target: usize,
    pub fix: Fix,
}

/// One text that names a resource.
pub(super) struct Mention<'a> {
    /// None in an output.
    pub source: Option<usize>,
    /// The resource with which Azure checks it: the source, or for an empty loop the first that waits for it.
    pub checked_with: Option<usize>,
    pub span: &'a Span,
    pub text: &'a Text,
    pub target: Target,
    pub read: Option<&'a Read>,
}

impl Mention<'_> {
    pub(super) fn matching_stage(&self) -> Stage {
        let step = if self.read.is_some() { MatchingStep::Reads } else { MatchingStep::DependsOn };
        self.checked_with.map_or(Stage::ReadTargets, |resource| Stage::Matching { resource, step })
    }
}

impl Links {
    fn new() -> Links {
        Links { edges: Vec::new(), missing: Vec::new(), is_complete: true, first_outside_read: None }
    }
}

impl Matcher<'_> {
    pub fn link_all(&self, mentions: &[Mentions]) -> Vec<Links> {
        let link = |(source, mentions): (usize, &Mentions)| {
            let mut links = Links::new();
            let written = self.resources[source].node.get("dependsOn");
            links.is_complete = source >= self.listed
                || written.is_none_or(|list| list.is_array() && list.items().len() == mentions.depends_on.len());
            self.link_entries(source, source, &mentions.depends_on, &mut links);
            self.link_previous_batch(source, &mut links);
            // With symbolic names, Azure looks only at the form of what a skipped resource reads.
            let is_ignored = self.evaluator.template.is_symbolic && self.resources[source].is_skipped();
            let reads = mentions
                .reads
                .iter()
                .filter(|read| !is_ignored || matches!(Target::parse(&read.target), Target::Malformed));
            reads.for_each(|read| self.link_read(Some(source), read, &mut links));
            links
        };
        let mut links: Vec<Links> = mentions.iter().enumerate().map(link).collect();
        self.link_empty_loops(&mut links);
        links
    }

    pub fn link_outputs(&self, reads: &[Read]) -> Links {
        let mut links = Links::new();
        reads.iter().for_each(|read| self.link_read(None, read, &mut links));
        links
    }

    /// Azure evaluates an empty loop's `dependsOn`, less entries with an index, and matches it only if something waits for the loop.
    fn link_empty_loops(&self, links: &mut [Links]) {
        let evaluate = |resource: &Resource| {
            let entries = resource.node.items_of("dependsOn").iter();
            let entries = entries.filter(|entry| !entry.as_str().is_some_and(reads_index));
            expand::depends_on(entries, self.evaluator, Frame::new(&resource.node, Stage::Syntax))
        };
        let entries: Vec<_> = self.resources[self.listed..].iter().map(evaluate).collect();
        for (source, entries) in (self.listed..).zip(&entries) {
            let malformed: Vec<_> =
                entries.iter().filter(|(_, text)| matches!(Target::parse(text), Target::Malformed)).cloned().collect();
            self.link_entries(source, source, &malformed, &mut Links::new());
        }
        let empty_targets = |links: &Links| {
            links.edges.iter().map(|edge| edge.target).filter(|&target| target >= self.listed).collect::<Vec<_>>()
        };
        // Each with the first resource that leads to it.
        let reached =
            |(origin, links): (usize, &Links)| empty_targets(links).into_iter().map(move |target| (origin, target));
        let mut waiting: Vec<(usize, usize)> = links.iter().enumerate().rev().flat_map(reached).collect();
        let (mut origins, mut waits) = (vec![None; links.len()], Vec::new());
        while let Some((origin, source)) = waiting.pop() {
            if origins[source].is_none() {
                origins[source] = Some(origin);
                self.link_entries(source, origin, &entries[source - self.listed], &mut links[source]);
                // Here too, resources that differ only in scope count as one.
                let mut seen = FxHashSet::default();
                links[source].edges.retain(|edge| {
                    edge.target >= self.listed || seen.insert(Key::of(self.resources[edge.target].id.own_path()))
                });
                waiting.extend(reached((origin, &links[source])));
                waits.extend(empty_targets(&links[source]).into_iter().map(|target| (source, target)));
            }
        }
        for members in Graph::new(if waits.is_empty() { 0 } else { links.len() }, waits).cycles() {
            let first = &self.resources[members[0]];
            let fault = Diagnostic::error(
                codes::EMPTY_LOOP_CYCLE,
                format!("the empty loop {} waits for itself", quoted(&first.name)),
            );
            let stage = Stage::Matching { resource: origins[members[0]].unwrap_or(0), step: MatchingStep::Reads };
            self.evaluator
                .faults
                .add(stage, fault.with_label(first.name_span(), "Azure follows this loop's `dependsOn` without end"));
        }
    }

    fn link_entries(&self, source: usize, checked_with: usize, entries: &[(Span, Text)], links: &mut Links) {
        for (span, text) in entries {
            let mention = Mention {
                source: Some(source),
                checked_with: Some(checked_with),
                span,
                text,
                target: Target::parse(text),
                read: None,
            };
            match self.index.find(&mention.target, true, self.resources) {
                Some((rule, found)) => self.add(&mention, rule, found, links),
                None => self.link_unmatched(&mention, links),
            }
        }
    }

    fn link_previous_batch(&self, source: usize, links: &mut Links) {
        let resource = &self.resources[source];
        let Some(member) = resource.member.as_ref().filter(|_| resource.written_in.is_none()) else { return };
        let Some((size, index)) = member.of.batch_size.zip(member.index.as_int()) else { return };
        let batch = |other: &Resource| {
            other
                .member
                .as_ref()
                .filter(|other| Rc::ptr_eq(&other.of, &member.of))?
                .index
                .as_int()
                .map(|index| index / size as i64)
        };
        let wanted = index / size as i64 - 1;
        let nearby =
            (0..source).rev().take_while(|&other| batch(&self.resources[other]).is_some_and(|batch| batch >= wanted));
        let mut previous: Vec<usize> = nearby
            .filter(|&other| {
                batch(&self.resources[other]) == Some(wanted) && self.resources[other].written_in.is_none()
            })
            .collect();
        previous.reverse();
        for other in previous {
            // Azure writes these as ids without a scope, so they match namesakes in other scopes too.
            let other = &self.resources[other];
            let text = other.symbol.clone().unwrap_or_else(|| Text::join(other.id.own_path(), "/"));
            let mention = Mention {
                source: Some(source),
                checked_with: Some(source),
                span: &member.of.span,
                text: &text,
                target: Target::parse(&text),
                read: None,
            };
            if let Some((_, found)) = self.index.find(&mention.target, false, self.resources) {
                self.add(&mention, Rule::SerialBatch, found, links);
            }
        }
    }

    fn link_read(&self, source: Option<usize>, read: &Read, links: &mut Links) {
        let mention = Mention {
            source,
            checked_with: source,
            span: &read.span,
            text: &read.target,
            target: Target::parse(&read.target),
            read: Some(read),
        };
        let found = self.index.find(&mention.target, read.is_collection, self.resources);
        let is_loop = |found: &[usize]| {
            self.resources[found[0]]
                .member
                .as_ref()
                .is_some_and(|member| member.of.symbol.as_deref() == read.target.as_str())
        };
        let is_deployed = |found: &[usize]| found.iter().any(|&target| !self.resources[target].is_skipped());
        match (found, &mention.target) {
            (Some((_, found)), _) if read.is_collection && is_loop(&found) => {
                self.add(&mention, Rule::Loop, found, links)
            }
            _ if read.is_collection && read.target.is_known() && !self.evaluator.template.is_fragment => {
                let message = format!(
                    "`references` needs the symbolic name of a looped resource, and {} is none",
                    quoted(&read.target)
                );
                self.report(
                    &mention,
                    mention.matching_stage(),
                    Diagnostic::error(codes::INVALID_ARGUMENT, message).with_label(&read.span, "it is read here"),
                );
            }
            (Some((_, found)), _) if self.index.count_ids(&found) > 1 => {
                let message = format!("{} could mean {}", quoted(&read.target), all_titled(&found, self.resources));
                let fault = Diagnostic::error(codes::AMBIGUOUS_REFERENCE, message)
                    .with_label(&read.span, "name one of them by its `resourceId()`");
                let others =
                    found.iter().filter(|&&target| Some(target) != source && !self.resources[target].is_skipped());
                let by_id = |&target: &usize| {
                    let fix = fixes::read_by_id(
                        &self.resources[source?],
                        &read.target_span,
                        &self.resources[target],
                        self.evaluator.authoring(),
                        self.resources,
                    );
                    self.propose(&mention, target, fix)
                };
                let fault = fault.with_fixes(others.take(fixes::MOST_CHOICES).filter_map(by_id));
                self.report(&mention, mention.matching_stage(), fault);
            }
            (Some((Rule::Name, _)), _) if read.has_api_version && !self.index.loop_members(&read.target).is_empty() => {
                let message =
                    format!("{} names both a resource and a loop, and Azure then finds neither", quoted(&read.target));
                let fault = Diagnostic::error(codes::DEPENDENCY_NOT_FOUND, message)
                    .with_label(&read.span, "rename the loop, or use `resourceId()`");
                links.missing.push((usize::MAX, fault));
            }
            (Some((rule, mut found)), _) if is_deployed(&found) => {
                found.retain(|&target| !read.has_api_version || !self.resources[target].is_skipped());
                self.add(&mention, rule, found, links);
                // A name that is read also waits for a loop of that name.
                let members = self.index.loop_members(&read.target);
                if rule == Rule::Name && !members.is_empty() {
                    self.add(&mention, Rule::Loop, members.to_vec(), links);
                }
            }
            (Some((_, found)), _) if read.has_api_version => {
                self.link_ancestor(&mention, &self.resources[found[0]].id, true, links)
            }
            (Some((_, found)), _) => {
                let skipped = &self.resources[found[0]];
                let advice = "read it only under the same condition, with `if()`; or, if it exists already, add its api-version as the second argument";
                self.report_no_version(&mention, &format!("{} is skipped", titled(skipped)), advice)
            }
            (None, Target::Full(id)) if read.has_api_version => self.link_ancestor(&mention, id, true, links),
            (None, Target::Short(id)) if read.has_api_version => self.link_ancestor(&mention, id, false, links),
            (None, _) if read.has_api_version && !read.target.is_known() => {}
            (None, _) => self.link_unmatched(&mention, links),
        }
    }

    /// Reading a child that is not deployed here waits for its nearest ancestor that is.
    fn link_ancestor(&self, mention: &Mention, id: &ResourceId, is_full: bool, links: &mut Links) {
        let find = |ancestor| {
            self.index.find(
                &if is_full { Target::Full(ancestor) } else { Target::Short(ancestor) },
                false,
                self.resources,
            )
        };
        let is_deployed = |(_, found): &(Rule, Vec<usize>)| !self.index.is_stepped_over(found[0], self.resources);
        if let Some((_, found)) = id.ancestors(false).filter_map(find).find(is_deployed) {
            self.add_as(mention, Rule::Ancestor, found, is_full.then_some(id), links);
        } else {
            links.first_outside_read.get_or_insert(mention.span.range().start);
        }
    }

    pub(super) fn report_no_version(&self, mention: &Mention, reason: &str, advice: &str) {
        let message = format!("`reference` needs an api-version here, because {reason}");
        self.report(
            mention,
            Stage::ReadTargets,
            Diagnostic::error(codes::REFERENCE_NEEDS_API_VERSION, message).with_label(mention.span, advice),
        );
    }

    /// Notes that `fix` makes the mention's resource wait for `target`.
    pub(super) fn propose(&self, mention: &Mention, target: usize, fix: Option<Fix>) -> Option<Fix> {
        let proposal = mention.source.zip(fix.clone()).map(|(source, fix)| Proposal { source, target, fix });
        self.proposals.borrow_mut().extend(proposal);
        fix
    }

    /// What a branch that may not be taken would do is not reported.
    pub(super) fn report(&self, mention: &Mention, stage: Stage, mut fault: Diagnostic) {
        let source = mention.source.map(|source| &self.resources[source]);
        let count = source
            .and_then(|source| source.member.as_ref())
            .map(|member| &member.of.count)
            .filter(|count| !matches!(count, Value::Int(_)));
        fault.resource = source.map(|source| source.id.text().to_string());
        if mention.read.is_none_or(|read| read.is_sure) {
            self.evaluator.faults.add(stage, count.map_or(Doubt::NONE, Doubt::count).soften(fault));
        }
    }

    pub(super) fn add(&self, mention: &Mention, rule: Rule, matches: Vec<usize>, links: &mut Links) {
        self.add_as(mention, rule, matches, None, links);
    }

    /// `read_id` is the resource that is read, where that is not the one matched.
    fn add_as(
        &self,
        mention: &Mention,
        rule: Rule,
        matches: Vec<usize>,
        read_id: Option<&ResourceId>,
        links: &mut Links,
    ) {
        if self.evaluator.session.budget.spend(EDGE_COST * matches.len(), mention.span).is_err() {
            return;
        }
        let job = mention
            .read
            .filter(|read| read.has_api_version)
            .map(|_| read_id.unwrap_or(&self.resources[matches[0]].id).text());
        let function = mention.read.map(|read| read.function.clone());
        let cause = Rc::new(Cause {
            source: mention.source,
            span: mention.span.clone(),
            text: mention.text.clone(),
            rule,
            matches,
            function,
            job,
        });
        let is_sure = rule != Rule::OnlyCandidate && mention.read.is_none_or(|read| read.is_sure);
        links.edges.extend(cause.matches.iter().map(|&target| Edge {
            target,
            cause: cause.clone(),
            through: None,
            is_sure,
        }));
    }
}
