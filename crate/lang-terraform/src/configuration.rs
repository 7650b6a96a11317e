//! Rehearses one root module: its graph, its run with the selected release, and a survey of all other releases.

use base::budget::{Budget, Exhausted};
use base::diagnostic::Diagnostic;
use base::value::total_weight;
use base::workspace::Options;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::model::{Analysis, Block, Configuration, Dependency, FileRead, Instance, Provider};
use crate::module::Module;
use crate::plan::{Extent, Plan, ShownDependencies, graph_of};
use crate::provider::releases::Sender;
use crate::provider::{Selection, Version};
use crate::run::{Findings, Purpose, Setting, run};
use crate::shared_budget::{self, SharedBudget};
use crate::survey::{self, Survey};
use crate::syntax::{self, Expr, ParsedFile};
use crate::values::Values;

/// The rough sizes in memory of a block that is shown, and of one of its dependencies.
const BLOCK: usize = 512;
const DEPENDENCY: usize = 96;

pub struct Job<'a> {
    pub root: &'a Module,
    /// By folder.
    pub modules: &'a IndexMap<String, Module>,
    /// Where there are several root modules, addresses start with the folder.
    pub is_alone: bool,
    pub value_files: Vec<&'a ParsedFile>,
    pub lock_file: Option<&'a ParsedFile>,
    /// As the options choose it.
    pub release: Option<Version>,
    pub skips_survey: bool,
    pub extent: Extent,
    pub arm: &'a template::Inputs,
    pub options: &'a Options,
    pub shared_budget: &'a SharedBudget,
    /// For the runs with other releases.
    pub trials: &'a SharedBudget,
}

impl Job<'_> {
    pub fn rehearse(&self, analysis: &mut Analysis, diagnostics: &mut Vec<Diagnostic>) {
        let (budget, told_before) = (Budget::default(), diagnostics.len());
        if self.rehearse_within(&budget, analysis, diagnostics).is_err() {
            diagnostics.extend(budget.refusal().cloned());
        }
        self.shared_budget.spend(shared_budget::work_of(&budget));
        self.shared_budget.keep(shared_budget::DIAGNOSTIC.saturating_mul(diagnostics.len() - told_before));
    }

    /// `budget` is for the graph.
    fn rehearse_within(
        &self,
        budget: &Budget,
        analysis: &mut Analysis,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<(), Exhausted> {
        let Job { root, options, .. } = *self;
        let name = if root.folder.is_empty() { root.files[0].file_name() } else { &root.folder };
        let prefix = if self.is_alone || root.folder.is_empty() { String::new() } else { format!("{name}: ") };
        let plan = Plan::new(root, &prefix, self.modules, self.extent, budget, diagnostics)?;
        let values = Values::read(&self.value_files, &root.folder, options, diagnostics);
        let selection = Selection::new(&plan.modules().collect::<Vec<_>>(), self.lock_file, self.release, diagnostics);
        let setting =
            Setting { plan: &plan, prefix: &prefix, values: &values, files: &analysis.files, arm: self.arm, options };
        let mut findings =
            run(&setting, selection.version, selection.dialect(selection.version), Purpose::Shown(self.shared_budget));
        let provider = self.survey(&setting, selection, &mut findings);
        diagnostics.append(&mut findings.diagnostics);

        let (mut blocks, numbers) = blocks(&plan, &findings, budget)?;
        let sources = plan.sources_of(findings.deployments.iter().map(|sent| sent.node).collect());
        let reads =
            findings.reads.into_iter().map(|(node, path)| FileRead { path, is_deployed: sources[node] }).collect();
        for sent in findings.deployments {
            let instance =
                Instance { address: sent.address, deployment: analysis.deployments.len(), severity: sent.severity };
            blocks[numbers[&sent.node]].deployments.push(instance);
            analysis.deployments.push(sent.deployment);
        }
        let graph = graph_of(blocks.iter().map(|block| block.dependencies.as_slice()).collect());
        let dependencies: usize = blocks.iter().map(|block| block.dependencies.len()).sum();
        self.shared_budget.keep(BLOCK * blocks.len() + DEPENDENCY * dependencies);
        self.shared_budget.keep(total_weight(findings.variables.iter().map(|variable| &variable.value)));
        analysis.configurations.push(Configuration {
            name: name.to_owned(),
            waves: graph.waves(|_| true),
            cycles: graph.cycles(),
            blocks,
            provider,
            variables: findings.variables,
            value_files: values.choices,
            reads,
        });
        Ok(())
    }

    /// None unless the azurerm provider sends a template.
    fn survey(&self, setting: &Setting, selection: Selection, findings: &mut Findings) -> Option<Provider> {
        let shown = setting.plan.nodes.iter().filter_map(|node| node.shown_block());
        let blocks = shown.filter(|block| &*block.kind.text == "resource");
        let (mut senders, mut first) = (Vec::new(), None);
        for (sender, block) in blocks.filter_map(|block| Some((Sender::of(block.label(0))?, block))) {
            first.get_or_insert(&block.labels[0].span);
            if !senders.contains(&sender) {
                senders.push(sender);
            }
        }
        let first = first?;
        let (version, chosen_by) = (selection.version, selection.chosen_by);
        if self.skips_survey {
            return Some(Provider { version, chosen_by, constraints: Vec::new(), ranges: Vec::new() });
        }
        let trial =
            |release| run(setting, Some(release), selection.dialect(Some(release)), Purpose::Trial(self.trials));
        let survey = Survey::new(&selection, &senders, findings, self.trials, &trial);
        if !findings.is_cut_short {
            findings.diagnostics.extend(survey.gap(first));
        }
        if selection.version.is_none() {
            survey.settle(findings);
        }
        survey::advise(&selection, &survey, self.root, first, &mut findings.diagnostics);
        let constraints = selection.pins.into_iter().map(|pin| (pin.text, pin.span)).collect();
        Some(Provider { version, chosen_by, constraints, ranges: survey.ranges() })
    }
}

