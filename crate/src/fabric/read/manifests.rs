//! The XML files: cluster, application and service manifests and parameter files, or any elements cut from them.

use std::rc::Rc;

use roxmltree::{Document, Node as Element};
use rustc_hash::FxHashMap;

use super::{Hardware, ListedNode, computed, number};
use crate::diagnostic::{Diagnostic, Fix};
use crate::fabric::codes;
use crate::fabric::model::{
    Affinity, Cluster, Form, Metric, NodeType, Placement, Policy, Rules, Service, ServiceKind, ServiceType, Written,
};
use crate::source::Span;
use crate::syntax::xml::Xml;
use crate::value::fold_case;
use crate::wording::quoted;
use crate::workspace::Options;

/// Values by the parameter's name in any letter case.
type Parameters = FxHashMap<String, Written>;

struct Manifest<'a> {
    xml: &'a Xml,
    document: Document<'a>,
    defaults: Parameters,
    /// Those of an application parameter file.
    values: Parameters,
}

pub fn read(
    files: &[Span],
    options: &Options,
    cluster: &mut Cluster,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Hardware> {
    let sources: Vec<Xml> = files.iter().map(Xml::new).collect();
    let parse = |xml| Manifest::parse(xml).map_err(|error| diagnostics.push(*error)).ok();
    let manifests: Vec<Manifest> = sources.iter().filter_map(parse).collect();
    let values = chosen_values(&manifests, options, diagnostics);
    let defaults: Parameters = manifests.iter().flat_map(|manifest| manifest.defaults.clone()).collect();
    let read = |manifest: &Manifest| {
        let mut reader = Reader {
            manifest,
            parameters: [values, Some(&manifest.defaults), Some(&defaults)],
            diagnostics: &mut *diagnostics,
        };
        let before = cluster.services.len() + cluster.service_types.len();
        let hardware = reader.read(cluster);
        let is_used = cluster.services.len() + cluster.service_types.len() > before
            || hardware.node_types.len() + hardware.nodes.len() > 0;
        if !is_used && manifest.defaults.is_empty() && !manifest.is_parameter_file() {
            let note = Diagnostic::note(
                crate::codes::FILE_PASSED_OVER,
                format!("{} holds no node, service or service type", quoted(manifest.opening().file_name())),
            );
            diagnostics.push(note.with_label(&manifest.opening(), "this file plays no part in the answer"));
        }
        hardware
    };
    manifests.iter().map(read).collect()
}

/// A single parameter file applies unasked; of several, only the one that the options name.
fn chosen_values<'a>(
    manifests: &'a [Manifest],
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<&'a Parameters> {
    let files: Vec<&Manifest> = manifests.iter().filter(|manifest| manifest.is_parameter_file()).collect();
    let is_chosen =
        |file: &Manifest| files.len() == 1 || options.parameter_file.as_deref() == Some(file.opening().file_name());
    for unused in files.iter().filter(|file| !is_chosen(file)) {
        let name = unused.opening().file_name().to_owned();
        let note = Diagnostic::note(
            crate::codes::FILE_PASSED_OVER,
            format!("the parameter file {} is not used", quoted(&name)),
        );
        let fix = Fix::set_options(
            format!("Use {}", quoted(&name)),
            Options { parameter_file: Some(name), ..Options::default() },
        );
        diagnostics
            .push(note.with_label(&unused.opening(), "only one parameter file applies at a time").with_fixes([fix]));
    }
    files.iter().find(|file| is_chosen(file)).map(|file| &file.values)
}

fn is(element: &Element, name: &str) -> bool {
    element.tag_name().name() == name
}

fn children<'a>(element: Element<'a, 'a>, list: &'static str) -> impl Iterator<Item = Element<'a, 'a>> {
    element.children().filter(move |child| is(child, list)).flat_map(|list| list.children().filter(Element::is_element))
}

fn attribute(xml: &Xml, element: Element, name: &str) -> Option<Written> {
    let attribute = element.attribute_node(name)?;
    Some(Written { text: attribute.value().to_owned(), span: xml.span(attribute.range_value()), form: Form::Xml })
}

