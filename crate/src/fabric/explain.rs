//! Why a service runs nowhere, and the edit that would let it run.

use std::ops::Range;

use indexmap::IndexSet;

use super::codes;
use super::constraint::{Comparison, Constraint, Lookup, Operator, ParseError, Verdict};
use super::eligibility::{BUILT_IN_PROPERTIES, with_policies};
use super::model::{Cluster, Form, Service, Written};
use crate::diagnostic::{Diagnostic, Fix, Label};
use crate::source::Span;
use crate::value::same_ignoring_case;
use crate::wording::{closest, counted, listed, quoted};

const MOST_EXPLAINED: usize = 8;

/// The place of a part of the constraint, or the nearest to it.
fn place(service: &Service, part: Range<usize>) -> Span {
    let written = service.rules.constraint.as_ref();
    written.map_or(service.span.clone(), |written| written.span_of(part).unwrap_or(written.span.clone()))
}

pub fn unparsable(service: &Service, error: &ParseError) -> Diagnostic {
    Diagnostic::error(
        codes::CONSTRAINT_SYNTAX,
        format!("Service Fabric refuses {}: its constraint cannot be read", quoted(&service.name)),
    )
    .with_label(&place(service, error.place.clone()), error.reason)
}

pub fn refused(cluster: &Cluster, service: &Service, constraint: &Constraint) -> Diagnostic {
    let mut fault = Diagnostic::error(
        codes::SERVICE_REJECTED,
        format!("Service Fabric refuses {}: its constraint cannot be evaluated", quoted(&service.name)),
    );
    let names: IndexSet<&str> = cluster
        .node_types
        .iter()
        .flat_map(|node_type| node_type.properties.keys())
        .map(String::as_str)
        .chain(BUILT_IN_PROPERTIES)
        .collect();
    let names =
        || names.iter().copied().filter(|name| !BUILT_IN_PROPERTIES.contains(name) || cluster.knows_property(name));
    let mut changes = Vec::new();
    let is_unknown = |comparison: &Comparison| {
        comparison.operator != Operator::Option
            && !cluster.knows_property(&constraint.text[comparison.property.clone()])
    };
    for comparison in constraint.comparisons().filter(is_unknown).take(MOST_EXPLAINED) {
        let name = &constraint.text[comparison.property.clone()];
        let meant = closest(name, names());
        let hint = meant.map_or_else(
            || format!("; they have {}", listed(names().map(quoted))),
            |meant| format!("; did you mean {}?", quoted(meant)),
        );
        fault = fault.with_label(
            &place(service, comparison.property.clone()),
            format!("no node has a property {}{hint}", quoted(name)),
        );
        changes.extend(meant.map(|meant| (comparison.property, meant.to_owned())));
    }
    if fault.labels.is_empty() {
        let rule =
            "each comparison goes `property operator value`, joined by `&&` or `||`; `<` and `>` take only numbers";
        fault = fault.with_label(&place(service, 0..service.constraint().len()), rule);
    }
    fault.with_fixes(rewrite(cluster, service, changes))
}

