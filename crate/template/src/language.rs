//! What the core needs of each language that a deployment can be written in.

use base::change::Change;
use base::diagnostic::{Diagnostic, Edit};
use base::outline::Outline;
use base::source::Span;
use base::tree::Node;

use crate::structure::TemplateFile;

pub trait Language {
    /// Whether a file is in this language, by its name or its content.
    fn recognises(&self, content: &Span) -> bool;

    /// Something comes back whatever was typed, unless the language is one whose templates come of running it.
    fn lower(&self, _content: &Span) -> Option<Lowered> {
        None
    }

    /// The edits that make a change in one of its files, and keep the formatting. None if it cannot be made safely.
    fn edit(&self, change: &Change) -> Option<Vec<Edit>>;

    /// The file as nested entries, however broken it is. Finding secrets and shrinking need no more.
    fn outline(&self, file: &Span) -> Outline;
}

pub struct Lowered {
    pub document: Document,
    /// The places of the values that a pipeline fills in.
    pub tokens: Vec<Span>,
}

pub enum Document {
    Template(TemplateFile),
    /// The object of values by name.
    Parameters(Node),
    /// Well-formed, and neither of those.
    Data(Node),
    Unreadable(Diagnostic),
}
