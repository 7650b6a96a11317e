//! Creates the services one at a time, as a cluster would, and finds one valid layout for each.
//! Service Fabric's own search is random; this one gives the same layout for the same files.

mod domains;
mod loads;

use rustc_hash::FxHashMap;

use self::domains::Domains;
use self::loads::Loads;
use super::constraint::{Constraint, Verdict};
use super::model::{Cluster, Partition, Placement, Service, ServiceKind};
use super::{codes, eligibility, explain};
use crate::budget::{Budget, Exhausted};
use crate::diagnostic::{Diagnostic, Severity};
use crate::limits;
use crate::wording::{counted, quoted};

/// The budget's charge for one partition, which bounds them over all services.
const PARTITION_COST: usize = 2048;

pub fn place(cluster: &mut Cluster, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) {
    if let Some(first) = cluster.services.first().filter(|_| cluster.nodes.is_empty() && budget.refusal().is_none()) {
        let note = Diagnostic::note(codes::PLACEMENT_UNKNOWN, "there is no cluster to place the services on");
        diagnostics.push(note.with_label(&first.span, "add a ClusterConfig.json, or just its `nodeTypes`"));
    }
    let by_name: FxHashMap<&str, usize> =
        cluster.services.iter().enumerate().rev().map(|(index, service)| (service.name.as_str(), index)).collect();
    let parent_of = |service: &Service| by_name.get(service.affinity.as_ref()?.parent.rsplit('/').next()?).copied();
    let parents: Vec<Option<usize>> = cluster.services.iter().map(parent_of).collect();
    // A child follows its parent, wherever in the file that stands.
    let mut order: Vec<usize> = (0..parents.len()).collect();
    order.sort_by_key(|&index| {
        parents[index].map_or(index, |parent| parent.max(index)) * 2 + usize::from(parents[index].is_some())
    });

    let mut loads = Loads::new(cluster.nodes.len());
    for index in order {
        let service = &cluster.services[index];
        let mut creation = Creation {
            cluster,
            service,
            parent: parents[index].map(|parent| &cluster.services[parent]),
            budget,
            loads: &mut loads,
            placement: Placement::default(),
        };
        let outcome = creation.run();
        let mut placement = creation.placement;
        placement.is_judged &= outcome.is_ok();
        if let Ok(Some(mut fault)) = outcome {
            fault.azure_code = placement.rejected;
            let is_sure = service.is_sure
                && !service.is_preview
                && (!cluster.is_incomplete || fault.code == codes::CONSTRAINT_SYNTAX);
            fault.severity = if is_sure { fault.severity } else { fault.severity.max(Severity::Warning) };
            diagnostics.push(fault);
        }
        if budget.refusal().is_none() {
            placement.partitions.resize(service.partition_count, Partition::default());
        }
        cluster.services[index].placement = placement;
    }
}

struct Creation<'a> {
    cluster: &'a Cluster,
    service: &'a Service,
    /// The service to which it has affinity.
    parent: Option<&'a Service>,
    budget: &'a Budget,
    loads: &'a mut Loads,
    placement: Placement,
}

