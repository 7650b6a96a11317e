//! Service Fabric: read clusters and services, match constraints, place replicas, and say what is wrong.

pub mod codes;
pub mod constraint;
mod deployed;
mod diagnose;
mod eligibility;
pub mod model;
pub mod placement;
mod read;
mod slips;
mod written;

use base::budget::Budget;
use base::diagnostic::Diagnostic;
use base::source::Span;
use base::syntax::Node;
use base::value::Text;
use base::workspace::Options;

use self::model::Cluster;
pub use constraint::{MatchResult, match_constraint};
pub use deployed::resources_in;
pub use read::{is_config, root_name};

pub const SECOND_CLUSTER: &str = "there is more than one cluster, and only the first is checked";

#[derive(Clone, Default)]
pub struct Inputs {
    /// ClusterConfig.json files, or parts of them.
    pub configs: Vec<Node>,
    /// XML files or parts of them, not yet parsed.
    pub manifests: Vec<Span>,
    pub resources: Vec<TemplateResource>,
}

/// A Service Fabric resource or a scale set that an ARM template deploys.
#[derive(Clone)]
pub struct TemplateResource {
    pub resource_type: String,
    /// `cluster/application/service`
    pub name: Text,
    pub name_span: Span,
    /// Evaluated, so a leaf may be unknown.
    pub body: Node,
    /// False if its condition or its loop's count is unknown.
    pub is_sure: bool,
}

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
