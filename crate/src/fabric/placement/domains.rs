//! Spreads one partition's replicas over fault and upgrade domains.
//!
//! A layout is a flow: from the root down the tree of fault domains, through one node each, into the upgrade domains.
//! Each replica is one augmenting path, which may move earlier ones. So none is left out that some layout could hold.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::fabric::model::{Cluster, Priority};

const SOURCE: usize = 0;
const SINK: usize = 1;
/// Deeper levels of a fault domain's path are not told apart.
const DEEPEST_LEVEL: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// Sibling domains differ by at most one replica.
    Even,
    /// At the first level with several domains, each holds at most this many.
    AtMost(usize),
    Free,
}

struct Arc {
    from: usize,
    to: usize,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    FaultDomain,
    Node(usize),
    UpgradeDomain,
}

/// Only domains with an eligible node are in it; one whose nodes are merely full still counts.
pub struct Domains {
    /// An arc comes after the one above it.
    arcs: Vec<Arc>,
    /// For each point, the arcs that touch it.
    touching: Vec<Vec<usize>>,
    /// For each point of the tree, the number of domains straight below it.
    branches: Vec<usize>,
    upgrade_domains: usize,
    /// For each eligible node, the arcs of the straight way through it.
    routes: FxHashMap<usize, Vec<usize>>,
    wanted: usize,
    /// Rules for fault and upgrade domains, the best first and the loosest that is allowed last.
    ladder: Vec<(Rule, Rule)>,
}

impl Domains {
    /// `policy` is the first letter of `FDPolicy`: Ignore, Nonpacking or Packing.
    pub fn new(cluster: &Cluster, eligible: &[usize], wanted: usize, policy: Option<char>) -> Domains {
        let mut domains = Domains {
            arcs: Vec::new(),
            touching: vec![Vec::new(); 2],
            branches: vec![0; 2],
            upgrade_domains: 0,
            routes: FxHashMap::default(),
            wanted,
            ladder: Vec::new(),
        };
        let (mut fault_arcs, mut upgrade_arcs) = (FxHashMap::default(), FxHashMap::default());
        for &index in eligible {
            // A node without a domain is a domain of its own.
            let node = &cluster.nodes[index];
            let path = node
                .fault_domain
                .as_deref()
                .map_or(node.name.as_str(), |uri| uri.split_once(':').map_or(uri, |(_, path)| path));
            let (mut point, mut route) = (SOURCE, Vec::new());
            for segment in path.split('/').filter(|segment| !segment.is_empty()).take(DEEPEST_LEVEL) {
                let arc = *fault_arcs
                    .entry((point, segment))
                    .or_insert_with(|| domains.add_arc(Some(point), None, Role::FaultDomain));
                route.push(arc);
                point = domains.arcs[arc].to;
            }
            let name = node.upgrade_domain.as_deref().ok_or(index);
            let exit =
                *upgrade_arcs.entry(name).or_insert_with(|| domains.add_arc(None, Some(SINK), Role::UpgradeDomain));
            route.extend([domains.add_arc(Some(point), Some(domains.arcs[exit].from), Role::Node(index)), exit]);
            domains.routes.insert(index, route);
        }
        domains.ladder = domains.rules(cluster, eligible.len(), policy);
        domains
    }

    /// An end that is not given is a new point.
    fn add_arc(&mut self, from: Option<usize>, to: Option<usize>, role: Role) -> usize {
        let [from, to] = [from, to].map(|point| point.unwrap_or(self.touching.len()));
        self.touching.resize(self.touching.len().max(from.max(to) + 1), Vec::new());
        self.branches.resize(self.touching.len(), 0);
        self.branches[from] += usize::from(role == Role::FaultDomain);
        self.upgrade_domains += usize::from(role == Role::UpgradeDomain);
        [from, to].into_iter().for_each(|point| self.touching[point].push(self.arcs.len()));
        self.arcs.push(Arc { from, to, role });
        self.arcs.len() - 1
    }

    /// The first point of the tree with several domains below it.
    fn first_fork(&self) -> Option<usize> {
        self.arcs.iter().find(|arc| arc.role == Role::FaultDomain && self.branches[arc.from] > 1).map(|arc| arc.from)
    }

