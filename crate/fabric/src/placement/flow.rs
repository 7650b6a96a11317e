//! Brings a flow within bounds at the least cost, by successive shortest paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Meter;
use crate::model::topology::{Flow, Topology};

/// For each arc, the least and the most that it may carry.
pub type Bounds = Vec<(usize, usize)>;

/// What an arc's next replica costs, given how many it carries. Each costs at least as much as the one before.
pub type Prices<'a> = &'a dyn Fn(usize, usize) -> i64;

pub const NO_PRICES: Prices = &|_, _| 0;

/// It fails only if no flow can keep the bounds, or if the work runs out.
/// The result is the cheapest there is, provided that `flow` starts with every gain and no expense.
pub fn fit(topology: &Topology, flow: &mut Flow, bounds: &Bounds, prices: Prices, meter: Meter) -> bool {
    let may_search = || meter.allows(2 * topology.arcs.len());
    let mut router = Router { topology, bounds, prices, potentials: vec![0; topology.touching.len()] };
    for (index, arc) in topology.arcs.iter().enumerate() {
        let (least, most) = bounds[index];
        while flow[index] < least || flow[index] > most {
            let is_short = flow[index] < least;
            let (start, end) = if is_short { (arc.to, arc.from) } else { (arc.from, arc.to) };
            if !may_search() || !router.push(flow, start, end) {
                return false;
            }
            flow[index] = if is_short { flow[index] + 1 } else { flow[index] - 1 };
        }
    }
    may_search()
}

struct Router<'a> {
    topology: &'a Topology,
    bounds: &'a Bounds,
    prices: Prices<'a>,
    /// For each point, an offset that keeps every step's cost from being negative, as Dijkstra's search needs.
    potentials: Vec<i64>,
}

impl Router<'_> {
    /// Sends one unit the cheapest way from `start` to `end`, and of equally cheap ways by the one found first.
    fn push(&mut self, flow: &mut Flow, start: usize, end: usize) -> bool {
        let points = self.potentials.len();
        let (mut distances, mut came_by) = (vec![i64::MAX; points], vec![None; points]);
        let (mut frontier, mut found) = (BinaryHeap::from([Reverse((0, 0, start))]), 0);
        distances[start] = 0;
        while let Some(Reverse((distance, _, point))) = frontier.pop().filter(|next| next.0.0 < distances[end]) {
            if distance > distances[point] {
                continue;
            }
            for &arc in &self.topology.touching[point] {
                let Some((next, cost)) = self.step(flow, point, arc) else { continue };
                if distance + cost < distances[next] {
                    (distances[next], came_by[next]) = (distance + cost, Some(arc));
                    found += 1;
                    frontier.push(Reverse((distance + cost, found, next)));
                }
            }
        }
        if came_by[end].is_none() {
            return false;
        }
        for (potential, distance) in self.potentials.iter_mut().zip(&distances) {
            *potential += distance.min(&distances[end]);
        }
        let mut point = end;
        while let Some(index) = came_by[point] {
            let arc = &self.topology.arcs[index];
            (point, flow[index]) =
                if arc.to == point { (arc.from, flow[index] + 1) } else { (arc.to, flow[index] - 1) };
        }
        true
    }

    /// Where an arc leads and at what cost: forwards if it has room, backwards if it has some to spare.
    fn step(&self, flow: &Flow, point: usize, index: usize) -> Option<(usize, i64)> {
        let (arc, (least, most), carried) = (&self.topology.arcs[index], self.bounds[index], flow[index]);
        let (next, price) = match arc.from == point {
            true if carried < most => (arc.to, (self.prices)(index, carried)),
            false if carried > least => (arc.from, -(self.prices)(index, carried - 1)),
            _ => return None,
        };
        Some((next, price + self.potentials[point] - self.potentials[next]))
    }
}
