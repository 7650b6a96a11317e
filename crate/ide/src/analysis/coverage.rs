//! What was given and not checked. A pass says nothing of that, so the verdict names it.

use base::codes;
use base::diagnostic::{Diagnostic, Severity};
use base::source::Span;
use base::wording::quoted;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::environments::offered_file;
use super::{Analysis, Inputs};

#[derive(Clone, Default, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// Whether there was a template, a Terraform configuration or a cluster to check.
    pub has_subject: bool,
    /// The names of files that are a part of some deployment.
    pub unchecked_files: Vec<String>,
    /// Each says where a check stopped early.
    pub limits_met: Vec<String>,
}

/// The file that a note passes over, unless that is the person's choice.
fn passed_over(note: &Diagnostic) -> Option<&str> {
    let is_passed_over = note.code == codes::FILE_PASSED_OVER && offered_file(note).is_none();
    note.place().filter(|_| is_passed_over).map(Span::file_name)
}

/// It is an error if one of the `required` files plays no part.
pub fn assess(analysis: &mut Analysis, inputs: &Inputs, required: &[&str], environments_left: Vec<String>) {
    let reads = analysis.terraform.iter().flat_map(|configuration| &configuration.reads);
    let is_read = |file: &Span| reads.clone().any(|read| read.path.eq_ignore_ascii_case(file.file_name()));
    let required: IndexSet<&str> = required.iter().copied().collect();
    let mut unchecked: IndexSet<String> = environments_left.into_iter().collect();
    let other_clusters = analysis.cluster.as_ref().map_or(&[][..], |cluster| &cluster.other_clusters);
    let is_other_cluster = |note: &Diagnostic| {
        note.code == codes::FILE_PASSED_OVER && note.place().is_some_and(|place| other_clusters.contains(place))
    };
    for note in analysis.diagnostics.iter_mut().filter(|note| !is_other_cluster(note)) {
        match passed_over(note) {
            Some(name) if required.contains(name) => note.severity = Severity::Error,
            Some(name) if inputs.deployable.contains(name) => drop(unchecked.insert(name.to_owned())),
            _ => {}
        }
    }
    // Terraform may read a file that is empty.
    let is_required = |file: &&Span| required.contains(file.file_name()) && !is_read(file);
    analysis.diagnostics.extend(inputs.empty.iter().filter(is_required).map(|file| {
        Diagnostic::error(codes::UNSUPPORTED_INPUT, format!("{} is empty", quoted(file.file_name())))
            .with_label(&file.slice(0..0), "there is nothing to check here")
    }));
    let is_early_stop = |found: &&Diagnostic| {
        found.code == codes::INPUT_LIMIT && found.severity == Severity::Warning || is_other_cluster(found)
    };
    analysis.coverage = Coverage {
        has_subject: !analysis.deployments.is_empty() || !analysis.terraform.is_empty() || analysis.cluster.is_some(),
        unchecked_files: unchecked.into_iter().collect(),
        limits_met: analysis.diagnostics.iter().filter(is_early_stop).map(|stop| stop.message.clone()).collect(),
    };
}
