//! The faults in a template's form that need no evaluation.

use rustc_hash::FxHashSet;

use super::{MOST_PARAMETERS, Template, is_existing, is_extensible, level, structure};
use crate::arm::expression::is_expression;
use crate::arm::faults::{Faults, Stage};
use crate::arm::scope::Level;
use crate::arm::shape::{self, Shape};
use crate::arm::{codes, types};
use crate::diagnostic::{Diagnostic, Fix};
use crate::syntax::{Member, Node, edits};
use crate::value::{Value, fold_case};
use crate::wording::quoted;

const SCHEMA_VERSIONS: [&str; 5] = ["2014-04-01-preview", "2015-01-01", "2018-05-01", "2019-04-01", "2019-08-01"];
const SCHEMA: &str = "\"https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#\"";

impl Template {
    pub(super) fn check(&self, faults: &Faults) {
        shape::TEMPLATE.check(&self.root, faults);
        if !self.is_fragment {
            self.check_header(faults);
        }
        self.check_language(faults);
        for (section, most) in [("parameters", MOST_PARAMETERS), ("variables", 512), ("outputs", 64)] {
            if let Some(first_extra) = self.section(section).get(most) {
                let message = format!("there are {} {section}, and Azure allows {most}", self.section(section).len());
                faults.add(
                    Stage::Structure,
                    Diagnostic::error(codes::TEMPLATE_LIMIT, message).with_label(
                        &first_extra.key_span,
                        "this is the first too many; gather several into one object",
                    ),
                );
            }
        }
        for (section, shape) in [("parameters", &shape::PARAMETER), ("outputs", &shape::OUTPUT)] {
            self.section(section).iter().for_each(|member| self.check_typed(member, shape, faults));
        }
        for member in self.section("variables").iter().filter(|member| is_expression(&member.key)) {
            faults.add(
                Stage::Structure,
                structure("a variable's name cannot be an expression", &member.key_span, "write the name itself"),
            );
        }
        self.resources.iter().for_each(|declaration| self.check_resource(&declaration.node, false, faults));
        let mut loop_names = FxHashSet::default();
        for name in self
            .resources
            .iter()
            .filter(|_| self.is_symbolic)
            .filter_map(|declaration| declaration.node.get("copy")?.get("name"))
        {
            if name.as_str().is_some_and(|text| !loop_names.insert(fold_case(text))) {
                faults.add(
                    Stage::Loops,
                    structure(
                        "with symbolic names, two loops cannot share a name",
                        &name.span,
                        "an earlier loop has this one",
                    ),
                );
            }
        }
    }

    fn check_header(&self, faults: &Faults) {
        for (key, example) in [("$schema", SCHEMA), ("contentVersion", "\"1.0.0.0\""), ("resources", "[]")] {
            if self.root.get(key).is_none_or(|node| node.as_str() == Some("")) {
                let fix =
                    edits::add_member(&self.root, key, example).map(|edits| Fix::new(format!("Add `{key}`"), edits));
                let fault =
                    structure(format!("the template has no `{key}`"), &self.root.opening(), "every template needs one");
                faults.add(Stage::Reading, fault.with_fixes(fix));
            }
        }
        if let Some(node) = self.root.get("$schema")
            && node.as_str().is_some_and(|schema| !SCHEMA_VERSIONS.iter().any(|version| schema.contains(version)))
        {
            let fault = structure(
                "Azure does not know this `$schema`",
                &node.span,
                format!("it must name one of {}", SCHEMA_VERSIONS.join(", ")),
            );
            let level = level(&self.root);
            let current = match level {
                Level::Group => "2019-04-01/deployment",
                Level::Subscription => "2018-05-01/subscriptionDeployment",
                Level::ManagementGroup => "2019-08-01/managementGroupDeployment",
                Level::Tenant => "2019-08-01/tenantDeployment",
            };
            let fix = Fix::replace(
                format!("Use the schema for a {level}"),
                &node.span,
                SCHEMA.replace("2019-04-01/deployment", current),
            );
            faults.add(Stage::Structure, fault.with_fixes([fix]));
        }
    }

