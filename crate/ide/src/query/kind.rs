//! What a pasted text is, so that the page can offer it a tab of its own.

use base::source::{Source, Span};
use fabric::root_name;
use lang_terraform::files::Role;
use serde::Serialize;
use tsify::Tsify;

use crate::recognise::{Recognised, recognise};

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FileKind {
    /// With its article: "a parameter file".
    pub noun: &'static str,
    pub usual_name: &'static str,
    /// False for a piece that may as well belong inside a file.
    pub is_whole: bool,
}

const APPLICATION_PARAMETERS: &str = "Application";

/// Root elements, the noun, and the usual name. A piece cut from a manifest is known by its outermost element too.
const MANIFESTS: [(&[&str], &str, &str); 5] = [
    (&["ApplicationManifest", "DefaultServices", "Service"], "an application manifest", "ApplicationManifest.xml"),
    (&["ServiceManifest", "ServiceTypes"], "a service manifest", "ServiceManifest.xml"),
    (&["ClusterManifest", "NodeTypes", "NodeType", "Infrastructure"], "a cluster manifest", "ClusterManifest.xml"),
    (&["StartupServicesManifest"], "a startup services manifest", "StartupServices.xml"),
    (&[APPLICATION_PARAMETERS], "an application parameter file", "Parameters.xml"),
];

/// None for a text that Rehearse does not read.
pub fn kind(text: &str) -> Option<FileKind> {
    let (noun, usual_name, is_whole) = match recognise(&Source::open("", text)) {
        Recognised::Template(file) => ("an ARM template", "template.json", !file.is_fragment),
        Recognised::Parameters(_) => ("a parameter file", "parameters.json", text.contains("$schema")),
        Recognised::ClusterConfig(_) => ("a cluster configuration", "ClusterConfig.json", false),
        Recognised::AzureError(_) => ("an error from Azure", "error.txt", false),
        Recognised::Terraform(Role::Configuration, _) => ("Terraform", "main.tf", false),
        Recognised::Terraform(Role::Values, _) => ("values for Terraform", "terraform.tfvars", false),
        Recognised::Terraform(Role::Lock, _) => ("a Terraform lock file", ".terraform.lock.hcl", false),
        Recognised::Xml(content) => {
            let root = root_name(&content).unwrap_or_default();
            match MANIFESTS.iter().find(|(roots, ..)| roots.contains(&root.as_str())) {
                Some(&(roots, noun, name)) => (noun, name, roots[0] == root),
                None => ("a piece of a manifest", "Manifest.xml", false),
            }
        }
        Recognised::Empty | Recognised::Other { .. } => return None,
    };
    Some(FileKind { noun, usual_name, is_whole })
}

pub fn is_application_parameters(content: &Span) -> bool {
    root_name(content).is_some_and(|root| root == APPLICATION_PARAMETERS)
}
