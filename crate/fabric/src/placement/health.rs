//! The health reports that a cluster would raise on a partition.

use base::diagnostic::Severity;
use base::wording::counted;
use serde::Serialize;
use tsify::Tsify;

use super::{Partition, Terms};

#[derive(PartialEq, Serialize, Tsify)]
pub struct HealthReport {
    pub source: &'static str,
    pub property: String,
    pub state: Severity,
    /// What it says and when it comes, in our own words.
    pub gist: String,
}

pub fn health_reports(terms: &Terms, partition: &Partition) -> Vec<HealthReport> {
    let (service, placed) = (terms.service, partition.nodes.len());
    let failover =
        |state: Severity, gist: String| HealthReport { source: "System.FM", property: "State".to_owned(), state, gist };
    let manager = |property: String, gist: &str| HealthReport {
        source: "System.CRM",
        property,
        state: Severity::Warning,
        gist: gist.to_owned(),
    };
    if !partition.has_quorum() {
        return vec![failover(Severity::Error, "The partition is in quorum loss.".to_owned())];
    }
    let mut reports = Vec::new();
    if terms.is_below_target(partition) {
        let minimum = if service.is_stateful() { format!(", minimum {}", service.min_replicas) } else { String::new() };
        let (has, target) = (counted(placed, service.replica_noun()), service.count.unwrap_or(1));
        let gist = format!(
            "After ten minutes: the partition is below its target ({has}, target {target}{minimum}). It gives no reason."
        );
        reports.push(failover(service.shortfall_severity(placed), gist));
    }
    if terms.is_short(partition) {
        let role = if terms.needs_primary(partition) { "Primary" } else { "Secondary" };
        let gist =
            "After 20 failed attempts: a replica cannot be placed, with the number of nodes that each rule removed.";
        reports.push(manager(format!("ServiceReplicaUnplacedHealth_{role}_<partition id>"), gist));
    }
    for violation in terms.violations(partition) {
        let gist = "After about 50 failed checks: a replica keeps breaking this rule. It goes on running, and a report that no move can fix it follows.";
        if violation.rule == "NodeCapacity" {
            reports.push(manager("Capacity".to_owned(), "On the node: its load is above its capacity."));
        }
        reports.push(manager(format!("ReplicaConstraintViolation_{}", violation.rule), gist));
    }
    reports
}
