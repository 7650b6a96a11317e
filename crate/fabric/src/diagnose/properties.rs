//! A property that only some node types have. There is no short circuit, so it excludes the others whatever else holds.

use base::change::{Change, Draft};
use base::diagnostic::{Diagnostic, Edit, Fix};
use base::syntax::xml;
use base::wording::{listed, quoted};
use indexmap::{IndexMap, IndexSet};

use super::constraint::Subject;
use crate::constraint::{Lookup, Verdict, number};
use crate::eligibility::BUILT_IN_PROPERTIES;
use crate::model::{Cluster, NodeType, PropertySite};

/// Node types that are named; one is enough for the warning.
const MOST_TYPES: usize = 8;
/// Properties that one fix declares.
const MOST_DECLARED: usize = 32;

/// `diagnostic` with the node types that would match but for a property that they lack. None if there are none.
pub fn explain_gaps(subject: &Subject, diagnostic: &Diagnostic) -> Option<Diagnostic> {
    let (cluster, constraint) = (subject.cluster, subject.service.placement.constraint.as_ref()?);
    let names: IndexSet<&str> = constraint.comparisons().map(|comparison| comparison.property).collect();
    let declarable = names.into_iter().filter(|name| !BUILT_IN_PROPERTIES.contains(name));
    let fillers: IndexMap<&str, &str> = declarable.map(|name| (name, filler(cluster, name))).collect();
    let would_match = |node_type: &&NodeType| {
        node_type.sample.is_some_and(|node| {
            let filled = |name: &str| match (cluster.property(node, name), fillers.get(name)) {
                (Lookup::Missing, Some(filler)) => Lookup::Value(filler),
                (own, _) => own,
            };
            cluster.verdict(constraint, node, false) == Verdict::Error
                && constraint.evaluate(&filled, false) == Verdict::Match
        })
    };
    let excluded: Vec<&NodeType> = cluster.node_types.iter().filter(would_match).take(MOST_TYPES).collect();
    let gaps = |node_type: &NodeType| -> Vec<(&str, &str)> {
        let lacking = fillers.iter().filter(|(name, _)| !node_type.properties.contains_key(**name));
        lacking.map(|(name, value)| (*name, *value)).collect()
    };
    let (first, mut diagnostic) = (gaps(excluded.first()?), diagnostic.clone());

    let names = listed(excluded.iter().map(|node_type| quoted(&node_type.name.text)));
    if let Some(comparison) = constraint.comparisons().find(|comparison| comparison.property == first[0].0) {
        let label =
            format!("{} is missing on {names}, so the whole constraint fails there", quoted(comparison.property));
        diagnostic = diagnostic.with_label(&subject.place(comparison.place), label);
    }
    for node_type in excluded.iter().filter(|_| !cluster.is_assumed()) {
        let lacking = listed(gaps(node_type).iter().map(|(name, _)| quoted(name)));
        diagnostic = diagnostic.with_label(&node_type.name.span, format!("this has no {lacking}"));
    }
    let declared = listed(first.iter().map(|(name, value)| format!("{} as `{value}`", quoted(name))));
    let fix = Fix::new(format!("Declare {declared} on {names}"), Vec::new());
    let fix = excluded.iter().try_fold(fix, |fix, node_type| declare(fix, node_type, &gaps(node_type)));
    let rule = "A missing property is an error on that node, even under `!=` or `!`, or beside a true branch of `||`.";
    Some(diagnostic.with_note(rule).with_fixes(fix))
}

/// A value that says "this node has none of it", in the style of the other nodes' values.
fn filler(cluster: &Cluster, name: &str) -> &'static str {
    match cluster.values_of(name).first().copied() {
        Some("True" | "False") => "False",
        Some("true" | "false") => "false",
        Some(value) if number(value).is_some() => "0",
        _ => "none",
    }
}

fn declare(mut fix: Fix, node_type: &NodeType, properties: &[(&str, &str)]) -> Option<Fix> {
    match node_type.site.as_ref().filter(|_| properties.len() <= MOST_DECLARED)? {
        PropertySite::Xml { span, before, after } => {
            let element =
                |(name, value): &(&str, &str)| format!(r#"<Property Name="{}" Value="{value}" />"#, xml::escape(name));
            let elements: String = properties.iter().map(element).collect();
            fix.edits.push(Edit { span: span.clone(), text: format!("{before}{elements}{after}") });
        }
        PropertySite::Json(entry) => {
            let members = properties.iter().map(|&(name, value)| (name.to_owned(), value.into())).collect();
            fix.changes.push(match entry.get("placementProperties") {
                Some(map) => Change::SetMembers { object: map.clone(), members },
                None => Change::set_member(entry, "placementProperties", Draft::Object(members)),
            });
        }
    }
    Some(fix)
}
