//! A cluster, its services and where their replicas are.

pub(crate) mod loads;
pub(crate) mod placement;
pub(crate) mod topology;
mod written;

use std::rc::Rc;

use base::diagnostic::Severity;
use base::source::Span;
use base::tree::Node;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use self::loads::Loads;
use self::placement::{Placement, Step};
use self::topology::Topology;
pub use self::written::{Form, Written};

#[derive(Default)]
pub struct Cluster {
    pub node_types: Vec<NodeType>,
    pub nodes: Vec<ClusterNode>,
    pub service_types: Vec<ServiceType>,
    pub services: Vec<Service>,
    pub settings: Settings,
    pub knowledge: Knowledge,
    /// Whether an application's manifest is among the files, be it without a service.
    pub has_application: bool,
    /// The manifests' parameters, by their names with the case folded.
    pub parameters: FxHashMap<String, Written>,
    pub topology: Topology,
    pub loads: Loads,
    /// What each of the options' events did.
    pub history: Vec<Step>,
    /// Where the files describe further clusters, which are not checked. A note points at each.
    pub other_clusters: Vec<Span>,
}

/// How well the node types are known.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Knowledge {
    #[default]
    Whole,
    /// The files leave out some of them, or some of their properties.
    Partial,
    /// The files have none, and the options give them.
    Shaped,
    /// Nothing gives them, so they were made to suit the services.
    Inferred,
}

pub struct NodeType {
    pub name: Written,
    /// False if a fragment leaves the name out, so that it is only ours.
    pub is_named: bool,
    pub properties: IndexMap<String, Written>,
    pub capacities: IndexMap<String, u32>,
    pub maker: Maker,
    /// What stands in for its nodes if no file lists any.
    pub scale_sets: Vec<ScaleSet>,
    /// Where a fix can declare one more property.
    pub site: Option<PropertySite>,
    /// One of its nodes, which speaks for the others.
    pub sample: Option<usize>,
}

/// What makes the cluster, which decides the nodes' names and whether they have the property `NodeTypeName`.
#[derive(Clone, Copy, PartialEq)]
pub enum Maker {
    Manifest,
    Installer,
    ClassicAzure,
    ManagedAzure,
}

#[derive(Clone, Default)]
pub struct ScaleSet {
    /// None if no file says.
    pub count: Option<usize>,
    /// The availability zones that it spans, if several.
    pub zones: Vec<String>,
    /// Whether the zones share five upgrade domains, and do not have five each.
    pub upgrades_zones_together: bool,
    pub fault_domain_override: Option<String>,
    pub upgrade_domain_override: Option<String>,
}

pub enum PropertySite {
    /// The node type's object.
    Json(Node),
    /// `span` gives way to the new element between the two texts.
    Xml { span: Span, before: &'static str, after: &'static str },
}

pub struct ClusterNode {
    pub name: String,
    pub span: Span,
    /// Its whole element or object, if a file lists it.
    pub declaration: Option<Span>,
    pub node_type: usize,
    pub fault_domain: Option<String>,
    pub upgrade_domain: Option<String>,
    pub is_up: bool,
    pub origin: Origin,
}

/// Why there is such a node, from the surest reason down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Listed,
    /// A file gives the number of nodes of its type.
    Counted,
    /// The options do.
    Shaped,
    /// Nothing does.
    Guessed,
}

/// From the sections `PlacementAndLoadBalancing`, `NodeBufferPercentage` and `NodeOverbookingPercentage`.
pub struct Settings {
    pub fault_domains: Priority,
    pub upgrade_domains: Priority,
    pub switches_to_quorum_rule: bool,
    pub validates_constraints: bool,
    /// By metric, the fraction of each node's capacity to keep free.
    pub buffers: IndexMap<String, f64>,
    /// By metric, the fraction by which a node's load may exceed its capacity; -1 is without limit.
    pub overbooking: IndexMap<String, f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    Hard,
    /// Given up when replicas would stay unplaced.
    Soft,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ServiceKind {
    Stateless,
    Stateful,
}

pub struct ServiceType {
    pub name: Written,
    pub kind: ServiceKind,
    pub rules: Rules,
}

/// What both a service and its type can say. The service's word replaces the type's.
#[derive(Clone, Default)]
pub struct Rules {
    pub constraint: Option<Rc<Written>>,
    pub policies: Rc<[Policy]>,
    pub metrics: Rc<[Metric]>,
}

pub struct Policy {
    pub kind: PolicyKind,
    pub domain: Written,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PolicyKind {
    InvalidDomain,
    RequiredDomain,
    PreferredPrimaryDomain,
    RequiredDomainDistribution,
    NonPartiallyPlace,
    MultipleInstancesOnNode,
}

pub struct Metric {
    pub name: String,
    pub primary: u64,
    /// Also that of a stateless instance.
    pub secondary: u64,
}

pub struct Affinity {
    /// Such as `fabric:/App/Parent`.
    pub parent: Written,
    pub aligns_primaries: bool,
}

pub struct Service {
    pub name: String,
    /// Its name, with `#2` and so on if an earlier service has the same.
    pub key: String,
    pub span: Span,
    /// Its whole element or object.
    pub declaration: Span,
    pub type_name: String,
    pub kind: ServiceKind,
    /// -1 is every node; None is unknown.
    pub count: Option<i64>,
    /// Where the count is given.
    pub count_span: Option<Span>,
    pub min_replicas: usize,
    pub partition_count: usize,
    pub rules: Rules,
    pub affinity: Option<Affinity>,
    pub is_auto_scaled: bool,
    /// A service type that no service uses, shown as one.
    pub is_preview: bool,
    /// False if the template that declares it may not deploy it.
    pub is_sure: bool,
    /// Its description has an error, which was reported when it was read.
    pub is_invalid: bool,
    /// The cluster is made to suit the services, but a limit was reached before this one.
    pub is_unsuited: bool,
    pub placement: Placement,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            fault_domains: Priority::Hard,
            upgrade_domains: Priority::Soft,
            switches_to_quorum_rule: true,
            validates_constraints: true,
            buffers: IndexMap::new(),
            overbooking: IndexMap::new(),
        }
    }
}

