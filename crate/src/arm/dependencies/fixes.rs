//! Edits to `dependsOn`. They reuse the file's own expressions: a parameter never turns into its present value.

use std::rc::Rc;

use crate::arm::evaluate::{Evaluator, Section};
use crate::arm::expression::{self, Expr, Reading, literal};
use crate::arm::model::{Cause, Resource, Rule};
use crate::arm::naming::{noun, titled};
use crate::arm::resource_id::{ResourceId, path_key};
use crate::arm::scope::Level;
use crate::diagnostic::Fix;
use crate::source::Span;
use crate::syntax::{edits, json};
use crate::value::Kind;
use crate::wording::quoted;

const MOST_CHOICES: usize = 4;

/// For a bare name that matches several resources: one fix for each that it may have meant, the likeliest first.
pub fn narrow(
    source: usize,
    cause: &Cause,
    may_be_meant: impl Fn(usize) -> bool,
    evaluator: &Evaluator,
    resources: &[Resource],
) -> Vec<Fix> {
    let is_bare = cause.rule == Rule::Name && cause.function.is_none();
    let mut meant: Vec<usize> =
        cause.matches.iter().copied().filter(|&target| is_bare && may_be_meant(target)).collect();
    // One's own parent is the likeliest, and then a top-level resource: a child is seldom named without its parent.
    meant
        .sort_by_key(|&target| (!is_ancestor(&resources[target], &resources[source]), resources[target].id.path.len()));
    meant
        .into_iter()
        .take(MOST_CHOICES)
        .filter_map(|target| replace_entry(source, &cause.span, target, evaluator, resources))
        .collect()
}

/// Replaces the `dependsOn` entry at `entry` by the id of `target`.
pub fn replace_entry(
    source: usize,
    entry: &Span,
    target: usize,
    evaluator: &Evaluator,
    resources: &[Resource],
) -> Option<Fix> {
    let (source, target) = (&resources[source], &resources[target]);
    source.node.get("dependsOn").filter(|list| list.span.text().starts_with('['))?;
    let id = id_entry(source, target, evaluator, resources)?;
    Some(Fix::replace(format!("Depend on the {} by its id", noun(&target.resource_type)), entry, json::spell(&id)))
}

pub fn add_dependency(
    source: &Resource,
    target: &Resource,
    evaluator: &Evaluator,
    resources: &[Resource],
) -> Option<Fix> {
    let entry = json::spell(&id_entry(source, target, evaluator, resources)?);
    let edits = match source.node.get("dependsOn") {
        Some(list) => edits::append_item(list, &entry),
        None => edits::add_member(&source.node, "dependsOn", &format!("[{entry}]")),
    };
    Some(Fix::new(format!("Depend on {}", titled(target)), edits?))
}

/// Never offered for a wait on one's own parent, which the deployment needs.
pub fn remove_entry(source: usize, cause: &Cause, resources: &[Resource]) -> Option<Fix> {
    let list = resources[source].node.get("dependsOn")?;
    let index = list.items().iter().position(|entry| entry.span == cause.span)?;
    let is_needed = |&target: &usize| {
        is_ancestor(&resources[target], &resources[source]) || resources[source].written_in == Some(target)
    };
    let title = format!(
        "Stop {} waiting for {}",
        quoted(resources[source].short_name()),
        quoted(resources[cause.matches[0]].short_name())
    );
    edits::remove_item(list, index).filter(|_| !cause.matches.iter().any(is_needed)).map(|edits| Fix::new(title, edits))
}

fn is_ancestor(ancestor: &Resource, of: &Resource) -> bool {
    let key = ancestor.id.key();
    of.id.ancestors(true).any(|id| id.key() == key)
}

/// A `dependsOn` entry, to be written in `source`, that means `target` alone.
fn id_entry(source: &Resource, target: &Resource, evaluator: &Evaluator, resources: &[Resource]) -> Option<String> {
    if evaluator.template.is_symbolic {
        return target.member.as_ref().map_or(target.symbol.as_ref().map(ToString::to_string), |member| {
            member.of.symbol.as_deref().map(str::to_owned)
        });
    }
    // A pre-evaluated template's expressions run in its parent, with the parent's variables and scope.
    let is_own_scope = !evaluator.request.is_pre_evaluated;
    if let Some(name) = variable_holding_id(target, evaluator).filter(|_| is_own_scope) {
        return Some(format!("[variables({})]", literal(name)));
    }
    let wanted = target.name.segments().len();
    let is_parent = path_key(source.id.own_path()).starts_with(&(path_key(target.id.own_path()) + "/"));
    let shares_index =
        source.member.as_ref().zip(target.member.as_ref()).is_some_and(|(own, theirs)| {
            Rc::ptr_eq(&own.of, &theirs.of) && own.index.equals(&theirs.index) == Some(true)
        });
    let is_usable =
        |names: &Vec<String>| shares_index || !names.iter().any(|name| name.to_ascii_lowercase().contains("copyindex"));
    let from_child = || {
        name_expressions(source, resources).filter(|_| is_parent).map(|names| names.into_iter().take(wanted).collect())
    };
    let Some(names) = name_expressions(target, resources).filter(is_usable).or_else(from_child) else {
        return target.member.as_ref()?.of.name.as_str().map(str::to_owned);
    };
    let scope = &evaluator.request.scope;
    if is_own_scope
        && matches!(scope.level(), Level::Group | Level::Subscription)
        && target.id.is_in_same_place(&ResourceId::of_scope(scope))
    {
        return Some(format!("[resourceId({}, {})]", literal(&target.resource_type), names.join(", ")));
    }
    // An id without a scope matches in any scope.
    let (namespace, types) = target.resource_type.split_once('/')?;
    let pattern: String =
        types.split('/').enumerate().map(|(index, segment)| format!("/{segment}/{{{index}}}")).collect();
    Some(format!("[format({}, {})]", literal(&format!("{namespace}{pattern}")), names.join(", ")))
}

