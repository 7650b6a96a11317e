//! Classic clusters with their scale sets, managed clusters, and their services, as ARM templates declare them.

use std::rc::Rc;

use base::diagnostic::{Diagnostic, Fix};
use base::tree::Node;
use base::value::{Value, fold_case};
use base::wording::quoted;
use indexmap::IndexMap;
use template::model::Resource;

use super::config::{self, text, written};
use super::hardware::{Hardware, drop_repeated, undeclared_type};
use super::services;
use crate::codes;
use crate::inputs::TemplateResource;
use crate::model::{Cluster, Form, Knowledge, Maker, NodeType, Rules, ScaleSet, Service, ServiceKind, Written};

const SCALE_SETS: &str = "Microsoft.Compute/virtualMachineScaleSets";
const EXTENSIONS: &str = "Microsoft.Compute/virtualMachineScaleSets/extensions";

pub fn bears_on_placement(resource: &Resource) -> bool {
    let namespace = resource.resource_type.split('/').next().unwrap_or_default();
    let is_relevant = namespace.eq_ignore_ascii_case("Microsoft.ServiceFabric")
        || [SCALE_SETS, EXTENSIONS].iter().any(|kind| resource.resource_type.eq_ignore_ascii_case(kind));
    is_relevant && resource.body_member("properties").is_some()
}

impl TemplateResource {
    /// Such as `clusters/applications`, in lower case.
    fn kind(&self) -> String {
        self.resource_type.split_once('/').map_or(String::new(), |(_, kind)| kind.to_ascii_lowercase())
    }

    fn properties(&self) -> &Node {
        self.body.get("properties").unwrap_or(&self.body)
    }

    /// The last part of its name.
    fn own_name(&self) -> Written {
        let own = self.name.segments().pop().unwrap_or_else(|| self.name.clone());
        let form = if own.is_known() { Form::Computed } else { Form::Unknown };
        Written { text: own.spelled().to_string(), span: self.name_span.clone(), form }
    }
}

/// The values that the templates give an application's parameters, if they create just one application.
pub fn application_parameters(resources: &[TemplateResource]) -> impl Iterator<Item = (String, Written)> {
    let mut applications = resources.iter().filter(|resource| resource.kind().ends_with("/applications"));
    let only = applications.next().filter(|_| applications.next().is_none());
    let members =
        only.and_then(|application| application.properties().get("parameters")).map_or(&[][..], Node::members);
    members.iter().map(|member| (fold_case(&member.key), written(&member.value)))
}

/// What the templates say about one cluster.
#[derive(Default)]
struct Declared<'a> {
    hardware: Hardware,
    /// Of its node types, by name.
    indexes: IndexMap<String, usize>,
    /// Of the cluster's own resource, if that is among them.
    properties: Option<&'a Node>,
}

pub fn read(resources: &[TemplateResource], cluster: &mut Cluster, diagnostics: &mut Vec<Diagnostic>) -> Vec<Hardware> {
    let mut clusters: IndexMap<String, Declared> = IndexMap::new();
    let (scale_sets, others): (Vec<_>, Vec<_>) =
        resources.iter().partition(|resource| resource.resource_type.eq_ignore_ascii_case(SCALE_SETS));
    let (extensions, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|resource| resource.resource_type.eq_ignore_ascii_case(EXTENSIONS));
    for resource in others {
        let Some(owner) = resource.name.segments().into_iter().next() else { continue };
        let (declared, properties) = (clusters.entry(owner.key()).or_default(), resource.properties());
        match resource.kind().as_str() {
            "clusters" | "managedclusters" => {
                let mut node_types = Vec::new();
                for entry in properties.items_of("nodeTypes") {
                    let name = config::name(entry, "name", "nodeType");
                    node_types.push(declared.node_type(name, Maker::ClassicAzure, entry, diagnostics));
                }
                drop_repeated(&mut node_types, diagnostics);
                node_types.into_iter().for_each(|node_type| declared.add(node_type));
                declared.hardware.settings = config::settings(properties);
                declared.properties = Some(properties);
            }
            "managedclusters/nodetypes" => {
                let mut node_type =
                    declared.node_type(resource.own_name(), Maker::ManagedAzure, properties, diagnostics);
                // A SKU overrides `vmInstanceCount`, even where its capacity is unknown.
                let sku = resource.body.get("sku");
                if let Some(capacity) = sku.and_then(|sku| sku.get("capacity").or(Some(sku).filter(is_unknown)))
                    && capacity.leaf().is_none_or(|value| !matches!(value, Value::Null))
                {
                    node_type.scale_sets[0].count = config::node_count(Some(capacity), diagnostics);
                }
                declared.add(node_type);
                if !resource.is_sure {
                    declared.hardware.knowledge = Knowledge::Partial;
                }
            }
            kind if kind.ends_with("/applications/services") => cluster.services.push(service(resource, diagnostics)),
            _ => {}
        }
    }
    let has_several = clusters.len() > 1;
    clusters.retain(|_, declared| !declared.hardware.is_empty());
    if clusters.is_empty() {
        clusters.insert(String::new(), Declared::default());
    }
    for (number, declared) in clusters.values_mut().enumerate() {
        // Node types added to a cluster that is declared elsewhere are not all that it has; and services may be another cluster's.
        if has_several || declared.properties.is_none() {
            declared.hardware.knowledge = Knowledge::Partial;
        }
        declared.spread_over_zones();
        if number == 0 {
            declared.add_scale_sets(&joining(&scale_sets, &extensions), diagnostics);
        }
    }
    clusters.into_values().map(|declared| declared.hardware).filter(|hardware| !hardware.is_empty()).collect()
}

