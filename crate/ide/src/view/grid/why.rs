//! Why a service is where it is: the rules that bind it, what it lacks, and why it is or is not on one node.

use base::wording::{counted, listed, quoted};
use fabric::constraint::{Comparison, Lookup, Verdict};
use fabric::model::{Cluster, PolicyKind, Service};
use fabric::placement::{Axis, Elimination, HealthReport, Partition, Rule, State, Terms, health_reports};
use indexmap::IndexMap;
use serde::Serialize;
use tsify::Tsify;

use crate::analysis::Analysis;
use crate::view::tone::Tone;

/// Each reason for one node costs a look at every domain, so the rest are only counted.
const MOST_PARTITIONS: usize = 100;
const MOST_COMPARISONS: usize = 50;

#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    /// The rules in force, a sentence each.
    pub rules: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unplaced: Option<Unplaced>,
    pub health: Vec<HealthReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub here: Option<Here>,
}

/// Why a partition's next replica finds no node.
#[derive(Serialize, Tsify)]
pub struct Unplaced {
    pub title: String,
    pub nodes: usize,
    pub steps: Vec<Elimination>,
    /// If the steps leave some nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<&'static str>,
}

/// The service and one node.
#[derive(Serialize, Tsify)]
pub struct Here {
    pub tone: Tone,
    pub headline: String,
    pub reasons: Vec<String>,
    /// With the policies appended.
    pub constraint: String,
    pub comparisons: Vec<Compared>,
}

#[derive(Serialize, Tsify)]
pub struct Compared {
    pub property: String,
    /// The node's value as prose, or why it has none.
    pub own: String,
    pub operator: &'static str,
    pub value: String,
    pub tone: Tone,
    pub result: &'static str,
}

impl Account {
    /// None if there is no such service.
    pub fn new(analysis: &Analysis, service: &str, node: Option<&str>) -> Option<Account> {
        let cluster = analysis.cluster.as_ref()?;
        let service = &cluster.services[cluster.service_by_key(service)?];
        let node = cluster.nodes.iter().position(|candidate| Some(candidate.name.as_str()) == node);
        let terms = Terms::new(cluster, service);
        let here = node.map(|node| Here::new(&terms, node));
        if !service.placement.is_created() {
            return Some(Account { rules: vec![standstill(service)], here, ..Account::default() });
        }
        let partitions = service.placement.partitions.iter();
        let numbered = partitions.clone().enumerate();
        let shortest = numbered.min_by_key(|(_, partition)| (!partition.has_quorum(), partition.nodes.len()));
        let mut health = Vec::new();
        let examined = shortest.map(|(_, partition)| partition).into_iter().chain(partitions);
        for report in examined.flat_map(|partition| health_reports(&terms, partition)) {
            if !health.contains(&report) {
                health.push(report);
            }
        }
        let unplaced = shortest.filter(|(_, partition)| {
            terms.is_short(partition) || (partition.has_quorum() && partition.nodes.is_empty())
        });
        let unplaced = unplaced.map(|(number, partition)| Unplaced::new(&terms, number, partition));
        Some(Account { rules: rules(&terms), unplaced, health, here })
    }
}

/// Why a service that was not created runs nowhere.
fn standstill(service: &Service) -> String {
    match &service.placement.state {
        State::Refused(refusal) => format!("Service Fabric refuses to create it, with `{}`.", refusal.code()),
        _ => "Where it runs hangs on something that no file gives.".to_owned(),
    }
}

