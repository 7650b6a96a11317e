//! Why a parameter or a variable is not found, which is most often a matter of scope.

use base::change::{Change, Draft};
use base::diagnostic::Fix;
use base::tree::Node;
use base::wording::{Quoted, closest, listed, quoted};

use super::Evaluator;
use crate::codes;
use crate::functions::{CallError, Site};
use crate::symbol_reads::{Section, SymbolRead, calls, exprs_in, reads_index};

#[cold]
pub fn describe(evaluator: &Evaluator, site: &Site, section: Section, name: &str) -> CallError {
    let other = section.other();
    let error =
        CallError::new(codes::UNKNOWN_NAME, format!("there is no {section} {}", quoted(name))).at(0).for_this_value();
    // The advice walks the template, and each member of a loop fails at the same place.
    let diagnostics = evaluator.job.diagnostics;
    if diagnostics.is_full() || diagnostics.has_error_at(&site.call.arguments[0].span) {
        return error;
    }
    if let Some(properties) = nested_declaring(site, section, name) {
        let advice = "the nested template declares it, but unless its scope is `inner`, its expressions read those of the parent";
        return error.advising(advice).with_fix(to_inner_scope(properties));
    }
    if evaluator.symbol_names(other).any(|known| known.eq_ignore_ascii_case(name)) {
        let fix = site.rewrite(format!("Read the {other}"), Draft::call(other.key(), [name.into()]));
        return error.advising(format!("this is a {other}")).with_fix(fix);
    }
    let declared = listed(evaluator.symbol_names(section).map(Quoted));
    let present = if declared.is_empty() { String::new() } else { format!(", which has {declared}") };
    let key = section.key();
    let advice = match evaluator.job.request.callers.is_empty() {
        true => format!("declare it under `{key}`{present}"),
        false => format!("a nested template sees only its own `{key}`{present}; pass what it needs as a parameter"),
    };
    error.advising(advice).suggesting(closest(name, evaluator.symbol_names(section)))
}

/// The `properties` of the nested deployment around this call whose template declares the name.
fn nested_declaring<'a>(site: &Site<'a>, section: Section, name: &str) -> Option<&'a Node> {
    let around = site.job.template.resources.iter().find(|each| each.node.span.contains(&site.frame.node.span))?;
    let properties = around.node.get("properties")?;
    let template = properties.get("template").filter(|template| template.span.contains(&site.frame.node.span))?;
    template.get(section.key())?.member(name).map(|_| properties)
}

/// Only if the nested template needs nothing of its parent.
fn to_inner_scope(properties: &Node) -> Option<Fix> {
    let template = properties.get("template")?;
    let declared = |section: Section, name: &str| template.get(section.key()).and_then(|all| all.member(name));
    let is_given = |name: &str| properties.get("parameters").is_some_and(|all| all.get(name).is_some());
    let parameters = template.members_of("parameters");
    let has_loop = || template.descendants().any(|node| node.member("copy").is_some());
    let stands_alone = SymbolRead::among(exprs_in(template)).all(|read| declared(read.section, read.name).is_some())
        && parameters.iter().all(|each| is_given(&each.key) || each.value.get("defaultValue").is_some())
        && (!reads_index(template) || has_loop())
        && !calls(template, "reference");
    let change = Change::set_member(properties, "expressionEvaluationOptions", Draft::object("scope", "inner"));
    stands_alone.then(|| Fix::making("Give the nested template inner scope", change))
}
