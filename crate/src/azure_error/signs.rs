//! The few words, or the code, by which each of Azure's errors is known, and the diagnostics that can explain it.

use super::PastedError;
use crate::arm::codes::*;
use crate::codes::JSON_SYNTAX;
use crate::diagnostic::Code;
use crate::fabric::codes::{NO_ELIGIBLE_NODE, REPLICAS_UNPLACED, SERVICE_REJECTED};
use crate::terraform::codes::*;

/// In each row the first diagnostic is the likeliest cause.
type Signs = [(&'static str, &'static [Code])];

const EXPRESSION_FAULTS: &[Code] =
    &[INVALID_ARGUMENT, TYPE_MISMATCH, UNKNOWN_NAME, LATE_EXPRESSION_ERROR, TEMPLATE_FAILS];
const UNKNOWN_NAMES: &[Code] = &[UNKNOWN_NAME, LATE_EXPRESSION_ERROR];

const PHRASES: &Signs = &[
    ("Circular dependency detected", &[DEPENDENCY_CYCLE]),
    ("cannot reference itself", &[SELF_DEPENDENCY]),
    ("is not defined in the template", &[DEPENDENCY_NOT_FOUND]),
    ("could not find template resource", &[DEPENDENCY_NOT_FOUND]),
    ("' is malformed", &[MALFORMED_RESOURCE_ID, LATE_EXPRESSION_ERROR]),
    ("' is ambiguous", &[AMBIGUOUS_REFERENCE]),
    ("requires an API version", &[REFERENCE_NEEDS_API_VERSION]),
    ("defined multiple times", &[DUPLICATE_RESOURCE]),
    ("incorrect segment lengths", &[SEGMENT_COUNT]),
    ("doesn't depend on parent", &[INLINE_CHILD_WITHOUT_PARENT]),
    ("nested deployment has api-version", &[NESTED_API_VERSION_TOO_NEW]),
    ("used to deploy the template", &[API_VERSION_TOO_OLD, INVALID_COPY_COUNT]),
    ("with api-version older than", &[API_VERSION_TOO_OLD]),
    ("requires a minimum API version", &[API_VERSION_TOO_OLD]),
    ("'ApiVersion' property is invalid", &[INVALID_NESTED_DEPLOYMENT]),
    ("'location' property must be specified for", &[INVALID_NESTED_DEPLOYMENT]),
    ("provided value for the template parameter", &[INVALID_PARAMETER_VALUE]),
    ("is not part of the allowed value", &[INVALID_PARAMETER_VALUE]),
    ("Template parameter JToken type is not valid", &[INVALID_PARAMETER_VALUE]),
    ("' is not provided", &[MISSING_PARAMETER]),
    ("do not correspond to any parameters", &[UNDECLARED_PARAMETER]),
    ("cycles back to itself", &[VARIABLE_CYCLE]),
    ("references itself in its own definition", &[VARIABLE_CYCLE]),
    ("limit exceeded. Limit:", &[TEMPLATE_LIMIT]),
    ("invalid copy count", &[INVALID_COPY_COUNT]),
    ("is not expected at this location", &[FUNCTION_NOT_ALLOWED_HERE, LATE_EXPRESSION_ERROR]),
    ("Unable to parse language expression", &[EXPRESSION_SYNTAX]),
    ("The template parameter '", UNKNOWN_NAMES),
    ("language expression property '", UNKNOWN_NAMES),
    ("doesn't exist in the resource", UNKNOWN_NAMES),
    ("The template function '", &[UNKNOWN_FUNCTION, LATE_EXPRESSION_ERROR]),
    ("Evaluation result of language expression", &[TYPE_MISMATCH, LATE_EXPRESSION_ERROR]),
    ("Resource copy count must be an integer", &[TYPE_MISMATCH]),
    ("Could not find member '", &[TEMPLATE_STRUCTURE, PARAMETER_FILE_STRUCTURE]),
    ("Required property '", &[TEMPLATE_STRUCTURE]),
    ("Error converting value", &[TEMPLATE_STRUCTURE, PARAMETER_FILE_STRUCTURE]),
    ("template language function '", EXPRESSION_FAULTS),
    ("Unable to evaluate template language function", EXPRESSION_FAULTS),
    ("Unable to process template language expressions", &[LATE_EXPRESSION_ERROR]),
    ("Unable to evaluate template outputs", &[LATE_EXPRESSION_ERROR]),
    ("Parent resource '", &[MISSING_PARENT_DEPENDENCY]),
    (
        "referenced by resource /subscriptions",
        &[MISSING_REFERENCE_DEPENDENCY, UNDECLARED_SUB_RESOURCE, REFERENCE_TO_SKIPPED_RESOURCE],
    ),
    ("is not a valid storage account name", &[INVALID_RESOURCE_NAME]),
    ("Windows computer name", &[INVALID_COMPUTER_NAME]),
    ("not valid in virtual network", &[SUBNET_OUTSIDE_ADDRESS_SPACE, SUBNET_OVERLAP]),
    ("an unexpected character was encountered", &[JSON_SYNTAX]),
    (
        "could not be deserialized",
        &[JSON_SYNTAX, TEMPLATE_STRUCTURE, PARAMETER_FILE_STRUCTURE, PROVIDER_PARAMETERS_FILE],
    ),
    ("Error: Cycle:", &[TERRAFORM_CYCLE]),
    ("* Cycle:", &[TERRAFORM_CYCLE]),
    ("Self-referential block", &[TERRAFORM_CYCLE]),
    ("Error: Reference to undeclared", &[TERRAFORM_UNDECLARED]),
    ("Error: Invalid count argument", &[TERRAFORM_UNKNOWN_COUNT]),
    ("Error: Invalid for_each argument", &[TERRAFORM_UNKNOWN_COUNT]),
    ("does not support resource type", &[PROVIDER_LACKS_FEATURE]),
    ("contains an invalid JSON", &[PROVIDER_STRICT_JSON]),
    ("below target replica or instance count", &[NO_ELIGIBLE_NODE, REPLICAS_UNPLACED]),
];

