//! Node types, nodes and settings in a ClusterManifest.xml.

use base::diagnostic::Diagnostic;
use base::limits;
use base::wording::quoted;
use indexmap::IndexMap;
use roxmltree::Node as Element;
use rustc_hash::FxHashMap;

use super::hardware::{Hardware, ListedNode, drop_repeated, undeclared_type};
use super::manifests::{Manifest, child, entries, is};
use super::{UNSIGNED, invalid_at, number};
use crate::model::{Knowledge, Maker, NodeType, PropertySite, ScaleSet, Written};

pub fn read(manifest: &Manifest, diagnostics: &mut Vec<Diagnostic>) -> Hardware {
    let mut hardware = Hardware::default();
    let mut roles = Vec::new();
    for element in manifest.document.descendants() {
        match element.tag_name().name() {
            "NodeType" => hardware.node_types.extend(
                manifest.attribute(element, "Name").map(|name| node_type(manifest, element, name, diagnostics)),
            ),
            "Node" => hardware.nodes.extend(node(manifest, element)),
            "Role" => roles.push(element),
            "Section" if !element.ancestors().any(|above| is(&above, "Settings")) => {
                let parameters = element.children().filter(|child| is(child, "Parameter"));
                // Each setting repeats its section's name, and those that are read are short.
                let section = format!("{:.200}", element.attribute("Name").unwrap_or_default());
                let setting = |parameter: Element| {
                    let [name, value] = ["Name", "Value"].map(|key| parameter.attribute(key).unwrap_or_default());
                    [section.clone(), name.to_owned(), value.to_owned()]
                };
                hardware.settings.extend(parameters.map(setting));
            }
            _ => {}
        }
    }
    drop_repeated(&mut hardware.node_types, diagnostics);
    // Properties or capacities pasted on their own stand for a node type.
    let wrapper = manifest.document.root_element();
    if let Some(list) = child(wrapper, "PlacementProperties").or(child(wrapper, "Capacities")) {
        let name = Written::computed("NodeType0", &manifest.tag_span(list));
        hardware.node_types.push(node_type(manifest, wrapper, name, diagnostics));
        hardware.knowledge = Knowledge::Partial;
    }
    count_roles(manifest, &roles, &mut hardware.node_types, diagnostics);
    hardware
}

fn node_type(manifest: &Manifest, element: Element, name: Written, diagnostics: &mut Vec<Diagnostic>) -> NodeType {
    let mut pairs = |list: &'static str| {
        let mut pairs: IndexMap<String, Written> = IndexMap::new();
        let named = |entry| Some((manifest.attribute(entry, "Name")?, manifest.attribute(entry, "Value")?));
        for (key, value) in entries(element, list).filter_map(named) {
            if let Some(first) = pairs.insert(key.text.clone(), value) {
                let message = format!("the node type {} declares {} twice", quoted(&name.text), quoted(&key.text));
                let error = invalid_at(message, &key.span, "here again");
                diagnostics.push(error.with_label(&first.span, "the first value"));
            }
        }
        pairs
    };
    let (properties, capacities) = (pairs("PlacementProperties"), pairs("Capacities"));
    let capacities = super::capacities(capacities.into_iter().collect(), diagnostics);
    NodeType { properties, capacities, site: property_site(manifest, element), ..NodeType::new(name, Maker::Manifest) }
}

fn property_site(manifest: &Manifest, node_type: Element) -> Option<PropertySite> {
    let list = child(node_type, "PlacementProperties");
    let whole = manifest.xml.span(list.unwrap_or(node_type).range());
    let (length, is_empty) = (whole.text().len(), whole.text().ends_with("/>"));
    let at = |offset: usize| whole.slice(offset..offset);
    let span = match child(node_type, "Capacities").filter(|_| list.is_none()) {
        // The schema puts the properties before the capacities.
        Some(capacities) => manifest.xml.span(capacities.range()).slice(0..0),
        None if is_empty => whole.slice(length - 2..length),
        None => at(whole.text().rfind("</")?),
    };
    let (before, after) = match (list.is_some(), is_empty) {
        (true, true) => (">", "</PlacementProperties>"),
        (true, false) => ("", ""),
        (false, true) => ("><PlacementProperties>", "</PlacementProperties></NodeType>"),
        (false, false) => ("<PlacementProperties>", "</PlacementProperties>"),
    };
    Some(PropertySite::Xml { span, before, after })
}

fn node(manifest: &Manifest, element: Element) -> Option<ListedNode> {
    let domain = |name: &str| element.attribute(name).filter(|domain| !domain.is_empty()).map(str::to_owned);
    let unnamed = || Written::computed("", &manifest.tag_span(element));
    Some(ListedNode {
        name: manifest.attribute(element, "NodeName")?,
        declaration: manifest.xml.span(element.range()),
        node_type: manifest.attribute(element, "NodeTypeRef").unwrap_or_else(unnamed),
        fault_domain: domain("FaultDomain"),
        upgrade_domain: domain("UpgradeDomain"),
    })
}

/// Manifests for Azure list no nodes, but may count them; 0 stands for "not yet known".
fn count_roles(manifest: &Manifest, roles: &[Element], node_types: &mut [NodeType], diagnostics: &mut Vec<Diagnostic>) {
    let by_name: FxHashMap<String, usize> =
        node_types.iter().enumerate().map(|(index, node_type)| (node_type.name.text.clone(), index)).collect();
    let mut undeclared = Vec::new();
    for &role in roles.iter().filter(|_| !by_name.is_empty()) {
        let Some(reference) = manifest.attribute(role, "NodeTypeRef") else { continue };
        let written = manifest.attribute(role, "RoleNodeCount");
        let count = written.and_then(|count| number(&count, "`RoleNodeCount`", UNSIGNED, diagnostics));
        let count = count.filter(|&count| count > 0).map(|count| count as usize);
        match by_name.get(&reference.text) {
            Some(&index) => node_types[index].scale_sets = vec![ScaleSet::of(count)],
            None => undeclared.push(reference),
        }
    }
    let reported = undeclared.iter().take(limits::DIAGNOSTICS);
    diagnostics.extend(reported.map(|reference| undeclared_type("a role", reference, node_types)));
}
