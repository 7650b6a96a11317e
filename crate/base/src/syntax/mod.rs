//! Readers of the two data formats that several crates meet.

pub mod json;
pub mod spaces;
pub mod xml;
