//! Problems in where a service's replicas are: too few, or without a quorum.

use base::budget::Budget;
use base::diagnostic::{Diagnostic, Fix, Severity};
use base::wording::{counted, listed, quoted};

use super::{doubt_about_nodes, softened, violations};
use crate::codes;
use crate::model::{Cluster, Origin, Service};
use crate::placement::{Obstacle, Partition, Terms, health_reports};

/// `budget` bounds the search for causes; the problems themselves are found without it.
pub fn problems(cluster: &Cluster, service: &Service, budget: &Budget) -> Vec<Diagnostic> {
    let (terms, partitions) = (Terms::new(cluster, service), &service.placement.partitions);
    let is_short = |partition: &&Partition| terms.is_below_target(partition);
    let shortest = partitions.iter().filter(is_short).min_by_key(|partition| partition.nodes.len());
    let unplaced = shortest.map(|partition| unplaced(&terms, partition, partitions.iter().filter(is_short).count()));
    unplaced.into_iter().chain(quorum_loss(cluster, service)).chain(violations::all(&terms, budget)).collect()
}

pub fn node_names(cluster: &Cluster, nodes: &[usize]) -> String {
    listed(nodes.iter().map(|&node| quoted(&cluster.nodes[node].name)))
}

/// "" for a service with one partition.
pub fn share(service: &Service, partitions: usize) -> String {
    match service.partition_count {
        1 => String::new(),
        all => format!(" in {partitions} of its {all} partitions"),
    }
}

fn unplaced(terms: &Terms, partition: &Partition, partitions: usize) -> Diagnostic {
    let (cluster, service, placed) = (terms.cluster, terms.service, partition.nodes.len());
    let (name, noun, eligible) =
        (quoted(&service.name), service.replica_noun(), service.placement.eligible.count_ones(..));
    if eligible == 0 {
        let matching: Vec<usize> = service.placement.matching.ones().collect();
        let error =
            Diagnostic::error(codes::NO_ELIGIBLE_NODE, format!("{name} can run on none of the nodes that are up"))
                .with_label(&service.span, format!("it needs one of {}", node_names(cluster, &matching)));
        return softened(error, doubt_about_nodes(cluster, &mut matching.into_iter()));
    }
    let obstacle = terms.obstacle(partition, &partition.nodes, terms.needs_primary(partition));
    let reason = match obstacle {
        _ if terms.has_partitioned_parent() => {
            "its parent has several partitions, and affinity to such a service is not supported"
        }
        None => "it may only be placed whole, and there is no room for all",
        Some(Obstacle::Affinity) => "it must run beside its parent, and no more of those nodes can take it",
        Some(Obstacle::FullDomains) => "some domains have no capacity left, and they hold the others back",
        Some(Obstacle::PreferredDomain) => "no node in the preferred domain can take its primary",
        Some(Obstacle::Capacity(_)) => "the nodes that may run it have no capacity left",
        Some(Obstacle::Domains) => "the domains allow no more, though nodes are free",
        Some(Obstacle::TooFewNodes) => {
            &format!("only {} may run it, and a node holds one {noun} of each partition", counted(eligible, "node"))
        }
    };
    let message = match (terms.wanted, share(service, partitions)) {
        (1, share) => format!("{name} does not get its {noun}{share}"),
        (wanted, share) => format!("{name} gets {placed} of its {}{share}", counted(wanted, noun)),
    };
    let mut diagnostic = Diagnostic::new(service.shortfall_severity(placed), codes::REPLICAS_UNPLACED, message)
        .with_label(&service.span, reason);
    if obstacle.is_some() {
        let steps = terms.eliminations(partition);
        let removals = steps.iter().map(|step| format!("{} by `{}`", step.removed, step.rule)).collect::<Vec<_>>();
        let up = counted(cluster.up_nodes().count(), "node");
        diagnostic.notes.push(format!("Removed from the {up} up: {}.", removals.join(", ")));
    }
    let reports = health_reports(terms, partition).into_iter().map(|report| {
        let state = if report.state == Severity::Error { "an error" } else { "a warning" };
        format!("{state} from `{}` on `{}`", report.source, report.property)
    });
    diagnostic = diagnostic.with_note(format!("The cluster would raise {}.", listed(reports)));
    if cluster.weakest_origin(service.placement.eligible.ones()) == Origin::Guessed {
        diagnostic = diagnostic.with_note("The files do not say how many nodes there are, so their number is assumed.");
    } else {
        diagnostic = diagnostic.with_fixes(fewer(service, placed));
    }
    softened(diagnostic, doubt_about_nodes(cluster, &mut service.placement.eligible.ones()))
}

/// The fix that asks for no more than is placed.
fn fewer(service: &Service, placed: usize) -> Option<Fix> {
    let is_enough = placed >= service.min_replicas.max(1) && !service.placement.is_disturbed;
    let span = service.count_span.as_ref().filter(|_| is_enough)?;
    let written = span.text().trim_matches('"');
    let text = span.text().replace(written, &placed.to_string());
    (written.parse().ok() == service.count)
        .then(|| Fix::replace(format!("Ask for {}", counted(placed, service.replica_noun())), span, text))
}

fn quorum_loss(cluster: &Cluster, service: &Service) -> Option<Diagnostic> {
    let lost = || service.placement.without_quorum();
    let first = lost().next()?;
    let (up, size) = (first.nodes.len(), first.nodes.len() + first.awaited.len());
    let label = format!("{up} of {} up, and it needs {}", counted(size, "replica"), first.quorum(service.min_replicas));
    let message = format!("{} loses quorum{}", quoted(&service.name), share(service, lost().count()));
    let diagnostic = Diagnostic::warning(codes::QUORUM_LOSS, message);
    let awaited = node_names(cluster, &first.awaited);
    let rule = format!("It takes no writes and builds no new replica until enough of these are back: {awaited}.");
    Some(diagnostic.with_label(&service.span, label).with_note(rule))
}
