//! The nodes that have room for a service's next replica, the best first.

use std::cell::Cell;
use std::cmp::Reverse;

use base::sorting::Sorting;

use super::{Loads, Terms};

const MOST_INSERTIONS: usize = 500;

/// Lower is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Away from the parent, or into a buffer: used only if there is no other way.
    is_last_resort: bool,
    /// Filling the roomiest nodes first leaves enough different nodes for the last partition.
    room: Reverse<usize>,
    percent_full: u64,
    replicas: usize,
    tie: (u32, usize),
}

pub struct Queue<'a> {
    terms: &'a Terms<'a>,
    seed: Option<u32>,
    pub nodes: Vec<usize>,
    /// For each of the cluster's nodes, its rank if it is in the queue.
    ranks: Vec<Option<Rank>>,
    /// Whether a node that the service may use has at any time lacked room for one of its replicas.
    pub has_met_full_node: Cell<bool>,
}

impl<'a> Queue<'a> {
    pub fn new(terms: &'a Terms, loads: &Loads, seed: Option<u32>) -> Queue<'a> {
        let mut queue =
            Queue { terms, seed, nodes: Vec::new(), ranks: Vec::new(), has_met_full_node: Cell::new(false) };
        queue.ranks = (0..terms.cluster.nodes.len()).map(|node| queue.rank(loads, node)).collect();
        queue.nodes = (0..queue.ranks.len()).filter(|&node| queue.ranks[node].is_some()).collect();
        queue.nodes.order_by(|&left, &right| queue.ranks[left].cmp(&queue.ranks[right]));
        queue
    }

    pub fn has(&self, node: usize) -> bool {
        self.ranks[node].is_some()
    }

    /// How many of these nodes, which are in the queue's order, come before the last resorts.
    pub fn first_choices(&self, nodes: &[usize]) -> usize {
        nodes.partition_point(|&node| self.ranks[node].is_some_and(|rank| !rank.is_last_resort))
    }

    /// To be called when the loads of these nodes have changed.
    pub fn update(&mut self, loads: &Loads, nodes: &[usize]) {
        // Each insertion shifts the queue, so for many nodes sorting afresh is cheaper.
        if nodes.len() > MOST_INSERTIONS {
            let afresh = Queue::new(self.terms, loads, self.seed);
            afresh.has_met_full_node.update(|has_met| has_met || self.has_met_full_node.get());
            *self = afresh;
            return;
        }
        for &node in nodes {
            if let Some(old) = self.ranks[node] {
                self.nodes.remove(self.position(old));
            }
            self.ranks[node] = self.rank(loads, node);
            if let Some(new) = self.ranks[node] {
                self.nodes.insert(self.position(new), node);
            }
        }
    }

    fn position(&self, rank: Rank) -> usize {
        self.nodes.partition_point(|&node| self.ranks[node] < Some(rank))
    }

    fn rank(&self, loads: &Loads, node: usize) -> Option<Rank> {
        let terms = self.terms;
        terms.allows(node).then_some(())?;
        let (demands, is_primary) = (&terms.service.placement.demands, terms.has_only_primaries());
        let room = loads.room(demands, node, is_primary);
        if room == 0 || (terms.service.is_stateful() && loads.lack(demands, node, true).is_some()) {
            self.has_met_full_node.set(true);
        }
        (room > 0).then_some(())?;
        let (enters_buffer, percent_full) = loads.strain(demands, node, is_primary);
        let shuffled = self.seed.map_or(0, |seed| (seed ^ node as u32).wrapping_mul(0x9e37_79b1).rotate_left(7));
        Some(Rank {
            is_last_resort: enters_buffer || !terms.is_beside_parent(node),
            room: Reverse(room.min(terms.service.partition_count)),
            percent_full,
            replicas: loads.replicas[node],
            tie: (shuffled, node),
        })
    }
}
