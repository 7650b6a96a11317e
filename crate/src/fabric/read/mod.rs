//! Gathers one cluster and its services from all the kinds of file that describe them.

mod config;
mod manifests;
mod templates;

use rustc_hash::{FxHashMap, FxHashSet};

pub use config::is_config;
pub use templates::is_fabric_type;

use super::model::{Cluster, ClusterNode, Form, NodeType, Placement, Priority, Rules, Service, Settings, Written};
use super::{Inputs, codes};
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;
use crate::wording::{closest, quoted};
use crate::workspace::Options;

/// The smallest cluster that Service Fabric runs on; each type gets this many nodes if the files give no count.
const ASSUMED_NODES: usize = 3;
/// The fault and upgrade domains of a scale set without zones.
const ASSUMED_DOMAINS: usize = 5;

/// A node as a file lists it, before its type is looked up.
struct ListedNode {
    name: Written,
    node_type: Written,
    fault_domain: Option<String>,
    upgrade_domain: Option<String>,
}

/// What one file, or one cluster in a template, says about nodes.
#[derive(Default)]
struct Hardware {
    node_types: Vec<NodeType>,
    nodes: Vec<ListedNode>,
    /// Section, name and value.
    settings: Vec<[String; 3]>,
    is_incomplete: bool,
}

pub fn read(inputs: &Inputs, options: &Options, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) -> Option<Cluster> {
    let mut cluster = Cluster::default();
    let mut hardware: Vec<Hardware> = inputs.configs.iter().map(|config| config::read(config, diagnostics)).collect();
    hardware.extend(manifests::read(&inputs.manifests, options, &mut cluster, diagnostics));
    hardware.extend(templates::read(&inputs.resources, &mut cluster, diagnostics));
    add_nodes(merge(hardware, diagnostics), &mut cluster, budget, diagnostics);
    let down: FxHashSet<&String> = options.down_nodes.iter().flatten().collect();
    cluster.nodes.iter_mut().for_each(|node| node.is_up = !down.contains(&node.name));
    apply_service_types(&mut cluster);
    (!cluster.node_types.is_empty() || !cluster.services.is_empty()).then_some(cluster)
}

/// Nodes and node types may come from two fragments, but only one cluster is shown.
fn merge(all: Vec<Hardware>, diagnostics: &mut Vec<Diagnostic>) -> Hardware {
    let mut merged = Hardware::default();
    for part in all {
        let second_types =
            part.node_types.first().filter(|_| !merged.node_types.is_empty()).map(|node_type| &node_type.name);
        let second_nodes = part.nodes.first().filter(|_| !merged.nodes.is_empty()).map(|node| &node.name);
        if let Some(second) = second_types.or(second_nodes) {
            let note = Diagnostic::note(
                crate::codes::FILE_PASSED_OVER,
                "there is more than one cluster, and only the first is shown",
            );
            diagnostics.push(note.with_label(&second.span, "this belongs to another"));
            continue;
        }
        merged.node_types.extend(part.node_types);
        merged.nodes.extend(part.nodes);
        merged.settings.extend(part.settings);
        merged.is_incomplete |= part.is_incomplete;
    }
    merged
}

fn add_nodes(hardware: Hardware, cluster: &mut Cluster, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) {
    let declares_types = !hardware.node_types.is_empty();
    cluster.settings = settings(&hardware.settings);
    cluster.node_types = hardware.node_types;
    cluster.is_incomplete = hardware.is_incomplete || !declares_types;
    let count =
        |node_type: &NodeType| if hardware.nodes.is_empty() { node_type.count.unwrap_or(ASSUMED_NODES) } else { 0 };
    let total = cluster.node_types.iter().map(count).fold(hardware.nodes.len(), usize::saturating_add);
    let place =
        hardware.nodes.last().map(|node| &node.name).or(cluster.node_types.last().map(|node_type| &node_type.name));
    if let Some(place) = place.filter(|_| total.max(cluster.node_types.len()) > limits::NODES) {
        budget.refuse(format!("the cluster has more than {} nodes", limits::NODES), &place.span);
        return;
    }
    for (index, node_type) in cluster.node_types.iter().enumerate() {
        cluster.nodes.extend((0..count(node_type)).map(|number| ClusterNode {
            name: format!("{}{:.200}_{number}", node_type.node_prefix, node_type.name.text),
            span: node_type.name.span.clone(),
            node_type: index,
            fault_domain: Some(format!("fd:/{}", number % ASSUMED_DOMAINS)),
            upgrade_domain: Some((number % ASSUMED_DOMAINS).to_string()),
            is_up: true,
            is_assumed: true,
        }));
    }
    let mut by_name: FxHashMap<String, usize> =
        cluster.node_types.iter().enumerate().map(|(index, node_type)| (node_type.name.text.clone(), index)).collect();
    for node in hardware.nodes {
        let node_type = *by_name.entry(node.node_type.text.clone()).or_insert_with(|| {
            if declares_types {
                let meant = closest(
                    &node.node_type.text,
                    cluster.node_types.iter().map(|node_type| node_type.name.text.as_str()),
                );
                let label = meant.map_or("no node type has this name".to_owned(), |meant| {
                    format!("did you mean {}?", quoted(meant))
                });
                let message = format!("the node {} has a type that is not declared", quoted(&node.name.text));
                diagnostics.push(
                    Diagnostic::error(codes::INVALID_FABRIC_VALUE, message).with_label(&node.node_type.span, label),
                );
            }
            cluster.node_types.push(NodeType::named(node.node_type.clone()));
            cluster.node_types.len() - 1
        });
        let ListedNode { name, fault_domain, upgrade_domain, .. } = node;
        cluster.nodes.push(ClusterNode {
            name: name.text,
            span: name.span,
            node_type,
            fault_domain,
            upgrade_domain,
            is_up: true,
            is_assumed: false,
        });
    }
}

