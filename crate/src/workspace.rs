//! What a caller hands in.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};
use tsify::Tsify;

use crate::value::Value;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct Workspace {
    #[tsify(type = "WorkspaceFile[]")]
    pub files: Vec<File>,
    #[serde(default, deserialize_with = "default_if_undefined")]
    pub options: Options,
}

/// A file's kind is told from its content; its name serves paths and pairing.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[tsify(rename = "WorkspaceFile")]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// Judge the files as a whole request, as Azure would: a missing parameter is then an error, not an unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strict: Option<bool>,
    /// The api-version that the deployment is sent with. Default 2022-09-01.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_version: Option<String>,
    /// The version of Terraform's azurerm provider; it overrides what the files say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider_version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<Context>,
    /// Which parameter file applies when there are several. A single one applies unasked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter_file: Option<String>,
    /// Parameter values by name; they win over files.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, Value>", optional)]
    pub parameters: Option<IndexMap<String, Value>>,
    /// The names of Service Fabric nodes that are down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub down_nodes: Option<Vec<String>>,
    /// Default true. False leaves `body`, `parameters`, `variables` and `outputs` out of the report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<bool>,
}

/// Where and when the deployment runs. What is left out is assumed; `now` and `seed` are then unknown.
#[derive(Clone, Debug, Default, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tenant_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub management_group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deployment_name: Option<String>,
    /// The time that `utcNow()` gives, in ISO 8601.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
    /// Any text; it fixes what `newGuid()` gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
}

fn default_if_undefined<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Options, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
