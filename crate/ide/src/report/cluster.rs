//! The public report's account of a Service Fabric cluster.

use std::rc::Rc;

use fabric::model::{self, Origin, ServiceKind};
use fabric::placement::{self, Refusal};
use indexmap::IndexMap;
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Cluster {
    pub node_types: Vec<NodeType>,
    pub nodes: Vec<ClusterNode>,
    pub service_types: Vec<ServiceType>,
    /// In file order; then a preview of each service type that no service uses, under the type's name.
    pub services: Vec<Service>,
}

/// Declared properties and capacities only.
#[derive(Serialize, Tsify)]
pub struct NodeType {
    pub name: String,
    #[tsify(type = "Record<string, string>")]
    pub properties: IndexMap<String, String>,
    #[tsify(type = "Record<string, number>")]
    pub capacities: IndexMap<String, u32>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct ClusterNode {
    pub name: String,
    pub node_type: String,
    pub fault_domain: Option<String>,
    pub upgrade_domain: Option<String>,
    pub up: bool,
    /// No file lists this node; it is modelled from a count, the options or a default.
    pub assumed: bool,
}

#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct ServiceType {
    pub name: String,
    pub kind: ServiceKind,
    pub constraint: Option<String>,
}

#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Service {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub kind: ServiceKind,
    /// Instances or target replicas; -1 is every node; null if unknown, and then one is placed.
    pub count: Option<i64>,
    /// The text in force, without policies; "" if none.
    pub constraint: String,
    /// Service Fabric's error if it refuses to create the service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected: Option<&'static str>,
    /// The names of the up nodes that are sure to pass the constraint and policies.
    #[tsify(type = "string[]")]
    pub eligible: Vec<Rc<str>>,
    pub partitions: Vec<Partition>,
}

/// As it is after the options' events.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Partition {
    /// The up nodes with a replica; empty if nothing is placed, as when rejected. After a `constraint-update`, one
    /// that is not eligible holds a replica that had nowhere to go.
    #[tsify(type = "string[]")]
    pub nodes: Vec<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string", optional)]
    pub primary: Option<Rc<str>>,
    /// Present if events have taken away a majority of its replicas.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "true", optional)]
    pub quorum_lost: Option<bool>,
}

impl Cluster {
    pub(super) fn new(cluster: &model::Cluster) -> Cluster {
        // Each name may be listed for every service.
        let names: Vec<Rc<str>> = cluster.nodes.iter().map(|node| node.name.as_str().into()).collect();
        let name = |&node: &usize| names[node].clone();
        let node_type = |node_type: &model::NodeType| NodeType {
            name: node_type.name.text.clone(),
            properties: node_type.properties.iter().map(|(key, value)| (key.clone(), value.text.clone())).collect(),
            capacities: node_type.capacities.clone(),
        };
        let node = |node: &model::ClusterNode| ClusterNode {
            name: node.name.clone(),
            node_type: cluster.node_types[node.node_type].name.text.clone(),
            fault_domain: node.fault_domain.clone(),
            upgrade_domain: node.upgrade_domain.clone(),
            up: node.is_up,
            assumed: node.origin != Origin::Listed,
        };
        let service_type = |service_type: &model::ServiceType| ServiceType {
            name: service_type.name.text.clone(),
            kind: service_type.kind,
            constraint: service_type.rules.constraint.as_ref().map(|constraint| constraint.text.clone()),
        };
        let partition = |partition: &placement::Partition| Partition {
            nodes: partition.nodes.iter().map(name).collect(),
            primary: partition.primary.as_ref().map(name),
            quorum_lost: (!partition.has_quorum()).then_some(true),
        };
        let service = |service: &model::Service| Service {
            name: service.name.clone(),
            type_name: service.type_name.clone(),
            kind: service.kind,
            count: service.count,
            constraint: service.constraint().to_owned(),
            rejected: service.placement.refusal().map(Refusal::code),
            eligible: service.placement.eligible.ones().map(|node| name(&node)).collect(),
            partitions: service.placement.partitions.iter().map(partition).collect(),
        };
        Cluster {
            node_types: cluster.node_types.iter().map(node_type).collect(),
            nodes: cluster.nodes.iter().map(node).collect(),
            service_types: cluster.service_types.iter().map(service_type).collect(),
            services: cluster.services.iter().map(service).collect(),
        }
    }
}