impl Creation<'_> {
    fn spend(&self, work: usize) -> Result<(), Exhausted> {
        self.budget.spend(work, &self.service.span)
    }

    fn reject(&mut self, code: &'static str, fault: Diagnostic) -> Result<Option<Diagnostic>, Exhausted> {
        self.placement.rejected = Some(code);
        self.placement.is_judged = true;
        Ok(Some(fault))
    }

    /// Fills in the placement, and gives what is wrong with it.
    fn run(&mut self) -> Result<Option<Diagnostic>, Exhausted> {
        let (cluster, service) = (self.cluster, self.service);
        let name = quoted(&service.name);
        if service.partition_count > limits::PARTITIONS {
            return Err(self
                .budget
                .refuse(format!("{name} has more than {} partitions", limits::PARTITIONS), &service.span));
        }
        let size = service.constraint().len()
            + service.rules.policies.iter().map(|policy| 32 + policy.domain.len()).sum::<usize>();
        self.spend(
            (PARTITION_COST * service.partition_count)
                .saturating_add((cluster.nodes.len() + 1).saturating_mul(size + 64)),
        )?;
        let unknown = |span, label: &str| {
            Diagnostic::note(codes::PLACEMENT_UNKNOWN, format!("where {name} can run is unknown"))
                .with_label(span, label)
        };
        if let Some(constraint) = service.rules.constraint.as_ref().filter(|constraint| constraint.known().is_none()) {
            return Ok(Some(unknown(&constraint.span, "its constraint hangs on a value that no file gives")));
        }
        let constraint = match eligibility::with_policies(service.constraint(), service) {
            Ok(constraint) => constraint,
            Err(error) => return self.reject("InvalidArgument", explain::unparsable(service, &error)),
        };
        if cluster.nodes.is_empty() {
            return Ok(None);
        }
        let verdicts: Vec<Verdict> = cluster
            .nodes
            .iter()
            .map(|node| if node.is_up { cluster.verdict(&constraint, node, false) } else { Verdict::NoMatch })
            .collect();
        self.placement.eligible = (0..verdicts.len()).filter(|&node| verdicts[node] == Verdict::Match).collect();
        let refusal = |reason: &str| {
            Diagnostic::error(codes::SERVICE_REJECTED, format!("Service Fabric refuses {name}: {reason}"))
                .with_label(&service.span, "it is declared here")
        };
        if !cluster.accepts(&constraint) {
            return self.reject("ConstraintKeyUndefined", explain::refused(cluster, service, &constraint));
        } else if self.parent.is_some_and(|parent| parent.affinity.is_some()) {
            return self.reject(
                "ServiceAffinityChainNotSupported",
                refusal("the service that it has affinity to has an affinity itself"),
            );
        } else if let Some(shortage) = self.loads.shortage(cluster, service) {
            return self.reject("InsufficientClusterCapacity", refusal(&shortage));
        } else if verdicts.contains(&Verdict::Unknown) {
            return Ok(Some(unknown(
                &service.span,
                "its constraint reads something about the nodes that no file gives",
            )));
        }
        self.placement.is_judged = true;
        if self.placement.eligible.is_empty() {
            return Ok(Some(explain::no_eligible_node(cluster, service, &constraint)));
        }
        self.place_partitions(&constraint)
    }

    fn place_partitions(&mut self, constraint: &Constraint) -> Result<Option<Diagnostic>, Exhausted> {
        let (cluster, service) = (self.cluster, self.service);
        let eligible = self.placement.eligible.clone();
        let is_everywhere = service.count == Some(-1);
        let wanted = if is_everywhere { eligible.len() } else { service.wanted() };
        let domains = Domains::new(cluster, &eligible, wanted, constraint.option("FDPolicy"));
        // A preferred domain binds as long as any of its nodes is up.
        let is_preferred = |node: usize| {
            cluster.nodes[node].is_up && cluster.verdict(constraint, &cluster.nodes[node], true) == Verdict::Match
        };
        let preferred: Vec<bool> =
            (0..cluster.nodes.len()).map(|node| constraint.restricts_primary() && is_preferred(node)).collect();
        let has_preference = preferred.contains(&true);
        let parent = self
            .parent
            .and_then(|parent| parent.placement.partitions.first())
            .filter(|parent| !parent.nodes.is_empty() && !is_everywhere);
        let parent_primary = parent
            .and_then(|parent| parent.primary)
            .filter(|_| service.affinity.as_ref().is_some_and(|affinity| affinity.aligns_primaries));
        let least = if constraint.option("PlacePolicy") == Some('N') {
            wanted.min(cluster.nodes.iter().filter(|node| node.is_up).count())
        } else {
            0
        };

        let mut shortfall = None;
        for _ in 0..service.partition_count {
            let per_node =
                4 * service.rules.metrics.len() + if is_everywhere { 16 } else { 4 + wanted.min(eligible.len()) };
            self.spend(eligible.len().saturating_mul(per_node))?;
            let is_beside_parent = |node: usize| parent.is_none_or(|parent| parent.nodes.contains(&node));
            // Beyond the parent's count, a child goes where it can.
            let may_leave = parent.is_some_and(|parent| wanted > parent.nodes.len());
            let has_room = |node: usize, is_primary: bool| {
                self.loads.has_room(cluster, node, service, is_primary) && (may_leave || is_beside_parent(node))
            };
            let mut open: Vec<usize> = eligible.iter().copied().filter(|&node| has_room(node, wanted == 1)).collect();
            open.sort_by_cached_key(|&node| (!is_beside_parent(node), self.loads.rank(cluster, node, service)));
            let may_lead = |&node: &usize| {
                has_room(node, true)
                    && (!has_preference || preferred[node])
                    && parent_primary.is_none_or(|primary| primary == node)
            };
            let best_leader =
                |nodes: &[usize]| nodes.iter().copied().filter(may_lead).min_by_key(|&node| self.loads.primaries(node));

            let mut partition = Partition {
                nodes: if is_everywhere { open.clone() } else { domains.choose(&open, None) },
                primary: None,
            };
            if service.kind == ServiceKind::Stateful && wanted > 0 {
                partition.primary = best_leader(&partition.nodes);
                if partition.primary.is_none() {
                    partition.primary = best_leader(&eligible);
                    partition.nodes =
                        partition.primary.map_or(Vec::new(), |primary| domains.choose(&open, Some(primary)));
                }
            }
            if partition.nodes.len() < wanted && !is_everywhere || partition.nodes.is_empty() && wanted > 0 {
                shortfall.get_or_insert((partition.nodes.len(), open.len()));
            }
            if partition.nodes.len() < least {
                partition = Partition::default();
            }
            partition.nodes.sort_unstable();
            if !service.is_preview {
                self.loads.add(service, &partition);
            }
            self.placement.partitions.push(partition);
        }
        Ok(shortfall.map(|(placed, open)| self.unplaced(wanted, placed, open)))
    }

    fn unplaced(&self, wanted: usize, placed: usize, open: usize) -> Diagnostic {
        let (cluster, service, eligible) = (self.cluster, self.service, self.placement.eligible.len());
        let reason = match placed {
            _ if placed == eligible => {
                format!("only {} may run it, and a node holds one of each partition", counted(eligible, "node"))
            }
            _ if placed == open && self.parent.is_some() => {
                "the other nodes are full, or do not run the service that it has affinity to".to_owned()
            }
            _ if placed == open => "the other nodes have no capacity left".to_owned(),
            0 => "no node may hold its primary".to_owned(),
            _ => "more would break the rule that spreads them over the domains".to_owned(),
        };
        let is_guess = self.placement.eligible.iter().any(|&node| {
            cluster.nodes[node].is_assumed && cluster.node_types[cluster.nodes[node].node_type].count.is_none()
        });
        let message =
            format!("{} gets {placed} of its {}", quoted(&service.name), counted(wanted, service.replica_noun()));
        let severity = match placed {
            _ if is_guess => Severity::Note,
            0 => Severity::Error,
            _ => Severity::Warning,
        };
        let fault = Diagnostic::new(severity, codes::REPLICAS_UNPLACED, message).with_label(&service.span, reason);
        if is_guess { fault.with_note("The files list no nodes, so their number is assumed.") } else { fault }
    }
}
