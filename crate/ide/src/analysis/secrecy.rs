//! Applies the masking to an analysis.

use base::codes;
use base::diagnostic::Diagnostic;
use base::value::Value;
use secrets::{Masking, Results};
use template::model::Deployment;

use super::Analysis;

pub fn mask_diagnostics(analysis: &mut Analysis) {
    let Analysis { diagnostics, deployments, failing_environments, masking, .. } = analysis;
    failing_environments.iter_mut().for_each(|environment| masking.diagnostic(&mut environment.error));
    diagnostics.iter_mut().for_each(|diagnostic| masking.diagnostic(diagnostic));
    deployments.iter_mut().for_each(|deployment| mask_errors(deployment, masking));
}

fn mask_errors(deployment: &mut Deployment, masking: &Masking) {
    deployment.error.iter_mut().for_each(|error| masking.diagnostic(error));
    let nested = deployment.resources.iter_mut().filter_map(|resource| resource.nested.as_mut());
    nested.for_each(|nested| mask_errors(nested, masking));
}

/// An error may quote, or its fix write again, what could not be read or has no declaration. So may the note on a file
/// that is passed over, or on a pasted error.
pub fn may_hold_unevaluated_secret(diagnostic: &Diagnostic) -> bool {
    diagnostic.is_error() || [codes::FILE_PASSED_OVER, codes::PASTED_ERROR].contains(&diagnostic.code)
}

pub fn results(analysis: &Analysis) -> Results {
    let Analysis { deployments, cluster, .. } = analysis;
    let placed = cluster.as_ref().map(|cluster| cluster.texts().cloned().collect());
    let mut results = Results { values: Vec::new(), plain_texts: placed.unwrap_or_default() };
    let instance_keys = analysis.addresses().flatten().flat_map(|address| address.split('"').skip(1).step_by(2));
    results.plain_texts.extend(instance_keys.map(str::to_owned));
    deployments.iter().for_each(|deployment| add_values(deployment, &mut results.values));
    results
}

fn add_values(deployment: &Deployment, values: &mut Vec<Value>) {
    values.extend([deployment.parameters.clone(), deployment.variables.clone()]);
    for resource in &deployment.resources {
        values.push(resource.name.clone().into());
        resource.nested.iter().for_each(|nested| add_values(nested, values));
    }
}
