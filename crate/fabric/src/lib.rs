//! Service Fabric: read clusters and services, match constraints, place replicas, and say what is wrong.

pub mod codes;
pub mod constraint;
mod diagnose;
mod eligibility;
mod inputs;
pub mod model;
pub mod placement;
mod read;
mod typos;

use base::budget::Budget;
use base::diagnostic::Diagnostic;
use base::workspace::Options;

use self::model::Cluster;
pub use constraint::{MatchResult, match_constraint};
pub use inputs::Inputs;
pub use read::{is_config, resources_in, root_name};

/// None if the inputs hold neither nodes nor services.
pub fn analyze(inputs: &Inputs, options: &Options, diagnostics: &mut Vec<Diagnostic>) -> Option<Cluster> {
    let budget = Budget::default();
    let mut cluster = read::read(inputs, options, &budget, diagnostics)?;
    placement::simulate(&mut cluster, options, &budget);
    match budget.refusal() {
        Some(refusal) => diagnostics.push(refusal.clone()),
        None => diagnostics.extend(diagnose::all(&cluster, options)),
    }
    Some(cluster)
}
