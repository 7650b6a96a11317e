//! What the waits come to between the blocks that are shown.

use base::budget::{Budget, Exhausted};
use rustc_hash::FxHashSet;

use super::{Plan, WAIT};
use crate::model::Wait;

pub struct ShownWaits<'a> {
    plan: &'a Plan<'a>,
    /// For each node that is not shown, its waits with the dead ends left out and the chains cut short, so that a
    /// chain of locals is not walked again for each block that reads it.
    onward: Vec<Option<Vec<&'a Wait>>>,
}

impl<'a> ShownWaits<'a> {
    pub fn new(plan: &'a Plan<'a>) -> ShownWaits<'a> {
        let mut onward: Vec<Option<Vec<&Wait>>> = vec![None; plan.nodes.len()];
        for &node in plan.sequence.iter().filter(|&&node| plan.nodes[node].shown_block().is_none()) {
            let cut_short = |wait: &'a Wait| match onward[wait.target].as_deref() {
                Some([]) => None,
                Some([only]) => Some(*only),
                _ => Some(wait),
            };
            // Of two waits for one target, the search would take the later.
            let mut seen = FxHashSet::default();
            let waits = plan.nodes[node].waits.iter().rev().filter_map(cut_short);
            let mut waits: Vec<&Wait> = waits.filter(|wait| seen.insert(wait.target)).collect();
            waits.reverse();
            onward[node] = Some(waits);
        }
        ShownWaits { plan, onward }
    }

    /// The shown nodes that this one waits for, directly or through locals, variables and outputs.
    pub fn of(&self, node: usize, budget: &Budget) -> Result<Vec<Wait>, Exhausted> {
        let nodes = &self.plan.nodes;
        let (mut shown, mut seen) = (Vec::new(), FxHashSet::default());
        let is_shown = |wait: &&Wait| nodes[wait.target].shown_block().is_some();
        let own = &nodes[node].waits;
        for first in own.iter().filter(is_shown).chain(own.iter().filter(|wait| !is_shown(wait))) {
            let mut pending = vec![first];
            while let Some(wait) = pending.pop() {
                budget.spend(8, &first.span)?;
                if !seen.insert(wait.target) {
                    continue;
                }
                if let Some(onward) = &self.onward[wait.target] {
                    pending.extend(onward);
                    continue;
                }
                budget.spend(2 * WAIT, &first.span)?;
                let hop = &nodes[first.target];
                // A module's own `depends_on` or `count` is what makes its contents wait.
                let cause = if hop.callee.is_some() { wait } else { first };
                let through = (wait.target != first.target).then(|| hop.address.clone());
                shown.push(Wait { target: wait.target, through, ..cause.clone() });
            }
        }
        Ok(shown)
    }
}
