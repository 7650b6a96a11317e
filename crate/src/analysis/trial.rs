//! Tries each fix on a copy of the files, and drops one that would bring a new error.

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::arm::model::Deployment;
use crate::diagnostic::{Code, Diagnostic, Edit, Fix, Severity};
use crate::source::Span;
use crate::terraform::{self, fixes::Respeller};
use crate::workspace::File;
use crate::{codes, limits};

/// What a resource adds to the cost of a trial, in bytes of text that take as long.
const RESOURCE: usize = 300;

/// The worst faults go first. Once the allowance is used up, fixes for plain files stay untried, and others are dropped.
pub fn keep_sound_fixes(
    analysis: &mut Analysis,
    files: &[Span],
    terraform_work: usize,
    analyze: &dyn Fn(Vec<File>) -> Vec<Diagnostic>,
) {
    let Analysis { diagnostics, deployments, terraform, .. } = analysis;
    if diagnostics.iter().all(|fault| fault.fixes.iter().all(|fix| fix.edits.is_empty())) {
        return;
    }
    let respeller = Respeller::new(files, terraform, deployments);
    let size: usize = files.iter().map(|file| file.text().len()).sum();
    let cost = size + RESOURCE * deployments.iter().map(count_resources).sum::<usize>() + terraform_work / 32;
    let (before, mut spent) = (Tally::of(diagnostics), 0);
    for fault in diagnostics.iter_mut() {
        let (code, severity) = (fault.code, fault.severity);
        fault.fixes.retain_mut(|fix| {
            if fix.edits.is_empty() || respeller.is_beyond_doubt(code, fix) {
                return true;
            }
            let is_for_terraform = respeller.concerns(fix);
            let allowance = if is_for_terraform { limits::TERRAFORM_FIX_TRIALS } else { limits::FIX_TRIALS };
            if spent + cost > allowance || (severity == Severity::Note && !is_for_terraform) {
                return !is_for_terraform;
            }
            if is_for_terraform && !respeller.respell(code, fix) {
                return false;
            }
            spent += cost;
            let Some(after) = edited(files, fix).map(|files| Tally::of(&analyze(files))) else { return false };
            if is_for_terraform { after.mends(code, &before) } else { after.has_no_new_kind_of_error(code, &before) }
        });
    }
    for error in deployments.iter_mut().filter_map(|deployment| deployment.error.as_mut()) {
        let listed = diagnostics
            .iter()
            .find(|fault| fault.is_error() && fault.code == error.code && fault.place() == error.place());
        error.fixes = listed.map_or(Vec::new(), |listed| listed.fixes.clone());
    }
}

fn count_resources(deployment: &Deployment) -> usize {
    deployment.resources.iter().map(|resource| 1 + resource.nested.as_ref().map_or(0, count_resources)).sum()
}

/// None if edits collide, as those in the rounds of a Terraform loop may.
fn edited(files: &[Span], fix: &Fix) -> Option<Vec<File>> {
    let edit = |file: &Span| {
        let mut edits: Vec<&Edit> = fix.edits.iter().filter(|edit| file.contains(&edit.span)).collect();
        edits.sort_by_key(|edit| edit.span.range().start);
        if edits.windows(2).any(|pair| pair[0].span.range().start == pair[1].span.range().start) {
            return None;
        }
        let (mut text, mut copied) = (String::new(), 0);
        for Edit { span, text: replacement } in edits {
            text += file.text().get(copied..span.range().start)?;
            text += replacement;
            copied = span.range().end;
        }
        Some(File { name: file.file_name().to_owned(), text: text + &file.text()[copied..] })
    };
    files.iter().map(edit).collect()
}

#[derive(Clone, Copy, Default)]
struct Count {
    all: usize,
    errors: usize,
}

struct Tally(FxHashMap<Code, Count>);

impl Tally {
    fn of(diagnostics: &[Diagnostic]) -> Tally {
        let mut counts: FxHashMap<Code, Count> = FxHashMap::default();
        for fault in diagnostics {
            let count = counts.entry(fault.code).or_default();
            count.all += 1;
            count.errors += usize::from(fault.is_error());
        }
        Tally(counts)
    }

    fn get(&self, code: Code) -> Count {
        self.0.get(code).copied().unwrap_or_default()
    }

    /// A file that could not be read may show any error once it can.
    fn has_no_new_kind_of_error(&self, mended: Code, before: &Tally) -> bool {
        [codes::JSON_SYNTAX, codes::XML_SYNTAX].contains(&mended)
            || self.0.iter().all(|(code, count)| count.errors == 0 || before.get(code).errors > 0)
    }

    /// A name that is out of scope where an edit puts it is no error here, but would be one for Terraform.
    fn mends(&self, mended: Code, before: &Tally) -> bool {
        let undeclared = |tally: &Tally| tally.get(terraform::codes::TERRAFORM_UNDECLARED).all;
        self.get(mended).all < before.get(mended).all
            && undeclared(self) <= undeclared(before)
            && self.0.iter().all(|(code, count)| count.errors <= before.get(code).errors)
    }
}
