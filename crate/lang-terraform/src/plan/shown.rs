//! What the dependencies come to between the blocks that are shown.

use rustc_hash::FxHashSet;

use super::{Charged, DEPENDENCY, Plan};
use crate::model::Dependency;

pub struct ShownDependencies<'a> {
    plan: &'a Plan<'a>,
    /// For each node that is not shown, its dependencies with the dead ends left out and the chains cut short, so that
    /// a chain of locals is not walked again for each block that reads it.
    onward: Vec<Option<Vec<&'a Dependency>>>,
}

impl<'a> ShownDependencies<'a> {
    pub fn new(plan: &'a Plan<'a>) -> ShownDependencies<'a> {
        let mut onward: Vec<Option<Vec<&Dependency>>> = vec![None; plan.nodes.len()];
        for &node in plan.sequence.iter().filter(|&&node| plan.nodes[node].shown_block().is_none()) {
            let cut_short = |dependency: &'a Dependency| match onward[dependency.target].as_deref() {
                Some([]) => None,
                Some([only]) => Some(*only),
                _ => Some(dependency),
            };
            // Of two dependencies on one target, the search would take the later.
            let mut seen = FxHashSet::default();
            let dependencies = plan.nodes[node].dependencies.iter().rev().filter_map(cut_short);
            let mut dependencies: Vec<&Dependency> =
                dependencies.filter(|dependency| seen.insert(dependency.target)).collect();
            dependencies.reverse();
            onward[node] = Some(dependencies);
        }
        ShownDependencies { plan, onward }
    }

    /// The shown nodes that this one depends on, directly or through locals, variables and outputs.
    pub fn of(&self, node: usize) -> Charged<Vec<Dependency>> {
        let Plan { nodes, budget, .. } = self.plan;
        let (mut shown, mut seen) = (Vec::new(), FxHashSet::default());
        let is_shown = |dependency: &&Dependency| nodes[dependency.target].shown_block().is_some();
        let own = &nodes[node].dependencies;
        for first in own.iter().filter(is_shown).chain(own.iter().filter(|dependency| !is_shown(dependency))) {
            let mut pending = vec![first];
            while let Some(dependency) = pending.pop() {
                budget.spend(8, &first.span)?;
                if !seen.insert(dependency.target) {
                    continue;
                }
                if let Some(onward) = &self.onward[dependency.target] {
                    pending.extend(onward);
                    continue;
                }
                budget.spend(2 * DEPENDENCY, &first.span)?;
                let hop = &nodes[first.target];
                // A module's own `depends_on` or `count` is what makes its contents depend on others.
                let cause = if hop.callee.is_some() { dependency } else { first };
                let through = (dependency.target != first.target).then(|| hop.address.clone());
                shown.push(Dependency { target: dependency.target, through, ..cause.clone() });
            }
        }
        Ok(shown)
    }
}
