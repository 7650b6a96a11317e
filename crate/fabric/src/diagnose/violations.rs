//! Replicas that run against a rule, and what keeps them from keeping it.

use base::budget::Budget;
use base::diagnostic::{Diagnostic, Severity};
use base::wording::quoted;
use indexmap::IndexMap;

use super::layout::{node_names, share};
use crate::codes;
use crate::model::Service;
use crate::placement::{Partition, Role, Terms, Violation};

/// One for each rule that is broken, told by the first partition that breaks it.
pub fn all(terms: &Terms, budget: &Budget) -> Vec<Diagnostic> {
    let mut by_rule: IndexMap<&str, (&Partition, Violation, usize)> = IndexMap::new();
    for partition in terms.service.placement.partitions.iter().filter(|partition| partition.has_quorum()) {
        for broken in terms.violations(partition) {
            by_rule.entry(broken.rule).or_insert((partition, broken, 0)).2 += 1;
        }
    }
    let report = |(partition, broken, partitions): (&Partition, Violation, usize)| {
        let account = match broken.nodes.first() {
            Some(&node) => misplaced(terms, partition, &broken, node),
            None if broken.rule == "FaultDomain" => uneven(terms, partition, Role::FaultDomain, budget),
            None => uneven(terms, partition, Role::UpgradeDomain, budget),
        };
        violation(terms.service, &broken, account, partitions)
    };
    by_rule.into_values().map(report).collect()
}

fn violation(service: &Service, broken: &Violation, account: Account, partitions: usize) -> Diagnostic {
    let severity = if broken.is_hard { Severity::Warning } else { Severity::Note };
    let message = format!("{} {}{}", quoted(&service.name), account.what, share(service, partitions));
    let mut diagnostic = Diagnostic::new(severity, codes::PLACEMENT_VIOLATION, message);
    diagnostic.notes.extend(account.detail);
    let report = format!("`System.CRM` on `ReplicaConstraintViolation_{}`", broken.rule);
    diagnostic
        .with_label(&service.span, account.cause)
        .with_note(format!("It goes on running. The cluster would raise a warning from {report}."))
}

struct Account {
    what: String,
    cause: String,
    detail: Option<String>,
}

/// `node` is the first of those that break the rule.
fn misplaced(terms: &Terms, partition: &Partition, broken: &Violation, node: usize) -> Account {
    let (cluster, nodes) = (terms.cluster, node_names(terms.cluster, &broken.nodes));
    let (what, detail) = match broken.rule {
        "PlacementConstraint" => (format!("stays on {nodes}, against its constraint"), None),
        "Affinity" if broken.nodes.iter().all(|&node| terms.is_beside_parent(node)) => {
            (format!("has its primary on {nodes}, away from that of its parent"), None)
        }
        "Affinity" => (format!("stays on {nodes}, away from its parent"), None),
        _ => {
            let is_primary = partition.primary == Some(node);
            let excess = cluster.loads.excess(&terms.service.placement.demands, node, is_primary);
            let detail = excess.and_then(|demand| {
                let (gauge, name) = (&cluster.loads.gauges[demand.gauge], quoted(&cluster.nodes[node].name));
                let (used, most, own) = (gauge.used[node], gauge.limits[node]?.most, demand.load(is_primary));
                let metric = terms.metric(demand);
                Some(format!("After a failover, {name} carries {used} of {metric} and has room for {most}; {own} of that is this service's."))
            });
            (format!("overloads {nodes}"), detail)
        }
    };
    Account { what, cause: terms.why_it_stays(partition, node), detail }
}

fn uneven(terms: &Terms, partition: &Partition, role: Role, budget: &Budget) -> Account {
    let kind = if role == Role::FaultDomain { "fault" } else { "upgrade" };
    let cause = terms.why_uneven(partition, role, budget);
    Account {
        what: format!("is spread unevenly over the {kind} domains"),
        cause: cause.unwrap_or_else(|| "finding the cause takes more work than Rehearse allows".to_owned()),
        detail: terms.excess(partition, role).map(|excess| format!("It has {excess}.")),
    }
}
