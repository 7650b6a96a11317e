//! The dependency graph, by Azure's own matching rules, and the order that follows from it.

mod ambiguous;
mod cycles;
pub mod fixes;
mod index;
mod matching;
mod not_found;
pub mod spelling;
mod unmatched;

pub use index::Index;

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use self::matching::{Links, Matcher, Proposal};
use super::evaluate::{Evaluator, Frame, Read};
use super::expand::Expansion;
use super::faults::{MatchingStep, Stage};
use super::model::{Edge, Resource, Rule};
use super::naming::{explain_edge, titled};
use super::{api_version, codes};
use crate::diagnostic::Diagnostic;
use crate::graph::Graph;
use crate::limits;

/// The budget's charge for one edge.
const EDGE_COST: usize = 64;

pub struct Order {
    pub index: Index,
    pub waves: Vec<Vec<usize>>,
    pub cycles: Vec<Vec<usize>>,
}

impl Order {
    /// Every resource that is deployed: wave by wave, and then those that a cycle holds up.
    pub fn sequence(&self, resources: &[Resource]) -> Vec<usize> {
        let mut sequence = self.waves.concat();
        let mut is_left: Vec<bool> = resources.iter().map(|resource| !resource.is_skipped()).collect();
        sequence.iter().for_each(|&index| is_left[index] = false);
        sequence.extend((0..resources.len()).filter(|&index| is_left[index]));
        sequence
    }
}

/// Fills in each resource's edges.
pub fn resolve(evaluator: &Evaluator, expansion: &mut Expansion, output_reads: &[Read]) -> Order {
    let index = Index::new(&expansion.resources, expansion.listed, evaluator.template.is_symbolic);
    let matcher = Matcher {
        evaluator,
        index: &index,
        resources: &expansion.resources,
        listed: expansion.listed,
        proposals: RefCell::default(),
    };
    let links = matcher.link_all(&expansion.mentions);
    let read_by_outputs = matcher.link_outputs(output_reads);
    check_duplicates(evaluator, &index, &expansion.resources);
    check_inline_children(&matcher, &links);
    let proposals = matcher.proposals.into_inner();
    skip_unread_existing(&mut expansion.resources, links.iter().chain([&read_by_outputs]));

    let matcher = Matcher {
        evaluator,
        index: &index,
        resources: &expansion.resources,
        listed: expansion.listed,
        proposals: RefCell::default(),
    };
    let edges: Vec<_> = (0..links.len()).map(|source| step_over_skipped(source, &matcher, &links)).collect();
    let resources = &mut expansion.resources;

    for (resource, (edges, is_complete)) in resources.iter_mut().zip(edges) {
        resource.edges = edges;
        resource.has_hidden_edges = !is_complete;
    }

    let graph = graph_of(resources, |_, _| true);
    let waves = graph.waves(|node| !resources[node].is_skipped());
    let cycles = graph.cycles();
    let outside_reads: Vec<_> = links.iter().map(|links| links.first_outside_read).collect();
    cycles::report(evaluator, resources, &cycles, &outside_reads);
    withdraw_closing_fixes(&proposals, &links, resources, evaluator);
    // What a cycle holds up has that error already.
    waves.iter().flatten().for_each(|&source| ambiguous::report(source, evaluator, resources));
    Order { index, waves, cycles }
}

pub fn graph_of(resources: &[Resource], counts: impl Fn(&Resource, &Edge) -> bool) -> Graph {
    let edges = resources
        .iter()
        .enumerate()
        .flat_map(|(source, resource)| resource.edges.iter().map(move |edge| (source, resource, edge)));
    Graph::new(
        resources.len(),
        edges.filter(|(_, resource, edge)| counts(resource, edge)).map(|(source, _, edge)| (source, edge.target)),
    )
}