impl<'a> Manifest<'a> {
    fn parse(xml: &'a Xml) -> Result<Manifest<'a>, Box<Diagnostic>> {
        let document = xml.parse()?;
        let parameters = |value: &str| {
            let declared = document.descendants().filter(|element| {
                is(element, "Parameter") && !element.parent().is_some_and(|parent| is(&parent, "Section"))
            });
            declared
                .filter_map(|element| Some((fold_case(element.attribute("Name")?), attribute(xml, element, value)?)))
                .collect()
        };
        Ok(Manifest { xml, defaults: parameters("DefaultValue"), values: parameters("Value"), document })
    }

    fn root(&self) -> Element<'_, 'a> {
        let wrapper = self.document.root_element();
        wrapper.first_element_child().unwrap_or(wrapper)
    }

    fn is_parameter_file(&self) -> bool {
        is(&self.root(), "Application")
            || is(&self.root(), "StartupServices")
            || (!self.values.is_empty() && self.root().tag_name().name().starts_with("Parameter"))
    }

    fn opening(&self) -> Span {
        self.tag_span(self.root())
    }

    fn tag_span(&self, element: Element) -> Span {
        let start = element.range().start + 1;
        self.xml.span(start..start + element.tag_name().name().len())
    }
}

struct Reader<'a> {
    manifest: &'a Manifest<'a>,
    /// The parameter file's, this file's defaults, and those of the other files, for a fragment.
    parameters: [Option<&'a Parameters>; 3],
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, cluster: &mut Cluster) -> Hardware {
        let mut hardware = Hardware::default();
        let wrapper = self.manifest.document.root_element();
        for element in wrapper.descendants().filter(Element::is_element) {
            let parent = element.parent_element().unwrap_or(wrapper);
            let kind = if element.tag_name().name().starts_with("Stateful") {
                ServiceKind::Stateful
            } else {
                ServiceKind::Stateless
            };
            match element.tag_name().name() {
                "NodeType" => hardware.node_types.extend(self.node_type(element)),
                "Node" => hardware.nodes.extend(self.node(element)),
                "Role" => self.count_role(element, &mut hardware),
                "Parameter" if is(&parent, "Section") => {
                    let setting = [parent.attribute("Name"), element.attribute("Name"), element.attribute("Value")];
                    hardware.settings.push(setting.map(|part| part.unwrap_or_default().to_owned()));
                }
                "StatelessServiceType" | "StatefulServiceType" => {
                    let name = self.name(element, "ServiceTypeName");
                    cluster.service_types.push(ServiceType { name, kind, rules: self.rules(element, kind) });
                }
                "StatelessService" | "StatefulService" if parent == wrapper || is(&parent, "Service") => {
                    cluster.services.push(self.service(element, kind))
                }
                // A constraint pasted on its own stands for a service.
                "PlacementConstraints" if parent == wrapper => {
                    let rules = Rules { constraint: Some(self.constraint(element)), ..Rules::default() };
                    cluster.service_types.push(ServiceType {
                        name: computed("service", &self.manifest.tag_span(element)),
                        kind,
                        rules,
                    });
                }
                _ => {}
            }
        }
        hardware
    }

    /// A parameter is substituted only when it is the whole value.
    fn substituted(&self, written: Written) -> Written {
        let Some(name) = written.text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(fold_case) else {
            return written;
        };
        let value = self.parameters.iter().flatten().find_map(|parameters| parameters.get(&name));
        value.cloned().unwrap_or(Written { form: Form::Unknown, ..written })
    }

    fn value(&self, element: Element, name: &str) -> Option<Written> {
        attribute(self.manifest.xml, element, name).map(|written| self.substituted(written))
    }

    fn name(&self, element: Element, name: &str) -> Written {
        self.value(element, name)
            .unwrap_or_else(|| computed(element.tag_name().name(), &self.manifest.tag_span(element)))
    }

    /// `default` if the attribute is absent; None if it is unknown or faulty.
    fn number<T: std::str::FromStr>(&mut self, element: Element, name: &str, default: T) -> Option<T> {
        let Some(written) = self.value(element, name) else { return Some(default) };
        if written.known().is_none() {
            let message = format!("`{name}` is unknown, because no file gives the parameter {}", quoted(&written.text));
            self.diagnostics.push(
                Diagnostic::note(codes::PLACEMENT_UNKNOWN, message)
                    .with_label(&written.span, "add the manifest's `<Parameters>` to fill this in"),
            );
        }
        number(&written, &format!("`{name}`"), self.diagnostics)
    }

