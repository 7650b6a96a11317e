//! Tells each file's kind from its content.

use crate::arm::TemplateFile;
use crate::azure_error::PastedError;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::json::{self, Parsed};
use crate::syntax::{Content, Member, Node};
use crate::terraform::files::Role;
use crate::wording::quoted;
use crate::{codes, fabric, terraform};

pub enum Recognised {
    /// Nothing typed yet.
    Empty,
    Template(Box<TemplateFile>),
    /// The object of values by name.
    Parameters(Node),
    ClusterConfig(Node),
    Xml(Span),
    Terraform(Role, Span),
    AzureError(Box<PastedError>),
    /// Why it cannot be read, or plays no part. The latter is a mere note beside files that do.
    Other {
        diagnostic: Box<Diagnostic>,
        is_unrelated: bool,
    },
}

const TEMPLATE_SECTIONS: [&str; 5] = ["resources", "parameters", "variables", "outputs", "functions"];

const NEVER_READ: [&str; 13] =
    ["md", "ps1", "psm1", "sh", "cmd", "bat", "py", "js", "yml", "yaml", "html", "ini", "toml"];

pub fn recognise(file: &Span) -> Recognised {
    let content = without_fence(&file.trimmed());
    // A fence that comes after Terraform's first block is in one of its strings.
    let is_fence_inside = file.text()[..content.range().start].lines().any(terraform::files::starts_block);
    let code = if is_fence_inside { file } else { &content };
    if let Some(role) = terraform::files::role_of(code).filter(|_| !code.text().is_empty()) {
        return Recognised::Terraform(role, code.clone());
    }
    let Some(start) =
        json::first_token(&content).or_else(|| content.text().find("/*").filter(|_| !content.text().contains("*/")))
    else {
        return Recognised::Empty;
    };
    if let Some(error) = PastedError::read(&content) {
        return Recognised::AzureError(Box::new(error));
    }
    let text = &content.text()[start..];
    // A script or a README may start as JSON or XML does.
    let extension =
        file.file_name().rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_ascii_lowercase());
    match text.as_bytes()[0] {
        _ if NEVER_READ.contains(&extension.as_str()) => foreign(&content),
        b'<' => Recognised::Xml(content),
        b'{' | b'[' | b'"' | b'\'' | b',' | b'/' => {
            json_file(&content.slice(usize::from(text.starts_with(',')) * (start + 1)..usize::MAX))
        }
        _ if text.starts_with(['“', '”']) => json_file(&content),
        _ => foreign(&content.slice(start..usize::MAX)),
    }
}

/// The inside of the first Markdown code fence, if the text starts with one or with prose before one.
fn without_fence(span: &Span) -> Span {
    let text = span.text();
    let is_prose =
        !text.starts_with(['{', '[', '"', '<', '/']) && !span.file_name().to_ascii_lowercase().ends_with(".md");
    if !is_prose && !text.starts_with(['`', '~']) {
        return span.clone();
    }
    let is_line_start =
        |&at: &usize| text[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|before| before == '\n');
    let mut fences =
        ["```", "~~~"].into_iter().flat_map(|fence| text.match_indices(fence)).map(|(at, _)| at).filter(is_line_start);
    let Some(open) = fences.next().filter(|&open| open == 0 || is_prose) else { return span.clone() };
    let start = text[open..].find(['\n', '{', '[', '<', '"']).map_or(text.len(), |length| open + length);
    span.slice(start..fences.find(|&close| close > start).unwrap_or(text.trim_end_matches('`').len().max(start)))
        .trimmed()
}

