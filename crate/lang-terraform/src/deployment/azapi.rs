//! An `azapi_resource` that is a deployment or a deployment stack.

use base::tree::{Content, Member, Node};
use base::value::{Kind, Text, Value};
use base::workspace::Level;
use indexmap::IndexMap;
use template::embedded::Destination;
use template::model::is_deployment_type;

use super::{Request, parameters};
use crate::arguments::Arguments;
use crate::evaluate::Evaluator;
use crate::json::{Document, is_unknown};

const STACK_TYPE: &str = "Microsoft.Resources/deploymentStacks";

pub fn request(evaluator: &Evaluator, arguments: &Arguments) -> Option<Request> {
    let kind = arguments.text("type")?;
    let (resource_type, version) = kind.known_start().split_once('@')?;
    let is_stack = resource_type.eq_ignore_ascii_case(STACK_TYPE);
    if !is_stack && !is_deployment_type(resource_type) {
        return None;
    }
    let mut diagnostics = Vec::new();
    // The body is JSON text in the provider's older releases, and an object in its newer ones.
    let mut read = |body: &Value, place| match body.kind() {
        Some(Kind::String) => {
            let document = Document::read(evaluator, body, place);
            diagnostics.extend(document.error);
            document.root
        }
        _ => evaluator.state.origins.to_node(body, place),
    };
    let body = arguments.get("body").map(|(body, place)| read(body, place));
    let secret =
        arguments.get("sensitive_body").map(|(body, place)| read(&evaluator.securing(place).whole(body), place));
    // What is inside an unknown is unknown too.
    let inner = |node: &Node, key: &str| node.get(key).or(Some(node).filter(|node| is_unknown(node))).cloned();
    let [plain, secret] = [body, secret].map(|body| inner(&body?, "properties"));
    let member = |key: &str| {
        let merged = match [&plain, &secret].map(|properties| inner(properties.as_ref()?, key)) {
            // An unknown secret is there to add parameters, and not to replace the template.
            [Some(plain), Some(secret)] if key != "parameters" && is_unknown(&secret) => Some(plain),
            [Some(plain), Some(secret)] => Some(merged(&plain, &secret)),
            [plain, secret] => plain.or(secret),
        };
        merged.filter(|node| !matches!(node.leaf(), Some(Value::Null)))
    };
    let template = member("template");
    let mut destination = destination(arguments.text("parent_id"), template.as_ref());
    destination.location = arguments.text("location").as_ref().and_then(Text::as_str).map(str::to_owned);
    let is_complete = |mode: &Node| mode.as_str().is_some_and(|mode| mode.eq_ignore_ascii_case("Complete"));
    let linked_parameters = || member("parametersLink").map(|link| parameters::unknown(evaluator, &link.span));
    Some(Request {
        // A stack makes a deployment of its own, with an api-version that only Azure knows.
        api_version: (kind.is_known() && !is_stack).then(|| version.to_owned()),
        destination,
        template,
        parameters: member("parameters")
            .map(|given| parameters::inner_object(given, evaluator.dialect, None, &mut diagnostics))
            .or_else(linked_parameters),
        complete_mode: member("mode").filter(is_complete).map(|mode| mode.span),
        is_stack,
        diagnostics,
    })
}

/// As the provider lays `sensitive_body` over `body`: objects member by member, and lists of one length item by item.
fn merged(plain: &Node, secret: &Node) -> Node {
    let content = match (&plain.content, &secret.content) {
        (Content::Object(own), Content::Object(added)) => {
            let mut members: IndexMap<&str, Member> = own.iter().map(|member| (&*member.key, member.clone())).collect();
            for member in added.iter() {
                let entry = members.entry(&member.key).and_modify(|own| own.value = merged(&own.value, &member.value));
                entry.or_insert_with(|| member.clone());
            }
            Content::Object(members.into_values().collect())
        }
        (Content::Array(own), Content::Array(added)) if own.len() == added.len() => {
            Content::Array(own.iter().zip(added.iter()).map(|(own, added)| merged(own, added)).collect())
        }
        (_, Content::Object(_)) if is_unknown(plain) => return plain.clone(),
        _ => return secret.clone(),
    };
    Node { span: plain.span.clone(), content }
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
        _ => at(template.map_or(Level::Group, template::structure::level), None, parent.as_ref()),
    }
}
