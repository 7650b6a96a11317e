//! The errors in a template's form that need no evaluation.

use base::budget::Budget;
use base::change::{Change, Draft};
use base::diagnostic::{Diagnostic, Fix};
use base::source::Span;
use base::tree::Node;
use base::value::{Value, fold_case};
use base::wording::quoted;
use base::workspace::Level;
use rustc_hash::FxHashSet;

use super::{MOST_PARAMETERS, Template, is_existing, is_extensible, level, structure};
use crate::codes;
use crate::stages::{Diagnostics, Stage};
use crate::structure::shape;

const SCHEMA_VERSIONS: [&str; 5] = ["2014-04-01-preview", "2015-01-01", "2018-05-01", "2019-04-01", "2019-08-01"];
const SCHEMA: &str = "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#";

impl Template {
    pub(super) fn check(&self, budget: &Budget, diagnostics: &Diagnostics) {
        shape::TEMPLATE.check(&self.root, diagnostics);
        if !self.is_fragment {
            self.check_header(diagnostics);
        }
        self.check_language(diagnostics);
        for (section, most) in [("parameters", MOST_PARAMETERS), ("variables", 512), ("outputs", 64)] {
            if let Some(first_extra) = self.section(section).get(most) {
                let message = format!("there are {} {section}, and Azure allows {most}", self.section(section).len());
                let error = Diagnostic::error(codes::TEMPLATE_LIMIT, message)
                    .with_label(&first_extra.key_span, "this is the first too many; gather several into one object");
                diagnostics.add(Stage::Structure, error);
            }
        }
        self.check_declarations(budget, diagnostics);
        self.check_functions(diagnostics);
        self.check_symbols(diagnostics);
        self.resources.iter().for_each(|declaration| self.check_resource(&declaration.node, false, diagnostics));
        let mut loop_names = FxHashSet::default();
        let symbolic = self.resources.iter().filter(|_| self.is_symbolic);
        for name in symbolic.filter_map(|declaration| declaration.node.get("copy")?.get("name")) {
            if name.as_str().is_some_and(|text| !loop_names.insert(fold_case(text))) {
                let message = "with symbolic names, two loops cannot share a name";
                diagnostics.add(Stage::Loops, structure(message, &name.span, "an earlier loop has this one"));
            }
        }
    }

    fn check_header(&self, diagnostics: &Diagnostics) {
        for (key, example) in
            [("$schema", Value::from(SCHEMA)), ("contentVersion", "1.0.0.0".into()), ("resources", Vec::new().into())]
        {
            if self.root.get(key).is_none_or(|node| node.as_str() == Some("")) {
                let fix = Fix::making(format!("Add `{key}`"), Change::set_member(&self.root, key, example));
                let error =
                    structure(format!("the template has no `{key}`"), &self.root.opening(), "every template needs one");
                diagnostics.add(Stage::Reading, error.with_fixes([fix]));
            }
        }
        if let Some(node) = self.root.get("$schema")
            && node.leaf().is_some_and(Value::is_known)
            && node.as_str().is_none_or(|schema| !SCHEMA_VERSIONS.iter().any(|version| schema.contains(version)))
        {
            let label = format!("it must name one of {}", SCHEMA_VERSIONS.join(", "));
            let error = structure("Azure does not know this `$schema`", &node.span, label);
            let level = level(&self.root);
            let current = match level {
                Level::Group => "2019-04-01/deployment",
                Level::Subscription => "2018-05-01/subscriptionDeployment",
                Level::ManagementGroup => "2019-08-01/managementGroupDeployment",
                Level::Tenant => "2019-08-01/tenantDeployment",
            };
            let schema = SCHEMA.replace("2019-04-01/deployment", current);
            let fix = Fix::writing(format!("Use the schema for a {level}"), &node.span, schema);
            diagnostics.add(Stage::Structure, error.with_fixes([fix]));
        }
    }

    fn check_language(&self, diagnostics: &Diagnostics) {
        let report = |message: &str, node: &Node, label: &str| diagnostics.malformed(message, &node.opening(), label);
        if let Some(node) = self.root.get("languageVersion")
            && node.as_str().is_some_and(|version| version != "2.0" && !version.ends_with("-experimental"))
        {
            report("Azure does not know this `languageVersion`", node, "write `2.0`, or leave it out");
        }
        match self.root.get("resources") {
            Some(node) if self.is_symbolic && !node.items().is_empty() => {
                let label = "give each resource a symbolic name as its key";
                report("with a `languageVersion`, `resources` is an object", node, label);
            }
            Some(node) if !node.members().is_empty() => {
                self.needs_symbolic("naming resources by keys", node, diagnostics)
            }
            Some(node) if node.leaf().is_some_and(Value::is_known) => {
                let error = structure("`resources` must be an array", &node.span, "it cannot be an expression");
                diagnostics.add(Stage::Reading, error);
            }
            _ => {}
        }
        for key in ["definitions", "imports", "extensions", "asserts"] {
            if let Some(node) = self.root.get(key).filter(|node| node.is_object()) {
                self.needs_symbolic(&format!("`{key}`"), node, diagnostics);
            }
        }
    }

    pub(super) fn needs_symbolic(&self, feature: &str, node: &Node, diagnostics: &Diagnostics) {
        if !self.is_symbolic && !self.is_fragment {
            let message = format!("{feature} needs `\"languageVersion\": \"2.0\"`");
            diagnostics.malformed(message, &node.opening(), "the template sets no `languageVersion`");
        }
    }

