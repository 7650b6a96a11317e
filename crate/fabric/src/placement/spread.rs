//! The fault and upgrade domain rules for one service.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::flow::Bounds;
use crate::model::topology::{Flow, ROOT, Role, SINK, TOTAL, Topology};
use crate::model::{Cluster, Priority, Service};

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// Maximum difference: sibling domains differ by at most one replica.
    Even,
    /// Quorum safe: at the first level with several domains, each holds at most this many.
    AtMost(usize),
    /// `RequiredDomainDistribution`: one replica in each top-level domain.
    OneEach,
    /// What is tried first when a soft rule is given up: one replica more or less than is even.
    NearlyEven,
    /// For a hard rule that no layout can keep: the domains grow no further apart than they are.
    NoWorse,
    Free,
}

/// The rule for one kind of domain.
#[derive(Clone, Copy)]
pub struct Axis {
    pub rule: Rule,
    pub is_hard: bool,
}

/// Only domains with an eligible node count; one whose nodes are merely full still does.
/// Every replica in such a domain counts, even on a forbidden node.
pub struct Spread<'a> {
    pub topology: &'a Topology,
    pub faults: Axis,
    pub upgrades: Axis,
    /// For each domain, how many count among it and its siblings; 0 if it does not count itself.
    peers: Vec<usize>,
    /// The first point of the tree with several domains below it.
    fork: Option<usize>,
}

/// The rules that a layout breaks, for fault and then for upgrade domains. Lower is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Breach {
    hard: [bool; 2],
    soft: [bool; 2],
}

impl Breach {
    pub fn is_hard(self) -> bool {
        self.hard.contains(&true)
    }

    /// The part of it for which running replicas move.
    pub fn worth_moving(self, restores_soft_rules: bool) -> Breach {
        if restores_soft_rules { self } else { Breach { soft: [false; 2], ..self } }
    }
}

const KINDS: [Role; 2] = [Role::FaultDomain, Role::UpgradeDomain];

