//! After random events, each partition is held against every layout that it could have reached beside the others.

use std::cmp::Reverse;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::world::*;
use crate::support::cases;

#[derive(Clone, Debug)]
enum Event {
    Node(Index, bool),
    Hall(u8, bool),
    UpgradeDomain(u8, bool),
    Update(Index, Vec<u8>),
}

fn events() -> impl Strategy<Value = Event> {
    prop_oneof![
        any::<(Index, bool)>().prop_map(|(node, is_up)| Event::Node(node, is_up)),
        (0..3u8, any::<bool>()).prop_map(|(hall, is_up)| Event::Hall(hall, is_up)),
        (0..3u8, any::<bool>()).prop_map(|(domain, is_up)| Event::UpgradeDomain(domain, is_up)),
        (any::<Index>(), shunned_colours()).prop_map(|(service, colours)| Event::Update(service, colours)),
    ]
}

impl Event {
    /// Changes the world. Gives the event's text, and the services that then also move for a soft rule.
    /// None if it names nothing in the cluster.
    fn apply(&self, world: &mut World) -> Option<(String, Vec<usize>)> {
        let count = world.nodes.len();
        let within =
            |is_member: &dyn Fn(&Node) -> bool| (0..count).filter(|&node| is_member(&world.nodes[node])).collect();
        let (kind, target, is_up, nodes): (_, _, _, Vec<usize>) = match self {
            Event::Node(node, is_up) => ("node", format!("n{}", node.index(count)), is_up, vec![node.index(count)]),
            Event::Hall(hall, is_up) => {
                ("fault-domain", format!("fd:/{hall}"), is_up, within(&|node| node.hall == *hall))
            }
            Event::UpgradeDomain(domain, is_up) => {
                ("upgrade-domain", domain.to_string(), is_up, within(&|node| node.upgrade == *domain))
            }
            Event::Update(service, colours) => {
                let number = service.index(world.services.len());
                world.services[number].shunned_colours = colours.clone();
                return Some((format!("constraint-update S{number} {}", shunning(colours)), vec![number]));
            }
        };
        nodes.first()?;
        nodes.iter().for_each(|&node| world.nodes[node].is_up = *is_up);
        let rebalanced = (0..world.services.len()).filter(|_| *is_up).collect();
        Some((format!("{kind}-{} {target}", if *is_up { "up" } else { "down" }), rebalanced))
    }
}

/// One partition after an event.
struct Case<'a> {
    world: &'a World,
    service: &'a Service,
    /// Its replicas that are up, before any has moved.
    survivors: Layout,
    /// The layout that Rehearse gives.
    answer: &'a Layout,
    /// By node, the load of all the other partitions.
    used: Vec<u64>,
    eligible: Vec<usize>,
    rebalances: bool,
}

impl Case<'_> {
    fn has_room(&self, layout: &Layout, node: usize) -> bool {
        let load = self.service.load(layout, node);
        load == 0 || self.world.has_room(node, self.used[node] + load)
    }

    fn is_sound(&self, layout: &Layout, node: usize) -> bool {
        self.eligible.contains(&node) && self.has_room(layout, node)
    }

    fn honours_preference(&self, layout: &Layout) -> bool {
        layout.primary == self.survivors.primary
            || layout.primary.is_none_or(|node| self.world.is_preferred(self.service, node))
    }

    /// No replica is dropped, and none breaks a rule unless it stays as it was, or failover has promoted it.
    fn is_reachable(&self, layout: &Layout) -> bool {
        let (survivors, old) = (&self.survivors.nodes, self.survivors.primary.or(self.answer.primary));
        let is_allowed = |&node: &usize| match layout.primary == Some(node) {
            true if self.is_sound(layout, node) && self.honours_preference(layout) => true,
            true => survivors.contains(&node) && old == Some(node),
            false if self.is_sound(layout, node) => true,
            false => survivors.contains(&node) && (old != Some(node) || self.has_room(layout, node)),
        };
        (survivors.len()..=self.service.count).contains(&layout.nodes.len())
            && layout.primary.is_some() == (self.service.is_stateful && !layout.nodes.is_empty())
            && layout.nodes.iter().all(is_allowed)
    }

    fn on_eligible_nodes(&self, layout: &Layout) -> Vec<usize> {
        layout.nodes.iter().copied().filter(|node| self.eligible.contains(node)).collect()
    }

    /// What a move must improve: the number of replicas, of those where they may be, or the domain rules that count.
    fn standing(&self, layout: &Layout) -> impl Ord + use<> {
        let counting = self.on_eligible_nodes(layout);
        let sound = counting.iter().filter(|&&node| self.is_sound(layout, node)).count();
        let (faults, upgrades) = self.world.keeps_domains(self.service, &layout.nodes);
        let is_hard =
            (self.world.priorities.0 == 0 || self.service.policy == ONE_PER_HALL, self.world.priorities.1 == 0);
        let hard = (faults || !is_hard.0, upgrades || !is_hard.1);
        let placed = (layout.nodes.len(), counting.len(), sound, self.honours_preference(layout));
        (placed, hard, self.rebalances.then_some((faults, upgrades)))
    }

    fn merit(&self, layout: &Layout) -> impl Ord + use<> {
        let arrivals = layout.nodes.iter().filter(|node| !self.survivors.nodes.contains(node)).count();
        (self.standing(layout), Reverse(arrivals), self.world.keeps_domains(self.service, &layout.nodes))
    }

    fn keeps_hard_domains(&self, layout: &Layout) -> bool {
        self.world.keeps_hard_domains(self.service, &layout.nodes)
    }

    /// None if no layout keeps the hard domain rules.
    fn best(&self) -> Option<Layout> {
        let usable: Vec<usize> = (0..self.world.nodes.len())
            .filter(|node| self.eligible.contains(node) || self.survivors.nodes.contains(node))
            .collect();
        let sizes = self.survivors.nodes.len()..=self.service.count;
        let unled =
            subsets(&usable).filter(|nodes| sizes.contains(&nodes.len())).map(|nodes| Layout { nodes, primary: None });
        let with_each_primary = |layout: Layout| {
            let primaries: Vec<Option<usize>> = layout.nodes.iter().copied().map(Some).chain([None]).collect();
            primaries.into_iter().map(move |primary| Layout { primary, ..layout.clone() })
        };
        let all = unled.filter(|layout| self.keeps_hard_domains(layout)).flat_map(with_each_primary);
        all.filter(|layout| self.is_reachable(layout)).max_by_key(|layout| self.merit(layout))
    }

    fn check(&self) -> Result<(), TestCaseError> {
        let (survivors, answer) = (&self.survivors, self.answer);
        prop_assert!(self.is_reachable(answer), "{survivors:?} may not become {answer:?}");
        match self.best() {
            Some(best) => prop_assert!(
                self.keeps_hard_domains(answer) && self.merit(answer) == self.merit(&best),
                "{survivors:?} became {answer:?}, and {best:?} is better"
            ),
            None if survivors.nodes.iter().all(|node| answer.nodes.contains(node)) => {}
            None => {
                let promoted = |&node: &usize| Layout {
                    primary: survivors.primary.or(Some(node).filter(|_| self.service.is_stateful)),
                    ..survivors.clone()
                };
                let is_gain = survivors.nodes.iter().any(|node| self.standing(answer) > self.standing(&promoted(node)));
                prop_assert!(is_gain, "{survivors:?} became {answer:?} for nothing");
            }
        }
        Ok(())
    }
}

