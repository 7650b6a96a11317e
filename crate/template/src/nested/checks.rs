//! What Azure checks of a nested deployment: in its parent's validation, and when it is sent.

use base::diagnostic::{Diagnostic, Fix};
use base::syntax::{Node, edits, json};
use base::value::Value;
use base::wording::{Quoted, closest, quoted};
use base::workspace::Level;

use super::{Nested, evaluation_scope, has_scope};
use crate::evaluate::{Evaluator, Frame};
use crate::expression::is_expression;
use crate::model::Resource;
use crate::scope::Scope;
use crate::structure::structure;
use crate::{api_version, codes};

const LONGEST_NAME: usize = 64;

/// The checks that the parent's validation makes. `version` is the nested deployment's api-version.
pub fn validate(resource: &Resource, version: Option<&str>, evaluator: &Evaluator, frame: Frame) {
    let (node, request) = (&resource.node, evaluator.request);
    let report = |fault: Diagnostic| evaluator.report(fault, frame);
    let is_word = |scope: &&Node| scope.leaf().is_some_and(|value| value.is_known() && value.as_int().is_none());
    if let Some(scope) = evaluation_scope(node).filter(is_word) {
        let meant = closest(scope.as_str().unwrap_or_default(), ["inner", "outer"]);
        let fix = meant.map(|meant| Fix::change_to(meant, &scope.span, json::spell(meant)));
        if has_scope(node, "outer") && evaluator.template.is_symbolic {
            report(
                structure(
                    "under languageVersion 2.0 a nested template cannot have outer scope",
                    &scope.span,
                    "make it `inner`, and pass what it needs as parameters",
                )
                .with_fixes([Fix::change_to("inner", &scope.span, json::spell("inner"))]),
            );
        } else if !["inner", "outer", "notSpecified"].iter().any(|word| has_scope(node, word)) {
            report(
                structure(
                    "the evaluation scope is `inner` or `outer`",
                    &scope.span,
                    "this is neither, and cannot be an expression",
                )
                .with_fixes(fix),
            );
        }
    }
    let crossing = ["resourceGroup", "subscriptionId"].into_iter().find_map(|key| Some((key, node.get(key)?)));
    if let Some(((key, _), scope)) = crossing.zip(node.get("scope")) {
        report(structure(
            format!("a nested deployment cannot have both `scope` and `{key}`"),
            &scope.span,
            "remove one of them",
        ));
    }
    if let Some(fault) = crossing.and_then(|(key, member)| {
        request.require(api_version::CROSS_GROUP, &format!("`{key}` on a nested deployment"), &member.span)
    }) {
        report(fault);
    }
    let Some((version, written)) = version.zip(node.get("apiVersion")) else { return };
    let change = |to: &str| {
        written
            .is_written_string()
            .then(|| Fix::replace(format!("Change the nested api-version to `{to}`"), &written.span, json::spell(to)))
    };
    let needed = match (crossing, &resource.target) {
        (Some(_), Some(Scope::Subscription(_))) => api_version::SUBSCRIPTION_SCOPE,
        (Some(_), _) => api_version::CROSS_GROUP,
        (None, _) => "",
    };
    // A version newer than the list may have come since.
    let newer = api_version::OF_DEPLOYMENTS.iter().find(|&&known| known >= version);
    if newer.is_none() && !version.starts_with(|first: char| first.is_ascii_digit()) {
        let fault =
            Diagnostic::error(codes::INVALID_NESTED_DEPLOYMENT, format!("{} is no api-version", quoted(version)));
        report(fault.with_label(&written.span, "write a date, such as `2022-09-01`"));
    } else if let Some(newer) = newer.filter(|&&newer| newer != version) {
        let fault = Diagnostic::error(
            codes::INVALID_NESTED_DEPLOYMENT,
            format!("deployments have no api-version {}", quoted(version)),
        );
        report(
            fault.with_label(&written.span, format!("the next one is `{newer}`")).with_fixes(change(needed.max(newer))),
        );
    } else if version < needed {
        let fault = Diagnostic::error(
            codes::API_VERSION_TOO_OLD,
            format!("the api-version of {} is too old for it to deploy elsewhere", quoted(&resource.name)),
        );
        report(fault.with_label(&written.span, format!("this must be at least `{needed}`")).with_fixes(change(needed)));
    } else if version >= api_version::CROSS_GROUP
        && let Some(mut fault) = request.require(
            api_version::CROSS_GROUP,
            &format!("the nested deployment {}", quoted(&resource.name)),
            &written.span,
        )
    {
        fault.code = codes::NESTED_API_VERSION_TOO_NEW;
        let rule = "It is one threshold: a nested deployment of 2017-05-10 or newer needs a deploy api-version of 2017-05-10 or newer. The two need not match.";
        let holds_deployment =
            node.span.text().to_ascii_lowercase().matches("microsoft.resources/deployments").count() > 1;
        let can_be_old = crossing.is_none() && !holds_deployment;
        report(fault.with_note(rule).with_fixes(change("2016-09-01").filter(|_| can_be_old)));
    }
}

