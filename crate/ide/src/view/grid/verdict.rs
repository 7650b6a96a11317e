//! The placement in one line.

use base::wording::{counted, quoted};
use fabric::model::{Cluster, Origin, Service};
use fabric::placement::{NoEffect, Step};

use super::{history, is_short};
use crate::view::tone::{Tone, Verdict};

pub fn verdict(cluster: &Cluster) -> Verdict {
    let is_assumed = cluster.weakest_origin(0..cluster.nodes.len()) != Origin::Listed;
    let nodes = counted(cluster.up_nodes().count(), if is_assumed { "assumed node" } else { "node" });
    let (all, services) = (&cluster.services, counted(cluster.services.len(), "service"));
    if all.is_empty() {
        let advice = match cluster.has_application {
            true => "The application lists no default service, so add the files that create its services",
            false => "Add an ApplicationManifest.xml, or a part of one",
        };
        return Tone::Unknown.verdict("No services to place", format!("the cluster has {nodes}. {advice}"));
    } else if cluster.nodes.is_empty() {
        return Tone::Unknown.verdict("No node to place them on", services);
    }
    let replicas = counted(all.iter().map(Service::placed).sum(), "replica");
    if let Some(Step { event, no_effect: Some(no_effect), .. }) = cluster.history.last()
        && !all.iter().any(|service| service.placement.has_lost_quorum())
    {
        let target = quoted(&event.target);
        let (headline, why) = match no_effect {
            NoEffect::Refused(_) => ("The update is refused", "keeps its constraint"),
            NoEffect::Unknown => ("The update’s effect is unknown", "is shown as it was"),
            NoEffect::NotRunning => ("The update changes nothing", "is not running"),
            NoEffect::NoSuchTarget => ("The event changes nothing", "is not in this cluster"),
        };
        return Tone::Warning.verdict(headline, format!("{target} {why}; {services}, {replicas} on {nodes}"));
    }
    let (tone, headline) = if all.iter().any(|service| service.placement.has_lost_quorum()) {
        (Tone::Warning, "Quorum is lost")
    } else if all.iter().any(|service| service.placement.is_unknown()) {
        (Tone::Unknown, "Placement is partly unknown")
    } else if all.iter().any(is_short) {
        (Tone::Unknown, "Not everything is placed as it asks")
    } else if cluster.is_assumed() {
        (Tone::Unknown, "Placed on an assumed cluster")
    } else {
        (Tone::Pass, "Every service is placed")
    };
    tone.verdict(headline, format!("{services}, {replicas} on {nodes}{}", events(&cluster.history)))
}

/// Those that took effect are told apart from those that did not.
fn events(history: &[Step]) -> String {
    let (done, idle): (Vec<&Step>, Vec<&Step>) = history.iter().partition(|step| step.no_effect.is_none());
    match (&done[..], idle.len()) {
        ([], 0) => String::new(),
        ([], idle) => format!(" after {} that had no effect", counted(idle, "event")),
        ([only], 0) => format!(" after {}", history::title(only)),
        ([only], idle) => format!(" after {} ({} had no effect)", history::title(only), counted(idle, "other event")),
        (_, 0) => format!(" after {} events", done.len()),
        _ => format!(" after {} events, of which {} took effect", history.len(), done.len()),
    }
}
