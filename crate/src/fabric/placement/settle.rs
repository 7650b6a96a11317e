//! Gives each partition of a service the replicas that it lacks, and moves those that must move.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::queue::Queue;
use super::spread::Choice;
use super::{Loads, Meter, Partition, Terms};
use crate::sorting::Sorting;

pub struct Settler<'a> {
    terms: &'a Terms<'a>,
    loads: &'a mut Loads,
    queue: Queue<'a>,
    /// Whether replicas also move to restore a soft rule.
    mends: bool,
    meter: Meter<'a>,
}

impl<'a> Settler<'a> {
    pub fn new(terms: &'a Terms, loads: &'a mut Loads, seed: Option<u32>, mends: bool, meter: Meter<'a>) -> Self {
        Settler { queue: Queue::new(terms, loads, seed), terms, loads, mends, meter }
    }

    pub fn settle(&mut self, before: &Partition) -> Partition {
        let service = self.terms.service;
        let work = 32 * before.nodes.len().max(self.terms.wanted.min(self.queue.nodes().len()));
        if !self.meter.allows(work.saturating_mul(1 + service.placement.demands.len())) || self.is_at_rest(before) {
            return before.clone();
        }
        self.loads.remove(service, before);
        self.queue.update(self.loads, &before.nodes);
        let after = self.arrange(before);
        self.loads.add(service, &after);
        self.queue.update(self.loads, &after.nodes);
        after
    }

    fn is_at_rest(&self, partition: &Partition) -> bool {
        let Terms { cluster, service, spread, wanted, .. } = self.terms;
        let is_led =
            !service.is_stateful() || partition.primary.is_some_and(|node| self.terms.affinity_allows(node, true));
        let is_whole = partition.nodes.len() == *wanted && partition.nodes.iter().all(|&node| self.terms.allows(node));
        let keeps_rules = || {
            !self.meter.allows(2 * cluster.topology.arcs.len())
                || spread.broken(&cluster.topology.flow_of(partition.nodes.iter().copied())).is_empty()
        };
        !partition.has_quorum() || (is_led && is_whole && (!self.mends || keeps_rules()))
    }

    fn arrange(&self, before: &Partition) -> Partition {
        let terms = self.terms;
        // The primary comes first: it is the last of those held to move, and the first of the strays.
        let secondaries = before.nodes.iter().copied().filter(|&node| Some(node) != before.primary);
        let (held, strays): (Vec<usize>, Vec<usize>) =
            before.primary.into_iter().chain(secondaries).partition(|&node| terms.allows(node));
        let open = self.open_beside(&held);
        let (mut nodes, mut primary) = match terms.service {
            service if service.is_everywhere() => ([&held, &*open].concat(), None),
            service if service.is_stateful() => self.with_primary(&held, &open, before.primary),
            _ => (self.extend(&held, 0, &open).nodes, None),
        };
        if nodes.len() + strays.len() < terms.least {
            nodes = held;
            primary = primary.filter(|primary| nodes.contains(primary));
        }
        // A replica on a forbidden node is only ever moved. With -1 it is dropped, once each eligible node has its own.
        let missing = terms.wanted.saturating_sub(nodes.len());
        let staying =
            if terms.service.is_everywhere() && missing > 0 { strays.len() } else { missing.min(strays.len()) };
        nodes.extend(&strays[strays.len() - staying..]);
        if terms.service.is_stateful() {
            // Failover promotes a secondary whether or not its node has room.
            primary = primary.or(before.primary.filter(|old| nodes.contains(old))).or(nodes.first().copied());
        }
        nodes.order();
        Partition { nodes, primary, awaited: Vec::new() }
    }

