//! A template's parameters as a form. It only reads the files; what is wrong with a value is among the diagnostics.

use serde::Serialize;
use tsify::Tsify;

use super::kind::is_application_parameters;
use super::printed::Printer;
use crate::analysis::read;
use crate::arm::pairing::Pairing;
use crate::source::{Source, Span};
use crate::syntax::{Member, Node, json};
use crate::value::{Value, same_ignoring_case};
use crate::workspace::{Options, Workspace};

const LONGEST_SHOWN: usize = 200;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Form {
    pub fields: Vec<Field>,
    /// Names that have a typed value, and that no template declares.
    pub strays: Vec<String>,
    /// Of templates and of Service Fabric applications.
    pub parameter_files: Vec<String>,
    /// The one that serves this template.
    pub file_in_use: Option<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Field {
    pub name: String,
    pub name_span: Span,
    pub declaration: Span,
    /// In small letters.
    #[serde(rename = "type")]
    pub declared_type: String,
    /// Such as "3 to 24 characters".
    pub bounds: String,
    pub description: String,
    pub is_secure: bool,
    /// Whether what is typed is the value itself, and not its JSON.
    pub is_text: bool,
    pub is_collection: bool,
    /// What may be typed, if the choice is limited.
    pub allowed: Vec<String>,
    pub typed: Option<String>,
    /// What applies while nothing is typed. Without it the parameter is unknown.
    pub fallback: Option<Fallback>,
}

#[derive(Serialize, Tsify)]
pub struct Fallback {
    pub text: String,
    /// "default", or the name of a parameter file.
    pub origin: String,
    pub span: Span,
}

/// Text that does not parse is the value as it stands, so that it is kept.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct TypedValue {
    pub value: Value,
    pub error: Option<String>,
}

pub(super) struct Declared<'a> {
    member: &'a Member,
    root: &'a Node,
}

/// For the template in `file`, or else the first.
pub fn form(workspace: Workspace, file: &str) -> Form {
    let Workspace { files, options } = workspace;
    let inputs = read(files);
    let templates = &inputs.arm.templates;
    let template = templates.iter().find(|template| template.root.span.file_name() == file).or(templates.first());
    let given =
        template.and_then(|template| Pairing::new(&inputs.arm, &options, &mut Vec::new()).parameters_for(template));
    let is_declared = |name: &str| {
        templates.iter().any(|template| template.root.get("parameters").is_some_and(|all| all.member(name).is_some()))
    };
    let application_files = inputs.fabric.manifests.iter().filter(|content| is_application_parameters(content));
    let parameter_files = inputs.arm.parameter_files.iter().map(|file| &file.span).chain(application_files);
    let declared = template.into_iter().flat_map(|template| declarations(&template.root));
    Form {
        fields: declared.map(|declared| declared.field(given, &options)).collect(),
        strays: options
            .parameters
            .iter()
            .flatten()
            .map(|(name, _)| name)
            .filter(|name| !is_declared(name))
            .cloned()
            .collect(),
        parameter_files: parameter_files.map(|span| span.file_name().to_owned()).collect(),
        file_in_use: given.map(|file| file.span.file_name().to_owned()).or(options.parameter_file),
    }
}

pub fn read_typed(text: &str) -> TypedValue {
    let parsed = json::parse(&Source::open("", text));
    match parsed.error {
        Some(error) => TypedValue { value: text.into(), error: Some(error.message) },
        None => TypedValue { value: parsed.root.to_value(), error: None },
    }
}

pub(super) fn declarations(root: &Node) -> impl Iterator<Item = Declared<'_>> {
    root.get("parameters").map_or(&[][..], Node::members).iter().map(move |member| Declared { member, root })
}

pub(super) fn description(declaration: &Node) -> &str {
    declaration.get("metadata").and_then(|metadata| metadata.get("description")?.as_str()).unwrap_or_default()
}

impl Declared<'_> {
    pub fn name(&self) -> &str {
        &self.member.key
    }

    pub fn is_secure(&self) -> bool {
        self.declared_type().starts_with("secure")
    }

    fn get(&self, key: &str) -> Option<&Node> {
        crate::arm::types::layers(&self.member.value, self.root).find_map(|layer| layer.get(key))
    }

    fn declared_type(&self) -> String {
        self.get("type").and_then(Node::as_str).unwrap_or_default().to_ascii_lowercase()
    }

    fn field(&self, given: Option<&Node>, options: &Options) -> Field {
        let declared_type = self.declared_type();
        let typed = options.parameters.iter().flatten().find(|(name, _)| same_ignoring_case(name, self.name()));
        let allowed = self.get("allowedValues").map_or(&[][..], Node::items).iter();
        let (allowed, bounds) =
            match (declared_type.as_str(), allowed.map(|node| as_typed(&node.to_value())).collect::<Vec<_>>()) {
                ("bool", allowed) if allowed.is_empty() => (vec!["true".to_owned(), "false".to_owned()], String::new()),
                // For an array they are the allowed items.
                ("array", items) if !items.is_empty() => {
                    (Vec::new(), format!("of {:.LONGEST_SHOWN$}", items.join(", ")))
                }
                (_, allowed) => (allowed, self.bounds(if declared_type == "array" { " items" } else { " characters" })),
            };
        Field {
            name: self.name().to_owned(),
            name_span: self.member.key_span.clone(),
            declaration: self.member.value.span.clone(),
            bounds,
            description: description(&self.member.value).to_owned(),
            is_secure: self.is_secure(),
            is_text: declared_type.ends_with("string"),
            is_collection: declared_type == "array" || declared_type.ends_with("object"),
            allowed,
            typed: typed.map(|(_, value)| as_typed(value)),
            fallback: self.fallback(given),
            declared_type,
        }
    }

    fn bounds(&self, length_unit: &str) -> String {
        let bound = |key: &str| self.get(key)?.leaf()?.as_int();
        let range = |least: &str, most: &str, unit: &str| match (bound(least), bound(most)) {
            (Some(least), Some(most)) => Some(format!("{least} to {most}{unit}")),
            (Some(least), None) => Some(format!("{least} or more{unit}")),
            (None, most) => Some(format!("at most {}{unit}", most?)),
        };
        range("minValue", "maxValue", "").or_else(|| range("minLength", "maxLength", length_unit)).unwrap_or_default()
    }

    fn fallback(&self, given: Option<&Node>) -> Option<Fallback> {
        let fallback = |text: &str, origin: &str, node: &Node| Fallback {
            text: format!("{text:.LONGEST_SHOWN$}"),
            origin: origin.to_owned(),
            span: node.span.clone(),
        };
        let written = |origin: &str, node: &Node| fallback(&as_typed(&node.to_value()), origin, node);
        let from_file = given.and_then(|file| {
            let (entry, origin) = (file.get(self.name())?, file.span.file_name());
            let secret = entry.get("reference").map(|node| fallback("a secret from Key Vault", origin, node));
            secret.or_else(|| Some(written(origin, entry.get("value")?)))
        });
        let nullable = self.get("nullable").filter(|node| node.leaf().and_then(Value::as_bool) == Some(true));
        from_file
            .or_else(|| Some(written("default", self.member.value.get("defaultValue")?)))
            .or_else(|| Some(fallback("null", "default", nullable?)))
    }
}

/// What one would type to get this value.
fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) if !text.is_empty() => text.to_string(),
        _ => Printer::default().print(value, usize::MAX).into_text(),
    }
}
