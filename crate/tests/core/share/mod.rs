//! Secrets, shrinking and exports.
