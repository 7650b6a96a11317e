//! Complete mode deletes whatever else is in the resource group, and no plan shows it.

use base::budget::Budget;
use base::diagnostic::{Diagnostic, Fix, Severity};
use base::source::Span;
use base::value::Text;
use base::wording::{listed, quoted};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use template::model::{Deployment, Resource};

use super::Sent;
use crate::arguments::Arguments;
use crate::codes;

/// Of what would be deleted, a warning names this many.
const MOST_NAMED: usize = 5;

/// Something that is directly in a resource group.
#[derive(Clone)]
pub struct Resident {
    group: Text,
    title: String,
    name: Text,
    span: Span,
}

impl Resident {
    /// Of a resource that Terraform makes.
    pub fn of(arguments: &Arguments) -> Option<Resident> {
        // A child, such as a subnet, names its parent and has no location. It goes only if its parent does.
        let names_parent =
            |name: &str| name != "resource_group_name" && (name.ends_with("_name") || name.ends_with("_id"));
        let is_child = arguments.get("location").is_none() && arguments.names().any(names_parent);
        let group = match (arguments.resource_type(), arguments.text("parent_id").map(|id| id.segments()).as_deref()) {
            _ if !arguments.is_managed() => return None,
            ("azapi_resource", Some([.., kind, group])) if kind.is("resourceGroups") => group.clone(),
            (kind, _) if (kind.starts_with("azurerm_") || kind.starts_with("azurestack_")) && !is_child => {
                arguments.text("resource_group_name")?
            }
            _ => return None,
        };
        let span = arguments.block.name_span().clone();
        Some(Resident { group, title: quoted(&arguments.address), name: arguments.text("name")?, span })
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

/// What is in each group that gets a Complete deployment. Of the templates' resources with one name, the first counts.
fn occupants(deployments: &[Sent], residents: &[Resident]) -> FxHashMap<String, IndexMap<String, Resident>> {
    let mut groups: FxHashMap<String, IndexMap<String, Resident>> = FxHashMap::default();
    let completed = deployments.iter().filter(|sent| sent.complete_mode.is_some());
    groups.extend(completed.filter_map(|sent| Some((sent.group.as_ref()?.key(), IndexMap::new()))));
    for resident in residents {
        if let Some(group) = groups.get_mut(&resident.group.key()) {
            group.entry(resident.title.clone()).or_insert_with(|| resident.clone());
        }
    }
    for sent in deployments {
        let Some((name, group)) = sent.group.as_ref().and_then(|name| Some((name, groups.get_mut(&name.key())?)))
        else {
            continue;
        };
        for resource in top_level(&sent.deployment) {
            group.entry(resource.name.key()).or_insert_with(|| Resident {
                group: name.clone(),
                title: format!("{} of {}", quoted(&resource.name), quoted(&sent.address)),
                name: resource.name.clone(),
                span: resource.name_span().clone(),
            });
        }
    }
    groups
}

pub fn warn_of_complete_mode(deployments: &mut [Sent], residents: &[Resident], budget: &Budget) {
    let groups = occupants(deployments, residents);
    let warning = |sent: &Sent| {
        let (mode, group) = sent.complete_mode.as_ref().zip(sent.group.as_ref())?;
        let is_lost = |occupant: &&Resident| !may_declare(&sent.deployment, &occupant.name);
        let is_affordable = |_: &&Resident| budget.spend(4 * (1 + sent.deployment.resources.len()), mode).is_ok();
        let others = groups.get(&group.key())?.values().take_while(is_affordable);
        let lost: Vec<&Resident> = others.filter(is_lost).take(MOST_NAMED + 1).collect();
        if lost.is_empty() {
            return None;
        }
        let titles = lost.iter().take(MOST_NAMED).map(|occupant| occupant.title.as_str());
        let titles = titles.chain((lost.len() > MOST_NAMED).then_some("more"));
        let proviso = if sent.deployment.template.is_none() { ", unless its template declares the same" } else { "" };
        let message =
            format!("Complete mode would delete {} from the group {}{proviso}", listed(titles), quoted(group));
        let warning = Diagnostic::warning(codes::COMPLETE_MODE_DELETES, message)
            .with_label(mode, "this deletes whatever in the group is not in the template")
            .with_note("`terraform plan` does not show the deletion. The next plan finds the resource gone, and makes it again, empty.")
            .with_resource(&sent.address)
            .with_fixes([Fix::replace("Use Incremental mode", mode, "\"Incremental\"")]);
        let label = |warning: Diagnostic, lost: &&Resident| warning.with_label(&lost.span, "this is in that group");
        Some(lost.iter().take(4).fold(warning, label))
    };
    for sent in deployments {
        let warning = warning(sent);
        sent.severity = sent.severity.or(warning.as_ref().map(|_| Severity::Warning));
        sent.diagnostics.extend(warning);
    }
}
