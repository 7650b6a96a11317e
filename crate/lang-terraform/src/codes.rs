//! Diagnostic codes for Terraform. Each has a page in `crate/help/`.

use base::diagnostic::Code;

pub const TERRAFORM_SYNTAX: Code = "terraform-syntax";
pub const TERRAFORM_BLOCK: Code = "terraform-block";
pub const TERRAFORM_EXPRESSION: Code = "terraform-expression";
pub const TERRAFORM_UNDECLARED: Code = "terraform-undeclared";
pub const TERRAFORM_VARIABLE: Code = "terraform-variable";
pub const TERRAFORM_CYCLE: Code = "terraform-cycle";
pub const TERRAFORM_UNKNOWN_COUNT: Code = "terraform-unknown-count";
pub const TERRAFORM_FILE_MISSING: Code = "terraform-file-missing";
pub const TERRAFORM_FUNCTION_UNKNOWN: Code = "terraform-function-unknown";
pub const TERRAFORM_TEMPLATE_UNKNOWN: Code = "terraform-template-unknown";
pub const PROVIDER_STRICT_JSON: Code = "provider-strict-json";
pub const PROVIDER_PARAMETERS_FILE: Code = "provider-parameters-file";
pub const PROVIDER_LACKS_FEATURE: Code = "provider-lacks-feature";
pub const PROVIDER_VERSION_CONFLICT: Code = "provider-version-conflict";
pub const PROVIDER_PIN_LOOSE: Code = "provider-pin-loose";
pub const PROVIDER_NOT_PINNED: Code = "provider-not-pinned";
pub const COMPLETE_MODE_DELETES: Code = "complete-mode-deletes";

/// Whether an error is Terraform's or the provider's, rather than a template's or Azure's.
pub fn is_own(code: Code) -> bool {
    code.starts_with("terraform-") || code.starts_with("provider-")
}