/// The blocks that are shown, without their deployments; and each one's number, by its node.
fn blocks(
    plan: &Plan,
    findings: &Findings,
    budget: &Budget,
) -> Result<(Vec<Block>, FxHashMap<usize, usize>), Exhausted> {
    let shown = || (0..plan.nodes.len()).filter_map(|node| Some((node, plan.nodes[node].shown_block()?)));
    let numbers: FxHashMap<usize, usize> = shown().enumerate().map(|(number, (node, _))| (node, number)).collect();
    let (shown_dependencies, mut blocks) = (ShownDependencies::new(plan), Vec::with_capacity(numbers.len()));
    for (node, written) in shown() {
        let dependencies = shown_dependencies
            .of(node, budget)?
            .into_iter()
            .map(|dependency| Dependency { target: numbers[&dependency.target], ..dependency });
        let count = findings.counts.get(&node).copied().unwrap_or(Some(0));
        blocks.push(Block { dependencies: dependencies.collect(), count, ..block(plan, node, written) });
    }
    Ok((blocks, numbers))
}

/// With no dependencies and no instances yet.
fn block(plan: &Plan, node: usize, written: &syntax::Block) -> Block {
    let calls = plan.ancestry(plan.nodes[node].scope).filter_map(|scope| Some(scope.call?.1.label(0)));
    let mut module: Vec<&str> = calls.collect();
    module.reverse();
    let (kind, name) = match &*written.kind.text {
        "module" => (written.body.get("source").and_then(Expr::as_plain_text).unwrap_or_default(), written.label(0)),
        _ => (written.label(0).to_owned(), written.label(1)),
    };
    Block {
        address: plan.nodes[node].address.clone(),
        keyword: written.kind.text.clone(),
        kind,
        name: name.to_owned(),
        module: module.join("."),
        span: written.span.clone(),
        name_span: written.name_span().clone(),
        dependencies: Vec::new(),
        count: None,
        deployments: Vec::new(),
    }
}
