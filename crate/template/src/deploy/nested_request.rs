//! What Azure checks of a nested deployment when it is sent.

use base::change::{Change, Draft};
use base::diagnostic::{Diagnostic, Fix};
use base::tree::Node;
use base::value::Value;
use base::wording::quoted;
use base::workspace::Level;

use super::nested::Nested;
use crate::codes;

const LONGEST_NAME: usize = 64;

impl Nested<'_> {
    pub(super) fn request_errors(&self, is_inline: bool) -> Vec<Diagnostic> {
        let others = [self.name_error(), self.location_error(), self.link_error(is_inline)];
        let others = others.into_iter().flatten().map(|error| error.with_azure_code("InvalidDeployment"));
        self.mode_error().into_iter().chain(others).collect()
    }

    fn error(&self, complaint: &str, node: &Node, label: &str) -> Diagnostic {
        let message = format!("the nested deployment {} {complaint}", quoted(&self.resource.name));
        let error = Diagnostic::error(codes::INVALID_NESTED_DEPLOYMENT, message);
        error.with_label(&node.opening(), label).with_resource(&self.resource.id)
    }

    fn mode_error(&self) -> Option<Diagnostic> {
        let written = self.written("mode");
        let error = match self.member("mode").and_then(Value::as_text) {
            None => self.error("has no `mode`", self.written, "it needs one"),
            Some(mode) if mode.is("Incremental") || !mode.is_known() => return None,
            Some(mode) if mode.is("Complete") => self
                .error("cannot use Complete mode", written, "only the top deployment can")
                .with_azure_code("InvalidNestedDeploymentMode"),
            Some(_) => self.error("has a `mode` that does not exist", written, "write `Incremental`"),
        };
        let is_literal = self.written.get("mode").is_none_or(|mode| !mode.is_expression());
        let change = Change::set_member(self.written, "mode", "Incremental");
        Some(error.with_fixes(is_literal.then(|| Fix::making("Use `Incremental`", change))))
    }

    fn name_error(&self) -> Option<Diagnostic> {
        let (name, node) = (&self.resource.name, self.name_node());
        let length: usize = name.known_parts().map(crate::dotnet::strings::length).sum();
        if length > LONGEST_NAME {
            let complaint = format!("has a name of {length} characters, and Azure allows {LONGEST_NAME}");
            return Some(self.error(&complaint, node, "shorten this, for example with `take(…, 64)`"));
        }
        let is_forbidden = |&next: &char| !next.is_alphanumeric() && !"-_.()".contains(next);
        let forbidden = name.known_parts().flat_map(str::chars).find(is_forbidden)?;
        let complaint = format!("has {} in its name", quoted(forbidden));
        Some(self.error(&complaint, node, "only letters, digits and `-_.()` are allowed"))
    }

    fn location_error(&self) -> Option<Diagnostic> {
        let (resource, request) = (self.resource, self.job.request);
        let is_to_group = resource.target.as_ref().is_some_and(|target| target.level() == Level::Group);
        let has_location = resource.body_member("location").is_some_and(|value| value.as_str() != Some(""));
        match resource.node.get("location") {
            // A fragment does not tell its scope.
            _ if self.job.template.is_fragment => None,
            Some(location) if is_to_group && has_location => {
                let complaint = "goes to a resource group, so it cannot have a `location`";
                let fix = Fix::making("Remove `location`", Change::remove_member(&resource.node, "location"));
                Some(self.error(complaint, location, "it takes that of the group").with_fixes([fix]))
            }
            None if !is_to_group => {
                let complaint = "goes above a resource group, so it needs a `location`";
                let error = self.error(complaint, self.name_node(), "Azure keeps the deployment's record there");
                let change = Change::set_member(&resource.node, "location", Draft::member_of("deployment", "location"));
                let fix = Fix::making("Use the location of the deployment around it", change);
                Some(error.with_fixes((request.location.is_some() && !request.is_pre_evaluated).then_some(fix)))
            }
            _ => None,
        }
    }

    fn link_error(&self, is_inline: bool) -> Option<Diagnostic> {
        self.member("templateLink").filter(|link| is_inline && link.kind().is_some())?;
        let complaint = "has both a `template` and a `templateLink`";
        Some(self.error(complaint, self.written("templateLink"), "remove one of them"))
    }

    fn name_node(&self) -> &Node {
        self.resource.node.get("name").unwrap_or(&self.resource.node)
    }
}
