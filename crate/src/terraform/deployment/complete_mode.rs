//! Complete mode deletes whatever else is in the resource group, and no plan shows it.

use super::Sent;
use crate::arm::model::{Deployment, Resource};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Fix, Severity};
use crate::source::Span;
use crate::terraform::codes;
use crate::terraform::run::Arguments;
use crate::value::Text;
use crate::wording::{listed, quoted};

/// Something that Terraform makes directly in a resource group.
pub struct Resident {
    title: String,
    group: Text,
    name: Text,
    span: Span,
}

impl Resident {
    pub fn of(arguments: &Arguments) -> Option<Resident> {
        // A child, such as a subnet, names its parent and has no location. It goes only if its parent does.
        let names_parent =
            |name: &str| name != "resource_group_name" && (name.ends_with("_name") || name.ends_with("_id"));
        let is_child = arguments.get("location").is_none() && arguments.names().any(names_parent);
        let group = match (arguments.resource_type(), arguments.text("parent_id").map(|id| id.segments()).as_deref()) {
            _ if !arguments.is_managed() => return None,
            ("azapi_resource", Some([.., kind, group])) if kind.is("resourceGroups") => group.clone(),
            (kind, _) if kind.starts_with("azurerm_") && !is_child => arguments.text("resource_group_name")?,
            _ => return None,
        };
        let span = arguments.block.name_span().clone();
        Some(Resident { title: quoted(&arguments.address), group, name: arguments.text("name")?, span })
    }
}

fn top_level(deployment: &Deployment) -> impl Iterator<Item = &Resource> {
    let is_top = |resource: &&Resource| resource.resource_type.matches('/').count() == 1 && !resource.is_deployment();
    deployment.resources.iter().filter(|resource| !resource.is_skipped() && !resource.is_existing).filter(is_top)
}

/// Whether the template, or one nested in it, may hold a resource of this name.
fn may_declare(deployment: &Deployment, name: &Text) -> bool {
    let holds = |resource: &Resource| {
        resource.name.may_be_same_name(name) || resource.nested.as_ref().is_some_and(|nested| may_declare(nested, name))
    };
    deployment.resources.iter().any(|resource| !resource.is_skipped() && holds(resource))
}

pub fn warn_of_complete_mode(deployments: &mut [Sent], residents: &[Resident], budget: &Budget) {
    for index in 0..deployments.len() {
        let sent = &deployments[index];
        let Some((mode, group)) = sent.complete_mode.as_ref().zip(sent.group.as_ref()) else { continue };
        if budget.spend(64 * (residents.len() + deployments.len()), mode).is_err() {
            return;
        }
        let key = group.key();
        let own = residents.iter().filter(|resident| resident.group.key() == key);
        let others = deployments.iter().filter(|other| {
            other.address != sent.address && other.group.as_ref().is_some_and(|group| group.key() == key)
        });
        let deployed = others.flat_map(|other| {
            top_level(&other.deployment).map(|resource| {
                (
                    format!("{} of {}", quoted(&resource.name), quoted(&other.address)),
                    &resource.name,
                    resource.name_span(),
                )
            })
        });
        let is_lost = |name: &Text| {
            budget.spend(64 * (1 + sent.deployment.resources.len()), mode).is_ok()
                && !may_declare(&sent.deployment, name)
        };
        let lost: Vec<_> = own
            .map(|resident| (resident.title.clone(), &resident.name, &resident.span))
            .chain(deployed)
            .filter(|(_, name, _)| is_lost(name))
            .collect();
        if lost.is_empty() {
            continue;
        }
        let proviso = if sent.deployment.authoring.is_none() { ", unless its template declares the same" } else { "" };
        let message = format!(
            "Complete mode would delete {} from the group {}{proviso}",
            listed(lost.iter().map(|(title, ..)| title.clone())),
            quoted(group)
        );
        let warning = Diagnostic::warning(codes::COMPLETE_MODE_DELETES, message)
            .with_label(mode, "this deletes whatever in the group is not in the template")
            .with_note("`terraform plan` does not show the deletion. The next plan finds the resource gone, and makes it again, empty.")
            .with_resource(&sent.address)
            .with_fixes([Fix::replace("Use Incremental mode", mode, "\"Incremental\"")]);
        let warning =
            lost.iter().take(4).fold(warning, |warning, (.., span)| warning.with_label(span, "this is in that group"));
        let sent = &mut deployments[index];
        sent.severity = sent.severity.or(Some(Severity::Warning));
        sent.diagnostics.push(warning);
    }
}
