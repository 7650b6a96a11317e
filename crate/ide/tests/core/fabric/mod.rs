mod constraints;
mod events;
mod inputs;
mod limits;
mod mishaps;
mod moves;
mod random;
mod reasons;
mod rules;
mod violations;
mod world;

use std::fmt::Display;

use crate::support::*;

/// Nodes `n0`, `n1`, … of the type `T`, in these fault and upgrade domains.
fn config(domains: &[(&str, u8)], node_type: Value) -> Value {
    let node = |(index, (fault, upgrade)): (usize, &(&str, u8))| json!({ "nodeName": format!("n{index}"), "nodeTypeRef": "T", "faultDomain": format!("fd:/{fault}"), "upgradeDomain": upgrade });
    json!({ "nodes": domains.iter().enumerate().map(node).collect::<Vec<_>>(), "properties": { "nodeTypes": [merged(json!({ "name": "T" }), node_type)] } })
}

/// Each node in a fault and an upgrade domain of its own.
fn diagonal(nodes: usize, node_type: Value) -> Value {
    config(&[("a", 0), ("b", 1), ("c", 2), ("d", 3), ("e", 4)][..nodes], node_type)
}

/// Nodes `n0`, `n1`, … with these capacities of `M`, each of a type such as `Of16`.
fn sized_nodes(nodes: &[(&str, u8, u64)]) -> Value {
    let mut cluster = config(&nodes.iter().map(|&(fault, upgrade, _)| (fault, upgrade)).collect::<Vec<_>>(), json!({}));
    for (index, (.., capacity)) in nodes.iter().enumerate() {
        cluster["nodes"][index]["nodeTypeRef"] = format!("Of{capacity}").into();
    }
    let capacities: std::collections::BTreeSet<u64> = nodes.iter().map(|&(.., capacity)| capacity).collect();
    let node_type = |capacity: &u64| json!({ "name": format!("Of{capacity}"), "capacities": { "M": capacity } });
    cluster["properties"]["nodeTypes"] = capacities.iter().map(node_type).collect();
    cluster
}

fn with_setting(mut config: Value, section: &str, name: &str, value: &str) -> Value {
    config["properties"]["fabricSettings"] =
        json!([{ "name": section, "parameters": [{ "name": name, "value": value }] }]);
    config
}

fn service(name: &str, kind: &str, size: &str, inner: &str) -> String {
    let start = format!(r#"<{kind} ServiceTypeName="{name}Type" {size}>"#);
    format!(
        "<Service Name=\"{name}\">
  {start}
    {inner}
  </{kind}>
</Service>
"
    )
}

fn stateless(name: &str, count: impl Display, inner: &str) -> String {
    service(name, "StatelessService", &format!(r#"InstanceCount="{count}""#), inner)
}

fn stateful(name: &str, target: usize, inner: &str) -> String {
    service(name, "StatefulService", &format!(r#"TargetReplicaSetSize="{target}""#), inner)
}

fn constraint(text: &str) -> String {
    format!("<PlacementConstraints>{}</PlacementConstraints>", text.replace('&', "&amp;").replace('<', "&lt;"))
}

fn policy(kind: &str, domain: &str) -> String {
    format!(
        r#"<ServicePlacementPolicies><ServicePlacementPolicy Type="{kind}" DomainName="{domain}" /></ServicePlacementPolicies>"#
    )
}

/// Of the metric `M`; a stateless service has the secondary's.
fn load(primary: u64, secondary: u64) -> String {
    format!(
        r#"<LoadMetrics><LoadMetric Name="M" PrimaryDefaultLoad="{primary}" SecondaryDefaultLoad="{secondary}" DefaultLoad="{secondary}" /></LoadMetrics>"#
    )
}

fn affinity(parent: &str) -> String {
    format!(
        r#"<ServiceCorrelations><ServiceCorrelation ServiceName="fabric:/App/{parent}" Scheme="Affinity" /></ServiceCorrelations>"#
    )
}

fn partitions(count: usize) -> String {
    format!(r#"<UniformInt64Partition PartitionCount="{count}" />"#)
}

fn place(config: &Value, services: &str) -> Run {
    run_files(&[("cluster", &format!("{config:#}")), ("services", services)], json!({}))
}

impl Run {
    fn service(&self, number: usize) -> &Value {
        &self.report["cluster"]["services"][number]
    }

    /// `n0* n1 | n2`: each partition's nodes, with a star on the primary.
    fn layout(&self, service: usize) -> String {
        let describe = |partition: &Value| {
            let name = |node: &Value| format!("{}{}", text(node), if *node == partition["primary"] { "*" } else { "" });
            list(&partition["nodes"]).iter().map(name).collect::<Vec<_>>().join(" ")
        };
        list(&self.service(service)["partitions"]).iter().map(describe).collect::<Vec<_>>().join(" | ")
    }

    /// Checks the first service's layout.
    #[track_caller]
    fn placed_on(self, layout: &str) -> Run {
        assert_eq!(self.layout(0), layout, "{self}");
        self
    }

    /// Checks that the first fix leaves no error and no warning, and the first service with this layout.
    #[track_caller]
    fn fixable_to(self, layout: &str) -> Run {
        self.fixed(0).clean().placed_on(layout);
        self
    }

    fn with_options(&self, options: Value) -> Run {
        Run::new(merged(self.workspace.clone(), json!({ "options": options })))
    }

    /// Each event is its kind, its target and any constraint, with spaces between.
    fn after(&self, events: &[&str]) -> Run {
        let event = |event: &&str| {
            let mut words = event.splitn(3, ' ');
            json!({ "kind": words.next(), "target": words.next(), "constraint": words.next() })
        };
        self.with_options(merged(
            self.workspace["options"].clone(),
            json!({ "clusterEvents": events.iter().map(event).collect::<Vec<_>>() }),
        ))
    }
}
