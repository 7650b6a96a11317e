//! Resources and data sources. An argument reads back as it was written; any other attribute is unknown.

use std::rc::Rc;

use base::source::Span;
use base::value::{Hole, Kind, Text, Value};
use template::scope::Scope;

use super::repetition::Member;
use super::{Run, Setting};
use crate::arguments::Arguments;
use crate::convert;
use crate::deployment::{self, Context, Resident, Sent};
use crate::evaluate::{EvalResult, Evaluator};
use crate::functions::read_file;
use crate::syntax::{Attribute, Block};

const META_ARGUMENTS: [&str; 6] = ["count", "for_each", "provider", "depends_on", "lifecycle", "connection"];

/// A deployment's JSON, which the provider stores in a spelling of its own.
const REWRITTEN: [&str; 5] = ["template_body", "template_content", "parameters_body", "parameters_content", "body"];

/// A provider may add to the objects in an argument, so only text, lists of it and tags are sure to read back.
fn reads_back(name: &str, value: &Value) -> bool {
    match value {
        // A write-only argument is not stored.
        _ if name.ends_with("_wo") || name == "sensitive_body" => false,
        Value::Array(items) => items.iter().all(convert::is_primitive),
        Value::Object(_) => matches!(name, "tags" | "triggers" | "keepers" | "parameters" | "vars" | "input"),
        _ => true,
    }
}

/// An instance may copy a text, and looks through a list; a map it only shares.
fn cost_of_keeping(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.len(),
        Value::Object(_) => 0,
        _ => value.measure().weight,
    }
}

impl Run<'_> {
    pub(super) fn resource(
        &self,
        block: &Block,
        node: usize,
        address: String,
        instance: usize,
        member: &Member,
    ) -> Value {
        let opening = deployment::may_send(block).then(|| self.open_account(block));
        let mut arguments = Arguments { block, address, values: Vec::new(), error: None };
        let is_own = |attribute: &&Attribute| !META_ARGUMENTS.contains(&&*attribute.name.text);
        for attribute in block.body.attributes.iter().filter(is_own) {
            let value = self.within(instance, member, &|scope| {
                let value = self.evaluator.argument(&attribute.value, scope)?;
                self.evaluator.spend(cost_of_keeping(&value), &attribute.value.span).map(|()| value)
            });
            let value = value.unwrap_or_else(|error| {
                arguments.error.get_or_insert_with(|| error.clone());
                self.evaluator.recover(*error, &attribute.value.span)
            });
            arguments.values.extend((!matches!(value, Value::Null)).then_some((attribute, value)));
        }
        let is_stopped = self.evaluator.state.budget.refusal().is_some();
        let sent = if is_stopped { None } else { self.send(&arguments, node) };
        if let Some(opening) = opening {
            self.close_account(&opening, sent.as_ref());
        }
        let rest = Rc::new(Hole::new(&arguments.address, Some(Kind::Object), ()));
        let kept = arguments.values.iter().filter(|(attribute, value)| reads_back(&attribute.name.text, value));
        let kept = kept.filter(|(attribute, _)| sent.is_none() || !REWRITTEN.contains(&&*attribute.name.text));
        let mut members: Vec<_> = kept.map(|(attribute, value)| (attribute.name.text.clone(), value.clone())).collect();
        match self.computed(&arguments) {
            Ok(computed) => members.extend(computed.map(|(name, value)| (name.into(), value))),
            Err(error) => self.evaluator.advise(*error),
        }
        match sent {
            Some(mut sent) => {
                members.extend(sent.outputs(&self.evaluator, block.label(0)).map(|(name, value)| (name.into(), value)));
                self.keep(&mut sent);
                self.found.borrow_mut().deployments.push(sent);
            }
            None => self.found.borrow_mut().residents.extend(Resident::of(&arguments)),
        }
        convert::object(members).with_rest(Some(rest)).into()
    }

    fn send(&self, arguments: &Arguments, node: usize) -> Option<Sent> {
        let Setting { arm, options, .. } = self.setting;
        let (evaluator, locations) = (&self.evaluator, &self.locations.borrow());
        deployment::send(&Context { evaluator, release: self.release, locations, arm, options }, arguments, node)
    }

    /// The one attribute, if any, that can be worked out from the arguments.
    fn computed(&self, arguments: &Arguments) -> EvalResult<Option<(&'static str, Value)>> {
        let evaluator = &self.evaluator;
        Ok(match arguments.resource_type() {
            "template_file" => {
                let Some((template, place)) = arguments.get("template") else { return Ok(None) };
                let variables = string_map(evaluator, arguments.get("vars"))?.unwrap_or_else(|| Value::object([]));
                Some(("rendered", evaluator.render_text(template, &variables, place)?))
            }
            "local_file" | "local_sensitive_file" if !arguments.is_managed() => arguments
                .get("filename")
                .and_then(|(path, place)| Some(("content", read_file(evaluator, &path.as_text()?, place)?))),
            "null_data_source" => string_map(evaluator, arguments.get("inputs"))?.map(|inputs| ("outputs", inputs)),
            "terraform_data" => arguments.get("input").map(|(input, _)| ("output", input.clone())),
            "azurerm_resource_group" | "azurestack_resource_group" => arguments.text("name").map(|name| {
                if let Some(location) = arguments.text("location").as_ref().and_then(Text::as_str) {
                    self.locations.borrow_mut().insert(name.key(), location.to_owned());
                }
                let subscription = Hole::new("subscription_id", Some(Kind::String), ()).into();
                ("id", Scope::Group { subscription, name }.id().into())
            }),
            _ => None,
        })
    }
}

/// As a provider keeps a map of strings, such as the variables of a `template_file`.
fn string_map(evaluator: &Evaluator, given: Option<(&Value, &Span)>) -> EvalResult<Option<Value>> {
    let Some((map @ Value::Object(object), place)) = given else {
        return Ok(given.map(|(unknown, _)| unknown.clone()));
    };
    evaluator.spend(64 * object.iter().len(), place)?;
    Ok(Some(map.map_members(&mut |_, value| convert::to_string(value).unwrap_or_else(|| "".into()))))
}
