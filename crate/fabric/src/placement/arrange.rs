//! The best layout for one partition, beside all the others as they stand.

use std::borrow::Cow;
use std::cmp::Reverse;

use base::sorting::Sorting;
use rustc_hash::FxHashSet;

use super::choice::{Choice, Offer, Request};
use super::misplaced::{MisplacedReplicas, crowding};
use super::queue::Queue;
use super::spread::Breach;
use super::{Loads, Meter, Partition, Terms};
use crate::model::placement::surplus;

/// What a partition is arranged in. The loads and the queue are without its own replicas.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub terms: &'a Terms<'a>,
    pub loads: &'a Loads,
    pub queue: &'a Queue<'a>,
    /// Whether replicas also move to restore a soft rule.
    pub restores_soft_rules: bool,
    pub meter: Meter<'a>,
}

/// What counts in a layout, from the weightiest down. Higher is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    keeps_hard_domain_rules: bool,
    replicas: usize,
    on_eligible_nodes: usize,
    /// Those on eligible nodes that overload them or are away from their parent.
    misplaced: Reverse<usize>,
    honours_preferred_domain: bool,
    worth_moving: Reverse<Breach>,
    arrivals: Reverse<usize>,
    breach: Reverse<Breach>,
    /// It only decides which replicas stay on forbidden nodes, and is 0 if none does.
    crowding: Reverse<usize>,
}

struct Plan {
    layout: Partition,
    merit: Merit,
}

struct Arranger<'a> {
    setting: Setting<'a>,
    /// The partition as the event left it, from which moves are counted.
    origin: &'a Partition,
    current: &'a Partition,
    /// The most replicas that it is to have.
    size: usize,
    /// The nodes of `origin` that can have a secondary.
    held: Vec<usize>,
    /// The other nodes that can, the best first.
    open: Cow<'a, [usize]>,
}

impl<'a> Setting<'a> {
    pub fn arrange(self, origin: &'a Partition, before: &'a Partition) -> Partition {
        let terms = self.terms;
        if terms.service.is_everywhere() {
            return self.everywhere(before);
        }
        let held: Vec<usize> = self.places(&origin.nodes).filter_map(|(node, fits)| fits.then_some(node)).collect();
        let open = self.open_beside(&held);
        let mut arranger = Arranger { setting: self, origin, current: before, size: terms.wanted, held, open };
        let best = arranger.best();
        if best.nodes.len() >= terms.least || best.nodes.len() == before.nodes.len() {
            return best;
        }
        arranger.size = before.nodes.len();
        arranger.best()
    }

    /// With a count of -1, instances on forbidden nodes are dropped once each eligible node has its own.
    fn everywhere(self, before: &Partition) -> Partition {
        let eligible = &self.terms.service.placement.eligible;
        let mut nodes = [&before.nodes, &*self.open_beside(&before.nodes)].concat();
        if nodes.iter().filter(|&&node| eligible.contains(node)).count() == self.terms.wanted {
            nodes.retain(|&node| eligible.contains(node));
        }
        nodes.order();
        Partition { nodes, ..Partition::default() }
    }

    fn room(self, node: usize) -> usize {
        self.loads.room(&self.terms.service.placement.demands, node, false)
    }

    /// Each of these sorted nodes, with whether a secondary may be there beside the earlier ones.
    fn places(self, nodes: &[usize]) -> impl Iterator<Item = (usize, bool)> {
        let replicas = nodes.chunk_by(usize::eq).flat_map(|same| same.iter().copied().enumerate());
        replicas.map(move |(earlier, node)| (node, self.queue.has(node) && (earlier == 0 || earlier < self.room(node))))
    }

    /// The queue, less the nodes that are taken; or, if instances may share a node, each node as often as it has room.
    fn open_beside(self, held: &[usize]) -> Cow<'a, [usize]> {
        let (queue, terms) = (&self.queue.nodes, self.terms);
        if held.is_empty() && !terms.shares_nodes() {
            return Cow::Borrowed(queue);
        }
        let mut taken = vec![0; terms.cluster.nodes.len()];
        held.iter().for_each(|&node| taken[node] += 1);
        let rounds = if terms.shares_nodes() { terms.wanted } else { 1 };
        let mut open = Vec::new();
        for round in (0..rounds).take_while(|_| self.meter.allows(4 * taken.len() + 64)) {
            open.extend(queue.iter().filter(|&&node| taken[node] <= round && (round == 0 || round < self.room(node))));
        }
        Cow::Owned(open)
    }
}