fn used_by_others(world: &World, all: &[Vec<Layout>], own: (usize, usize)) -> Vec<u64> {
    let mut used = vec![0; world.nodes.len()];
    for (number, (service, partitions)) in world.services.iter().zip(all).enumerate() {
        for (_, layout) in partitions.iter().enumerate().filter(|(partition, _)| (number, *partition) != own) {
            layout.nodes.iter().for_each(|&node| used[node] += service.load(layout, node));
        }
    }
    used
}

proptest! {
    #![proptest_config(cases(50))]

    #[test]
    fn whatever_can_be_placed_or_moved_is_and_with_the_fewest_moves(mut world in worlds(), events in vec(events(), 1..6)) {
        let (created, mut texts) = (world.run(), Vec::new());
        let numbers = 0..world.services.len();
        let is_running = |number: &usize| created.service(*number)["rejected"].is_null();
        // A partition without a quorum also keeps the replicas that it awaits.
        let mut members: Vec<Vec<Layout>> = numbers.clone().map(|number| layouts(&created, number)).collect();
        for event in events {
            let is_idle = matches!(&event, Event::Update(service, _) if !is_running(&service.index(numbers.len())));
            let Some((text, rebalanced)) = event.apply(&mut world).filter(|_| !is_idle) else { continue };
            texts.push(text);
            let run = created.after(&texts.iter().map(String::as_str).collect::<Vec<_>>());
            // That cause is named when a node could take a replica, which takes a policy that is not used here.
            prop_assert!(!run.report["diagnostics"].to_string().contains("placed whole"));
            let all: Vec<Vec<Layout>> = numbers.clone().map(|number| layouts(&run, number)).collect();
            for number in numbers.clone().filter(is_running) {
                let service = &world.services[number];
                for (partition, answer) in all[number].iter().enumerate() {
                    let old = &mut members[number][partition];
                    old.primary = old.primary.filter(|&node| world.nodes[node].is_up);
                    let nodes = old.nodes.iter().copied().filter(|&node| world.nodes[node].is_up).collect();
                    let survivors = Layout { nodes, primary: old.primary };
                    if run.service(number)["partitions"][partition]["quorumLost"] == true {
                        prop_assert!(answer.nodes == survivors.nodes && 2 * answer.nodes.len() <= old.nodes.len());
                        continue;
                    }
                    let (used, eligible) = (used_by_others(&world, &all, (number, partition)), world.eligible(service));
                    Case { world: &world, service, survivors, answer, used, eligible, rebalances: rebalanced.contains(&number) }.check()?;
                    let is_reported = |kind: &str| run.report["diagnostics"].to_string().contains(&format!("`S{number}` is spread unevenly over the {kind} domains"));
                    let (faults, upgrades) = world.keeps_domains(service, &answer.nodes);
                    prop_assert!((faults || is_reported("fault")) && (upgrades || is_reported("upgrade")), "{answer:?} is uneven, which is not reported");
                    *old = answer.clone();
                }
            }
        }
    }
}