    fn node_type(&mut self, element: Element<'a, 'a>) -> Option<NodeType> {
        let property =
            |entry: Element| Some((entry.attribute("Name")?.to_owned(), attribute(self.manifest.xml, entry, "Value")?));
        let properties = children(element, "PlacementProperties").filter_map(property).collect();
        let name = self.value(element, "Name")?;
        let capacity = |entry: Element| Some((entry.attribute("Name")?.to_owned(), self.number(entry, "Value", 0)?));
        let capacities = children(element, "Capacities").filter_map(capacity).collect();
        Some(NodeType { properties, capacities, has_type_name_property: false, ..NodeType::named(name) })
    }

    fn node(&self, element: Element) -> Option<ListedNode> {
        let text = |name: &str| element.attribute(name).map(str::to_owned);
        let (name, node_type) = (self.value(element, "NodeName")?, self.value(element, "NodeTypeRef")?);
        Some(ListedNode { name, node_type, fault_domain: text("FaultDomain"), upgrade_domain: text("UpgradeDomain") })
    }

    /// Manifests for Azure list no nodes, but may count them; 0 stands for "not yet known".
    fn count_role(&self, role: Element, hardware: &mut Hardware) {
        let count = role.attribute("RoleNodeCount").and_then(|count| count.parse().ok()).filter(|&count| count > 0);
        let of_role = hardware
            .node_types
            .iter_mut()
            .take(crate::limits::NODES)
            .find(|node_type| Some(node_type.name.text.as_str()) == role.attribute("NodeTypeRef"));
        of_role.into_iter().for_each(|node_type| node_type.count = count);
    }

    fn constraint(&self, element: Element) -> Rc<Written> {
        let texts = element.children().filter(Element::is_text);
        let span = texts
            .clone()
            .next()
            .map_or_else(|| self.manifest.tag_span(element), |first| self.manifest.xml.span(first.range()).trimmed());
        let text: String = texts.filter_map(|part| part.text()).collect();
        Rc::new(self.substituted(Written { text: text.trim_ascii().to_owned(), span, form: Form::Xml }))
    }

    fn rules(&mut self, element: Element<'a, 'a>, kind: ServiceKind) -> Rules {
        let policy = |entry: Element| {
            Some(Policy {
                kind: self.value(entry, "Type")?.text,
                domain: self.value(entry, "DomainName").map_or(String::new(), |domain| domain.text),
            })
        };
        let policies = children(element, "ServicePlacementPolicies").filter_map(policy).collect();
        let metric = |entry: Element| {
            let name = self.name(entry, "Name").text;
            let mut load = |attribute: &str| self.number::<u32>(entry, attribute, 0).map_or(0, u64::from);
            let primary = load("PrimaryDefaultLoad");
            // Older manifests give a stateless service's load as that of a primary.
            Metric {
                name,
                primary,
                secondary: if kind == ServiceKind::Stateful {
                    load("SecondaryDefaultLoad")
                } else {
                    load("DefaultLoad").max(primary)
                },
            }
        };
        let metrics = children(element, "LoadMetrics").map(metric).collect();
        let constraint = element
            .children()
            .find(|child| is(child, "PlacementConstraints"))
            .map(|constraint| self.constraint(constraint));
        Rules { constraint, policies, metrics }
    }

    fn service(&mut self, element: Element<'a, 'a>, kind: ServiceKind) -> Service {
        let type_name = self.name(element, "ServiceTypeName");
        let name = element
            .parent_element()
            .and_then(|service| self.value(service, "Name"))
            .unwrap_or_else(|| type_name.clone());
        let uniform = element.children().find(|child| is(child, "UniformInt64Partition"));
        let partition_count = match uniform {
            Some(scheme) => self.number::<u32>(scheme, "PartitionCount", 1).unwrap_or(1) as usize,
            None => children(element, "NamedPartition").count(),
        };
        let affinity = |entry: Element| {
            Some(Affinity {
                parent: self.value(entry, "ServiceName")?.text,
                aligns_primaries: entry.attribute("Scheme") != Some("NonAlignedAffinity"),
            })
        };
        let affinity = children(element, "ServiceCorrelations").find_map(affinity);
        Service {
            name: name.text,
            span: name.span,
            type_name: type_name.text,
            kind,
            count: self
                .number::<i32>(
                    element,
                    if kind == ServiceKind::Stateful { "TargetReplicaSetSize" } else { "InstanceCount" },
                    1,
                )
                .map(i64::from),
            partition_count: partition_count.max(1),
            rules: self.rules(element, kind),
            affinity,
            is_preview: false,
            is_sure: true,
            placement: Placement::default(),
        }
    }
}