fn settings(given: &[[String; 3]]) -> Settings {
    let mut settings = Settings::default();
    for [section, name, value] in given {
        let priority = match value.trim() {
            "0" => Priority::Hard,
            "-1" => Priority::Off,
            _ => Priority::Soft,
        };
        let is_on = value.trim().eq_ignore_ascii_case("true");
        match (section.as_str(), name.as_str()) {
            ("NodeBufferPercentage", _) => {
                settings.buffers.extend(value.trim().parse().ok().map(|fraction| (name.clone(), fraction)))
            }
            ("PlacementAndLoadBalancing", "FaultDomainConstraintPriority") => settings.fault_domains = priority,
            ("PlacementAndLoadBalancing", "UpgradeDomainConstraintPriority") => settings.upgrade_domains = priority,
            ("PlacementAndLoadBalancing", "QuorumBasedLogicAutoSwitch") => settings.switches_to_quorum_rule = is_on,
            ("PlacementAndLoadBalancing", "ValidatePlacementConstraint") => settings.validates_constraints = is_on,
            _ => {}
        }
    }
    settings
}

/// A service takes from its type what it does not say itself. A type that no service uses is previewed as one.
fn apply_service_types(cluster: &mut Cluster) {
    let types: FxHashMap<&str, &Rules> = cluster
        .service_types
        .iter()
        .map(|service_type| (service_type.name.text.as_str(), &service_type.rules))
        .collect();
    for service in &mut cluster.services {
        let Some(&inherited) = types.get(service.type_name.as_str()) else { continue };
        let Rules { constraint, policies, metrics } = service.rules.clone();
        service.rules = Rules {
            constraint: constraint.or(inherited.constraint.clone()),
            policies: if policies.is_empty() { inherited.policies.clone() } else { policies },
            metrics: if metrics.is_empty() { inherited.metrics.clone() } else { metrics },
        };
    }
    let used: FxHashSet<String> = cluster.services.iter().map(|service| service.type_name.clone()).collect();
    for unused in cluster.service_types.iter().filter(|service_type| !used.contains(&service_type.name.text)) {
        cluster.services.push(Service {
            name: unused.name.text.clone(),
            span: unused.name.span.clone(),
            type_name: unused.name.text.clone(),
            kind: unused.kind,
            count: None,
            partition_count: 1,
            rules: unused.rules.clone(),
            affinity: None,
            is_preview: true,
            is_sure: true,
            placement: Placement::default(),
        });
    }
}

impl NodeType {
    fn named(name: Written) -> NodeType {
        let (properties, capacities) = Default::default();
        NodeType { name, properties, capacities, has_type_name_property: true, count: None, node_prefix: String::new() }
    }
}

/// None if the value is unknown, or no number in this range; the latter is reported.
fn number<T: std::str::FromStr>(written: &Written, what: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
    let parsed = written.known()?.trim().parse().ok();
    if parsed.is_none() {
        let fault =
            Diagnostic::error(codes::INVALID_FABRIC_VALUE, format!("{what} must be a whole number in its range"));
        diagnostics.push(fault.with_label(&written.span, format!("this is {}", quoted(&written.text))));
    }
    parsed
}

fn computed(text: &str, span: &Span) -> Written {
    Written { text: text.to_owned(), span: span.clone(), form: Form::Computed }
}
