//! The XML files: cluster, application and service manifests and parameter files, or any elements cut from them.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::syntax::xml::Xml;
use base::value::fold_case;
use base::wording::quoted;
use roxmltree::{Document, Node as Element};

use super::hardware::Hardware;
use super::parameters::{Parameter, ParameterList, Parameters};
use super::{Context, letter_case, xml_cluster, xml_services};
use crate::model::{Cluster, Form, Written};

pub struct Manifest<'a> {
    pub xml: &'a Xml,
    pub document: Document<'a>,
    pub kind: Kind,
    /// The parameters that it declares.
    pub defaults: ParameterList,
    /// Those that it sets, if it is a parameter file.
    pub values: ParameterList,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Application,
    Startup,
    Service,
    Cluster,
    ApplicationValues,
    StartupValues,
    Fragment,
}

pub struct Manifests {
    pub hardware: Vec<Hardware>,
    /// Why there is no service, to be said if no other file has one either.
    pub idle: Vec<Diagnostic>,
}

pub fn read(context: Context, cluster: &mut Cluster, diagnostics: &mut Vec<Diagnostic>) -> Manifests {
    let mut sources: Vec<Xml> = context.inputs.manifests.iter().map(Xml::new).collect();
    for xml in &mut sources {
        xml.salvage(diagnostics);
        diagnostics.extend(letter_case::correct(xml));
    }
    let (mut manifests, mut parts, mut idle) = (Vec::new(), Vec::new(), Vec::new());
    for (xml, file) in sources.iter().zip(&context.inputs.manifests) {
        match xml.parse() {
            Ok(document) => manifests.push(Manifest::new(xml, document)),
            Err(_) => parts.push(Hardware { is_unreadable: file.text().contains("NodeType "), ..Hardware::default() }),
        }
    }
    let parameters = Parameters::new(context, &manifests, diagnostics);
    for manifest in &manifests {
        let before = cluster.services.len() + cluster.service_types.len();
        xml_services::read(manifest, &parameters, cluster, diagnostics);
        let hardware = xml_cluster::read(manifest, diagnostics);
        let has_parameters =
            !manifest.defaults.is_empty() || matches!(manifest.kind, Kind::ApplicationValues | Kind::StartupValues);
        let has_content = cluster.services.len() + cluster.service_types.len() > before
            || !(hardware.is_empty() && hardware.settings.is_empty());
        cluster.has_application |= manifest.kind == Kind::Application;
        match has_content || manifest.xml.is_salvaged() {
            true => {}
            // The manifest's own lack says the most, so it comes first.
            false if manifest.kind == Kind::Application => idle.insert(0, without_services(manifest, has_parameters)),
            false if has_parameters => idle.push(without_services(manifest, has_parameters)),
            false => diagnostics.push(without_services(manifest, has_parameters)),
        }
        parts.push(hardware);
    }
    cluster.parameters = parameters.into_values();
    Manifests { hardware: parts, idle }
}

fn without_services(manifest: &Manifest, has_parameters: bool) -> Diagnostic {
    let (what, label) = match manifest.kind {
        Kind::Application => (
            "lists no service under `<DefaultServices>`",
            "its services are created elsewhere; add the StartupServices.xml, the ServiceManifest.xml files or the template that has them",
        ),
        _ if has_parameters => ("has only parameters", "add the manifest whose services use them"),
        _ => ("holds no node, service or service type", "this file plays no part in the answer"),
    };
    let message = format!("{} {what}", quoted(manifest.opening().file_name()));
    Diagnostic::note(base::codes::FILE_PASSED_OVER, message).with_label(&manifest.opening(), label)
}

/// The name of a file's outermost element, as it was meant.
pub fn root_name(content: &Span) -> Option<String> {
    let mut xml = Xml::new(content);
    letter_case::correct(&mut xml);
    Some(Manifest::new(&xml, xml.parse().ok()?).root_name().to_owned())
}

pub fn is(element: &Element, name: &str) -> bool {
    element.tag_name().name() == name
}

pub fn child<'a>(element: Element<'a, 'a>, name: &str) -> Option<Element<'a, 'a>> {
    element.children().find(|child| is(child, name))
}

/// The entries of the element's lists of this name.
pub fn entries<'a>(element: Element<'a, 'a>, list: &'static str) -> impl Iterator<Item = Element<'a, 'a>> {
    element.children().filter(move |child| is(child, list)).flat_map(|list| list.children().filter(Element::is_element))
}

impl<'a> Manifest<'a> {
    fn new(xml: &'a Xml, document: Document<'a>) -> Manifest<'a> {
        let (defaults, values) = Default::default();
        let mut manifest = Manifest { xml, document, kind: Kind::Fragment, defaults, values };
        (manifest.defaults, manifest.values) = (manifest.parameters("DefaultValue"), manifest.parameters("Value"));
        manifest.kind = match manifest.root_name() {
            "ApplicationManifest" => Kind::Application,
            "StartupServicesManifest" => Kind::Startup,
            "ServiceManifest" => Kind::Service,
            "ClusterManifest" => Kind::Cluster,
            "Application" => Kind::ApplicationValues,
            "StartupServices" => Kind::StartupValues,
            "Parameters" | "Parameter" if !manifest.values.is_empty() => Kind::ApplicationValues,
            _ => Kind::Fragment,
        };
        manifest
    }

    fn parameters(&self, value: &str) -> ParameterList {
        let is_parameter = |element: &Element| {
            is(element, "Parameter") && !element.parent().is_some_and(|parent| is(&parent, "Section"))
        };
        let parameter = |element: Element| {
            let (name, value) = (self.attribute(element, "Name")?, self.attribute(element, value)?);
            Some((fold_case(&name.text), Parameter { name, value }))
        };
        self.document.descendants().filter(is_parameter).filter_map(parameter).collect()
    }

    fn root(&self) -> Element<'_, 'a> {
        let wrapper = self.document.root_element();
        wrapper.first_element_child().unwrap_or(wrapper)
    }

    /// Empty if the namespace is another program's.
    fn root_name(&self) -> &str {
        if letter_case::is_foreign(&self.root()) { "" } else { self.root().tag_name().name() }
    }

    pub fn opening(&self) -> Span {
        self.tag_span(self.root())
    }

    pub fn tag_span(&self, element: Element) -> Span {
        let start = element.range().start + 1;
        self.xml.span(start..start + element.tag_name().name().len())
    }

    pub fn attribute(&self, element: Element, name: &str) -> Option<Written> {
        let attribute = element.attribute_node(name)?;
        let (text, span) = (attribute.value(), self.xml.span(attribute.range_value()));
        Some(Written { text: text.to_owned(), span, form: Form::of_xml(text) })
    }
}