impl<'a> Spread<'a> {
    pub fn new(cluster: &'a Cluster, service: &Service) -> Spread<'a> {
        let (topology, settings, target) = (&cluster.topology, &cluster.settings, service.wanted());
        let eligible = topology.flow_of(service.placement.eligible.ones());
        let counts = |arc: usize| eligible[arc] > 0 && !matches!(topology.arcs[arc].role, Role::Total | Role::Cell);
        let mut sizes = vec![0; topology.touching.len()];
        (0..eligible.len()).filter(|&arc| counts(arc)).for_each(|arc| sizes[topology.family(arc)] += 1);
        let peers: Vec<usize> =
            (0..eligible.len()).map(|arc| if counts(arc) { sizes[topology.family(arc)] } else { 0 }).collect();
        let forked = (0..peers.len()).find(|&arc| topology.arcs[arc].role == Role::FaultDomain && peers[arc] > 1);
        let (faults, upgrades) = (forked.map_or(1, |arc| peers[arc]), sizes[SINK]);

        let is_regular = faults > 1
            && upgrades > 1
            && target.is_multiple_of(faults)
            && target.is_multiple_of(upgrades)
            && eligible[TOTAL] <= faults * upgrades;
        let is_quorum_safe = service.is_auto_scaled || (settings.switches_to_quorum_rule && is_regular);
        let most = target.saturating_sub(target / 2 + 1).max(1);
        let axis = |priority: Priority, domains: usize| Axis {
            rule: match priority {
                _ if priority == Priority::Off || service.is_everywhere() => Rule::Free,
                _ if is_quorum_safe && domains > 1 => {
                    Rule::AtMost(most + usize::from(domains.saturating_mul(most) < target))
                }
                _ => Rule::Even,
            },
            is_hard: priority == Priority::Hard,
        };
        let mut faults = axis(settings.fault_domains, faults);
        match service.placement.constraint.as_ref().and_then(|constraint| constraint.option("FDPolicy")) {
            Some('I') => faults.rule = Rule::Free,
            Some('N') if !service.is_everywhere() => faults = Axis { rule: Rule::OneEach, is_hard: true },
            _ => {}
        }
        let (upgrades, fork) = (axis(settings.upgrade_domains, upgrades), forked.map(|arc| topology.arcs[arc].from));
        Spread { topology, faults, upgrades, peers, fork }
    }

    pub fn axis(&self, role: Role) -> Axis {
        if role == Role::FaultDomain { self.faults } else { self.upgrades }
    }

    /// Those of the node's domains that count.
    pub fn counting_domains(&self, node: usize) -> impl Iterator<Item = usize> {
        self.topology.route(node).iter().copied().filter(|&arc| self.peers[arc] > 0)
    }

    /// Whether the arc is a domain without an eligible node.
    pub fn is_left_out(&self, arc: usize) -> bool {
        self.peers[arc] == 0 && KINDS.contains(&self.topology.arcs[arc].role)
    }

    /// Whether a domain holds more than its share.
    pub fn is_ahead(&self, flow: &Flow, arc: usize) -> bool {
        self.peers[arc] > 1 && flow[arc].saturating_mul(self.peers[arc]) > flow[self.topology.above(arc)]
    }

    /// The least and the most that each arc may carry of `total` replicas, given those for the cells.
    /// `current` is the layout than which [`Rule::NoWorse`] is no worse.
    pub fn bounds(&self, [faults, upgrades]: [Rule; 2], total: usize, cells: (&Flow, &Flow), current: &Flow) -> Bounds {
        let emptiest = if [faults, upgrades].contains(&Rule::NoWorse) { self.emptiest(current) } else { Vec::new() };
        // A replica that is pinned in a domain which does not count is not among those that the siblings share.
        let mut unshared = vec![0; self.topology.touching.len()];
        for domain in (0..self.peers.len()).filter(|&arc| self.is_left_out(arc)) {
            unshared[self.topology.family(domain)] += cells.0[domain];
        }
        // Each level's share spans at most two numbers, so keeping to the shares is the same as being even.
        let mut shares = vec![(total, total); self.peers.len()];
        let bounds = self.topology.arcs.iter().enumerate().map(|(index, arc)| {
            let rule = match arc.role {
                Role::Total => return (total, total),
                Role::Cell => return (cells.0[index], cells.1[index]),
                _ if self.peers[index] == 0 => return (0, total),
                Role::FaultDomain => faults,
                Role::UpgradeDomain => upgrades,
            };
            let (above, peers) = (shares[self.topology.above(index)], self.peers[index]);
            let apart = unshared[self.topology.family(index)];
            let (least, most) = (above.0.saturating_sub(apart) / peers, above.1.saturating_sub(apart).div_ceil(peers));
            shares[index] = (least, most);
            match rule {
                Rule::Even => (least, most),
                Rule::NearlyEven => (least.saturating_sub(1), most + 1),
                Rule::NoWorse => match self.axis(arc.role).rule {
                    Rule::Even if peers > 1 => {
                        let fewest = emptiest[self.topology.family(index)];
                        (fewest, current[index].max(fewest + 1))
                    }
                    own => (0, self.cap(own, index).map_or(total, |most| most.max(current[index]))),
                },
                _ => (0, self.cap(rule, index).unwrap_or(total)),
            }
        });
        bounds.collect()
    }

    /// The fixed number of replicas that a rule allows a domain, if it sets one there.
    pub fn cap(&self, rule: Rule, domain: usize) -> Option<usize> {
        let arc = &self.topology.arcs[domain];
        match rule {
            Rule::AtMost(most) if arc.role == Role::UpgradeDomain || Some(arc.from) == self.fork => Some(most),
            Rule::OneEach if arc.from == ROOT => Some(1),
            _ => None,
        }
    }

    /// For each family of domains, what its emptiest holds.
    fn emptiest(&self, flow: &Flow) -> Vec<usize> {
        let mut emptiest = vec![usize::MAX; self.topology.touching.len()];
        for domain in (0..flow.len()).filter(|&arc| self.peers[arc] > 0) {
            let fewest = &mut emptiest[self.topology.family(domain)];
            *fewest = flow[domain].min(*fewest);
        }
        emptiest
    }

    /// The kinds of domain whose rule replicas on these nodes break. It looks only at the domains that they use.
    pub fn broken(&self, nodes: &[usize]) -> Vec<Role> {
        let topology = self.topology;
        let mut held: FxHashMap<usize, usize> = FxHashMap::default();
        for domain in nodes.iter().flat_map(|&node| self.counting_domains(node)) {
            *held.entry(domain).or_default() += 1;
        }
        // For each family, how many of its domains are used, and what the emptiest of those holds.
        let mut families: FxHashMap<usize, (usize, usize)> = FxHashMap::default();
        for (&domain, &count) in &held {
            let (used, fewest) = families.entry(topology.family(domain)).or_insert((0, count));
            (*used, *fewest) = (*used + 1, count.min(*fewest));
        }
        let is_overfull = |domain: usize, count: usize| match self.axis(topology.arcs[domain].role).rule {
            Rule::Even => {
                let (used, fewest) = families[&topology.family(domain)];
                count > 1 + if used < self.peers[domain] { 0 } else { fewest }
            }
            rule => self.cap(rule, domain).is_some_and(|most| count > most),
        };
        let is_broken = |role: &Role| {
            held.iter().any(|(&domain, &count)| topology.arcs[domain].role == *role && is_overfull(domain, count))
        };
        KINDS.into_iter().filter(is_broken).collect()
    }

    pub fn breach(&self, nodes: &[usize]) -> Breach {
        let broken = self.broken(nodes);
        self.breach_of(KINDS.map(|role| broken.contains(&role)))
    }

    /// Given whether the rule for fault domains is broken, and that for upgrade domains.
    pub fn breach_of(&self, is_broken: [bool; 2]) -> Breach {
        let of_firmness =
            |is_hard: bool| [0, 1].map(|kind| is_broken[kind] && self.axis(KINDS[kind]).is_hard == is_hard);
        Breach { hard: of_firmness(true), soft: of_firmness(false) }
    }

    /// The domains in which a hard rule forbids one more replica. A soft rule would be given up.
    pub fn full_domains(&self, flow: &Flow) -> FixedBitSet {
        let emptiest = self.emptiest(flow);
        let is_full = |&domain: &usize| match self.axis(self.topology.arcs[domain].role) {
            Axis { is_hard: false, .. } => false,
            Axis { rule: Rule::Even, .. } => flow[domain] > emptiest[self.topology.family(domain)],
            Axis { rule, .. } => self.cap(rule, domain).is_some_and(|most| flow[domain] >= most),
        };
        (0..flow.len()).filter(|&arc| self.peers[arc] > 0).filter(is_full).collect()
    }

    /// A domain of this kind that holds more than its rule allows.
    pub fn overfull(&self, flow: &Flow, role: Role) -> Option<usize> {
        let (rule, emptiest) = (self.axis(role).rule, self.emptiest(flow));
        let is_overfull = |&arc: &usize| match rule {
            Rule::Even => self.peers[arc] > 1 && flow[arc] > emptiest[self.topology.family(arc)] + 1,
            _ => self.cap(rule, arc).is_some_and(|most| flow[arc] > most),
        };
        (0..flow.len()).filter(|&arc| self.topology.arcs[arc].role == role && self.peers[arc] > 0).find(is_overfull)
    }

    /// The sibling that holds a domain back.
    pub fn emptiest_sibling(&self, flow: &Flow, domain: usize) -> usize {
        let siblings = self.topology.touching[self.topology.family(domain)][1..].iter().copied();
        siblings.filter(|&arc| self.peers[arc] > 0).min_by_key(|&arc| flow[arc]).unwrap_or(domain)
    }
}
