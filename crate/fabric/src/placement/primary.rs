//! Which node may have a partition's primary, and which secondary takes over from a lost one.

use super::{Loads, Partition, Terms};

/// In all of these, `loads` are without the partition's own.
impl Terms<'_> {
    /// Whether a primary that is on the node may stay there. It is not moved back to a preferred domain.
    pub fn suits_primary(&self, loads: &Loads, node: usize) -> bool {
        self.allows(node)
            && self.affinity_allows(node, true)
            && loads.room(&self.service.placement.demands, node, true) > 0
    }

    /// Whether the node may be given the primary.
    pub fn may_lead(&self, loads: &Loads, node: usize) -> bool {
        self.is_preferred(node) && self.suits_primary(loads, node)
    }

    /// Lower is better.
    pub fn rank_as_primary(&self, loads: &Loads, node: usize) -> (bool, usize) {
        (loads.strain(&self.service.placement.demands, node, true).0, loads.primaries[node])
    }

    /// Whether the primary is where it was, or else in any domain that is preferred.
    pub fn honours_preferred_domain(&self, origin: &Partition, layout: &Partition) -> bool {
        layout.primary == origin.primary || layout.primary.is_none_or(|node| self.is_preferred(node))
    }

    /// Failover promotes a secondary whether or not its node suits, but the best one.
    pub fn successor(&self, loads: &Loads, partition: &Partition) -> Option<usize> {
        partition.nodes.iter().copied().min_by_key(|&node| {
            let lacks_room = loads.room(&self.service.placement.demands, node, true) == 0;
            (!self.suits_primary(loads, node), lacks_room, !self.is_preferred(node), self.rank_as_primary(loads, node))
        })
    }
}