/// Drops each fix whose new wait would close a cycle, for any member of the loops concerned.
fn withdraw_closing_fixes(proposals: &[Proposal], links: &[Links], resources: &[Resource], evaluator: &Evaluator) {
    let is_fellow = |left: usize, right: usize| resources[left].node.span == resources[right].node.span;
    let mut tried = FxHashSet::default();
    let is_new = |each: &&Proposal| {
        tried.insert((each.fix.title.clone(), &resources[each.source].node.span, &resources[each.target].node.span))
    };
    for Proposal { source, target, fix } in proposals.iter().filter(is_new).take(limits::DIAGNOSTICS) {
        let mut is_awaited: Vec<bool> = (0..resources.len()).map(|index| is_fellow(index, *target)).collect();
        let mut waiting: Vec<usize> = (0..resources.len()).filter(|&index| is_awaited[index]).collect();
        while let Some(next) = waiting.pop() {
            let is_affordable =
                evaluator.session.budget.spend(links[next].edges.len(), &resources[next].node.span).is_ok();
            if is_fellow(next, *source) || !is_affordable {
                evaluator.faults.withdraw(fix);
                break;
            }
            let targets = links[next].edges.iter().map(|edge| edge.target);
            waiting.extend(targets.filter(|&further| !std::mem::replace(&mut is_awaited[further], true)));
        }
    }
}

fn check_duplicates(evaluator: &Evaluator, index: &Index, resources: &[Resource]) {
    let counts_skipped = evaluator.request.is_older_than(api_version::SKIPPED_DUPLICATES);
    for (position, resource) in resources.iter().enumerate() {
        let twins = index.twins(position);
        let mut counted =
            twins.iter().map(|&twin| &resources[twin]).filter(|twin| counts_skipped || twin.condition == Some(true));
        let Some((first, second)) = counted.next().zip(counted.next()).filter(|_| twins[0] == position) else {
            continue;
        };
        let fault = Diagnostic::error(codes::DUPLICATE_RESOURCE, format!("{} is declared twice", titled(resource)))
            .with_resource(first.id.text());
        let fault = match first.node.span == second.node.span && first.member.is_some() {
            true => fault
                .with_label(first.name_span(), "members of the loop get the same name; build it with `copyIndex()`"),
            false => fault
                .with_label(second.name_span(), "this has the same type and name, in any letter case")
                .with_label(first.name_span(), "as this").with_note(if first.is_existing || second.is_existing {
    "What the template deploys need not be `existing` too: remove that one, and use the other's symbolic name."
} else {
    "Rename or remove one, or give them opposite conditions. To update a resource later, declare it again in a nested deployment."
}),
        };
        evaluator.faults.add(
            Stage::Matching { resource: position, step: MatchingStep::Duplicate },
            first.doubt.or(&second.doubt).soften(fault),
        );
    }
}

fn check_inline_children(matcher: &Matcher, links: &[Links]) {
    let (evaluator, resources) = (matcher.evaluator, matcher.resources);
    for (position, (child, links)) in
        resources.iter().zip(links).enumerate().filter(|(_, (_, links))| links.is_complete && links.missing.is_empty())
    {
        let Some((target, parent)) = child.written_in.map(|parent| (parent, &resources[parent])) else { continue };
        let parent_key = parent.id.key();
        if links.edges.iter().all(|edge| resources[edge.target].id.key() != parent_key) {
            let message = format!("{} is written inside {}, but does not depend on it", titled(child), titled(parent));
            let fix = fixes::add_dependency(child, parent, evaluator.authoring(), resources);
            matcher.proposals.borrow_mut().extend(fix.clone().map(|fix| Proposal { source: position, target, fix }));
            let fault = Diagnostic::error(codes::INLINE_CHILD_WITHOUT_PARENT, message)
                .with_label(child.name_span(), "nesting alone orders nothing; `dependsOn` must name the parent")
                .with_resource(child.id.text())
                .with_fixes(fix);
            evaluator.faults.add(Stage::Matching { resource: position, step: MatchingStep::DependsOn }, fault);
        }
    }
}

/// Azure fetches an `existing` resource only if something names it.
fn skip_unread_existing<'a>(resources: &mut [Resource], links: impl Iterator<Item = &'a Links>) {
    let mut is_read = vec![false; resources.len()];
    for edge in links.flat_map(|links| &links.edges).filter(|edge| edge.cause.rule != Rule::Ancestor) {
        // A symbol names its own resource, not that one's twin.
        let target = &resources[edge.target];
        is_read[edge.target] |= edge.cause.rule != Rule::Symbol
            || target.member.is_some()
            || target.symbol.as_ref() == Some(&edge.cause.text);
    }
    for (resource, _) in
        resources.iter_mut().zip(is_read).filter(|(resource, is_read)| resource.is_existing && !is_read)
    {
        resource.condition = Some(false);
    }
}

