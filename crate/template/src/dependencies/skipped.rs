//! Resources that are not deployed: Azure steps over them, and hands their dependencies on.

use super::EDGE_COST;
use super::cycles::report_self_dependency;
use super::matching::{Links, Matcher, Missing};
use crate::frame::Frame;
use crate::model::{Edge, MatchedBy, Resource};
use crate::stages::Stage;

/// Azure fetches an `existing` resource only if something names it.
pub fn skip_unread_existing<'a>(resources: &mut [Resource], links: impl Iterator<Item = &'a Links>) {
    let mut is_read = vec![false; resources.len()];
    for edge in links.flat_map(|links| &links.edges).filter(|edge| edge.cause.matched_by != MatchedBy::Ancestor) {
        // A symbol names its own resource, not that one's twin.
        let target = &resources[edge.target];
        is_read[edge.target] |= edge.cause.matched_by != MatchedBy::Symbol
            || target.member.is_some()
            || target.symbol.as_ref() == Some(&edge.cause.text);
    }
    for (resource, is_read) in resources.iter_mut().zip(is_read) {
        if resource.is_existing && !is_read {
            resource.condition = Some(false);
        }
    }
}

/// The edges of `source`, with each skipped target replaced by its dependencies, and whether they are all there are.
pub fn step_over_skipped(source: usize, matcher: &Matcher, links: &[Links]) -> (Vec<Edge>, bool) {
    let (resources, job) = (matcher.resources, matcher.job);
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
    let is_read_job = |edge: &Edge| {
        edge.job().is_some() && edge.cause.matched_by != MatchedBy::Ancestor && !resources[edge.target].is_skipped()
    };
    let mut is_visited = vec![false; resources.len()];
    // Azure keys its graph by id, so a resource also gets the dependencies of a skipped twin.
    let own = matcher.index.twins(source).iter().filter(|&&twin| twin == source || resources[twin].is_skipped());
    let mut pending: Vec<(usize, Option<Edge>)> = own.rev().map(|&twin| (twin, None)).collect();
    while let Some((node, reached_by)) = pending.pop() {
        if let Some(edge) = reached_by.as_ref().filter(|edge| !is_stepped_over(node) || is_read_job(edge)) {
            if node == source && edge.job().is_none() {
                let entry = if edge.cause.function.is_some() { usize::MAX } else { edge.cause.span.range().start };
                report_self_dependency(source, edge, matcher, at(entry));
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
        for missing in &links[node].missing {
            let entry = if let Missing::Id { span, .. } = missing { span.range().start } else { usize::MAX };
            if let Some(error) = matcher.describe_missing(missing) {
                job.report(error, at(own_entry.unwrap_or(entry)));
            }
        }
        if job.session.budget.spend(EDGE_COST * links[node].edges.len(), &resource.node.span).is_err() {
            break;
        }
        // Reading the child of an `existing` resource does not make Azure fetch that resource.
        let counts = |next: &&Edge| next.cause.matched_by != MatchedBy::Ancestor || !is_stepped_over(next.target);
        pending.extend(links[node].edges.iter().rev().filter(counts).map(|next| {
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
