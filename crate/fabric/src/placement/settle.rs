//! Gives each partition the replicas that it lacks and moves those that must move, until no partition can do better.

use base::sorting::Sorting;

use super::arrange::Setting;
use super::queue::Queue;
use super::spread::Breach;
use super::{Loads, Meter, Partition, Simulation, Terms};
use crate::model::Service;

/// One service on its way to rest after an event.
pub struct Turn {
    /// Its partitions as the event left them, from which moves are counted.
    origins: Vec<Partition>,
    /// Whether its replicas also move to restore a soft rule.
    restores_soft_rules: bool,
    /// Whether it has met a full node, so that fewer moves may do once others have made room.
    was_cramped: bool,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    AtRest,
    /// It might do better if others made room.
    Blocked,
    Changed,
}

impl Turn {
    pub fn new(service: &Service, restores_soft_rules: bool) -> Turn {
        let origins = service.placement.partitions.clone();
        Turn { origins, restores_soft_rules, was_cramped: false, progress: Progress::Changed }
    }
}

impl Simulation<'_> {
    /// `restores_soft_rules` names the services that have new nodes to choose from, and so also move to restore a soft
    /// rule.
    pub(super) fn settle_all(&mut self, restores_soft_rules: &dyn Fn(usize) -> bool) {
        let services = self.cluster.services.iter().enumerate();
        let mut turns: Vec<Turn> =
            services.map(|(index, service)| Turn::new(service, restores_soft_rules(index))).collect();
        let mut running = self.order.clone();
        running.retain(|&index| self.cluster.services[index].placement.is_created());
        let mut is_urgent = vec![false; turns.len()];
        for &index in &running {
            is_urgent[index] = !self.fail_over(index) && self.cluster.services[index].placement.parent.is_none();
        }
        // A service with an unfit primary goes first, so that no other moves for an overload that it can end itself.
        running.order_by_key(|&index| !is_urgent[index]);
        // One partition's move can make room for another that had its turn before.
        while let Some(&changed) = running.iter().find(|&&index| turns[index].progress == Progress::Changed)
            && self.meter(changed).allows(turns.len())
        {
            for &index in &running {
                let hangs_on_others =
                    self.cluster.services[index].placement.parent.is_some() || self.loads.has_been_overloaded;
                if turns[index].progress != Progress::AtRest || hangs_on_others {
                    self.settle(index, &mut turns[index]);
                }
            }
        }
    }

    /// Secondaries are promoted at once, so no replica that is placed anew can take the room that they need for it.
    /// False if one is promoted on a node that does not suit.
    fn fail_over(&mut self, index: usize) -> bool {
        let service = &self.cluster.services[index];
        let lacks_primary = |partition: &Partition| {
            partition.has_quorum() && partition.primary.is_none() && !partition.nodes.is_empty()
        };
        let is_needed = service.is_stateful() && service.placement.partitions.iter().any(lacks_primary);
        if !is_needed || !self.may_find_terms(index) {
            return true;
        }
        let (terms, mut partitions) = (Terms::new(self.cluster, service), service.placement.partitions.clone());
        let meter = Meter { budget: self.budget, place: &service.span };
        let mut all_suit = true;
        for partition in partitions.iter_mut().filter(|partition| lacks_primary(partition)) {
            if !meter.allows((8 * partition.nodes.len()).saturating_mul(service.placement.demands.len())) {
                break;
            }
            self.loads.remove(service, partition);
            partition.primary = terms.successor(&self.loads, partition);
            all_suit &= partition.primary.is_some_and(|node| terms.suits_primary(&self.loads, node));
            self.loads.add(service, partition);
        }
        self.cluster.services[index].placement.partitions = partitions;
        all_suit
    }

    pub(super) fn settle(&mut self, index: usize, turn: &mut Turn) {
        if !self.may_find_terms(index) {
            return;
        }
        let service = &self.cluster.services[index];
        let (terms, meter) = (Terms::new(self.cluster, service), Meter { budget: self.budget, place: &service.span });
        let mut settler = Settler { terms: &terms, loads: &mut self.loads, queue: None, seed: self.seed, turn, meter };
        let pairs = turn.origins.iter().zip(&service.placement.partitions);
        let settled: Vec<Partition> =
            pairs.map(|(origin, before)| settler.settle(origin, before).unwrap_or_else(|| before.clone())).collect();
        let is_cramped = settler.queue.map(|queue| queue.has_met_full_node.get());
        turn.was_cramped |= is_cramped == Some(true);
        turn.progress = match is_cramped {
            None => Progress::AtRest,
            Some(_) if settled == service.placement.partitions => Progress::Blocked,
            Some(_) => Progress::Changed,
        };
        self.cluster.services[index].placement.partitions = settled;
    }

    fn may_find_terms(&self, index: usize) -> bool {
        let (nodes, constraint) = (self.cluster.nodes.len() + 8, &self.cluster.services[index].placement.constraint);
        let reading = constraint.as_ref().map_or(0, |constraint| {
            (constraint.text.len() / 8).saturating_mul(if constraint.restricts_primary() { nodes } else { 1 })
        });
        self.meter(index).allows(reading.saturating_add(2 * nodes))
    }
}

struct Settler<'a> {
    terms: &'a Terms<'a>,
    loads: &'a mut Loads,
    /// Made for the first partition that is not at rest.
    queue: Option<Queue<'a>>,
    seed: Option<u32>,
    turn: &'a Turn,
    meter: Meter<'a>,
}

impl Settler<'_> {
    /// None if it is at rest, or the work has run out.
    fn settle(&mut self, origin: &Partition, before: &Partition) -> Option<Partition> {
        let Settler { terms, turn: &Turn { restores_soft_rules, .. }, meter, .. } = *self;
        let (service, metrics) = (terms.service, terms.service.placement.demands.len());
        if !meter.allows((8 * before.nodes.len()).saturating_mul(1 + metrics)) || self.is_at_rest(origin, before) {
            return None;
        }
        if self.queue.is_none() {
            meter.allows((terms.cluster.nodes.len() + 8).saturating_mul(14 + 4 * metrics)).then_some(())?;
        }
        let queue = self.queue.get_or_insert_with(|| Queue::new(terms, self.loads, self.seed));
        let work = 32 * before.nodes.len().max(terms.wanted.min(queue.nodes.len()));
        meter.allows(work.saturating_mul(1 + metrics)).then_some(())?;
        self.loads.remove(service, before);
        queue.update(self.loads, &before.nodes);
        let after = Setting { terms, loads: self.loads, queue, restores_soft_rules, meter }.arrange(origin, before);
        self.loads.add(service, &after);
        queue.update(self.loads, &after.nodes);
        Some(after)
    }

    fn is_at_rest(&self, origin: &Partition, partition: &Partition) -> bool {
        let terms = self.terms;
        let demands = &terms.service.placement.demands;
        let is_sound = |&node: &usize| {
            let is_primary = partition.primary == Some(node);
            terms.allows(node)
                && terms.affinity_allows(node, is_primary)
                && self.loads.excess(demands, node, is_primary).is_none()
        };
        let may_undo_moves =
            || self.turn.was_cramped && origin.nodes.iter().any(|&node| !partition.holds(node) && terms.allows(node));
        !partition.has_quorum()
            || (partition.nodes.len() == terms.wanted
                && terms.honours_preferred_domain(origin, partition)
                && partition.nodes.iter().all(is_sound)
                && !may_undo_moves()
                && terms.spread.breach(&partition.nodes).worth_moving(self.turn.restores_soft_rules)
                    == Breach::default())
    }
}
