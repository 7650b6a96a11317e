//! The members of each part of a template.

use super::shape::Form::{self, *};
use super::shape::Shape;
use crate::stages::Stage;

const NONE: Shape =
    Shape { what: "", required: &[], members: &[], is_typed: false, is_open: false, stage: Stage::Reading };
/// For what is read once it is evaluated.
const LATER: Shape = Shape { stage: Stage::Resources, ..NONE };

pub const TEMPLATE: Shape = Shape {
    what: "a template",
    members: &[
        (Single, &["$schema", "contentVersion", "languageVersion", "apiProfile"]),
        (Any, &["resources"]),
        (Array, &["functions"]),
        (Object, &["parameters", "variables", "outputs", "metadata", "definitions"]),
        (Object, &["imports", "extensions", "asserts", "externalInputDefinitions"]),
    ],
    ..NONE
};

pub const RESOURCE: Shape = Shape {
    what: "a resource",
    required: &["type"],
    members: &[
        (Single, &["type", "name", "apiVersion", "location", "kind", "id", "scope", "resourceGroup"]),
        (Any, &["properties", "tags", "condition", "sku", "identity", "resources", "metadata", "plan", "zones"]),
        (Array, &["dependsOn"]),
        (Part, &["copy"]),
        (Single, &["subscriptionId", "managedBy", "comments", "import", "extension", "method"]),
        (Boolean, &["existing"]),
        (Any, &["extendedLocation", "scale", "placement", "managedByExtended", "@options"]),
        (Object, &["asserts"]),
    ],
    ..NONE
};

pub const COPY: Shape = Shape {
    what: "a resource's `copy`",
    required: &["name", "count"],
    members: &[(Name, &["name"]), (Single, &["count", "mode", "batchSize"])],
    ..NONE
};

pub const VARIABLE_COPY: Shape = Shape {
    what: "a loop of variables",
    required: &["name", "count", "input"],
    members: &[(Name, &["name"]), (Filled, &["count", "input"])],
    is_open: true,
    stage: Stage::Structure,
    ..NONE
};

pub const OUTPUT_COPY: Shape = Shape { what: "an output's `copy`", members: &[(Filled, &["count", "input"])], ..NONE };

pub(super) const TYPE_MEMBERS: &[(Form, &[&str])] = &[
    (Any, &["type", "metadata", "$ref", "items", "additionalProperties", "validate"]),
    (Integer, &["minValue", "maxValue", "minLength", "maxLength"]),
    (Boolean, &["nullable"]),
    (Object, &["properties"]),
    (Array, &["prefixItems"]),
    (List, &["allowedValues"]),
    (Part, &["discriminator"]),
];

pub const TYPE: Shape = Shape { what: "a type", is_typed: true, ..NONE };

pub const DISCRIMINATOR: Shape = Shape {
    what: "a `discriminator`",
    required: &["propertyName", "mapping"],
    members: &[(Name, &["propertyName"]), (Object, &["mapping"])],
    ..NONE
};

pub const PARAMETER: Shape = Shape { what: "a parameter", members: &[(Any, &["defaultValue", "value"])], ..TYPE };

pub const OUTPUT: Shape =
    Shape { what: "an output", members: &[(Any, &["value", "condition"]), (Part, &["copy"])], ..TYPE };

pub const NAMESPACE: Shape = Shape {
    what: "an item of `functions`",
    required: &["namespace", "members"],
    members: &[(Name, &["namespace"]), (Part, &["members"])],
    ..NONE
};

pub const FUNCTION: Shape =
    Shape { what: "a function", members: &[(Array, &["parameters"]), (Any, &["output", "metadata"])], ..NONE };

pub const FUNCTION_PARAMETER: Shape =
    Shape { what: "a function's parameter", required: &["name"], members: &[(Name, &["name"])], ..TYPE };

pub const FUNCTION_OUTPUT: Shape = Shape { what: "a function's `output`", members: &[(Any, &["value"])], ..TYPE };

pub const EVALUATION_OPTIONS: Shape = Shape {
    what: "`expressionEvaluationOptions`",
    required: &["scope"],
    members: &[(Single, &["scope"])],
    is_open: true,
    ..LATER
};

pub const SECRET_REFERENCE: Shape = Shape {
    what: "a `reference` to a secret",
    required: &["keyVault", "secretName"],
    members: &[(Any, &["keyVault"]), (Name, &["secretName"]), (Single, &["secretVersion"])],
    is_open: true,
    ..NONE
};

pub const KEY_VAULT: Shape =
    Shape { what: "a `keyVault`", required: &["id"], members: &[(Name, &["id"])], is_open: true, ..NONE };

const IDENTITY_TYPES: &[&str] = &["SystemAssigned", "UserAssigned", "None", "NotSpecified", "Actor"];

/// By the resource's member. Those that are open keep gaining members.
pub const EVALUATED: [(&str, Shape); 6] = [
    (
        "sku",
        Shape {
            what: "a `sku`",
            members: &[(Single, &["name", "tier", "size", "family", "model"]), (SmallInteger, &["capacity"])],
            ..LATER
        },
    ),
    (
        "plan",
        Shape {
            what: "a `plan`",
            required: &["name"],
            members: &[(Single, &["name", "publisher", "product", "promotionCode", "version"])],
            ..LATER
        },
    ),
    (
        "identity",
        Shape {
            what: "an `identity`",
            required: &["type"],
            members: &[
                (Words(IDENTITY_TYPES), &["type"]),
                (Object, &["userAssignedIdentities", "delegatedResources"]),
                (Single, &["principalId", "tenantId"]),
                (Array, &["identityIds"]),
            ],
            ..LATER
        },
    ),
    (
        "extendedLocation",
        Shape { what: "an `extendedLocation`", required: &["type"], members: &[(Single, &["type", "name"])], ..LATER },
    ),
    (
        "scale",
        Shape {
            what: "a `scale`",
            required: &["capacity"],
            members: &[(SmallInteger, &["capacity", "minimum", "maximum"])],
            is_open: true,
            ..LATER
        },
    ),
    ("placement", Shape { what: "a `placement`", is_open: true, ..LATER }),
];
