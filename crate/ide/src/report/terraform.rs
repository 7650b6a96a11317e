//! Terraform's part of the public report.

use base::sorting::Sorting;
use lang_terraform::model::Configuration;
use serde::Serialize;
use tsify::Tsify;

/// Blocks are named by their addresses, without instance keys. If there are several root modules, an address starts
/// with its root's folder, as in `live: azurerm_subnet.a`.
#[derive(Serialize, Tsify)]
pub struct Terraform {
    /// Each direct `[dependent, dependency]` between resources, data sources and modules whose files are not here.
    pub edges: Vec<(String, String)>,
    /// Each set of blocks that depend on each other.
    pub cycles: Vec<Vec<String>>,
}

impl Terraform {
    pub(super) fn new(configurations: &[Configuration]) -> Option<Terraform> {
        let (mut edges, mut cycles) = (Vec::new(), Vec::new());
        for Configuration { blocks, cycles: own, .. } in configurations {
            let address = |index: &usize| blocks[*index].address.clone();
            for block in blocks {
                edges.extend(block.dependencies.iter().map(|edge| (block.address.clone(), address(&edge.target))));
            }
            cycles.extend(own.iter().map(|members| members.iter().map(address).collect()));
        }
        edges.order();
        (!configurations.is_empty()).then_some(Terraform { edges, cycles })
    }
}
