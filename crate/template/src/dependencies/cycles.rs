//! Explains each cycle edge by edge, and finds the resource that Azure's error would name.

use base::diagnostic::{Diagnostic, Severity};
use base::graph::Graph;
use base::sorting::Sorting;
use base::value::{SharedStr, Text};
use base::wording::{listed, quoted};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::ambiguous::{BARE_NAME_RULE, is_ambiguous};
use super::graph_of;
use super::matching::Matcher;
use crate::drafts::Listing;
use crate::frame::Frame;
use crate::job::Job;
use crate::model::{Edge, Resource};
use crate::naming::{explain_edge, titled};
use crate::stages::Stage;
use crate::{codes, dependency_fixes};

const READ_RULE: &str = "What is read must be deployed first. Build the value from names or `resourceId()`, or set it afterwards in a child resource or a nested deployment.";
const MOST_LABELS: usize = 100;
const MOST_REMOVALS: usize = 4;
const LONGEST_SHOWN_LOOP: usize = 12;

pub fn report(job: &Job, listing: Listing, cycles: &[Vec<usize>], outside_reads: &[Option<usize>]) {
    if cycles.is_empty() {
        return;
    }
    let resources = listing.resources;
    let is_sure = |source: &Resource, edge: &Edge| {
        edge.is_sure && source.doubt.is_sure() && resources[edge.target].doubt.is_sure()
    };
    let sure_members: FxHashSet<usize> = graph_of(resources, is_sure).cycles().into_iter().flatten().collect();
    let graph = graph_of(resources, |_, _| true);
    let named = named_by_azure(resources, outside_reads, is_sure);
    let mut cycles: Vec<&Vec<usize>> = cycles.iter().collect();
    cycles.order_by_key(|members| !named.as_ref().is_some_and(|(near, _)| members.contains(near)));
    for members in cycles {
        let named = named.as_ref().filter(|(near, _)| members.contains(near));
        let id = named.map_or_else(|| resources[members[0]].id.to_string(), |(_, id)| id.clone());
        let mut error =
            explain(members, named.map_or(members[0], |(near, _)| *near), &graph, listing).with_resource(id);
        if !members.iter().any(|member| sure_members.contains(member)) {
            error = as_unsure(error);
        }
        job.diagnostics.add(Stage::Cycles, error);
    }
}

pub fn report_self_dependency(source: usize, edge: &Edge, matcher: &Matcher, frame: Frame) {
    if matcher.job.diagnostics.has(&edge.cause.span, codes::SELF_DEPENDENCY) {
        return;
    }
    let resources = matcher.resources;
    let is_other = |target: usize| resources[target].id.key() != resources[source].id.key();
    let removal = dependency_fixes::remove_entry(source, &edge.cause, resources);
    let message = format!("{} depends on itself", titled(&resources[source]));
    let mut error = Diagnostic::error(codes::SELF_DEPENDENCY, message)
        .with_label(&edge.cause.span, explain_edge(edge, |index| &resources[index]))
        .with_fixes(dependency_fixes::narrow(source, &edge.cause, is_other, matcher.listing()))
        .with_fixes(removal.filter(|_| edge.cause.matches.len() == 1));
    if edge.cause.function.is_some() {
        error = error.with_note(READ_RULE);
    }
    if let Some(through) = &edge.through {
        error = error.with_label(&through.span, "this is the dependency that is taken over");
    }
    if !edge.is_sure {
        error = as_unsure(error);
    }
    matcher.job.report(error, frame);
}

fn as_unsure(error: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..error }
        .with_note("Whether this happens hangs on a value that is not known here.")
}

