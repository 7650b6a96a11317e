//! From text to trees that remember where each part came from.

pub mod json;
mod node;

pub use node::{Content, Member, Node};
