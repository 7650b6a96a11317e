//! On random clusters, layouts are held against a second, naive statement of the rules and a search of every subset.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Debug)]
struct Node {
    hall: u8,
    rack: u8,
    upgrade: u8,
    capacity: Option<u64>,
    colour: u8,
    is_up: bool,
}

#[derive(Clone, Debug)]
struct Service {
    is_stateful: bool,
    count: usize,
    partitions: usize,
    /// A primary's and a secondary's.
    loads: (u64, u64),
    shunned_colour: u8,
    /// Else one of the policies below.
    policy: u8,
}

const ONE_PER_HALL: u8 = 0;
const PRIMARY_IN_HALL_0: u8 = 1;

#[derive(Clone, Debug)]
struct World {
    nodes: Vec<Node>,
    services: Vec<Service>,
    /// For fault and upgrade domains: 0 is hard, 1 soft and -1 off.
    priorities: (i8, i8),
    is_adaptive: bool,
}

fn worlds() -> impl Strategy<Value = World> {
    let node =
        (0..3u8, 0..2u8, 0..3u8, option::weighted(0.7, 0..12u64), 0..4u8, proptest::bool::weighted(0.9)).prop_map(
            |(hall, rack, upgrade, capacity, colour, is_up)| Node { hall, rack, upgrade, capacity, colour, is_up },
        );
    let service = (any::<bool>(), 1..8usize, 1..3usize, (0..5u64, 1..4u64), 0..8u8, 0..6u8).prop_map(
        |(is_stateful, count, partitions, loads, shunned_colour, policy)| Service {
            is_stateful,
            count,
            partitions,
            loads,
            shunned_colour,
            policy,
        },
    );
    let priorities = (prop_oneof![4 => Just(0), 1 => -1..2i8], -1..2i8);
    (vec(node, 1..10), vec(service, 1..4), priorities, any::<bool>())
        .prop_map(|(nodes, services, priorities, is_adaptive)| World { nodes, services, priorities, is_adaptive })
}

#[derive(Clone, Debug, PartialEq)]
struct Layout {
    nodes: Vec<usize>,
    primary: Option<usize>,
}

fn layouts(run: &Run, service: usize) -> Vec<Layout> {
    let number = |name: &Value| name.as_str().map(|name| name[1..].parse().unwrap());
    let layout = |partition: &Value| Layout {
        nodes: list(&partition["nodes"]).iter().filter_map(number).collect(),
        primary: number(&partition["primary"]),
    };
    list(&run.service(service)["partitions"]).iter().map(layout).collect()
}

impl Service {
    fn load(&self, layout: &Layout, node: usize) -> u64 {
        if layout.primary == Some(node) { self.loads.0 } else { self.loads.1 }
    }
}

impl World {
    fn run(&self) -> Run {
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
        let service = |service: &Service| {
            let policy = match service.policy {
                ONE_PER_HALL => policy("RequiredDomainDistribution", ""),
                PRIMARY_IN_HALL_0 => policy("PreferredPrimaryDomain", "fd:/0"),
                _ => String::new(),
            };
            let inner = partitions(service.partitions)
                + &load(service.loads.0, service.loads.1)
                + &constraint(&format!("Colour != {}", service.shunned_colour))
                + &policy;
            if service.is_stateful {
                stateful("S", service.count, &inner)
            } else {
                stateless("S", service.count, &inner)
            }
        };
        let down: Vec<String> = numbered().filter(|(_, node)| !node.is_up).map(|(index, _)| name(index)).collect();
        run_files(
            &[("a", &cluster.to_string()), ("b", &self.services.iter().map(service).collect::<String>())],
            json!({ "downNodes": down }),
        )
    }

    fn eligible(&self, service: &Service) -> Vec<usize> {
        (0..self.nodes.len())
            .filter(|&node| self.nodes[node].is_up && self.nodes[node].colour != service.shunned_colour)
            .collect()
    }

