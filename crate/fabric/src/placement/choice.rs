//! The choice of nodes that keeps the domain rules with the fewest moves.

use base::sorting::Sorting;

use super::Meter;
use super::flow::{self, NO_PRICES};
use super::spread::{Axis, Breach, Rule, Spread};
use crate::model::topology::{Flow, TOTAL};

/// The nodes to choose from, each as often as it can take a replica. Within a list the earlier is preferred.
#[derive(Clone, Copy, Default)]
pub struct Offer<'a> {
    /// These must be chosen.
    pub pinned: &'a [usize],
    /// These have a replica that may stay.
    pub held: &'a [usize],
    pub open: &'a [usize],
    pub last_resorts: &'a [usize],
    /// These have a replica that overloads them or is away from its parent. It stays if it cannot move.
    pub tolerated: &'a [usize],
}

/// For the offer's lists, in their order. Each outweighs as many of the next smaller as one detour can pass.
const PRICES: [i64; 5] = [-(1 << 20), -(1 << 20), 0, 1, 1 << 40];

pub struct Request<'a> {
    pub offer: Offer<'a>,
    /// No replica is dropped, so it takes at least this many.
    pub fewest: usize,
    pub most: usize,
    /// The nodes that the partition is on now.
    pub current: &'a [usize],
    /// Whether replicas also move to restore a soft rule.
    pub restores_soft_rules: bool,
}

pub struct Choice {
    pub nodes: Vec<usize>,
    pub breach: Breach,
}

/// A pair of rules to try for fault and upgrade domains, and how far each gives way.
struct Rung {
    rules: [Rule; 2],
    breach: Breach,
    concessions: [u8; 2],
}

impl<'a> Offer<'a> {
    pub fn lists(self) -> [&'a [usize]; 5] {
        [self.pinned, self.held, self.open, self.last_resorts, self.tolerated]
    }
}

