//! Tries a configuration with every range of releases.

mod advice;
mod pin_edits;

use std::rc::Rc;

use base::diagnostic::{Diagnostic, Key};
use base::source::Span;
use base::wording::listed;
use base::{codes, limits};
use indexmap::{IndexMap, IndexSet};

use crate::deployment::Sent;
use crate::model::Releases;
use crate::provider::Version;
use crate::provider::releases::{ERAS, NEWEST, Sender};
use crate::run::{Findings, Purpose, Setting, run};
use crate::shared_budget::SharedBudget;
pub use advice::Advisor;

/// Releases that the files cannot come to use are tried only until the runs have done this much work together.
const MOST_WORK: usize = limits::WORK / 2;

pub struct Survey {
    /// One for each era, oldest first.
    pub eras: Vec<Releases>,
    /// For each era, how it went; None if it was not tried.
    trials: Vec<Option<Rc<Trial>>>,
    /// The eras that the files may come to use, and that a limit kept from being tried.
    missed: Vec<usize>,
}

/// What is kept of one run.
struct Trial {
    errors: IndexMap<Key, Rc<Diagnostic>>,
    /// For each deployment by its address: whether the release sent it, and the error that stopped it.
    deployments: Vec<(String, bool, Option<Diagnostic>)>,
    passes: bool,
}

impl Trial {
    fn has(&self, error: &Diagnostic) -> bool {
        self.errors.contains_key(&error.key())
    }

    fn of(findings: &Findings) -> Rc<Trial> {
        let rejections = findings.deployments.iter().filter_map(|sent| sent.deployment.error.as_ref());
        let mut errors = IndexMap::new();
        for error in rejections.chain(findings.diagnostics.iter().filter(|error| error.is_error())) {
            errors.entry(error.key()).or_insert_with(|| Rc::new(error.clone()));
        }
        let verdict = |Sent { address, deployment, .. }: &Sent| {
            (address.clone(), deployment.api_version.is_some(), deployment.error.clone())
        };
        let passes = findings.deployments.iter().all(|sent| sent.deployment.ok == Some(true));
        Rc::new(Trial { errors, deployments: findings.deployments.iter().map(verdict).collect(), passes })
    }
}

/// Whether every release has this error.
fn is_shared(trials: &[Option<Rc<Trial>>], error: &Diagnostic) -> bool {
    trials.iter().flatten().all(|trial| trial.has(error))
}

impl Survey {
    /// `own` is the run with the selected release. Releases that treat the `senders` alike share one run.
    pub fn new(setting: &Setting, senders: &[Sender], own: &Findings, shared_budget: &SharedBudget) -> Survey {
        let selection = setting.selection;
        let behaviour = |release: Version| {
            let of_senders: Vec<_> = senders.iter().map(|sender| sender.behaviour(release)).collect();
            (selection.dialect(Some(release)), of_senders)
        };
        let mut done = Vec::from_iter(selection.version.map(|release| (behaviour(release), Trial::of(own))));
        let mut work = own.work;
        let mut trial = |release: Version, is_needed: bool| {
            let key = behaviour(release);
            if let Some((_, trial)) = done.iter().find(|(other, _)| *other == key) {
                return Some(trial.clone());
            }
            let is_wanted = !own.is_cut_short && (is_needed || work <= MOST_WORK && shared_budget.is_mostly_left());
            let findings = (is_wanted && !shared_budget.is_spent())
                .then(|| run(setting, Some(release), Purpose::Trial, shared_budget))?;
            work = work.saturating_add(findings.work);
            if findings.is_cut_short {
                return None;
            }
            done.push((key, Trial::of(&findings)));
            done.last().map(|(_, trial)| trial.clone())
        };
        let is_admitted = |index: usize| selection.admitted.iter().any(|&version| Survey::era_of(version) == index);
        // Left to itself, Terraform takes no release from before a resource came.
        let is_needed = |&index: &usize| {
            let first = ERAS[index].0;
            let is_too_early = selection.is_unpinned && senders.iter().all(|sender| first < sender.since());
            let is_locked = selection.locked.as_ref().is_some_and(|(locked, _)| Survey::era_of(*locked) == index);
            is_locked || is_admitted(index) && selection.can_use(first) && !is_too_early
        };
        let (needed, others): (Vec<usize>, Vec<usize>) = (0..ERAS.len()).partition(is_needed);
        let mut trials = vec![None; ERAS.len()];
        needed.iter().for_each(|&index| trials[index] = trial(ERAS[index].0, true));
        others.iter().for_each(|&index| trials[index] = trial(ERAS[index].0, false));
        let missed = needed.into_iter().filter(|&index| trials[index].is_none()).collect();
        let era = |(index, trial): (usize, &Option<Rc<Trial>>)| {
            let (first, last) = ERAS[index];
            let errors = || trial.iter().flat_map(|trial| trial.errors.values());
            let own_error = errors().find(|error| !is_shared(&trials, error));
            let api_versions: IndexSet<_> = senders.iter().filter_map(|sender| sender.api_version(first)).collect();
            Releases {
                first,
                last,
                api_versions: api_versions.into_iter().collect(),
                is_usable: selection.can_use(first),
                is_admitted: is_admitted(index),
                error: own_error.or(errors().next()).cloned(),
                is_own_error: own_error.is_some(),
                passes: trial.as_ref().is_some_and(|trial| trial.passes && trial.errors.is_empty()),
            }
        };
        Survey { eras: trials.iter().enumerate().map(era).collect(), trials, missed }
    }

