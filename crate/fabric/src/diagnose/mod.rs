//! What is wrong with the cluster as it ends up, why, and the fix.

mod constraint;
mod events;
mod layout;
mod properties;
mod unchecked;
mod violations;

use base::budget::Budget;
use base::diagnostic::{Diagnostic, Severity};
use base::limits;
use base::wording::{counted, quoted};
use base::workspace::Options;

use self::constraint::Subject;
use crate::codes;
use crate::model::{Cluster, Knowledge, Maker, Origin, Service};
use crate::placement::{Refusal, State};

const ADD_A_CLUSTER: &str = "add a ClusterConfig.json or a ClusterManifest.xml to place this on yours";

pub fn all(cluster: &Cluster, options: &Options) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(about_the_cluster(cluster).into_iter().chain(unchecked::domains(cluster)));
    found.extend(events::without_effect(cluster, options));
    // A report lists fewer still, the worst first; so however many notes there are, they crowd out no error.
    let (mut room, budget) = ([2 * limits::DIAGNOSTICS; 3], Budget::default());
    for service in &cluster.services {
        for diagnostic in about(cluster, service, options, &budget).into_iter().map(|own| hedged(own, service)) {
            if let Some(left) = room[diagnostic.severity as usize].checked_sub(1) {
                room[diagnostic.severity as usize] = left;
                found.push(diagnostic);
            }
        }
        if room[Severity::Error as usize] == 0 {
            break;
        }
    }
    found
}

fn about_the_cluster(cluster: &Cluster) -> Option<Diagnostic> {
    let first = cluster.services.first()?;
    let note = |message: &str, label: &str| {
        Some(Diagnostic::note(codes::PLACEMENT_UNKNOWN, message).with_label(&first.span, label))
    };
    if cluster.nodes.is_empty() {
        return note("there is no node to place the services on", "this is not placed");
    } else if cluster.is_assumed() {
        return note("no file describes a cluster, so one is assumed", ADD_A_CLUSTER);
    }
    let is_managed = cluster.node_types.iter().any(|node_type| node_type.maker == Maker::ManagedAzure);
    let reader = cluster.services.iter().find(|service| is_managed && service.constraint().contains("NodeTypeName"))?;
    let note =
        Diagnostic::note(codes::PLACEMENT_UNKNOWN, "that a managed cluster's nodes have `NodeTypeName` is unconfirmed");
    Some(note.with_label(&reader.span, "this is placed as if they had; `NodeType` is sure to be there"))
}

fn about(cluster: &Cluster, service: &Service, options: &Options, budget: &Budget) -> Vec<Diagnostic> {
    let subject = Subject { cluster, service, options, written: service.rules.constraint.as_deref() };
    // The cluster is only assumed, so short of an error it is the cluster that is to blame.
    let unless_unsuited = |diagnostic: Diagnostic| {
        if service.is_unsuited && !diagnostic.is_error() { unchecked::unsuited(service) } else { diagnostic }
    };
    match &service.placement.state {
        State::Untried | State::Refused(Refusal::InvalidDescription) => Vec::new(),
        State::Unknown => Vec::from_iter(subject.unknown()),
        State::Refused(Refusal::Unevaluable) => vec![unless_unsuited(refused(&subject, &Refusal::Unevaluable))],
        State::Refused(refusal) => vec![refused(&subject, refusal)],
        State::Created if service.placement.matching.is_clear() => vec![unless_unsuited(subject.no_match())],
        State::Created => {
            let doubts = subject.suspicions().into_iter().chain(unchecked::long_constraint(service));
            doubts.chain(layout::problems(cluster, service, budget)).collect()
        }
    }
}

fn refused(subject: &Subject, refusal: &Refusal) -> Diagnostic {
    let Subject { cluster, service, .. } = subject;
    let rejection = |reason: &str| subject.refusal(codes::SERVICE_REJECTED, &[], reason);
    let diagnostic = match refusal {
        Refusal::Syntax(error) => subject.unparsable(error),
        Refusal::Unevaluable | Refusal::InvalidDescription => subject.unevaluable(),
        Refusal::AffinityChain => {
            let place = service.affinity.as_ref().map_or(&service.span, |affinity| &affinity.parent.span);
            rejection("its affinity would make a chain")
                .with_label(place, "a service cannot be both a child and a parent")
                .with_note("Give every service of the chain affinity to the same parent.")
        }
        Refusal::Shortage { metric, needed, left } => {
            let partitions = counted(service.partition_count, "partition");
            let reason = format!("it needs {needed} of {}, and the cluster has {left} left", quoted(metric));
            let label = format!("this is the load of {partitions} of {}", counted(service.wanted(), "replica"));
            let error = rejection(&reason).with_label(&service.span, label);
            softened(error, doubt_about_nodes(cluster, &mut cluster.up_nodes()))
        }
    };
    diagnostic.with_azure_code(refusal.code())
}

/// The worst that a diagnostic can be if it hangs on what the node types are like.
fn doubt_about_types(cluster: &Cluster) -> Severity {
    if cluster.knowledge == Knowledge::Whole { Severity::Error } else { Severity::Warning }
}

/// The worst that a diagnostic can be if it also hangs on the number of these nodes.
fn doubt_about_nodes(cluster: &Cluster, nodes: &mut dyn Iterator<Item = usize>) -> Severity {
    match cluster.weakest_origin(nodes) {
        Origin::Guessed => Severity::Note,
        Origin::Shaped => Severity::Warning,
        Origin::Listed | Origin::Counted => doubt_about_types(cluster),
    }
}

fn softened(diagnostic: Diagnostic, worst: Severity) -> Diagnostic {
    Diagnostic { severity: diagnostic.severity.max(worst), ..diagnostic }
}

/// Nothing is sure to fail about a service that may not exist, or that only a supposed event has harmed.
fn hedged(diagnostic: Diagnostic, service: &Service) -> Diagnostic {
    let is_real = service.is_sure && !service.is_preview && !service.placement.is_disturbed;
    softened(diagnostic, if is_real { Severity::Error } else { Severity::Warning })
}
