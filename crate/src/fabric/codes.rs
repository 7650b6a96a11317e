//! Diagnostic codes for Service Fabric.

use crate::diagnostic::Code;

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
