//! What reading a service involves, whichever kind of file describes it.

use base::budget::Budget;
use base::diagnostic::{Diagnostic, Fix};
use base::wording::{listed, quoted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{POSITIVE, UNSIGNED, invalid, invalid_at, number};
use crate::model::{Affinity, Cluster, Metric, Policy, PolicyKind, Rules, Service, ServiceKind, Written};

/// Gives the value of an attribute or a member, by the name that it has in XML.
pub type Fields<'a> = &'a dyn Fn(&str) -> Option<Written>;

const POLICIES: [(&str, PolicyKind); 6] = [
    ("InvalidDomain", PolicyKind::InvalidDomain),
    ("RequiredDomain", PolicyKind::RequiredDomain),
    ("PreferredPrimaryDomain", PolicyKind::PreferredPrimaryDomain),
    ("RequiredDomainDistribution", PolicyKind::RequiredDomainDistribution),
    ("NonPartiallyPlace", PolicyKind::NonPartiallyPlace),
    ("AllowMultipleStatelessInstancesOnNode", PolicyKind::MultipleInstancesOnNode),
];

/// Reads its count and its minimum, which default to 1.
pub fn read_sizes(service: &mut Service, fields: Fields, diagnostics: &mut Vec<Diagnostic>) {
    let name = if service.is_stateful() { "TargetReplicaSetSize" } else { "InstanceCount" };
    if let Some(count) = fields(name) {
        service.count = count.known().and_then(|text| text.trim().parse().ok());
        service.count_span = Some(count.span.clone());
        match service.count {
            Some(-1) if !service.is_stateful() => {}
            Some(..=0) if !service.is_stateful() => {
                let fixes = [("-1", "to run on every eligible node"), ("1", "to run one instance")];
                let fix =
                    |(text, effect)| Some(Fix::new(format!("Write `{text}`, {effect}"), vec![count.edit_to(text)?]));
                let error = invalid(format!("`{name}` must be at least 1, or -1 for every node"), &count);
                diagnostics.push(error.with_fixes(fixes.into_iter().filter_map(fix)));
                service.is_invalid = true;
            }
            _ => {
                service.count = service.count.or(checked(service, &count, name, diagnostics).map(|count| count as i64))
            }
        }
    }
    let Some(minimum) = fields("MinReplicaSetSize").filter(|_| service.is_stateful()) else { return };
    service.min_replicas = checked(service, &minimum, "MinReplicaSetSize", diagnostics).unwrap_or(1);
    if let Some(target) = service.count.filter(|&target| (1..service.min_replicas as i64).contains(&target)) {
        let fix = minimum.change_to(&target.to_string());
        let message = format!("`MinReplicaSetSize` may not be above `{name}`, which is {target}");
        diagnostics.push(invalid(message, &minimum).with_fixes(fix));
    }
}

/// A count of at least 1. None if it is unknown, or invalid; that is reported, and makes the service invalid.
pub fn checked(service: &mut Service, count: &Written, name: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<usize> {
    let parsed = number(count, &format!("`{name}`"), POSITIVE, diagnostics);
    service.is_invalid |= parsed.is_none() && count.known().is_some();
    parsed.map(|count| count as usize)
}

pub fn policy(fields: Fields, diagnostics: &mut Vec<Diagnostic>) -> Option<Policy> {
    let written = fields("Type")?;
    // Templates call one of them `NonPartiallyPlaceService`.
    let name = written.known()?.trim_end_matches("Service");
    let Some((_, kind)) = POLICIES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
        let known = listed(POLICIES.map(|(known, _)| quoted(known)));
        let error = invalid("there is no such placement policy".to_owned(), &written);
        diagnostics.push(error.with_note(format!("The policies are {known}.")));
        return None;
    };
    let domain = fields("DomainName").unwrap_or_else(|| Written::computed("", &written.span));
    let needs_domain =
        matches!(kind, PolicyKind::InvalidDomain | PolicyKind::RequiredDomain | PolicyKind::PreferredPrimaryDomain);
    if needs_domain && domain.text.trim().is_empty() {
        let message = format!("the policy {} names no domain", quoted(name));
        diagnostics.push(invalid_at(message, &written.span, "give it a `DomainName`, such as `fd:/dc1`"));
        return None;
    }
    Some(Policy { kind, domain })
}

pub fn affinity(fields: Fields) -> Option<Affinity> {
    let aligns_primaries = fields("Scheme").is_none_or(|scheme| scheme.text != "NonAlignedAffinity");
    Some(Affinity { parent: fields("ServiceName")?, aligns_primaries })
}

pub fn metric(kind: ServiceKind, fields: Fields, diagnostics: &mut Vec<Diagnostic>) -> Option<Metric> {
    let mut load = |name: &str| Some(number(&fields(name)?, &format!("`{name}`"), UNSIGNED, diagnostics)? as u64);
    let primary = load("PrimaryDefaultLoad").unwrap_or(0);
    let secondary = match kind {
        ServiceKind::Stateful => load("SecondaryDefaultLoad").unwrap_or(0),
        // Older manifests give a stateless service's load as that of a primary.
        ServiceKind::Stateless => load("DefaultLoad").filter(|&load| load > 0).unwrap_or(primary),
    };
    Some(Metric { name: fields("Name")?.text, primary, secondary })
}

/// A service takes from its type what it does not say itself. A type that no service uses is previewed as one.
pub fn complete(cluster: &mut Cluster, budget: &Budget) {
    let types: FxHashMap<&str, &Rules> =
        cluster.service_types.iter().map(|kind| (kind.name.text.as_str(), &kind.rules)).collect();
    for service in &mut cluster.services {
        let Some(&inherited) = types.get(service.type_name.as_str()) else { continue };
        // Each service is reported with the text in force.
        let length = inherited.constraint.as_ref().map_or(0, |constraint| constraint.text.len());
        if budget.spend(length, &service.span).is_err() {
            break;
        }
        let Rules { constraint, policies, metrics } = service.rules.clone();
        service.rules = Rules {
            constraint: constraint.or(inherited.constraint.clone()),
            policies: if policies.is_empty() { inherited.policies.clone() } else { policies },
            metrics: if metrics.is_empty() { inherited.metrics.clone() } else { metrics },
        };
    }
    let used: FxHashSet<String> = cluster.services.iter().map(|service| service.type_name.clone()).collect();
    for unused in cluster.service_types.iter().filter(|service_type| !used.contains(&service_type.name.text)) {
        let preview = Service::new(unused.name.clone(), unused.kind);
        cluster.services.push(Service { count: None, rules: unused.rules.clone(), is_preview: true, ..preview });
    }
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    for service in &mut cluster.services {
        let times = seen.entry(service.name.clone()).or_default();
        *times += 1;
        if *times > 1 {
            service.key = format!("{}#{times}", service.name);
        }
    }
}
