//! Drafts of names and ids, made of the file's own expressions.

use std::rc::Rc;

use base::change::Draft;
use base::tree::{Expr, Member, Node};
use base::value::Value;
use base::workspace::Level;

use crate::model::{EvaluatedTemplate, Resource};
use crate::resource_id::{Key, ResourceId};
use crate::symbol_reads::reads_index;

/// The resources of one template, which a fix may name.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub template: &'a EvaluatedTemplate,
    pub resources: &'a [Resource],
}

/// A `dependsOn` entry, to be written in `source`, that means `target` alone.
pub(crate) fn id_entry(
    source: &Resource,
    target: &Resource,
    Listing { template, resources }: Listing,
) -> Option<Draft> {
    if template.is_symbolic {
        return match &target.member {
            Some(member) => member.of.symbol.as_deref().map(|symbol| Draft::Symbol(symbol.to_owned())),
            None => target.symbol.as_ref().map(|symbol| Draft::Symbol(symbol.to_string())),
        };
    }
    let is_own_scope = !template.is_pre_evaluated;
    if let Some(name) = variable_holding_id(target, template).filter(|_| is_own_scope) {
        return Some(Draft::call("variables", [name.into()]));
    }
    let wanted =
        Some(target.name.segments().len()).filter(|&count| count == target.resource_type.matches('/').count())?;
    let (own_path, their_path) = (source.id.own_path(), target.id.own_path());
    let is_parent = own_path.len() > their_path.len() && Key::of(&own_path[..their_path.len()]) == Key::of(their_path);
    let shares_index =
        source.member.as_ref().zip(target.member.as_ref()).is_some_and(|(own, theirs)| {
            Rc::ptr_eq(&own.of, &theirs.of) && own.index.equals(&theirs.index) == Some(true)
        });
    let is_usable = |_: &_| shares_index || !name_nodes(target, resources).into_iter().any(reads_index);
    let from_child = || {
        name_segments(source, resources)
            .filter(|names| is_parent && names.len() >= wanted)
            .map(|names| names.into_iter().take(wanted).collect())
    };
    let Some(names) = name_segments(target, resources).filter(is_usable).or_else(from_child) else {
        return loop_name(target, resources).map(Draft::from);
    };
    let call = |function, first: &str| Draft::Call(function, [vec![first.into()], names.clone()].concat());
    let scope = &template.scope;
    if is_own_scope
        && matches!(scope.level(), Level::Group | Level::Subscription)
        && target.id.is_in_same_place(&ResourceId::of_scope(scope))
    {
        return Some(call("resourceId", &target.resource_type));
    }
    // An id without a scope matches in any scope.
    let (namespace, types) = target.resource_type.split_once('/')?;
    let pattern: String =
        types.split('/').enumerate().map(|(index, segment)| format!("/{segment}/{{{index}}}")).collect();
    Some(call("format", &format!("{namespace}{pattern}")))
}

/// If that name means the target's loop alone.
fn loop_name(target: &Resource, resources: &[Resource]) -> Option<String> {
    let of = &target.member.as_ref()?.of;
    let key = of.name.key();
    let is_namesake = |other: &Resource| {
        let other_loop = other.member.as_ref().map(|member| &member.of).filter(|theirs| !Rc::ptr_eq(theirs, of));
        other.short_name().key() == key || other_loop.is_some_and(|theirs| theirs.name.key() == key)
    };
    let has_children = !target.node.items_of("resources").is_empty() || target.written_in.is_some();
    of.name.as_str().filter(|_| !has_children && !resources.iter().any(is_namesake)).map(str::to_owned)
}

/// A variable that is the target's id by construction, and not just for the present values.
fn variable_holding_id<'a>(target: &Resource, template: &'a EvaluatedTemplate) -> Option<&'a str> {
    let id = target.id.text();
    let holds_id = |member: &&Member| {
        member.value.expr().and_then(Expr::as_call).is_some_and(|call| call.is("resourceId"))
            && template.variables.get(&member.key).and_then(Value::as_text).is_some_and(|text| text == id)
    };
    let variables = template.root.get("variables").filter(|_| target.member.is_none()).map(Node::members)?;
    variables.iter().find(holds_id).map(|member| &*member.key)
}

/// The resource, and before it each one around it whose name its own continues.
fn lineage<'a>(resource: &'a Resource, resources: &'a [Resource]) -> Vec<&'a Resource> {
    let around = |inner: &&'a Resource| {
        let is_relative = inner.node.get("type")?.as_str()?.trim_matches('/') != inner.resource_type;
        inner.written_in.filter(|_| is_relative).map(|parent| &resources[parent])
    };
    let mut all: Vec<&Resource> = std::iter::successors(Some(resource), around).collect();
    all.reverse();
    all
}

/// Those that its full name is made of.
pub fn name_nodes<'a>(resource: &'a Resource, resources: &'a [Resource]) -> Vec<&'a Node> {
    lineage(resource, resources).into_iter().filter_map(|each| each.node.get("name")).collect()
}

/// One for each segment of the resource's name.
pub fn name_segments(resource: &Resource, resources: &[Resource]) -> Option<Vec<Draft>> {
    lineage(resource, resources).into_iter().try_fold(Vec::new(), |mut segments, each| {
        let count = each.name.segments().len().checked_sub(segments.len()).filter(|&count| count > 0)?;
        let name = &each.node.get("name").filter(|name| name.span != each.node.span)?.span;
        segments.extend((0..count).map(|index| Draft::CopySegment { name: name.clone(), index, count }));
        Some(segments)
    })
}
