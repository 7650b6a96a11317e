//! What each node carries so far, against its capacities.

use rustc_hash::FxHashMap;

use crate::fabric::model::{Cluster, Metric, Partition, Service, ServiceKind};
use crate::wording::quoted;

pub struct Loads {
    /// For each metric in use, the load on each node.
    by_metric: FxHashMap<String, FxHashMap<usize, u64>>,
    replicas: Vec<usize>,
    primaries: Vec<usize>,
}

fn load(service: &Service, metric: &Metric, is_primary: bool) -> u64 {
    if is_primary && service.kind == ServiceKind::Stateful { metric.primary } else { metric.secondary }
}

/// None is unlimited.
fn capacity(cluster: &Cluster, node: usize, metric: &Metric) -> Option<u64> {
    cluster.node_types[cluster.nodes[node].node_type].capacities.get(&metric.name).map(|&capacity| capacity.into())
}

fn unbuffered(cluster: &Cluster, capacity: u64, metric: &Metric) -> u64 {
    (capacity as f64 * (1.0 - cluster.settings.buffers.get(&metric.name).unwrap_or(&0.0))).round() as u64
}

impl Loads {
    pub fn new(nodes: usize) -> Loads {
        Loads { by_metric: FxHashMap::default(), replicas: vec![0; nodes], primaries: vec![0; nodes] }
    }

    fn used(&self, node: usize, metric: &Metric) -> u64 {
        self.by_metric.get(&metric.name).and_then(|nodes| nodes.get(&node)).copied().unwrap_or(0)
    }

    pub fn has_room(&self, cluster: &Cluster, node: usize, service: &Service, is_primary: bool) -> bool {
        let fits = |metric: &Metric| {
            capacity(cluster, node, metric)
                .is_none_or(|capacity| self.used(node, metric) + load(service, metric, is_primary) <= capacity)
        };
        service.rules.metrics.iter().all(fits)
    }

    /// Lower is better: first the nodes whose buffer stays free, and of those the emptiest.
    pub fn rank(&self, cluster: &Cluster, node: usize, service: &Service) -> (bool, usize) {
        let enters_buffer = |metric: &Metric| {
            capacity(cluster, node, metric).is_some_and(|capacity| {
                self.used(node, metric) + metric.secondary > unbuffered(cluster, capacity, metric)
            })
        };
        (service.rules.metrics.iter().any(enters_buffer), self.replicas[node])
    }

    pub fn primaries(&self, node: usize) -> usize {
        self.primaries[node]
    }

    pub fn add(&mut self, service: &Service, partition: &Partition) {
        partition.nodes.iter().for_each(|&node| self.replicas[node] += 1);
        partition.primary.into_iter().for_each(|node| self.primaries[node] += 1);
        for metric in service.rules.metrics.iter() {
            let used = self.by_metric.entry(metric.name.clone()).or_default();
            partition.nodes.iter().for_each(|&node| {
                *used.entry(node).or_default() += load(service, metric, partition.primary == Some(node))
            });
        }
    }

    /// Why the whole cluster has too little left for the service. Release 6.4 makes this check for stateful ones only.
    pub fn shortage(&self, cluster: &Cluster, service: &Service) -> Option<String> {
        let secondaries = (service.wanted() as u64).checked_sub(1).filter(|_| service.kind == ServiceKind::Stateful)?;
        service.rules.metrics.iter().find_map(|metric| {
            let up = (0..cluster.nodes.len()).filter(|&node| cluster.nodes[node].is_up);
            let is_guess = |node: usize| {
                cluster.nodes[node].is_assumed && cluster.node_types[cluster.nodes[node].node_type].count.is_none()
            };
            let total =
                up.map(|node| capacity(cluster, node, metric).filter(|_| !is_guess(node))).sum::<Option<u64>>()?;
            // The buffer is subtracted only once the metric is in use.
            let left = self
                .by_metric
                .get(&metric.name)
                .map_or(total, |used| unbuffered(cluster, total, metric).saturating_sub(used.values().sum()));
            let needed =
                (metric.primary + secondaries * metric.secondary).saturating_mul(service.partition_count as u64);
            (needed > left)
                .then(|| format!("it needs {needed} of {}, and the cluster has {left} left", quoted(&metric.name)))
        })
    }
}
