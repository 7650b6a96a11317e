//! The core of Rehearse: what Azure will do with a set of files, why, and the fix.
//! It is pure and bounded; `docs/architecture.md` has the map.

pub mod codes;
pub mod diagnostic;
pub mod limits;
pub mod source;
pub mod syntax;
pub mod value;
pub mod wording;
pub mod workspace;
