//! The azurerm provider's release, which decides the api-version that a template is deployed with.

pub mod releases;
mod selection;
mod version;

pub use selection::Chooser;
pub(crate) use selection::Selection;
pub use version::Version;
