//! The fault and upgrade domain rules for one service, and the choice of nodes that keeps them.

use std::cmp::Reverse;

use super::Meter;
use super::topology::{Flow, ROOT, Role, TOTAL, Topology};
use crate::fabric::model::{Cluster, Priority, Service};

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
    Free,
}

/// The rule for one kind of domain.
#[derive(Clone, Copy)]
pub struct Axis {
    pub rule: Rule,
    pub is_hard: bool,
}

/// Only domains with an eligible node count; one whose nodes are merely full still does.
pub struct Spread<'a> {
    topology: &'a Topology,
    pub faults: Axis,
    pub upgrades: Axis,
    wanted: usize,
    /// For each domain, how many count among it and its siblings; 0 if it does not count itself.
    peers: Vec<usize>,
    /// The first point of the tree with several domains below it.
    fork: Option<usize>,
}

pub struct Choice {
    /// Those that were held come first.
    pub nodes: Vec<usize>,
    /// How far soft rules were given up; 0 if not at all.
    pub concessions: usize,
}

impl Choice {
    /// Higher is better.
    pub fn merit(&self) -> (usize, Reverse<usize>) {
        (self.nodes.len(), Reverse(self.concessions))
    }
}

impl<'a> Spread<'a> {
    pub fn new(cluster: &'a Cluster, service: &Service) -> Spread<'a> {
        let (topology, settings, target) = (&cluster.topology, &cluster.settings, service.wanted());
        let eligible = topology.flow_of(service.placement.eligible.ones());
        let counts = |arc: usize| eligible[arc] > 0 && !matches!(topology.arcs[arc].role, Role::Total | Role::Cell);
        // Fault domains are counted under the arc above them, and upgrade domains in a place of their own.
        let family = |arc: usize| match topology.arcs[arc].role {
            Role::UpgradeDomain => eligible.len(),
            _ => topology.above(arc),
        };
        let mut sizes = vec![0; eligible.len() + 1];
        (0..eligible.len()).filter(|&arc| counts(arc)).for_each(|arc| sizes[family(arc)] += 1);
        let peers: Vec<usize> =
            (0..eligible.len()).map(|arc| if counts(arc) { sizes[family(arc)] } else { 0 }).collect();
        let forked = (0..peers.len()).find(|&arc| topology.arcs[arc].role == Role::FaultDomain && peers[arc] > 1);
        let (faults, upgrades) = (forked.map_or(1, |arc| peers[arc]), sizes[eligible.len()]);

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
        Spread { topology, faults, upgrades, wanted: target, peers, fork }
    }

    pub fn axis(&self, role: Role) -> Axis {
        if role == Role::FaultDomain { self.faults } else { self.upgrades }
    }

    /// The largest layout that the rules allow, and of those the one that gives up the least. It is made of the nodes
    /// that are `held` and the `open` ones, the earlier by preference, and keeps the first `pinned` of those held.
    /// None if every layout has fewer replicas than are held.
    pub fn choose(&self, held: &[usize], pinned: usize, open: &[usize], meter: Meter) -> Option<Choice> {
        let topology = self.topology;
        let mut flow = topology.flow_of(held.iter().copied());
        self.fill_evenly(&mut flow, open, meter);
        let choice = |flow: Flow, concessions: usize| Choice { nodes: self.nodes_of(flow, held, open), concessions };
        // Even from the start, it keeps every rule but the one for top-level domains.
        let is_even = held.len() <= 1 && self.faults.rule != Rule::OneEach;
        if flow[TOTAL] == self.wanted && (is_even || self.broken(&flow).is_empty()) {
            return Some(choice(flow, 0));
        }

        meter.allows(4 * open.len()).then_some(())?;
        let least = topology.flow_of(held[..pinned].iter().copied());
        let most = topology.flow_of(held.iter().chain(open).copied());
        let may_search = || meter.allows(2 * topology.arcs.len());
        let fit = |flow: &mut Flow, rules: (Rule, Rule), total: usize| {
            may_search() && topology.fit(flow, &self.bounds(rules, total, (&least, &most)), &may_search)
        };
        let ladder = self.ladder();
        // With two rules a layout of n replicas does not imply one of n - 1, so every count is tried, from the top.
        let (mut trial, loosest) = (flow.clone(), ladder.last()?.0);
        let total = (held.len()..=self.wanted.min(most[TOTAL])).rfind(|&total| fit(&mut trial, loosest, total))?;
        ladder.into_iter().find_map(|(rules, concessions)| {
            let mut trial = flow.clone();
            fit(&mut trial, rules, total).then(|| choice(trial, concessions))
        })
    }

    /// Takes the best nodes as long as each goes to domains that hold no more than their siblings.
    fn fill_evenly(&self, flow: &mut Flow, open: &[usize], meter: Meter) {
        let (mut is_taken, mut first) = (vec![false; open.len()], 0);
        while flow[TOTAL] < self.wanted {
            let is_next = |&at: &usize| {
                !is_taken[at] && self.topology.route(open[at]).iter().all(|&arc| !self.is_ahead(flow, arc))
            };
            let next = (first..open.len()).find(is_next);
            let is_allowed = meter.allows(2 * (next.unwrap_or(open.len()) - first) + self.topology.arcs.len() / 64);
            let Some(at) = next.filter(|_| is_allowed) else { return };
            is_taken[at] = true;
            first += is_taken[first..].iter().take_while(|&&is_taken| is_taken).count();
            self.topology.add(flow, open[at]);
        }
    }

    /// Whether a domain holds more than its share.
    fn is_ahead(&self, flow: &Flow, arc: usize) -> bool {
        self.peers[arc] > 1 && flow[arc].saturating_mul(self.peers[arc]) > flow[self.topology.above(arc)]
    }

    fn nodes_of(&self, mut flow: Flow, held: &[usize], open: &[usize]) -> Vec<usize> {
        let total = flow[TOTAL];
        let is_chosen = |&node: &usize| {
            let left = &mut flow[self.topology.cell(node)];
            left.checked_sub(1).map(|rest| *left = rest).is_some()
        };
        held.iter().chain(open).copied().filter(is_chosen).take(total).collect()
    }

    /// Rules for fault and upgrade domains, each pair with its concessions: the best first, the loosest allowed last.
    fn ladder(&self) -> Vec<((Rule, Rule), usize)> {
        let rungs = |Axis { rule, is_hard }: Axis| {
            let mut rungs = Vec::from_iter(matches!(rule, Rule::AtMost(_) | Rule::Free).then_some((Rule::Even, 0)));
            rungs.push((rule, 0));
            if !is_hard && rule != Rule::Free {
                rungs.extend([(Rule::NearlyEven, 1), (Rule::Free, 2)]);
            }
            rungs
        };
        let mut ladder = Vec::new();
        for concessions in 0..9 {
            for faults in rungs(self.faults) {
                let fitting =
                    rungs(self.upgrades).into_iter().filter(|upgrades| 3 * faults.1 + upgrades.1 == concessions);
                ladder.extend(fitting.map(|upgrades| ((faults.0, upgrades.0), concessions)));
            }
        }
        ladder
    }

    /// The least and the most that each arc may carry of `total` replicas, given those for the cells.
    fn bounds(&self, (faults, upgrades): (Rule, Rule), total: usize, cells: (&Flow, &Flow)) -> Vec<(usize, usize)> {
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
            let (least, most) = (above.0 / peers, above.1.div_ceil(peers));
            shares[index] = (least, most);
            match rule {
                Rule::Even => (least, most),
                Rule::NearlyEven => (least.saturating_sub(1), most + 1),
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

    /// The kinds of domain whose rule this layout breaks.
    pub fn broken(&self, flow: &Flow) -> Vec<Role> {
        let bounds = self.bounds((self.faults.rule, self.upgrades.rule), flow[TOTAL], (flow, flow));
        let is_broken = |role: &Role| {
            let of_role = (0..flow.len()).filter(|&arc| self.topology.arcs[arc].role == *role);
            of_role.into_iter().any(|arc| flow[arc] < bounds[arc].0 || flow[arc] > bounds[arc].1)
        };
        [Role::FaultDomain, Role::UpgradeDomain].into_iter().filter(is_broken).collect()
    }

    /// The domain of this kind that cannot take one more replica on `node`.
    pub fn obstacle(&self, flow: &Flow, node: usize, role: Role) -> Option<usize> {
        let rule = self.axis(role).rule;
        let is_full = |&arc: &usize| match rule {
            _ if self.topology.arcs[arc].role != role => false,
            Rule::Even => self.is_ahead(flow, arc),
            _ => self.cap(rule, arc).is_some_and(|most| flow[arc] >= most),
        };
        self.topology.route(node).iter().copied().find(is_full)
    }

    /// A domain of this kind that holds more than its rule allows.
    pub fn overfull(&self, flow: &Flow, role: Role) -> Option<usize> {
        let rule = self.axis(role).rule;
        let is_overfull = |&arc: &usize| match rule {
            Rule::Even => self.is_ahead(flow, arc) && flow[arc] > flow[self.emptiest_sibling(flow, arc)] + 1,
            _ => self.cap(rule, arc).is_some_and(|most| flow[arc] > most),
        };
        (0..flow.len()).filter(|&arc| self.topology.arcs[arc].role == role).find(is_overfull)
    }

    /// The sibling that holds a domain back.
    pub fn emptiest_sibling(&self, flow: &Flow, domain: usize) -> usize {
        self.topology.siblings(domain).filter(|&arc| self.peers[arc] > 0).min_by_key(|&arc| flow[arc]).unwrap_or(domain)
    }
}