impl Plan {
    /// Of equals the earlier holds, so nothing moves and no primary changes without a gain.
    fn yield_to(&mut self, other: Option<Plan>) {
        if let Some(other) = other.filter(|other| other.merit > self.merit) {
            *self = other;
        }
    }
}

impl Arranger<'_> {
    fn best(&self) -> Partition {
        let Setting { terms, loads, meter, .. } = self.setting;
        let breach = terms.spread.breach(&self.current.nodes);
        let mut best = self.plan(self.current.clone(), breach);
        if !terms.service.is_stateful() || self.current.primary.is_some() {
            best.yield_to(self.around(self.current.primary));
        }
        if !terms.service.is_stateful() || self.is_ideal(&best) {
            return best.layout;
        }

        // What secondaries alone can reach bounds what a primary on any of their nodes can.
        let unled = self.around(None);
        let bound = unled.as_ref().map(|unled| unled.merit);
        best.yield_to(unled.and_then(|Plan { layout, merit }| {
            let fit = layout.nodes.iter().copied().filter(|&node| terms.may_lead(loads, node));
            let primary = Some(fit.min_by_key(|&node| self.rank_as_primary(node))?);
            Some(self.plan(Partition { primary, ..layout }, merit.breach.0))
        }));
        if self.is_ideal(&best) {
            return best.layout;
        }
        for candidate in self.candidates(Some(best.merit) < bound) {
            let is_outdone = self.setting.queue.has(candidate) && Some(best.merit) >= bound;
            if is_outdone || self.is_ideal(&best) || !meter.allows(8 * terms.cluster.nodes.len()) {
                break;
            }
            best.yield_to(self.around(Some(candidate)));
        }
        best.layout
    }

    fn rank_as_primary(&self, node: usize) -> (bool, (bool, usize)) {
        (!self.origin.holds(node), self.setting.terms.rank_as_primary(self.setting.loads, node))
    }

    /// One of each sort of node that may have the primary: first those too small for a secondary, then the others.
    fn candidates(&self, with_others: bool) -> Vec<usize> {
        let Setting { terms, loads, queue, meter, .. } = self.setting;
        let placement = &terms.service.placement;
        let is_lighter = placement.demands.iter().any(|demand| demand.load(true) < demand.load(false));
        if !(with_others || is_lighter) || !meter.allows(terms.cluster.nodes.len()) {
            return Vec::new();
        }
        let fit = placement.eligible.ones().filter(|&node| terms.may_lead(loads, node));
        let mut candidates: Vec<usize> = fit.filter(|&node| with_others || !queue.has(node)).collect();
        candidates.order_by_key(|&node| (queue.has(node), self.rank_as_primary(node)));
        let sort = |node: usize| {
            (terms.cluster.topology.cell(node), queue.has(node), self.origin.holds(node), self.current.holds(node))
        };
        let mut seen = FxHashSet::default();
        candidates.retain(|&node| seen.insert(sort(node)));
        candidates
    }

    /// The best layout with its primary on this node, or with none.
    fn around(&self, primary: Option<usize>) -> Option<Plan> {
        let Setting { terms, queue, restores_soft_rules, .. } = self.setting;
        let is_eligible = |node: &usize| terms.service.placement.eligible.contains(*node);
        let is_other = |node: &usize| Some(*node) != primary;
        // A primary does not stay behind as a secondary where that would be an overload.
        let may_stay = |node: &usize| Some(*node) != self.current.primary || self.setting.room(*node) > 0;
        let unfit = self.setting.places(&self.current.nodes).filter_map(|(node, fits)| (!fits).then_some(node));
        let (tolerated, misplaced): (Vec<usize>, Vec<usize>) =
            unfit.filter(is_other).filter(may_stay).partition(is_eligible);

        let held: Vec<usize> = self.held.iter().copied().filter(is_other).collect();
        let open = match primary {
            Some(node) if queue.has(node) && !self.origin.holds(node) => {
                self.open.iter().copied().filter(is_other).collect()
            }
            _ => Cow::Borrowed(&*self.open),
        };
        let (open, last_resorts) =
            open.split_at(if terms.shares_nodes() { open.len() } else { queue.first_choices(&open) });
        let offer = Offer { pinned: primary.as_slice(), held: &held, open, last_resorts, tolerated: &tolerated };
        // A replica on a forbidden node is only ever moved, so the partition does not shrink.
        let current = &self.current.nodes;
        let request = Request { offer, fewest: current.len(), most: self.size, current, restores_soft_rules };
        self.best_with_misplaced(request, &misplaced)
    }

    /// The best layout over the choices of which `misplaced` stay. The request pins only the primary.
    fn best_with_misplaced(&self, request: Request, misplaced: &[usize]) -> Option<Plan> {
        let (Setting { terms, meter, .. }, offer) = (self.setting, request.offer);
        let primary = offer.pinned.first().copied();
        let keeping = |staying: &[usize]| {
            let pinned = &[offer.pinned, staying].concat();
            let Choice { mut nodes, breach } =
                terms.spread.choose(&Request { offer: Offer { pinned, ..offer }, ..request }, meter)?;
            nodes.order();
            Some(self.plan(Partition { nodes, primary, awaited: Vec::new() }, breach))
        };
        let places: usize = offer.lists().iter().map(|list| list.len()).sum();
        let misplaced_primaries =
            offer.pinned.iter().filter(|&&node| !terms.service.placement.eligible.contains(node)).count();
        // Whether a layout in which this many stay could do as well.
        let may_gain = |best: &Option<Plan>, staying: usize| {
            let replicas = self.size.min(places + staying);
            let utmost = (true, replicas, replicas.saturating_sub(staying + misplaced_primaries));
            let reached =
                |Plan { merit, .. }: &Plan| (merit.keeps_hard_domain_rules, merit.replicas, merit.on_eligible_nodes);
            replicas >= request.fewest && best.as_ref().is_none_or(|best| reached(best) <= utmost)
        };

        let mut best = may_gain(&None, 0).then(|| keeping(&[])).flatten();
        if !(1..=misplaced.len()).any(|staying| may_gain(&best, staying)) {
            return best;
        }
        let groups = MisplacedReplicas::new(&terms.spread, misplaced);
        let selections = groups.all_selections().unwrap_or_else(|| {
            let fewest = request.fewest - misplaced.len();
            let others =
                terms.spread.choose(&Request { fewest, ..request }, meter).map_or(Vec::new(), |choice| choice.nodes);
            let needed = self.size.saturating_sub(others.len());
            groups.likely_selections(terms.cluster.topology.flow_of(others), needed, meter)
        });
        for staying in selections {
            if may_gain(&best, staying.len())
                && let Some(plan) = keeping(&staying)
                && best.as_ref().is_none_or(|best| plan.merit > best.merit)
            {
                best = Some(plan);
            }
        }
        best
    }

    fn plan(&self, layout: Partition, breach: Breach) -> Plan {
        let Setting { terms, loads, restores_soft_rules, .. } = self.setting;
        let (mut on_eligible_nodes, mut misplaced) = (0, 0);
        for (node, fits) in self.setting.places(&layout.nodes) {
            if terms.service.placement.eligible.contains(node) {
                let is_sound = if layout.primary == Some(node) { terms.suits_primary(loads, node) } else { fits };
                on_eligible_nodes += 1;
                misplaced += usize::from(!is_sound);
            }
        }
        let has_misplaced = on_eligible_nodes < layout.nodes.len();
        let merit = Merit {
            keeps_hard_domain_rules: !breach.is_hard(),
            replicas: layout.nodes.len(),
            on_eligible_nodes,
            misplaced: Reverse(misplaced),
            honours_preferred_domain: terms.honours_preferred_domain(self.origin, &layout),
            worth_moving: Reverse(breach.worth_moving(restores_soft_rules)),
            arrivals: Reverse(surplus(&layout.nodes, &self.origin.nodes).len()),
            breach: Reverse(breach),
            crowding: Reverse(if has_misplaced { crowding(&terms.cluster.topology, &layout.nodes) } else { 0 }),
        };
        Plan { layout, merit }
    }

    /// Whether it is plain that no other primary can do better.
    fn is_ideal(&self, Plan { merit, .. }: &Plan) -> bool {
        let terms = self.setting.terms;
        let may_stay = self.origin.nodes.iter().filter(|&&node| terms.allows(node)).count();
        merit.on_eligible_nodes == self.size
            && merit.misplaced.0 == 0
            && merit.honours_preferred_domain
            && merit.breach.0 == Breach::default()
            && merit.arrivals.0 + may_stay <= self.size
    }
}
