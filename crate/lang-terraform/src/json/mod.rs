//! JSON as Terraform and its providers write and read it: strictly, and here with holes.

mod document;
mod encoding;
mod strictness;

pub use document::{Document, is_unknown};
pub use encoding::{decoded, encoded};
