//! The sections of a template.

mod checks;
mod declarations;
mod functions;
mod parts;
pub(crate) mod shape;
pub(crate) mod supplied;
pub mod types;

use std::cell::OnceCell;

use base::budget::Budget;
use base::diagnostic::Diagnostic;
use base::source::Span;
use base::tree::{Content, Member, Node};
use base::value::{Caseless, Kind, SharedStr, Value};
use base::workspace::Level;
use indexmap::IndexMap;

use crate::codes;
use crate::dotnet::reader;
use crate::stages::{Diagnostics, Stage};

pub const MOST_PARAMETERS: usize = 256;
pub(crate) const MOST_RESOURCES: usize = 800;

/// A template as it stands in the workspace.
#[derive(Clone)]
pub struct TemplateFile {
    pub root: Node,
    /// A piece cut out of a template: what it names may stand in the rest, so that is unknown and not an error.
    pub is_fragment: bool,
    /// Why the file cannot be read to its end.
    pub error: Option<Diagnostic>,
    /// The most that it can take when it is sent, if its language can tell without measuring.
    pub most_bytes: Option<usize>,
}

impl TemplateFile {
    pub fn whole(root: Node) -> TemplateFile {
        TemplateFile { root, is_fragment: false, error: None, most_bytes: None }
    }
}

pub struct Template {
    pub root: Node,
    pub is_fragment: bool,
    /// languageVersion 2.0 and its kin.
    pub is_symbolic: bool,
    pub resources: Vec<Declaration>,
    as_shown: OnceCell<Value>,
}

pub struct Declaration {
    pub symbol: Option<SharedStr>,
    pub node: Node,
}

/// The scope that the template's `$schema` is for.
pub fn level(root: &Node) -> Level {
    let schema = root.get("$schema").and_then(Node::as_str).unwrap_or_default().to_ascii_lowercase();
    [("tenant", Level::Tenant), ("managementgroup", Level::ManagementGroup), ("subscription", Level::Subscription)]
        .into_iter()
        .find(|(word, _)| schema.contains(&format!("{word}deploymenttemplate")))
        .map_or(Level::Group, |(_, level)| level)
}

/// A fragment may have left its `languageVersion` behind, but its resources still have symbols.
pub fn is_symbolic(root: &Node, is_fragment: bool) -> bool {
    root.get("languageVersion").is_some()
        || (is_fragment && root.get("resources").is_some_and(|resources| !resources.members().is_empty()))
}

impl Template {
    pub(crate) fn read(file: &TemplateFile, budget: &Budget, diagnostics: &Diagnostics) -> Template {
        let root = with_distinct_names(&file.root);
        let listed = root.items_of("resources").iter().map(|node| (None, node));
        let named = root.members_of("resources").iter().map(|member| (Some(member.key.clone()), &member.value));
        let resources: Vec<_> =
            listed.chain(named).map(|(symbol, node)| Declaration { symbol, node: node.clone() }).collect();
        let is_symbolic = is_symbolic(&root, file.is_fragment);
        let template =
            Template { root, is_fragment: file.is_fragment, is_symbolic, resources, as_shown: OnceCell::new() };
        template.check(budget, diagnostics);
        template
    }

    pub(crate) fn section(&self, name: &str) -> &[Member] {
        self.root.members_of(name)
    }

    pub(crate) fn has_api_profile(&self) -> bool {
        self.root.get("apiProfile").is_some_and(|profile| profile.as_str() != Some(""))
    }

    /// The template as `deployment()` shows it: Azure has read the types, and spells them in its own way.
    pub(crate) fn as_shown(&self) -> &Value {
        let rewrite = |node: &Node, change: &dyn Fn(&Member) -> Option<Value>| {
            let value = |member: &Member| change(member).unwrap_or_else(|| member.value.to_value());
            let members = node.members().iter().map(|member| (&*member.key, value(member)));
            if node.is_object() { Value::object(members) } else { node.to_value() }
        };
        let respell = |member: &Member| {
            types::spelling(&member.value).filter(|_| member.key.eq_ignore_ascii_case("type")).map(Value::from)
        };
        let is_typed =
            |section: &Member| ["parameters", "outputs"].iter().any(|name| section.key.eq_ignore_ascii_case(name));
        let section = |section: &Member| {
            is_typed(section).then(|| rewrite(&section.value, &|declared| Some(rewrite(&declared.value, &respell))))
        };
        self.as_shown.get_or_init(|| rewrite(&self.root, &section))
    }
}

/// Of parameters, variables or outputs whose names differ only in letter case, Azure keeps the last, under the first's name.
fn with_distinct_names(root: &Node) -> Node {
    let has_namesakes = |section: &Member| {
        let is_hidden = |member: &Member| section.value.member(&member.key).is_some_and(|last| last.key != member.key);
        ["parameters", "variables", "outputs"].iter().any(|name| section.key.eq_ignore_ascii_case(name))
            && section.value.members().iter().any(is_hidden)
    };
    let merge = |section: &Member| {
        let mut section = section.clone();
        if has_namesakes(&section) {
            let last: IndexMap<_, _> =
                section.value.members().iter().map(|member| (Caseless(member.key.clone()), member.clone())).collect();
            section.value.content =
                Content::Object(last.into_iter().map(|(first, member)| Member { key: first.0, ..member }).collect());
        }
        section
    };
    match root.members().iter().any(has_namesakes) {
        true => Node { span: root.span.clone(), content: Content::Object(root.members().iter().map(merge).collect()) },
        false => root.clone(),
    }
}

pub fn is_existing(resource: &Node) -> bool {
    resource.get("existing").and_then(Node::leaf).and_then(reader::boolean) == Some(true)
}

/// A resource of a Bicep extension, such as Microsoft Graph. It has neither a name nor an id in Azure's sense.
pub(crate) fn is_extensible(resource: &Node) -> bool {
    let alias = resource.get("import").or(resource.get("extension"));
    alias.is_some_and(|alias| alias.leaf().and_then(Value::kind) == Some(Kind::String))
}

impl Diagnostics {
    /// An error in the template's form that Azure finds once it has read the JSON.
    pub(crate) fn malformed(&self, message: impl Into<String>, span: &Span, label: &str) {
        self.add(Stage::Structure, structure(message, span, label));
    }
}

pub fn structure(message: impl Into<String>, span: &Span, label: impl Into<String>) -> Diagnostic {
    Diagnostic::error(codes::TEMPLATE_STRUCTURE, message).with_label(span, label)
}
