//! A text that somebody wrote, with its place, so that a diagnostic can point at it and a fix can change it.

use std::ops::Range;

use base::diagnostic::{Edit, Fix};
use base::lost_characters::has_lost;
use base::pipeline_tokens;
use base::source::Span;
use base::syntax::{json, xml};
use base::wording::quoted;

#[derive(Clone)]
pub struct Written {
    pub text: String,
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Xml,
    JsonString,
    /// A JSON `true` or `false`, which reaches the nodes as `True` or `False`.
    JsonBoolean,
    /// It stands in the options' event of this number; the span is only the nearest place.
    Event(usize),
    Computed,
    /// The text is only how the unknown reads.
    Unknown,
}

impl Form {
    /// Of text in XML.
    pub fn of_xml(text: &str) -> Form {
        if has_lost(text) || pipeline_tokens::are_in(text) { Form::Unknown } else { Form::Xml }
    }
}

impl Written {
    pub fn computed(text: &str, span: &Span) -> Written {
        Written { text: text.to_owned(), span: span.clone(), form: Form::Computed }
    }

    pub fn known(&self) -> Option<&str> {
        (self.form != Form::Unknown).then_some(&self.text)
    }

    /// The place of a part of the text, or the nearest to it.
    pub fn place_of(&self, part: Range<usize>) -> Span {
        self.span_of(part).unwrap_or_else(|| self.span.clone())
    }

    /// The fix that makes it read `new`, if [`Written::edit_to`] can.
    pub fn change_to(&self, new: &str) -> Option<Fix> {
        Some(Fix::new(format!("Write {}", quoted(new)), vec![self.edit_to(new)?]))
    }

    /// The smallest edit that turns this text into `new`. None unless the text stands in a file as it is.
    pub fn edit_to(&self, new: &str) -> Option<Edit> {
        let old = &self.text;
        let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
            pairs.take_while(|(old, new)| old == new).map(|(same, _)| same.len_utf8()).sum()
        };
        let start = shared(&mut old.chars().zip(new.chars()));
        let end = shared(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
        let changed = &new[start..new.len() - end];
        let spelled = json::spell(changed);
        let text = if self.form == Form::Xml { xml::escape(changed) } else { spelled[1..spelled.len() - 1].to_owned() };
        Some(Edit { span: self.span_of(start..old.len() - end)?, text })
    }

    fn span_of(&self, part: Range<usize>) -> Option<Span> {
        match self.form {
            Form::Xml => xml::span_within(&self.span, &self.text, part),
            Form::JsonString => Some(json::StringMap::new(&self.span).locate(part)),
            _ => None,
        }
    }
}
