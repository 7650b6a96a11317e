//! Classic and managed clusters, and their services, as ARM templates declare them.

use std::rc::Rc;

use indexmap::IndexMap;

use super::config::{self, text, written};
use super::{Hardware, computed};
use crate::diagnostic::Diagnostic;
use crate::fabric::TemplateResource;
use crate::fabric::model::{
    Affinity, Cluster, Form, Metric, NodeType, Placement, Policy, Rules, Service, ServiceKind, Written,
};
use crate::syntax::Node;

pub fn is_fabric_type(resource_type: &str) -> bool {
    resource_type.split('/').next().is_some_and(|namespace| namespace.eq_ignore_ascii_case("Microsoft.ServiceFabric"))
}

pub fn read(resources: &[TemplateResource], cluster: &mut Cluster, diagnostics: &mut Vec<Diagnostic>) -> Vec<Hardware> {
    let mut clusters: IndexMap<String, Hardware> = IndexMap::new();
    let mut declared = Vec::new();
    for resource in resources {
        let names = resource.name.segments();
        let (Some(owner), Some(own)) = (names.first(), names.last()) else { continue };
        let properties = &resource.properties;
        let name = Written {
            form: if own.is_known() { Form::Computed } else { Form::Unknown },
            ..computed(&own.to_string(), &resource.name_span)
        };
        let hardware = clusters.entry(owner.key()).or_default();
        match resource.resource_type.to_ascii_lowercase().split('/').skip(1).collect::<Vec<_>>()[..] {
            ["clusters"] => {
                let list = properties.get("nodeTypes");
                for entry in list.map_or(&[][..], Node::items) {
                    let node_type = node_type(config::name(entry, "name", "nodeType"), entry, hardware, diagnostics);
                    hardware.node_types.push(NodeType { node_prefix: "_".to_owned(), ..node_type });
                }
                hardware.settings = config::settings(properties);
                declared.push(owner.key());
            }
            ["managedclusters"] => {
                hardware.settings = config::settings(properties);
                declared.push(owner.key());
            }
            ["managedclusters", "nodetypes"] => {
                let node_type = node_type(name, properties, hardware, diagnostics);
                hardware.node_types.push(node_type);
                hardware.is_incomplete |= !resource.is_sure;
            }
            [_, "applications", "services"] => cluster.services.push(service(name, resource)),
            _ => {}
        }
    }
    // Node types added to a cluster that is declared elsewhere are not all that it has; and services may be another cluster's.
    let has_several = clusters.len() > 1;
    let finish = |(key, hardware): (String, Hardware)| Hardware {
        is_incomplete: hardware.is_incomplete || has_several || !declared.contains(&key),
        ..hardware
    };
    clusters.into_iter().filter(|(_, hardware)| !hardware.node_types.is_empty()).map(finish).collect()
}

fn node_type(name: Written, entry: &Node, hardware: &mut Hardware, diagnostics: &mut Vec<Diagnostic>) -> NodeType {
    let mut node_type = config::node_type(name, entry, diagnostics);
    hardware.is_incomplete |=
        !entry.is_object() || entry.get("placementProperties").is_some_and(|map| !map.is_object());
    // What the resource provider makes of a bare boolean is not public.
    node_type
        .properties
        .values_mut()
        .filter(|value| value.form == Form::JsonBoolean)
        .for_each(|value| value.form = Form::Unknown);
    node_type
}

fn service(name: Written, resource: &TemplateResource) -> Service {
    let properties = &resource.properties;
    let number = |holder: &Node, key: &str| text(holder, key)?.trim().parse::<i64>().ok();
    let list = |key: &str| properties.items_of(key).iter();
    let is_stateful = text(properties, "serviceKind").is_some_and(|kind| kind.eq_ignore_ascii_case("Stateful"));
    let partitions = properties
        .get("partitionDescription")
        .and_then(|scheme| number(scheme, "count").or(Some(scheme.get("names")?.items().len() as i64)));
    let policy = |entry: &Node| {
        Some(Policy { kind: text(entry, "type")?, domain: text(entry, "domainName").unwrap_or_default() })
    };
    let metric = |entry: &Node| {
        let load = |key: &str| number(entry, key).and_then(|load| u32::try_from(load).ok()).map_or(0, u64::from);
        Some(Metric {
            name: text(entry, "name")?,
            primary: load("primaryDefaultLoad"),
            secondary: load(if is_stateful { "secondaryDefaultLoad" } else { "defaultLoad" }),
        })
    };
    let affinity = |entry: &Node| {
        Some(Affinity {
            parent: text(entry, "serviceName")?,
            aligns_primaries: text(entry, "scheme")? != "NonAlignedAffinity",
        })
    };
    let constraint = properties.get("placementConstraints").or(Some(properties).filter(|unknown| !unknown.is_object()));
    Service {
        name: name.text,
        span: name.span,
        type_name: config::name(properties, "serviceTypeName", "").text,
        kind: if is_stateful { ServiceKind::Stateful } else { ServiceKind::Stateless },
        count: number(properties, if is_stateful { "targetReplicaSetSize" } else { "instanceCount" }),
        partition_count: partitions.unwrap_or(1).clamp(1, i32::MAX.into()) as usize,
        rules: Rules {
            constraint: constraint.map(|constraint| Rc::new(written(constraint))),
            policies: list("servicePlacementPolicies").filter_map(policy).collect(),
            metrics: list("serviceLoadMetrics").filter_map(metric).collect(),
        },
        affinity: list("correlationScheme").find_map(affinity),
        is_preview: false,
        is_sure: resource.is_sure,
        placement: Placement::default(),
    }
}