    fn rules(&self, cluster: &Cluster, nodes: usize, policy: Option<char>) -> Vec<(Rule, Rule)> {
        let (settings, target) = (&cluster.settings, self.wanted);
        let (faults, upgrades) = (self.first_fork().map_or(1, |fork| self.branches[fork]), self.upgrade_domains);
        let is_quorum_safe = settings.switches_to_quorum_rule
            && faults > 1
            && upgrades > 1
            && target.is_multiple_of(faults)
            && target.is_multiple_of(upgrades)
            && nodes <= faults * upgrades;
        let rule = |priority: Priority, domains: usize| match target.saturating_sub(target / 2 + 1).max(1) {
            _ if priority == Priority::Off => Rule::Free,
            most if is_quorum_safe => Rule::AtMost(most + usize::from(domains * most < target)),
            _ => Rule::Even,
        };
        let (fault_rule, may_drop_faults) = match policy {
            Some('I') => (Rule::Free, true),
            Some('N') => (Rule::AtMost(1), false),
            _ => (rule(settings.fault_domains, faults), settings.fault_domains != Priority::Hard),
        };
        let upgrade_rule = rule(settings.upgrade_domains, upgrades);
        let loosest_upgrade = if settings.upgrade_domains == Priority::Hard { upgrade_rule } else { Rule::Free };
        let mut ladder = Vec::from_iter((policy != Some('N')).then_some((Rule::Even, Rule::Even)));
        ladder.extend([(fault_rule, upgrade_rule), (fault_rule, loosest_upgrade)]);
        ladder.extend(
            may_drop_faults
                .then_some([(Rule::Free, upgrade_rule), (Rule::Free, loosest_upgrade)])
                .into_iter()
                .flatten(),
        );
        ladder.dedup();
        ladder
    }

    /// As many of the `open` nodes as are wanted and allowed, the earlier ones by preference; `pinned` is among them.
    pub fn choose(&self, open: &[usize], pinned: Option<usize>) -> Vec<usize> {
        let mut flow = vec![0; self.arcs.len()];
        let mut bounds = vec![(0, 0); self.arcs.len()];
        let node_arc = |node: usize| self.routes[&node][self.routes[&node].len() - 2];
        open.iter().for_each(|&node| bounds[node_arc(node)] = (0, 1));
        if let Some(node) = pinned {
            bounds[node_arc(node)] = (1, 1);
            self.routes[&node].iter().for_each(|&arc| flow[arc] = 1);
        }
        let routes: Vec<&[usize]> = open.iter().map(|node| self.routes[node].as_slice()).collect();
        let mut placed = usize::from(pinned.is_some());
        for (step, &rules) in self.ladder.iter().enumerate() {
            // Evenness is kept up one replica at a time, so it cannot start from an uneven layout.
            while placed < self.wanted
                && (rules.1 != Rule::Even || self.ladder[..step].iter().all(|earlier| earlier.1 == Rule::Even))
            {
                self.set_bounds(&mut bounds, rules, placed + 1);
                let straight = routes.iter().find(|route| route.iter().all(|&arc| flow[arc] < bounds[arc].1));
                match straight {
                    Some(route) => route.iter().for_each(|&arc| flow[arc] += 1),
                    None if self.augment(&mut flow, &bounds) => {}
                    None => break,
                }
                placed += 1;
            }
        }
        self.arcs
            .iter()
            .zip(flow)
            .filter_map(|(arc, flow)| if let (Role::Node(node), 1) = (arc.role, flow) { Some(node) } else { None })
            .collect()
    }

    /// The least and the most that each domain may hold of `total` replicas.
    fn set_bounds(&self, bounds: &mut [(usize, usize)], (faults, upgrades): (Rule, Rule), total: usize) {
        let mut held = vec![(total, total); self.touching.len()];
        // One replica for each top-level domain binds even where there is only one such domain.
        let limited =
            if faults == Rule::AtMost(1) && self.ladder[0].0 != Rule::Even { Some(SOURCE) } else { self.first_fork() };
        let share = |(least, most): (usize, usize), parts: usize| (least / parts, most.div_ceil(parts));
        for (arc, bounds) in self.arcs.iter().zip(bounds) {
            *bounds = match (arc.role, faults, upgrades) {
                (Role::Node(_), ..) => continue,
                (Role::FaultDomain, Rule::Even, _) => share(held[arc.from], self.branches[arc.from]),
                (Role::FaultDomain, Rule::AtMost(most), _) if Some(arc.from) == limited => (0, most),
                (Role::UpgradeDomain, _, Rule::Even) => share((total, total), self.upgrade_domains),
                (Role::UpgradeDomain, _, Rule::AtMost(most)) => (0, most),
                _ => (0, total),
            };
            held[arc.to] = *bounds;
        }
    }

    fn augment(&self, flow: &mut [usize], bounds: &[(usize, usize)]) -> bool {
        let mut came_by = vec![None; self.touching.len()];
        let mut waiting = VecDeque::from([SOURCE]);
        while let Some(point) = waiting.pop_front().filter(|_| came_by[SINK].is_none()) {
            for &index in &self.touching[point] {
                let arc = &self.arcs[index];
                let (next, has_slack) = if arc.from == point {
                    (arc.to, flow[index] < bounds[index].1)
                } else {
                    (arc.from, flow[index] > bounds[index].0)
                };
                if has_slack && next != SOURCE && came_by[next].is_none() {
                    came_by[next] = Some(index);
                    waiting.push_back(next);
                }
            }
        }
        let mut point = SINK;
        while let Some(index) = came_by[point] {
            let arc = &self.arcs[index];
            (point, flow[index]) =
                if arc.to == point { (arc.from, flow[index] + 1) } else { (arc.to, flow[index] - 1) };
        }
        came_by[SINK].is_some()
    }
}
