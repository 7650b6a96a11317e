//! Spells names and ids with the file's own expressions: a parameter never turns into its present value.

use std::rc::Rc;

use base::source::Span;
use base::syntax::{Member, Node, json};
use base::value::{Kind, Value};
use base::workspace::Level;

use crate::expression::{self, Expr, Reading, literal};
use crate::model::{Authoring, Resource};
use crate::resource_id::{Key, ResourceId};

/// An expression that does means something else, or nothing, outside its loop.
pub fn reads_index(expression: &str) -> bool {
    expression.to_ascii_lowercase().contains("copyindex")
}

/// The JSON string at `span` as an expression without brackets.
pub fn expression_at(span: &Span) -> Option<String> {
    let written = json::string_at(span)?;
    Some(match expression::reading(&written) {
        Reading::Plain => literal(&written),
        Reading::Escaped(text) => literal(text),
        Reading::Expression => written[1..written.len() - 1].trim().to_owned(),
    })
}

/// An expression without brackets as a JSON string.
pub fn spell_expression(expression: &str) -> String {
    json::spell(&format!("[{expression}]"))
}

/// A `dependsOn` entry, to be written in `source`, that means `target` alone.
pub fn id_entry(source: &Resource, target: &Resource, authoring: &Authoring, resources: &[Resource]) -> Option<String> {
    if authoring.is_symbolic {
        return target.member.as_ref().map_or(target.symbol.as_ref().map(ToString::to_string), |member| {
            member.of.symbol.as_deref().map(str::to_owned)
        });
    }
    let is_own_scope = !authoring.is_pre_evaluated;
    if let Some(name) = variable_holding_id(target, authoring).filter(|_| is_own_scope) {
        return Some(format!("[variables({})]", literal(name)));
    }
    let wanted =
        Some(target.name.segments().len()).filter(|&count| count == target.resource_type.matches('/').count())?;
    let (own_path, their_path) = (source.id.own_path(), target.id.own_path());
    let is_parent = own_path.len() > their_path.len() && Key::of(&own_path[..their_path.len()]) == Key::of(their_path);
    let shares_index =
        source.member.as_ref().zip(target.member.as_ref()).is_some_and(|(own, theirs)| {
            Rc::ptr_eq(&own.of, &theirs.of) && own.index.equals(&theirs.index) == Some(true)
        });
    let is_usable = |names: &Vec<String>| shares_index || !names.iter().any(|name| reads_index(name));
    let from_child = || {
        name_expressions(source, resources)
            .filter(|names| is_parent && names.len() >= wanted)
            .map(|names| names.into_iter().take(wanted).collect())
    };
    let Some(names) = name_expressions(target, resources).filter(is_usable).or_else(from_child) else {
        return loop_name(target, resources);
    };
    let scope = &authoring.scope;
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
fn variable_holding_id<'a>(target: &Resource, authoring: &'a Authoring) -> Option<&'a str> {
    let id = target.id.text();
    let holds_id = |member: &&Member| {
        member.value.as_str().is_some_and(|text| text.to_ascii_lowercase().starts_with("[resourceid("))
            && authoring.variables.get(&member.key).and_then(Value::as_text).is_some_and(|text| text == id)
    };
    let variables = authoring.root.get("variables").filter(|_| target.member.is_none()).map(Node::members)?;
    variables.iter().find(holds_id).map(|member| &*member.key)
}

/// One expression for each segment of the resource's name, as the file builds it.
pub fn name_expressions(resource: &Resource, resources: &[Resource]) -> Option<Vec<String>> {
    let written_type = resource.node.get("type")?.as_str()?;
    let mut names = match resource.written_in.filter(|_| written_type.trim_matches('/') != resource.resource_type) {
        Some(parent) => name_expressions(&resources[parent], resources)?,
        None => Vec::new(),
    };
    let wanted = resource.name.segments().len().checked_sub(names.len())?;
    let written = json::string_at(resource.name_span())
        .filter(|_| wanted > 0)
        .filter(|_| resource.node.span.text().starts_with('{'))?;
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
    (!names.is_empty()).then_some(names)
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
