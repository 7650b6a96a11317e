//! Diagnostic codes for Service Fabric. Each has a page in `crate/help/`.

use base::diagnostic::Code;

pub const NO_ELIGIBLE_NODE: Code = "no-eligible-node";
pub const CONSTRAINT_SYNTAX: Code = "constraint-syntax";
pub const SERVICE_REJECTED: Code = "service-rejected";
pub const REPLICAS_UNPLACED: Code = "replicas-unplaced";
pub const PLACEMENT_UNKNOWN: Code = "placement-unknown";
pub const INVALID_FABRIC_VALUE: Code = "invalid-fabric-value";
pub const UNDECLARED_MANIFEST_PARAMETER: Code = "undeclared-manifest-parameter";
pub const SUSPECT_CONSTRAINT: Code = "suspect-constraint";
pub const UNQUOTED_PLACEMENT_PROPERTY: Code = "unquoted-placement-property";
pub const QUORUM_LOSS: Code = "quorum-loss";
pub const PLACEMENT_VIOLATION: Code = "placement-violation";
pub const EVENT_WITHOUT_EFFECT: Code = "event-without-effect";
