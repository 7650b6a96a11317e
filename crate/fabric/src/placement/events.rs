//! What happens to running services when nodes go or come, or a constraint is updated.

use std::rc::Rc;

use base::sorting::Sorting;
use base::workspace::{ClusterEvent, ClusterEventKind as Kind};

use super::{Change, NoEffect, Partition, Simulation, State, Step, levels};
use crate::model::{ClusterNode, Form, Service, Written};

impl Simulation<'_> {
    pub(super) fn undergo(&mut self, number: usize, event: &ClusterEvent) -> Step {
        let (nodes, services) = (self.cluster.nodes.len(), &self.cluster.services);
        let size = services.iter().map(|service| 64 + nodes / 16 + 16 * (service.placed() + service.partition_count));
        let place = services.first().map(|service| &service.span).or(self.cluster.nodes.first().map(|node| &node.span));
        let work = size.fold(16 * nodes, usize::saturating_add);
        if place.is_some_and(|place| self.budget.spend(work, place).is_err()) {
            return Step { event: event.clone(), no_effect: Some(NoEffect::Unknown), changes: Vec::new() };
        }
        let before: Vec<Vec<Partition>> = services.iter().map(|service| service.placement.partitions.clone()).collect();
        let no_effect = match event.kind {
            Kind::ConstraintUpdate => self.update_constraint(number, event),
            _ => self.switch_nodes(event),
        };
        let mut changes = Vec::new();
        for (index, (service, before)) in self.cluster.services.iter_mut().zip(before).enumerate() {
            let pairs = before.iter().zip(&service.placement.partitions).enumerate();
            for (partition, (before, after)) in pairs.filter(|(_, (before, after))| before != after) {
                let kinds = before.changes_to(after).into_iter();
                changes.extend(kinds.map(|kind| Change { service: index, partition, kind }));
            }
            service.placement.is_disturbed |= before != service.placement.partitions;
        }
        Step { event: event.clone(), no_effect: no_effect.err(), changes }
    }

    fn switch_nodes(&mut self, event: &ClusterEvent) -> Result<(), NoEffect> {
        let is_up = matches!(event.kind, Kind::NodeUp | Kind::FaultDomainUp | Kind::UpgradeDomainUp);
        let targets = self.cluster.nodes.iter_mut().filter(|node| is_target(event, node));
        targets.map(|node| node.is_up = is_up).last().ok_or(NoEffect::NoSuchTarget)?;
        self.note_up_nodes();
        // Every replica goes or comes back before any is placed anew.
        for service in &mut self.cluster.services {
            let mut partitions = std::mem::take(&mut service.placement.partitions);
            for partition in &mut partitions {
                let next = surviving(service, partition, &|node| self.up.contains(node));
                self.loads.remove(service, partition);
                self.loads.add(service, &next);
                *partition = next;
            }
            service.placement.partitions = partitions;
        }
        self.settle_all(&|_| is_up);
        Ok(())
    }

    /// As `Update-ServiceFabricService` does. A refused update leaves the old constraint in force.
    fn update_constraint(&mut self, number: usize, event: &ClusterEvent) -> Result<(), NoEffect> {
        let index = self.cluster.service_by_key(&event.target).ok_or(NoEffect::NoSuchTarget)?;
        if !self.cluster.services[index].placement.is_created() {
            return Err(NoEffect::NotRunning);
        }
        let text = event.constraint.clone().unwrap_or_default();
        let judgement = self.judge(index, Some(&text));
        match judgement.state {
            State::Created => {}
            State::Refused(refusal) => return Err(NoEffect::Refused(refusal)),
            State::Unknown | State::Untried => return Err(NoEffect::Unknown),
        }
        let service = &mut self.cluster.services[index];
        service.rules.constraint =
            Some(Rc::new(Written { text, span: service.span.clone(), form: Form::Event(number) }));
        (service.placement.constraint, service.placement.matching) = (judgement.constraint, judgement.matching);
        service.placement.is_disturbed = true;
        self.note_up_nodes();
        self.settle_all(&|service| service == index);
        Ok(())
    }
}

fn is_target(event: &ClusterEvent, node: &ClusterNode) -> bool {
    let target = event.target.as_str();
    match event.kind {
        Kind::NodeDown | Kind::NodeUp => node.name == target,
        Kind::UpgradeDomainDown | Kind::UpgradeDomainUp => node.upgrade_domain.as_deref() == Some(target),
        Kind::FaultDomainDown | Kind::FaultDomainUp => {
            node.fault_domain.as_deref().is_some_and(|own| covers(target, own))
        }
        Kind::ConstraintUpdate => false,
    }
}

/// Whether one fault domain is the other, or has it below itself.
fn covers(outer: &str, inner: &str) -> bool {
    let mut own = levels(inner);
    levels(outer).next().is_some() && levels(outer).all(|level| own.next() == Some(level))
}

/// The partition with the replicas whose nodes are up. Short of a quorum, it waits for the others.
fn surviving(service: &Service, partition: &Partition, is_up: &dyn Fn(usize) -> bool) -> Partition {
    let replicas = partition.nodes.iter().chain(&partition.awaited);
    let (mut nodes, mut awaited): (Vec<usize>, Vec<usize>) = replicas.partition(|&&node| is_up(node));
    if !service.is_stateful() || nodes.len() >= partition.quorum(service.min_replicas) {
        awaited.clear();
    }
    nodes.order();
    awaited.order();
    Partition { nodes, primary: partition.primary.filter(|&node| is_up(node)), awaited }
}