fn json_file(content: &Span) -> Recognised {
    let whole = json::parse(content);
    // A template that is followed by more text is a fault, and not the first item of a fragment.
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
    let template = |root: Node, is_fragment: bool| {
        Recognised::Template(Box::new(TemplateFile { root, is_fragment, error: error.clone() }))
    };
    let other = |diagnostic: Diagnostic, is_unrelated: bool| Recognised::Other {
        diagnostic: Box::new(diagnostic),
        is_unrelated,
    };
    let is_resource_list = !root.items().is_empty() && root.items().iter().all(is_resource);
    let has_sections =
        TEMPLATE_SECTIONS.iter().any(|section| root.get(section).is_some_and(|node| node.leaf().is_none()))
            && root.members().iter().all(|member| {
                TEMPLATE_SECTIONS.contains(&member.key.to_ascii_lowercase().as_str()) || &*member.key == "metadata"
            });
    let is_resource_map = !root.members().is_empty() && root.members().iter().all(|member| is_resource(&member.value));
    match (parameter_values(&root).cloned(), &error) {
        _ if is_resource(&root) => template(
            holding("resources", Node { span: root.span.clone(), content: Content::Array([root].into()) }),
            true,
        ),
        _ if is_resource_list || is_resource_map => template(holding("resources", root), true),
        (Some(values), None) => Recognised::Parameters(values),
        (None, _) if is_template(&root) => template(root, !has_braces),
        (None, _) if has_sections && root.get("$schema").is_none() => template(root, true),
        (_, Some(error)) => other(error.clone(), false),
        _ if fabric::is_config(&root) => Recognised::ClusterConfig(root),
        _ => {
            let message = format!(
                "{} is JSON, but no ARM template, parameter file or ClusterConfig.json",
                quoted(content.file_name())
            );
            other(
                Diagnostic::error(codes::UNSUPPORTED_INPUT, message)
                    .with_label(&root.opening(), "a template has `$schema` and `resources`"),
                true,
            )
        }
    }
}

fn schema(root: &Node) -> String {
    root.get("$schema").and_then(Node::as_str).unwrap_or_default().to_ascii_lowercase()
}

fn is_template(root: &Node) -> bool {
    let has_template_members = root.get("contentVersion").is_some()
        || root.get("resources").is_some_and(|resources| resources.leaf().is_none());
    schema(root).contains("deploymenttemplate")
        || (has_template_members && !is_resource(root) && root.get("terraform_version").is_none())
}

fn is_resource(node: &Node) -> bool {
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
    match root.get("parameters") {
        _ if root.get("resources").is_some() => None,
        Some(values) if schema(root).contains("deploymentparameters") => Some(values),
        Some(values) => Some(values).filter(|values| {
            let declares = |member: &Member| member.value.get("type").or(member.value.get("$ref")).is_some();
            let is_headed = root.get("contentVersion").is_some() && !values.members().iter().any(declares);
            are_entries(values) || (is_headed && !schema(root).contains("deploymenttemplate"))
        }),
        None => Some(root).filter(are_entries),
    }
}

fn holding(key: &str, value: Node) -> Node {
    let span = value.span.clone();
    Node {
        content: Content::Object([Member { key: key.into(), key_span: span.clone(), value }].into_iter().collect()),
        span,
    }
}

/// Neither JSON nor XML nor Terraform.
fn foreign(content: &Span) -> Recognised {
    let name = content.file_name().to_ascii_lowercase();
    let has_line = |is_match: &dyn Fn(&str, &str) -> bool| {
        content
            .text()
            .lines()
            .filter_map(|line| line.trim().split_once(' '))
            .any(|(keyword, rest)| is_match(keyword, rest))
    };
    let is_bicep = name.contains(".bicep")
        || has_line(&|keyword, rest| {
            ["resource", "module"].contains(&keyword) && rest.contains(" '") || keyword == "targetScope"
        })
        || !name.ends_with(".js")
            && ["param ", "var ", "using '", "@description(", "metadata "]
                .iter()
                .any(|start| content.text().starts_with(start));
    let (message, label) = if is_bicep {
        let command = if name.ends_with(".bicepparam") {
            "compile it with `az bicep build-params --file main.bicepparam`, and paste the JSON"
        } else {
            "compile it with `az bicep build --file main.bicep`, and paste the JSON"
        };
        ("this is Bicep source, and Rehearse reads the JSON that it compiles to".to_owned(), command)
    } else if content.text().contains('\0') {
        (
            format!("{} is not text, or is UTF-16 without a byte order mark", quoted(content.file_name())),
            "save it as UTF-8",
        )
    } else {
        (
            format!("{} is no JSON, XML or Terraform file", quoted(content.file_name())),
            "paste an ARM template, a parameter file, Terraform, a ClusterConfig.json or a Service Fabric manifest",
        )
    };
    let first_line = content.slice(0..content.text().find(['\r', '\n']).unwrap_or(usize::MAX).min(200));
    let diagnostic = Box::new(Diagnostic::error(codes::UNSUPPORTED_INPUT, message).with_label(&first_line, label));
    Recognised::Other { diagnostic, is_unrelated: !name.ends_with(".json") && !name.ends_with(".xml") }
}