/// The edges of `source`, with each skipped target replaced by what that waits for, and whether they are all there are.
fn step_over_skipped(source: usize, matcher: &Matcher, links: &[Links]) -> (Vec<Edge>, bool) {
    let (resources, evaluator) = (matcher.resources, matcher.evaluator);
    let resource = &resources[source];
    let (mut edges, mut is_complete) = (Vec::new(), true);
    let is_stepped_over = |node: usize| resources[node].is_skipped() || matcher.index.is_stepped_over(node, resources);
    if is_stepped_over(source) {
        return (edges, is_complete);
    }
    let at = |entry: usize| Frame {
        doubt: &resource.doubt,
        resource: Some(&resource.id),
        ..Frame::new(&resource.node, Stage::Edges { resource: source, entry })
    };
    let is_read_job =
        |edge: &Edge| edge.job().is_some() && edge.cause.rule != Rule::Ancestor && !resources[edge.target].is_skipped();
    let mut is_visited = vec![false; resources.len()];
    // Azure keys its graph by id, so a resource also gets the dependencies of a skipped twin.
    let own = matcher.index.twins(source).iter().filter(|&&twin| twin == source || resources[twin].is_skipped());
    let mut waiting: Vec<(usize, Option<Edge>)> = own.rev().map(|&twin| (twin, None)).collect();
    while let Some((node, reached_by)) = waiting.pop() {
        if let Some(edge) = reached_by.as_ref().filter(|edge| !is_stepped_over(node) || is_read_job(edge)) {
            if node == source && edge.job().is_none() {
                report_self_dependency(
                    source,
                    edge,
                    matcher,
                    at(if edge.cause.function.is_some() { usize::MAX } else { edge.cause.span.range().start }),
                );
            } else {
                edges.push(edge.clone());
            }
            continue;
        }
        if std::mem::replace(&mut is_visited[node], true) {
            continue;
        }

        is_complete &= links[node].is_complete && links[node].missing.is_empty();
        let own_entry = reached_by.as_ref().map(|edge| edge.cause.span.range().start);
        links[node]
            .missing
            .iter()
            .for_each(|(entry, fault)| evaluator.report(fault.clone(), at(own_entry.unwrap_or(*entry))));
        if evaluator.session.budget.spend(EDGE_COST * links[node].edges.len(), &resource.node.span).is_err() {
            break;
        }
        // Reading the child of an `existing` resource does not make Azure fetch that resource.
        let counts = |next: &&Edge| next.cause.rule != Rule::Ancestor || !is_stepped_over(next.target);
        waiting.extend(links[node].edges.iter().rev().filter(counts).map(|next| {
            let edge = match &reached_by {
                None => next.clone(),
                Some(first) => Edge {
                    target: next.target,
                    cause: first.cause.clone(),
                    through: Some(next.cause.clone()),
                    is_sure: first.is_sure && next.is_sure,
                },
            };
            (next.target, Some(edge))
        }));
    }
    (edges, is_complete)
}

fn report_self_dependency(source: usize, edge: &Edge, matcher: &Matcher, frame: Frame) {
    if matcher.evaluator.faults.has(&edge.cause.span, codes::SELF_DEPENDENCY) {
        return;
    }
    let resources = matcher.resources;
    let mut fault =
        Diagnostic::error(codes::SELF_DEPENDENCY, format!("{} waits for itself", titled(&resources[source])))
            .with_label(&edge.cause.span, explain_edge(edge, resources))
            .with_fixes(fixes::narrow(
                source,
                &edge.cause,
                |target| target != source,
                matcher.evaluator.authoring(),
                resources,
            ))
            .with_fixes(fixes::remove_entry(source, &edge.cause, resources).filter(|_| edge.cause.matches.len() == 1));
    if edge.cause.function.is_some() {
        fault = fault.with_note(cycles::READ_RULE);
    }
    if let Some(through) = &edge.through {
        fault = fault.with_label(&through.span, "this is the wait that is taken over");
    }
    if !edge.is_sure {
        fault = cycles::as_unsure(fault);
    }
    matcher.evaluator.report(fault, frame);
}
