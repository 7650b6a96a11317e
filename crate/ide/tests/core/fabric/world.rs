//! Small random clusters, and a second, naive statement of the rules.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::*;

#[derive(Clone, Debug)]
pub struct Node {
    pub hall: u8,
    pub rack: u8,
    pub upgrade: u8,
    pub capacity: Option<u64>,
    pub colour: u8,
    pub is_up: bool,
}

#[derive(Clone, Debug)]
pub struct Service {
    pub is_stateful: bool,
    pub count: usize,
    pub partitions: usize,
    /// A primary's and a secondary's.
    pub loads: (u64, u64),
    pub shunned_colours: Vec<u8>,
    /// Else one of the policies below.
    pub policy: u8,
}

pub const ONE_PER_HALL: u8 = 0;
pub const PRIMARY_IN_HALL_0: u8 = 1;

#[derive(Clone, Debug)]
pub struct World {
    pub nodes: Vec<Node>,
    pub services: Vec<Service>,
    /// For fault and upgrade domains: 0 is hard, 1 soft and -1 off.
    pub priorities: (i8, i8),
    pub is_adaptive: bool,
}

pub fn shunned_colours() -> impl Strategy<Value = Vec<u8>> {
    vec(0..6u8, 1..4)
}

pub fn shunning(colours: &[u8]) -> String {
    colours.iter().map(|colour| format!("Colour != {colour}")).collect::<Vec<_>>().join(" && ")
}

pub fn worlds() -> impl Strategy<Value = World> {
    let node =
        (0..3u8, 0..2u8, 0..3u8, option::weighted(0.7, 0..12u64), 0..4u8, proptest::bool::weighted(0.9)).prop_map(
            |(hall, rack, upgrade, capacity, colour, is_up)| Node { hall, rack, upgrade, capacity, colour, is_up },
        );
    let service = (any::<bool>(), 1..8usize, 1..3usize, (0..9u64, 1..4u64), shunned_colours(), 0..6u8).prop_map(
        |(is_stateful, count, partitions, loads, shunned_colours, policy)| Service {
            is_stateful,
            count,
            partitions,
            loads,
            shunned_colours,
            policy,
        },
    );
    let priorities = (prop_oneof![4 => Just(0), 1 => -1..2i8], -1..2i8);
    (vec(node, 1..10), vec(service, 1..4), priorities, any::<bool>())
        .prop_map(|(nodes, services, priorities, is_adaptive)| World { nodes, services, priorities, is_adaptive })
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub nodes: Vec<usize>,
    pub primary: Option<usize>,
}

pub fn layouts(run: &Run, service: usize) -> Vec<Layout> {
    let number = |name: &Value| name.as_str().map(|name| name[1..].parse().unwrap());
    let layout = |partition: &Value| Layout {
        nodes: list(&partition["nodes"]).iter().filter_map(number).collect(),
        primary: number(&partition["primary"]),
    };
    list(&run.service(service)["partitions"]).iter().map(layout).collect()
}

pub fn subsets(nodes: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..1usize << nodes.len())
        .map(|bits| (0..nodes.len()).filter(|at| bits >> at & 1 == 1).map(|at| nodes[at]).collect())
}

impl Service {
    pub fn load(&self, layout: &Layout, node: usize) -> u64 {
        if layout.primary == Some(node) { self.loads.0 } else { self.loads.1 }
    }
}

impl World {
    pub fn run(&self) -> Run {
        let name = |index: usize| format!("n{index}");
        let numbered = || self.nodes.iter().enumerate();
        let nodes = numbered().map(|(index, node)| json!({ "nodeName": name(index), "nodeTypeRef": name(index), "faultDomain": format!("fd:/{}/{}", node.hall, node.rack), "upgradeDomain": node.upgrade }));
        let types = numbered().map(|(index, node)| json!({ "name": name(index), "placementProperties": { "Colour": node.colour }, "capacities": node.capacity.map(|capacity| json!({ "M": capacity })) }));
        let settings = [
            json!({ "name": "FaultDomainConstraintPriority", "value": self.priorities.0 }),
            json!({ "name": "UpgradeDomainConstraintPriority", "value": self.priorities.1 }),
            json!({ "name": "QuorumBasedLogicAutoSwitch", "value": self.is_adaptive }),
        ];
        let cluster = json!({ "nodes": nodes.collect::<Vec<_>>(), "nodeTypes": types.collect::<Vec<_>>(), "fabricSettings": [{ "name": "PlacementAndLoadBalancing", "parameters": settings }] });
        let service = |(number, service): (usize, &Service)| {
            let policy = match service.policy {
                ONE_PER_HALL => policy("RequiredDomainDistribution", ""),
                PRIMARY_IN_HALL_0 => policy("PreferredPrimaryDomain", "fd:/0"),
                _ => String::new(),
            };
            let inner = partitions(service.partitions)
                + &load(service.loads.0, service.loads.1)
                + &constraint(&shunning(&service.shunned_colours))
                + &policy;
            if service.is_stateful {
                stateful(&format!("S{number}"), service.count, &inner)
            } else {
                stateless(&format!("S{number}"), service.count, &inner)
            }
        };
        let down: Vec<String> = numbered().filter(|(_, node)| !node.is_up).map(|(index, _)| name(index)).collect();
        run_files(
            &[("a", &cluster.to_string()), ("b", &self.services.iter().enumerate().map(service).collect::<String>())],
            json!({ "downNodes": down }),
        )
    }

