//! The cluster's domains as a network.
//!
//! A replica is a unit of flow: from the root down the tree of fault domains, across one cell into an upgrade domain,
//! and back to the root. So a domain rule is a pair of bounds on each arc, and a layout is a flow within them.

use rustc_hash::FxHashMap;

use super::ClusterNode;

pub const ROOT: usize = 0;
pub const SINK: usize = 1;
/// The arc from the sink back to the root, which every replica takes.
pub const TOTAL: usize = 0;
/// Deeper levels of a fault domain's path are not told apart.
pub const DEEPEST_LEVEL: usize = 8;

#[derive(Default)]
pub struct Topology {
    /// An arc of the tree comes after the one above it.
    pub arcs: Vec<Arc>,
    /// For each point, the arcs that touch it.
    pub touching: Vec<Vec<usize>>,
    /// For each node, the arcs of the way through it: the total, its fault domains, its cell and its upgrade domain.
    routes: Vec<usize>,
    route_length: usize,
}

pub struct Arc {
    pub from: usize,
    pub to: usize,
    pub role: Role,
    /// Such as `fd:/dc1`; a node without a domain is a domain of its own, under its own name.
    pub name: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Total,
    FaultDomain,
    /// The nodes that share both domains.
    Cell,
    UpgradeDomain,
}

/// For each arc, the number of replicas that take it.
pub type Flow = Vec<usize>;

/// The parts of `fd:/dc1/rack2`.
pub fn levels(fault_domain: &str) -> impl Iterator<Item = &str> {
    let path = fault_domain.split_once(':').map_or(fault_domain, |(_, path)| path);
    path.split('/').filter(|segment| !segment.is_empty())
}

impl Topology {
    pub fn new(nodes: &[ClusterNode]) -> Topology {
        let depth_of = |node: &ClusterNode| node.fault_domain.as_deref().map_or(1, |uri| levels(uri).count());
        let depth = nodes.iter().map(depth_of).max().unwrap_or(1).clamp(1, DEEPEST_LEVEL);
        let mut topology = Topology { touching: vec![Vec::new(); 2], route_length: depth + 3, ..Topology::default() };
        topology.add_arc(Some(SINK), Some(ROOT), Role::Total, "fd:".to_owned());
        // Each is keyed by where it hangs, and by its name or else its only node.
        let mut domains: FxHashMap<(usize, Result<&str, usize>), usize> = FxHashMap::default();
        for (index, node) in nodes.iter().enumerate() {
            let mut path = node.fault_domain.as_deref().map(levels);
            let mut above = TOTAL;
            topology.routes.push(TOTAL);
            // A short path is padded, so that every node hangs at the same depth.
            for _ in 0..depth {
                let segment = path.as_mut().map(|path| path.next().unwrap_or("")).ok_or(index);
                let point = topology.arcs[above].to;
                above = *domains.entry((point, segment)).or_insert_with(|| {
                    let name = match segment {
                        Ok("") => topology.arcs[above].name.clone(),
                        Ok(segment) => format!("{:.500}/{segment}", topology.arcs[above].name),
                        Err(_) => node.name.clone(),
                    };
                    topology.add_arc(Some(point), None, Role::FaultDomain, name)
                });
                topology.routes.push(above);
            }
            let exit = *domains.entry((SINK, node.upgrade_domain.as_deref().ok_or(index))).or_insert_with(|| {
                let name = node.upgrade_domain.as_ref().unwrap_or(&node.name);
                topology.add_arc(None, Some(SINK), Role::UpgradeDomain, name.clone())
            });
            let (from, to) = (topology.arcs[above].to, topology.arcs[exit].from);
            let cell = *domains
                .entry((from, Err(to)))
                .or_insert_with(|| topology.add_arc(Some(from), Some(to), Role::Cell, String::new()));
            topology.routes.extend([cell, exit]);
        }
        topology
    }

    /// An end that is not given is a new point.
    fn add_arc(&mut self, from: Option<usize>, to: Option<usize>, role: Role, name: String) -> usize {
        let [from, to] = [from, to].map(|point| point.unwrap_or(self.touching.len()));
        self.touching.resize(self.touching.len().max(from.max(to) + 1), Vec::new());
        [from, to].into_iter().for_each(|point| self.touching[point].push(self.arcs.len()));
        self.arcs.push(Arc { from, to, role, name });
        self.arcs.len() - 1
    }

    pub fn route(&self, node: usize) -> &[usize] {
        &self.routes[node * self.route_length..][..self.route_length]
    }

    pub fn cell(&self, node: usize) -> usize {
        self.route(node)[self.route_length - 2]
    }

    pub fn is_cell(&self, arc: usize) -> bool {
        self.arcs[arc].role == Role::Cell
    }

    /// The arc whose replicas a domain shares with its siblings.
    pub fn above(&self, domain: usize) -> usize {
        match self.arcs[domain].role {
            Role::FaultDomain => self.touching[self.arcs[domain].from][0],
            _ => TOTAL,
        }
    }

    /// The point at which a domain and its siblings meet.
    pub fn family(&self, domain: usize) -> usize {
        if self.arcs[domain].role == Role::FaultDomain { self.arcs[domain].from } else { SINK }
    }

    pub fn flow_of(&self, nodes: impl IntoIterator<Item = usize>) -> Flow {
        let mut flow = vec![0; self.arcs.len()];
        nodes.into_iter().for_each(|node| self.add(&mut flow, node));
        flow
    }

    pub fn add(&self, flow: &mut Flow, node: usize) {
        self.route(node).iter().for_each(|&arc| flow[arc] += 1);
    }
}
