//! Calls that serve sharing.
