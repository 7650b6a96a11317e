//! Creates the services one at a time, as a cluster would, and then lets the options' events happen to them.
//! Service Fabric's own search is random; this one gives the same valid layout for the same input.

mod arrange;
mod choice;
mod creation;
mod events;
mod exclusion;
mod flow;
mod health;
mod misplaced;
mod obstacle;
mod primary;
mod queue;
mod settle;
mod spread;
mod survival;
mod terms;

use base::budget::Budget;
use base::source::Span;
use base::workspace::Options;
use fixedbitset::FixedBitSet;

pub use self::exclusion::Elimination;
pub(crate) use self::exclusion::Violation;
pub use self::health::{HealthReport, health_reports};
pub(crate) use self::obstacle::Obstacle;
pub use self::spread::{Axis, Rule};
pub use self::survival::{Fate, Loss, losses};
pub use self::terms::Terms;
use crate::model::Cluster;
use crate::model::loads::Loads;
pub use crate::model::placement::{Change, ChangeKind, NoEffect, Partition, Refusal, State, Step};
use crate::model::topology::Topology;
pub use crate::model::topology::{Role, levels};

pub(crate) fn simulate(cluster: &mut Cluster, options: &Options, budget: &Budget) {
    cluster.topology = Topology::new(&cluster.nodes);
    let seed = options.context.as_ref().and_then(|context| context.seed.as_deref());
    let mut simulation = Simulation {
        loads: Loads::new(cluster.nodes.len()),
        order: Vec::new(),
        seed: seed.map(|seed| {
            seed.bytes().fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
        }),
        up: FixedBitSet::new(),
        cluster,
        budget,
    };
    simulation.note_up_nodes();
    simulation.create_services();
    let events = options.cluster_events.iter().flatten().take_while(|_| budget.refusal().is_none());
    for (number, event) in events.enumerate() {
        let step = simulation.undergo(number, event);
        simulation.cluster.history.push(step);
    }
    cluster.loads = simulation.loads;
}

struct Simulation<'a> {
    cluster: &'a mut Cluster,
    loads: Loads,
    up: FixedBitSet,
    /// The services in file order, but each child after its parent.
    order: Vec<usize>,
    /// Breaks ties between nodes; without it the earlier one wins.
    seed: Option<u32>,
    budget: &'a Budget,
}

/// Charges one service's work to the budget. Once that is spent, every search gives up at once.
#[derive(Clone, Copy)]
pub struct Meter<'a> {
    budget: &'a Budget,
    place: &'a Span,
}

impl Meter<'_> {
    fn allows(self, work: usize) -> bool {
        self.budget.spend(work, self.place).is_ok()
    }
}

impl Simulation<'_> {
    fn meter(&self, service: usize) -> Meter<'_> {
        Meter { budget: self.budget, place: &self.cluster.services[service].span }
    }

    /// To be called when nodes have gone or come, or a service matches others.
    fn note_up_nodes(&mut self) {
        self.up = FixedBitSet::with_capacity(self.cluster.nodes.len());
        self.up.extend(self.cluster.up_nodes());
        for service in &mut self.cluster.services {
            service.placement.eligible = &service.placement.matching & &self.up;
        }
    }
}
