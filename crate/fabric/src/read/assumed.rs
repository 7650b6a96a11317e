//! The cluster for services that come without one: as the options shape it, or else one that suits the services.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::wording::{listed, quoted};
use base::workspace::AssumedNodeType;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::Context;
use super::hardware::Hardware;
use crate::constraint::{Comparison, Constraint, Lookup, Verdict, number};
use crate::eligibility::is_per_node;
use crate::model::{Cluster, Knowledge, Maker, NodeType, ScaleSet, Service, Written};
use crate::typos;

const MOST_TYPES: usize = 16;
/// A type gets a node for each replica of its largest service, within these.
const NODES_OF_A_TYPE: std::ops::RangeInclusive<usize> = 5..=50;
/// Longer constraints, and those of later services, are not catered for. Where that shows, a warning says so.
const LONGEST_CONSTRAINT: usize = 2000;
const MOST_SERVICES: usize = 1000;

type Properties = IndexMap<String, String>;

pub fn assume(context: Context, hardware: &mut Hardware, cluster: &mut Cluster, diagnostics: &mut Vec<Diagnostic>) {
    let Some(place) = cluster.services.first().map(|first| first.span.clone()) else { return };
    let (knowledge, node_types) = match context.shape.node_types.clone().filter(|shaped| !shaped.is_empty()) {
        Some(shaped) => (Knowledge::Shaped, shaped),
        None => (Knowledge::Inferred, infer(cluster)),
    };
    // Nodes are named after their type, so two types cannot share a name.
    let (mut names, mut repeated) = (FxHashSet::default(), IndexSet::new());
    for assumed in node_types {
        if names.insert(assumed.name.clone()) {
            hardware.node_types.push(node_type(assumed, &place));
        } else {
            repeated.insert(assumed.name);
        }
    }
    if !repeated.is_empty() && knowledge == Knowledge::Shaped {
        let message =
            format!("the assumed cluster has more than one node type called {}", listed(repeated.iter().map(quoted)));
        let advice = "Only the first of them is used. Give each node type a name of its own.";
        diagnostics.push(Diagnostic::error(base::codes::INVALID_OPTION, message).with_note(advice));
    }
    hardware.knowledge = knowledge;
}

fn node_type(assumed: AssumedNodeType, place: &Span) -> NodeType {
    let property = |(name, value): (String, String)| (name, Written::computed(&value, place));
    NodeType {
        properties: assumed.properties.into_iter().flatten().map(property).collect(),
        capacities: assumed.capacities.unwrap_or_default(),
        scale_sets: vec![ScaleSet::of(Some(assumed.node_count as usize))],
        ..NodeType::new(Written::computed(&assumed.name, place), Maker::Installer)
    }
}

/// Each service joins the first type that can be made to pass its constraint, or else starts a new one.
fn infer(cluster: &mut Cluster) -> Vec<AssumedNodeType> {
    let mut types: Vec<(Properties, usize)> = vec![(Properties::new(), 0)];
    for number in 0..cluster.services.len() {
        let service = &cluster.services[number];
        let (wanted, is_too_much) =
            (service.wanted(), number >= MOST_SERVICES || service.constraint().len() > LONGEST_CONSTRAINT);
        let constraint = if is_too_much { None } else { meant_constraint(cluster, service) };
        let fresh = (types.len() < MOST_TYPES).then(Properties::new);
        let mut bases = types.iter().map(|(properties, _)| properties).chain(&fresh).enumerate();
        let suited = constraint
            .and_then(|constraint| bases.find_map(|(index, base)| Some((index, suiting(base, &constraint)?))));
        let Some((index, properties)) = suited else {
            cluster.services[number].is_unsuited = is_too_much || fresh.is_none();
            continue;
        };
        types.resize(types.len().max(index + 1), Default::default());
        types[index] = (properties, types[index].1.max(wanted));
    }
    let assumed = |(index, (mut properties, largest)): (usize, (Properties, usize))| AssumedNodeType {
        name: properties.shift_remove("NodeType").filter(|name| !name.is_empty()).unwrap_or(format!("Assumed{index}")),
        node_count: largest.clamp(*NODES_OF_A_TYPE.start(), *NODES_OF_A_TYPE.end()) as u32,
        properties: Some(properties),
        capacities: None,
    };
    types.into_iter().enumerate().map(assumed).collect()
}

/// With its typos fixed, so that the cluster is the one that the author had in mind and the typos show.
fn meant_constraint(cluster: &Cluster, service: &Service) -> Option<Constraint> {
    let text = service.constraint();
    Constraint::parse(&typos::fixed(text, &typos::find(cluster, text, false))).ok()
}

/// `base` with values for the properties that it lacks, if some make it pass.
fn suiting(base: &Properties, constraint: &Constraint) -> Option<Properties> {
    let key = |name: &str| if name == "NodeTypeName" { "NodeType".to_owned() } else { name.to_owned() };
    // A comparison under `!` must fail, and which ones those are is found by trying.
    [true, false].into_iter().find_map(|holds| {
        let mut properties = base.clone();
        for comparison in constraint.comparisons() {
            if !is_per_node(comparison.property) && !comparison.value.starts_with('[') {
                properties.entry(key(comparison.property)).or_insert_with(|| value_for(&comparison, holds));
            }
        }
        let lookup = |name: &str| properties.get(&key(name)).map_or(Lookup::Unknown, |value| Lookup::Value(value));
        matches!(constraint.evaluate(&lookup, false), Verdict::Match | Verdict::Unknown).then_some(properties)
    })
}

fn value_for(comparison: &Comparison, holds: bool) -> String {
    let value = comparison.value;
    let others = match number(value) {
        Some(number) => [(number + 1.0).to_string(), (number - 1.0).to_string()],
        None if value.eq_ignore_ascii_case("true") => ["false".to_owned(), String::new()],
        None if value.eq_ignore_ascii_case("false") => ["true".to_owned(), String::new()],
        None => ["Other".to_owned(), "Another".to_owned()],
    };
    let is_fit = |own: &String| (Lookup::Value(own).compared(comparison.operator, value) == Verdict::Match) == holds;
    [value.to_owned()].into_iter().chain(others).find(is_fit).unwrap_or_else(|| value.to_owned())
}