    /// Says which releases were left out that could have given a warning or an error.
    pub fn gap(&self, first_sender: &Span) -> Option<Diagnostic> {
        let releases = listed(self.missed.iter().map(|&era| self.eras[era].title(" to ")));
        let message = format!("the deployments were not checked with azurerm {releases}, as that takes too much work");
        let warning = Diagnostic::warning(codes::INPUT_LIMIT, message)
            .with_label(first_sender, "the files admit those releases")
            .with_note("A narrower pin leaves fewer releases to check.");
        (!self.missed.is_empty()).then_some(warning)
    }

    /// The index of the era that holds a release.
    pub fn era_of(release: Version) -> usize {
        ERAS.iter().rposition(|(first, _)| *first <= release.min(NEWEST)).unwrap_or(0)
    }

    /// Whether the error comes with this era, and not with all.
    pub fn is_due_to(&self, era: usize, error: &Diagnostic) -> bool {
        self.trials[era].as_ref().is_some_and(|trial| trial.has(error)) && !is_shared(&self.trials, error)
    }

    /// Whether a configuration is best off with this era: it can be used, was tried, and has no error of its own.
    pub fn is_fine(&self, era: usize) -> bool {
        self.eras[era].is_usable && self.trials[era].is_some() && !self.eras[era].is_own_error
    }

    /// With no release chosen, a deployment's verdict is one that all usable releases with its resource share.
    pub fn settle(&self, findings: &mut Findings) {
        let usable = self.eras.iter().zip(&self.trials).filter(|(era, _)| era.is_usable);
        let trials: Vec<_> = usable.map(|(_, trial)| trial.as_ref()).collect();
        let deployments = findings.deployments.iter_mut().enumerate();
        for (index, sent) in deployments.filter(|(_, sent)| sent.deployment.ok == Some(true)) {
            let verdicts = trials.iter().flatten().filter_map(|trial| trial.deployments.get(index));
            let own = verdicts.filter(|(address, is_sent, _)| *is_sent && *address == sent.address);
            let errors: Vec<_> = own.map(|(.., error)| error).collect();
            if let Some(Some(newest)) = errors.last().filter(|_| errors.iter().all(|error| error.is_some())) {
                (sent.deployment.ok, sent.deployment.error) = (Some(false), Some(newest.clone()));
                sent.severity = Some(newest.severity);
                findings.diagnostics.push(newest.clone());
            } else if errors.iter().any(|error| error.is_some()) || !self.missed.is_empty() {
                sent.deployment.ok = None;
            }
        }
    }

    /// The eras, with neighbours joined where nothing that a person sees tells them apart.
    pub fn ranges(&self) -> Vec<Releases> {
        let look = |era: &Releases| match &era.error {
            Some(error) => (era.api_versions.clone(), Some(error.message.clone()), false),
            None if era.is_usable => (era.api_versions.clone(), None, era.passes),
            None => (Vec::new(), None, false),
        };
        let join = |alike: &[Releases]| Releases {
            last: alike[alike.len() - 1].last,
            is_usable: alike.iter().any(|era| era.is_usable),
            is_admitted: alike.iter().any(|era| era.is_admitted),
            ..alike[0].clone()
        };
        self.eras.chunk_by(|left, right| look(left) == look(right)).map(join).collect()
    }
}
