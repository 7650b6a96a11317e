//! What becomes of a service, and what an event does.

use base::workspace::ClusterEvent;
use fixedbitset::FixedBitSet;

use super::loads::Demand;
use crate::constraint::{Constraint, ParseError};

#[derive(Default)]
pub struct Placement {
    pub state: State,
    /// The constraint in force with the policies appended, if it parses.
    pub constraint: Option<Constraint>,
    /// The nodes that pass it, up or down.
    pub matching: FixedBitSet,
    /// Those of them that are up.
    pub eligible: FixedBitSet,
    /// The service to which it has affinity, if that exists.
    pub parent: Option<usize>,
    pub demands: Vec<Demand>,
    pub partitions: Vec<Partition>,
    /// Whether an event has changed its replicas or its constraint.
    pub is_disturbed: bool,
}

#[derive(Clone, Default)]
pub enum State {
    /// There are no nodes, or a limit was passed first.
    #[default]
    Untried,
    /// The constraint, or what it reads, is not known well enough to say where the service runs.
    Unknown,
    Refused(Refusal),
    Created,
}

#[derive(Clone)]
pub enum Refusal {
    InvalidDescription,
    Syntax(ParseError),
    Unevaluable,
    AffinityChain,
    Shortage { metric: String, needed: u64, left: u64 },
}

#[derive(Clone, Default, PartialEq)]
pub struct Partition {
    /// In the cluster's order. A node occurs twice only under `AllowMultipleStatelessInstancesOnNode`.
    pub nodes: Vec<usize>,
    pub primary: Option<usize>,
    /// The down nodes whose replicas it waits for. While there are any, it has no quorum and nothing in it moves.
    pub awaited: Vec<usize>,
}

pub struct Step {
    pub event: ClusterEvent,
    pub no_effect: Option<NoEffect>,
    pub changes: Vec<Change>,
}

/// Why an event has no effect.
pub enum NoEffect {
    NoSuchTarget,
    /// The service was refused, or its place is unknown.
    NotRunning,
    /// Which nodes the new constraint matches is unknown.
    Unknown,
    Refused(Refusal),
}

pub struct Change {
    pub service: usize,
    pub partition: usize,
    pub kind: ChangeKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    Moved { from: usize, to: usize },
    Added(usize),
    Removed(usize),
    Promoted(usize),
    QuorumLost,
    QuorumRegained,
}

impl Placement {
    pub fn is_created(&self) -> bool {
        matches!(self.state, State::Created)
    }

    pub fn without_quorum(&self) -> impl Iterator<Item = &Partition> {
        self.partitions.iter().filter(|partition| !partition.has_quorum())
    }

    pub fn has_lost_quorum(&self) -> bool {
        self.without_quorum().next().is_some()
    }

    /// Whether it cannot be told where the service runs.
    pub fn is_unknown(&self) -> bool {
        matches!(self.state, State::Unknown | State::Untried)
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        if let State::Refused(refusal) = &self.state { Some(refusal) } else { None }
    }
}

impl Refusal {
    /// Service Fabric's error.
    pub fn code(&self) -> &'static str {
        match self {
            Refusal::InvalidDescription | Refusal::Syntax(_) => "InvalidArgument",
            Refusal::Unevaluable => "ConstraintKeyUndefined",
            Refusal::AffinityChain => "ServiceAffinityChainNotSupported",
            Refusal::Shortage { .. } => "InsufficientClusterCapacity",
        }
    }
}

impl Partition {
    pub fn holds(&self, node: usize) -> bool {
        self.nodes.binary_search(&node).is_ok()
    }

    pub fn has_quorum(&self) -> bool {
        self.awaited.is_empty()
    }

    /// A majority of its replica set, which counts the awaited ones and never shrinks below the service's minimum.
    pub fn quorum(&self, min_replicas: usize) -> usize {
        let size = self.nodes.len() + self.awaited.len();
        (size.max(min_replicas) / 2 + 1).min(size)
    }

    /// What leads from this to `next`.
    pub fn changes_to(&self, next: &Partition) -> Vec<ChangeKind> {
        let (gone, come) = (surplus(&self.nodes, &next.nodes), surplus(&next.nodes, &self.nodes));
        let mut changes: Vec<ChangeKind> =
            gone.iter().zip(&come).map(|(&from, &to)| ChangeKind::Moved { from, to }).collect();
        let moved = changes.len();
        changes.extend(gone[moved..].iter().copied().map(ChangeKind::Removed));
        changes.extend(come[moved..].iter().copied().map(ChangeKind::Added));
        changes.extend(next.primary.filter(|_| next.primary != self.primary).map(ChangeKind::Promoted));
        match (self.has_quorum(), next.has_quorum()) {
            (true, false) => changes.push(ChangeKind::QuorumLost),
            (false, true) => changes.push(ChangeKind::QuorumRegained),
            _ => {}
        }
        changes
    }
}

/// What `nodes` has beyond `others`; both are sorted.
pub fn surplus(nodes: &[usize], others: &[usize]) -> Vec<usize> {
    let mut others = others.iter().peekable();
    let mut is_unmatched = |node: &usize| {
        while others.next_if(|other| *other < node).is_some() {}
        others.next_if_eq(&node).is_none()
    };
    nodes.iter().copied().filter(|node| is_unmatched(node)).collect()
}
