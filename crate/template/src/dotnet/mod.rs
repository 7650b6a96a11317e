//! The parts of .NET's behaviour that show through the template functions.

pub mod dates;
pub mod json;
pub mod numbers;
pub mod reader;
pub mod strings;
pub mod uri;
