//! What happens to a workspace before it is shared: its secrets are left out, and it may be shrunk.

mod secrets;
mod shrink;

pub use secrets::{Finding, Secrets, find_secrets};
pub use shrink::{Shrunk, shrink};
