//! Terraform: read the configuration, evaluate it, and rehearse the ARM templates that it deploys.

pub mod codes;
mod convert;
pub mod files;
pub mod syntax;
