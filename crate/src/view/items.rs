//! Decides what one deployment shows: which resources fold into one card, and in which column each card stands.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::arm::model::{Deployment, Resource};
use crate::graph::Graph;

/// In the order in which the columns stand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    Wave(usize),
    /// Members of cycles and what waits for them, by how far they are from the waves.
    HeldUp(usize),
    Skipped,
}

/// One card: a resource, or the folded members of a loop.
pub struct Item<'a> {
    /// Stays the same while the text is edited elsewhere.
    pub key: String,
    pub resources: Vec<&'a Resource>,
    pub column: Column,
    pub last_column: Column,
    /// The cycle that it is part of.
    pub cycle: Option<usize>,
    /// The key that folds or opens its loop.
    pub loop_key: Option<String>,
}

pub struct Items<'a> {
    pub items: Vec<Item<'a>>,
    /// For each resource, its item.
    pub item_of: Vec<usize>,
}

pub fn items<'a>(deployment: &'a Deployment, prefix: &str, toggled: &[String]) -> Items<'a> {
    let mut cycle_of = vec![None; deployment.resources.len()];
    deployment
        .cycles
        .iter()
        .enumerate()
        .for_each(|(cycle, members)| members.iter().for_each(|&member| cycle_of[member] = Some(cycle)));
    let columns = columns(deployment, &cycle_of);
    let mut sizes: FxHashMap<_, usize> = FxHashMap::default();
    let family = |index: usize| {
        let resource = &deployment.resources[index];
        resource
            .member
            .as_ref()
            .filter(|_| cycle_of[index].is_none())
            .map(|member| (Rc::as_ptr(&member.of), resource.node.span.clone(), resource.is_skipped()))
    };
    (0..columns.len()).filter_map(family).for_each(|family| *sizes.entry(family).or_default() += 1);

    let mut items: IndexMap<String, Item> = IndexMap::new();
    let mut item_of = Vec::new();
    let placed = deployment
        .resources
        .iter()
        .zip(columns)
        .chain(deployment.empty_loops.iter().map(|stand_in| (stand_in, Column::Skipped)));
    for (index, (resource, column)) in placed.enumerate() {
        let is_foldable = index < cycle_of.len() && family(index).is_some_and(|family| sizes[&family] > 1);
        let member = resource.member.as_ref().filter(|_| is_foldable);
        let loop_key = member.map(|member| {
            format!("{prefix}/loop {} {} {}", member.of.name, resource.resource_type, resource.is_skipped())
        });
        let key = loop_key.clone().filter(|key| !toggled.contains(key)).unwrap_or_else(|| {
            let key = format!("{prefix}/{} {}", resource.resource_type, resource.name);
            if items.contains_key(&key) { format!("{key} {index}") } else { key }
        });
        let cycle = cycle_of.get(index).copied().flatten();
        let entry = items.entry(key.clone());
        item_of.push(entry.index());
        let item = entry.or_insert(Item { key, resources: Vec::new(), column, last_column: column, cycle, loop_key });
        item.resources.push(resource);
        (item.column, item.last_column) = (item.column.min(column), item.last_column.max(column));
    }
    Items { items: items.into_values().collect(), item_of }
}

fn columns(deployment: &Deployment, cycle_of: &[Option<usize>]) -> Vec<Column> {
    let resources = &deployment.resources;
    let mut columns = vec![Column::Skipped; resources.len()];
    for (number, wave) in deployment.waves.iter().enumerate() {
        wave.iter().for_each(|&index| columns[index] = Column::Wave(number));
    }
    // With each cycle taken as one node, what is held up falls into waves of its own.
    let is_held_up: Vec<bool> = resources
        .iter()
        .zip(&columns)
        .map(|(resource, &column)| column == Column::Skipped && !resource.is_skipped())
        .collect();
    let node = |index: usize| cycle_of[index].map_or(index, |cycle| deployment.cycles[cycle][0]);
    let edges = resources
        .iter()
        .enumerate()
        .flat_map(|(source, resource)| resource.edges.iter().map(move |edge| (source, edge.target)));
    let edges = edges
        .filter(|&(source, target)| is_held_up[target] && node(source) != node(target))
        .map(|(source, target)| (node(source), node(target)));
    for (depth, wave) in Graph::new(resources.len(), edges)
        .waves(|index| is_held_up[index] && node(index) == index)
        .into_iter()
        .enumerate()
    {
        wave.into_iter().for_each(|index| columns[index] = Column::HeldUp(depth));
    }
    (0..columns.len()).map(|index| columns[node(index)]).collect()
}
