//! All the rules that bind one service, on the cluster as it stands.

use fixedbitset::FixedBitSet;

use super::Partition;
use super::spread::Spread;
use crate::model::{Cluster, PolicyKind, Service};

pub struct Terms<'a> {
    pub cluster: &'a Cluster,
    pub service: &'a Service,
    pub spread: Spread<'a>,
    /// The replicas that each partition asks for.
    pub wanted: usize,
    /// `NonPartiallyPlace`: a partition gets this many replicas or no new one.
    pub least: usize,
    /// The service to which it has affinity.
    pub parent: Option<&'a Service>,
    /// Whether it may run beyond its parent's nodes.
    may_leave_parent: bool,
    /// The nodes of its preferred primary domain, which binds as long as one of them is up.
    preferred: Option<FixedBitSet>,
}

impl<'a> Terms<'a> {
    pub fn new(cluster: &'a Cluster, service: &'a Service) -> Terms<'a> {
        let (placement, wanted) = (&service.placement, service.wanted());
        let parent = placement.parent.map(|parent| &cluster.services[parent]);
        let parent = parent.filter(|parent| parent.placement.is_created() && !service.is_everywhere());
        // A child with the larger count is free once it is beside every replica of its parent.
        let may_leave_parent = parent.is_none_or(|parent| match parent.placement.partitions.as_slice() {
            [only] if !parent.is_everywhere() && wanted > parent.wanted() => {
                only.nodes.iter().all(|&node| placement.eligible.contains(node))
            }
            _ => false,
        });
        let constraint = placement.constraint.as_ref();
        let preferred = constraint
            .filter(|constraint| constraint.restricts_primary())
            .map(|constraint| cluster.matching(constraint, true).nodes)
            .filter(|nodes| nodes.ones().any(|node| cluster.nodes[node].is_up));
        let is_all_or_nothing = constraint.is_some_and(|constraint| constraint.option("PlacePolicy") == Some('N'));
        let least = if is_all_or_nothing { wanted.min(cluster.up_nodes().count()) } else { 0 };
        let spread = Spread::new(cluster, service);
        Terms { cluster, service, spread, wanted, least, parent, may_leave_parent, preferred }
    }

    /// Affinity to a service with several partitions is not supported: no node is beside it.
    fn parent_partition(&self) -> Option<&'a Partition> {
        if let [only] = self.parent?.placement.partitions.as_slice() { Some(only) } else { None }
    }

    pub fn is_beside_parent(&self, node: usize) -> bool {
        self.parent.is_none() || self.parent_partition().is_some_and(|parent| parent.holds(node))
    }

    pub fn affinity_allows(&self, node: usize, is_primary: bool) -> bool {
        let is_aligned = is_primary && self.service.affinity.as_ref().is_some_and(|affinity| affinity.aligns_primaries);
        let leader = self.parent_partition().and_then(|parent| parent.primary).filter(|_| is_aligned);
        (self.may_leave_parent || self.is_beside_parent(node)) && leader.is_none_or(|leader| leader == node)
    }

    pub fn is_preferred(&self, node: usize) -> bool {
        self.preferred.as_ref().is_none_or(|preferred| preferred.contains(node))
    }

    /// Whether a replica may be on the node, capacity and domains aside.
    pub fn allows(&self, node: usize) -> bool {
        self.service.placement.eligible.contains(node) && self.affinity_allows(node, false)
    }

    pub fn shares_nodes(&self) -> bool {
        let service = self.service;
        service.has_policy(PolicyKind::MultipleInstancesOnNode) && !service.is_stateful() && !service.is_everywhere()
    }

    /// With a target of one there are only primaries.
    pub fn has_only_primaries(&self) -> bool {
        self.service.is_stateful() && self.wanted == 1
    }
}
