//! The members of a resource, other than `properties`, that validation evaluates and checks.

use super::Expander;
use crate::arm::evaluate::{Frame, Loops};
use crate::arm::model::Resource;
use crate::arm::template::structure;
use crate::arm::{api_version, nested, shape};
use crate::syntax::Node;
use crate::value::{Hole, Kind, Value};

const TEXT_MEMBERS: [&str; 4] = ["apiVersion", "location", "kind", "managedBy"];
const TREE_MEMBERS: [&str; 9] =
    ["tags", "sku", "plan", "zones", "identity", "extendedLocation", "scale", "placement", "managedByExtended"];

impl Expander<'_> {
    /// The members that validation evaluates, even for a resource whose condition is false.
    pub(super) fn body(&self, resource: &Resource, frame: Frame) -> Vec<(&'static str, Value)> {
        let (evaluator, node) = (self.evaluator, &resource.node);
        let text = |key| {
            Some((key, evaluator.typed(node.get(key)?, Kind::String, &format_args!("a resource's `{key}`"), frame)?))
        };
        let tree = |key| Some((key, evaluator.tree(node.get(key)?, Loops::AreData, frame)));
        let mut body: Vec<_> =
            TEXT_MEMBERS.into_iter().filter_map(text).chain(TREE_MEMBERS.into_iter().filter_map(tree)).collect();
        text("id");
        body.retain(|(_, value)| {
            !matches!(value, Value::Null) && evaluator.session.budget.spend(value.measure().weight, &node.span).is_ok()
        });
        if node.get("apiVersion").is_none() && evaluator.template.root.get("apiProfile").is_some() {
            body.insert(0, ("apiVersion", Hole::new("apiProfile", Some(Kind::String), &resource.resource_type).into()));
        }
        for (key, value) in &body {
            let evaluated = || Node::of_value(value, node.get(key).unwrap_or(node));
            if let Some((_, shape)) = shape::EVALUATED.iter().find(|(own, _)| own == key) {
                shape.check_with(&evaluated(), |fault| evaluator.report(fault, frame));
            } else if *key == "tags" {
                shape::check_tags(&evaluated(), |fault| evaluator.report(fault, frame));
            }
        }
        self.check_placement(resource, &body, frame);
        body
    }

    fn check_placement(&self, resource: &Resource, body: &[(&str, Value)], frame: Frame) {
        let (evaluator, node) = (self.evaluator, &resource.node);
        if let Some(fault) = node.get("scope").and_then(|scope| {
            evaluator.request.require(api_version::RESOURCE_SCOPE, "`scope` on a resource", &scope.span)
        }) {
            evaluator.report(fault, frame);
        }
        if resource.is_deployment() {
            let version = body.iter().find(|(key, _)| *key == "apiVersion").and_then(|(_, version)| version.as_str());
            return nested::validate(resource, version, evaluator, frame);
        }
        for key in ["resourceGroup", "subscriptionId"].into_iter().filter(|_| !resource.is_existing) {
            if let Some(member) = node.get(key).filter(|member| member.as_str() != Some("")) {
                evaluator.report(
                    structure(
                        format!("only a nested deployment can have `{key}`"),
                        &member.span,
                        "put this resource in a nested deployment that has it",
                    ),
                    frame,
                );
            }
        }
    }
}
