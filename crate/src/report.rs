//! The public report. Programs are written against these types, so a field that is here stays.

use indexmap::IndexMap;
use serde::Serialize;
use tsify::Tsify;

use crate::analysis::Analysis;
use crate::arm::model as arm;
use crate::diagnostic::Diagnostic;
use crate::fabric::model::{self as fabric, ServiceKind};
use crate::value::Value;

#[derive(Serialize, Tsify)]
pub struct Report {
    /// Errors, then warnings, then notes.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each template, even one that does not parse, unless another file links it.
    pub deployments: Vec<Deployment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Cluster>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Deployment {
    /// The name of the file that holds the template.
    pub file: String,
    pub api_version: Option<String>,
    /// Would it pass validation? null if that cannot be told. Unknown parameters leave it true, as does a nested failure.
    pub ok: Option<bool>,
    /// When `ok` is false: the one fault that Azure would report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Diagnostic>,
    /// In the order of Azure's listing; filled as far as possible when `ok` is false too.
    pub resources: Vec<Resource>,
    /// The order, as indexes into `resources`. Left out: false conditions, members of a cycle and what waits for them.
    pub waves: Vec<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, Value>", optional)]
    pub parameters: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, Value>", optional)]
    pub variables: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, Value>", optional)]
    pub outputs: Option<Value>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Resource {
    pub id: String,
    #[serde(rename = "type")]
    pub resource_type: String,
    pub name: String,
    /// null if unknown.
    pub condition: Option<bool>,
    /// Ids, each once: explicit and implicit edges, with false resources stepped over.
    pub depends_on: Vec<String>,
    /// As Azure would receive it, less a nested deployment's template; null if the condition is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, Value> | null", optional)]
    pub body: Option<Value>,
    /// For a nested deployment whose template is inline or among the files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nested: Option<Deployment>,
}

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
    /// No file lists this node; it is modelled from a count or a default.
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
    pub eligible: Vec<String>,
    pub partitions: Vec<Partition>,
}

#[derive(Serialize, Tsify)]
pub struct Partition {
    /// Empty if nothing is placed, as when rejected or without a cluster.
    pub nodes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary: Option<String>,
}

impl Report {
    pub fn new(analysis: Analysis, with_values: bool) -> Report {
        Report {
            deployments: analysis
                .deployments
                .iter()
                .map(|deployment| Deployment::new(deployment, with_values))
                .collect(),
            cluster: analysis.cluster.as_ref().map(Cluster::new),
            diagnostics: analysis.diagnostics,
        }
    }
}

impl Deployment {
    fn new(deployment: &arm::Deployment, with_values: bool) -> Deployment {
        let ids: Vec<String> = deployment.resources.iter().map(|resource| resource.id.text().to_string()).collect();
        let resource = |(resource, id): (&arm::Resource, &String)| {
            let targets: indexmap::IndexSet<&String, rustc_hash::FxBuildHasher> =
                resource.edges.iter().map(|edge| &ids[edge.target]).collect();
            Resource {
                id: id.clone(),
                resource_type: resource.resource_type.clone(),
                name: resource.name.to_string(),
                condition: resource.condition,
                depends_on: targets.into_iter().cloned().collect(),
                body: with_values.then(|| if resource.is_skipped() { Value::Null } else { resource.body_value() }),
                nested: resource.nested.as_ref().map(|nested| Deployment::new(nested, with_values)),
            }
        };
        let value = |value: &Value| with_values.then(|| value.clone());
        Deployment {
            file: deployment.span.file_name().to_owned(),
            api_version: deployment.api_version.clone(),
            ok: deployment.ok,
            error: deployment.error.clone(),
            resources: deployment.resources.iter().zip(&ids).map(resource).collect(),
            waves: deployment.waves.clone(),
            parameters: value(&deployment.parameters),
            variables: value(&deployment.variables),
            outputs: value(&deployment.outputs),
        }
    }
}

impl Cluster {
    fn new(cluster: &fabric::Cluster) -> Cluster {
        let name = |&node: &usize| cluster.nodes[node].name.clone();
        let node_type = |node_type: &fabric::NodeType| NodeType {
            name: node_type.name.text.clone(),
            properties: node_type.properties.iter().map(|(key, value)| (key.clone(), value.text.clone())).collect(),
            capacities: node_type.capacities.clone(),
        };
        let node = |node: &fabric::ClusterNode| ClusterNode {
            name: node.name.clone(),
            node_type: cluster.node_types[node.node_type].name.text.clone(),
            fault_domain: node.fault_domain.clone(),
            upgrade_domain: node.upgrade_domain.clone(),
            up: node.is_up,
            assumed: node.is_assumed,
        };
        let service_type = |service_type: &fabric::ServiceType| ServiceType {
            name: service_type.name.text.clone(),
            kind: service_type.kind,
            constraint: service_type.rules.constraint.as_ref().map(|constraint| constraint.text.clone()),
        };
        let partition = |partition: &fabric::Partition| Partition {
            nodes: partition.nodes.iter().map(name).collect(),
            primary: partition.primary.as_ref().map(name),
        };
        let service = |service: &fabric::Service| Service {
            name: service.name.clone(),
            type_name: service.type_name.clone(),
            kind: service.kind,
            count: service.count,
            constraint: service.constraint().to_owned(),
            rejected: service.placement.rejected,
            eligible: service.placement.eligible.iter().map(name).collect(),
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
