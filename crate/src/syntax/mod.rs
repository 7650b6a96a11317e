//! From text to trees that remember where each part came from.

pub mod edits;
pub mod json;
mod node;
pub mod xml;

pub use node::{Content, Member, Node};
