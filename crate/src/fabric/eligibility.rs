//! Which nodes a service may run on, by its constraint and its policies.

use super::constraint::{Constraint, Lookup, ParseError, Verdict};
use super::model::{Cluster, ClusterNode, Form, Service, Written};

pub const BUILT_IN_PROPERTIES: [&str; 5] = ["NodeType", "NodeName", "FaultDomain", "UpgradeDomain", "NodeTypeName"];

impl Cluster {
    pub fn property<'a>(&'a self, node: &'a ClusterNode, name: &str) -> Lookup<'a> {
        let node_type = &self.node_types[node.node_type];
        let written = |written: &'a Written| written.known().map_or(Lookup::Unknown, Lookup::Value);
        // The names and domains of modelled nodes are ours only where the files do not even give a count.
        let listed = |value: Option<&'a str>| match value {
            _ if node.is_assumed && node_type.count.is_none() => Lookup::Unknown,
            value => value.map_or(Lookup::Missing, Lookup::Value),
        };
        match (node_type.properties.get(name), name) {
            (Some(value), _) => written(value),
            (_, "NodeType") => written(&node_type.name),
            (_, "NodeTypeName") if node_type.has_type_name_property => written(&node_type.name),
            (_, "NodeName") if node_type.name.form == Form::Unknown => Lookup::Unknown,
            (_, "NodeName") => listed(Some(&node.name)),
            (_, "FaultDomain") => listed(node.fault_domain.as_deref()),
            (_, "UpgradeDomain") => listed(node.upgrade_domain.as_deref()),
            _ if self.is_incomplete => Lookup::Unknown,
            _ => Lookup::Missing,
        }
    }

    pub fn verdict(&self, constraint: &Constraint, node: &ClusterNode, is_primary: bool) -> Verdict {
        constraint.evaluate(&|name| self.property(node, name), is_primary)
    }

    /// Whether any node has the property; one that is down counts.
    pub fn knows_property(&self, name: &str) -> bool {
        self.nodes.iter().any(|node| !matches!(self.property(node, name), Lookup::Missing))
    }

    /// Creation tries the constraint on a pretend node that has every known property, each with the value 0.
    pub fn accepts(&self, constraint: &Constraint) -> bool {
        let pretend = |name: &str| if self.knows_property(name) { Lookup::Value("0") } else { Lookup::Missing };
        !self.settings.validates_constraints || constraint.evaluate(&pretend, false) != Verdict::Error
    }
}

/// `text` with the service's policies appended. The text is not bracketed first, so after `a || b` they restrict only `b`.
pub fn with_policies(text: &str, service: &Service) -> Result<Constraint, ParseError> {
    const POLICIES: [(&str, &str, &str); 5] = [
        ("InvalidDomain", "FaultDomain !^ ", " && "),
        ("RequiredDomain", "FaultDomain ^ ", " || "),
        ("PreferredPrimaryDomain", "FaultDomain ^P ", " || "),
        ("RequiredDomainDistribution", "FDPolicy ~ Nonpacking", " && "),
        ("NonPartiallyPlace", "PlacePolicy ~ NonPartially", " && "),
    ];
    let mut parts = Vec::from_iter((!text.is_empty()).then(|| text.to_owned()));
    for (kind, clause, joiner) in POLICIES {
        let of_kind = service.rules.policies.iter().filter(|policy| policy.kind.trim_end_matches("Service") == kind);
        let clauses: Vec<String> = of_kind
            .map(|policy| format!("{clause}{}", if clause.ends_with(' ') { &policy.domain } else { "" }))
            .collect();
        parts.extend((!clauses.is_empty()).then(|| format!("({})", clauses.join(joiner))));
    }
    Constraint::parse(&parts.join(" && "))
}
