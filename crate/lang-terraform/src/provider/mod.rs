//! The azurerm provider's release, which decides the api-version that a template is deployed with.

mod advice;
mod pin_edits;
pub mod releases;
mod selection;
mod survey;
mod version;

pub use advice::advise;
pub use selection::Selection;
pub use survey::Survey;
pub use version::Version;
