//! The members that Azure's reader allows in each part of a template, in any letter case.

use super::codes;
use super::expression::is_expression;
use super::faults::{Faults, Stage};
use super::template::structure;
use crate::diagnostic::{Diagnostic, Fix};
use crate::syntax::{Content, Member, Node, edits, json};
use crate::value::{Kind, Value};
use crate::wording::{closest, listed, quoted};

/// Of one object. More than these mean that it is something else altogether.
const MOST_UNKNOWN_MEMBERS: usize = 50;

type Names = &'static [&'static str];

pub struct Shape {
    what: &'static str,
    required: Names,
    /// Members that must be objects, arrays, and neither.
    objects: Names,
    arrays: Names,
    scalars: Names,
    others: Names,
    /// Whether it may have those that declare a type.
    is_typed: bool,
    stage: Stage,
}

const NONE: Shape = Shape {
    what: "",
    required: &[],
    objects: &[],
    arrays: &[],
    scalars: &[],
    others: &[],
    is_typed: false,
    stage: Stage::Reading,
};

pub const TEMPLATE: Shape = Shape {
    what: "a template",
    objects: &[
        "parameters",
        "variables",
        "outputs",
        "metadata",
        "definitions",
        "imports",
        "extensions",
        "asserts",
        "externalInputDefinitions",
    ],
    arrays: &["functions"],
    scalars: &["$schema", "contentVersion", "languageVersion", "apiProfile"],
    others: &["resources"],
    ..NONE
};

pub const RESOURCE: Shape = Shape {
    what: "a resource",
    required: &["type"],
    objects: &["copy"],
    arrays: &["dependsOn"],
    scalars: &[
        "type",
        "name",
        "apiVersion",
        "location",
        "kind",
        "id",
        "scope",
        "resourceGroup",
        "subscriptionId",
        "managedBy",
    ],
    others: &[
        "properties",
        "tags",
        "condition",
        "sku",
        "identity",
        "resources",
        "comments",
        "metadata",
        "plan",
        "zones",
        "existing",
        "extendedLocation",
        "scale",
        "placement",
        "managedByExtended",
        "import",
        "extension",
        "asserts",
        "@options",
    ],
    ..NONE
};

pub const COPY: Shape = Shape {
    what: "a resource's `copy`",
    required: &["name", "count"],
    scalars: &["name", "count", "mode", "batchSize"],
    ..NONE
};

const TYPE_MEMBERS: Names = &[
    "metadata",
    "minValue",
    "maxValue",
    "minLength",
    "maxLength",
    "$ref",
    "nullable",
    "properties",
    "items",
    "additionalProperties",
    "discriminator",
    "validate",
];

pub const PARAMETER: Shape = Shape {
    what: "a parameter",
    arrays: &["allowedValues", "prefixItems"],
    others: &["type", "defaultValue", "value"],
    is_typed: true,
    ..NONE
};

pub const OUTPUT: Shape =
    Shape { what: "an output", objects: &["copy"], others: &["type", "value", "condition"], ..PARAMETER };

/// These are read once they are evaluated.
pub const EVALUATED: [(&str, Shape); 3] = [
    (
        "sku",
        Shape {
            what: "a `sku`",
            scalars: &["name", "tier", "size", "family", "model", "capacity"],
            stage: Stage::Resources,
            ..NONE
        },
    ),
    (
        "plan",
        Shape {
            what: "a `plan`",
            required: &["name"],
            scalars: &["name", "publisher", "product", "promotionCode", "version"],
            stage: Stage::Resources,
            ..NONE
        },
    ),
    (
        "identity",
        Shape {
            what: "an `identity`",
            required: &["type"],
            others: &["type", "userAssignedIdentities", "principalId", "tenantId", "identityIds", "delegatedResources"],
            stage: Stage::Resources,
            ..NONE
        },
    ),
];

