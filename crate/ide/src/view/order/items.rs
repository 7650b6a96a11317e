//! Decides what one deployment shows: which resources fold into one card, and in which column each card stands.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use template::model::{Deployment, Resource};

use super::sheet::{Column, columns};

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
    let resources = &deployment.resources;
    let mut edges = resources
        .iter()
        .enumerate()
        .flat_map(|(source, resource)| resource.edges.iter().map(move |edge| (source, edge.target)));
    let is_skipped = |index: usize| resources[index].is_skipped();
    let (columns, cycle_of): (Vec<_>, Vec<_>) =
        columns(resources.len(), &mut edges, &deployment.waves, &deployment.cycles, &is_skipped).into_iter().unzip();
    let mut sizes: FxHashMap<_, usize> = FxHashMap::default();
    let family = |index: usize| {
        let resource = &resources[index];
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
