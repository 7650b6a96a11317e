//! A role assignment's name must be a GUID.

use base::diagnostic::{Diagnostic, Fix};
use base::value::Text;
use base::wording::quoted;
use base::workspace::Level;
use template::codes;
use template::expression::{self, Expr};
use template::spelling::{name_expressions, spell_expression};

use crate::Findings;
use crate::tree::Item;

const WHY_GUID: &str =
    "`guid()` gives the same name for the same scope, principal and role, so a second deployment changes nothing.";

pub fn check(item: &Item, findings: &mut Findings) {
    let resource = item.resource;
    let is_assignment = resource.short_type().eq_ignore_ascii_case("roleAssignments")
        && (item.is_of_type("Microsoft.Authorization/roleAssignments")
            || resource.resource_type.to_ascii_lowercase().ends_with("/providers/roleassignments"));
    let Some(node) = resource.node.get("name").filter(|_| is_assignment && !may_be_guid(resource.short_name())) else {
        return;
    };
    findings.add(codes::ROLE_ASSIGNMENT_NAME_NOT_GUID, item, &node.span, || {
        let message = format!("the role assignment's name {} is no GUID", quoted(resource.short_name()));
        Diagnostic::warning(codes::ROLE_ASSIGNMENT_NAME_NOT_GUID, message)
            .with_label(&node.span, "this must be 32 hexadecimal digits")
            .with_note(WHY_GUID)
            .with_azure_code("InvalidRoleAssignmentId")
            .with_fixes(name_by_guid(item))
    });
}

fn may_be_guid(name: &Text) -> bool {
    let digits = || name.known_parts().flat_map(str::chars).filter(|next| !"-{}".contains(*next));
    digits().all(|next| next.is_ascii_hexdigit())
        && if name.is_known() { digits().count() == 32 } else { digits().count() <= 32 }
}

fn name_by_guid(item: &Item) -> Option<Fix> {
    let (resource, authoring) = (item.resource, item.authoring);
    if resource.written_in.is_some() || item.is_named_by_others() {
        return None;
    }
    let mut segments = name_expressions(resource, &item.deployment.resources)?;
    let old_name = segments.pop()?;
    let scope = match authoring.scope.level() {
        _ if authoring.is_pre_evaluated => None,
        Level::Group => Some("resourceGroup().id".to_owned()),
        Level::Subscription => Some("subscription().id".to_owned()),
        _ => None,
    };
    let assigned =
        ["principalId", "roleDefinitionId"].map(|key| before_deployment(&item.properties()?.get(key)?.expression()?));
    // The old name keeps two assignments apart where the rest might not.
    let seeds: Vec<String> = scope.into_iter().chain(assigned.into_iter().flatten()).chain([old_name]).collect();
    segments.push(format!("guid({})", seeds.join(", ")));
    let name = if segments.len() == 1 { segments.concat() } else { format!("concat({})", segments.join(", '/', ")) };
    Some(Fix::replace("Build the name with `guid()`", resource.name_span(), spell_expression(&name)))
}

/// A name cannot read a resource, so `reference(x).principalId` is stood for by `x`.
fn before_deployment(expression: &str) -> Option<String> {
    let text = format!("[{expression}]");
    let whole = expression::parse(&text).ok()?;
    if !whole.reads_resource() {
        return Some(expression.to_owned());
    }
    let read = whole.children().next().and_then(Expr::as_call).filter(|call| call.is("reference"))?;
    Some(text[read.arguments.first().filter(|target| !target.reads_resource())?.place.clone()].to_owned())
}