    /// The queue, less the nodes that are taken; or, if instances may share a node, each node as often as it has room.
    fn open_beside(&self, held: &[usize]) -> Cow<'_, [usize]> {
        let (queue, terms) = (self.queue.nodes(), self.terms);
        if held.is_empty() && !terms.shares_nodes() {
            return Cow::Borrowed(queue);
        }
        let mut taken = vec![0; terms.cluster.nodes.len()];
        held.iter().for_each(|&node| taken[node] += 1);
        let room = |node: usize| self.loads.room(&terms.service.placement.demands, node, false);
        let rounds = if terms.shares_nodes() { terms.wanted } else { 1 };
        let mut open = Vec::new();
        for round in (0..rounds).take_while(|_| self.meter.allows(4 * taken.len() + 64)) {
            open.extend(queue.iter().filter(|&&node| taken[node] <= round && (round == 0 || round < room(node))));
        }
        Cow::Owned(open)
    }

    /// Those held stay unless a rule is broken that moving mends. The first `fixed` of them stay even then.
    fn extend(&self, held: &[usize], fixed: usize, open: &[usize]) -> Choice {
        let (spread, meter) = (&self.terms.spread, self.meter);
        let first_choices =
            &open[..if self.terms.shares_nodes() { open.len() } else { self.queue.first_choices(open) }];
        let without_last_resorts = (first_choices.len() < open.len())
            .then(|| spread.choose(held, held.len(), first_choices, meter))
            .flatten()
            .filter(|choice| self.is_perfect(choice));
        let staying = without_last_resorts.or_else(|| spread.choose(held, held.len(), open, meter));
        let may_move = held.len() > fixed && staying.as_ref().is_none_or(|choice| self.mends && choice.concessions > 0);
        let moving = may_move.then(|| spread.choose(held, fixed, open, meter)).flatten();
        let unmended = || Choice { nodes: held.to_vec(), concessions: usize::MAX };
        // The last of equals wins.
        moving.into_iter().chain(staying).max_by_key(Choice::merit).unwrap_or_else(unmended)
    }

    fn is_perfect(&self, choice: &Choice) -> bool {
        choice.nodes.len() == self.terms.wanted && choice.concessions == 0
    }

    /// The nodes of a stateful partition, and its primary if one of them may be that.
    fn with_primary(&self, held: &[usize], open: &[usize], old: Option<usize>) -> (Vec<usize>, Option<usize>) {
        let (terms, demands) = (self.terms, &self.terms.service.placement.demands);
        if let Some(old) = old.filter(|&old| terms.allows(old) && terms.affinity_allows(old, true)) {
            return (self.extend(held, 1, open).nodes, Some(old));
        }
        let may_lead = |&node: &usize| {
            terms.is_preferred(node) && terms.affinity_allows(node, true) && self.loads.room(demands, node, true) > 0
        };
        let is_held: FxHashSet<usize> = held.iter().copied().collect();
        let rank = |&node: &usize| {
            (!is_held.contains(&node), self.loads.strain(demands, node, true).0, self.loads.primaries(node))
        };
        let free = self.extend(held, 0, open);
        let leader = free.nodes.iter().copied().filter(may_lead).min_by_key(rank);
        if (leader.is_some() && self.is_perfect(&free)) || held.len() == terms.wanted {
            return (free.nodes, leader);
        }

        // The primary is chosen first, and the rest around it. Nodes in one cell with the same room are alike for that.
        let others = terms.service.placement.eligible.ones().filter(|node| !is_held.contains(node));
        let mut candidates: Vec<usize> = others.filter(|&node| terms.allows(node) && may_lead(&node)).collect();
        candidates.order_by_key(|node| (self.queue.has(*node), rank(node)));
        let mut tried = FxHashSet::default();
        candidates.retain(|&node| tried.insert((terms.cluster.topology.cell(node), self.queue.has(node))));
        let (bar, fallback) = (free.merit(), if held.is_empty() { Vec::new() } else { free.nodes.clone() });
        let mut best = leader.map(|leader| (free, leader));
        for candidate in candidates.into_iter().take_while(|_| self.meter.allows(8 * terms.cluster.nodes.len())) {
            // Only a node that is too small for a secondary can add to what was found without it.
            if best
                .as_ref()
                .is_some_and(|(best, _)| self.is_perfect(best) || self.queue.has(candidate) && best.merit() >= bar)
            {
                break;
            }
            let rest: Vec<usize> = open.iter().copied().filter(|&node| node != candidate).collect();
            let choice = self.extend(&[&[candidate], held].concat(), 1, &rest);
            if choice.concessions != usize::MAX && best.as_ref().is_none_or(|(best, _)| choice.merit() > best.merit()) {
                best = Some((choice, candidate));
            }
        }
        best.map_or((fallback, None), |(choice, leader)| (choice.nodes, Some(leader)))
    }
}
