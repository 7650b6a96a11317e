//! The core as its callers see it: files in, a report out.

mod any_input;
mod coverage;
mod dependencies;
mod explanations;
mod expressions;
mod fabric;
mod files;
mod fixes;
mod fixes_are_sound;
mod hazards;
mod help;
mod keys;
mod large_inputs;
mod lost_characters;
mod malformed;
mod nested;
mod newer_azure;
mod pasted_errors;
mod queries;
mod secrecy;
mod share;
mod snapshot;
mod support;
mod templates;
mod terraform;
mod unknowns;
