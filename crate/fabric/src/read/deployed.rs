//! Finds the Service Fabric resources among those that templates deploy.

use base::tree::Node;
use template::model::Deployment;

use super::templates::bears_on_placement;
use crate::inputs::TemplateResource;

pub fn resources_in(deployments: &[Deployment]) -> Vec<TemplateResource> {
    let mut found = Vec::new();
    deployments.iter().for_each(|deployment| collect(deployment, true, &mut found));
    found
}

fn collect(deployment: &Deployment, is_sure: bool, found: &mut Vec<TemplateResource>) {
    for resource in deployment.resources.iter().filter(|resource| !resource.is_skipped()) {
        let is_sure = is_sure && resource.doubt.is_sure();
        if let Some(nested) = &resource.nested {
            collect(nested, is_sure, found);
        } else if bears_on_placement(resource) {
            found.push(TemplateResource {
                resource_type: resource.resource_type.clone(),
                name: resource.name.clone(),
                name_span: resource.name_span().clone(),
                body: Node::of_value(&resource.body_value(), &resource.node),
                is_sure,
            });
        }
    }
}
