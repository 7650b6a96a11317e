//! Finds the resource and the diagnostic that an error is about, by the names that they share.

use super::text::squeeze;
use super::{PastedError, signs};
use crate::arm::codes;
use crate::arm::model::{Deployment, Resource};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::Text;

const MOST_IDS: usize = 50;
/// An error that is shorter is little more than its code.
const FEWEST_WORDS: usize = 5;
/// Azure's words for these need not hold any name that ours do.
const NAMELESS: [Code; 10] = [
    codes::TEMPLATE_STRUCTURE,
    codes::TYPE_MISMATCH,
    codes::INVALID_ARGUMENT,
    codes::INVALID_COPY_COUNT,
    codes::EXPRESSION_SYNTAX,
    codes::TEMPLATE_LIMIT,
    codes::API_VERSION_TOO_OLD,
    codes::CONCURRENT_CHILD_WRITES,
    codes::INVALID_COMPUTER_NAME,
    crate::codes::JSON_SYNTAX,
];
/// These stand in Azure's own sentences, so they name nothing unless they are quoted.
const COMMON_WORDS: [&str; 9] =
    ["name", "resource", "template", "deployment", "account", "storage", "subnet", "network", "rule"];

pub struct Cause {
    pub index: usize,
    /// False if only their kinds agree.
    pub shares_names: bool,
}

/// Those of nested deployments too.
pub fn all_resources(deployments: &[Deployment]) -> Vec<&Resource> {
    let (mut all, mut waiting) = (Vec::new(), Vec::from_iter(deployments.iter().rev()));
    while let Some(deployment) = waiting.pop() {
        all.extend(&deployment.resources);
        waiting.extend(deployment.resources.iter().rev().filter_map(|resource| resource.nested.as_ref()));
    }
    all
}

/// The resource that failed.
pub fn subject<'a>(error: &PastedError, deployments: &'a [Deployment]) -> Option<&'a Resource> {
    let ids: Vec<Vec<&str>> = error.ids().take(MOST_IDS).collect();
    let line = line_in(error).filter(|_| error.says("template resource"));
    let names_user = error.says("referenced by resource");
    let not_found = error.path_ends_before("was not found");
    let likeness = |resource: &Resource| {
        let path = resource.id.own_path();
        let ends_id = |is_same: &dyn Fn(&Text, &str) -> bool| {
            ids.iter().any(|id| {
                id.len() >= path.len()
                    && path.iter().rev().zip(id.iter().rev()).all(|(own, theirs)| is_same(own, theirs))
            })
        };
        // An unknown or assumed name may be any, but the type must fit.
        let may_be = |own: &Text, theirs: &str| {
            own.may_be_same_name(&theirs.into()) || resource.is_name_assumed && own == resource.short_name()
        };
        let is_user = names_user && not_found.contains(&*squeeze(&resource.short_name().spelled()));
        let is_quoted =
            [&resource.name, resource.short_name()].iter().any(|name| error.quoted.contains(&squeeze(&name.spelled())));
        let by_id = if ends_id(&|own, theirs| own.is(theirs)) { 6 } else { 2 * usize::from(ends_id(&may_be)) };
        let evidence = by_id
            + 4 * usize::from(is_quoted)
            + 2 * usize::from(is_user)
            + 2 * usize::from(line == Some(resource.node.span.line()));
        // An error names the deployments around its subject too.
        if resource.is_deployment() { evidence.min(1) } else { evidence }
    };
    let scored = all_resources(deployments).into_iter().rev().map(|resource| (likeness(resource), resource));
    scored.filter(|&(score, _)| score > 0).max_by_key(|&(score, _)| score).map(|(_, resource)| resource)
}

pub fn cause(
    error: &PastedError,
    causes: &[Code],
    subject: Option<&Resource>,
    deployments: &[Deployment],
    diagnostics: &[Diagnostic],
) -> Option<Cause> {
    let subject_id = subject.map(|resource| resource.id.to_string());
    let (line, is_of_validation, speaks_of_name) = (line_in(error), signs::is_of_validation(error), error.says("name"));
    let is_of_kind = |diagnostic: &Diagnostic| match causes {
        [] if is_of_validation => diagnostic.is_error(),
        // Each provider has codes of its own for a bad name.
        [] => {
            diagnostic.code == codes::INVALID_RESOURCE_NAME
                && speaks_of_name
                && shared_names(error, diagnostic, None) > 0
        }
        // A note of this code only says that the values are unknown here.
        _ => {
            causes.contains(&diagnostic.code)
                && (diagnostic.is_error()
                    || diagnostic.code != codes::MISSING_PARAMETER
                    || shared_names(error, diagnostic, None) > 0)
        }
    };
    let is_below_subject = |diagnostic: &Diagnostic| {
        diagnostic
            .resource
            .as_ref()
            .zip(subject_id.as_ref())
            .is_some_and(|(own, id)| own.strip_prefix(id).is_some_and(|rest| rest.starts_with('/')))
    };
    let evidence = |diagnostic: &Diagnostic| {
        let stands_in =
            |resource: &Resource| diagnostic.labels.iter().any(|label| resource.node.span.contains(&label.span));
        4 * usize::from(subject_id.is_some() && diagnostic.resource == subject_id)
            + 2 * usize::from(subject.is_some_and(stands_in) || is_below_subject(diagnostic))
            + 2 * shared_names(error, diagnostic, subject)
            + usize::from(diagnostic.labels.iter().any(|label| Some(label.span.line()) == line))
    };
    let rank = |diagnostic: &Diagnostic| std::cmp::Reverse(causes.iter().position(|&code| code == diagnostic.code));
    let candidates = diagnostics.iter().enumerate().rev().filter(|(_, diagnostic)| is_of_kind(diagnostic));
    let (index, best) = candidates.max_by_key(|(_, diagnostic)| (evidence(diagnostic), rank(diagnostic)))?;
    let shares_names = evidence(best) > 0;
    // A fault of the right kind in another resource is no explanation.
    let is_elsewhere = subject.is_some_and(|resource| !resource.is_deployment()) && best.resource.is_some();
    let has_open_name = |resource: &Resource| {
        (resource.is_name_assumed || !resource.name.is_known())
            && best.labels.iter().any(|label| resource.node.span.contains(&label.span))
    };
    let may_differ = || {
        NAMELESS.contains(&best.code)
            || best.resource.is_none() && best.azure_code != Some("InvalidTemplate")
            || error.words.len() < FEWEST_WORDS
            || all_resources(deployments).into_iter().any(has_open_name)
    };
    (shares_names || !is_elsewhere && may_differ()).then_some(Cause { index, shares_names })
}

/// How many of the names in the diagnostic's message the error has too, beside that of its `subject`.
fn shared_names(error: &PastedError, diagnostic: &Diagnostic, subject: Option<&Resource>) -> usize {
    let names = diagnostic.message.split('`').skip(1).step_by(2).map(|name| squeeze(name.trim_matches('\'')));
    let is_in_error = |name: &String| {
        let is_telling = name.len() > 1 && !COMMON_WORDS.contains(&name.as_str());
        error.quoted.contains(name) || error.path_ends.contains(name) || is_telling && error.lone_words.contains(name)
    };
    names
        .take(8)
        .filter(|name| subject.is_none_or(|resource| !resource.short_name().is(name)))
        .filter(is_in_error)
        .count()
}

/// A tool that sends the template on one line makes every line 1.
fn line_in(error: &PastedError) -> Option<usize> {
    error.between("at line", "")?.parse().ok().filter(|&line| line > 1)
}
