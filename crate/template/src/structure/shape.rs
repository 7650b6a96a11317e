//! The members that Azure's reader allows in each part of a template, in any letter case.

use base::change::{Change, Draft};
use base::diagnostic::{Diagnostic, Fix};
use base::tree::{Member, Node};
use base::value::{Kind, Value};
use base::wording::{closest, listed, quoted};

pub use super::parts::*;
use crate::codes;
use crate::dotnet::reader;
use crate::stages::{Diagnostics, Stage};
use crate::structure::structure;

/// Of one object. More than these mean that it is something else altogether.
const MOST_UNKNOWN_MEMBERS: usize = 50;

type Names = &'static [&'static str];

pub struct Shape {
    pub(super) what: &'static str,
    pub(super) required: Names,
    pub(super) members: &'static [(Form, Names)],
    /// Whether it may have those that declare a type.
    pub(super) is_typed: bool,
    /// Whether Azure passes over members that it does not know.
    pub(super) is_open: bool,
    pub(super) stage: Stage,
}

/// What a member must be. Azure's reader converts freely, and takes empty text for null unless it expects text.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Any,
    /// Anything but empty text.
    Filled,
    /// No array or object.
    Single,
    /// Both of the above.
    Name,
    Integer,
    SmallInteger,
    Boolean,
    /// Some of these, with commas between them.
    Words(Names),
    Object,
    Array,
    /// An object, for which empty text cannot stand.
    Part,
    /// An array, for which empty text cannot stand.
    List,
}

impl Form {
    /// What `node` should be, if it is not.
    fn unmet_by(self, node: &Node) -> Option<String> {
        let (leaf, is_empty) = (node.leaf(), node.as_str() == Some(""));
        let integer = || leaf.and_then(reader::integer);
        let (fits, wanted) = match self {
            _ if leaf.is_some_and(|value| matches!(value, Value::Null) || !value.is_known()) => return None,
            Form::Any => return None,
            Form::Filled => (!is_empty, "more than empty text"),
            Form::Single => (leaf.is_some(), "a single value"),
            Form::Name => (leaf.is_some() && !is_empty, "text, and not empty"),
            Form::Integer => (is_empty || integer().is_some(), "an integer"),
            Form::SmallInteger => {
                let is_small = integer().is_some_and(|number| i32::try_from(number).is_ok());
                (is_empty || is_small && !matches!(leaf, Some(Value::Bool(_))), "an integer of at most 32 bits")
            }
            Form::Boolean => (is_empty || leaf.and_then(reader::boolean).is_some(), "`true` or `false`"),
            Form::Words(words) => {
                let is_word = |part: &str| reader::word(&part.into(), words).is_some();
                let fits = leaf.and_then(Value::as_int).is_some()
                    || node.as_str().is_some_and(|text| text.split(',').all(is_word));
                return (!fits).then(|| format!("among {}", listed(words.iter().take(3).map(quoted))));
            }
            Form::Object => (is_empty || node.is_object(), "an object, written out"),
            Form::Part => (node.is_object(), "an object, written out"),
            Form::Array => (is_empty || node.is_array(), "an array, written out"),
            Form::List => (node.is_array(), "an array, written out"),
        };
        (!fits).then(|| wanted.to_owned())
    }
}

impl Shape {
    /// Whether the node is an object, so that its members can be looked at.
    pub fn check(&self, node: &Node, diagnostics: &Diagnostics) -> bool {
        self.check_with(node, |error| diagnostics.add(self.stage, error))
    }

    pub fn check_with(&self, node: &Node, mut report: impl FnMut(Diagnostic)) -> bool {
        if !node.is_object() {
            if node.leaf().is_none_or(Value::is_known) {
                report(structure(format!("{} must be an object", self.what), &node.opening(), "this is not one"));
            }
            return false;
        }
        let mut unknown = 0;
        for member in node.members() {
            match self.members().find(|(_, name)| name.eq_ignore_ascii_case(&member.key)) {
                Some((form, _)) => form.unmet_by(&member.value).into_iter().for_each(|wanted| {
                    let label = match form {
                        _ if !member.value.is_expression() => "this is not",
                        Form::Integer | Form::Boolean => "it cannot be an expression",
                        _ => "its parts can be expressions, but the whole cannot",
                    };
                    let message = format!("{} must be {wanted}", quoted(&member.key));
                    report(structure(message, &member.value.opening(), label));
                }),
                None if self.is_open || unknown == MOST_UNKNOWN_MEMBERS => {}
                None => {
                    unknown += 1;
                    report(self.unknown_member(node, member));
                }
            }
        }
        for key in self.required.iter().filter(|key| node.get(key).is_none()) {
            report(structure(format!("{} needs `{key}`", self.what), &node.opening(), "this one has none"));
        }
        true
    }

    fn members(&self) -> impl Iterator<Item = (Form, &'static str)> + Clone {
        let typed = if self.is_typed { TYPE_MEMBERS } else { &[] };
        self.members.iter().chain(typed).flat_map(|&(form, names)| names.iter().map(move |&name| (form, name)))
    }

    fn unknown_member(&self, node: &Node, member: &Member) -> Diagnostic {
        let names = || self.members().map(|(_, name)| name);
        let meant = closest(&member.key, names()).filter(|name| node.member(name).is_none());
        let is_resource = self.what == RESOURCE.what;
        let otherwise = match is_resource {
            true => "a resource's own settings go inside `properties`".to_owned(),
            false => format!("it can have {}", listed(names().map(quoted))),
        };
        let message = format!("{} has no member {}", self.what, quoted(&member.key));
        let error =
            Diagnostic::error(codes::TEMPLATE_STRUCTURE, message).with_suggestion(&member.key_span, meant, &otherwise);
        if let Some(meant) = meant {
            return error.with_fixes([Fix::rename(&member.key_span, &member.key, meant)]);
        }
        let removal = Change::remove_member(node, &member.key);
        let (properties, value) = (node.get("properties"), Draft::copy(&member.value));
        let can_move = is_resource && properties.is_none_or(|all| all.member(&member.key).is_none());
        let moving = can_move.then(|| {
            let addition = match properties {
                Some(properties) => Change::set_member(properties, &member.key, value),
                None => Change::set_member(node, "properties", Draft::object(&member.key, value)),
            };
            Fix { changes: vec![addition, removal.clone()], ..Fix::new("Move it into `properties`", Vec::new()) }
        });
        error.with_fixes(moving).with_fixes([Fix::making("Remove it", removal)])
    }
}

pub fn check_tags(tags: &Node, report: impl Fn(Diagnostic)) {
    if tags.is_array() || tags.leaf().is_some_and(|value| !value.may_be(Kind::Object)) {
        report(structure("`tags` must be an object", &tags.opening(), "this is not one"));
    }
    for tag in tags.members().iter().filter(|tag| tag.value.leaf().is_none()) {
        let message = format!("the tag {} must be text", quoted(&tag.key));
        report(structure(message, &tag.value.opening(), "turn this into text with `string()`"));
    }
}
