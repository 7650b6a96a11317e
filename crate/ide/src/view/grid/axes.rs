//! The grid's columns and rows, and the nodes in each cell.

use base::sorting::Sorting;
use fabric::model::{Cluster, ClusterNode};
use fabric::placement::levels;
use indexmap::IndexMap;
use serde::Serialize;
use tsify::Tsify;

use super::switches::{DomainKind, Switchboard};

/// With more columns than this, only the top level of the fault domains gets one each.
const MOST_DETAILED_COLUMNS: usize = 8;
/// With more domains than this on an axis, the table would be mostly empty, so they are not told apart.
const MOST_DOMAINS: usize = 60;

#[derive(Serialize, Tsify)]
pub struct Axes {
    /// The top-level fault domains, if the columns are deeper.
    pub groups: Vec<Heading>,
    pub columns: Vec<Heading>,
    pub rows: Vec<Heading>,
    /// By row and column, indexes into the grid's nodes.
    pub cells: Vec<Vec<Vec<usize>>>,
}

#[derive(Serialize, Tsify)]
pub struct Heading {
    pub label: String,
    /// Its whole name; absent if it is no one domain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domain: Option<String>,
    /// An index into the grid's switches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub switch: Option<usize>,
    /// How many columns it spans.
    pub width: usize,
}

/// The nodes of each domain, in the order of their names.
type Axis = IndexMap<Option<String>, Vec<usize>>;

impl Axes {
    pub fn new(cluster: &Cluster, board: &mut Switchboard) -> Axes {
        let top = |domain: &str| format!("fd:/{}", levels(domain).next().unwrap_or_default());
        let tops = axis(cluster, &|node| node.fault_domain.as_deref().map(top));
        let leaves = axis(cluster, &|node| node.fault_domain.clone());
        let columns = if leaves.len() > MOST_DETAILED_COLUMNS && tops.len() > 1 { tops.clone() } else { leaves };
        let columns = told_apart(cluster, columns);
        let rows = told_apart(cluster, axis(cluster, &|node| node.upgrade_domain.clone()));

        let mut column_of = vec![0; cluster.nodes.len()];
        for (column, nodes) in columns.values().enumerate() {
            nodes.iter().for_each(|&node| column_of[node] = column);
        }
        let row = |nodes: &Vec<usize>| {
            let mut cells = vec![Vec::new(); columns.len()];
            nodes.iter().for_each(|&node| cells[column_of[node]].push(node));
            cells
        };
        let mut heading = |kind: DomainKind, domain: &Option<String>, nodes: &[usize], width: usize| Heading {
            label: domain.as_deref().unwrap_or(if nodes.len() == cluster.nodes.len() { "all" } else { "none" }).into(),
            domain: domain.clone(),
            switch: domain.as_ref().and_then(|domain| board.switch(kind, domain)),
            width,
        };
        let owners: Vec<Option<String>> = columns.keys().map(|domain| domain.as_deref().map(top)).collect();
        let is_nested = tops.len() > 1 && columns.len() > tops.len();
        let group =
            |run: &[Option<String>]| Some(heading(DomainKind::FaultDomain, &run[0], tops.get(&run[0])?, run.len()));
        let groups: Vec<Heading> =
            owners.chunk_by(|left, right| left == right).filter(|_| is_nested).filter_map(group).collect();
        let [mut column_headings, row_headings] =
            [(DomainKind::FaultDomain, &columns), (DomainKind::UpgradeDomain, &rows)]
                .map(|(kind, axis)| Vec::from_iter(axis.iter().map(|(domain, nodes)| heading(kind, domain, nodes, 1))));
        for column in column_headings.iter_mut().filter(|column| is_nested && levels(&column.label).count() > 1) {
            column.label = levels(&column.label).skip(1).map(|level| format!("/{level}")).collect();
        }
        Axes { groups, columns: column_headings, rows: row_headings, cells: rows.values().map(row).collect() }
    }
}

fn axis(cluster: &Cluster, domain: &dyn Fn(&ClusterNode) -> Option<String>) -> Axis {
    let mut axis = Axis::new();
    cluster.nodes.iter().enumerate().for_each(|(index, node)| axis.entry(domain(node)).or_default().push(index));
    let mut domains = Vec::from_iter(axis);
    domains.order_by_key(|(name, _)| name.as_deref().map(natural));
    Axis::from_iter(domains)
}

fn told_apart(cluster: &Cluster, axis: Axis) -> Axis {
    if axis.len() > MOST_DOMAINS { Axis::from([(None, (0..cluster.nodes.len()).collect())]) } else { axis }
}

/// A key by which `ud10` comes after `ud9`, and a domain's parts stay together.
fn natural(name: &str) -> String {
    let part = |part: &str| {
        let stem = part.trim_end_matches(|last: char| last.is_ascii_digit());
        format!("{stem}{:0>12}\0", &part[stem.len()..])
    };
    name.split('/').map(part).collect()
}
