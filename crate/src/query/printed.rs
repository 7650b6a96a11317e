//! A value written out as JSON for reading, in runs that tell known from unknown, failed and secret.

use serde::Serialize;
use tsify::Tsify;

use crate::analysis::Analysis;
use crate::arm::model::Deployment;
use crate::sorting::Sorting;
use crate::syntax::json;
use crate::value::{Piece, SharedStr, Value};

/// A shorter secret is masked only where it is a whole string, since it would match inside any word.
const SHORTEST_EMBEDDED_SECRET: usize = 4;
const HEAVIEST_ON_ONE_LINE: usize = 140;
/// Each secret is looked for in each string.
const MOST_SECRETS: usize = 256;

#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Printed {
    pub runs: Vec<(Tint, String)>,
    /// Whether the end is left out.
    pub is_cut: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Tint {
    Plain,
    Key,
    Text,
    Literal,
    Unknown,
    Failed,
    /// The page masks these until asked not to.
    Secret,
}

impl Printed {
    pub fn into_text(self) -> String {
        self.runs.into_iter().map(|(_, text)| text).collect()
    }
}

/// Knows the values of the secure parameters and sensitive variables.
#[derive(Default)]
pub struct Printer {
    secrets: Vec<SharedStr>,
}

impl Printer {
    pub fn new(analysis: &Analysis) -> Printer {
        let mut printer = Printer::default();
        let variables = analysis.terraform.iter().flat_map(|configuration| &configuration.variables);
        variables.filter(|variable| variable.is_sensitive).for_each(|variable| printer.learn(&variable.value));
        analysis.deployments.iter().for_each(|deployment| printer.learn_from(deployment));
        printer
    }

    fn learn_from(&mut self, deployment: &Deployment) {
        let secure = super::root_of(deployment)
            .into_iter()
            .flat_map(super::form::declarations)
            .filter(|declared| declared.is_secure());
        secure.filter_map(|declared| deployment.parameters.get(declared.name())).for_each(|value| self.learn(value));
        let nested = deployment.resources.iter().filter_map(|resource| resource.nested.as_ref());
        nested.for_each(|nested| self.learn_from(nested));
    }

    fn learn(&mut self, value: &Value) {
        match value {
            _ if self.secrets.len() == MOST_SECRETS => {}
            Value::String(text) if !text.is_empty() && !self.secrets.contains(text) => self.secrets.push(text.clone()),
            Value::Array(items) => items.iter().for_each(|item| self.learn(item)),
            Value::Object(object) => object.iter().for_each(|(_, member)| self.learn(member)),
            _ => {}
        }
    }

    /// Stops after about `room` bytes.
    pub fn print(&self, value: &Value, room: usize) -> Printed {
        let mut page = Page { secrets: &self.secrets, printed: Printed::default(), room };
        page.printed.is_cut = page.value(value, 0).is_none();
        page.printed
    }
}

/// Each method gives None once there is no room left.
struct Page<'a> {
    secrets: &'a [SharedStr],
    printed: Printed,
    room: usize,
}

impl Page<'_> {
    fn write(&mut self, tint: Tint, text: &str) -> Option<()> {
        let fitting = (0..=self.room.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default();
        self.room -= fitting.len();
        match self.printed.runs.last_mut() {
            Some((last, run)) if *last == tint => run.push_str(fitting),
            _ => self.printed.runs.push((tint, fitting.to_owned())),
        }
        (fitting.len() == text.len()).then_some(())
    }

    fn value(&mut self, value: &Value, depth: usize) -> Option<()> {
        match value {
            Value::String(text) => self.text(&[Piece::Known((&**text).into())]),
            Value::Partial(text) => self.text(text.pieces()),
            Value::Unknown(hole) => self.hole(&hole.text),
            Value::Failed(reason) => self.write(Tint::Failed, &format!("failed: {}", reason.replace('`', ""))),
            Value::Array(items) if value.measure().depth == 1 && value.measure().weight <= HEAVIEST_ON_ONE_LINE => {
                self.line(items)
            }
            Value::Array(items) => self.members(("[", "]"), &mut items.iter().map(|item| (None, item)), depth),
            Value::Object(object) => {
                let rest = object.rest().map(|rest| Value::Unknown(rest.clone()));
                let known = object.iter().map(|(key, member)| (Some(&**key), member));
                self.members(("{", "}"), &mut known.chain(rest.iter().map(|rest| (Some("…"), rest))), depth)
            }
            _ => self.write(Tint::Literal, &value.to_string()),
        }
    }

    fn line(&mut self, items: &[Value]) -> Option<()> {
        self.write(Tint::Plain, "[")?;
        for (index, item) in items.iter().enumerate() {
            self.write(Tint::Plain, if index == 0 { "" } else { ", " })?;
            self.value(item, 0)?;
        }
        self.write(Tint::Plain, "]")
    }

    fn members(
        &mut self,
        (open, close): (&str, &str),
        members: &mut dyn Iterator<Item = (Option<&str>, &Value)>,
        depth: usize,
    ) -> Option<()> {
        self.write(Tint::Plain, open)?;
        let line_start = format!("\n{}", "  ".repeat(depth));
        let mut separator = "";
        for (key, member) in members {
            self.write(Tint::Plain, &format!("{separator}{line_start}  "))?;
            if let Some(key) = key {
                self.write(Tint::Key, &json::spell(key))?;
                self.write(Tint::Plain, ": ")?;
            }
            self.value(member, depth + 1)?;
            separator = ",";
        }
        self.write(Tint::Plain, if separator.is_empty() { "" } else { &line_start })?;
        self.write(Tint::Plain, close)
    }

    fn text(&mut self, pieces: &[Piece]) -> Option<()> {
        self.write(Tint::Text, "\"")?;
        for piece in pieces {
            match piece {
                Piece::Known(known) => self.masked(Tint::Text, known)?,
                Piece::Hole(hole) => self.hole(&hole.text)?,
            }
        }
        self.write(Tint::Text, "\"")
    }

    /// A hole's text quotes the known arguments of the call that made it.
    fn hole(&mut self, text: &str) -> Option<()> {
        self.masked(Tint::Unknown, &format!("{{{text}}}"))
    }

    fn masked(&mut self, tint: Tint, whole: &str) -> Option<()> {
        let escaped = |text: &str| {
            let spelled = json::spell(text);
            spelled[1..spelled.len() - 1].to_owned()
        };
        let sought =
            self.secrets.iter().filter(|secret| secret.len() >= SHORTEST_EMBEDDED_SECRET || ***secret == *whole);
        let mut found: Vec<_> = sought.flat_map(|secret| whole.match_indices(&**secret).take(self.room)).collect();
        found.order();
        let mut written = 0;
        for (start, secret) in found {
            let (start, end) = (start.max(written), (start + secret.len()).max(written));
            self.write(tint, &escaped(&whole[written..start]))?;
            self.write(Tint::Secret, &escaped(&whole[start..end]))?;
            written = end;
        }
        self.write(tint, &escaped(&whole[written..]))
    }
}
