//! From what the files say about nodes to the cluster's nodes and settings.

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Fix};
use crate::fabric::codes;
use crate::fabric::eligibility::BUILT_IN_PROPERTIES;
use crate::fabric::model::{
    Cluster, ClusterNode, Form, Knowledge, Maker, NodeType, Origin, Priority, ScaleSet, Settings, Written,
};
use crate::limits;
use crate::source::Span;
use crate::wording::{closest, listed, quoted};
use crate::workspace::AssumedCluster;

/// The smallest cluster that Service Fabric runs on; each type gets this many nodes if the files give no count.
const GUESSED_NODES: usize = 3;

/// What one file, or one cluster in a template, says about nodes.
#[derive(Default)]
pub struct Hardware {
    pub node_types: Vec<NodeType>,
    pub nodes: Vec<ListedNode>,
    /// Section, name and value.
    pub settings: Vec<[String; 3]>,
    pub knowledge: Knowledge,
    /// A file that seems to describe nodes cannot be read, so none are to be assumed.
    pub is_unreadable: bool,
}

/// A node as a file lists it, before its type is looked up.
pub struct ListedNode {
    pub name: Written,
    pub declaration: Span,
    pub node_type: Written,
    pub fault_domain: Option<String>,
    pub upgrade_domain: Option<String>,
}

impl Hardware {
    pub fn is_empty(&self) -> bool {
        self.node_types.is_empty() && self.nodes.is_empty()
    }

    /// Nodes and node types may come from two fragments, but only one cluster is shown.
    pub fn merge(parts: Vec<Hardware>, diagnostics: &mut Vec<Diagnostic>) -> Hardware {
        let mut merged = Hardware::default();
        for part in parts {
            let second_types =
                part.node_types.first().filter(|_| !merged.node_types.is_empty()).map(|node_type| &node_type.name);
            let second_nodes = part.nodes.first().filter(|_| !merged.nodes.is_empty()).map(|node| &node.name);
            if let Some(second) = second_types.or(second_nodes) {
                let message = "there is more than one cluster, and only the first is shown";
                let note = Diagnostic::note(crate::codes::FILE_PASSED_OVER, message);
                diagnostics.push(note.with_label(&second.span, "this belongs to another"));
                continue;
            }
            merged.node_types.extend(part.node_types);
            merged.nodes.extend(part.nodes);
            merged.settings.extend(part.settings);
            merged.is_unreadable |= part.is_unreadable;
            if part.knowledge == Knowledge::Partial {
                merged.knowledge = Knowledge::Partial;
            }
        }
        merged
    }

    pub fn install(
        self,
        cluster: &mut Cluster,
        shape: &AssumedCluster,
        budget: &Budget,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        cluster.settings = settings(&self.settings);
        cluster.knowledge = if self.node_types.is_empty() { Knowledge::Partial } else { self.knowledge };
        cluster.node_types = self.node_types;
        cluster.node_types.iter().for_each(|node_type| diagnostics.extend(reserved_properties(node_type)));
        if cluster.knowledge == Knowledge::Whole {
            diagnostics.extend(repeated_type(&cluster.node_types));
        }
        let place =
            self.nodes.last().map(|node| &node.name).or(cluster.node_types.last().map(|node_type| &node_type.name));
        let Some(place) = place.map(|written| written.span.clone()) else { return };
        let groups = if self.nodes.is_empty() { groups(cluster, shape) } else { Vec::new() };
        let total = groups.iter().map(|group| group.count).fold(self.nodes.len(), usize::saturating_add);
        if total.max(cluster.node_types.len()) > limits::NODES {
            budget.refuse(format!("the cluster has more than {} nodes", limits::NODES), &place);
            return;
        }
        // Each node is reported with the name of its type.
        let names =
            groups.iter().map(|group| group.count.saturating_mul(cluster.node_types[group.node_type].name.text.len()));
        if budget.spend(names.fold(0, usize::saturating_add), &place).is_err() {
            return;
        }
        model_nodes(cluster, &groups, shape);
        add_listed_nodes(cluster, self.nodes, diagnostics);
        for (index, node) in cluster.nodes.iter().enumerate() {
            cluster.node_types[node.node_type].sample.get_or_insert(index);
        }
    }
}