    fn check_language(&self, faults: &Faults) {
        let report = |message: &str, node: &Node, label: &str| {
            faults.add(Stage::Structure, structure(message, &node.opening(), label))
        };
        if let Some(node) = self.root.get("languageVersion")
            && node.as_str().is_some_and(|version| version != "2.0" && !version.ends_with("-experimental"))
        {
            report("Azure does not know this `languageVersion`", node, "write `2.0`, or leave it out");
        }
        match self.root.get("resources") {
            Some(node) if self.is_symbolic && !node.items().is_empty() => {
                report(
                    "with a `languageVersion`, `resources` is an object",
                    node,
                    "give each resource a symbolic name as its key",
                );
            }
            Some(node) if !node.members().is_empty() => self.needs_symbolic("naming resources by keys", node, faults),
            Some(node) if node.leaf().is_some_and(Value::is_known) => {
                faults.add(
                    Stage::Reading,
                    structure("`resources` must be an array", &node.span, "it cannot be an expression"),
                );
            }
            _ => {}
        }
        if let Some(node) = self.root.get("definitions").filter(|node| !node.members().is_empty()) {
            self.needs_symbolic("`definitions`", node, faults);
        }
    }

    fn needs_symbolic(&self, feature: &str, node: &Node, faults: &Faults) {
        if !self.is_symbolic && !self.is_fragment {
            let fault = structure(
                format!("{feature} needs `\"languageVersion\": \"2.0\"`"),
                &node.opening(),
                "the template sets no `languageVersion`",
            );
            faults.add(Stage::Structure, fault);
        }
    }

    /// A parameter or an output.
    fn check_typed(&self, member: &Member, shape: &Shape, faults: &Faults) {
        let node = &member.value;
        if shape.check(node, faults) {
            types::check_declaration(member, self, faults);
        }
        for key in ["nullable", "$ref", "properties", "items", "prefixItems", "additionalProperties", "discriminator"] {
            if let Some(feature) = node.get(key).filter(|_| !self.is_symbolic) {
                self.needs_symbolic(&format!("`{key}` on {}", quoted(&member.key)), feature, faults);
            }
        }
    }

    fn check_resource(&self, node: &Node, is_inline: bool, faults: &Faults) {
        if !shape::RESOURCE.check(node, faults) {
            return;
        }
        let report = |message: &str, node: &Node, label: &str| {
            faults.add(Stage::Structure, structure(message, &node.opening(), label))
        };
        let is_missing = |key: &str| node.get(key).is_none_or(|member| member.as_str() == Some(""));
        if let Some(kind) = node.get("type").filter(|kind| kind.as_str().is_some_and(is_expression)) {
            report(
                "a resource's `type` cannot be an expression",
                kind,
                "write the type itself; to choose between types, declare each with a `condition`",
            );
        } else if let Some(kind) = node
            .get("type")
            .filter(|kind| !is_inline && !self.is_fragment && kind.as_str().is_some_and(|text| !text.contains('/')))
        {
            report("this is not a resource type", kind, "a type has a namespace, as in `Microsoft.Web/sites`");
        }
        if !is_extensible(node) && node.get("name").is_none() {
            report("a resource has no `name`", node, "this resource needs one");
        }
        if !is_extensible(node) && is_missing("apiVersion") && self.root.get("apiProfile").is_none() {
            report("a resource has no `apiVersion`", node, "this resource needs one, or the template an `apiProfile`");
        }
        if let Some(existing) = node.get("existing") {
            self.needs_symbolic("`existing`", existing, faults);
        }
        if is_existing(node) && !is_extensible(node) {
            for member in ["location", "tags", "properties", "sku", "kind"].iter().filter_map(|key| node.get(key)) {
                report(
                    "an `existing` resource is only read, so it cannot set this",
                    member,
                    "remove this, or `existing`",
                );
            }
        }
        if let Some(copy) = node.get("copy").filter(|copy| shape::COPY.check(copy, faults) && is_inline) {
            report(
                "a resource written inside another cannot have `copy`",
                copy,
                "move it to the top level, with its full type and name",
            );
        }
        for (index, entry) in node.items_of("dependsOn").iter().enumerate() {
            if matches!(entry.leaf(), Some(Value::Null)) || entry.as_str() == Some("") {
                let removal =
                    node.get("dependsOn").filter(|_| !is_inline).and_then(|list| edits::remove_item(list, index));
                let fault =
                    structure("a `dependsOn` entry is empty", &entry.span, "name a resource, or remove the entry");
                faults
                    .add(Stage::Structure, fault.with_fixes(removal.map(|edits| Fix::new("Remove the entry", edits))));
            } else if entry.leaf().is_none() {
                faults.add(
                    Stage::Reading,
                    structure("a `dependsOn` entry must be a string", &entry.opening(), "this is not one"),
                );
            }
        }
        match node.get("resources") {
            Some(children) if self.is_symbolic && (children.items().len() + children.members().len()) > 0 => {
                report(
                    "with symbolic names, resources cannot be written inside others",
                    children,
                    "move these to the top level",
                );
            }
            children => {
                children.map_or(&[][..], Node::items).iter().for_each(|child| self.check_resource(child, true, faults))
            }
        }
    }
}
