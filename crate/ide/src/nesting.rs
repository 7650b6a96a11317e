//! Walks deployments together with the ones that are nested in them.

use template::model::{Deployment, Resource};

/// Each comes before those in it.
pub fn all_deployments(deployments: &[Deployment]) -> Vec<&Deployment> {
    let (mut all, mut pending) = (Vec::new(), Vec::from_iter(deployments.iter().rev()));
    while let Some(deployment) = pending.pop() {
        all.push(deployment);
        pending.extend(deployment.resources.iter().rev().filter_map(|resource| resource.nested.as_ref()));
    }
    all
}

pub fn all_resources(deployments: &[Deployment]) -> Vec<&Resource> {
    all_deployments(deployments).into_iter().flat_map(|deployment| &deployment.resources).collect()
}
