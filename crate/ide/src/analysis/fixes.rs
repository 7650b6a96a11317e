//! Has each file's language turn the changes that fixes ask for into edits.

use base::diagnostic::{Diagnostic, Fix};
use lang_json::{Json, advise_brackets};
use template::model::Deployment;

use super::Analysis;
use crate::files::language_of;

pub fn write_all(analysis: &mut Analysis) {
    analysis.diagnostics.iter_mut().for_each(write);
    analysis.deployments.iter_mut().for_each(write_errors);
}

fn write_errors(deployment: &mut Deployment) {
    deployment.error.iter_mut().for_each(write);
    deployment.resources.iter_mut().filter_map(|resource| resource.nested.as_mut()).for_each(write_errors);
}

/// A fix goes if one of its changes cannot be made.
pub fn write(diagnostic: &mut Diagnostic) {
    diagnostic.fixes.retain_mut(|Fix { changes, edits, .. }| {
        changes.drain(..).all(|change| {
            // A template in a Markdown fence, or in a file that Terraform fills in, is JSON too.
            let language = language_of(&change.place().whole_file()).unwrap_or(&Json);
            language.edit(&change).map(|written| edits.extend(written)).is_some()
        })
    });
    if !lang_terraform::codes::is_own(diagnostic.code) {
        advise_brackets(diagnostic);
    }
}
