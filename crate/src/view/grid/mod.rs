//! The nodes by fault and upgrade domain, with what runs on each.

mod verdict;

pub use verdict::verdict;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use tsify::Tsify;

use crate::fabric::model::{Cluster, ClusterNode, Service};
use crate::source::Span;
use crate::wording::counted;

/// Beyond this the table would be mostly empty, so the nodes are shown in one cell.
const MOST_CELLS: usize = 2500;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Grid {
    pub fault_domains: Vec<String>,
    pub rows: Vec<GridRow>,
    pub nodes: Vec<GridNode>,
    pub services: Vec<GridService>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GridRow {
    pub upgrade_domain: String,
    /// For each fault domain, indexes into the grid's nodes.
    pub cells: Vec<Vec<usize>>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GridNode {
    pub name: String,
    pub node_type: String,
    pub span: Span,
    pub is_up: bool,
    pub is_assumed: bool,
    pub marks: Vec<Mark>,
}

/// One service's replicas on one node.
#[derive(Serialize, Tsify)]
pub struct Mark {
    pub service: usize,
    pub replicas: usize,
    pub primaries: usize,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GridService {
    pub name: String,
    pub span: Span,
    pub constraint: String,
    /// "3 of 3 replicas"
    pub status: String,
    pub is_short: bool,
    pub is_count_unknown: bool,
    pub eligible: Vec<usize>,
}

impl Grid {
    pub fn new(cluster: &Cluster) -> Grid {
        let names = |domain: fn(&ClusterNode) -> &Option<String>| -> Vec<&str> {
            cluster.nodes.iter().map(|node| domain(node).as_deref().unwrap_or("none")).collect()
        };
        let (mut faults, mut upgrades) = (names(|node| &node.fault_domain), names(|node| &node.upgrade_domain));
        if sorted(&faults).len() * sorted(&upgrades).len() > MOST_CELLS {
            faults.fill("all");
            upgrades.fill("all");
        }
        let (columns, row_names) = (sorted(&faults), sorted(&upgrades));
        let row = |name: &&str| GridRow { upgrade_domain: (*name).to_owned(), cells: vec![Vec::new(); columns.len()] };
        let mut rows: Vec<GridRow> = row_names.iter().map(row).collect();
        for (node, (fault, upgrade)) in faults.iter().zip(&upgrades).enumerate() {
            if let Some((row, column)) = row_names.get_index_of(upgrade).zip(columns.get_index_of(fault)) {
                rows[row].cells[column].push(node);
            }
        }

        let mut marks: Vec<IndexMap<usize, Mark>> = cluster.nodes.iter().map(|_| IndexMap::new()).collect();
        for (index, service) in cluster.services.iter().enumerate() {
            for (partition, &node) in service
                .placement
                .partitions
                .iter()
                .flat_map(|partition| partition.nodes.iter().map(move |node| (partition, node)))
            {
                let mark = marks[node].entry(index).or_insert(Mark { service: index, replicas: 0, primaries: 0 });
                mark.replicas += 1;
                mark.primaries += usize::from(partition.primary == Some(node));
            }
        }
        let node = |(node, marks): (&ClusterNode, IndexMap<usize, Mark>)| GridNode {
            name: node.name.clone(),
            node_type: cluster.node_types[node.node_type].name.text.clone(),
            span: node.span.clone(),
            is_up: node.is_up,
            is_assumed: node.is_assumed,
            marks: marks.into_values().collect(),
        };
        Grid {
            fault_domains: columns.iter().map(|name| (*name).to_owned()).collect(),
            rows,
            nodes: cluster.nodes.iter().zip(marks).map(node).collect(),
            services: cluster.services.iter().map(GridService::new).collect(),
        }
    }
}

/// Each once; `ud10` comes after `ud9`.
fn sorted<'a>(names: &[&'a str]) -> IndexSet<&'a str> {
    let mut names: IndexSet<&str> = names.iter().copied().collect();
    names.sort_by_cached_key(|name| (name.trim_end_matches(|last: char| last.is_ascii_digit()), name.len(), *name));
    names
}

impl GridService {
    fn new(service: &Service) -> GridService {
        let (placed, wanted) = (service.placed(), service.wanted().saturating_mul(service.partition_count));
        let is_short = service.placement.is_judged && (placed < wanted || service.placement.eligible.is_empty());
        let status = match service.count {
            _ if service.placement.rejected.is_some() => "refused".to_owned(),
            _ if !service.placement.is_judged => "placement unknown".to_owned(),
            _ if placed == 0 && is_short => "not placed".to_owned(),
            None if service.is_preview => {
                format!("a service type, shown as {}", counted(placed, service.replica_noun()))
            }
            None => format!("count unknown, shown as {}", counted(placed, service.replica_noun())),
            Some(-1) => format!("{}, one on each eligible node", counted(placed, "instance")),
            Some(_) => format!("{placed} of {}", counted(wanted, service.replica_noun())),
        };
        GridService {
            name: service.name.clone(),
            span: service.span.clone(),
            constraint: service.constraint().to_owned(),
            status,
            is_short,
            is_count_unknown: service.count.is_none(),
            eligible: service.placement.eligible.clone(),
        }
    }
}
