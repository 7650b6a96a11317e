//! The evaluated arguments of a resource or a data source.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::value::{Text, Value, total_weight};

use crate::convert;
use crate::syntax::{Attribute, Block};

/// One instance's arguments, less those that are null.
pub struct Arguments<'a> {
    pub block: &'a Block,
    pub address: String,
    pub values: Vec<(&'a Attribute, Value)>,
    /// The first that failed. Its value is unknown.
    pub error: Option<Box<Diagnostic>>,
}

impl<'a> Arguments<'a> {
    pub fn find(&self, name: &str) -> Option<(&'a Attribute, &Value)> {
        let (attribute, value) = self.values.iter().find(|(attribute, _)| &*attribute.name.text == name)?;
        Some((attribute, value))
    }

    /// The value and its place.
    pub fn get(&self, name: &str) -> Option<(&Value, &'a Span)> {
        self.find(name).map(|(attribute, value)| (value, &attribute.value.span))
    }

    pub fn text(&self, name: &str) -> Option<Text> {
        convert::to_text(self.get(name)?.0)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(attribute, _)| &*attribute.name.text)
    }

    pub fn weight(&self) -> usize {
        total_weight(self.values.iter().map(|(_, value)| value))
    }

    pub fn resource_type(&self) -> &'a str {
        self.block.label(0)
    }

    pub fn is_managed(&self) -> bool {
        &*self.block.kind.text == "resource"
    }
}
