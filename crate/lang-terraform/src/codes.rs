//! Diagnostic codes for Terraform.

use base::diagnostic::Code;

/// A file is well-formed in no version of Terraform's language.
pub const TERRAFORM_SYNTAX: Code = "terraform-syntax";
/// A block is declared twice, lacks an argument or has one that it cannot have.
pub const TERRAFORM_BLOCK: Code = "terraform-block";
/// An expression fails.
pub const TERRAFORM_EXPRESSION: Code = "terraform-expression";
/// A reference names nothing that the files declare.
pub const TERRAFORM_UNDECLARED: Code = "terraform-undeclared";
/// A variable has no value, or one that its type or its validation refuses.
pub const TERRAFORM_VARIABLE: Code = "terraform-variable";
/// Blocks depend on each other.
pub const TERRAFORM_CYCLE: Code = "terraform-cycle";
/// A `count` or a `for_each` hangs on what is known only after apply.
pub const TERRAFORM_UNKNOWN_COUNT: Code = "terraform-unknown-count";
/// A file or a local module is not in the workspace.
pub const TERRAFORM_FILE_MISSING: Code = "terraform-file-missing";
/// Rehearse does not compute a function, so its result is unknown.
pub const TERRAFORM_FUNCTION_UNKNOWN: Code = "terraform-function-unknown";
/// A deployment's template cannot be known from the files.
pub const TERRAFORM_TEMPLATE_UNKNOWN: Code = "terraform-template-unknown";
/// Azure would read this JSON, but the provider does not.
pub const PROVIDER_STRICT_JSON: Code = "provider-strict-json";
/// A whole parameters file stands where its inner object belongs.
pub const PROVIDER_PARAMETERS_FILE: Code = "provider-parameters-file";
/// The provider's release does not have a resource or an argument.
pub const PROVIDER_LACKS_FEATURE: Code = "provider-lacks-feature";
/// The constraints and the lock file select no release, or one that this language cannot be used with.
pub const PROVIDER_VERSION_CONFLICT: Code = "provider-version-conflict";
/// The constraints admit a release with which a deployment fails.
pub const PROVIDER_PIN_LOOSE: Code = "provider-pin-loose";
/// Nothing in the files chooses the provider's release.
pub const PROVIDER_NOT_PINNED: Code = "provider-not-pinned";
/// A deployment in Complete mode would delete what Terraform made.
pub const COMPLETE_MODE_DELETES: Code = "complete-mode-deletes";

/// Whether an error is Terraform's or the provider's, rather than a template's or Azure's.
pub fn is_own(code: Code) -> bool {
    code.starts_with("terraform-") || code.starts_with("provider-")
}
