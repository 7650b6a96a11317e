//! The members of a resource, other than `properties`, that validation evaluates and checks.

use base::tree::Node;
use base::value::{Hole, Kind, Value};
use base::wording::quoted;

use super::{Expander, nested};
use crate::api_version;
use crate::evaluate::Loops;
use crate::frame::Frame;
use crate::model::{Resource, is_deployment_type};
use crate::resource_id::{Key, Target};
use crate::structure::{is_extensible, shape, structure};

const TEXT_MEMBERS: [&str; 4] = ["apiVersion", "location", "kind", "managedBy"];
const MAY_BE_NULL: [&str; 2] = ["kind", "managedBy"];
const TREE_MEMBERS: [&str; 9] =
    ["tags", "sku", "plan", "zones", "identity", "extendedLocation", "scale", "placement", "managedByExtended"];

impl Expander<'_> {
    pub(super) fn body(&self, resource: &Resource, frame: Frame) -> Vec<(&'static str, Value)> {
        let (evaluator, node) = (self.evaluator, &resource.node);
        let text = |key| {
            let written = node.get(key)?;
            let value = evaluator.job.settle(evaluator.leaf(written, frame), frame);
            if matches!(value, Value::Null) && MAY_BE_NULL.contains(&key) {
                return None;
            }
            Some((key, evaluator.of_kind(value, written, Kind::String, &format_args!("a resource's `{key}`"), frame)?))
        };
        let tree = |key| Some((key, evaluator.tree(node.get(key)?, Loops::AreData, frame)));
        let mut body: Vec<_> =
            TEXT_MEMBERS.into_iter().filter_map(text).chain(TREE_MEMBERS.into_iter().filter_map(tree)).collect();
        text("id").into_iter().for_each(|(_, id)| self.check_id(resource, &id, frame));
        body.retain(|(_, value)| !matches!(value, Value::Null) && evaluator.job.affords(value, &node.span));
        if node.get("apiVersion").is_none() && evaluator.job.template.has_api_profile() {
            body.insert(0, ("apiVersion", Hole::new("apiProfile", Some(Kind::String), &resource.resource_type).into()));
        }
        body.iter().for_each(|(key, value)| self.check_member(node, key, value, frame));
        self.check_evaluation_options(resource, frame);
        self.check_placement(resource, &body, frame);
        body
    }

    fn check_member(&self, resource: &Node, key: &str, value: &Value, frame: Frame) {
        let written = resource.get(key).unwrap_or(resource);
        let report = |error| self.evaluator.job.report(error, frame);
        let is_empty = value.as_str() == Some("");
        match (key, shape::EVALUATED.iter().find(|(own, _)| *own == key)) {
            (_, Some((_, shape))) if !is_empty => drop(shape.check_with(&Node::of_value(value, written), report)),
            ("tags", _) => shape::check_tags(&Node::of_value(value, written), report),
            ("apiVersion", _) if is_empty && written.as_str() != Some("") && !is_extensible(resource) => {
                report(structure("a resource's `apiVersion` is empty", &written.span, "this gives no text"))
            }
            ("managedByExtended", _) if !value.may_be(Kind::Array) => {
                report(structure("`managedByExtended` must be an array", &written.opening(), "this is not one"))
            }
            _ => {}
        }
    }

    /// The group and the subscription may be our own assumptions, so only a whole request is held to them.
    fn check_id(&self, resource: &Resource, id: &Value, frame: Frame) {
        let Some((text, written)) = id.as_text().zip(resource.node.get("id")) else { return };
        let differs = match Target::parse(&text) {
            _ if text.is_empty() || !text.is_known() || !resource.id.text().is_known() => false,
            Target::Full(id) if self.evaluator.job.session.context.is_strict => id.key() != resource.id.key(),
            Target::Full(id) => Key::of(id.own_path()) != Key::of(resource.id.own_path()),
            _ => !text.is(&resource.id.text().spelled()),
        };
        if differs {
            let label = format!("its type and name give {}; this member is not needed", quoted(resource.id.text()));
            self.evaluator.job.report(structure("a resource's `id` is not its own", &written.span, label), frame);
        }
    }

    /// Azure reads these in the `properties` of any resource, before it evaluates them.
    fn check_evaluation_options(&self, resource: &Resource, frame: Frame) {
        let options = resource.node.get("properties").and_then(|all| all.get("expressionEvaluationOptions"));
        let Some(options) = options.filter(|options| options.as_str() != Some("")) else { return };
        let report = |error| self.evaluator.job.report(error, frame);
        shape::EVALUATION_OPTIONS.check_with(options, report);
        let is_inner = |scope: &&Node| scope.as_str().is_some_and(|scope| scope.eq_ignore_ascii_case("inner"));
        if let Some(scope) = options.get("scope").filter(is_inner).filter(|_| !may_be_deployment(resource)) {
            let label = "the type must be exactly `Microsoft.Resources/deployments`";
            report(structure("only a nested deployment can have inner scope", &scope.span, label));
        }
    }

    fn check_placement(&self, resource: &Resource, body: &[(&str, Value)], frame: Frame) {
        let (job, node) = (self.evaluator.job, &resource.node);
        if let Some(scope) = node.get("scope")
            && let Some(error) = job.request.require(api_version::RESOURCE_SCOPE, "`scope` on a resource", &scope.span)
        {
            job.report(error, frame);
        }
        if resource.is_deployment() && may_be_deployment(resource) {
            let version = body.iter().find(|(key, _)| *key == "apiVersion").and_then(|(_, version)| version.as_str());
            return nested::validate(resource, version, job, frame);
        }
        let is_plain = !resource.is_existing && !may_be_deployment(resource);
        for key in ["resourceGroup", "subscriptionId"] {
            if let Some(member) = node.get(key).filter(|_| is_plain) {
                let label = "put this resource in a nested deployment that has it";
                job.report(structure(format!("only a nested deployment can have `{key}`"), &member.span, label), frame);
            }
        }
    }
}

/// Here Azure does not forgive a slash at either end of the type.
fn may_be_deployment(resource: &Resource) -> bool {
    resource.node.get("type").and_then(Node::as_str).is_none_or(is_deployment_type)
}
