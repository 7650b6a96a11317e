//! Diagnostic codes for Terraform.

use crate::diagnostic::Code;

/// A file is well-formed in no version of Terraform's language.
pub const TERRAFORM_SYNTAX: Code = "terraform-syntax";
