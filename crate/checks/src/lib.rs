//! Faults that Azure's validation lets through. They are judged on evaluated values, over the whole tree of
//! nested deployments, and a check that lacks a value stays silent.

mod addresses;
mod name_rules;
mod names;
mod races;
mod references;
mod renaming;
mod role_assignments;
mod security_rules;
mod subnets;
mod tree;
mod waits;
mod written;

use base::diagnostic::{Code, Diagnostic};
use base::limits;
use base::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use template::context::Context;
use template::evaluate::provenance;
use template::model::{Deployment, MissingWait};
use template::request::Request;

use self::tree::{Item, Tree};

/// Also marks in `deployment` each wait that is missing.
pub fn check(deployment: &mut Deployment, request: &Request, context: &Context) -> Vec<Diagnostic> {
    let (tree, mut findings) = (Tree::new(deployment), Findings::default());
    for item in tree.declared() {
        waits::check_parent(item, &tree, &mut findings);
        waits::check_group(item, &tree, &mut findings);
        names::check_resource_name(item, &tree, &mut findings);
        names::check_computer_name(item, &mut findings);
        role_assignments::check(item, &mut findings);
    }
    references::check(&tree, &mut findings);
    races::check_child_writes(&tree, &mut findings);
    races::check_deployment_names(&tree, request, context, &mut findings);
    let networks = subnets::Networks::new(&tree);
    networks.check(&mut findings);
    addresses::check(&tree, &networks, &mut findings);
    security_rules::check(&tree, &mut findings);

    for (path, wait) in findings.missing_waits {
        mark(deployment, &path, wait);
    }
    findings.diagnostics
}

#[derive(Default)]
struct Findings {
    diagnostics: Vec<Diagnostic>,
    seen: FxHashSet<(Span, Code)>,
    /// By code, so that a flood of one hazard hides no other.
    counts: FxHashMap<Code, usize>,
    /// The declarations of a resource and of one that it does not wait for.
    told_pairs: FxHashSet<(Span, Span)>,
    /// Each with the indexes that lead from the top deployment to the resource that should wait.
    missing_waits: Vec<(Vec<usize>, MissingWait)>,
}

impl Findings {
    /// A hazard in a loop is told, and so put into words, only for its first member.
    fn add(&mut self, code: Code, item: &Item, place: &Span, describe: impl FnOnce() -> Diagnostic) {
        if !self.is_told(code, place) {
            self.seen.insert((place.clone(), code));
            *self.counts.entry(code).or_default() += 1;
            let mut hazard = describe().with_resource(&item.resource.id);
            provenance::trace(&mut hazard, item.deployment);
            self.diagnostics.push(hazard);
        }
    }

    /// Lets a check skip costly work whose result would not be told.
    fn is_told(&self, code: Code, place: &Span) -> bool {
        // One more than a report lists, so that it says that some are left out.
        self.counts.get(code).is_some_and(|&count| count > limits::DIAGNOSTICS)
            || self.seen.contains(&(place.clone(), code))
    }
}

fn mark(deployment: &mut Deployment, path: &[usize], wait: MissingWait) {
    let Some((&first, rest)) = path.split_first() else { return };
    let resource = &mut deployment.resources[first];
    match &mut resource.nested {
        Some(nested) if !rest.is_empty() => mark(nested, rest, wait),
        _ if resource.missing_waits.iter().any(|other| other.target == wait.target) => {}
        _ => resource.missing_waits.push(wait),
    }
}
