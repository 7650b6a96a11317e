//! From what the files say about nodes to the cluster's nodes and settings.

use base::diagnostic::Diagnostic;
use base::limits;
use base::source::Span;
use base::wording::{closest, listed, quoted};
use rustc_hash::FxHashMap;

use super::scale_sets::{groups, model_nodes};
use super::{Context, invalid_at, settings};
use crate::codes;
use crate::eligibility::BUILT_IN_PROPERTIES;
use crate::model::{Cluster, ClusterNode, Knowledge, Maker, NodeType, Origin, Written};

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
    pub fn merge(parts: Vec<Hardware>, cluster: &mut Cluster, diagnostics: &mut Vec<Diagnostic>) -> Hardware {
        let mut merged = Hardware::default();
        for part in parts {
            let second_types =
                part.node_types.first().filter(|_| !merged.node_types.is_empty()).map(|node_type| &node_type.name);
            let second_nodes = part.nodes.first().filter(|_| !merged.nodes.is_empty()).map(|node| &node.name);
            if let Some(second) = second_types.or(second_nodes) {
                let message = "there is more than one cluster, and only the first is checked";
                let note = Diagnostic::note(base::codes::FILE_PASSED_OVER, message);
                diagnostics.push(note.with_label(&second.span, "this belongs to another"));
                cluster.other_clusters.push(second.span.clone());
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

    pub fn install(self, context: Context, cluster: &mut Cluster, diagnostics: &mut Vec<Diagnostic>) {
        let Context { shape, budget, .. } = context;
        cluster.settings = settings::read(&self.settings);
        cluster.knowledge = if self.node_types.is_empty() { Knowledge::Partial } else { self.knowledge };
        cluster.node_types = self.node_types;
        cluster.node_types.iter().for_each(|node_type| diagnostics.extend(reserved_properties(node_type)));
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

/// For the node types of one list, in which no two may share a name. The later ones are reported and left out.
pub fn drop_repeated(node_types: &mut Vec<NodeType>, diagnostics: &mut Vec<Diagnostic>) {
    let (mut first_of, mut reported) = (FxHashMap::<String, Span>::default(), 0);
    node_types.retain(|NodeType { name, is_named, .. }| {
        let Some(text) = name.known().filter(|_| *is_named) else { return true };
        let Some(first) = first_of.get(text) else {
            return first_of.insert(text.to_owned(), name.span.clone()).is_none();
        };
        reported += 1;
        if reported <= limits::DIAGNOSTICS {
            diagnostics.push(repeated("node types", name, first));
        }
        false
    });
}

fn repeated(plural: &str, name: &Written, first: &Span) -> Diagnostic {
    let message = format!("two {plural} are called {}", quoted(&name.text));
    invalid_at(message, &name.span, "this one is left out").with_label(first, "the first is here")
}

fn reserved_properties(node_type: &NodeType) -> impl Iterator<Item = Diagnostic> {
    let reserved = BUILT_IN_PROPERTIES.into_iter().filter(|&name| name != "NodeTypeName");
    reserved.filter_map(|name| {
        let message = format!("the property `{name}` is built in, so a node type may not declare it");
        // Whether Azure's resource provider lets it through to the cluster is not public.
        let error = match node_type.maker {
            Maker::Manifest | Maker::Installer => Diagnostic::error(codes::INVALID_FABRIC_VALUE, message),
            Maker::ClassicAzure | Maker::ManagedAzure => Diagnostic::warning(codes::INVALID_FABRIC_VALUE, message),
        };
        Some(error.with_label(&node_type.properties.get(name)?.span, "remove this, or give it another name"))
    })
}

fn add_listed_nodes(cluster: &mut Cluster, nodes: Vec<ListedNode>, diagnostics: &mut Vec<Diagnostic>) {
    let declared = cluster.node_types.len();
    let mut types: FxHashMap<String, usize> =
        cluster.node_types.iter().enumerate().map(|(index, node_type)| (node_type.name.text.clone(), index)).collect();
    let mut names: FxHashMap<String, usize> = FxHashMap::default();
    for ListedNode { name, declaration, node_type: type_name, fault_domain, upgrade_domain } in nodes {
        let first = *names.entry(name.text.clone()).or_insert(cluster.nodes.len());
        if let Some(first) = cluster.nodes.get(first) {
            diagnostics.push(repeated("nodes", &name, &first.span));
            continue;
        }
        let node_type = *types.entry(type_name.text.clone()).or_insert_with(|| {
            if declared > 0 && cluster.node_types.len() - declared <= limits::DIAGNOSTICS {
                let owner = format!("the node {}", quoted(&name.text));
                diagnostics.push(undeclared_type(&owner, &type_name, &cluster.node_types[..declared]));
            }
            cluster.node_types.push(NodeType::new(type_name, Maker::Installer));
            cluster.node_types.len() - 1
        });
        cluster.nodes.push(ClusterNode {
            name: name.text,
            span: name.span,
            declaration: Some(declaration),
            node_type,
            fault_domain,
            upgrade_domain,
            is_up: true,
            origin: Origin::Listed,
        });
    }
}

pub fn undeclared_type(owner: &str, reference: &Written, declared: &[NodeType]) -> Diagnostic {
    let names = || declared.iter().map(|node_type| node_type.name.text.as_str());
    let only = names().next().filter(|_| declared.len() == 1);
    let fix = closest(&reference.text, names()).or(only).and_then(|meant| reference.change_to(meant));
    let message = match reference.text.as_str() {
        "" => format!("{owner} names no node type"),
        name => format!("{owner} has the type {}, which is not declared", quoted(name)),
    };
    let label = format!("the cluster declares {}", listed(names().take(100).map(quoted)));
    invalid_at(message, &reference.span, &label).with_fixes(fix)
}
