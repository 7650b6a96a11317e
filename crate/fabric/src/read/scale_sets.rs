//! The nodes of a cluster whose files list none.

use base::limits;
use base::wording::shortened;
use base::workspace::AssumedCluster;
use rustc_hash::FxHashMap;

use crate::model::{Cluster, ClusterNode, Knowledge, Maker, Origin, ScaleSet};

/// The smallest cluster that Service Fabric runs on; each type gets this many nodes if the files give no count.
const GUESSED_NODES: usize = 3;

/// The nodes that stand in for one scale set.
pub struct Group {
    pub node_type: usize,
    scale_set: ScaleSet,
    pub count: usize,
    origin: Origin,
}

pub fn groups(cluster: &Cluster, shape: &AssumedCluster) -> Vec<Group> {
    let shaped: FxHashMap<&str, u32> =
        shape.node_types.iter().flatten().map(|shaped| (shaped.name.as_str(), shaped.node_count)).collect();
    let mut groups = Vec::new();
    for (index, node_type) in cluster.node_types.iter().enumerate() {
        for scale_set in &node_type.scale_sets {
            let (count, origin) = match (scale_set.count, shaped.get(node_type.name.text.as_str())) {
                (Some(count), _) if cluster.knowledge == Knowledge::Inferred => (count, Origin::Guessed),
                (Some(count), _) if cluster.knowledge == Knowledge::Shaped => (count, Origin::Shaped),
                (Some(count), _) => (count, Origin::Counted),
                (None, Some(&count)) => (count as usize, Origin::Shaped),
                (None, None) => (GUESSED_NODES, Origin::Guessed),
            };
            groups.push(Group { node_type: index, scale_set: scale_set.clone(), count, origin });
        }
    }
    groups
}

/// As Azure fills a scale set: zone by zone in turn, and within a zone from the diagonal of its domains.
pub fn model_nodes(cluster: &mut Cluster, groups: &[Group], shape: &AssumedCluster) {
    let [faults, upgrades] = [shape.fault_domains, shape.upgrade_domains]
        .map(|count| count.unwrap_or(ScaleSet::DOMAINS).clamp(1, limits::NODES as u32) as usize);
    // A diagonal comes back to its start after this many nodes; the next one runs beside it.
    let period = (1..=upgrades).map(|laps| laps * faults).find(|length| length.is_multiple_of(upgrades)).unwrap_or(1);
    let (mut numbers, longest) = (vec![0; cluster.node_types.len()], ScaleSet::LONGEST_NAME);
    for Group { node_type: index, scale_set, count, origin } in groups {
        let node_type = &cluster.node_types[*index];
        let prefix = if node_type.maker == Maker::ClassicAzure { "_" } else { "" };
        let zones = scale_set.zones.len().max(1);
        for instance in 0..*count {
            let (zone, step) = (instance % zones, instance / zones);
            let hall = match (scale_set.zones.get(zone), &scale_set.fault_domain_override) {
                (Some(zone), _) => format!("zone{zone:.longest$}/"),
                (None, Some(name)) => format!("{name:.longest$}/"),
                (None, None) => String::new(),
            };
            let upgrade =
                (step + step / period) % upgrades + if scale_set.upgrades_zones_together { 0 } else { zone * upgrades };
            let series =
                scale_set.upgrade_domain_override.as_ref().map_or(String::new(), |name| format!("{name:.longest$}_"));
            cluster.nodes.push(ClusterNode {
                name: format!("{prefix}{}_{}", shortened(&node_type.name.text, 200), numbers[*index]),
                span: node_type.name.span.clone(),
                declaration: None,
                node_type: *index,
                fault_domain: Some(format!("fd:/{hall}{}", step % faults)),
                upgrade_domain: Some(format!("{series}{upgrade}")),
                is_up: true,
                origin: *origin,
            });
            numbers[*index] += 1;
        }
    }
}
