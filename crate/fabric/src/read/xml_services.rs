//! Services and service types in application, startup and service manifests.

use std::cell::RefCell;
use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::wording::{closest, quoted};
use roxmltree::Node as Element;
use rustc_hash::FxHashSet;

use super::manifests::{Kind, Manifest, child, entries, is};
use super::parameters::Parameters;
use super::{invalid_at, services};
use crate::model::{Cluster, Form, Rules, Service, ServiceKind, ServiceType, Written};

const CONSTRAINT: &str = "PlacementConstraints";

pub fn read(manifest: &Manifest, parameters: &Parameters, cluster: &mut Cluster, diagnostics: &mut Vec<Diagnostic>) {
    let reader = Reader { manifest, parameters, unresolved: RefCell::default() };
    let wrapper = manifest.document.root_element();
    for element in wrapper.descendants().filter(Element::is_element) {
        let (tag, parent) = (element.tag_name().name(), element.parent_element().unwrap_or(wrapper));
        let kind = if tag.starts_with("Stateful") { ServiceKind::Stateful } else { ServiceKind::Stateless };
        match tag {
            "StatelessServiceType" | "StatefulServiceType" => {
                let (name, rules) = (reader.name(element, "ServiceTypeName"), reader.rules(element, kind, diagnostics));
                cluster.service_types.push(ServiceType { name, kind, rules });
            }
            "StatelessService" | "StatefulService" if parent == wrapper || is(&parent, "Service") => {
                cluster.services.push(reader.service(element, kind, diagnostics));
            }
            // A constraint pasted on its own stands for a service.
            CONSTRAINT if parent == wrapper => {
                let name = Written::computed("service", &manifest.tag_span(element));
                let rules = Rules { constraint: Some(reader.constraint(element)), ..Rules::default() };
                cluster.service_types.push(ServiceType { name, kind, rules });
            }
            _ => {}
        }
        diagnostics.extend(misplaced_constraint(manifest, element, parent));
    }
    if matches!(manifest.kind, Kind::Application | Kind::Startup) {
        reader.check_other_parameters();
    }
    diagnostics.extend(reader.unresolved.into_inner());
}

/// A constraint that is not read, because of where it stands or how its element is spelled.
fn misplaced_constraint(manifest: &Manifest, element: Element, parent: Element) -> Option<Diagnostic> {
    let takes_one = |element: Element| element.tag_name().name().starts_with("State");
    let (tag, holder) = (element.tag_name().name(), parent.tag_name().name());
    let (message, place) = match manifest.attribute(element, CONSTRAINT) {
        Some(value) if takes_one(element) => (format!("`{CONSTRAINT}` is an element, not an attribute"), value.span),
        _ if tag == CONSTRAINT && (holder.starts_with("Service") || holder.ends_with("Services")) => {
            (format!("{} takes no `{CONSTRAINT}`", quoted(holder)), manifest.tag_span(element))
        }
        _ if tag != CONSTRAINT && takes_one(parent) && closest(tag, [CONSTRAINT]).is_some() => {
            (format!("there is no element {}", quoted(tag)), manifest.tag_span(element))
        }
        _ => return None,
    };
    let label =
        format!("write `<{CONSTRAINT}>` inside `<StatelessService>` or `<StatefulService>`, or inside a service type");
    Some(invalid_at(message, &place, &label))
}

struct Reader<'a> {
    manifest: &'a Manifest<'a>,
    parameters: &'a Parameters<'a>,
    /// About the parameters that have no value.
    unresolved: RefCell<Vec<Diagnostic>>,
}

impl<'a> Reader<'a> {
    fn substituted(&self, written: Written) -> Written {
        self.parameters.substitute(written, self.manifest, &mut self.unresolved.borrow_mut())
    }

    fn value(&self, element: Element, name: &str) -> Option<Written> {
        self.manifest.attribute(element, name).map(|written| self.substituted(written))
    }

    /// A parameter must be declared even where it does not bear on placement, as in a configuration override.
    fn check_other_parameters(&self) {
        let place = |error: &Diagnostic| Some(error.place()?.range().start);
        let reported: FxHashSet<usize> = self.unresolved.borrow().iter().filter_map(place).collect();
        // A setting may well be a JSON list or an IPv6 address.
        let is_name = |name: &str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|part| part.is_alphanumeric() || "_-.".contains(part))
        };
        let uses = self.manifest.document.descendants().flat_map(|element| {
            element.attributes().filter(|attribute| attribute.name() != "DefaultValue").filter_map(move |attribute| {
                attribute.value().strip_prefix('[')?.strip_suffix(']').filter(|name| is_name(name))?;
                self.manifest.attribute(element, attribute.name())
            })
        });
        for written in uses.filter(|written| !reported.contains(&written.span.range().start)) {
            self.substituted(written);
        }
    }

    fn name(&self, element: Element, name: &str) -> Written {
        self.value(element, name)
            .unwrap_or_else(|| Written::computed(element.tag_name().name(), &self.manifest.tag_span(element)))
    }

    fn constraint(&self, element: Element) -> Rc<Written> {
        let texts = element.children().filter(Element::is_text);
        // Only XML's own white space is trimmed, so that a fix can reach any other.
        let trimmed =
            |part: Element| self.manifest.xml.span(part.range()).trimmed_of(|next| next.is_ascii_whitespace());
        let first = texts.clone().map(trimmed).find(|span| !span.text().is_empty());
        let text: String = texts.filter_map(|part| part.text()).collect();
        let span = first.unwrap_or_else(|| self.manifest.tag_span(element));
        Rc::new(self.substituted(Written { text: text.trim_ascii().to_owned(), span, form: Form::of_xml(&text) }))
    }

    fn rules(&self, element: Element<'a, 'a>, kind: ServiceKind, diagnostics: &mut Vec<Diagnostic>) -> Rules {
        Rules {
            constraint: child(element, CONSTRAINT).map(|constraint| self.constraint(constraint)),
            policies: entries(element, "ServicePlacementPolicies")
                .filter_map(|entry| services::policy(&|name| self.value(entry, name), diagnostics))
                .collect(),
            metrics: entries(element, "LoadMetrics")
                .filter_map(|entry| services::metric(kind, &|name| self.value(entry, name), diagnostics))
                .collect(),
        }
    }

    fn service(&self, element: Element<'a, 'a>, kind: ServiceKind, diagnostics: &mut Vec<Diagnostic>) -> Service {
        let type_name = self.name(element, "ServiceTypeName");
        let whole = element.parent_element().filter(|parent| is(parent, "Service")).unwrap_or(element);
        let affinity = |entry: Element| services::affinity(&|name| self.value(entry, name));
        let mut service = Service {
            declaration: self.manifest.xml.span(whole.range()),
            type_name: type_name.text.clone(),
            partition_count: entries(element, "NamedPartition").count().max(1),
            rules: self.rules(element, kind, diagnostics),
            affinity: entries(element, "ServiceCorrelations").find_map(affinity),
            is_auto_scaled: entries(element, "ServiceScalingPolicies").next().is_some(),
            ..Service::new(self.value(whole, "Name").unwrap_or(type_name), kind)
        };
        services::read_sizes(&mut service, &|name| self.value(element, name), diagnostics);
        let scheme = child(element, "UniformInt64Partition");
        if let Some(count) = scheme.and_then(|scheme| self.value(scheme, "PartitionCount")) {
            service.partition_count =
                services::checked(&mut service, &count, "PartitionCount", diagnostics).unwrap_or(1);
        }
        service
    }
}
