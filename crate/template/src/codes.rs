//! Diagnostic codes for ARM templates.

use base::diagnostic::Code;

/// A member is missing, unknown or of the wrong form.
pub const TEMPLATE_STRUCTURE: Code = "template-structure";
/// One of Azure's limits on a template is passed.
pub const TEMPLATE_LIMIT: Code = "template-limit";
/// The deploy api-version is older than a feature that the template uses.
pub const API_VERSION_TOO_OLD: Code = "api-version-too-old";
/// A nested deployment's api-version is too new for the deploy api-version.
pub const NESTED_API_VERSION_TOO_NEW: Code = "nested-api-version-too-new";
/// A nested deployment is not a valid request.
pub const INVALID_NESTED_DEPLOYMENT: Code = "invalid-nested-deployment";
/// A linked template is not among the files.
pub const LINKED_TEMPLATE_MISSING: Code = "linked-template-missing";
/// Templates link each other in a circle.
pub(crate) const LINKED_TEMPLATE_CYCLE: Code = "linked-template-cycle";

/// A parameter has no value.
pub const MISSING_PARAMETER: Code = "missing-parameter";
/// A value is supplied for a parameter that the template does not declare.
pub const UNDECLARED_PARAMETER: Code = "undeclared-parameter";
/// A parameter's value breaks its type or its constraints.
pub const INVALID_PARAMETER_VALUE: Code = "invalid-parameter-value";
/// An entry of a parameter file has the wrong form.
pub const PARAMETER_FILE_STRUCTURE: Code = "parameter-file-structure";
/// A variable or a default needs its own value.
pub const VARIABLE_CYCLE: Code = "variable-cycle";

/// An expression does not parse.
pub const EXPRESSION_SYNTAX: Code = "expression-syntax";
/// No function has this name.
pub const UNKNOWN_FUNCTION: Code = "unknown-function";
/// No parameter, variable, loop or member has this name.
pub const UNKNOWN_NAME: Code = "unknown-name";
/// A function is given too few arguments, too many, or a value that it cannot use.
pub const INVALID_ARGUMENT: Code = "invalid-argument";
/// A value is not of the type that its place needs.
pub const TYPE_MISMATCH: Code = "type-mismatch";
/// The function exists, but not in this part of a template.
pub const FUNCTION_NOT_ALLOWED_HERE: Code = "function-not-allowed-here";
/// The template calls `fail()`.
pub const TEMPLATE_FAILS: Code = "template-fails";
/// An expression passes validation and fails during the deployment.
pub const LATE_EXPRESSION_ERROR: Code = "late-expression-error";
/// An expression fails with the assumed resource group or subscription, and may work with the real one.
pub const FAILS_WITH_ASSUMED_CONTEXT: Code = "fails-with-assumed-context";

/// A loop's count is negative or too large.
pub const INVALID_COPY_COUNT: Code = "invalid-copy-count";
/// A resource's name and type have different numbers of segments.
pub const SEGMENT_COUNT: Code = "segment-count";
/// Two resources have the same id.
pub const DUPLICATE_RESOURCE: Code = "duplicate-resource";

/// Resources depend on each other.
pub const DEPENDENCY_CYCLE: Code = "dependency-cycle";
/// Loops of no members depend on each other, which Azure's engine cannot resolve.
pub(crate) const EMPTY_LOOP_CYCLE: Code = "empty-loop-cycle";
/// A resource depends on itself.
pub const SELF_DEPENDENCY: Code = "self-dependency";
/// What a resource depends on or reads is not in the template.
pub const DEPENDENCY_NOT_FOUND: Code = "dependency-not-found";
/// A dependency hangs on an unknown value.
pub(crate) const DEPENDENCY_UNKNOWN: Code = "dependency-unknown";
/// Text with a slash is not a resource id.
pub const MALFORMED_RESOURCE_ID: Code = "malformed-resource-id";
/// `reference()` or `list*()` matches several resources.
pub const AMBIGUOUS_REFERENCE: Code = "ambiguous-reference";
/// `reference()` to a resource that is not deployed here has no api-version.
pub const REFERENCE_NEEDS_API_VERSION: Code = "reference-needs-api-version";
/// A resource written inside another does not depend on it.
pub const INLINE_CHILD_WITHOUT_PARENT: Code = "inline-child-without-parent";

/// A bare `dependsOn` name matches several resources, and each becomes a dependency.
pub(crate) const AMBIGUOUS_DEPENDENCY: Code = "ambiguous-dependency";