fn rules(terms: &Terms) -> Vec<String> {
    let (cluster, service) = (terms.cluster, terms.service);
    let eligible = service.placement.eligible.count_ones(..);
    let domain_rule = |kind: &str, Axis { rule, is_hard }: Axis| {
        let firmness = if is_hard { "a hard rule" } else { "given up if replicas would stay unplaced" };
        match rule {
            Rule::AtMost(most) => format!("{kind} domains: quorum safe, at most {most} in each; {firmness}."),
            Rule::OneEach => format!("{kind} domains: at most one in each top-level domain; {firmness}."),
            Rule::Even | Rule::NearlyEven | Rule::NoWorse => {
                format!("{kind} domains: maximum difference, at most one apart; {firmness}.")
            }
            Rule::Free => format!("{kind} domains: no rule."),
        }
    };
    let mut rules =
        vec![format!("Eligible: {eligible} of the {} that are up.", counted(cluster.up_nodes().count(), "node"))];
    if service.is_everywhere() {
        rules.push("With a count of -1, domains and affinity play no part.".to_owned());
    } else if eligible > 0 {
        rules.extend([domain_rule("Fault", terms.spread.faults), domain_rule("Upgrade", terms.spread.upgrades)]);
    }
    match (&service.affinity, terms.parent) {
        (Some(_), Some(parent)) if terms.wanted > parent.wanted() && !parent.is_everywhere() => {
            let parent = quoted(&parent.name);
            rules.push(format!("It outnumbers its parent {parent}. Where the others go is unconfirmed."));
        }
        (Some(_), Some(parent)) => rules.push(format!("Affinity: it runs beside {}.", quoted(&parent.name))),
        (Some(affinity), None) if !service.is_everywhere() => {
            let parent = quoted(&affinity.parent.text);
            rules.push(format!("Its parent {parent} is not running here, so it is placed freely."));
        }
        _ => {}
    }
    if service.has_policy(PolicyKind::PreferredPrimaryDomain) {
        rules.push("Its preferred domain binds while a node there is up. In release 6.4 the primary does not move back to it, though the documentation says so.".to_owned());
    }
    let is_overbooked =
        service.rules.metrics.iter().any(|metric| cluster.settings.overbooking.contains_key(&metric.name));
    if terms.shares_nodes() || is_overbooked {
        rules.push("Overbooking and several instances on a node are newer than release 6.4, and follow the documentation alone.".to_owned());
    }
    rules
}

impl Unplaced {
    fn new(terms: &Terms, number: usize, partition: &Partition) -> Unplaced {
        let service = terms.service;
        let role = if terms.needs_primary(partition) {
            "The primary".to_owned()
        } else {
            format!("The next {}", service.replica_noun())
        };
        let owner = if service.partition_count > 1 { format!(" of partition {}", number + 1) } else { String::new() };
        let steps = terms.eliminations(partition);
        let remark = "Nodes remain for one more, but under `NonPartiallyPlace` it gets all its replicas or none.";
        Unplaced {
            title: format!("{role}{owner} finds no node"),
            nodes: terms.cluster.up_nodes().count(),
            remark: (terms.least > 0 && steps.last().is_none_or(|step| step.remaining > 0)).then_some(remark),
            steps,
        }
    }
}

impl Here {
    fn new(terms: &Terms, node: usize) -> Here {
        let (cluster, service, placement) = (terms.cluster, terms.service, &terms.service.placement);
        let (name, place) = (quoted(&service.key), quoted(&cluster.nodes[node].name));
        let held =
            placement.partitions.iter().flat_map(|partition| &partition.nodes).filter(|&&own| own == node).count();
        let primaries = placement.partitions.iter().filter(|partition| partition.primary == Some(node)).count();
        let verdict = placement.constraint.as_ref().map(|constraint| cluster.verdict(constraint, node, false));
        let runs = match primaries {
            0 => counted(held, service.replica_noun()),
            _ if held == 1 => format!("{} primary", if service.partition_count == 1 { "its" } else { "a" }),
            _ => format!("{held} replicas, {primaries} of them primary,"),
        };
        let not_here = format!("{name} is not on {place}");
        let (tone, headline, reasons) = match verdict {
            Some(Verdict::Match) if held > 0 => {
                (Tone::Pass, format!("{name} has {runs} on {place}"), partition_reasons(terms, node).1)
            }
            _ if held > 0 => {
                let stray = placement.partitions.iter().find(|partition| partition.holds(node));
                let cause = stray.map(|partition| terms.why_it_stays(partition, node)).unwrap_or_default();
                let reason = format!("The node no longer passes the constraint, but {cause}.");
                (Tone::Warning, format!("{name} stays on {place}, against its constraint"), vec![reason])
            }
            _ if !cluster.nodes[node].is_up => (Tone::Error, not_here, vec!["The node is down.".to_owned()]),
            Some(Verdict::NoMatch | Verdict::Error) => (Tone::Error, not_here, vec![mismatch(cluster, service, node)]),
            _ if placement.refusal().is_some() => (Tone::Error, not_here, vec![standstill(service)]),
            _ if !placement.is_created() => {
                (Tone::Unknown, format!("Whether {name} runs on {place} is unknown"), vec![standstill(service)])
            }
            _ => match partition_reasons(terms, node) {
                (true, reasons) => (Tone::Unknown, format!("{not_here}, but could be"), reasons),
                (false, reasons) => (Tone::Error, not_here, reasons),
            },
        };
        let constraint = placement.constraint.as_ref().map_or(service.constraint(), |constraint| &constraint.text);
        let comparisons = placement.constraint.iter().flat_map(|constraint| constraint.comparisons());
        let compared = comparisons.take(MOST_COMPARISONS).map(|comparison| Compared::new(cluster, node, &comparison));
        Here { tone, headline, reasons, constraint: constraint.to_owned(), comparisons: compared.collect() }
    }
}

