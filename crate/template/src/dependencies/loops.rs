//! The dependencies that come with loops: of one batch for the one before, and through a loop of no members.

use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::graph::Graph;
use base::value::Text;
use base::wording::quoted;
use rustc_hash::FxHashSet;

use super::matching::{Links, Matcher, Mention};
use crate::codes;
use crate::expand::Mentions;
use crate::model::{MatchedBy, Resource};
use crate::resource_id::{Key, Target};
use crate::stages::{MatchingStep, Stage};

impl Matcher<'_> {
    pub(super) fn link_previous_batch(&self, source: usize, links: &mut Links) {
        let resource = &self.resources[source];
        let Some(member) = resource.member.as_ref().filter(|_| resource.written_in.is_none()) else { return };
        let Some((size, index)) = member.of.batch_size.zip(member.index.as_int()) else { return };
        let batch = |other: &Resource| {
            let fellow = other.member.as_ref().filter(|other| Rc::ptr_eq(&other.of, &member.of))?;
            Some(fellow.index.as_int()? / size as i64)
        };
        let wanted = index / size as i64 - 1;
        let before = &self.resources[..source];
        let start = before.iter().rposition(|other| batch(other).is_none_or(|batch| batch < wanted));
        let nearby = &before[start.map_or(0, |at| at + 1)..];
        for other in nearby.iter().filter(|other| batch(other) == Some(wanted) && other.written_in.is_none()) {
            // Azure writes these as ids without a scope, so they match namesakes in other scopes too.
            let text = other.symbol.clone().unwrap_or_else(|| Text::join(other.id.own_path(), "/"));
            let mention = Mention::entry(source, &member.of.span, &text);
            if let Some((_, found)) = self.index.find(&mention.target, false, self.resources) {
                self.add(&mention, MatchedBy::SerialBatch, found, links);
            }
        }
    }

    /// Azure matches an empty loop's `dependsOn` only if something depends on the loop.
    pub(super) fn link_empty_loops(&self, mentions: &[Mentions], links: &mut [Links]) {
        let entries: Vec<_> = mentions.iter().map(|mentions| &mentions.depends_on).collect();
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
        let mut pending: Vec<(usize, usize)> = links.iter().enumerate().rev().flat_map(reached).collect();
        let (mut origins, mut edges) = (vec![None; links.len()], Vec::new());
        while let Some((origin, source)) = pending.pop() {
            if origins[source].is_none() {
                origins[source] = Some(origin);
                self.link_entries(source, origin, entries[source - self.listed], &mut links[source]);
                // Here too, resources that differ only in scope count as one.
                let mut seen = FxHashSet::default();
                links[source].edges.retain(|edge| {
                    edge.target >= self.listed || seen.insert(Key::of(self.resources[edge.target].id.own_path()))
                });
                pending.extend(reached((origin, &links[source])));
                edges.extend(empty_targets(&links[source]).into_iter().map(|target| (source, target)));
            }
        }
        for members in Graph::new(if edges.is_empty() { 0 } else { links.len() }, edges).cycles() {
            let first = &self.resources[members[0]];
            let message = format!("the empty loop {} depends on itself", quoted(&first.name));
            let error = Diagnostic::error(codes::EMPTY_LOOP_CYCLE, message)
                .with_label(first.name_span(), "Azure follows this loop's `dependsOn` without end");
            let stage = Stage::Matching { resource: origins[members[0]].unwrap_or(0), step: MatchingStep::Reads };
            self.job.diagnostics.add(stage, error);
        }
    }
}
