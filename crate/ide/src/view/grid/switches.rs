//! The state of each domain's switch. Domains share nodes, so one may be partly down through another.

use base::workspace::ClusterEventKind as Kind;
use fabric::model::{Cluster, ClusterNode};
use fabric::placement::levels;
use indexmap::IndexMap;
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum DomainKind {
    FaultDomain,
    UpgradeDomain,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Switch {
    pub kind: DomainKind,
    /// What an event calls it.
    pub domain: String,
    /// With those of the domains below it, which its events reach too.
    pub nodes: usize,
    pub down: usize,
    /// Whether it brings the domain back: all its nodes are down, or it was taken down and some still are.
    pub is_off: bool,
}

/// A domain in the tree of all of them.
#[derive(Default)]
struct Tally {
    nodes: usize,
    down: usize,
    /// The number of the last event that named it, and whether that took it down.
    last_event: Option<(usize, bool)>,
}

/// Hands out each domain's switch once, as its index in the grid's list.
#[derive(Default)]
pub struct Switchboard<'a> {
    /// By the domain above, if any, and the last part of the name.
    tallies: IndexMap<(DomainKind, Option<usize>, &'a str), Tally>,
    pub switches: IndexMap<(DomainKind, String), Switch>,
}

pub fn domains_of(node: &ClusterNode) -> impl Iterator<Item = (DomainKind, &str)> {
    let domains = [(DomainKind::FaultDomain, &node.fault_domain), (DomainKind::UpgradeDomain, &node.upgrade_domain)];
    domains.into_iter().filter_map(|(kind, domain)| Some((kind, domain.as_deref()?)))
}

fn parts(kind: DomainKind, domain: &str) -> Vec<&str> {
    if kind == DomainKind::FaultDomain { levels(domain).collect() } else { vec![domain] }
}

impl<'a> Switchboard<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        let mut board = Switchboard::default();
        for node in &cluster.nodes {
            for (kind, domain) in domains_of(node) {
                let mut above = None;
                for part in parts(kind, domain) {
                    let entry = board.tallies.entry((kind, above, part));
                    above = Some(entry.index());
                    let tally = entry.or_default();
                    tally.nodes += 1;
                    tally.down += usize::from(!node.is_up);
                }
            }
        }
        for (number, step) in cluster.history.iter().enumerate() {
            let kind = match step.event.kind {
                Kind::FaultDomainDown | Kind::FaultDomainUp => DomainKind::FaultDomain,
                Kind::UpgradeDomainDown | Kind::UpgradeDomainUp => DomainKind::UpgradeDomain,
                _ => continue,
            };
            let is_down = matches!(step.event.kind, Kind::FaultDomainDown | Kind::UpgradeDomainDown);
            if let Some(&own) = board.path(kind, &step.event.target).as_deref().and_then(<[usize]>::last) {
                board.tallies[own].last_event = Some((number, is_down));
            }
        }
        board
    }

    /// The tallies from the top level down to this domain.
    fn path(&self, kind: DomainKind, domain: &str) -> Option<Vec<usize>> {
        let mut above = None;
        let descend = |part| {
            above = self.tallies.get_index_of(&(kind, above, part));
            above
        };
        parts(kind, domain).into_iter().map(descend).collect()
    }

    /// None if no event can name the domain.
    pub fn switch(&mut self, kind: DomainKind, domain: &str) -> Option<usize> {
        if let Some(index) = self.switches.get_index_of(&(kind, domain.to_owned())) {
            return Some(index);
        }
        let path = self.path(kind, domain)?;
        let Tally { nodes, down, .. } = self.tallies[*path.last()?];
        let last_event = path.iter().filter_map(|&tally| self.tallies[tally].last_event).max();
        let is_off = down == nodes || (down > 0 && last_event.is_some_and(|(_, is_down)| is_down));
        let switch = Switch { kind, domain: domain.to_owned(), nodes, down, is_off };
        Some(self.switches.insert_full((kind, domain.to_owned()), switch).0)
    }
}
