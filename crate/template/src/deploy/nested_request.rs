//! What Azure checks of a nested deployment when it is sent.

use base::change::{Change, Draft};
use base::diagnostic::{Diagnostic, Fix};
use base::tree::Node;
use base::value::Value;
use base::wording::{Quoted, quoted};
use base::workspace::Level;

use super::nested::Nested;
use crate::codes;

const LONGEST_NAME: usize = 64;

impl Nested<'_> {
    /// What Azure checks when the nested deployment is sent.
    pub(super) fn request_errors(&self, is_inline: bool) -> Vec<Diagnostic> {
        let (resource, name) = (self.resource, Quoted(&self.resource.name));
        let mut errors = Vec::new();
        let mut add =
            |azure_code: Option<&'static str>, complaint: &str, node: &Node, label: &str, fix: Option<Fix>| {
                let error = Diagnostic::error(
                    codes::INVALID_NESTED_DEPLOYMENT,
                    format!("the nested deployment {name} {complaint}"),
                );
                errors.push(Diagnostic {
                    azure_code,
                    ..error.with_label(&node.opening(), label).with_resource(&resource.id).with_fixes(fix)
                });
            };
        let (invalid, name_node) = (Some("InvalidDeployment"), resource.node.get("name").unwrap_or(&resource.node));
        let is_mode_literal = self.written.get("mode").is_none_or(|mode| !mode.is_expression());
        let incremental = is_mode_literal
            .then(|| Fix::making("Use `Incremental`", Change::set_member(self.written, "mode", "Incremental")));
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
            _ if self.job.template.is_fragment => {}
            Some(location)
                if is_to_group && resource.body_member("location").is_some_and(|value| value.as_str() != Some("")) =>
            {
                add(
                    invalid,
                    "goes to a resource group, so it cannot have a `location`",
                    location,
                    "it takes that of the group",
                    Some(Fix::making("Remove `location`", Change::remove_member(&resource.node, "location"))),
                );
            }
            None if !is_to_group => add(
                invalid,
                "goes above a resource group, so it needs a `location`",
                name_node,
                "Azure keeps the deployment's record there",
                Some(Draft::Member(Box::new(Draft::call("deployment", [])), "location"))
                    .filter(|_| self.job.request.location.is_some() && !self.job.request.is_pre_evaluated)
                    .map(|location| {
                        Fix::making(
                            "Use the location of the deployment around it",
                            Change::set_member(&resource.node, "location", location),
                        )
                    }),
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
        errors
    }
}
