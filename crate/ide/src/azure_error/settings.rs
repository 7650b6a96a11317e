//! The settings that an error gives away: the deploy api-version, the resource group and the subscription.

use base::diagnostic::{Diagnostic, Fix};
use base::sorting::Sorting;
use base::wording::quoted;
use base::workspace::{Context, Options};
use lang_terraform::provider::releases::{self, Sender};
use template::context::starts_with_day;
use template::model::Deployment;
use template::scope::Scope;

use super::matching::{self, Cause};
use super::{PastedError, signs};
use crate::nesting::{all_deployments, all_resources};

/// Each is a whole analysis.
const MOST_TRIALS: usize = 6;

/// What the files give as they are, and the way to try other settings.
#[derive(Clone, Copy)]
pub struct Rehearsal<'a> {
    pub deployments: &'a [Deployment],
    pub is_terraform: bool,
    pub options: &'a Options,
    pub with_options: &'a dyn Fn(&Options) -> Findings,
}

type Findings = (Vec<Deployment>, Vec<Diagnostic>);

/// The fewest of the error's settings with which the files explain it better than by `present`.
pub fn that_explain(
    error: &PastedError,
    present: Option<&Cause>,
    rehearsal: Rehearsal,
    trials: &mut usize,
) -> Option<Fix> {
    let Rehearsal { deployments, is_terraform, options, with_options } = rehearsal;
    if deployments.is_empty() || present.is_some_and(|cause| cause.is_sure) || signs::readings(error).is_empty() {
        return None;
    }
    let version = api_version(error, deployments, is_terraform);
    // Under Terraform, the files name the group and the provider's release decides the api-version.
    let group = group(error, deployments, options).filter(|_| !is_terraform);
    let both = version.as_ref().zip(group.as_ref()).map(|(version, group)| {
        let options = changed_by(group, version.options.clone().unwrap_or_default());
        Fix::set_options("Use its api-version and its resource group", options)
    });
    [version, group, both].into_iter().flatten().take(MOST_TRIALS - *trials).find(|fix| {
        *trials += 1;
        let (deployments, diagnostics) = with_options(&changed_by(fix, options.clone()));
        matching::cause(error, &deployments, &diagnostics).is_some_and(|cause| cause.is_sure || present.is_none())
    })
}

fn changed_by(fix: &Fix, present: Options) -> Options {
    let changed = fix.options.clone().unwrap_or_default();
    Options {
        api_version: changed.api_version.or(present.api_version),
        provider_version: changed.provider_version.or(present.provider_version),
        context: changed.context.or(present.context),
        ..present
    }
}

fn api_version(error: &PastedError, deployments: &[Deployment], is_terraform: bool) -> Option<Fix> {
    let in_address = || {
        let addresses = error.words.iter().filter(|word| word.to_ascii_lowercase().contains("/deployments/"));
        addresses.filter_map(|address| address.split_once("api-version=")?.1.get(..10)).next()
    };
    let version = error
        .between("api-version", "used to deploy")
        .or(error.between("API version", "was supplied"))
        .or_else(in_address)?;

    // That of a nested deployment stands in the template.
    let is_in_use = all_deployments(deployments).iter().any(|own| own.api_version.as_deref() == Some(version));
    if is_in_use || !starts_with_day(version) {
        return None;
    }
    if !is_terraform {
        let options = Options { api_version: Some(version.to_owned()), ..Options::default() };
        return Some(Fix::set_options(format!("Deploy with {}, as the error says", quoted(version)), options));
    }
    let release = releases::known().filter(|&release| Sender::Legacy.api_version(release) == Some(version)).max()?;
    let options = Options { provider_version: Some(release.to_string()), ..Options::default() };
    Some(Fix::set_options(format!("Try azurerm {release}, which sends {} as the error says", quoted(version)), options))
}

fn group(error: &PastedError, deployments: &[Deployment], options: &Options) -> Option<Fix> {
    let own = |deployment: &Deployment| deployment.template.as_ref().map(|template| template.scope.clone());
    let scopes: Vec<Scope> =
        deployments.iter().filter_map(own).filter(|scope| matches!(scope, Scope::Group { .. })).collect();
    let targets = all_resources(deployments).into_iter().filter_map(|resource| resource.target.as_ref());
    let is_in_use = |wanted: &str| {
        scopes.iter().chain(targets.clone()).any(|scope| matches!(scope, Scope::Group { name, .. } if name.is(wanted)))
    };

    let after = |id: &[&'_ str], key: &str| {
        id.windows(2).find(|pair| pair[0].eq_ignore_ascii_case(key)).map(|pair| pair[1].to_owned())
    };
    // An id that a wrapped line has cut short lacks what follows the group. A deployment's is the surest.
    let mut ids: Vec<Vec<&str>> =
        error.ids().filter(|id| after(id, "resourceGroups").is_some() && after(id, "providers").is_some()).collect();
    ids.order_by_key(|id| after(id, "deployments").is_some());
    let (subscription, name) = match ids.last() {
        Some(id) => (after(id, "subscriptions"), after(id, "resourceGroups")?),
        None => {
            let name = error.quoted_after("resource group")?;
            (None, error.words.iter().find(|word| word.eq_ignore_ascii_case(name))?.clone())
        }
    };
    let present = options.context.clone().unwrap_or_default();
    let subscription = subscription.filter(|id| uuid::Uuid::try_parse(id).is_ok());
    let addition = if subscription.is_some() { ", and its subscription" } else { "" };
    let title = format!("Use its resource group, {}{addition}", quoted(&name));
    let is_new = !scopes.is_empty() && !is_in_use(&name);
    let subscription_id = subscription.or(present.subscription_id);
    let context = Context { resource_group: Some(name), subscription_id, ..present };
    is_new.then(|| Fix::set_options(title, Options { context: Some(context), ..Options::default() }))
}
