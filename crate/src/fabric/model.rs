//! A cluster and its services, as read and then as placed.

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use serde::Serialize;
use tsify::Tsify;

use crate::diagnostic::Edit;
use crate::source::Span;
use crate::syntax::{json, xml};

#[derive(Default)]
pub struct Cluster {
    pub node_types: Vec<NodeType>,
    pub nodes: Vec<ClusterNode>,
    pub service_types: Vec<ServiceType>,
    pub services: Vec<Service>,
    pub settings: Settings,
    /// Whether the files leave out nodes, or what some of them are like, so that no fault can be sure.
    pub is_incomplete: bool,
}

pub struct NodeType {
    pub name: Written,
    pub properties: IndexMap<String, Written>,
    pub capacities: IndexMap<String, u32>,
    /// Generated clusters get the property `NodeTypeName`; a hand-written manifest does not.
    pub has_type_name_property: bool,
    /// How many nodes to model if no file lists any; None if that is not known either.
    pub count: Option<usize>,
    /// What the modelled nodes' names start with.
    pub node_prefix: String,
}

pub struct ClusterNode {
    pub name: String,
    pub span: Span,
    pub node_type: usize,
    pub fault_domain: Option<String>,
    pub upgrade_domain: Option<String>,
    pub is_up: bool,
    pub is_assumed: bool,
}

/// From the sections `PlacementAndLoadBalancing` and `NodeBufferPercentage`.
pub struct Settings {
    pub fault_domains: Priority,
    pub upgrade_domains: Priority,
    pub switches_to_quorum_rule: bool,
    pub validates_constraints: bool,
    /// By metric, the fraction of each node's capacity to keep free.
    pub buffers: IndexMap<String, f64>,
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
    pub kind: String,
    pub domain: String,
}

pub struct Metric {
    pub name: String,
    pub primary: u64,
    /// Also that of a stateless instance.
    pub secondary: u64,
}

pub struct Affinity {
    pub parent: String,
    pub aligns_primaries: bool,
}

pub struct Service {
    pub name: String,
    pub span: Span,
    pub type_name: String,
    pub kind: ServiceKind,
    /// -1 is every node; None is unknown.
    pub count: Option<i64>,
    pub partition_count: usize,
    pub rules: Rules,
    pub affinity: Option<Affinity>,
    /// A service type that no service uses, shown as one.
    pub is_preview: bool,
    /// False if the template that declares it may not deploy it.
    pub is_sure: bool,
    pub placement: Placement,
}

#[derive(Default)]
pub struct Placement {
    /// Service Fabric's error, if it refuses to create the service.
    pub rejected: Option<&'static str>,
    /// False if the constraint or the nodes are not known well enough to say.
    pub is_judged: bool,
    pub eligible: Vec<usize>,
    pub partitions: Vec<Partition>,
}

#[derive(Clone, Default)]
pub struct Partition {
    pub nodes: Vec<usize>,
    pub primary: Option<usize>,
}

/// A text from a file, with its place.
#[derive(Clone)]
pub struct Written {
    pub text: String,
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Xml,
    JsonString,
    /// A JSON `true` or `false`, which reaches the nodes as `True` or `False`.
    JsonBoolean,
    Computed,
    /// The text is only how the unknown reads.
    Unknown,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            fault_domains: Priority::Hard,
            upgrade_domains: Priority::Soft,
            switches_to_quorum_rule: true,
            validates_constraints: true,
            buffers: IndexMap::new(),
        }
    }
}

impl Service {
    pub fn constraint(&self) -> &str {
        self.rules.constraint.as_ref().map_or("", |constraint| &constraint.text)
    }

    /// The replicas that each partition asks for. An unknown count is shown as one.
    pub fn wanted(&self) -> usize {
        match self.count {
            Some(-1) => self.placement.eligible.len(),
            count => count.unwrap_or(1).clamp(0, i32::MAX.into()) as usize,
        }
    }

    /// Over all partitions.
    pub fn placed(&self) -> usize {
        self.placement.partitions.iter().map(|partition| partition.nodes.len()).sum()
    }

    pub fn replica_noun(&self) -> &'static str {
        if self.kind == ServiceKind::Stateful { "replica" } else { "instance" }
    }
}

impl Written {
    pub fn known(&self) -> Option<&str> {
        (self.form != Form::Unknown).then_some(&self.text)
    }

    /// None unless the part stands in the file as it is.
    pub fn span_of(&self, part: Range<usize>) -> Option<Span> {
        match self.form {
            Form::Xml => xml::span_within(&self.span, &self.text, part),
            Form::JsonString => json::span_within(&self.span, &self.text, part),
            _ => None,
        }
    }

    pub fn edit(&self, part: Range<usize>, text: &str) -> Option<Edit> {
        let spelled = json::spell(text);
        let text = if self.form == Form::Xml { xml::escape(text) } else { spelled[1..spelled.len() - 1].to_owned() };
        Some(Edit { span: self.span_of(part)?, text })
    }
}
