//! What each node carries, against its capacities.

use indexmap::IndexMap;

use super::placement::{Partition, Refusal};
use super::{Cluster, Origin, Service};

#[derive(Default)]
pub struct Loads {
    /// By metric.
    pub gauges: IndexMap<String, Gauge>,
    /// By node.
    pub(crate) replicas: Vec<usize>,
    pub(crate) primaries: Vec<usize>,
    /// Whether any node has ever been above a capacity, which only a failover brings about.
    pub has_been_overloaded: bool,
}

/// One metric, on each node.
pub struct Gauge {
    pub used: Vec<u64>,
    /// None is unlimited.
    pub limits: Vec<Option<Limits>>,
    /// Whether a service that has this metric exists.
    is_in_use: bool,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub capacity: u64,
    /// Up to here the load enters neither the buffer nor the overbooking.
    pub clear: u64,
    pub most: u64,
}

/// A service's load in one metric.
#[derive(Clone, Copy)]
pub struct Demand {
    pub gauge: usize,
    primary: u64,
    secondary: u64,
}

impl Demand {
    pub fn load(self, is_primary: bool) -> u64 {
        if is_primary { self.primary } else { self.secondary }
    }
}

impl Loads {
    pub fn new(nodes: usize) -> Loads {
        Loads { replicas: vec![0; nodes], primaries: vec![0; nodes], ..Loads::default() }
    }

    /// Sets up a gauge for each of the service's metrics that has none yet.
    pub fn demands(&mut self, cluster: &Cluster, service: &Service) -> Vec<Demand> {
        let mut demands = IndexMap::new();
        for metric in service.rules.metrics.iter() {
            let entry = self.gauges.entry(metric.name.clone());
            let gauge = entry.index();
            entry.or_insert_with(|| Gauge::new(cluster, &metric.name));
            demands.entry(gauge).or_insert(Demand { gauge, primary: metric.primary, secondary: metric.secondary });
        }
        demands.into_values().collect()
    }

    /// How many more such replicas fit on the node.
    pub fn room(&self, demands: &[Demand], node: usize, is_primary: bool) -> usize {
        let fitting = demands.iter().filter_map(|&demand| self.room_in(demand, node, is_primary));
        fitting.min().map_or(usize::MAX, |count| count.try_into().unwrap_or(usize::MAX))
    }

    /// The metric for which the node has no room.
    pub fn lack(&self, demands: &[Demand], node: usize, is_primary: bool) -> Option<Demand> {
        demands.iter().copied().find(|&demand| self.room_in(demand, node, is_primary) == Some(0))
    }

    /// The metric in which such a replica, which is on the node, has a part in an overload.
    pub fn excess(&self, demands: &[Demand], node: usize, is_primary: bool) -> Option<Demand> {
        demands.iter().copied().find(|demand| {
            let gauge = &self.gauges[demand.gauge];
            demand.load(is_primary) > 0 && gauge.limits[node].is_some_and(|limits| gauge.used[node] > limits.most)
        })
    }

    /// Whether the primary has room on the node, in place of any secondary that its partition has there.
    pub fn fits_as_primary(&self, demand: Demand, node: usize, has_secondary: bool) -> bool {
        let gauge = &self.gauges[demand.gauge];
        let others = gauge.used[node].saturating_sub(if has_secondary { demand.secondary } else { 0 });
        demand.primary == 0 || gauge.limits[node].is_none_or(|limits| others + demand.primary <= limits.most)
    }

    fn room_in(&self, demand: Demand, node: usize, is_primary: bool) -> Option<u64> {
        let gauge = &self.gauges[demand.gauge];
        gauge.limits[node]?.most.saturating_sub(gauge.used[node]).checked_div(demand.load(is_primary))
    }

