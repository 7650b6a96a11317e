//! `azurerm_template_deployment`, the four resources that replace it, and azurestack's copy of it.

use base::diagnostic::{Diagnostic, Fix};
use base::source::Span;
use base::value::{Text, Value};
use base::wording::{closest, quoted};
use base::workspace::Level;
use template::embedded::Destination;

use super::{Request, parameters};
use crate::arguments::Arguments;
use crate::codes;
use crate::evaluate::Evaluator;
use crate::json::Document;
use crate::provider::Version;
use crate::provider::releases::{EXACT_MODE, LEGACY_REMOVED, PARAMETERS_BODY, Sender, TEMPLATE_SPECS};

/// The arguments that give the template and its parameters.
const LEGACY_CONTENT: &[&str] = &["template_body", "parameters", "parameters_body"];
const SCOPED_CONTENT: &[&str] = &["template_content", "parameters_content"];
const MODES: [&str; 2] = ["Incremental", "Complete"];

/// `release` is that of azurerm, if that is the provider and it is known.
pub fn request(evaluator: &Evaluator, arguments: &Arguments, sender: Sender, release: Option<Version>) -> Request {
    let level = if let Sender::Scoped(level) = sender { level } else { Level::Group };
    let (template, typed_parameters) = match sender {
        Sender::Legacy => ("template_body", "parameters_body"),
        Sender::Scoped(_) => ("template_content", "parameters_content"),
    };
    let mut diagnostics = Vec::from_iter(release.and_then(|release| check_release(arguments, sender, release)));
    if !arguments.block.is_broken {
        diagnostics.extend(check_arguments(arguments, sender, level));
    }
    let takes_any_case = sender == Sender::Legacy && release.is_none_or(|release| release < EXACT_MODE);
    diagnostics.extend(check_mode(arguments, takes_any_case));
    let mut read = |name: &str| {
        let (string, place) = arguments.get(name).filter(|(string, _)| string.as_str() != Some(""))?;
        let Document { root, error, .. } = Document::read(evaluator, string, place);
        diagnostics.extend(error.map(|error| trace_to_argument(error, string, place)));
        Some(root)
    };
    let template = read(template);
    let typed = read(typed_parameters);
    let typed_at = arguments.get(typed_parameters).map(|(_, place)| place);
    let parameters = match (typed, arguments.get("parameters").filter(|_| sender == Sender::Legacy)) {
        (Some(typed), _) => Some(parameters::inner_object(typed, evaluator.dialect, typed_at, &mut diagnostics)),
        (None, map) => map.map(|(map, place)| parameters::from_string_map(evaluator, map, place, &mut diagnostics)),
    };
    let name = match level {
        Level::Group => arguments.text("resource_group_name"),
        _ => arguments.text("management_group_id").and_then(|id| id.segments().pop()),
    };
    let location = arguments.text("location").as_ref().and_then(Text::as_str).map(str::to_owned);
    let is_complete = arguments.text("deployment_mode").is_some_and(|mode| mode.is("Complete"));
    Request {
        api_version: release.and_then(|release| sender.api_version(release)).map(str::to_owned),
        destination: Destination { level, subscription: None, name, location },
        template,
        parameters,
        complete_mode: arguments.get("deployment_mode").filter(|_| is_complete).map(|(_, place)| place.clone()),
        is_stack: false,
        diagnostics,
    }
}

/// `error` is in the JSON of `string`, which the argument at `place` gives.
fn trace_to_argument(error: Diagnostic, string: &Value, place: &Span) -> Diagnostic {
    if error.place().is_some_and(|own| place.contains(own)) {
        return error;
    }
    let is_unfilled = place.text().starts_with("file(") && string.as_str().is_some_and(|text| text.contains("${"));
    let label = if is_unfilled {
        "`file` leaves each `${…}` as it is; `templatefile` fills them in"
    } else {
        "the provider reads it here"
    };
    error.with_label(place, label)
}