fn repeated_type(node_types: &[NodeType]) -> Option<Diagnostic> {
    let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
    let names = node_types.iter().map(|node_type| &node_type.name).enumerate();
    names.filter(|(_, name)| matches!(name.form, Form::Xml | Form::JsonString)).find_map(|(index, name)| {
        let first = &node_types[seen.insert(&name.text, index)?].name;
        let fault =
            Diagnostic::error(codes::INVALID_FABRIC_VALUE, format!("two node types are called {}", quoted(&name.text)));
        Some(fault.with_label(&name.span, "here again").with_label(&first.span, "the first is here"))
    })
}

fn reserved_properties(node_type: &NodeType) -> impl Iterator<Item = Diagnostic> {
    let reserved = BUILT_IN_PROPERTIES.into_iter().filter(|&name| name != "NodeTypeName");
    reserved.filter_map(|name| {
        let message = format!("the property `{name}` is built in, so a node type may not declare it");
        // Whether Azure's resource provider lets it through to the cluster is not public.
        let fault = match node_type.maker {
            Maker::Manifest | Maker::Installer => Diagnostic::error(codes::INVALID_FABRIC_VALUE, message),
            Maker::ClassicAzure | Maker::ManagedAzure => Diagnostic::warning(codes::INVALID_FABRIC_VALUE, message),
        };
        Some(fault.with_label(&node_type.properties.get(name)?.span, "remove this, or give it another name"))
    })
}

/// The nodes that stand in for one scale set.
struct Group {
    node_type: usize,
    scale_set: ScaleSet,
    count: usize,
    origin: Origin,
}

fn groups(cluster: &Cluster, shape: &AssumedCluster) -> Vec<Group> {
    let shaped: FxHashMap<&str, u32> =
        shape.node_types.iter().flatten().map(|shaped| (shaped.name.as_str(), shaped.node_count)).collect();
    let mut groups = Vec::new();
    for (index, node_type) in cluster.node_types.iter().enumerate() {
        for scale_set in &node_type.scale_sets {
            let (count, origin) = match (scale_set.count, shaped.get(node_type.name.text.as_str())) {
                (Some(count), _) if cluster.knowledge == Knowledge::Inferred => (count, Origin::Guessed),
                (Some(count), _) if cluster.knowledge == Knowledge::Shaped => (count, Origin::Shaped),
                (Some(count), _) => (count, Origin::Counted),
                (None, Some(&count)) => (count as usize, Origin::Shaped),
                (None, None) => (GUESSED_NODES, Origin::Guessed),
            };
            groups.push(Group { node_type: index, scale_set: scale_set.clone(), count, origin });
        }
    }
    groups
}

/// As Azure fills a scale set: zone by zone in turn, and within a zone from the diagonal of its domains.
fn model_nodes(cluster: &mut Cluster, groups: &[Group], shape: &AssumedCluster) {
    let [faults, upgrades] = [shape.fault_domains, shape.upgrade_domains]
        .map(|count| count.unwrap_or(ScaleSet::DOMAINS).clamp(1, limits::NODES as u32) as usize);
    // A diagonal comes back to its start after this many nodes; the next one runs beside it.
    let period = (1..=upgrades).map(|laps| laps * faults).find(|length| length.is_multiple_of(upgrades)).unwrap_or(1);
    let mut numbers = vec![0; cluster.node_types.len()];
    for Group { node_type: index, scale_set, count, origin } in groups {
        let node_type = &cluster.node_types[*index];
        let prefix = if node_type.maker == Maker::ClassicAzure { "_" } else { "" };
        let zones = scale_set.zones.len().max(1);
        for instance in 0..*count {
            let (zone, step) = (instance % zones, instance / zones);
            let hall =
                scale_set.zones.get(zone).map(|zone| format!("zone{zone}")).or(scale_set.fault_domain_override.clone());
            let upgrade =
                (step + step / period) % upgrades + if scale_set.upgrades_zones_together { 0 } else { zone * upgrades };
            let series =
                scale_set.upgrade_domain_override.as_ref().map_or(String::new(), |name| format!("{name:.200}_"));
            cluster.nodes.push(ClusterNode {
                name: format!("{prefix}{:.200}_{}", node_type.name.text, numbers[*index]),
                span: node_type.name.span.clone(),
                declaration: None,
                node_type: *index,
                fault_domain: Some(format!(
                    "fd:/{}{}",
                    hall.map_or(String::new(), |hall| format!("{hall:.200}/")),
                    step % faults
                )),
                upgrade_domain: Some(format!("{series}{upgrade}")),
                is_up: true,
                origin: *origin,
            });
            numbers[*index] += 1;
        }
    }
}

