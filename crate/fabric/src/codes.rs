//! Diagnostic codes for Service Fabric.

use base::diagnostic::Code;

/// A service's constraint matches no node.
pub const NO_ELIGIBLE_NODE: Code = "no-eligible-node";
/// A constraint does not parse.
pub const CONSTRAINT_SYNTAX: Code = "constraint-syntax";
/// Service Fabric refuses to create the service.
pub const SERVICE_REJECTED: Code = "service-rejected";
/// Fewer replicas can be placed than the service asks for.
pub const REPLICAS_UNPLACED: Code = "replicas-unplaced";
/// Something that placement needs is not in the files.
pub const PLACEMENT_UNKNOWN: Code = "placement-unknown";
/// A value in a cluster's or a service's description cannot be used.
pub const INVALID_FABRIC_VALUE: Code = "invalid-fabric-value";
/// A manifest's parameter is used or given a value, but not declared.
pub const UNDECLARED_MANIFEST_PARAMETER: Code = "undeclared-manifest-parameter";
/// A constraint matches some nodes, but not those that it seems to mean.
pub const SUSPECT_CONSTRAINT: Code = "suspect-constraint";
/// A template gives a placement property as a bare `true` or `false`.
pub const UNQUOTED_PLACEMENT_PROPERTY: Code = "unquoted-placement-property";
/// An event takes away a majority of a partition's replicas.
pub const QUORUM_LOSS: Code = "quorum-loss";
/// After an event, replicas run where a rule forbids it.
pub const PLACEMENT_VIOLATION: Code = "placement-violation";
/// An event changes nothing: its target does not exist, or Service Fabric refuses the update.
pub const EVENT_WITHOUT_EFFECT: Code = "event-without-effect";