fn is_unknown(node: &&Node) -> bool {
    node.leaf().is_some_and(|value| !Value::is_known(value))
}

/// What the resource provider makes of a bare boolean is not public.
fn unquoted(name: &str, value: &Written) -> Diagnostic {
    let lower = value.text.to_lowercase();
    let is_literal = value.span.text().eq_ignore_ascii_case(&lower);
    let fix = is_literal.then(|| Fix::replace(format!("Write `\"{lower}\"`"), &value.span, format!("\"{lower}\"")));
    let message = format!("the property {} is a boolean, and must be text", quoted(name));
    Diagnostic::warning(codes::UNQUOTED_PLACEMENT_PROPERTY, message)
        .with_label(&value.span, format!("this may reach the nodes as `{lower}` or as `{}`", value.text))
        .with_note("A constraint compares text, and letter case counts. Which of the two Azure chooses is not public.")
        .with_fixes(fix)
}

/// None unless there are several.
fn zones(holder: &Node) -> Vec<String> {
    let zones = holder.items_of("zones");
    zones.iter().filter(|_| zones.len() > 1).map(|zone| written(zone).text).collect()
}

impl Declared<'_> {
    fn node_type(&mut self, name: Written, maker: Maker, entry: &Node, diagnostics: &mut Vec<Diagnostic>) -> NodeType {
        let mut node_type = config::node_type(name, maker, entry, diagnostics);
        if !entry.is_object() || entry.get("placementProperties").is_some_and(|map| !map.is_object()) {
            self.hardware.knowledge = Knowledge::Partial;
        }
        for (name, value) in node_type.properties.iter_mut().filter(|(_, value)| value.form == Form::JsonBoolean) {
            diagnostics.push(unquoted(name, value));
            value.form = Form::Unknown;
        }
        node_type.scale_sets[0].zones = zones(entry);
        node_type
    }

    /// Another deployment of the same node type updates it.
    fn add(&mut self, node_type: NodeType) {
        let node_types = &mut self.hardware.node_types;
        let name = node_type.name.known().filter(|_| node_type.is_named);
        let index =
            name.map_or(node_types.len(), |name| *self.indexes.entry(name.to_owned()).or_insert(node_types.len()));
        match node_types.get_mut(index) {
            Some(earlier) => *earlier = node_type,
            None => node_types.push(node_type),
        }
    }

    fn spread_over_zones(&mut self) {
        let resiliency = self.properties.and_then(|properties| properties.get("zonalResiliency")?.leaf()?.as_bool());
        let scale_sets = self.hardware.node_types.iter_mut().flat_map(|node_type| &mut node_type.scale_sets);
        for scale_set in scale_sets.filter(|scale_set| scale_set.zones.is_empty() && resiliency == Some(true)) {
            scale_set.zones = ["1", "2", "3"].map(str::to_owned).into();
        }
    }

    /// A classic cluster's nodes are its scale sets' instances, whatever `vmInstanceCount` says.
    fn add_scale_sets(&mut self, resources: &[(&TemplateResource, &Node)], diagnostics: &mut Vec<Diagnostic>) {
        let mode = self.properties.and_then(|properties| text(properties, "sfZonalUpgradeMode"));
        let node_types = &mut self.hardware.node_types;
        let mut found: IndexMap<usize, Vec<ScaleSet>> = IndexMap::new();
        for (resource, settings) in resources {
            let reference = config::name(settings, "nodeTypeRef", "");
            let is_known = |written: &Written| written.known().is_some();
            let is_named = |node_type: &NodeType| node_type.name.text.eq_ignore_ascii_case(&reference.text);
            let index = match node_types.iter().position(is_named) {
                Some(index) => index,
                None if self.properties.is_none() => {
                    node_types.push(NodeType::new(reference, Maker::ClassicAzure));
                    node_types.len() - 1
                }
                None => {
                    let is_sure =
                        resource.is_sure && self.hardware.knowledge == Knowledge::Whole && is_known(&reference);
                    if is_sure && node_types.iter().all(|node_type| is_known(&node_type.name)) {
                        let owner = format!("the scale set {}", quoted(&resource.name));
                        diagnostics.push(undeclared_type(&owner, &reference, node_types));
                    }
                    continue;
                }
            };
            let capacity = resource.body.get("sku").and_then(|sku| sku.get("capacity"));
            found.entry(index).or_default().push(ScaleSet {
                count: config::node_count(capacity, diagnostics).or(node_types[index].scale_sets[0].count),
                zones: zones(&resource.body),
                upgrades_zones_together: mode.as_deref().is_some_and(|mode| mode.eq_ignore_ascii_case("Parallel")),
                fault_domain_override: text(settings, "faultDomainOverride"),
                upgrade_domain_override: text(settings, "upgradeDomainOverride"),
            });
        }
        found.into_iter().for_each(|(index, scale_sets)| node_types[index].scale_sets = scale_sets);
    }
}

