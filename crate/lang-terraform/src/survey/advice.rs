//! What to say about the provider's release: why it matters to an error, and how to choose a better one.

use base::diagnostic::{Diagnostic, Fix};
use base::source::Span;
use base::wording::{listed, quoted};
use base::workspace::Options;

use super::{Survey, pin_edits};
use crate::codes;
use crate::model::{Chooser, Releases};
use crate::module::Module;
use crate::provider::{Selection, Version};
use crate::syntax::Dialect;

const UPGRADE_MOVES_LOCK: &str =
    "`terraform init -upgrade` moves the lock to the newest release that the constraints admit.";

fn choosing(release: String) -> Options {
    Options { provider_version: Some(release), ..Options::default() }
}

pub struct Advisor<'a> {
    pub selection: &'a Selection,
    pub survey: &'a Survey,
}

impl Advisor<'_> {
    /// `first_sender` is the type of the first resource that deploys a template.
    pub fn advise(&self, root: &Module, first_sender: &Span, diagnostics: &mut Vec<Diagnostic>) {
        if let Some(release) = self.selection.version {
            diagnostics.iter_mut().for_each(|error| self.blame(release, error));
            diagnostics.extend(self.other_dialect(release));
        }
        let mut on_pin = match self.selection.is_unpinned && self.selection.locked.is_none() {
            true => Some(self.not_pinned(root, first_sender)),
            false => self.loose_pin().or_else(|| self.fails_untried()),
        };
        // Once the pin is fixed, the files decide again.
        let is_tried = self.selection.chosen_by == Chooser::Options;
        for fix in on_pin.iter_mut().flat_map(|advice| &mut advice.fixes).filter(|_| is_tried) {
            fix.options = Some(choosing(String::new()));
        }
        // A release that fails matters more than a template's hazards.
        diagnostics.splice(0..0, on_pin);
    }

    /// The fine era nearest to `era`, a newer one first.
    fn nearest_fine(&self, era: usize, must_be_admitted: bool) -> Option<usize> {
        let mut around = (era..self.survey.eras.len()).chain((0..era).rev());
        around.find(|&other| self.survey.is_fine(other) && (!must_be_admitted || self.survey.eras[other].is_admitted))
    }

    /// If `error` comes with this release and not with others, says what chose it, and offers the nearest that is fine.
    fn blame(&self, release: Version, error: &mut Diagnostic) {
        let (selection, era) = (self.selection, Survey::era_of(release));
        let Some(better) = self.nearest_fine(era, false).filter(|_| self.survey.is_due_to(era, error)) else { return };
        let target = self.nearest_release(better, era);
        let try_it = Fix::set_options(format!("Try azurerm {target}"), choosing(target.to_string()));
        let (cause, fix) = match (selection.chosen_by, &selection.locked, selection.pins.first()) {
            (Chooser::LockFile, Some((_, place)), _) => {
                error.notes.push(UPGRADE_MOVES_LOCK.to_owned());
                (Some(place), Some(try_it))
            }
            (Chooser::Constraints, _, Some(pin)) => match self.nearest_fine(era, true) {
                Some(admitted) => (Some(&pin.span), pin_edits::narrow(selection, self.survey, admitted)),
                None => (Some(&pin.span), Some(pin_edits::repin(selection, target))),
            },
            _ => (None, Some(try_it)),
        };
        if let Some(cause) = cause {
            *error = error.clone().with_label(cause, format!("this selects azurerm {}", release.short()));
        }
        error.fixes.splice(0..0, fix);
    }

    fn other_dialect(&self, release: Version) -> Option<Diagnostic> {
        let (dialect, place) = self.selection.required_dialect.as_ref().filter(|_| !self.selection.can_use(release))?;
        let (needed, label) = match dialect {
            Dialect::Old => ("0.12 or newer", "this is for Terraform 0.11"),
            Dialect::Hcl2 => ("0.11 or older", "this is for Terraform 0.12 or newer"),
        };
        let release = release.short();
        let message =
            format!("azurerm {release} needs Terraform {needed}, which this configuration is not written for");
        Some(Diagnostic::warning(codes::PROVIDER_VERSION_CONFLICT, message).with_label(place, label))
    }

    /// The usable eras with an error of their own, of those that `counts`; neighbours with one error are joined.
    fn failing(&self, counts: &dyn Fn(&Releases) -> bool) -> Vec<Releases> {
        let message = |era: &Releases| era.error.as_ref().map(|error| error.message.clone());
        let fails = |era: &Releases| era.is_usable && era.is_own_error && counts(era);
        let groups =
            self.survey.eras.chunk_by(|left, right| fails(left) == fails(right) && message(left) == message(right));
        let join = |alike: &[Releases]| Releases { last: alike[alike.len() - 1].last, ..alike[0].clone() };
        groups.filter(|alike| fails(&alike[0])).map(join).collect()
    }

    /// Says how the newest of `failing` fails.
    fn with_failure(&self, mut advice: Diagnostic, failing: &[Releases]) -> Diagnostic {
        let [others @ .., newest @ Releases { error: Some(error), .. }] = failing else { return advice };
        let releases = newest.title(" to ");
        advice.message += &format!(", and with {releases} this fails: {}", error.message);
        advice.labels.extend(error.labels.iter().take(1).cloned());
        advice.notes.extend(error.notes.iter().cloned());
        advice.resource.clone_from(&error.resource);
        if !others.is_empty() {
            advice.notes.push(format!("It also fails with {}.", listed(others.iter().map(|era| era.title(" to ")))));
        }
        advice
    }

    fn loose_pin(&self) -> Option<Diagnostic> {
        let selection = self.selection;
        let pin = selection.pins.first()?;
        // A lock only ever moves up.
        let locked = selection.locked.as_ref().map(|(locked, _)| *locked);
        let failing = self.failing(&|era| era.is_admitted && locked.is_none_or(|locked| era.first > locked));
        let selected = Survey::era_of(locked.or(selection.admitted.last().copied())?);
        let kept = self
            .nearest_fine(selected, true)
            .filter(|&kept| !failing.is_empty() && (locked.is_none() || kept == selected))?;
        let fix = pin_edits::narrow(selection, self.survey, kept)?;
        let message = format!("the pin {} admits several releases of azurerm", quoted(&pin.text));
        let advice = Diagnostic::warning(codes::PROVIDER_PIN_LOOSE, message)
            .with_label(&pin.span, format!("this admits {}", listed(failing.iter().map(|era| era.title(" to ")))));
        Some(self.with_failure(advice.with_fixes([fix]), &failing))
    }

    /// While another release is tried, the one that the files select fails all the same.
    fn fails_untried(&self) -> Option<Diagnostic> {
        let (selection, survey) = (self.selection, self.survey);
        let tried = selection.version.filter(|_| selection.chosen_by == Chooser::Options)?;
        let (selected, place) = match &selection.locked {
            Some((locked, place)) => (*locked, place),
            None => (*selection.admitted.last()?, &selection.pins.first()?.span),
        };
        let era = Survey::era_of(selected);
        let failing = Some(&survey.eras[era]).filter(|era| era.is_own_error)?;
        let advice =
            Diagnostic::warning(codes::PROVIDER_PIN_LOOSE, format!("the files select azurerm {}", selected.short()))
                .with_label(place, format!("Terraform goes by this, while {} is only tried here", tried.short()));
        let advice = match (&selection.locked, self.nearest_fine(era, false)) {
            (Some(_), _) => advice.with_note(UPGRADE_MOVES_LOCK),
            _ if survey.is_fine(Survey::era_of(tried)) => advice.with_fixes([pin_edits::repin(selection, tried)]),
            (None, better) => {
                advice.with_fixes(better.map(|better| pin_edits::repin(selection, self.nearest_release(better, era))))
            }
        };
        Some(self.with_failure(advice, std::slice::from_ref(failing)))
    }

    /// The release of `era` that is nearest to the era `from`.
    fn nearest_release(&self, era: usize, from: usize) -> Version {
        if era > from { self.survey.eras[era].first } else { self.survey.eras[era].last }
    }

    fn not_pinned(&self, root: &Module, first_sender: &Span) -> Diagnostic {
        let failing = self.failing(&|era| !era.is_too_early());
        let tried = self.selection.version.filter(|&tried| self.survey.is_fine(Survey::era_of(tried)));
        let newest = self.nearest_fine(self.survey.eras.len() - 1, false).map(|era| self.survey.eras[era].last);
        let best = tried.or(newest);
        let fix = best.and_then(|release| pin_edits::add(root, release, self.selection.dialect(Some(release))));
        let new = if failing.is_empty() { Diagnostic::note } else { Diagnostic::warning };
        let advice = new(codes::PROVIDER_NOT_PINNED, "azurerm is not pinned")
            .with_label(first_sender, "the provider's release decides how this is deployed")
            .with_note("Without a constraint or a lock file, `terraform init` takes the newest release of that day, so a run can break with no change to the files.");
        self.with_failure(advice.with_fixes(fix), &failing)
    }
}