    pub fn eligible(&self, service: &Service) -> Vec<usize> {
        (0..self.nodes.len())
            .filter(|&node| self.nodes[node].is_up && !service.shunned_colours.contains(&self.nodes[node].colour))
            .collect()
    }

    /// Whether the nodes keep the fault domain rule and the upgrade domain rule, each true if it is off.
    pub fn keeps_domains(&self, service: &Service, nodes: &[usize]) -> (bool, bool) {
        let eligible = self.eligible(service);
        // For each domain with an eligible node, how many of the nodes it holds.
        let tally = |domain: &dyn Fn(&Node) -> Option<u8>| -> Vec<usize> {
            let domains: BTreeSet<u8> = eligible.iter().filter_map(|&node| domain(&self.nodes[node])).collect();
            domains
                .iter()
                .map(|&own| nodes.iter().filter(|&&node| domain(&self.nodes[node]) == Some(own)).count())
                .collect()
        };
        let (halls, upgrades) = (tally(&|node| Some(node.hall)), tally(&|node| Some(node.upgrade)));
        let racks = [0, 1, 2].map(|hall| tally(&|node| (node.hall == hall).then_some(node.rack)));
        let first_fork = if halls.len() > 1 { halls.clone() } else { racks.concat() };
        let divides = |domains: &[usize]| domains.len() > 1 && service.count.is_multiple_of(domains.len());
        let is_quorum_safe = self.is_adaptive
            && divides(&first_fork)
            && divides(&upgrades)
            && eligible.len() <= first_fork.len() * upgrades.len();
        let is_even = |held: &Vec<usize>| held.iter().all(|one| held.iter().all(|other| *one <= other + 1));
        let is_safe = |held: &[usize]| {
            let most = (service.count - (service.count / 2 + 1)).max(1);
            held.iter().all(|&count| count <= if held.len() * most < service.count { most + 1 } else { most })
        };
        let faults = match () {
            () if service.policy == ONE_PER_HALL => halls.iter().all(|&count| count <= 1),
            () if self.priorities.0 < 0 => true,
            () if is_quorum_safe => is_safe(&first_fork),
            () => is_even(&halls) && racks.iter().all(is_even),
        };
        (faults, self.priorities.1 < 0 || if is_quorum_safe { is_safe(&upgrades) } else { is_even(&upgrades) })
    }

    pub fn keeps_hard_domains(&self, service: &Service, nodes: &[usize]) -> bool {
        let (faults, upgrades) = self.keeps_domains(service, nodes);
        (faults || (self.priorities.0 != 0 && service.policy != ONE_PER_HALL)) && (upgrades || self.priorities.1 != 0)
    }

    pub fn has_room(&self, node: usize, load: u64) -> bool {
        self.nodes[node].capacity.is_none_or(|capacity| load <= capacity)
    }

    pub fn is_preferred(&self, service: &Service, node: usize) -> bool {
        let is_bound =
            service.policy == PRIMARY_IN_HALL_0 && self.nodes.iter().any(|node| node.is_up && node.hall == 0);
        !is_bound || self.nodes[node].hall == 0
    }

    /// Whether it keeps every hard rule but those for domains.
    pub fn fits(&self, service: &Service, layout: &Layout, used: &[u64]) -> bool {
        let eligible = self.eligible(service);
        let has_room = |&node: &usize| self.has_room(node, used[node] + service.load(layout, node));
        let is_led = match layout.primary {
            Some(primary) => {
                service.is_stateful && layout.nodes.contains(&primary) && self.is_preferred(service, primary)
            }
            None => !service.is_stateful || layout.nodes.is_empty(),
        };
        is_led
            && layout.nodes.len() <= service.count
            && layout.nodes.is_sorted_by(|left, right| left < right)
            && layout.nodes.iter().all(|node| eligible.contains(node) && has_room(node))
    }

    /// Every subset of the eligible nodes is tried, with each of its nodes as the primary.
    pub fn all_valid(&self, service: &Service, used: &[u64]) -> Vec<Layout> {
        let eligible = self.eligible(service);
        let with_a_primary = |nodes: Vec<usize>| {
            let mut layouts = [None]
                .into_iter()
                .chain(nodes.iter().copied().map(Some))
                .map(|primary| Layout { nodes: nodes.clone(), primary });
            layouts.find(|layout| self.fits(service, layout, used))
        };
        let candidates = subsets(&eligible).filter_map(with_a_primary);
        candidates.filter(|layout| self.keeps_hard_domains(service, &layout.nodes)).collect()
    }
}
