//! The releases of the azurerm provider in a row, each with how the configuration fares.

use base::source::Span;
use base::wording::{listed, quoted};
use lang_terraform::model::{Chooser, Provider, Releases};
use lang_terraform::provider::Version;
use lang_terraform::provider::releases::{FIRST_FOR_HCL2, PROFILE_RELEASE};
use serde::Serialize;
use tsify::Tsify;

use super::tone::Tone;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Strip {
    /// Which release is rehearsed, and what chose it.
    pub summary: String,
    /// Whether the options chose it, so that the choice can be taken back.
    pub is_tried_out: bool,
    /// The first constraint.
    pub pin: Option<Span>,
    pub ranges: Vec<StripRange>,
    /// The index of the range to explain first: the selected one, or else the newest that fails in a way of its own.
    pub explained: usize,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StripRange {
    /// `1.20`, or `1.21–1.44`.
    pub title: String,
    /// The release that stands for it.
    pub version: String,
    /// The api-version that it deploys with; or that it has no such resource, or needs another Terraform.
    pub sends: String,
    pub tone: Tone,
    /// A sentence on how it fares, and why.
    pub outcome: String,
    pub is_selected: bool,
    /// Only if there is a constraint.
    pub is_admitted: bool,
    /// It needs a Terraform that does not read this configuration.
    pub is_out_of_reach: bool,
}

impl Strip {
    pub fn new(provider: &Provider) -> Strip {
        let constraints = listed(provider.constraints.iter().map(|(text, _)| quoted(text)));
        let pins = || provider.constraints.iter().filter_map(|(text, _)| Version::parse(text.trim_start_matches('=')));
        let summary = match (provider.version, provider.chosen_by) {
            (Some(version), Chooser::Options) => format!("Trying {version}"),
            (Some(version), Chooser::LockFile) => format!("{version}, as the lock file says"),
            (Some(version), _) if pins().any(|pin| pin == version) => format!("{version}, as pinned"),
            (Some(version), _) => format!("{}, the newest that {constraints} admits", version.short()),
            (None, _) if provider.constraints.is_empty() => {
                "Not pinned: each `terraform init` may take another release".to_owned()
            }
            (None, _) => format!("No release meets {constraints}"),
        };
        let selected =
            provider.version.and_then(|version| provider.ranges.iter().rposition(|range| range.first <= version));
        let range = |(index, releases): (usize, &Releases)| {
            let (tone, outcome) = outcome(releases);
            StripRange {
                title: releases.title("–"),
                version: nearest_to_the_break(releases).to_string(),
                sends: match releases.api_versions.as_slice() {
                    [] => "no resource".to_owned(),
                    _ if !releases.is_usable && releases.error.is_none() => "other Terraform".to_owned(),
                    versions => versions.join(", "),
                },
                tone,
                outcome,
                is_selected: selected == Some(index),
                is_admitted: releases.is_admitted && !provider.constraints.is_empty(),
                is_out_of_reach: !releases.is_usable,
            }
        };
        let failing =
            provider.ranges.iter().rposition(|range| range.is_usable && range.is_own_error && !range.is_too_early());
        let newest = provider.ranges.iter().rposition(|range| range.is_usable);
        Strip {
            summary,
            explained: selected.or(failing).or(newest).unwrap_or_default(),
            is_tried_out: provider.chosen_by == Chooser::Options,
            pin: provider.constraints.first().map(|(_, span)| span.clone()),
            ranges: provider.ranges.iter().enumerate().map(range).collect(),
        }
    }
}

fn outcome(releases: &Releases) -> (Tone, String) {
    let name = format!("azurerm {}", releases.title(" to "));
    let sending = match releases.api_versions.as_slice() {
        [] => name.clone(),
        versions => format!("{name} sends api-version {}, and", listed(versions.iter().map(quoted))),
    };
    let other_terraform = if releases.first < FIRST_FOR_HCL2 { "0.11 or older" } else { "0.12 or newer" };
    let names_version = |message: &str| releases.api_versions.iter().any(|sent| message.contains(sent));
    match &releases.error {
        Some(error) if releases.is_own_error && names_version(&error.message) => {
            (Tone::Error, format!("{name} fails: {}", error.message))
        }
        Some(error) if releases.is_own_error => (Tone::Error, format!("{sending} fails: {}", error.message)),
        Some(error) => (Tone::Error, format!("{name} fails as every release does: {}", error.message)),
        None if !releases.is_usable => (
            Tone::Unknown,
            format!("{name} needs Terraform {other_terraform}, which this configuration is not written for"),
        ),
        None if releases.passes => (Tone::Pass, format!("{sending} passes validation")),
        None => (Tone::Unknown, format!("{sending} cannot be judged from these files")),
    }
}

/// People compare 1.19 with 1.20, and not 0.3.
fn nearest_to_the_break(releases: &Releases) -> Version {
    if releases.last < PROFILE_RELEASE { releases.last } else { releases.first }
}