/// These fit any fault that validation finds.
const GENERAL_PHRASES: [&str; 2] =
    ["Deployment template validation failed", "Deployment template language expression evaluation failed"];

const CODES: &Signs = &[
    ("ParentResourceNotFound", &[MISSING_PARENT_DEPENDENCY]),
    (
        "InvalidResourceReference",
        &[MISSING_REFERENCE_DEPENDENCY, UNDECLARED_SUB_RESOURCE, REFERENCE_TO_SKIPPED_RESOURCE],
    ),
    ("ResourceGroupNotFound", &[MISSING_GROUP_DEPENDENCY]),
    ("AnotherOperationInProgress", &[CONCURRENT_CHILD_WRITES]),
    ("ConcurrentFederatedIdentityCredentialsWritesForSingleManagedIdentity", &[CONCURRENT_CHILD_WRITES]),
    ("RequestConflict", &[CONCURRENT_CHILD_WRITES]),
    ("DeploymentActive", &[DUPLICATE_DEPLOYMENT_NAME]),
    ("AccountNameInvalid", &[INVALID_RESOURCE_NAME]),
    ("VaultNameNotValid", &[INVALID_RESOURCE_NAME]),
    ("InvalidResourceName", &[INVALID_RESOURCE_NAME]),
    ("InvalidRoleAssignmentId", &[ROLE_ASSIGNMENT_NAME_NOT_GUID]),
    ("NetcfgSubnetRangeOutsideVnet", &[SUBNET_OUTSIDE_ADDRESS_SPACE]),
    ("NetcfgSubnetRangesOverlap", &[SUBNET_OVERLAP]),
    ("NetcfgInvalidSubnet", &[SUBNET_OUTSIDE_ADDRESS_SPACE, SUBNET_OVERLAP]),
    ("PrivateIPAddressNotInSubnet", &[STATIC_IP_OUTSIDE_SUBNET]),
    ("PrivateIPAddressInReservedRange", &[STATIC_IP_OUTSIDE_SUBNET]),
    ("SecurityRuleConflict", &[SECURITY_RULE_CONFLICT]),
    ("InvalidNestedDeploymentMode", &[INVALID_NESTED_DEPLOYMENT]),
    ("InvalidDeploymentParameterType", &[PARAMETER_FILE_STRUCTURE]),
    ("ConstraintKeyUndefined", &[SERVICE_REJECTED]),
    ("InsufficientClusterCapacity", &[SERVICE_REJECTED]),
    ("ResourceNotFound", &[MISSING_REFERENCE_DEPENDENCY, MISSING_PARENT_DEPENDENCY]),
    ("NotFound", &[MISSING_REFERENCE_DEPENDENCY, MISSING_PARENT_DEPENDENCY]),
    ("InvalidDeployment", &[INVALID_NESTED_DEPLOYMENT, API_VERSION_TOO_OLD]),
];

/// Codes that only say that there is another error inside.
const WRAPPERS: [&str; 4] =
    ["DeploymentFailed", "InvalidTemplateDeployment", "ResourceDeploymentFailure", "PreflightValidationCheckFailed"];
const WRAPPER_PHRASES: [&str; 2] = ["according to the validation procedure", "resource deployment operation failed"];
/// These wrap another error if there is one.
const STATUSES: [&str; 2] = ["Conflict", "BadRequest"];

/// A short phrase may stand in anyone's notes, so it counts only where more suggests an error.
pub fn has_phrase(error: &PastedError, is_suggestive: bool) -> bool {
    let mut phrases = PHRASES.iter().map(|(phrase, _)| phrase).chain(&GENERAL_PHRASES).chain(&WRAPPER_PHRASES);
    phrases.any(|phrase| (is_suggestive || phrase.len() > 24) && error.says(phrase))
}

pub fn has_known_code(error: &PastedError) -> bool {
    CODES.iter().any(|(code, _)| code.len() > "NotFound".len() && has_code(error, code))
}

pub fn is_of_validation(error: &PastedError) -> bool {
    GENERAL_PHRASES.iter().any(|phrase| error.says(phrase))
}

/// The likeliest first.
pub fn causes(error: &PastedError) -> Vec<Code> {
    let by_phrase = PHRASES.iter().filter(|(phrase, _)| error.says(phrase));
    let by_code = CODES.iter().filter(|(code, _)| has_code(error, code));
    let is_not_found = error.says("' is not found").then_some(UNKNOWN_NAMES);
    by_phrase.chain(by_code).map(|&(_, causes)| causes).chain(is_not_found).flatten().copied().collect()
}

/// The innermost code that says more than that something failed.
pub fn telling_code(error: &PastedError) -> Option<&str> {
    let known = CODES.iter().map(|&(code, _)| code).find(|code| has_code(error, code));
    known.or(error
        .codes
        .iter()
        .map(String::as_str)
        .filter(|code| !WRAPPERS.contains(code))
        .min_by_key(|code| STATUSES.contains(code)))
}

fn has_code(error: &PastedError, code: &str) -> bool {
    error.codes.contains(code) || error.words.iter().any(|word| word.rsplit(['=', ':']).next() == Some(code))
}
