//! What every other crate builds on: files and spans, values, the lowered tree, diagnostics and budgets.

pub mod budget;
pub mod change;
pub mod codes;
pub mod diagnostic;
pub mod graph;
pub mod limits;
pub mod lost_characters;
pub mod outline;
pub mod path;
pub mod pipeline_tokens;
pub mod sorting;
pub mod source;
pub mod syntax;
pub mod tree;
pub mod value;
pub mod wording;
pub mod workspace;
