//! Adds to a diagnostic the variables and parameters that led to it, each with its value.

use std::ops::Range;

use base::diagnostic::{Code, Diagnostic, Label};
use base::source::Span;
use base::value::{Value, same_ignoring_case};
use base::wording::quoted;

use super::Section;
use crate::model::{Authoring, Deployment};
use crate::{blanks, codes};

const MOST_STEPS: usize = 6;
const MOST_CALLS_SCANNED: usize = 4096;
/// Their labels point at resources and say the values already.
const SELF_CONTAINED: [Code; 10] = [
    codes::DEPENDENCY_CYCLE,
    codes::SELF_DEPENDENCY,
    codes::AMBIGUOUS_DEPENDENCY,
    codes::MISSING_PARENT_DEPENDENCY,
    codes::MISSING_REFERENCE_DEPENDENCY,
    codes::MISSING_GROUP_DEPENDENCY,
    codes::CONCURRENT_CHILD_WRITES,
    codes::INLINE_CHILD_WITHOUT_PARENT,
    codes::DEPENDENCY_UNKNOWN,
    codes::EXPRESSION_SYNTAX,
];

/// `variables('name').member.member`
pub struct SymbolRead<'a> {
    pub section: Section,
    pub name: &'a str,
    members: Vec<&'a str>,
}

struct Step {
    /// "the variable `name`"
    subject: String,
    place: Span,
    value: Option<Value>,
}

/// Follows the labels that stand in the deployment's own expressions. A caller follows those that stand in its own.
pub fn trace(diagnostic: &mut Diagnostic, deployment: &Deployment) {
    let Some(authoring) = deployment.authoring.as_deref().filter(|own| !own.is_pre_evaluated) else { return };
    if SELF_CONTAINED.contains(&diagnostic.code) {
        return;
    }
    let nested = deployment.resources.iter().filter_map(|resource| resource.nested.as_ref()?.authoring.as_deref());
    let other_scopes =
        nested.filter(|inner| !inner.is_pre_evaluated).map(|inner| &inner.root).chain(authoring.root.get("functions"));
    let is_own = |span: &Span| {
        authoring.root.span.contains(span) && !other_scopes.clone().any(|scope| scope.span.contains(span))
    };

    let mut places: Vec<Span> = diagnostic.labels.iter().map(|label| label.span.clone()).collect();
    let (mut steps, mut next) = (Vec::new(), 0);
    while let Some(place) = places.get(next).cloned() {
        next += 1;
        let is_own = is_own(&place);
        let reads = symbol_reads(&place).filter(|_| is_own);
        for step in reads.filter_map(|read| Step::of(&read, authoring)) {
            let is_in_cycle = step.value.as_ref().is_none_or(|value| value.measure().has_failure);
            if steps.len() < MOST_STEPS
                && !places.contains(&step.place)
                && (is_in_cycle || diagnostic.code != codes::VARIABLE_CYCLE)
            {
                places.push(step.place.clone());
                steps.push(step);
            }
        }
    }
    let as_blank = |Step { subject, place, value }: &Step| {
        Some(Box::new(Label { span: place.clone(), message: format!("{subject} {}", blanks::state(value.as_ref()?)?) }))
    };
    diagnostic.blank_origin = steps.iter().rev().find_map(as_blank).or(diagnostic.blank_origin.take());
    diagnostic.labels.extend(steps.into_iter().map(|Step { subject, place, value }| {
        let message = match value.filter(|value| !value.has_secret()) {
            Some(value) => format!("{subject} is {}", quoted(value)),
            None => format!("{subject} comes from here"),
        };
        let is_long = place.text().starts_with(['{', '[']) && place.text().contains('\n');
        Label { span: if is_long { place.slice(0..1) } else { place }, message }
    }));
}

/// Found in the text, so that it serves any part of an expression, and one that has failed.
pub fn symbol_reads(span: &Span) -> impl Iterator<Item = SymbolRead<'_>> {
    let text = span.text();
    let read = move |(at, _): (usize, &str)| {
        let before = text[..at].trim_end();
        let section = [("variables", Section::Variables), ("parameters", Section::Parameters)]
            .into_iter()
            .find(|(word, _)| before.get(word_before(before)).is_some_and(|own| own.eq_ignore_ascii_case(word)));
        let (name, after) = section.and(text[at + 1..].trim_start().strip_prefix('\'')?.split_once('\''))?;
        let after = after.trim_start().strip_prefix(')')?;
        let path =
            &after[..after.find(|next: char| !next.is_alphanumeric() && !"._".contains(next)).unwrap_or(after.len())];
        Some(SymbolRead { section: section?.1, name, members: path.split('.').skip(1).collect() })
    };
    text.match_indices('(').take(MOST_CALLS_SCANNED).filter_map(read)
}

fn word_before(text: &str) -> Range<usize> {
    text.trim_end_matches(|next: char| next.is_ascii_alphabetic()).len()..text.len()
}

impl Step {
    fn of(read: &SymbolRead, authoring: &Authoring) -> Option<Step> {
        let declared = authoring.root.get(read.section.key())?.get(read.name)?;
        let (mut value, mut node, mut place) = match read.section {
            Section::Variables => (authoring.variables.get(read.name)?, Some(declared), declared.span.clone()),
            Section::Parameters => {
                let value = authoring.parameters.get(read.name)?;
                match authoring.supplied.iter().rfind(|given| same_ignoring_case(&given.name, read.name)) {
                    Some(given) => (value, None, given.value_span.clone().unwrap_or_else(|| declared.opening())),
                    None => declared.get("defaultValue").map(|default| (value, Some(default), default.span.clone()))?,
                }
            }
        };
        let mut name = read.name.to_owned();
        for member in &read.members {
            let Some(part) = value.get(member) else { break };
            (value, node, name) = (part, node.and_then(|node| node.get(member)), format!("{name}.{member}"));
            place = node.map_or(place, |node| node.span.clone());
        }
        Some(Step {
            subject: format!("the {} {}", read.section, quoted(name)),
            place,
            value: Some(value.clone()).filter(|value| !matches!(value, Value::Failed(_))),
        })
    }
}
