//! Where a limit of Rehearse's own has left something unchecked.

use base::codes::INPUT_LIMIT;
use base::diagnostic::Diagnostic;
use base::wording::quoted;
use rustc_hash::FxHashMap;

use crate::model::topology::{DEEPEST_LEVEL, levels};
use crate::model::{Cluster, ScaleSet, Service};
use crate::typos::LONGEST_TEXT;

/// Domains that placement took for one, though they differ.
pub fn domains(cluster: &Cluster) -> Option<Diagnostic> {
    cluster.services.first()?;
    too_deep(cluster).or_else(|| too_long(cluster))
}

fn too_deep(cluster: &Cluster) -> Option<Diagnostic> {
    let mut first_in: FxHashMap<Vec<&str>, &str> = FxHashMap::default();
    let node = cluster.nodes.iter().find(|node| {
        node.fault_domain.as_deref().is_some_and(|own| {
            !levels(first_in.entry(levels(own).take(DEEPEST_LEVEL).collect()).or_insert(own)).eq(levels(own))
        })
    })?;
    let message = format!("the spread over fault domains is not checked below level {DEEPEST_LEVEL}");
    let label = "only a deeper level tells this node's fault domain from another's";
    Some(Diagnostic::warning(INPUT_LIMIT, message).with_label(&node.span, label))
}

fn too_long(cluster: &Cluster) -> Option<Diagnostic> {
    let has_long_name = |scale_set: &ScaleSet| {
        let overrides = scale_set.fault_domain_override.iter().chain(&scale_set.upgrade_domain_override);
        scale_set.zones.iter().chain(overrides).any(|name| name.chars().nth(ScaleSet::LONGEST_NAME).is_some())
    };
    let node_type = cluster.node_types.iter().find(|node_type| node_type.scale_sets.iter().any(has_long_name))?;
    let message =
        format!("zones and domains are not told apart beyond the first {} characters", ScaleSet::LONGEST_NAME);
    Some(Diagnostic::warning(INPUT_LIMIT, message).with_label(&node_type.name.span, "this has a longer name for one"))
}

pub fn long_constraint(service: &Service) -> Option<Diagnostic> {
    let written = service.rules.constraint.as_ref().filter(|written| written.text.len() > LONGEST_TEXT)?;
    let (name, most) = (quoted(&service.name), LONGEST_TEXT >> 10);
    let message = format!("the constraint of {name} is not searched for typos, as it is longer than {most} kB");
    let label = "it is matched against the nodes, but a part that can never hold would go unnoticed";
    Some(Diagnostic::warning(INPUT_LIMIT, message).with_label(&written.place_of(0..1), label))
}

pub fn unsuited(service: &Service) -> Diagnostic {
    let message =
        format!("where {} can run is not checked: the assumed cluster cannot suit more", quoted(&service.name));
    Diagnostic::warning(INPUT_LIMIT, message).with_label(&service.span, super::ADD_A_CLUSTER)
}
