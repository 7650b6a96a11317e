//! What each event did, in words.

use base::wording::{counted, quoted};
use base::workspace::ClusterEventKind as Kind;
use fabric::model::Cluster;
use fabric::placement::{Change, ChangeKind, NoEffect, Step};
use serde::Serialize;
use tsify::Tsify;

const MOST_LINES: usize = 40;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Happening {
    /// "`vm1` goes down"
    pub title: String,
    /// "2 moved, 1 promoted"
    pub summary: String,
    pub is_harmful: bool,
    /// One for each change, those about quorum first.
    pub lines: Vec<String>,
}

/// An event that had no effect is named as the attempt that it was.
pub fn title(Step { event, no_effect, .. }: &Step) -> String {
    let (target, text) = (quoted(&event.target), event.constraint.as_deref().unwrap_or_default());
    let is_upgrade = matches!(event.kind, Kind::UpgradeDomainDown | Kind::UpgradeDomainUp);
    let target = if is_upgrade { format!("upgrade domain {target}") } else { target };
    match (event.kind, no_effect) {
        (Kind::NodeDown | Kind::FaultDomainDown | Kind::UpgradeDomainDown, None) => format!("{target} goes down"),
        (Kind::NodeDown | Kind::FaultDomainDown | Kind::UpgradeDomainDown, Some(_)) => format!("taking {target} down"),
        (Kind::NodeUp | Kind::FaultDomainUp | Kind::UpgradeDomainUp, None) => format!("{target} comes back"),
        (Kind::NodeUp | Kind::FaultDomainUp | Kind::UpgradeDomainUp, Some(_)) => format!("bringing {target} back"),
        (Kind::ConstraintUpdate, None) if text.is_empty() => format!("{target} loses its constraint"),
        (Kind::ConstraintUpdate, Some(_)) if text.is_empty() => format!("removing the constraint of {target}"),
        (Kind::ConstraintUpdate, None) => format!("{target} is updated to {}", quoted(text)),
        (Kind::ConstraintUpdate, Some(_)) => format!("updating {target} to {}", quoted(text)),
    }
}

impl Happening {
    pub fn new(cluster: &Cluster, step: &Step) -> Happening {
        let count = |is_kind: fn(ChangeKind) -> bool| step.changes.iter().filter(|change| is_kind(change.kind)).count();
        let (lost, regained) =
            (count(|kind| kind == ChangeKind::QuorumLost), count(|kind| kind == ChangeKind::QuorumRegained));
        let tally = |count: usize, verb: &str| (count, format!("{count} {verb}"));
        let tallies = [
            (lost, format!("quorum lost in {}", counted(lost, "partition"))),
            (regained, format!("quorum regained in {}", counted(regained, "partition"))),
            tally(count(|kind| matches!(kind, ChangeKind::Moved { .. })), "moved"),
            tally(count(|kind| matches!(kind, ChangeKind::Added(_))), "added"),
            tally(count(|kind| matches!(kind, ChangeKind::Removed(_))), "gone"),
            tally(count(|kind| matches!(kind, ChangeKind::Promoted(_))), "promoted"),
        ];
        let parts: Vec<String> = tallies.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).collect();
        let summary = match &step.no_effect {
            Some(NoEffect::Refused(refusal)) => format!("refused with {}", refusal.code()),
            Some(NoEffect::NoSuchTarget) => "not in this cluster".to_owned(),
            Some(NoEffect::NotRunning) => "the service is not running".to_owned(),
            Some(NoEffect::Unknown) => "its effect is unknown".to_owned(),
            None if parts.is_empty() => "nothing moves".to_owned(),
            None => parts.join(", "),
        };
        let is_harmful = lost > 0 || step.no_effect.is_some();
        Happening { title: title(step), summary, is_harmful, lines: lines(cluster, step) }
    }
}

fn lines(cluster: &Cluster, step: &Step) -> Vec<String> {
    let node = |node: usize| quoted(&cluster.nodes[node].name);
    let (quorum, others): (Vec<_>, Vec<_>) =
        step.changes.iter().partition(|change| change.kind == ChangeKind::QuorumLost);
    let lines = quorum.into_iter().chain(others).take(MOST_LINES).map(|change| {
        let service = &cluster.services[change.service];
        let noun = service.replica_noun();
        let what = match change.kind {
            ChangeKind::Moved { from, to } => format!("its {noun} on {} moves to {}", node(from), node(to)),
            ChangeKind::Added(to) => format!("one more {noun}, on {}", node(to)),
            ChangeKind::Removed(from) => format!("its {noun} on {} is gone, and none takes its place", node(from)),
            ChangeKind::Promoted(to) => format!("the primary is now on {}", node(to)),
            ChangeKind::QuorumLost => "loses quorum".to_owned(),
            ChangeKind::QuorumRegained => "regains quorum".to_owned(),
        };
        let partition =
            if service.partition_count > 1 { format!(", partition {}", change.partition + 1) } else { String::new() };
        format!("{}{partition}: {what}", quoted(&service.key))
    });
    let rest = step.changes.len().checked_sub(MOST_LINES).filter(|&rest| rest > 0);
    let is_rebuilt = |change: &Change| match change.kind {
        ChangeKind::Moved { from, .. } => cluster.services[change.service].is_stateful() && !cluster.nodes[from].is_up,
        _ => false,
    };
    let wait = "A stateful replica on a down node is awaited first, by default for 30 minutes.";
    let footnotes =
        [rest.map(|rest| format!("and {rest} more")), step.changes.iter().any(is_rebuilt).then(|| wait.to_owned())];
    lines.chain(footnotes.into_iter().flatten()).collect()
}
