//! Diagnostic codes for ARM templates. The help pages describe each.

use base::diagnostic::Code;

pub const TEMPLATE_STRUCTURE: Code = "template-structure";
pub const TEMPLATE_LIMIT: Code = "template-limit";
pub const API_VERSION_TOO_OLD: Code = "api-version-too-old";
pub const NESTED_API_VERSION_TOO_NEW: Code = "nested-api-version-too-new";
pub const INVALID_NESTED_DEPLOYMENT: Code = "invalid-nested-deployment";
pub const LINKED_TEMPLATE_MISSING: Code = "linked-template-missing";
pub(crate) const LINKED_TEMPLATE_CYCLE: Code = "linked-template-cycle";

pub const MISSING_PARAMETER: Code = "missing-parameter";
pub const UNDECLARED_PARAMETER: Code = "undeclared-parameter";
pub const INVALID_PARAMETER_VALUE: Code = "invalid-parameter-value";
pub const PARAMETER_FILE_STRUCTURE: Code = "parameter-file-structure";
pub const VARIABLE_CYCLE: Code = "variable-cycle";

pub const EXPRESSION_SYNTAX: Code = "expression-syntax";
pub const UNKNOWN_FUNCTION: Code = "unknown-function";
pub const UNKNOWN_NAME: Code = "unknown-name";
pub const INVALID_ARGUMENT: Code = "invalid-argument";
pub const TYPE_MISMATCH: Code = "type-mismatch";
pub const FUNCTION_NOT_ALLOWED_HERE: Code = "function-not-allowed-here";
pub const TEMPLATE_FAILS: Code = "template-fails";
pub const LATE_EXPRESSION_ERROR: Code = "late-expression-error";
pub const FAILS_WITH_ASSUMED_CONTEXT: Code = "fails-with-assumed-context";

pub const INVALID_COPY_COUNT: Code = "invalid-copy-count";
pub const SEGMENT_COUNT: Code = "segment-count";
pub const DUPLICATE_RESOURCE: Code = "duplicate-resource";

pub const DEPENDENCY_CYCLE: Code = "dependency-cycle";
pub(crate) const EMPTY_LOOP_CYCLE: Code = "empty-loop-cycle";
pub const SELF_DEPENDENCY: Code = "self-dependency";
pub const DEPENDENCY_NOT_FOUND: Code = "dependency-not-found";
pub(crate) const DEPENDENCY_UNKNOWN: Code = "dependency-unknown";
pub const MALFORMED_RESOURCE_ID: Code = "malformed-resource-id";
pub const AMBIGUOUS_REFERENCE: Code = "ambiguous-reference";
pub const REFERENCE_NEEDS_API_VERSION: Code = "reference-needs-api-version";
pub const INLINE_CHILD_WITHOUT_PARENT: Code = "inline-child-without-parent";

pub(crate) const AMBIGUOUS_DEPENDENCY: Code = "ambiguous-dependency";
