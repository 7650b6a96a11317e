//! Applies the masking to an analysis.

use super::Analysis;
use crate::arm::codes::EXPRESSION_SYNTAX;
use crate::arm::model::Deployment;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::edition::if_whole;
use crate::fabric::model::Cluster;
use crate::secrets::{Masking, Shown};
use crate::terraform::codes::TERRAFORM_SYNTAX;
use crate::value::Value;

/// Searching the files for secrets takes about as long as analysing them. So it is done only if a diagnostic may hold
/// one that evaluation has not met, or `wants_search` for it.
pub fn masked(mut analysis: Analysis, wants_search: fn(&Diagnostic) -> bool) -> Analysis {
    if !analysis.diagnostics.iter().any(|diagnostic| wants_search(diagnostic) || may_quote_unread_secret(diagnostic)) {
        analysis.masking = analysis.masking.of_evaluated_only();
    }
    mask_diagnostics(&mut analysis);
    analysis
}

pub fn mask_diagnostics(Analysis { diagnostics, deployments, masking, .. }: &mut Analysis) {
    diagnostics.iter_mut().for_each(|diagnostic| masking.diagnostic(diagnostic));
    deployments.iter_mut().for_each(|deployment| mask_errors(deployment, masking));
}

fn mask_errors(deployment: &mut Deployment, masking: &Masking) {
    deployment.error.iter_mut().for_each(|error| masking.diagnostic(error));
    let nested = deployment.resources.iter_mut().filter_map(|resource| resource.nested.as_mut());
    nested.for_each(|nested| mask_errors(nested, masking));
}

/// What cannot be read is not evaluated, so only a search of the files tells whether the quoted text is a secret.
fn may_quote_unread_secret(diagnostic: &Diagnostic) -> bool {
    let mut quotes = diagnostic.message.split('`').skip(1).step_by(2);
    match diagnostic.code {
        // Terraform evaluates what stands before the error, which may be half of a secret.
        TERRAFORM_SYNTAX | codes::PASTED_ERROR => true,
        codes::JSON_SYNTAX | codes::XML_SYNTAX | codes::FILE_PASSED_OVER | EXPRESSION_SYNTAX => {
            let is_file_name = |quote: &str| diagnostic.place().is_some_and(|place| place.file_name() == quote);
            quotes.any(|quote| quote.contains(char::is_alphanumeric) && !is_file_name(quote))
        }
        _ => false,
    }
}

/// Placement works on plain text, so what it has taken from a secure value has lost its mark.
pub fn shown(deployments: &[Deployment], cluster: Option<&Cluster>) -> Shown {
    let unmarked = cluster.and_then(|cluster| if_whole(|| cluster.texts().cloned().collect())).unwrap_or_default();
    let mut shown = Shown { values: Vec::new(), unmarked };
    deployments.iter().for_each(|deployment| add_values(deployment, &mut shown.values));
    shown
}

fn add_values(deployment: &Deployment, values: &mut Vec<Value>) {
    values.extend([deployment.parameters.clone(), deployment.variables.clone()]);
    for resource in &deployment.resources {
        values.push(resource.name.clone().into());
        resource.nested.iter().for_each(|nested| add_values(nested, values));
    }
}
