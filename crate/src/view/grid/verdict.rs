//! The placement in one line.

use crate::fabric::model::Cluster;
use crate::view::verdict::Tone;
use crate::wording::counted;

/// The tone, the headline and the detail.
pub fn verdict(cluster: &Cluster) -> (Tone, &'static str, String) {
    let (nodes, services) = (counted(cluster.nodes.len(), "node"), counted(cluster.services.len(), "service"));
    let is_assumed = cluster.nodes.iter().any(|node| node.is_assumed);
    let nodes = if is_assumed { nodes.replacen(' ', " assumed ", 1) } else { nodes };
    let placed: usize = cluster.services.iter().map(|service| service.placed()).sum();
    match cluster.services.as_slice() {
        [] => (
            Tone::Unknown,
            "No services to place",
            format!("the cluster has {nodes}. Add an ApplicationManifest.xml, or a part of one"),
        ),
        _ if cluster.nodes.is_empty() => (
            Tone::Unknown,
            "No cluster to place them on",
            format!("{services}. Add a ClusterConfig.json, or its `nodeTypes`"),
        ),
        all if all.iter().any(|service| !service.placement.is_judged) => {
            (Tone::Unknown, "Placement is partly unknown", format!("{services} on {nodes}"))
        }
        all => {
            let is_whole = all.iter().all(|service| {
                service.placed() > 0 && service.placed() >= service.wanted().saturating_mul(service.partition_count)
            });
            let headline = if is_whole { "Every service is placed" } else { "Not everything is placed" };
            (
                if is_whole { Tone::Pass } else { Tone::Unknown },
                headline,
                format!("{services}, {} on {nodes}", counted(placed, "replica")),
            )
        }
    }
}