    /// The names that the template declares, and what parameters and variables cannot hold.
    fn check_symbols(&self, diagnostics: &Diagnostics) {
        for (section, what) in [("parameters", "a parameter"), ("variables", "a variable"), ("outputs", "an output")] {
            for member in self.section(section) {
                check_name(what, &member.key, &member.key_span, diagnostics);
            }
        }
        for parameter in self.section("parameters").iter().filter(|member| member.value.get("value").is_some()) {
            let Some(member) = parameter.value.member("value") else { continue };
            let can_rename = parameter.value.member("defaultValue").is_none();
            let error = structure(
                format!("the parameter {} cannot have a `value` in the template", quoted(&parameter.key)),
                &member.key_span,
                "a template gives a `defaultValue`, and a parameter file a `value`",
            );
            let fix = can_rename.then(|| Fix::rename(&member.key_span, &member.key, "defaultValue"));
            diagnostics.add(Stage::Structure, error.with_fixes(fix));
        }
        for variable in self.section("variables") {
            let node = &variable.value;
            if matches!(node.leaf(), Some(Value::Null)) {
                let message = format!("the variable {} is null", quoted(&variable.key));
                let fix = Fix::overwriting("Change it to `[null()]`", node, Draft::call("null", []));
                let error = structure(message, &node.span, "only an expression can make a variable null");
                diagnostics.add(Stage::Structure, error.with_fixes(fix));
            } else if variable.key.eq_ignore_ascii_case("copy") {
                if !node.is_array() && node.leaf().is_none_or(Value::is_known) {
                    let message = "among the variables, `copy` must be an array of loops";
                    diagnostics.malformed(message, &node.opening(), "a plain variable needs another name");
                }
                for each in node.items() {
                    shape::VARIABLE_COPY.check(each, diagnostics);
                }
            }
        }
        for resource in self.section("resources").iter().filter(|_| self.is_symbolic) {
            if let Some(character) = resource.key.chars().find(|&next| !next.is_alphanumeric() && !"_:".contains(next))
            {
                let message = format!("the symbolic name {} has {} in it", quoted(&resource.key), quoted(character));
                diagnostics.malformed(message, &resource.key_span, "this takes only letters, digits and `_`");
            }
        }
    }

    fn check_resource(&self, node: &Node, is_inline: bool, diagnostics: &Diagnostics) {
        if !shape::RESOURCE.check(node, diagnostics) {
            return;
        }
        let report = |message: &str, node: &Node, label: &str| diagnostics.malformed(message, &node.opening(), label);
        let is_missing = |key: &str| node.get(key).is_none_or(|member| member.as_str() == Some(""));
        if let Some(kind) = node.get("type").filter(|kind| kind.is_expression()) {
            let label = "write the type itself; to choose between types, declare each with a `condition`";
            report("a resource's `type` cannot be an expression", kind, label);
        } else if let Some(kind) = node.get("type").filter(|kind| kind.leaf().is_some_and(Value::is_known))
            && !kind.as_str().is_some_and(|text| text.trim_matches('/').contains('/'))
            && !(is_inline || self.is_fragment || is_extensible(node))
        {
            report("this is not a resource type", kind, "a type has a namespace, as in `Microsoft.Web/sites`");
        }
        if !is_extensible(node) && node.get("name").is_none() {
            report("a resource has no `name`", node, "this resource needs one");
        }
        if !is_extensible(node) && is_missing("apiVersion") && !self.has_api_profile() {
            report("a resource has no `apiVersion`", node, "this resource needs one, or the template an `apiProfile`");
        }
        for key in ["existing", "import", "extension", "asserts"] {
            if let Some(member) = node.get(key).filter(|member| key != "asserts" || member.is_object()) {
                self.needs_symbolic(&format!("`{key}`"), member, diagnostics);
            }
        }
        if is_existing(node) && !is_extensible(node) {
            for member in ["location", "tags", "properties", "sku", "kind"].iter().filter_map(|key| node.get(key)) {
                let label = "remove this, or `existing`";
                report("an `existing` resource is only read, so it cannot set this", member, label);
            }
        }
        if let Some(copy) = node.get("copy").filter(|copy| shape::COPY.check(copy, diagnostics) && is_inline) {
            let label = "move it to the top level, with its full type and name";
            report("a resource written inside another cannot have `copy`", copy, label);
        }
        for (index, entry) in node.items_of("dependsOn").iter().enumerate() {
            if matches!(entry.leaf(), Some(Value::Null)) || entry.as_str() == Some("") {
                let list = node.get("dependsOn").filter(|_| !is_inline);
                let fix = list.map(|list| Fix::making("Remove the entry", Change::remove_item(list, index)));
                let error =
                    structure("a `dependsOn` entry is empty", &entry.span, "name a resource, or remove the entry");
                diagnostics.add(Stage::Structure, error.with_fixes(fix));
            } else if entry.leaf().is_none() {
                let error = structure("a `dependsOn` entry must be a string", &entry.opening(), "this is not one");
                diagnostics.add(Stage::Reading, error);
            }
        }
        match node.get("resources") {
            Some(children) if self.is_symbolic && children.children().next().is_some() => {
                let label = "move these to the top level";
                report("with symbolic names, resources cannot be written inside others", children, label);
            }
            Some(children) if !children.members().is_empty() || children.leaf().is_some_and(Value::is_known) => {
                report("a resource's `resources` must be an array", children, "this is not one");
            }
            _ => node.items_of("resources").iter().for_each(|child| self.check_resource(child, true, diagnostics)),
        }
    }
}

/// `what` has its article.
pub(super) fn check_name(what: &str, name: &str, span: &Span, diagnostics: &Diagnostics) {
    let complaint = match name {
        "" => "cannot be empty",
        _ if name.starts_with('[') && name.ends_with(']') => "cannot be an expression",
        _ => return,
    };
    diagnostics.malformed(format!("{what}'s name {complaint}"), span, "write the name itself");
}