pub fn no_eligible_node(cluster: &Cluster, service: &Service, constraint: &Constraint) -> Diagnostic {
    let up = cluster.nodes.iter().filter(|node| node.is_up).count();
    let mut fault = Diagnostic::error(
        codes::NO_ELIGIBLE_NODE,
        format!("{} can run on none of the {}", quoted(&service.name), counted(up, "node")),
    );
    let (mut changes, mut other_fixes, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for comparison in
        constraint.comparisons().filter(|comparison| comparison.operator != Operator::Option).take(MOST_EXPLAINED)
    {
        let (name, wanted) =
            (&constraint.text[comparison.property.clone()], &constraint.text[comparison.value.clone()]);
        let values: IndexSet<&str> = cluster
            .nodes
            .iter()
            .filter_map(|node| if let Lookup::Value(value) = cluster.property(node, name) { Some(value) } else { None })
            .collect();
        let is_absent = comparison.operator == Operator::Equal && !values.contains(wanted);
        let near = values
            .iter()
            .copied()
            .find(|value| is_absent && same_ignoring_case(value, wanted.trim_matches(['"', '\''])));
        let Some(near) = near else {
            let has = format!("on the nodes, {} is {}", quoted(name), listed(values.iter().map(quoted)));
            others.push(Label { span: place(service, comparison.property.start..comparison.value.end), message: has });
            continue;
        };
        fault = fault.with_label(
            &place(service, comparison.value.clone()),
            format!("this asks for the text {}", quoted(wanted)),
        );
        let declared = cluster
            .node_types
            .iter()
            .filter_map(|node_type| node_type.properties.get(name))
            .filter(|value| value.text == near);
        let declared: Vec<&Written> = declared.take(MOST_EXPLAINED).collect();
        if changes.is_empty() {
            (fault, other_fixes) = near_miss(fault, wanted, near, &declared);
        }
        changes.push((comparison.value, near.to_owned()));
    }
    let fix = rewrite(cluster, service, changes);
    // Where one slip explains it all, the other comparisons would only distract.
    if fix.is_none() {
        fault.labels.extend(others);
    }
    let mut doubled = Vec::new();
    if fault.labels.is_empty() {
        let text = service.constraint();
        let label = if text.is_empty() {
            "every node is down"
        } else {
            "without an operator this is one word, which matches no node; compare with `==`"
        };
        fault = fault.with_label(&place(service, 0..text.len()), label);
        doubled.extend(text.find('=').map(|at| (at..at + 1, "==".to_owned())));
    }
    fault.with_note("Service Fabric accepts such a service. It stays without instances, and a health error follows only after ten minutes.")
        .with_fixes(fix.or_else(|| rewrite(cluster, service, doubled))).with_fixes(other_fixes)
}

/// The nodes have the value `near`, and the constraint asks for `wanted`. Also gives the fix on the nodes' side.
fn near_miss(mut fault: Diagnostic, wanted: &str, near: &str, declared: &[&Written]) -> (Diagnostic, Vec<Fix>) {
    let is_boolean = declared.iter().any(|value| value.form == Form::JsonBoolean);
    let lower = near.to_lowercase();
    fault.message += &match is_boolean {
        true => format!(": JSON `{lower}` reached the nodes as the text `{near}`"),
        false => format!(": they have {}, not {}", quoted(near), quoted(wanted)),
    };
    for value in declared {
        let label = if value.form == Form::JsonBoolean {
            format!("without quotes, this reaches the nodes as the text `{near}`")
        } else {
            format!("this is {}", quoted(near))
        };
        fault = fault.with_label(&value.span, label);
    }
    fault = fault
        .with_note("Constraints have no booleans and no quotes. Values are compared as text, and letter case counts.");
    if !is_boolean {
        return (fault, Vec::new());
    }
    let edits = declared.iter().flat_map(|value| Fix::replace("", &value.span, format!("\"{lower}\"")).edits).collect();
    let quote = (wanted == lower).then(|| {
        Fix::new(format!("Write `\"{lower}\"` in the cluster's configuration, before creating the cluster"), edits)
    });
    (fault.with_note("This is how Service Fabric 6.4 behaves; later releases are unconfirmed."), Vec::from_iter(quote))
}

/// The fix that makes these changes to the constraint, if some node matches after it.
fn rewrite(cluster: &Cluster, service: &Service, changes: Vec<(Range<usize>, String)>) -> Option<Fix> {
    let written = service.rules.constraint.as_ref().filter(|_| !changes.is_empty())?;
    let edits = changes.iter().map(|(part, text)| written.edit(part.clone(), text)).collect::<Option<_>>()?;
    let mut text = written.text.clone();
    changes.iter().rev().for_each(|(part, new)| text.replace_range(part.clone(), new));
    let constraint = with_policies(&text, service).ok().filter(|constraint| cluster.accepts(constraint))?;
    let matches = cluster
        .nodes
        .iter()
        .filter(|node| node.is_up && cluster.verdict(&constraint, node, false) == Verdict::Match)
        .count();
    (matches > 0)
        .then(|| Fix::new(format!("Write {}, which matches {}", quoted(text), counted(matches, "node")), edits))
}
