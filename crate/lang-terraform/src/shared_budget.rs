//! What all root modules and their deployments may take together. Each of them has a budget of its own besides.

use std::cell::Cell;

use base::budget::Budget;
use base::limits;
use base::tree::Node;
use base::value::total_weight;
use secrets::SecureTexts;
use template::model::Deployment;

const WORK: usize = 8 * limits::WORK;
/// Bytes that the results hold. This leaves room for one more budget to be spent on top.
const KEPT: usize = 128 << 20;
/// Once they hold this much, the results that follow leave out their values.
const KEPT_WHOLE: usize = 32 << 20;
/// Secure texts are kept until the end. They are measured anew after this much work.
const MEASURING_INTERVAL: usize = 16 << 20;

/// Fewer instances than this say too little of the others.
const FEWEST_SAMPLED: usize = 64;

/// The rough sizes in memory of a deployment, a resource, an edge, a node or an expression and a secure text.
const DEPLOYMENT: usize = 2048;
const RESOURCE: usize = 768;
const EDGE: usize = 64;
const NODE: usize = 96;
const SECURE_TEXT: usize = 48;
/// The same for a diagnostic.
pub const DIAGNOSTIC: usize = 1024;

#[derive(Default)]
pub struct SharedBudget {
    work: Cell<usize>,
    kept: Cell<usize>,
    /// The size of the secure texts, and the work at which it was measured.
    secure: Cell<(usize, usize)>,
}

impl SharedBudget {
    pub fn spend(&self, work: usize) {
        self.work.set(self.work.get().saturating_add(work));
    }

    pub fn keep(&self, size: usize) {
        self.kept.set(self.kept.get().saturating_add(size));
    }

    pub fn work(&self) -> usize {
        self.work.get()
    }

    pub fn is_mostly_left(&self) -> bool {
        self.work() <= WORK / 4
    }

    pub fn has_room_for_values(&self) -> bool {
        self.kept.get() <= KEPT_WHOLE
    }

    pub fn is_spent(&self) -> bool {
        self.work() >= WORK
    }

    /// What has run out, if anything has, in words that follow "take".
    pub fn excess(&self, secure_texts: &SecureTexts) -> Option<String> {
        if self.work() - self.secure.get().1 > MEASURING_INTERVAL {
            self.secure.set((secure_texts.all().iter().map(|text| SECURE_TEXT + text.len()).sum(), self.work()));
        }
        if self.is_spent() {
            Some(format!("more work than Rehearse allows (about {} MB of values)", WORK >> 20))
        } else {
            let is_full = self.kept.get().saturating_add(self.secure.get().0) > KEPT;
            is_full.then(|| format!("more memory than Rehearse allows (about {} MB)", KEPT >> 20))
        }
    }
}

/// Whether a block of `count` instances is sure to need far more than the shared budget, if the first `done` took
/// `work`.
pub fn is_hopeless(work: usize, done: usize, count: usize) -> bool {
    done >= FEWEST_SAMPLED && (work / done) as u64 * count as u64 > 4 * WORK as u64
}

/// A budget that has run out counts double, so that a loop of runaways ends soon.
pub fn work_of(budget: &Budget) -> usize {
    if budget.refusal().is_some() { 2 * limits::WORK } else { budget.spent() }
}

/// Less its template. Its values count twice, as the report writes them out.
pub fn deployment_size(deployment: &Deployment) -> usize {
    let own = DEPLOYMENT + 2 * total_weight([&deployment.parameters, &deployment.variables, &deployment.outputs]);
    deployment.resources.iter().fold(own, |size, resource| {
        let body = total_weight(resource.body.iter().map(|(_, value)| value));
        // A nested template may have been evaluated into a tree of its own.
        let nested = resource.nested.as_ref().map_or(0, |nested| deployment_size(nested).saturating_add(body));
        let parts = [RESOURCE, 2 * resource.name.weight(), EDGE * resource.edges.len(), body, nested];
        parts.into_iter().fold(size, usize::saturating_add)
    })
}

pub fn tree_size(node: &Node) -> usize {
    let parts = node.expr().map_or(0, |expr| expr.descendants().count());
    node.children().map(tree_size).fold(NODE * (1 + parts) + node.as_str().map_or(0, str::len), usize::saturating_add)
}
