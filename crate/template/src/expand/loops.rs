//! Resource loops.

use std::rc::Rc;

use base::change::Change;
use base::diagnostic::Fix;
use base::tree::Node;
use base::value::{Hole, Kind, Text, Value};

use super::{Expander, blank};
use crate::dotnet::reader;
use crate::evaluate::unknown_index;
use crate::frame::Frame;
use crate::model::{Loop, LoopMember, Resource};
use crate::stages::Stage;
use crate::structure::{Declaration, MOST_RESOURCES, structure};

impl Expander<'_> {
    /// Gives the stand-in if the loop has no members.
    pub(super) fn add_loop(&mut self, declaration: &Declaration) -> Option<Resource> {
        let of = Rc::new(self.read_loop(declaration)?);
        let indexes = match of.count {
            Value::Int(count, _) => (0..count).map(Value::from).collect(),
            _ => vec![unknown_index(&of.count)],
        };
        for index in &indexes {
            let symbol = declaration.symbol.as_deref().map(|symbol| {
                let number = match index {
                    Value::Unknown(hole) => hole.clone().into(),
                    known => Text::from(known.to_string().as_str()),
                };
                Text::join([&symbol.into(), &"[".into(), &number, &"]".into()], "")
            });
            self.add(&declaration.node, symbol, Some(LoopMember { of: of.clone(), index: index.clone() }), None);
        }
        let resource_type = declaration.node.get("type").and_then(Node::as_str).unwrap_or_default();
        indexes.is_empty().then(|| Resource {
            condition: Some(false),
            member: Some(LoopMember { of: of.clone(), index: 0_i64.into() }),
            ..blank(&declaration.node, self.place.clone(), resource_type.to_owned(), of.name.clone())
        })
    }

    fn read_loop(&self, declaration: &Declaration) -> Option<Loop> {
        let copy = declaration.node.get("copy")?;
        let (evaluator, frame) = (self.evaluator, Frame::new(copy, Stage::Loops));
        let member =
            |key: &str, kind: Kind| evaluator.typed(copy.get(key)?, kind, &format_args!("a loop's `{key}`"), frame);
        // A count that has failed is treated as unknown, so that the resource is still drawn.
        let count = copy.get("count").and_then(|count| evaluator.count(count, frame));
        let count = count.unwrap_or_else(|| Hole::new("count", Some(Kind::Int), &copy.span).into());
        let mode = member("mode", Kind::String).filter(|mode| mode.as_str() != Some(""));
        let mode =
            mode.and_then(|mode| reader::word(&mode, &["parallel", "serial"]).map(Text::from).or(mode.as_text()));
        let mode = mode.unwrap_or_else(|| "parallel".into());
        let batch_size = member("batchSize", Kind::Int);
        let error =
            |message: &str, key: &str, label: &str| structure(message, &copy.get(key).unwrap_or(copy).opening(), label);
        let set_mode = |mode: &str| {
            let is_literal = copy.get("mode").is_none_or(|written| !written.is_expression());
            is_literal.then(|| Fix::making(format!("Make the loop `{mode}`"), Change::set_member(copy, "mode", mode)))
        };
        let error = match batch_size {
            _ if mode.is_known() && !mode.is("serial") && !mode.is("parallel") => Some(
                error("a loop's `mode` is `serial` or `parallel`", "mode", "this is neither")
                    .with_fixes(set_mode("serial"))
                    .with_fixes(set_mode("parallel").filter(|_| batch_size.is_none())),
            ),
            Some(_) if mode.is("parallel") => Some(
                error("only a serial loop has a `batchSize`", "batchSize", "this loop is parallel")
                    .with_fixes(set_mode("serial"))
                    .with_fixes([Fix::making("Remove `batchSize`", Change::remove_member(copy, "batchSize"))]),
            ),
            Some(Value::Int(..0, _)) => {
                Some(error("a loop's `batchSize` cannot be negative", "batchSize", "write 1 or more"))
            }
            _ => None,
        };
        error.into_iter().for_each(|error| evaluator.job.report(error, frame));
        let batch_size = batch_size.map_or(Some(1), |size| size.as_int()).filter(|&size| size > 0 && mode.is("serial"));
        let name = copy.get("name").and_then(|name| evaluator.checked_loop_name(name, frame)?.as_text());
        Some(Loop {
            name: name.unwrap_or_default(),
            symbol: declaration.symbol.clone(),
            count,
            batch_size: batch_size.map(|size| size.min(MOST_RESOURCES as i64) as usize),
            span: copy.get("mode").unwrap_or(copy).opening(),
        })
    }
}
