//! A truth value that some node types have as `true` and others as `True`, so that a comparison finds only some.

use base::wording::quoted;
use rustc_hash::FxHashSet;

use super::{LONGEST_TEXT, Typo};
use crate::constraint::{Comparison, Constraint, Operator};
use crate::model::{Cluster, Form, Written};

pub fn is_truth_value(text: &str) -> bool {
    text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}

/// Each comparison that finds one spelling and misses another, unless the constraint asks for that one too.
pub fn missed_spellings<'a>(cluster: &'a Cluster, text: &str) -> Vec<Typo<'a>> {
    let is_searched = text.len() <= LONGEST_TEXT && !cluster.is_assumed();
    let Some(constraint) = is_searched.then(|| Constraint::parse(text).ok()).flatten() else { return Vec::new() };
    let asked: FxHashSet<(&str, &str)> =
        constraint.comparisons().map(|comparison| (comparison.property, comparison.value)).collect();
    let typo = |Comparison { property, operator, value, place }: Comparison| {
        let joint = match operator {
            Operator::Equal if is_truth_value(value) => "||",
            Operator::NotEqual if is_truth_value(value) => "&&",
            _ => return None,
        };
        let used = cluster.node_types.iter().filter(|node_type| node_type.sample.is_some());
        let declared = used.filter_map(|node_type| node_type.properties.get(property));
        let alike = declared.filter(|own| own.known().is_some_and(|own| own.eq_ignore_ascii_case(value)));
        alike.clone().find(|own| own.text == value)?;
        let other = &alike.clone().find(|own| !asked.contains(&(property, &own.text)))?.text;
        let near_values: Vec<&Written> = alike.filter(|own| own.text == *other).collect();
        let summary = match near_values.iter().any(|own| own.form == Form::JsonBoolean) {
            true => format!("JSON `{}` reached some nodes as the text `{other}`", other.to_lowercase()),
            false => format!("some nodes have {}, not {}", quoted(other), quoted(value)),
        };
        let sign = operator.sign();
        let both = format!("({property} {sign} {value} {joint} {property} {sign} {other})");
        let label = format!("this asks for the text {}", quoted(value));
        let typo = Typo::new(&(place.end - value.len()..place.end), &summary, &label, NO_BOOLEANS);
        Some(Typo { near_values, changes: vec![(place, both)], ..typo })
    };
    constraint.comparisons().filter_map(typo).collect()
}

pub const NO_BOOLEANS: &str = "A constraint has no booleans. Values are compared as text, and letter case counts.";
