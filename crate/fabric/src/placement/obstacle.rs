//! What keeps a partition from being as it asks: from one more replica, from a move, or from an even spread.

use base::budget::Budget;
use base::wording::{counted, quoted};

use super::flow::{self, NO_PRICES};
use super::{Meter, Partition, Role, Rule, Terms};
use crate::model::loads::Demand;

/// Why no node takes a replica.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// Every eligible node has one of the partition's already.
    TooFewNodes,
    Affinity,
    PreferredDomain,
    Capacity(Demand),
    /// The nodes with room are in domains that have their share, and the other domains are full.
    FullDomains,
    Domains,
}

impl Terms<'_> {
    /// For a replica that is to join those on `others`, and is not to be on any node of `partition`.
    /// None if a node could take it.
    pub fn obstacle(&self, partition: &Partition, others: &[usize], is_primary: bool) -> Option<Obstacle> {
        let (placement, topology) = (&self.service.placement, &self.cluster.topology);
        let full = self.spread.full_domains(&topology.flow_of(others.iter().copied()));
        let has_share = |node: &usize| topology.route(*node).iter().any(|&arc| full.contains(arc));
        let lack = |node: &usize| self.cluster.loads.lack(&placement.demands, *node, is_primary);
        let free: Vec<usize> =
            placement.eligible.ones().filter(|&node| self.shares_nodes() || !partition.holds(node)).collect();
        let beside: Vec<usize> = free.iter().copied().filter(|&node| self.affinity_allows(node, is_primary)).collect();
        let allowed: Vec<usize> =
            beside.iter().copied().filter(|&node| !is_primary || self.is_preferred(node)).collect();
        let (roomy, cramped): (Vec<usize>, Vec<usize>) = allowed.iter().partition(|node| lack(node).is_none());
        Some(match () {
            () if free.is_empty() => Obstacle::TooFewNodes,
            () if beside.is_empty() => Obstacle::Affinity,
            () if allowed.is_empty() => Obstacle::PreferredDomain,
            () if !roomy.iter().all(has_share) => return None,
            () if !cramped.iter().all(has_share) && !roomy.is_empty() => Obstacle::FullDomains,
            () if roomy.is_empty() && allowed.len() < beside.len() => Obstacle::PreferredDomain,
            () if roomy.is_empty() => Obstacle::Capacity(lack(cramped.first()?)?),
            () if beside.len() < free.len() && !free.iter().all(has_share) => Obstacle::Affinity,
            () => Obstacle::Domains,
        })
    }

    /// Why the replica on this node, which breaks a rule there, does not move.
    pub fn why_it_stays(&self, partition: &Partition, node: usize) -> String {
        let is_primary = partition.primary == Some(node);
        let mut others = partition.nodes.clone();
        others.iter().position(|&other| other == node).map(|at| others.remove(at));
        let noun = match () {
            () if is_primary => "primary",
            () if self.service.is_stateful() => "secondary",
            () => "instance",
        };
        let eligible = &self.service.placement.eligible;
        let cause = match self.obstacle(partition, &others, is_primary) {
            _ if !partition.has_quorum() => "nothing moves in a partition without a quorum",
            _ if eligible.is_clear() => "no node that is up passes the constraint",
            _ if self.service.is_everywhere() && !eligible.contains(node) => {
                "it is dropped only once every eligible node has an instance, and some have no room"
            }
            Some(Obstacle::TooFewNodes) if is_primary && eligible.contains(node) => {
                "no other eligible node can take the primary"
            }
            Some(Obstacle::TooFewNodes) => {
                &format!("every eligible node has one of the partition's {}s already", self.service.replica_noun())
            }
            Some(Obstacle::Affinity) if is_primary => {
                "the primary must be beside its parent, and no node there can take it"
            }
            Some(Obstacle::Affinity) => "it must run beside its parent, and no node there can take it",
            Some(Obstacle::PreferredDomain) => "no node in the preferred domain can take the primary",
            Some(Obstacle::Capacity(demand)) => {
                let (load, metric) = (demand.load(is_primary), self.metric(demand));
                &format!("the {noun} needs {load} of {metric}, and no node that it could move to has that much left")
            }
            Some(Obstacle::FullDomains) => {
                "the domains that could take it have no capacity left, and the others have their share"
            }
            Some(Obstacle::Domains) => "every free eligible node is in a domain that has its share",
            None => "no move would keep the domain rules",
        };
        cause.to_owned()
    }

    /// Its name, quoted.
    pub fn metric(&self, demand: Demand) -> String {
        self.cluster.loads.gauges.get_index(demand.gauge).map_or(String::new(), |(name, _)| quoted(name))
    }

    /// Why a partition breaks the rule for this kind of domain. None if `budget` runs out before that is found.
    pub fn why_uneven(&self, partition: &Partition, role: Role, budget: &Budget) -> Option<String> {
        let (placement, topology, loads) = (&self.service.placement, &self.cluster.topology, &self.cluster.loads);
        let (nodes, meter) = (&partition.nodes, Meter { budget, place: &self.service.span });
        let (current, broken) = (topology.flow_of(nodes.iter().copied()), self.spread.broken(nodes));
        let misplaced = topology.flow_of(nodes.iter().copied().filter(|&node| !placement.eligible.contains(node)));
        let rules = |with_other: bool| {
            [Role::FaultDomain, Role::UpgradeDomain].map(|own| match self.spread.axis(own) {
                axis if own == role => axis.rule,
                axis if with_other && !broken.contains(&own) => axis.rule,
                axis if with_other && axis.is_hard => Rule::NoWorse,
                _ => Rule::Free,
            })
        };
        let at_most = if self.shares_nodes() { nodes.len() } else { 1 };
        // Whether the rules can be kept on the nodes that offer these places, one of them being `primary`.
        let is_possible = |rules: [Rule; 2], places: &dyn Fn(usize) -> usize, primary: Option<usize>| {
            meter.allows(self.cluster.nodes.len().saturating_mul(4 + placement.demands.len())).then_some(())?;
            let (mut pinned, mut offered) = (misplaced.clone(), misplaced.clone());
            primary.into_iter().for_each(|node| topology.add(&mut pinned, node));
            for node in placement.eligible.ones() {
                offered[topology.cell(node)] += if primary == Some(node) { 1 } else { places(node).min(at_most) };
            }
            let bounds = self.spread.bounds(rules, nodes.len(), (&pinned, &offered), &current);
            let fits = flow::fit(topology, &mut pinned.clone(), &bounds, NO_PRICES, meter);
            meter.allows(0).then_some(fits)
        };
        let own =
            |node: usize| nodes.partition_point(|&other| other <= node) - nodes.partition_point(|&other| other < node);
        let beside_parent = |node: usize| if self.allows(node) { usize::MAX } else { own(node) };
        let with_room = |node: usize| {
            beside_parent(node).min(loads.room(&placement.demands, node, false).saturating_add(own(node)))
        };

        let replicas = counted(nodes.len(), self.service.replica_noun());
        let counts = |node: usize| self.spread.counting_domains(node).next().is_some();
        let has_counting_misplaced = nodes.iter().any(|&node| !placement.eligible.contains(node) && counts(node));
        if has_counting_misplaced && !is_possible(rules(true), &|_| usize::MAX, None)? {
            let cause = "what stays against the constraint counts for its domain, and leaves no even layout";
            return Some(cause.to_owned());
        } else if !is_possible(rules(false), &|_| usize::MAX, None)? {
            return Some(format!("some domains have too few eligible nodes for an even layout of {replicas}"));
        } else if !is_possible(rules(true), &|_| usize::MAX, None)? {
            return Some(format!("no layout of {replicas} keeps the rules for both fault and upgrade domains"));
        } else if !is_possible(rules(true), &beside_parent, None)? {
            return Some("it must run beside its parent, whose nodes allow no even layout".to_owned());
        }
        let may_lead = |&node: &usize| {
            let fits = |demand: &Demand| loads.fits_as_primary(*demand, node, partition.holds(node));
            let is_allowed = self.allows(node) && self.affinity_allows(node, true) && self.is_preferred(node);
            partition.primary == Some(node) || (is_allowed && placement.demands.iter().all(fits))
        };
        let fits_secondaries = is_possible(rules(true), &with_room, None)?;
        let mut fits_all = fits_secondaries;
        if partition.primary.is_some_and(|primary| placement.eligible.contains(primary)) {
            let leaders = placement.eligible.ones().filter(may_lead);
            let mut answers = leaders.map(|node| is_possible(rules(true), &with_room, Some(node)));
            fits_all = answers.find(|&answer| answer != Some(false)).unwrap_or(Some(false))?;
        }
        let cause = match (fits_all, fits_secondaries) {
            (true, _) if self.spread.axis(role).is_hard => "the moves to an even layout would overload a node",
            (true, _) => {
                "an even layout exists, but a soft rule moves replicas only when nodes come back or the constraint changes"
            }
            (false, true) => "no even layout has a node that can take its primary",
            (false, false) => "the nodes that an even layout needs have too little capacity left",
        };
        Some(cause.to_owned())
    }
}