/// The scale sets whose instances join a cluster, with the settings of the extension that makes them: inline, or a child resource.
fn joining<'a>(
    scale_sets: &[&'a TemplateResource],
    extensions: &[&'a TemplateResource],
) -> Vec<(&'a TemplateResource, &'a Node)> {
    let by_parent = |extension: &&'a TemplateResource| {
        Some((extension.name.segments().first()?.key(), node_settings(&extension.body)?))
    };
    let children: IndexMap<String, &Node> = extensions.iter().filter_map(by_parent).collect();
    let inline = |scale_set: &'a TemplateResource| {
        let profile = scale_set.properties().get("virtualMachineProfile")?.get("extensionProfile")?;
        profile.items_of("extensions").iter().find_map(node_settings)
    };
    let settings =
        |scale_set: &'a TemplateResource| inline(scale_set).or_else(|| children.get(&scale_set.name.key()).copied());
    scale_sets.iter().filter_map(|&scale_set| Some((scale_set, settings(scale_set)?))).collect()
}

fn node_settings(extension: &Node) -> Option<&Node> {
    extension.get("properties")?.get("settings").filter(|settings| settings.get("nodeTypeRef").is_some())
}

fn service(resource: &TemplateResource, diagnostics: &mut Vec<Diagnostic>) -> Service {
    let properties = resource.properties();
    let field = |holder: &Node, key: &str| holder.get(key).map(written);
    let list = |key: &str| properties.items_of(key).iter();
    let is_stateful = text(properties, "serviceKind")
        .map_or(properties.get("targetReplicaSetSize").is_some(), |kind| kind.eq_ignore_ascii_case("Stateful"));
    let kind = if is_stateful { ServiceKind::Stateful } else { ServiceKind::Stateless };
    let constraint = properties.get("placementConstraints").or(Some(properties).filter(is_unknown));
    let scheme = properties.get("partitionDescription");
    let mut service = Service {
        declaration: resource.body.span.clone(),
        type_name: config::name(properties, "serviceTypeName", "").text,
        count: properties.is_object().then_some(1),
        partition_count: scheme.map_or(1, |scheme| scheme.items_of("names").len().max(1)),
        rules: Rules {
            constraint: constraint.map(|constraint| Rc::new(written(constraint))),
            policies: list("servicePlacementPolicies")
                .filter_map(|entry| services::policy(&|key| field(entry, key), diagnostics))
                .collect(),
            metrics: list("serviceLoadMetrics")
                .filter_map(|entry| services::metric(kind, &|key| field(entry, key), diagnostics))
                .collect(),
        },
        affinity: list("correlationScheme").find_map(|entry| services::affinity(&|key| field(entry, key))),
        is_auto_scaled: list("scalingPolicies").next().is_some(),
        is_sure: resource.is_sure,
        ..Service::new(resource.own_name(), kind)
    };
    services::read_sizes(&mut service, &|key| field(properties, key), diagnostics);
    if let Some(count) = scheme.and_then(|scheme| field(scheme, "count")) {
        service.partition_count = services::checked(&mut service, &count, "count", diagnostics).unwrap_or(1);
    }
    service
}