fn explain(members: &[usize], start: usize, graph: &Graph, listing: Listing) -> Diagnostic {
    let resources = listing.resources;
    let is_member = |resource: usize| members.binary_search(&resource).is_ok();
    let edges_of = |&source: &usize| resources[source].edges.iter().map(move |edge| (source, edge));
    let mut seen = FxHashSet::default();
    let is_new_in_cycle = |&(_, edge): &(usize, &Edge)| is_member(edge.target) && seen.insert(edge.cause.span.clone());
    let mut edges: Vec<(usize, &Edge)> = members.iter().flat_map(edges_of).filter(is_new_in_cycle).collect();
    // A name that matched more than its author meant is the likeliest culprit.
    edges.order_by_key(|(_, edge)| !is_ambiguous(&edge.cause, resources));
    edges.truncate(MOST_LABELS);

    let who = listed(members.iter().map(|&member| titled(&resources[member])));
    let complaint = if members.len() == 1 { "depends on itself" } else { "depend on each other" };
    let mut error = Diagnostic::error(codes::DEPENDENCY_CYCLE, format!("circular dependency: {who} {complaint}"));
    for (_, edge) in &edges {
        error = error.with_label(&edge.cause.span, explain_edge(edge, |index| &resources[index]));
    }
    for through in edges.iter().filter_map(|(_, edge)| edge.through.as_ref()) {
        error = error.with_label(&through.span, "this is a dependency that is taken over");
    }
    let walk = graph.shortest_loop(start);
    let steps = walk.iter().take(LONGEST_SHOWN_LOOP).map(|&step| quoted(resources[step].short_name()));
    let steps: Vec<String> = steps.chain((walk.len() > LONGEST_SHOWN_LOOP).then(|| "…".to_owned())).collect();
    let first = quoted(resources[start].short_name());
    error = error.with_note(format!("Each depends on the next: {} → {first}.", steps.join(" → ")));
    if edges.iter().any(|(_, edge)| edge.cause.function.is_some()) {
        error = error.with_note(READ_RULE);
    }

    let (ambiguous, plain): (Vec<_>, Vec<_>) =
        edges.into_iter().partition(|(_, edge)| is_ambiguous(&edge.cause, resources));
    if let Some((source, edge)) = ambiguous.first() {
        let fixes = dependency_fixes::narrow(*source, &edge.cause, |target| !is_member(target), listing);
        return error.with_note(BARE_NAME_RULE).with_fixes(fixes);
    }
    let removal = |(source, edge): (usize, &Edge)| dependency_fixes::remove_entry(source, &edge.cause, resources);
    error.with_fixes(plain.into_iter().filter_map(removal).take(MOST_REMOVALS))
}

/// Azure takes the edges in order, and searches depth-first along "is needed by" from each target in order of first
/// mention. It names the first node that it meets again. Gives a resource in that cycle, and the id named.
fn named_by_azure(
    resources: &[Resource],
    outside_reads: &[Option<usize>],
    counts: impl Fn(&Resource, &Edge) -> bool,
) -> Option<(usize, String)> {
    #[derive(Clone, PartialEq, Eq, Hash)]
    enum Node {
        Resource(usize),
        Job {
            id: SharedStr,
            target: usize,
        },
        /// The job that reads, for this resource, one that is not deployed here.
        OutsideJob(usize),
    }
    // Resource by resource, written edges come before those taken over from skipped ones. The jobs' own come last.
    let mut edges = Vec::new();
    for (source, resource) in resources.iter().enumerate() {
        if let Some(at) = outside_reads[source] {
            edges.push(((source, false, Some(at)), Node::OutsideJob(source), Node::Resource(source)));
        }
        for edge in resource.edges.iter().filter(|edge| counts(resource, edge)) {
            let read_at = edge.cause.function.as_ref().map(|_| edge.cause.span.range().start);
            // An empty loop's dependencies are filled in before that, in its place.
            let skipped = edge.through.as_ref().and_then(|through| through.source);
            let is_taken_over = skipped.is_some_and(|from| !resources[from].is_empty_loop());
            let rank = (edge.cause.source.unwrap_or(source), is_taken_over, read_at);
            let job = edge.job().map(|id| Node::Job { id: id.spelled(), target: edge.target });
            edges.extend(job.clone().map(|job| ((usize::MAX, false, None), Node::Resource(edge.target), job)));
            edges.push((rank, job.unwrap_or(Node::Resource(edge.target)), Node::Resource(source)));
        }
    }
    edges.order_by_key(|(rank, ..)| *rank);
    let mut needed_by: IndexMap<Node, Vec<Node>> = IndexMap::new();
    edges.into_iter().for_each(|(_, target, source)| needed_by.entry(target).or_default().push(source));

    let (mut is_on_path, mut next) = (vec![false; needed_by.len()], vec![0; needed_by.len()]);
    for start in 0..needed_by.len() {
        let mut path = vec![start];
        while let Some(&node) = path.last() {
            let dependent = needed_by[node].get(next[node]);
            is_on_path[node] = dependent.is_some();
            next[node] += 1;
            match dependent.map(|dependent| needed_by.get_full(dependent)) {
                None => drop(path.pop()),
                Some(None) => {}
                Some(Some((again, Node::Resource(resource), _))) if is_on_path[again] => {
                    return Some((*resource, resources[*resource].id.to_string()));
                }
                Some(Some((again, Node::Job { id, target }, _))) if is_on_path[again] => {
                    return Some((*target, Text::from(id).to_string()));
                }
                Some(Some((deeper, ..))) => path.push(deeper),
            }
        }
    }
    None
}
