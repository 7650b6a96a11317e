//! Tells a template, a piece of one and a parameter file apart by their members.

use base::path::Path;
use base::source::Span;
use base::syntax::json::{self, Parsed};
use base::tree::{Content, Member, Node};
use template::TemplateFile;
use template::language::Document;

const TEMPLATE_SECTIONS: [&str; 5] = ["resources", "parameters", "variables", "outputs", "functions"];

pub fn read(content: &Span) -> Document {
    let whole = json::parse_with_tokens(content);
    // A template that is followed by more text is an error, and not the first item of a fragment.
    let is_fragment = whole.error.is_some() && !is_template(&whole.root);
    let fragment = is_fragment
        .then(|| json::parse_fragment(content))
        .filter(|fragment| fragment.error.is_none() || fragment.root.is_object());
    let has_braces = fragment.is_none();
    let Parsed { mut root, error } = fragment.unwrap_or(whole);
    if let [only] = root.items()
        && (is_template(only) || parameter_values(only).is_some())
    {
        root = only.clone();
    }
    // Quotes for a bare key, and escapes for line breaks, are all that sending adds.
    let most_bytes = Some(3 * content.text().len());
    let template = |root: Node, is_fragment: bool| {
        Document::Template(TemplateFile { root, is_fragment, error: error.clone(), most_bytes })
    };
    let is_resource_list = !root.items().is_empty() && root.items().iter().all(is_resource);
    let has_sections =
        TEMPLATE_SECTIONS.iter().any(|section| root.get(section).is_some_and(|node| node.leaf().is_none()))
            && root.members().iter().all(|member| {
                TEMPLATE_SECTIONS.contains(&member.key.to_ascii_lowercase().as_str()) || &*member.key == "metadata"
            });
    let is_resource_map = !root.members().is_empty() && root.members().iter().all(|member| is_resource(&member.value));
    match (parameter_values(&root).cloned(), &error) {
        _ if is_resource(&root) => template(holding("resources", listing(root)), true),
        _ if is_resource_list || is_resource_map => template(holding("resources", root), true),
        (Some(values), None) => Document::Parameters(values),
        (None, _) if is_template(&root) => template(root, !has_braces),
        (None, _) if has_sections && root.get("$schema").is_none() => template(root, true),
        (_, Some(error)) => Document::Unreadable(error.clone()),
        _ => Document::Data(root),
    }
}

pub fn schema(root: &Node) -> String {
    root.get("$schema").and_then(Node::as_str).unwrap_or_default().to_ascii_lowercase()
}

fn is_template(root: &Node) -> bool {
    let has_template_members = root.get("contentVersion").is_some()
        || root.get("resources").is_some_and(|resources| resources.leaf().is_none());
    schema(root).contains("deploymenttemplate")
        || (has_template_members && !is_resource(root) && root.get("terraform_version").is_none())
}

pub fn is_resource(node: &Node) -> bool {
    let has_namespace = |kind: &str| kind.split_once('/').is_some_and(|(namespace, _)| namespace.contains('.'));
    let has = |key: &&str| node.get(key).is_some();
    // A child cut out of its parent has a type without a namespace.
    let is_child = ["name", "apiVersion"].iter().all(has);
    node.get("type")
        .and_then(Node::as_str)
        .is_some_and(|kind| is_child || has_namespace(kind) && ["name", "apiVersion", "properties"].iter().any(has))
}

/// Of a parameter file, or of the inner object that the Azure CLI takes too.
fn parameter_values(root: &Node) -> Option<&Node> {
    let is_entry = |member: &Member| {
        member.value.member("value").or(member.value.member("reference")).is_some()
            && member.value.get("type").is_none()
    };
    let are_entries = |node: &&Node| !node.members().is_empty() && node.members().iter().all(is_entry);
    let is_blank = |node: &&Node| node.is_object() && node.members().is_empty();
    // Only its name tells what `{}` is.
    let is_named_so = || Path::new(root.span.file_name()).name().contains("param");
    match root.get("parameters") {
        _ if root.get("resources").is_some() => None,
        Some(values) if schema(root).contains("deploymentparameters") => Some(values),
        Some(values) => Some(values).filter(|values| {
            let declares = |member: &Member| member.value.get("type").or(member.value.get("$ref")).is_some();
            let is_headed = root.get("contentVersion").is_some() && !values.members().iter().any(declares);
            are_entries(values)
                || (is_blank(values) && root.members().len() == 1)
                || (is_headed && !schema(root).contains("deploymenttemplate"))
        }),
        None => Some(root).filter(|root| are_entries(root) || is_blank(root) && is_named_so()),
    }
}

fn listing(item: Node) -> Node {
    Node { span: item.span.clone(), content: Content::Array([item].into()) }
}

fn holding(key: &str, value: Node) -> Node {
    let span = value.span.clone();
    Node { content: Content::Object([Member::new(key.into(), span.clone(), value)].into_iter().collect()), span }
}
