//! What the sudden loss of any one domain would do to the running services.

use base::sorting::Sorting;
use indexmap::IndexMap;

use crate::model::topology::{Role, TOTAL};
use crate::model::{Cluster, Service};

/// From the mildest to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// A partition loses all its instances, and they start again elsewhere.
    Restart,
    /// It loses them all, and no other node can take one.
    Outage,
    QuorumLoss,
}

/// The harm that the loss of one domain does.
pub struct Loss {
    /// An arc of the topology.
    pub domain: usize,
    /// By service, the worst that befalls any of its partitions.
    pub fates: IndexMap<usize, Fate>,
}

/// The harmful ones only, in the topology's order.
pub fn losses(cluster: &Cluster) -> Vec<Loss> {
    let topology = &cluster.topology;
    let nodes = topology.flow_of(0..cluster.nodes.len());
    let is_fault_domain = |arc: usize| topology.arcs[arc].role == Role::FaultDomain;
    let has_fork = (0..nodes.len()).any(|arc| is_fault_domain(arc) && nodes[arc] < nodes[TOTAL]);
    // A level that only repeats the one above it, or that holds the whole cluster above a fork, is no domain to lose.
    let can_be_lost = |arc: usize| match topology.arcs[arc].role {
        Role::FaultDomain if has_fork => nodes[arc] < nodes[topology.above(arc)],
        Role::FaultDomain => topology.above(arc) == TOTAL,
        role => role == Role::UpgradeDomain,
    };

    let mut losses: Vec<Loss> = (0..nodes.len()).map(|domain| Loss { domain, fates: IndexMap::new() }).collect();
    for (index, service) in cluster.services.iter().enumerate().filter(|(_, service)| !service.is_preview) {
        let mut refuges = None;
        for partition in service.placement.partitions.iter().filter(|partition| partition.has_quorum()) {
            let mut domains: Vec<usize> =
                partition.nodes.iter().flat_map(|&node| topology.route(node)).copied().collect();
            domains.order();
            for held in domains.chunk_by(usize::eq).filter(|held| can_be_lost(held[0])) {
                let (domain, left) = (held[0], partition.nodes.len() - held.len());
                let fate = if service.is_stateful() && left < partition.quorum(service.min_replicas) {
                    Fate::QuorumLoss
                } else if left == 0 {
                    let refuges = refuges.get_or_insert_with(|| topology.flow_of(with_room(cluster, service)));
                    if refuges[TOTAL] > refuges[domain] { Fate::Restart } else { Fate::Outage }
                } else {
                    continue;
                };
                losses[domain].fates.insert(index, fate);
            }
        }
    }
    losses.retain(|loss| !loss.fates.is_empty());
    losses
}

fn with_room(cluster: &Cluster, service: &Service) -> impl Iterator<Item = usize> {
    let placement = &service.placement;
    placement.eligible.ones().filter(|&node| cluster.loads.room(&placement.demands, node, false) > 0)
}
