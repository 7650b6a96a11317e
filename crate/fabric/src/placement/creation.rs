//! The checks that Service Fabric makes when a service is created or its constraint is updated.

use base::limits;
use base::sorting::Sorting;
use base::wording::quoted;
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::settle::Turn;
use super::{Partition, Refusal, Simulation, State};
use crate::constraint::Constraint;
use crate::eligibility::with_policies;
use crate::model::Service;
use crate::typos;

/// The budget's charge for one partition, which bounds them over all services.
const PARTITION_COST: usize = 1024;
/// Its charge for one metric on one node.
const GAUGE_COST: usize = 64;

/// What comes of a constraint.
pub struct Judgement {
    pub state: State,
    pub constraint: Option<Constraint>,
    pub matching: FixedBitSet,
}

impl Simulation<'_> {
    pub(super) fn create_services(&mut self) {
        let services = &mut self.cluster.services;
        let parents = parents(services);
        services.iter_mut().zip(&parents).for_each(|(service, &parent)| service.placement.parent = parent);
        self.order = (0..parents.len()).collect();
        self.order.order_by_key(|&index| {
            // In a chain it is the later link that is refused, so there the file's order holds.
            let follows = parents[index].filter(|&parent| parents[parent].is_none());
            follows.map_or(2 * index, |parent| 2 * parent.max(index) + 1)
        });
        let mut has_child = vec![false; parents.len()];
        (0..parents.len())
            .for_each(|child| parents[child].into_iter().for_each(|parent| has_child[parent] |= child < parent));
        for index in self.order.clone() {
            self.create(index, has_child[index]);
        }
    }

    fn create(&mut self, index: usize, has_child: bool) {
        let service = &self.cluster.services[index];
        if service.partition_count > limits::PARTITIONS {
            let message = format!("{} has more than {} partitions", quoted(&service.name), limits::PARTITIONS);
            self.budget.refuse(message, &service.span);
        }
        let rules = 64 * (service.rules.metrics.len() + service.rules.policies.len());
        if !self.meter(index).allows(PARTITION_COST.saturating_mul(service.partition_count).saturating_add(rules)) {
            return;
        }
        let new_metrics = service.rules.metrics.iter().filter(|metric| !self.loads.gauges.contains_key(&metric.name));
        let gauges = (GAUGE_COST * self.cluster.nodes.len()).saturating_mul(new_metrics.count());
        if !self.meter(index).allows(gauges) {
            return;
        }
        let is_known = service.rules.constraint.as_ref().is_none_or(|constraint| constraint.known().is_some());
        let Judgement { mut state, constraint, matching } = self.judge(index, is_known.then(|| service.constraint()));
        let demands = self.loads.demands(self.cluster, service);
        let parent = service.placement.parent.map(|parent| &self.cluster.services[parent]);
        let is_chained = parent.is_some_and(|parent| parent.affinity.is_some() && parent.placement.is_created())
            || (has_child && service.affinity.is_some());

        let service = &mut self.cluster.services[index];
        let placement = &mut service.placement;
        placement.eligible = &matching & &self.up;
        (placement.constraint, placement.matching, placement.demands) = (constraint, matching, demands);
        placement.partitions = vec![Partition::default(); service.partition_count];
        let service = &self.cluster.services[index];
        if service.is_invalid {
            state = State::Refused(Refusal::InvalidDescription);
        } else if matches!(state, State::Created | State::Unknown) {
            let admission =
                if is_chained { Err(Refusal::AffinityChain) } else { self.loads.admit(self.cluster, service) };
            state = admission.map_or_else(State::Refused, |()| state);
        }
        self.cluster.services[index].placement.state = state;
        if self.cluster.services[index].placement.is_created() {
            self.settle(index, &mut Turn::new(&self.cluster.services[index], false));
        }
    }

    /// `text` is None if it is unknown.
    pub(super) fn judge(&self, index: usize, text: Option<&str>) -> Judgement {
        let (cluster, service) = (&*self.cluster, &self.cluster.services[index]);
        let unmatched = |state: State| Judgement { state, constraint: None, matching: FixedBitSet::new() };
        let policies = &service.rules.policies;
        let Some(text) = text.filter(|_| policies.iter().all(|policy| policy.domain.known().is_some())) else {
            return unmatched(State::Unknown);
        };
        let size = text.len() + policies.iter().map(|policy| 32 + policy.domain.text.len()).sum::<usize>();
        // The charge covers the diagnosis too, which tries the constraint a few times more.
        let tries = cluster.tries_for(text) + if policies.is_empty() { 0 } else { cluster.nodes.len() };
        let reading = 8 * cluster.nodes.len() + 32 * text.len().min(typos::LONGEST_TEXT);
        if !self.meter(index).allows((tries + 8).saturating_mul(2 * size).saturating_add(reading)) {
            return unmatched(State::Untried);
        }
        let constraint = match with_policies(text, service) {
            Ok(constraint) => constraint,
            Err(error) => return unmatched(State::Refused(Refusal::Syntax(error))),
        };
        let matching = cluster.matching(&constraint, false);
        let state = match () {
            () if cluster.nodes.is_empty() => State::Untried,
            () if !cluster.accepts(&constraint) => State::Refused(Refusal::Unevaluable),
            () if matching.is_in_doubt => State::Unknown,
            () => State::Created,
        };
        Judgement { state, constraint: Some(constraint), matching: matching.nodes }
    }
}

/// For each service, the one that its affinity names. The longest ending of the URI that is a service's name wins.
fn parents(services: &[Service]) -> Vec<Option<usize>> {
    // A classic cluster's template calls `fabric:/App/Web` `App~Web`.
    let by_name: FxHashMap<String, usize> =
        services.iter().enumerate().rev().map(|(index, service)| (service.name.replace('~', "/"), index)).collect();
    // Only an ending of some name's length is looked up, so a URI of many parts is not read once for each.
    let lengths: FxHashSet<usize> = by_name.keys().map(String::len).collect();
    let parent_of = |(index, service): (usize, &Service)| {
        let uri = &*service.affinity.as_ref()?.parent.known()?.replace('~', "/");
        let endings = uri.match_indices('/').map(|(at, _)| &uri[at + 1..]).filter(|name| lengths.contains(&name.len()));
        [uri].into_iter().chain(endings).find_map(|name| by_name.get(name).copied()).filter(|&parent| parent != index)
    };
    services.iter().enumerate().map(parent_of).collect()
}