impl Cluster {
    /// Whether no file describes the cluster at all.
    pub fn is_assumed(&self) -> bool {
        matches!(self.knowledge, Knowledge::Shaped | Knowledge::Inferred)
    }

    /// All that the files have named or set, as far as it is shown.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        fn of_rules(rules: &Rules) -> impl Iterator<Item = &String> {
            let written =
                rules.constraint.as_deref().into_iter().chain(rules.policies.iter().map(|policy| &policy.domain));
            written.map(|written| &written.text).chain(rules.metrics.iter().map(|metric| &metric.name))
        }
        let of_node_types = self.node_types.iter().flat_map(|node_type| {
            let properties = node_type.properties.iter().flat_map(|(name, value)| [name, &value.text]);
            let zones = node_type.scale_sets.iter().flat_map(|scale_set| &scale_set.zones);
            [&node_type.name.text].into_iter().chain(properties).chain(node_type.capacities.keys()).chain(zones)
        });
        let of_types = self.service_types.iter().flat_map(|kind| of_rules(&kind.rules).chain([&kind.name.text]));
        let of_services = self.services.iter().flat_map(|own| of_rules(&own.rules).chain([&own.name, &own.type_name]));
        of_node_types.chain(of_types).chain(of_services)
    }

    pub fn up_nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&node| self.nodes[node].is_up)
    }

    /// The least sure origin among these nodes.
    pub fn weakest_origin(&self, nodes: impl Iterator<Item = usize>) -> Origin {
        nodes.map(|node| self.nodes[node].origin).max().unwrap_or(Origin::Listed)
    }

    pub fn service_by_key(&self, key: &str) -> Option<usize> {
        self.services.iter().position(|service| service.key == key)
    }
}

impl ScaleSet {
    /// The fault domains, and the upgrade domains, of one without zones.
    pub const DOMAINS: u32 = 5;
    /// Of a zone's or a domain's name, each node repeats this many characters.
    pub const LONGEST_NAME: usize = 200;

    pub fn of(count: Option<usize>) -> ScaleSet {
        ScaleSet { count, ..ScaleSet::default() }
    }
}

impl NodeType {
    pub fn new(name: Written, maker: Maker) -> NodeType {
        let (properties, capacities) = Default::default();
        let scale_sets = vec![ScaleSet::default()];
        NodeType { name, is_named: true, properties, capacities, maker, scale_sets, site: None, sample: None }
    }
}

impl Service {
    /// One partition of one replica, with no rules.
    pub fn new(name: Written, kind: ServiceKind) -> Service {
        Service {
            key: name.text.clone(),
            type_name: name.text.clone(),
            name: name.text,
            declaration: name.span.clone(),
            span: name.span,
            kind,
            count: Some(1),
            count_span: None,
            min_replicas: 1,
            partition_count: 1,
            rules: Rules::default(),
            affinity: None,
            is_auto_scaled: false,
            is_preview: false,
            is_sure: true,
            is_invalid: false,
            is_unsuited: false,
            placement: Placement::default(),
        }
    }

    pub fn constraint(&self) -> &str {
        self.rules.constraint.as_ref().map_or("", |constraint| &constraint.text)
    }

    pub fn is_stateful(&self) -> bool {
        self.kind == ServiceKind::Stateful
    }

    /// `InstanceCount="-1"`
    pub fn is_everywhere(&self) -> bool {
        self.count == Some(-1)
    }

    pub fn has_policy(&self, kind: PolicyKind) -> bool {
        self.rules.policies.iter().any(|policy| policy.kind == kind)
    }

    /// The replicas that each partition asks for. An unknown count is shown as one.
    pub fn wanted(&self) -> usize {
        match self.count {
            Some(-1) => self.placement.eligible.count_ones(..),
            count => count.unwrap_or(1).clamp(0, i32::MAX.into()) as usize,
        }
    }

    /// Over all partitions.
    pub fn placed(&self) -> usize {
        self.placement.partitions.iter().map(|partition| partition.nodes.len()).sum()
    }

    /// An error if a partition serves nobody with only this many replicas.
    pub fn shortfall_severity(&self, replicas: usize) -> Severity {
        let is_unavailable = replicas == 0 || (self.is_stateful() && replicas < self.min_replicas);
        if is_unavailable { Severity::Error } else { Severity::Warning }
    }

    pub fn replica_noun(&self) -> &'static str {
        if self.is_stateful() { "replica" } else { "instance" }
    }
}