fn check_release(arguments: &Arguments, sender: Sender, release: Version) -> Option<Diagnostic> {
    let (is_legacy, has_resource) = (sender == Sender::Legacy, sender.api_version(release).is_some());
    let label =
        if release >= LEGACY_REMOVED { "only older releases have this" } else { "only newer releases have this" };
    let lacks = |message: String, place: &Span| {
        Diagnostic::error(codes::PROVIDER_LACKS_FEATURE, message).with_label(place, label)
    };
    let (name, place) = (quoted(arguments.resource_type()), &arguments.block.labels[0].span);
    if !has_resource && is_legacy {
        let advice = "`azurerm_resource_group_template_deployment` replaces it: `template_body` becomes `template_content`, and the parameters `parameters_content`.";
        return Some(lacks(format!("azurerm {} removed {name}", LEGACY_REMOVED.short()), place).with_note(advice));
    } else if !has_resource {
        return Some(lacks(format!("{name} came with azurerm {}", sender.since().short()), place));
    }
    let (argument, since) =
        if is_legacy { ("parameters_body", PARAMETERS_BODY) } else { ("template_spec_version_id", TEMPLATE_SPECS) };
    let written = arguments.block.body.attribute(argument).filter(|_| release < since)?;
    Some(lacks(format!("`{argument}` came with azurerm {}", since.short()), &written.name.span))
}

fn check_arguments(arguments: &Arguments, sender: Sender, level: Level) -> Vec<Diagnostic> {
    let (block, kind) = (arguments.block, quoted(arguments.resource_type()));
    let error = |message: String, place: &Span, label: &str| {
        Diagnostic::error(codes::TERRAFORM_BLOCK, message).with_label(place, label)
    };
    let required: &[&str] = match level {
        Level::Group => &["name", "resource_group_name", "deployment_mode"],
        Level::ManagementGroup => &["name", "location", "management_group_id"],
        _ => &["name", "location"],
    };
    let (optional, rivals) = match sender {
        Sender::Legacy => (LEGACY_CONTENT, ["parameters", "parameters_body"]),
        Sender::Scoped(_) => (SCOPED_CONTENT, ["template_content", "template_spec_version_id"]),
    };
    let mut diagnostics = Vec::new();
    for missing in required.iter().filter(|name| arguments.get(name).is_none()) {
        diagnostics.push(error(format!("{kind} needs `{missing}`"), block.name_span(), "this block does not set it"));
    }
    // Only arguments of the sibling resources are refused: a release that is not known here may have new ones.
    let siblings = [&["resource_group_name", "deployment_mode", "location"], LEGACY_CONTENT, SCOPED_CONTENT].concat();
    let foreign = siblings.iter().filter(|name| !required.contains(name) && !optional.contains(name));
    for written in foreign.filter_map(|name| block.body.attribute(name)) {
        let stem = written.name.text.split('_').next().unwrap_or_default();
        let own = optional.iter().rfind(|name| name.starts_with(stem));
        let label = own.map_or("remove this".to_owned(), |own| format!("here it is `{own}`"));
        let fix =
            own.filter(|_| written.name.text.contains('_')).map(|own| Fix::change_to(own, &written.name.span, *own));
        let message = format!("{kind} has no argument `{}`", written.name.text);
        diagnostics.push(error(message, &written.name.span, &label).with_fixes(fix));
    }
    let has_neither = rivals.iter().all(|name| arguments.get(name).is_none());
    let is_set = |name: &&str| arguments.get(name).is_some_and(|(value, _)| value.kind().is_some());
    if let Some((second, _)) = arguments.find(rivals[1]).filter(|_| rivals.iter().all(is_set)) {
        let message = format!("`{}` and `{}` exclude each other", rivals[0], rivals[1]);
        diagnostics.push(error(message, &second.name.span, "remove one of them"));
    } else if sender != Sender::Legacy && diagnostics.is_empty() && has_neither {
        let message = format!("{kind} needs `{}` or `{}`", rivals[0], rivals[1]);
        diagnostics.push(error(message, block.name_span(), "this block sets neither"));
    }
    diagnostics
}

fn check_mode(arguments: &Arguments, takes_any_case: bool) -> Option<Diagnostic> {
    let (value, place) = arguments.get("deployment_mode")?;
    let mode = value.as_str().filter(|mode| !MODES.contains(mode))?;
    if takes_any_case && MODES.iter().any(|known| known.eq_ignore_ascii_case(mode)) {
        return None;
    }
    let fix = closest(mode, MODES).map(|meant| Fix::change_to(meant, place, format!("\"{meant}\"")));
    let error = Diagnostic::error(codes::TERRAFORM_BLOCK, "`deployment_mode` must be `Incremental` or `Complete`");
    Some(error.with_label(place, format!("this is {}", quoted(mode))).with_fixes(fix))
}
