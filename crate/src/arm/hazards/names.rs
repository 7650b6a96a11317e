//! Names that a resource provider, or Windows, refuses.

use super::Findings;
use super::name_rules::NameRule;
use super::subnets::{NETWORK, SUBNET};
use super::tree::{Item, Tree};
use super::written::{Origin, Written};
use crate::arm::codes;
use crate::arm::dependencies::spelling::{expression_at, spell_expression};
use crate::arm::expression::{is_expression, literal};
use crate::arm::naming::{noun, titled};
use crate::diagnostic::{Diagnostic, Fix};
use crate::syntax::json;
use crate::value::{Text, Value};
use crate::wording::quoted;

const AZURE_CODES: [(&str, &str); 2] =
    [("Microsoft.Storage/storageAccounts", "AccountNameInvalid"), ("Microsoft.KeyVault/vaults", "VaultNameNotValid")];
const ASSUMED: &str =
    "This name rests on the assumed resource group or subscription. Give the real ones in the settings to be sure.";
/// The type, the way to its machine's profiles, the member that names the host, and that name's greatest length.
const HOSTS: [(&str, &[&str], &str, usize); 2] = [
    ("Microsoft.Compute/virtualMachines", &[], "computerName", 15),
    ("Microsoft.Compute/virtualMachineScaleSets", &["virtualMachineProfile"], "computerNamePrefix", 9),
];

pub fn check_resource_name(item: &Item, tree: &Tree, findings: &mut Findings) {
    let resource = item.resource;
    let Some(node) = resource.node.get("name") else { return };
    let (name, value) = (resource.short_name(), Value::from(resource.name.clone()));
    let written = Written::new(&value, node);
    // Another count of segments is an error already.
    if resource.name.segments().len() == resource.resource_type.matches('/').count()
        && let Some((rule, hazard)) = invalid_name(&resource.resource_type, name)
    {
        findings.add(codes::INVALID_RESOURCE_NAME, item, &node.span, || {
            let hazard = hazard.with_label(&node.span, format!("this takes {}", rule.describe()));
            let azure_code = AZURE_CODES.iter().find(|(own, _)| item.is_of_type(own)).map(|&(_, code)| code);
            let hazard = Diagnostic { azure_code, ..hazard }.with_fixes(rename(item, &written, rule, tree));
            if resource.is_name_assumed { hazard.with_note(ASSUMED) } else { hazard }
        });
    }
    let subnets = item.properties().filter(|_| item.is_of_type(NETWORK));
    for name in subnets.and_then(|all| all.get("subnets")?.items()).iter().flatten().filter_map(|each| each.get("name"))
    {
        if let Some((rule, hazard)) = name.text().and_then(|text| invalid_name(SUBNET, &text)) {
            findings.add(codes::INVALID_RESOURCE_NAME, item, &name.place(), || {
                hazard.with_label(&name.place(), format!("this takes {}", rule.describe()))
            });
        }
    }
}

fn invalid_name(resource_type: &str, name: &Text) -> Option<(NameRule, Diagnostic)> {
    let rule = NameRule::of(resource_type, name)?;
    let breach = rule.breach(name)?;
    let message = format!("the {} name {} {breach}", noun(resource_type), quoted(name));
    Some((rule, Diagnostic::warning(codes::INVALID_RESOURCE_NAME, message)))
}

/// Offered only where all that names the resource follows the change.
fn rename(item: &Item, written: &Written, rule: NameRule, tree: &Tree) -> Option<Fix> {
    let (resource, name) = (item.resource, item.resource.name.as_str()?);
    let origin = written.origin(item.authoring).filter(|_| resource.member.is_none() && !name.contains('/'))?;
    let spellings = |text: &str| text.to_lowercase().matches(&name.to_lowercase()).count();
    let is_spelled_elsewhere = || {
        let own = if item.authoring.root.span.contains(&origin.span) { spellings(origin.span.text()) } else { 0 };
        spellings(item.authoring.root.span.text()) > own
    };
    let (mended, fix) = mend(name, rule, &origin)?;
    let new_id = resource.id.sibling(&resource.resource_type, &[mended.as_str().into()]);
    let is_taken = tree.with_id(&new_id).any(|other| other.position != item.position);
    // Ids ignore letter case.
    let is_safe = mended.eq_ignore_ascii_case(name)
        || if origin.is_definition { !is_spelled_elsewhere() } else { !item.is_named_by_others() };
    (is_safe && !is_taken).then_some(fix)
}

