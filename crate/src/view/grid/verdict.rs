//! The placement in one line.

use super::{history, is_short};
use crate::fabric::model::{Cluster, Origin, Service};
use crate::view::tone::Tone;
use crate::wording::counted;

/// The tone, the headline and the detail.
pub fn verdict(cluster: &Cluster) -> (Tone, &'static str, String) {
    let is_assumed = cluster.weakest_origin(0..cluster.nodes.len()) != Origin::Listed;
    let nodes = counted(cluster.up_nodes().count(), if is_assumed { "assumed node" } else { "node" });
    let (all, services) = (&cluster.services, counted(cluster.services.len(), "service"));
    if all.is_empty() {
        let detail = format!("the cluster has {nodes}. Add an ApplicationManifest.xml, or a part of one");
        return (Tone::Unknown, "No services to place", detail);
    } else if cluster.nodes.is_empty() {
        return (Tone::Unknown, "No node to place them on", services);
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
    let replicas = counted(all.iter().map(Service::placed).sum(), "replica");
    let after = match cluster.history.as_slice() {
        [] => String::new(),
        [only] => format!(" after {}", history::title(&only.event)),
        several => format!(" after {} events", several.len()),
    };
    (tone, headline, format!("{services}, {replicas} on {nodes}{after}"))
}
