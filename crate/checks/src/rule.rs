//! A rule as data, and what its check reports to.

use base::diagnostic::{Code, Diagnostic, Severity};
use base::limits;
use base::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use template::context::Context;
use template::model::MissingDependency;
use template::provenance;
use template::request::Request;

use crate::references::Reference;
use crate::subnets::Networks;
use crate::tree::{Item, Tree};

pub struct Rule {
    /// Also the name of its help page.
    pub code: Code,
    pub severity: Severity,
    /// The one that Azure would give, unless the check knows better.
    pub azure_code: Option<&'static str>,
    /// A pasted error with one of these codes, or with these words, is of this rule's kind.
    pub error_codes: &'static [&'static str],
    pub error_words: &'static [&'static str],
    /// Whether a finding shows the parameters and variables that led to it.
    pub traces_values: bool,
    pub(crate) check: Check,
}

pub(crate) enum Check {
    /// Of each resource that is deployed.
    Resource(for<'a> fn(&Item<'a>, &Tree<'a>, &mut Findings)),
    /// Of all together.
    Whole(fn(&Facts, &mut Findings)),
}

/// What a row need not repeat.
pub(crate) const WARNING: Rule = Rule {
    code: "",
    severity: Severity::Warning,
    azure_code: None,
    error_codes: &[],
    error_words: &[],
    traces_values: true,
    check: Check::Whole(|_, _| {}),
};

/// With what several rules need, worked out once.
pub(crate) struct Facts<'t, 'a> {
    pub tree: &'t Tree<'a>,
    pub request: &'t Request,
    pub context: &'t Context,
    pub references: Vec<Reference<'t, 'a>>,
    pub networks: Networks<'t, 'a>,
}

pub(crate) struct Findings {
    /// The one whose check is running.
    pub rule: &'static Rule,
    pub diagnostics: Vec<Diagnostic>,
    seen: FxHashSet<(Span, Code)>,
    /// By code, so that a flood of one hazard hides no other.
    counts: FxHashMap<Code, usize>,
    /// The declarations of a resource and of one that it does not depend on.
    pub reported_pairs: FxHashSet<(Span, Span)>,
    /// Each with the indexes that lead from the top deployment to the resource that lacks it.
    pub missing_dependencies: Vec<(Vec<usize>, MissingDependency)>,
}

impl Rule {
    pub(crate) fn finding(&self, message: String) -> Diagnostic {
        Diagnostic { azure_code: self.azure_code, ..Diagnostic::new(self.severity, self.code, message) }
    }
}

impl Findings {
    pub(crate) fn new() -> Findings {
        let (diagnostics, seen, counts, reported_pairs, missing_dependencies) = Default::default();
        Findings { rule: &WARNING, diagnostics, seen, counts, reported_pairs, missing_dependencies }
    }

    /// A hazard in a loop is reported, and so put into words, only for its first member.
    pub(crate) fn add(&mut self, item: &Item, place: &Span, describe: impl FnOnce(&Rule) -> Diagnostic) {
        if !self.is_reported(place) {
            self.seen.insert((place.clone(), self.rule.code));
            *self.counts.entry(self.rule.code).or_default() += 1;
            let mut hazard = describe(self.rule).with_resource(&item.resource.id);
            if self.rule.traces_values {
                provenance::trace(&mut hazard, item.deployment);
            }
            self.diagnostics.push(hazard);
        }
    }

    /// Lets a check skip costly work whose result would not be shown.
    pub(crate) fn is_reported(&self, place: &Span) -> bool {
        // One more than a report lists, so that it says that some are left out.
        self.count() > limits::DIAGNOSTICS || self.seen.contains(&(place.clone(), self.rule.code))
    }

    /// Of the rule whose check is running.
    pub(crate) fn count(&self) -> usize {
        self.counts.get(self.rule.code).copied().unwrap_or(0)
    }
}
