//! Which replicas stay on forbidden nodes when not all can leave. Those that stay count for their domains.

use base::sorting::Sorting;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Meter;
use super::spread::Spread;
use crate::model::topology::{Flow, TOTAL, Topology};

/// Each selection costs a search. This many cover every choice among seven replicas.
const MOST_SELECTIONS: usize = 128;

/// Replicas on forbidden nodes, by the domains for which they count. Within a group the rules treat all alike.
pub struct MisplacedReplicas<'a> {
    spread: &'a Spread<'a>,
    groups: IndexMap<Vec<usize>, Vec<usize>>,
}

/// How often two of the nodes share a domain, even one that does not count for the rules. Lower is safer.
pub fn crowding(topology: &Topology, nodes: &[usize]) -> usize {
    let mut held = FxHashMap::default();
    nodes.iter().map(|&node| join(topology, &mut held, node)).sum()
}

/// Adds a replica to the tally of each of the node's domains, and gives the number of replicas that it meets there.
fn join(topology: &Topology, held: &mut FxHashMap<usize, usize>, node: usize) -> usize {
    let meet = |&arc: &usize| *held.entry(arc).and_modify(|earlier| *earlier += 1).or_default();
    topology.route(node).iter().filter(|&&arc| arc != TOTAL).map(meet).sum()
}

impl<'a> MisplacedReplicas<'a> {
    pub fn new(spread: &'a Spread<'a>, nodes: &[usize]) -> MisplacedReplicas<'a> {
        let mut groups: IndexMap<Vec<usize>, Vec<usize>> = IndexMap::new();
        // A group's first nodes are kept first, so they are to be far apart.
        let mut held = FxHashMap::default();
        let mut nodes: Vec<(usize, usize)> =
            nodes.iter().rev().map(|&node| (join(spread.topology, &mut held, node), node)).collect();
        nodes.order_by_key(|&(met, _)| met);
        for (_, node) in nodes {
            groups.entry(spread.counting_domains(node).collect()).or_default().push(node);
        }
        MisplacedReplicas { spread, groups }
    }

    /// Every distinct selection of one or more, the smallest first. None if there are too many.
    pub fn all_selections(&self) -> Option<Vec<Vec<usize>>> {
        let mut selections = vec![Vec::new()];
        for group in self.groups.values() {
            (selections.len() * (group.len() + 1) <= MOST_SELECTIONS).then_some(())?;
            let extended = |count| selections.iter().map(move |earlier| [earlier, &group[..count]].concat());
            selections = (0..=group.len()).flat_map(extended).collect();
        }
        selections.order_by_key(Vec::len);
        Some(selections.split_off(1))
    }

    /// Selections that fill the emptiest domains beside `others`: one of `needed` replicas, and ever larger ones.
    pub fn likely_selections(&self, mut others: Flow, needed: usize, meter: Meter) -> Vec<Vec<usize>> {
        let mut groups: Vec<(&Vec<usize>, &[usize])> =
            self.groups.iter().map(|(domains, nodes)| (domains, &nodes[..])).collect();
        let mut ranked = Vec::new();
        while meter.allows(4 * groups.len()) {
            let fullness = |domains: &[usize]| {
                let ahead = domains.iter().filter(|&&domain| self.spread.is_ahead(&others, domain)).count();
                (ahead, domains.iter().map(|&domain| others[domain]).sum::<usize>())
            };
            let left = groups.iter_mut().filter(|(_, nodes)| !nodes.is_empty());
            let emptiest = left.min_by_key(|(domains, _)| fullness(domains));
            let Some(&node) = emptiest.and_then(|(_, nodes)| nodes.split_off_first()) else { break };
            self.spread.topology.add(&mut others, node);
            ranked.push(node);
        }
        let extras = std::iter::successors(Some(0), |extra| Some((2 * extra).max(1)));
        let sizes = extras.map(|extra| needed + extra).take_while(|&size| size < ranked.len());
        sizes.chain([ranked.len()]).map(|size| ranked[..size].to_vec()).collect()
    }
}