impl Nested<'_> {
    /// What Azure checks when the nested deployment is sent.
    pub(super) fn request_faults(&self, is_inline: bool) -> Vec<Diagnostic> {
        let (resource, name) = (self.resource, Quoted(&self.resource.name));
        let mut faults = Vec::new();
        let mut add =
            |azure_code: Option<&'static str>, complaint: &str, node: &Node, label: &str, fix: Option<Fix>| {
                let fault = Diagnostic::error(
                    codes::INVALID_NESTED_DEPLOYMENT,
                    format!("the nested deployment {name} {complaint}"),
                );
                faults.push(Diagnostic {
                    azure_code,
                    ..fault.with_label(&node.opening(), label).with_resource(&resource.id).with_fixes(fix)
                });
            };
        let (invalid, name_node) = (Some("InvalidDeployment"), resource.node.get("name").unwrap_or(&resource.node));
        let is_mode_literal = self.written.get("mode").and_then(Node::as_str).is_none_or(|mode| !is_expression(mode));
        let incremental = edits::add_member(self.written, "mode", "\"Incremental\"")
            .filter(|_| is_mode_literal)
            .map(|edits| Fix::new("Use `Incremental`", edits));
        match self.member("mode").and_then(Value::as_text) {
            None => add(None, "has no `mode`", self.written, "it needs one", incremental),
            Some(mode) if mode.is("Complete") => add(
                Some("InvalidNestedDeploymentMode"),
                "cannot use Complete mode",
                self.written("mode"),
                "only the top deployment can",
                incremental,
            ),
            Some(mode) if mode.is_known() && !mode.is("Incremental") => {
                add(None, "has a `mode` that does not exist", self.written("mode"), "write `Incremental`", incremental)
            }
            Some(_) => {}
        }
        let length: usize = resource.name.known_parts().map(crate::dotnet::strings::length).sum();
        if length > LONGEST_NAME {
            add(
                invalid,
                &format!("has a name of {length} characters, and Azure allows {LONGEST_NAME}"),
                name_node,
                "shorten this, for example with `take(…, 64)`",
                None,
            );
        } else if let Some(character) = resource
            .name
            .known_parts()
            .flat_map(str::chars)
            .find(|&next| !next.is_alphanumeric() && !"-_.()".contains(next))
        {
            add(
                invalid,
                &format!("has {} in its name", quoted(character)),
                name_node,
                "only letters, digits and `-_.()` are allowed",
                None,
            );
        }
        let is_to_group = resource.target.as_ref().is_some_and(|target| target.level() == Level::Group);
        match resource.node.get("location") {
            // A fragment does not tell its scope.
            _ if self.evaluator.template.is_fragment => {}
            Some(location)
                if is_to_group && resource.body_member("location").is_some_and(|value| value.as_str() != Some("")) =>
            {
                add(
                    invalid,
                    "goes to a resource group, so it cannot have a `location`",
                    location,
                    "it takes that of the group",
                    edits::remove_member(&resource.node, "location").map(|edits| Fix::new("Remove `location`", edits)),
                );
            }
            None if !is_to_group => add(
                invalid,
                "goes above a resource group, so it needs a `location`",
                name_node,
                "Azure keeps the deployment's record there",
                edits::add_member(&resource.node, "location", "\"[deployment().location]\"")
                    .filter(|_| self.evaluator.request.location.is_some() && !self.evaluator.request.is_pre_evaluated)
                    .map(|edits| Fix::new("Use the location of the deployment around it", edits)),
            ),
            _ => {}
        }
        match (is_inline, self.member("templateLink")) {
            (true, Some(link)) if link.kind().is_some() => add(
                invalid,
                "has both a `template` and a `templateLink`",
                self.written("templateLink"),
                "remove one of them",
                None,
            ),
            _ => {}
        }
        faults
    }
}