/// A variable that is the target's id by construction, and not just for the present values.
fn variable_holding_id<'a>(target: &Resource, evaluator: &Evaluator<'a>) -> Option<&'a str> {
    let id = target.id.text();
    let holds_id = |name: &str| {
        evaluator
            .symbol(Section::Variables, name)
            .and_then(|value| value.ok()?.as_text())
            .is_some_and(|text| text == id)
    };
    let variables = evaluator.template.section("variables").iter().filter(|_| target.member.is_none());
    let mut computed = variables.filter(|member| {
        member.value.as_str().is_some_and(|text| text.to_ascii_lowercase().starts_with("[resourceid("))
    });
    computed.find(|member| holds_id(&member.key)).map(|member| &*member.key)
}

/// One expression for each segment of the resource's name, as the file builds it.
fn name_expressions(resource: &Resource, resources: &[Resource]) -> Option<Vec<String>> {
    let written_type = resource.node.get("type")?.as_str()?;
    let mut names = match resource.written_in.filter(|_| written_type.trim_matches('/') != resource.resource_type) {
        Some(parent) => name_expressions(&resources[parent], resources)?,
        None => Vec::new(),
    };
    let wanted = resource.name.segments().len().checked_sub(names.len())?;
    let written = json::string_at(resource.name_span()).filter(|_| resource.node.span.text().starts_with('{'))?;
    match expression::reading(&written) {
        Reading::Plain => names.extend(written.split('/').filter(|segment| !segment.is_empty()).map(literal)),
        Reading::Escaped(_) => return None,
        Reading::Expression => {
            let whole = written[1..written.len() - 1].trim();
            let by_split = || (0..wanted).map(|index| format!("split({whole}, '/')[{index}]")).collect();
            let parsed = expression::parse(&written).ok()?;
            let own = if wanted == 1 { Some(vec![whole.to_owned()]) } else { segment_expressions(&parsed, &written) };
            names.extend(own.filter(|segments| segments.len() == wanted).unwrap_or_else(by_split));
        }
    }
    Some(names)
}

/// Cuts a `concat` or a plain `format` at the slashes in its literals.
fn segment_expressions(expr: &Expr, written: &str) -> Option<Vec<String>> {
    let call = expr.as_call()?;
    let mut segments = vec![Vec::new()];
    let mut add = |text: &str, argument: Option<&Expr>| {
        for (index, part) in text.split('/').enumerate() {
            segments.extend((index > 0).then(Vec::new));
            segments.last_mut()?.extend((!part.is_empty()).then(|| (literal(part), true)));
        }
        let is_text = |argument: &Expr| {
            argument.as_call().and_then(|call| call.function?.returns).is_none_or(|kind| kind == Kind::String)
        };
        segments
            .last_mut()?
            .extend(argument.map(|argument| (written[argument.place.clone()].to_owned(), is_text(argument))));
        Some(())
    };
    if call.is("concat") {
        for argument in &call.arguments {
            add(
                argument.as_literal_str().unwrap_or_default(),
                Some(argument).filter(|argument| argument.as_literal_str().is_none()),
            )?;
        }
    } else {
        let mut rest = call.arguments.first().filter(|_| call.is("format"))?.as_literal_str()?;
        while let Some((before, after)) = rest.split_once('{') {
            let (index, after) = after.split_once('}')?;
            add(before, Some(call.arguments.get(usize::from(index.parse::<u8>().ok()?) + 1)?))?;
            rest = after;
        }
        add(rest, None)?;
    }
    let join = |parts: Vec<(String, bool)>| match parts.as_slice() {
        [] => None,
        [(only, true)] => Some(only.clone()),
        _ => Some(format!("concat({})", parts.into_iter().map(|(part, _)| part).collect::<Vec<_>>().join(", "))),
    };
    Some(segments.into_iter().filter_map(join).collect())
}