    /// With one more such replica: whether the node is into a buffer, and how full its fullest metric is, in percent.
    pub fn strain(&self, demands: &[Demand], node: usize, is_primary: bool) -> (bool, u64) {
        let strains = demands.iter().filter_map(|demand| {
            let gauge = &self.gauges[demand.gauge];
            let (limits, load) = (gauge.limits[node]?, gauge.used[node] + demand.load(is_primary));
            Some((load > limits.clear, load.saturating_mul(100) / limits.capacity.max(1)))
        });
        strains.max().unwrap_or_default()
    }

    pub fn add(&mut self, service: &Service, partition: &Partition) {
        self.shift(service, partition, 1);
        let is_overloaded =
            |&node: &usize| self.excess(&service.placement.demands, node, partition.primary == Some(node)).is_some();
        self.has_been_overloaded |= partition.nodes.iter().any(is_overloaded);
    }

    pub fn remove(&mut self, service: &Service, partition: &Partition) {
        self.shift(service, partition, -1);
    }

    /// A preview is no service, so it weighs nothing.
    fn shift(&mut self, service: &Service, partition: &Partition, sign: isize) {
        for &node in partition.nodes.iter().filter(|_| !service.is_preview) {
            let is_primary = partition.primary == Some(node);
            self.replicas[node] = self.replicas[node].saturating_add_signed(sign);
            self.primaries[node] = self.primaries[node].saturating_add_signed(sign * isize::from(is_primary));
            for demand in &service.placement.demands {
                let used = &mut self.gauges[demand.gauge].used[node];
                *used = used.saturating_add_signed(sign as i64 * demand.load(is_primary) as i64);
            }
        }
    }

    /// The check at creation that the whole cluster has enough left. Release 6.4 makes it for stateful services only.
    pub fn admit(&mut self, cluster: &Cluster, service: &Service) -> Result<(), Refusal> {
        let is_checked = service.is_stateful() && cluster.weakest_origin(cluster.up_nodes()) != Origin::Guessed;
        for demand in service.placement.demands.iter().filter(|_| is_checked) {
            let Some((metric, gauge)) = self.gauges.get_index(demand.gauge) else { continue };
            let secondaries = service.wanted().saturating_sub(1) as u64;
            let needed =
                (demand.primary + secondaries * demand.secondary).saturating_mul(service.partition_count as u64);
            if let Some(left) = gauge.left(cluster, metric).filter(|&left| left < needed) {
                return Err(Refusal::Shortage { metric: metric.clone(), needed, left });
            }
        }
        service.placement.demands.iter().for_each(|demand| self.gauges[demand.gauge].is_in_use |= !service.is_preview);
        Ok(())
    }
}

impl Limits {
    fn new(cluster: &Cluster, metric: &str, capacity: u64) -> Limits {
        let scaled = |factor: f64| (capacity as f64 * factor).round() as u64;
        let most = match cluster.settings.overbooking.get(metric) {
            Some(&fraction) if fraction < 0.0 => u64::MAX,
            fraction => scaled(1.0 + fraction.unwrap_or(&0.0)),
        };
        Limits { capacity, clear: scaled(1.0 - cluster.settings.buffers.get(metric).unwrap_or(&0.0)), most }
    }
}

impl Gauge {
    fn new(cluster: &Cluster, metric: &str) -> Gauge {
        let capacities = cluster.node_types.iter().map(|node_type| node_type.capacities.get(metric));
        let by_type: Vec<_> =
            capacities.map(|capacity| Some(Limits::new(cluster, metric, (*capacity?).into()))).collect();
        let limits = cluster.nodes.iter().map(|node| by_type[node.node_type]).collect();
        Gauge { used: vec![0; cluster.nodes.len()], limits, is_in_use: false }
    }

    /// Over all up nodes; None is unlimited. The buffer is subtracted only once the metric is in use.
    fn left(&self, cluster: &Cluster, metric: &str) -> Option<u64> {
        let capacity = cluster.up_nodes().map(|node| Some(self.limits[node]?.capacity)).sum::<Option<u64>>()?;
        let whole = Limits::new(cluster, metric, capacity);
        let usable = if self.is_in_use && whole.clear < capacity { whole.clear } else { whole.most };
        Some(usable.saturating_sub(self.used.iter().sum()))
    }
}
