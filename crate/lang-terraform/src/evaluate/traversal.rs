//! Members, indexes and splats.

use base::diagnostic::{Diagnostic, Fix};
use base::lost_characters::may_be_same;
use base::source::Span;
use base::value::{Hole, Kind, Object, Text, Value};
use base::wording::{closest, counted, listed, quoted};

use super::{EvalResult, Evaluator, Scope, failure, mismatch};
use crate::convert::{self, is_unknown};
use crate::syntax::{Dialect, Name, Step};

/// `member` is read straight from the block at `address`, whose `count` is `instances`.
pub(super) fn missing_index(root: &str, address: &Span, member: &Name, instances: usize, scope: Scope) -> Diagnostic {
    let noun = match root {
        "module" => "module",
        "data" => "data source",
        _ => "resource",
    };
    let written = address.text();
    let message =
        format!("the {noun} {} has `count`, so {} needs an index before it", quoted(written), quoted(&member.text));
    let is_in_count = scope.bindings().any(|binding| binding.name == "count");
    let choices = [
        ("Read the first instance", "[0]", instances > 0),
        ("Read the instance with this block's index", "[count.index]", instances > 0 && is_in_count),
        ("Read all instances as a list", "[*]", true),
    ];
    let fixes = choices.into_iter().filter(|&(.., fits)| fits).map(|(title, index, _)| {
        Fix::replace(format!("{title}, with {}", quoted(index)), address, format!("{written}{index}"))
    });
    let label = format!("this is a list of {}", counted(instances, "instance"));
    failure(message, address, label).with_fixes(fixes)
}

/// `name` is the text of `key`, which is written at `place`.
fn missing_member(object: &Object, key: &Value, name: &str, place: &Span) -> Diagnostic {
    let keys = || object.iter().map(|(key, _)| key);
    let label = match keys().len() {
        0 => "the map is empty".to_owned(),
        _ => format!("the map has {}", listed(keys().map(|key| quoted(Text::from(key))))),
    };
    let meant = closest(name, keys().map(|key| &**key)).filter(|_| place.text().trim_matches('"') == name);
    let message = format!("there is no member {}", quoted(convert::to_text(key).unwrap_or_default()));
    failure(message, place, label)
        .with_fixes(meant.map(|meant| Fix::change_to(meant, place, place.text().replace(name, meant))))
}

impl Evaluator<'_> {
    pub(super) fn traverse(&self, mut value: Value, mut steps: &[Step], place: &Span, scope: Scope) -> EvalResult {
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            self.spend(step.weight(), place)?;
            value = match step {
                Step::Member(name) => self.member(&value, &Value::String(name.text.clone()), &name.span)?,
                Step::Index(index) => {
                    let key = self.evaluate(index, scope)?;
                    self.spend(key.measure().weight, &index.span)?;
                    self.member(&value, &key, &index.span)?
                }
                Step::Splat | Step::MemberSplat => {
                    let members = rest.iter().take_while(|inner| matches!(inner, Step::Member(_)));
                    let (inside, after) =
                        rest.split_at(if matches!(step, Step::Splat) { rest.len() } else { members.count() });
                    steps = after;
                    self.splat(&value, inside, place, scope)?
                }
            };
        }
        Ok(value)
    }

    fn splat(&self, value: &Value, steps: &[Step], place: &Span, scope: Scope) -> EvalResult {
        let items = match value {
            Value::Array(items) => items,
            Value::Null => &[][..],
            Value::Unknown(_) => return Ok(self.unknown(place, Some(Kind::Array)).into()),
            single => std::slice::from_ref(single),
        };
        items.iter().map(|item| self.deeper(place, &mut || self.traverse(item.clone(), steps, place, scope))).collect()
    }

    /// The member or item `key`, which is written at `place`.
    pub fn member(&self, container: &Value, key: &Value, place: &Span) -> EvalResult {
        let unknown = |container: &Value| {
            self.spend(container.measure().weight, place).map(|()| Value::from(Hole::member(container, key)))
        };
        match container {
            Value::Unknown(_) => unknown(container),
            Value::Array(_) | Value::Object(_) if is_unknown(key) => unknown(container),
            Value::Array(items) => match convert::to_number(key).as_ref().and_then(Value::as_int) {
                Some(index) => {
                    let item = usize::try_from(index).ok().and_then(|index| items.get(index));
                    item.cloned().ok_or_else(|| {
                        let message = format!("there is no item {}", Value::from(index).as_secure_as(key));
                        failure(message, place, format!("the list has {}", counted(items.len(), "item")))
                    })
                }
                // 0.11 reads a block with a `count` of 1 as that one instance.
                None if self.dialect == Dialect::Old && items.len() == 1 => self.member(&items[0], key, place),
                None if self.dialect == Dialect::Old => unknown(container),
                None => Err(mismatch("an index into a list", "a whole number", key, place)),
            },
            // 0.11 wraps a map inside a map in a list of one.
            Value::Object(object) if self.dialect == Dialect::Old && key.as_int() == Some(0) => {
                Ok(object.get_exactly("0").unwrap_or(container).clone())
            }
            Value::Object(object) => {
                let name = convert::to_string(key).ok_or_else(|| mismatch("a key", "a string", key, place))?;
                let name = name.as_str().unwrap_or_default();
                match (object.get_exactly(name), object.rest()) {
                    (Some(member), _) => Ok(member.clone()),
                    (None, Some(rest)) => unknown(&Value::Unknown(rest.clone())),
                    (None, None) if object.iter().any(|(own, _)| may_be_same(own, name)) => unknown(container),
                    (None, None) => {
                        self.spend(64 * object.iter().len(), place)?;
                        Err(missing_member(object, key, name, place).into())
                    }
                }
            }
            _ => {
                let label = format!("this is read from {}", convert::describe(container));
                Err(failure(format!("{} has no members", convert::type_name(container)), place, label))
            }
        }
    }
}
