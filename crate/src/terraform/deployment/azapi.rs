//! An `azapi_resource` of the type `Microsoft.Resources/deployments`.

use super::{Request, parameters};
use crate::arm::embedded::Destination;
use crate::arm::model::is_deployment_type;
use crate::arm::scope::Level;
use crate::arm::template;
use crate::syntax::Node;
use crate::terraform::json::Document;
use crate::terraform::run::{Arguments, Run};
use crate::value::{Kind, Text};

pub fn request(run: &Run, arguments: &Arguments) -> Option<Request> {
    let kind = arguments.text("type").filter(|_| arguments.resource_type() == "azapi_resource")?;
    let (_, version) = kind.known_start().split_once('@').filter(|(kind, _)| is_deployment_type(kind))?;
    // The body is JSON text in the provider's older releases, and an object in its newer ones.
    let body = arguments.get("body").map(|(body, place)| match body.kind() {
        Some(Kind::String) => Document::read(&run.evaluator, body, place),
        _ => Document { root: run.evaluator.state.origins.to_node(body, place), fault: None },
    });
    let (body, fault) = body.map(|body| (body.root, body.fault)).unzip();
    let mut faults = Vec::from_iter(fault.flatten());
    // What is inside an unknown is unknown too.
    let inner = |node: &Node, key: &str| node.get(key).or(node.leaf().map(|_| node)).cloned();
    let properties = body.and_then(|body| inner(&body, "properties"));
    let member = |key: &str| inner(properties.as_ref()?, key);
    let template = member("template");
    let mut destination = destination(arguments.text("parent_id"), template.as_ref());
    destination.location = arguments.text("location").as_ref().and_then(Text::as_str).map(str::to_owned);
    let is_complete = |mode: &Node| mode.as_str().is_some_and(|mode| mode.eq_ignore_ascii_case("Complete"));
    let linked_parameters = || member("parametersLink").map(|link| parameters::unknown(run, &link.span));
    Some(Request {
        api_version: kind.is_known().then(|| version.to_owned()),
        destination,
        template,
        parameters: member("parameters")
            .map(|given| parameters::inner_object(given, run, None, &mut faults))
            .or_else(linked_parameters),
        complete_mode: member("mode").filter(is_complete).map(|mode| mode.span),
        faults,
    })
}

/// Where the parent's id is unknown, the template's `$schema` tells the scope.
fn destination(parent: Option<Text>, template: Option<&Node>) -> Destination {
    let at = |level, subscription: Option<&Text>, name: Option<&Text>| Destination {
        level,
        subscription: subscription.and_then(Text::as_str).map(str::to_owned),
        name: name.cloned(),
        location: None,
    };
    match parent.as_ref().map(Text::segments).as_deref() {
        Some([]) => at(Level::Tenant, None, None),
        Some([kind, id]) if kind.is("subscriptions") => at(Level::Subscription, Some(id), None),
        Some([.., kind, name]) if kind.is("managementGroups") => at(Level::ManagementGroup, None, Some(name)),
        Some([.., id, kind, name]) if kind.is("resourceGroups") => at(Level::Group, Some(id), Some(name)),
        _ => at(template.map_or(Level::Group, template::level), None, parent.as_ref()),
    }
}
