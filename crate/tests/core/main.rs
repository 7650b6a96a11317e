//! The core as its callers see it: files in, a report out.
#![cfg(not(target_arch = "wasm32"))]

mod any_input;
mod dependencies;
mod expressions;
mod fabric;
mod files;
mod fixes;
mod nested;
mod queries;
mod share;
mod support;
mod templates;
mod terraform;
mod unknowns;
