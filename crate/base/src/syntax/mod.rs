//! From text to trees that remember where each part came from.

pub mod edits;
pub mod json;
mod members;
mod node;
pub mod spaces;
pub mod xml;

pub use members::{Member, Members};
pub use node::{Content, Node};