impl Shape {
    /// Whether the node is an object, so that its members can be looked at.
    pub fn check(&self, node: &Node, faults: &Faults) -> bool {
        self.check_with(node, |fault| faults.add(self.stage, fault))
    }

    pub fn check_with(&self, node: &Node, report: impl Fn(Diagnostic)) -> bool {
        let is_open = |node: &Node| node.leaf().is_some_and(|value| !value.is_known());
        if !node.is_object() {
            if !is_open(node) {
                report(structure(format!("{} must be an object", self.what), &node.opening(), "this is not one"));
            }
            return false;
        }
        let mut unknown = 0;
        for member in node.members() {
            let is_in = |names: Names| names.iter().any(|name| name.eq_ignore_ascii_case(&member.key));
            let (wanted, fits) = match &member.value.content {
                content if is_in(self.scalars) => ("a single value", matches!(content, Content::Leaf(_))),
                _ if is_in(self.others) || (self.is_typed && is_in(TYPE_MEMBERS)) => continue,
                _ if is_in(self.arrays) => ("an array, written out", member.value.is_array()),
                _ if is_in(self.objects) => ("an object, written out", member.value.is_object()),
                _ => {
                    unknown += 1;
                    if unknown <= MOST_UNKNOWN_MEMBERS {
                        report(self.unknown_member(node, member));
                    }
                    continue;
                }
            };
            if !fits && !is_open(&member.value) && !matches!(member.value.leaf(), Some(Value::Null)) {
                report(structure(
                    format!("{} must be {wanted}", quoted(&member.key)),
                    &member.value.opening(),
                    if member.value.as_str().is_some_and(is_expression) {
                        "its parts can be expressions, but the whole cannot"
                    } else {
                        "this is not"
                    },
                ));
            }
        }
        for key in self.required.iter().filter(|key| node.get(key).is_none()) {
            report(structure(format!("{} needs `{key}`", self.what), &node.opening(), "this one has none"));
        }
        true
    }

    fn unknown_member(&self, node: &Node, member: &Member) -> Diagnostic {
        let typed = if self.is_typed { TYPE_MEMBERS } else { &[] };
        let names = || [self.scalars, self.others, typed, self.arrays, self.objects].into_iter().flatten().copied();
        let meant = closest(&member.key, names()).filter(|name| node.member(name).is_none());
        let is_resource = self.what == RESOURCE.what;
        let otherwise = match is_resource {
            true => "a resource's own settings go inside `properties`".to_owned(),
            false => format!("it can have {}", listed(names().map(quoted))),
        };
        let fault = Diagnostic::error(
            codes::TEMPLATE_STRUCTURE,
            format!("{} has no member {}", self.what, quoted(&member.key)),
        )
        .with_slip(&member.key_span, meant, &otherwise, |meant| {
            (member.key_span != node.span).then(|| json::spell(meant))
        });
        let Some(removal) = edits::remove_member(node, &member.key).filter(|_| meant.is_none()) else { return fault };
        let addition =
            node.get("properties").filter(|properties| is_resource && properties.member(&member.key).is_none());
        let addition =
            addition.and_then(|properties| edits::add_member(properties, &member.key, member.value.span.text()));
        fault
            .with_fixes(
                addition.map(|addition| Fix::new("Move it into `properties`", [addition, removal.clone()].concat())),
            )
            .with_fixes([Fix::new("Remove it", removal)])
    }
}

pub fn check_tags(tags: &Node, report: impl Fn(Diagnostic)) {
    if tags.is_array() || tags.leaf().is_some_and(|value| !value.may_be(Kind::Object)) {
        report(structure("`tags` must be an object", &tags.opening(), "this is not one"));
    }
    for tag in tags.members().iter().filter(|tag| tag.value.leaf().is_none()) {
        report(structure(
            format!("the tag {} must be text", quoted(&tag.key)),
            &tag.value.opening(),
            "turn this into text with `string()`",
        ));
    }
}
