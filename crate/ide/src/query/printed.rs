//! A value written out as JSON for reading, in runs that tell known from unknown, failed and secret.

use std::ops::Range;

use base::syntax::json;
use base::value::{Piece, Text, Value};
use secrets::Masking;
use serde::Serialize;
use tsify::Tsify;

const HEAVIEST_ON_ONE_LINE: usize = 140;
/// Indenting further would multiply the size of a deep value.
const DEEPEST_INDENT: usize = 20;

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

/// Stops after about `room` bytes.
pub fn print(value: &Value, masking: &Masking, room: usize) -> Printed {
    let mut page = Page { masking, printed: Printed::default(), room };
    page.printed.is_cut = page.value(value, 0).is_none();
    page.printed
}

/// Each method gives None once there is no room left.
struct Page<'a> {
    masking: &'a Masking,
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
            Value::String(text) => self.text(Tint::Text, &text.into()),
            Value::Partial(text) => self.text(Tint::Text, text),
            Value::Unknown(hole) => self.hole(&hole.text),
            Value::Failed(reason) => {
                self.write(Tint::Failed, &format!("failed: {}", self.masking.message(reason).replace('`', "")))
            }
            Value::Array(items) if value.measure().depth == 1 && value.measure().weight <= HEAVIEST_ON_ONE_LINE => {
                self.line(items)
            }
            Value::Array(items) => self.members(("[", "]"), &mut items.iter().map(|item| (None, item)), depth),
            Value::Object(object) => {
                let rest = object.rest().map(|rest| Value::Unknown(rest.clone()));
                let known = object.iter().map(|(key, member)| (Some(Text::from(key)), member));
                self.members(("{", "}"), &mut known.chain(rest.iter().map(|rest| (Some("…".into()), rest))), depth)
            }
            _ => {
                let text = value.spelled_number().unwrap_or_else(|| value.to_string());
                self.write(if value.has_secret() { Tint::Secret } else { Tint::Literal }, &text)
            }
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
        members: &mut dyn Iterator<Item = (Option<Text>, &Value)>,
        depth: usize,
    ) -> Option<()> {
        self.write(Tint::Plain, open)?;
        let line_start = format!("\n{}", "  ".repeat(depth.min(DEEPEST_INDENT)));
        let mut separator = "";
        for (key, member) in members {
            self.write(Tint::Plain, &format!("{separator}{line_start}  "))?;
            if let Some(key) = key {
                self.text(Tint::Key, &key)?;
                self.write(Tint::Plain, ": ")?;
            }
            self.value(member, depth + 1)?;
            separator = ",";
        }
        self.write(Tint::Plain, if separator.is_empty() { "" } else { &line_start })?;
        self.write(Tint::Plain, close)
    }

    fn text(&mut self, tint: Tint, text: &Text) -> Option<()> {
        self.write(tint, "\"")?;
        for piece in text.pieces() {
            match piece {
                Piece::Known(known) => self.masked(if text.is_secure() { Tint::Secret } else { tint }, known)?,
                Piece::Hole(hole) => self.hole(&hole.text)?,
            }
        }
        self.write(tint, "\"")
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
        let mut written = 0;
        for Range { start, end } in self.masking.copies_in_value(whole) {
            self.write(tint, &escaped(&whole[written..start]))?;
            self.write(Tint::Secret, &escaped(&whole[start..end]))?;
            written = end;
        }
        self.write(tint, &escaped(&whole[written..]))
    }
}