fn add_listed_nodes(cluster: &mut Cluster, nodes: Vec<ListedNode>, diagnostics: &mut Vec<Diagnostic>) {
    let declared = cluster.node_types.len();
    let mut types: FxHashMap<String, usize> =
        cluster.node_types.iter().enumerate().map(|(index, node_type)| (node_type.name.text.clone(), index)).collect();
    let mut names: FxHashMap<String, usize> = FxHashMap::default();
    for ListedNode { name, declaration, node_type: type_name, fault_domain, upgrade_domain } in nodes {
        let first = *names.entry(name.text.clone()).or_insert(cluster.nodes.len());
        if let Some(first) = cluster.nodes.get(first) {
            let fault =
                Diagnostic::error(codes::INVALID_FABRIC_VALUE, format!("two nodes are called {}", quoted(&name.text)));
            diagnostics.push(
                fault.with_label(&name.span, "this one is left out").with_label(&first.span, "the first is here"),
            );
            continue;
        }
        let node_type = *types.entry(type_name.text.clone()).or_insert_with(|| {
            let owner = format!("the node {}", quoted(&name.text));
            diagnostics.extend(
                (declared > 0 && diagnostics.len() <= limits::DIAGNOSTICS)
                    .then(|| undeclared_type(&owner, &type_name, &cluster.node_types[..declared])),
            );
            cluster.node_types.push(NodeType::new(type_name, Maker::Installer));
            cluster.node_types.len() - 1
        });
        let (span, declaration) = (name.span, Some(declaration));
        let (name, is_up, origin) = (name.text, true, Origin::Listed);
        cluster.nodes.push(ClusterNode {
            name,
            span,
            declaration,
            node_type,
            fault_domain,
            upgrade_domain,
            is_up,
            origin,
        });
    }
}

pub fn undeclared_type(owner: &str, reference: &Written, declared: &[NodeType]) -> Diagnostic {
    let names = || declared.iter().map(|node_type| node_type.name.text.as_str());
    let only = names().next().filter(|_| declared.len() == 1);
    let fix = closest(&reference.text, names())
        .or(only)
        .and_then(|meant| Some(Fix::new(format!("Write {}", quoted(meant)), vec![reference.edit_to(meant)?])));
    let message = match reference.text.as_str() {
        "" => format!("{owner} names no node type"),
        name => format!("{owner} has the type {}, which is not declared", quoted(name)),
    };
    Diagnostic::error(codes::INVALID_FABRIC_VALUE, message)
        .with_label(&reference.span, format!("the cluster declares {}", listed(names().take(100).map(quoted))))
        .with_fixes(fix)
}

fn settings(given: &[[String; 3]]) -> Settings {
    let mut settings = Settings::default();
    for [section, name, value] in given {
        let value = value.trim();
        let priority = match value {
            "0" => Priority::Hard,
            "-1" => Priority::Off,
            _ => Priority::Soft,
        };
        let is_on = value.eq_ignore_ascii_case("true");
        let fraction =
            value.parse().ok().filter(|fraction: &f64| fraction.is_finite()).map(|fraction| (name.clone(), fraction));
        match (section.as_str(), name.as_str()) {
            ("NodeBufferPercentage", _) => settings.buffers.extend(fraction),
            ("NodeOverbookingPercentage", _) => settings.overbooking.extend(fraction),
            ("PlacementAndLoadBalancing", "FaultDomainConstraintPriority") => settings.fault_domains = priority,
            ("PlacementAndLoadBalancing", "UpgradeDomainConstraintPriority") => settings.upgrade_domains = priority,
            ("PlacementAndLoadBalancing", "QuorumBasedLogicAutoSwitch") => settings.switches_to_quorum_rule = is_on,
            ("PlacementAndLoadBalancing", "ValidatePlacementConstraint") => settings.validates_constraints = is_on,
            _ => {}
        }
    }
    settings
}
