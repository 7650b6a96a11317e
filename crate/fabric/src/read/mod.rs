//! Gathers one cluster and its services from all the kinds of file that describe them.

mod assumed;
mod config;
mod deployed;
mod hardware;
mod letter_case;
mod manifests;
mod parameters;
mod scale_sets;
mod services;
mod settings;
mod templates;
mod xml_cluster;
mod xml_services;

use std::ops::RangeInclusive;

use base::budget::Budget;
use base::diagnostic::Diagnostic;
use base::source::Span;
use base::wording::quoted;
use base::workspace::{AssumedCluster, Options};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use self::hardware::Hardware;
use crate::codes;
use crate::inputs::Inputs;
use crate::model::{Cluster, Written};
pub use config::is_config;
pub use deployed::resources_in;
pub use manifests::root_name;

/// What all of the reading draws on.
#[derive(Clone, Copy)]
struct Context<'a> {
    inputs: &'a Inputs,
    options: &'a Options,
    shape: &'a AssumedCluster,
    budget: &'a Budget,
}

pub fn read(inputs: &Inputs, options: &Options, budget: &Budget, diagnostics: &mut Vec<Diagnostic>) -> Option<Cluster> {
    let context = Context { inputs, options, shape: &options.assumed_cluster.clone().unwrap_or_default(), budget };
    let mut cluster = Cluster::default();
    let mut parts: Vec<Hardware> = inputs.configs.iter().map(|config| config::read(config, diagnostics)).collect();
    let manifests = manifests::read(context, &mut cluster, diagnostics);
    parts.extend(manifests.hardware);
    parts.extend(templates::read(&inputs.resources, &mut cluster, diagnostics));
    services::complete(&mut cluster, budget);
    if cluster.services.is_empty() {
        diagnostics.splice(0..0, manifests.idle.into_iter().take(1));
    }

    let mut hardware = Hardware::merge(parts, &mut cluster, diagnostics);
    if hardware.is_empty() && !hardware.settings.is_empty() && cluster.services.is_empty() {
        let message = "there are only a cluster's settings, and no node or service";
        diagnostics.push(Diagnostic::note(base::codes::FILE_PASSED_OVER, message));
    }
    if hardware.is_empty() && !hardware.is_unreadable {
        assumed::assume(context, &mut hardware, &mut cluster, diagnostics);
    }
    hardware.install(context, &mut cluster, diagnostics);
    let down: FxHashSet<&String> = options.down_nodes.iter().flatten().collect();
    cluster.nodes.iter_mut().for_each(|node| node.is_up = !down.contains(&node.name));
    (!cluster.node_types.is_empty() || !cluster.services.is_empty()).then_some(cluster)
}

const UNSIGNED: RangeInclusive<i64> = 0..=u32::MAX as i64;
const POSITIVE: RangeInclusive<i64> = 1..=i32::MAX as i64;

/// None if the value is unknown, or no whole number in the range; the latter is reported.
fn number(written: &Written, what: &str, range: RangeInclusive<i64>, diagnostics: &mut Vec<Diagnostic>) -> Option<i64> {
    let parsed: Option<i64> = written.known()?.trim().parse().ok();
    let rule = match parsed {
        Some(number) if range.contains(&number) => return parsed,
        Some(number) if number < *range.start() => format!("at least {}", range.start()),
        Some(_) => format!("at most {}", range.end()),
        None => "a whole number".to_owned(),
    };
    diagnostics.push(invalid(format!("{what} must be {rule}"), written));
    None
}

/// By metric. One that is unknown or invalid is left out.
fn capacities(written: Vec<(String, Written)>, diagnostics: &mut Vec<Diagnostic>) -> IndexMap<String, u32> {
    let capacity = |(metric, capacity)| Some((metric, number(&capacity, "a capacity", UNSIGNED, diagnostics)? as u32));
    written.into_iter().filter_map(capacity).collect()
}

fn invalid(message: String, written: &Written) -> Diagnostic {
    invalid_at(message, &written.span, &format!("this is {}", quoted(&written.text)))
}

fn invalid_at(message: String, place: &Span, label: &str) -> Diagnostic {
    Diagnostic::error(codes::INVALID_FABRIC_VALUE, message).with_label(place, label)
}
