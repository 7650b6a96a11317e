//! Terraform's graph: a node for each declaration in a root module and in each call of a local module.

mod dependencies;
mod errors;
mod names;
mod references;
mod shown;

use base::budget::{Budget, Exhausted};
use base::diagnostic::Diagnostic;
use base::graph::Graph;
use base::limits;
use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use crate::model;
use crate::module::{Declaration, Module};
use crate::syntax::Block;
pub use errors::CALL_ARGUMENTS;
pub use references::{Reference, References, address_of, may_be_declared};
pub use shown::ShownDependencies;

/// What a node is charged.
const NODE: usize = 1024;
/// What a dependency is charged.
const DEPENDENCY: usize = 64;

/// What work gives unless the budget runs out.
pub type Charged<T = ()> = Result<T, Exhausted>;

/// How much of the configuration is known to be among the files.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Any module may have more files.
    Fragment,
    /// Each module that is here is whole, but it may call one that lies outside.
    WholeFolders,
    Everything,
}

pub struct Plan<'a> {
    extent: Extent,
    /// For the work on the graph.
    budget: &'a Budget,
    /// Before each address.
    pub prefix: &'a str,
    /// The root module comes first.
    pub scopes: Vec<Scope<'a>>,
    pub nodes: Vec<Node<'a>>,
    /// Each node after those that it depends on.
    pub sequence: Vec<usize>,
}

/// A module, as one `module` block calls it.
pub struct Scope<'a> {
    pub module: &'a Module,
    /// The node of that block, and the block.
    pub call: Option<(usize, &'a Block)>,
    first_node: usize,
}

pub struct Node<'a> {
    pub scope: usize,
    pub address: String,
    pub declaration: &'a Declaration,
    /// For a `module` block whose files are here.
    pub callee: Option<usize>,
    dependencies: Vec<model::Dependency>,
}

impl Scope<'_> {
    pub fn find(&self, address: &str) -> Option<usize> {
        Some(self.first_node + self.module.declarations.get_index_of(address)?)
    }

    /// Of one of its nodes, as the module itself would refer to it.
    pub fn address(&self, node: usize) -> &str {
        self.module.declarations.get_index(node - self.first_node).map_or("", |(address, _)| address)
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        self.first_node..self.first_node + self.module.declarations.len()
    }
}

impl<'a> Node<'a> {
    /// The block, if the picture shows it: a resource, a data source, or a module that cannot be seen into.
    pub fn shown_block(&self) -> Option<&'a Block> {
        match self.declaration {
            Declaration::Resource(block) => Some(block),
            Declaration::Call(block) if self.callee.is_none() => Some(block),
            _ => None,
        }
    }
}

impl<'a> Plan<'a> {
    /// `modules` are keyed by folder.
    pub fn new(
        root: &'a Module,
        prefix: &'a str,
        modules: &'a IndexMap<String, Module>,
        extent: Extent,
        budget: &'a Budget,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Charged<Plan<'a>> {
        let mut plan = Plan { extent, budget, prefix, scopes: Vec::new(), nodes: Vec::new(), sequence: Vec::new() };
        plan.add_scope(root, None, prefix)?;
        let mut next = 0;
        while let Some(node) = plan.nodes.get(next) {
            if let Declaration::Call(block) = node.declaration
                && let Some(folder) = plan.scopes[node.scope].module.local_source(block)
            {
                let callers: Vec<&str> = plan.ancestry(node.scope).map(|scope| scope.module.folder.as_str()).collect();
                match modules.get(&folder) {
                    None => diagnostics.push(errors::missing_module(block, &folder, extent)),
                    Some(_) if callers.contains(&folder.as_str()) => diagnostics.push(errors::endless_module(block)),
                    Some(_) if callers.len() > limits::MODULE_DEPTH => {
                        let message = format!("modules are nested more than {} deep", limits::MODULE_DEPTH);
                        return Err(budget.refuse(message, block.name_span()));
                    }
                    Some(module) => {
                        let prefix = format!("{}.", node.address);
                        plan.nodes[next].callee = Some(plan.scopes.len());
                        // Each variable looks through the arguments for its own.
                        let work = block.body.attributes.len().saturating_mul(module.declarations.len());
                        budget.spend(work, block.name_span())?;
                        errors::check_call(&plan, block, module, diagnostics)?;
                        plan.add_scope(module, Some((next, block)), &prefix)?;
                    }
                }
            }
            next += 1;
        }
        for index in 0..plan.nodes.len() {
            plan.nodes[index].dependencies = plan.dependencies_of(index, diagnostics)?;
        }
        for scope in 0..plan.scopes.len() {
            plan.check_side_blocks(scope, diagnostics)?;
        }
        plan.doubt_rings_through_opaque_modules();
        let graph = plan.graph();
        let cycles = graph.cycles();
        diagnostics
            .extend(cycles.iter().take(errors::MOST_CYCLES).map(|members| errors::cycle(&plan, &graph, members)));
        diagnostics.extend(errors::more_cycles(&plan, &cycles));
        plan.sequence = graph.sequence();
        Ok(plan)
    }

    /// Whether it is sure that the module has no outputs but those that are seen.
    pub fn shows_all_outputs(&self, module: &Module) -> bool {
        // Where a fragment declares no output at all, their file was not added.
        !module.is_broken && (self.extent != Extent::Fragment || module.outputs().next().is_some())
    }

    fn graph(&self) -> Graph {
        graph_of(self.nodes.iter().map(|node| node.dependencies.as_slice()).collect())
    }

    fn add_scope(&mut self, module: &'a Module, call: Option<(usize, &'a Block)>, prefix: &str) -> Charged {
        let scope = self.scopes.len();
        self.scopes.push(Scope { module, call, first_node: self.nodes.len() });
        for (address, declaration) in &module.declarations {
            self.budget.spend(NODE + prefix.len(), declaration.name_span())?;
            let address = format!("{prefix}{address}");
            self.nodes.push(Node { scope, address, declaration, callee: None, dependencies: Vec::new() });
        }
        Ok(())
    }

    /// The `nodes` and all that their values are worked out from, short of other resources, which only come before them.
    pub fn sources_of(&self, mut nodes: Vec<usize>) -> FixedBitSet {
        let mut sources = FixedBitSet::with_capacity(self.nodes.len());
        let is_resource = |node: usize| self.nodes[node].shown_block().is_some_and(|block| &*block.kind.text != "data");
        while let Some(node) = nodes.pop() {
            if !sources.put(node) {
                let reads = self.nodes[node].dependencies.iter().filter(|dependency| !dependency.is_explicit);
                nodes.extend(reads.map(|read| read.target).filter(|&target| !is_resource(target)));
            }
        }
        sources
    }

    /// The scope, and then those that call it.
    pub fn ancestry(&self, scope: usize) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(&self.scopes[scope]), |scope| Some(&self.scopes[self.nodes[scope.call?.0].scope]))
    }

    pub fn modules(&self) -> impl Iterator<Item = &'a Module> {
        let distinct: IndexMap<&str, &Module> =
            self.scopes.iter().map(|scope| (scope.module.folder.as_str(), scope.module)).collect();
        distinct.into_values()
    }
}

/// Given each node's dependencies; the doubtful ones are left out.
pub fn graph_of(dependencies: Vec<&[model::Dependency]>) -> Graph {
    let edges = dependencies.iter().enumerate().flat_map(|(source, own)| {
        own.iter().filter(|dependency| !dependency.is_doubtful).map(move |dependency| (source, dependency.target))
    });
    Graph::new(dependencies.len(), edges)
}