    /// Whether the nodes keep the fault domain rule and the upgrade domain rule, each true if it is off.
    fn keeps_domains(&self, service: &Service, nodes: &[usize]) -> (bool, bool) {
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

    fn keeps_hard_domains(&self, service: &Service, nodes: &[usize]) -> bool {
        let (faults, upgrades) = self.keeps_domains(service, nodes);
        (faults || (self.priorities.0 != 0 && service.policy != ONE_PER_HALL)) && (upgrades || self.priorities.1 != 0)
    }

    /// Whether it keeps every hard rule but those for domains.
    fn fits(&self, service: &Service, layout: &Layout, used: &[u64]) -> bool {
        let eligible = self.eligible(service);
        let has_room = |&node: &usize| {
            self.nodes[node].capacity.is_none_or(|capacity| used[node] + service.load(layout, node) <= capacity)
        };
        let is_bound =
            service.policy == PRIMARY_IN_HALL_0 && self.nodes.iter().any(|node| node.is_up && node.hall == 0);
        let is_led = match layout.primary {
            Some(primary) => {
                service.is_stateful && layout.nodes.contains(&primary) && (!is_bound || self.nodes[primary].hall == 0)
            }
            None => !service.is_stateful || layout.nodes.is_empty(),
        };
        is_led
            && layout.nodes.len() <= service.count
            && layout.nodes.is_sorted_by(|left, right| left < right)
            && layout.nodes.iter().all(|node| eligible.contains(node) && has_room(node))
    }

    /// Every subset of the eligible nodes is tried, with each of its nodes as the primary.
    fn all_valid(&self, service: &Service, used: &[u64]) -> Vec<Layout> {
        let eligible = self.eligible(service);
        let subset = |bits: usize| -> Vec<usize> {
            (0..eligible.len()).filter(|at| bits >> at & 1 == 1).map(|at| eligible[at]).collect()
        };
        let with_a_primary = |nodes: Vec<usize>| {
            let mut layouts = [None]
                .into_iter()
                .chain(nodes.iter().copied().map(Some))
                .map(|primary| Layout { nodes: nodes.clone(), primary });
            layouts.find(|layout| self.fits(service, layout, used))
        };
        let candidates = (0..1 << eligible.len()).map(subset).filter_map(with_a_primary);
        candidates.filter(|layout| self.keeps_hard_domains(service, &layout.nodes)).collect()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_partition_is_valid_and_as_large_as_a_search_can_make_it(world in worlds()) {
        let (run, mut used) = (world.run(), vec![0; world.nodes.len()]);
        for (number, service) in world.services.iter().enumerate().filter(|(number, _)| run.service(*number)["rejected"].is_null()) {
            for layout in layouts(&run, number) {
                prop_assert!(world.fits(service, &layout, &used), "{layout:?} breaks a hard rule");
                prop_assert!(world.keeps_hard_domains(service, &layout.nodes), "{layout:?} breaks a domain rule");
                let merit = |layout: &Layout| (layout.nodes.len(), world.keeps_domains(service, &layout.nodes) == (true, true));
                let best = world.all_valid(service, &used).into_iter().max_by_key(merit).unwrap();
                prop_assert_eq!(merit(&layout), merit(&best), "{:?} is worse than {:?}", layout, best);
                layout.nodes.iter().for_each(|&node| used[node] += service.load(&layout, node));
            }
        }
    }

    #[test]
    fn when_a_node_goes_down_no_other_replica_moves_unless_it_must(mut world in worlds(), lost in any::<prop::sample::Index>()) {
        let (before, lost) = (world.run(), lost.index(world.nodes.len()));
        let after = before.after(&[&format!("node-down n{lost}")]);
        world.nodes[lost].is_up = false;
        for (number, service) in world.services.iter().enumerate() {
            for (old, new) in layouts(&before, number).into_iter().zip(layouts(&after, number)) {
                let survivors: Vec<usize> = old.nodes.iter().copied().filter(|&node| node != lost).collect();
                prop_assert!(new.nodes.len() >= survivors.len() && new.nodes.iter().all(|node| world.eligible(service).contains(node)));
                if world.keeps_hard_domains(service, &survivors) {
                    prop_assert!(survivors.iter().all(|node| new.nodes.contains(node)), "{old:?} became {new:?}");
                    prop_assert!(world.keeps_hard_domains(service, &new.nodes), "{new:?} breaks a hard rule");
                }
            }
        }
    }
}
