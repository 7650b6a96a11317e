//! The cluster's settings that bear on placement.

use crate::model::{Priority, Settings};

/// Each is given as its section, its name and its value.
pub fn read(given: &[[String; 3]]) -> Settings {
    let mut settings = Settings::default();
    for [section, name, value] in given {
        let value = value.trim();
        let priority = match value {
            "0" => Priority::Hard,
            "-1" => Priority::Off,
            _ => Priority::Soft,
        };
        let is_on = value.eq_ignore_ascii_case("true");
        let fraction =
            value.parse().ok().filter(|fraction: &f64| fraction.is_finite()).map(|fraction| (name.clone(), fraction));
        match (section.as_str(), name.as_str()) {
            ("NodeBufferPercentage", _) => settings.buffers.extend(fraction),
            ("NodeOverbookingPercentage", _) => settings.overbooking.extend(fraction),
            ("PlacementAndLoadBalancing", "FaultDomainConstraintPriority") => settings.fault_domains = priority,
            ("PlacementAndLoadBalancing", "UpgradeDomainConstraintPriority") => settings.upgrade_domains = priority,
            ("PlacementAndLoadBalancing", "QuorumBasedLogicAutoSwitch") => settings.switches_to_quorum_rule = is_on,
            ("PlacementAndLoadBalancing", "ValidatePlacementConstraint") => settings.validates_constraints = is_on,
            _ => {}
        }
    }
    settings
}
