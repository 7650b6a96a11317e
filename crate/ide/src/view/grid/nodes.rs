//! Each node with its replicas and its loads.

use base::source::Span;
use fabric::model::{Cluster, Origin};
use fabric::placement::ChangeKind;
use indexmap::IndexMap;
use serde::Serialize;
use tsify::Tsify;

use super::switches::{Switchboard, domains_of};

/// A node shows its fullest metrics only.
const MOST_BARS: usize = 4;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GridNode {
    pub name: String,
    pub node_type: String,
    /// Those of its fault and its upgrade domain, as indexes into the grid's.
    pub switches: Vec<usize>,
    pub span: Span,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<Span>,
    pub is_up: bool,
    pub is_assumed: bool,
    pub marks: Vec<Mark>,
    pub bars: Vec<LoadBar>,
}

/// One service's replicas on one node.
#[derive(Default, Serialize, Tsify)]
pub struct Mark {
    pub service: usize,
    pub replicas: usize,
    pub primaries: usize,
    /// How many came with the last event.
    pub arrived: usize,
    /// How many left with it.
    pub left: usize,
    /// Whether they stay here against the constraint, or in a partition without a quorum.
    pub troubled: bool,
}

#[derive(Serialize, Tsify)]
pub struct LoadBar {
    pub metric: String,
    pub load: f64,
    pub capacity: f64,
    /// Where the buffer starts.
    pub clear: f64,
}

pub fn all(cluster: &Cluster, board: &mut Switchboard) -> Vec<GridNode> {
    let node = |(index, marks): (usize, IndexMap<usize, Mark>)| {
        let node = &cluster.nodes[index];
        GridNode {
            name: node.name.clone(),
            node_type: cluster.node_types[node.node_type].name.text.clone(),
            switches: domains_of(node).filter_map(|(kind, domain)| board.switch(kind, domain)).collect(),
            span: node.span.clone(),
            declaration: node.declaration.clone(),
            is_up: node.is_up,
            is_assumed: node.origin != Origin::Listed,
            marks: marks.into_values().collect(),
            bars: bars(cluster, index),
        }
    };
    marks(cluster).into_iter().enumerate().map(node).collect()
}

fn marks(cluster: &Cluster) -> Vec<IndexMap<usize, Mark>> {
    let mut marks: Vec<IndexMap<usize, Mark>> = cluster.nodes.iter().map(|_| IndexMap::new()).collect();
    let mut update = |node: usize, service: usize, change: &dyn Fn(&mut Mark)| {
        change(marks[node].entry(service).or_insert(Mark { service, ..Mark::default() }));
    };
    for (index, service) in cluster.services.iter().enumerate() {
        for partition in &service.placement.partitions {
            for &node in &partition.nodes {
                update(node, index, &|mark| {
                    mark.replicas += 1;
                    mark.primaries += usize::from(partition.primary == Some(node));
                    mark.troubled |= !partition.has_quorum() || !service.placement.eligible.contains(node);
                });
            }
        }
    }
    for change in cluster.history.last().into_iter().flat_map(|step| &step.changes) {
        if let ChangeKind::Moved { to: node, .. } | ChangeKind::Added(node) = change.kind {
            update(node, change.service, &|mark| mark.arrived += 1);
        }
        if let ChangeKind::Moved { from: node, .. } | ChangeKind::Removed(node) = change.kind {
            update(node, change.service, &|mark| mark.left += 1);
        }
    }
    marks
}

fn bars(cluster: &Cluster, node: usize) -> Vec<LoadBar> {
    let gauges = cluster.loads.gauges.iter();
    let mut limited: Vec<_> =
        gauges.filter_map(|(metric, gauge)| Some((metric, gauge.used[node], gauge.limits[node]?))).collect();
    while limited.len() > MOST_BARS {
        let emptiest =
            (0..=MOST_BARS).min_by_key(|&at| limited[at].1.saturating_mul(1000) / limited[at].2.capacity.max(1));
        limited.swap_remove(emptiest.unwrap_or(0));
    }
    Vec::from_iter(limited.into_iter().map(|(metric, load, limits)| LoadBar {
        metric: format!("{metric:.100}"),
        load: load as f64,
        capacity: limits.capacity as f64,
        clear: limits.clear as f64,
    }))
}
