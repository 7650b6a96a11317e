//! Which nodes a service may run on, by its constraint and its policies.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use crate::constraint::{Constraint, Lookup, ParseError, Verdict};
use crate::model::{Cluster, Form, Knowledge, Maker, Origin, PolicyKind, Service, Written};

pub const BUILT_IN_PROPERTIES: [&str; 5] = ["NodeType", "NodeTypeName", "NodeName", "FaultDomain", "UpgradeDomain"];

/// Of the declared properties, this many are offered for a name that is not known.
const MOST_NAMES: usize = 200;

/// Whether nodes of one type can differ in this property.
pub fn is_per_node(property: &str) -> bool {
    BUILT_IN_PROPERTIES[2..].contains(&property)
}

/// The nodes, up or down, that are sure to pass a constraint.
pub struct Matching {
    pub nodes: FixedBitSet,
    /// Whether others may pass too.
    pub is_in_doubt: bool,
}

impl Cluster {
    pub fn property(&self, node: usize, name: &str) -> Lookup<'_> {
        fn written(written: &Written) -> Lookup<'_> {
            written.known().map_or(Lookup::Unknown, Lookup::Value)
        }
        let node = &self.nodes[node];
        let node_type = &self.node_types[node.node_type];
        match (node_type.properties.get(name), name) {
            (Some(value), _) => written(value),
            (_, "NodeType") => written(&node_type.name),
            (_, "NodeTypeName") if node_type.maker != Maker::Manifest => written(&node_type.name),
            // The name and the domains of such a node are only ours.
            _ if node.origin == Origin::Guessed && is_per_node(name) => Lookup::Unknown,
            (_, "NodeName") if node_type.name.form == Form::Unknown => Lookup::Unknown,
            (_, "NodeName") => Lookup::Value(&node.name),
            (_, "FaultDomain") => node.fault_domain.as_deref().map_or(Lookup::Missing, Lookup::Value),
            (_, "UpgradeDomain") => node.upgrade_domain.as_deref().map_or(Lookup::Missing, Lookup::Value),
            _ if self.knowledge == Knowledge::Partial => Lookup::Unknown,
            _ => Lookup::Missing,
        }
    }

    /// What the nodes have under this name, with one node speaking for its whole type where it can.
    fn lookups(&self, name: &str) -> impl Iterator<Item = Lookup<'_>> {
        let every = 0..if is_per_node(name) { self.nodes.len() } else { 0 };
        let samples = self.node_types.iter().filter_map(|node_type| node_type.sample);
        every.chain(samples).map(move |node| self.property(node, name))
    }

    /// Whether any node has the property; one that is down counts.
    pub fn knows_property(&self, name: &str) -> bool {
        self.lookups(name).any(|lookup| !matches!(lookup, Lookup::Missing))
    }

    pub fn values_of(&self, name: &str) -> IndexSet<&str> {
        self.lookups(name).filter_map(|lookup| lookup.value()).collect()
    }

    pub fn property_names(&self) -> IndexSet<&str> {
        let used = self.node_types.iter().filter(|node_type| node_type.sample.is_some());
        let built_in = BUILT_IN_PROPERTIES.into_iter().filter(|name| self.knows_property(name));
        let declared = used.flat_map(|node_type| node_type.properties.keys()).map(String::as_str);
        declared.take(MOST_NAMES).chain(built_in).collect()
    }

    pub fn verdict(&self, constraint: &Constraint, node: usize, is_primary: bool) -> Verdict {
        constraint.evaluate(&|name| self.property(node, name), is_primary)
    }

    pub fn matching(&self, constraint: &Constraint, is_primary: bool) -> Matching {
        let is_per_type = !constraint.comparisons().any(|comparison| is_per_node(comparison.property));
        let mut by_type = vec![None; self.node_types.len()];
        let mut matching = Matching { nodes: FixedBitSet::with_capacity(self.nodes.len()), is_in_doubt: false };
        for (index, node) in self.nodes.iter().enumerate() {
            let known = by_type[node.node_type].filter(|_| is_per_type);
            let verdict = known.unwrap_or_else(|| self.verdict(constraint, index, is_primary));
            by_type[node.node_type] = Some(verdict);
            matching.nodes.set(index, verdict == Verdict::Match);
            matching.is_in_doubt |= verdict == Verdict::Unknown;
        }
        matching
    }

    /// At most how many evaluations it takes to match this constraint, or one that fixes its letter case.
    pub fn tries_for(&self, text: &str) -> usize {
        let text = text.to_ascii_lowercase();
        let is_per_node =
            BUILT_IN_PROPERTIES.iter().any(|name| is_per_node(name) && text.contains(&name.to_ascii_lowercase()));
        if is_per_node { self.nodes.len() } else { self.node_types.len() }
    }

    /// Creation tries the constraint on a pretend node that has every known property, each with the value 0.
    pub fn accepts(&self, constraint: &Constraint) -> bool {
        let pretend = |name: &str| if self.knows_property(name) { Lookup::Value("0") } else { Lookup::Missing };
        !self.settings.validates_constraints || constraint.evaluate(&pretend, false) != Verdict::Error
    }
}

/// `text` with the service's policies appended. The text is not bracketed first, so after `a || b` they restrict only `b`.
pub fn with_policies(text: &str, service: &Service) -> Result<Constraint, ParseError> {
    const POLICIES: [(PolicyKind, &str, &str); 5] = [
        (PolicyKind::InvalidDomain, "FaultDomain !^ ", " && "),
        (PolicyKind::RequiredDomain, "FaultDomain ^ ", " || "),
        (PolicyKind::PreferredPrimaryDomain, "FaultDomain ^P ", " || "),
        (PolicyKind::RequiredDomainDistribution, "FDPolicy ~ Nonpacking", " && "),
        (PolicyKind::NonPartiallyPlace, "PlacePolicy ~ NonPartially", " && "),
    ];
    let mut parts = Vec::from_iter((!text.is_empty()).then(|| text.to_owned()));
    for (kind, clause, joiner) in POLICIES {
        let of_kind = service.rules.policies.iter().filter(|policy| policy.kind == kind);
        let clauses: Vec<String> = of_kind
            .map(|policy| format!("{clause}{}", if clause.ends_with(' ') { &policy.domain.text } else { "" }))
            .collect();
        parts.extend((!clauses.is_empty()).then(|| format!("({})", clauses.join(joiner))));
    }
    Constraint::parse(&parts.join(" && "))
}