/// The nearest name that meets the rule, and the edit that gives it: to a literal, or around an expression.
fn mend(name: &str, rule: NameRule, origin: &Origin) -> Option<(String, Fix)> {
    let (mut mended, mut expression) = (name.to_owned(), expression_at(&origin.span)?);
    if !rule.allows('A') && mended.contains(|next: char| next.is_ascii_uppercase()) {
        (mended, expression) = (mended.to_lowercase(), format!("toLower({expression})"));
    }
    let stand_in = if rule.allows('-') { "-" } else { "" };
    for _ in 0..4 {
        let Some(forbidden) = mended.chars().find(|&next| !rule.allows(next)) else { break };
        mended = mended.replace(forbidden, stand_in);
        expression = format!("replace({expression}, {}, '{stand_in}')", literal(&forbidden.to_string()));
    }
    if mended.starts_with(|first: char| !first.is_alphabetic())
        && rule.breach(&format!("{mended:.2}aaaa").as_str().into()).is_some()
    {
        (mended, expression) = (format!("x{mended}"), format!("concat('x', {expression})"));
    }
    if let Some((cut, _)) = mended.char_indices().nth(rule.longest) {
        mended.truncate(cut);
        expression = format!("take({expression}, {})", rule.longest);
    }
    let text = match json::string_at(&origin.span).is_some_and(|written| is_expression(&written)) {
        true => spell_expression(&Some(expression).filter(|_| origin.takes_expression)?),
        false => json::spell(&mended),
    };
    let fix = Fix::replace(format!("Make it {}", quoted(&mended)), &origin.span, text);
    (mended != name && rule.breach(&mended.as_str().into()).is_none()).then_some((mended, fix))
}

pub fn check_computer_name(item: &Item, findings: &mut Findings) {
    let Some(&(_, path, key, longest)) = HOSTS.iter().find(|(own, ..)| item.is_of_type(own)) else { return };
    let Some(machine) = item.properties().and_then(|properties| properties.at(path)) else { return };
    let Some((written, sign)) = machine.at(&["osProfile", key]).zip(sign_of_windows(&machine)) else { return };
    let (Some(name), rule) = (written.text(), NameRule::of_windows_host(longest)) else { return };
    let is_number =
        name.as_str().is_some_and(|text| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()));
    let Some(breach) = rule.breach(&name).or(is_number.then(|| "is all digits".to_owned())) else { return };
    findings.add(codes::INVALID_COMPUTER_NAME, item, &written.place(), || {
        let message = format!("the host name {} of {} {breach}", quoted(&name), titled(item.resource));
        // The host gets a name of its own: what it reads often names the resource too. Cutting could lose a loop's index.
        let here = written.own_node().filter(|_| item.resource.member.is_none());
        let origin = here.map(|node| Origin { span: node.span.clone(), is_definition: false, takes_expression: true });
        let fix = origin.and_then(|origin| mend(name.as_str()?, rule, &origin)).map(|(_, fix)| fix);
        let rule =
            format!("on Windows this takes at most {longest} characters, not only digits, and no punctuation but `-`");
        Diagnostic::warning(codes::INVALID_COMPUTER_NAME, message)
            .with_label(&written.place(), rule)
            .with_label(&sign.place(), "this makes it a Windows machine")
            .with_note("The rule is for the host name alone; the resource's own name may be longer.")
            .with_azure_code("InvalidParameter")
            .with_fixes(fix)
    });
}

fn sign_of_windows<'a>(machine: &Written<'a>) -> Option<Written<'a>> {
    let is_of_windows = |publisher: &Written| {
        publisher.value.as_str().is_some_and(|name| name.to_ascii_lowercase().starts_with("microsoftwindows"))
    };
    let configuration =
        machine.at(&["osProfile", "windowsConfiguration"]).filter(|found| matches!(found.value, Value::Object(_)));
    configuration
        .or_else(|| machine.at(&["storageProfile", "osDisk", "osType"]).filter(|kind| kind.is("Windows")))
        .or_else(|| machine.at(&["storageProfile", "imageReference", "publisher"]).filter(is_of_windows))
}