impl Spread<'_> {
    /// The best layout: it keeps the hard rules if any does, is the largest, leaves the fewest replicas where they are
    /// only tolerated, and then moves the fewest. None if there is none of the size that is asked for.
    pub fn choose(&self, request: &Request, meter: Meter) -> Option<Choice> {
        let Request { offer, most, .. } = *request;
        let mut start = self.topology.flow_of(offer.pinned.iter().chain(offer.held).copied());
        let settled = start[TOTAL];
        self.fill_evenly(&mut start, offer.open, most, meter);
        let mut filled = start.clone();
        if start[TOTAL] == settled + offer.open.len() {
            self.fill_evenly(&mut filled, offer.last_resorts, most, meter);
        }
        if filled[TOTAL] == most {
            let nodes = self.nodes_of(filled, offer);
            // Even from the start, it keeps every rule but the one for top-level domains.
            let counts_throughout = |&node: &usize| !self.topology.route(node).iter().any(|&arc| self.is_left_out(arc));
            let is_even =
                settled <= 1 && self.faults.rule != Rule::OneEach && offer.pinned.iter().all(counts_throughout);
            if is_even || self.broken(&nodes).is_empty() {
                return Some(Choice { nodes, breach: Breach::default() });
            }
        }
        meter.allows(4 * offer.lists().iter().map(|list| list.len()).sum::<usize>()).then_some(())?;
        let (keeping, breaking): (Vec<Rung>, Vec<Rung>) =
            self.ladder().into_iter().partition(|rung| !rung.breach.is_hard());
        [keeping, breaking].iter().find_map(|ladder| self.search(request, &start, ladder, meter))
    }

    /// The last rung of the ladder is the loosest.
    fn search(&self, request: &Request, start: &Flow, ladder: &[Rung], meter: Meter) -> Option<Choice> {
        let (topology, offer, loosest) = (self.topology, request.offer, ladder.last()?);
        let mut offered = topology.flow_of([]);
        // For each list, what it and those before it offer on each arc.
        let supplies = offer.lists().map(|list| {
            list.iter().for_each(|&node| topology.add(&mut offered, node));
            offered.clone()
        });
        let list_of =
            |cell: usize, carried: usize| supplies.iter().take_while(|supply| supply[cell] <= carried).count();
        let price = |arc: usize, carried: usize| if topology.is_cell(arc) { PRICES[list_of(arc, carried)] } else { 0 };
        let current = topology.flow_of(request.current.iter().copied());
        let bounds = |rung: &Rung, total: usize| self.bounds(rung.rules, total, (&supplies[0], &offered), &current);

        // With two rules a layout of n replicas does not imply one of n - 1, so every count is tried, from the top.
        let mut trial = start.clone();
        let totals = (request.fewest..=request.most.min(offered[TOTAL])).rev();
        let total = totals
            .take_while(|_| meter.allows(1))
            .find(|&total| flow::fit(topology, &mut trial, &bounds(loosest, total), NO_PRICES, meter))?;

        let beyond = |flow: &Flow, supply: &Flow| -> usize {
            let cells = (0..flow.len()).filter(|&arc| topology.is_cell(arc));
            cells.map(|cell| flow[cell].saturating_sub(supply[cell])).sum()
        };
        let unavoidable = [1, 2, 3].map(|list| total.saturating_sub(supplies[list][TOTAL]));
        let mut best: Option<(_, Flow, Breach)> = None;
        for rung in ladder {
            let mut flow = start.clone();
            if !flow::fit(topology, &mut flow, &bounds(rung, total), &price, meter) {
                continue;
            }
            let spent = [1, 2, 3].map(|list| beyond(&flow, &supplies[list]));
            let [moves, last_resorts, tolerated] = spent;
            let urgent = rung.breach.worth_moving(request.restores_soft_rules);
            let cost = (tolerated, urgent, moves, rung.breach, rung.concessions, last_resorts);
            if best.as_ref().is_none_or(|(least, ..)| cost < *least) {
                best = Some((cost, flow, rung.breach));
            }
            if spent == unavoidable {
                break;
            }
        }
        best.map(|(_, flow, breach)| Choice { nodes: self.nodes_of(flow, offer), breach })
    }

    /// Takes the best nodes as long as each goes to domains that hold no more than their siblings.
    fn fill_evenly(&self, flow: &mut Flow, open: &[usize], most: usize, meter: Meter) {
        let (mut is_taken, mut first) = (vec![false; open.len()], 0);
        while flow[TOTAL] < most {
            let is_next = |&at: &usize| {
                !is_taken[at] && self.topology.route(open[at]).iter().all(|&arc| !self.is_ahead(flow, arc))
            };
            let next = (first..open.len()).find(is_next);
            let is_allowed = meter.allows(2 * (next.unwrap_or(open.len()) - first) + self.topology.arcs.len() / 64);
            let Some(at) = next.filter(|_| is_allowed) else { return };
            is_taken[at] = true;
            first += is_taken[first..].iter().take_while(|&&is_taken| is_taken).count();
            self.topology.add(flow, open[at]);
        }
    }

    fn nodes_of(&self, mut flow: Flow, offer: Offer) -> Vec<usize> {
        let total = flow[TOTAL];
        let is_chosen = |&node: &usize| {
            let left = &mut flow[self.topology.cell(node)];
            left.checked_sub(1).map(|rest| *left = rest).is_some()
        };
        offer.lists().into_iter().flatten().copied().filter(is_chosen).take(total).collect()
    }

    /// Every way in which the rules can be kept or give way, the best first.
    fn ladder(&self) -> Vec<Rung> {
        let steps = |Axis { rule, is_hard }: Axis| {
            let mut steps = Vec::from_iter(matches!(rule, Rule::AtMost(_) | Rule::Free).then_some((Rule::Even, 0)));
            steps.push((rule, 0));
            match rule {
                Rule::Free => {}
                _ if is_hard => steps.push((Rule::NoWorse, 1)),
                _ => steps.extend([(Rule::NearlyEven, 1), (Rule::Free, 2)]),
            }
            steps
        };
        let mut ladder = Vec::new();
        for (faults, fault_concession) in steps(self.faults) {
            for (upgrades, upgrade_concession) in steps(self.upgrades) {
                let concessions = [fault_concession, upgrade_concession];
                let breach = self.breach_of(concessions.map(|concession| concession > 0));
                ladder.push(Rung { rules: [faults, upgrades], breach, concessions });
            }
        }
        ladder.order_by_key(|rung| (rung.breach, rung.concessions));
        ladder
    }
}