fn mismatch(cluster: &Cluster, service: &Service, node: usize) -> String {
    let Some(constraint) = &service.placement.constraint else { return String::new() };
    let is_missing = |comparison: &Comparison| matches!(cluster.property(node, comparison.property), Lookup::Missing);
    match (constraint.comparisons().find(is_missing), cluster.verdict(constraint, node, false)) {
        (Some(missing), _) => format!(
            "The node has no property {}. That fails the whole constraint, whatever its other parts say.",
            quoted(missing.property)
        ),
        (None, Verdict::Error) => "The constraint cannot be evaluated here, which excludes the node.".to_owned(),
        _ if constraint.is_lone_word() => {
            "The constraint is one word with no comparison in it, which matches no node.".to_owned()
        }
        _ => "The node does not pass the constraint.".to_owned(),
    }
}

/// For the partitions that are not on this eligible node: whether any could be, and each different reason once.
fn partition_reasons(terms: &Terms, node: usize) -> (bool, Vec<String>) {
    const FREE: &str = "No rule forbids it. All its replicas are placed, and another valid layout could use this node.";
    let partitions = terms.service.placement.partitions.iter().enumerate();
    let mut reasons: IndexMap<String, Vec<usize>> = IndexMap::new();
    let mut absent = partitions.filter(|(_, partition)| !partition.holds(node));
    for (number, partition) in absent.by_ref().take(MOST_PARTITIONS) {
        let reason = terms.why_not(partition, node).unwrap_or_else(|| match partition {
            _ if !partition.has_quorum() => "It has lost quorum, so it builds no new replica.".to_owned(),
            _ if terms.is_short(partition) => "Under `NonPartiallyPlace` it gets all its replicas or none.".to_owned(),
            _ => FREE.to_owned(),
        });
        reasons.entry(reason).or_default().push(number + 1);
    }
    let could_be = reasons.contains_key(FREE);
    let sentence = |(reason, numbers): (String, Vec<usize>)| match numbers[..] {
        _ if terms.service.partition_count == 1 => reason,
        [only] => format!("Not here for partition {only}. {reason}"),
        _ => format!("Not here for partitions {}. {reason}", listed(numbers)),
    };
    let rest = Some(absent.count()).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("Why not is left unexamined for {}.", counted(rest, "more partition")));
    (could_be, reasons.into_iter().map(sentence).chain(rest).collect())
}

impl Compared {
    fn new(cluster: &Cluster, node: usize, comparison: &Comparison) -> Compared {
        let lookup = cluster.property(node, comparison.property);
        let is_for_primary = comparison.operator.is_for_primary();
        let (tone, result) = match lookup.compared(comparison.operator, comparison.value) {
            Verdict::Match if is_for_primary => (Tone::Pass, "may be primary"),
            Verdict::NoMatch if is_for_primary => (Tone::Unknown, "secondary only"),
            Verdict::Match => (Tone::Pass, "true"),
            Verdict::NoMatch => (Tone::Error, "false"),
            Verdict::Error => (Tone::Warning, "error"),
            Verdict::Unknown => (Tone::Unknown, "unknown"),
        };
        let own = match lookup {
            Lookup::Value(own) => quoted(own),
            Lookup::Missing => "missing".to_owned(),
            Lookup::Unknown => "unknown".to_owned(),
        };
        Compared {
            property: quoted(comparison.property),
            own,
            operator: comparison.operator.sign(),
            value: quoted(comparison.value),
            tone,
            result,
        }
    }
}
