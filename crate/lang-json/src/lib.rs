//! ARM templates and parameter files in JSON.

mod brackets;
mod documents;
mod edits;
mod lowering;
mod spelling;

use base::change::Change;
use base::diagnostic::Edit;
use base::outline::Outline;
use base::source::Span;
use base::syntax::json;
use template::language::{Language, Lowered};

pub use self::brackets::advise_brackets;
pub use self::documents::{is_resource, schema};
pub use self::lowering::lower_string;

pub struct Json;

impl Language for Json {
    fn recognises(&self, content: &Span) -> bool {
        let text = json::code_of(content);
        let is_conflict =
            text.starts_with(json::MERGE_MARKER) && !content.file_name().to_ascii_lowercase().ends_with(".xml");
        is_conflict || text.starts_with(['{', '[', '"', '\'', ',', '/', '“', '”'])
    }

    fn lower(&self, content: &Span) -> Option<Lowered> {
        // A piece that was cut out of a list may start with its comma.
        let comma = json::first_token(content).filter(|&at| content.text()[at..].starts_with(','));
        Some(lowering::lower(documents::read(&content.slice(comma.map_or(0, |at| at + 1)..usize::MAX)), content))
    }

    fn edit(&self, change: &Change) -> Option<Vec<Edit>> {
        edits::write(change)
    }

    fn outline(&self, file: &Span) -> Outline {
        Outline::of_json(file)
    }
}
