//! Does every service survive the loss of any one domain?

use base::wording::{counted, listed, quoted};
use base::workspace::{ClusterEvent, ClusterEventKind as Kind};
use fabric::model::{Cluster, Service};
use fabric::placement::{Fate, Loss, Role, losses};
use serde::Serialize;
use tsify::Tsify;

use crate::view::tone::Tone;

const MOST_RISKS: usize = 30;

#[derive(Serialize, Tsify)]
pub struct Survival {
    pub tone: Tone,
    pub answer: String,
    /// The worst first.
    pub risks: Vec<Risk>,
}

#[derive(Serialize, Tsify)]
pub struct Risk {
    /// "Without `fd:/1`: `Store` loses quorum"
    pub text: String,
    /// The event that shows it.
    pub event: ClusterEvent,
}

impl Survival {
    /// None if nothing runs.
    pub fn new(cluster: &Cluster) -> Option<Survival> {
        let services = || cluster.services.iter().filter(|service| !service.is_preview);
        let is_up = |service: &&Service| service.placed() > 0 && !service.placement.has_lost_quorum();
        services().find(is_up)?;
        let (fatal, mild): (Vec<Loss>, Vec<Loss>) =
            losses(cluster).into_iter().partition(|loss| loss.fates.values().any(|&fate| fate > Fate::Restart));
        let mut fates = vec![None; cluster.services.len()];
        for (&service, &fate) in fatal.iter().chain(&mild).flat_map(|loss| &loss.fates) {
            fates[service] = fates[service].max(Some(fate));
        }
        let harmed = names(cluster, &mut (0..fates.len()).filter(|&service| fates[service] > Some(Fate::Restart)));
        let restarting = fates.iter().filter(|&&fate| fate == Some(Fate::Restart)).count();
        let is_whole = services().all(|service| is_up(&service));
        let (tone, mut answer) = match (fatal.is_empty(), is_whole) {
            (false, _) => (Tone::Warning, format!("{harmed} would not survive the loss of one domain")),
            (true, true) => (Tone::Pass, "Every service survives the loss of any one domain".to_owned()),
            (true, false) => {
                (Tone::Unknown, "The services that are running survive the loss of any one domain".to_owned())
            }
        };
        if fatal.is_empty() && restarting > 0 {
            answer += &format!(", {} only by restarting elsewhere", counted(restarting, "service"));
        }
        let risks = fatal.iter().chain(&mild).take(MOST_RISKS).map(|loss| Risk::new(cluster, loss));
        Some(Survival { tone, answer, risks: risks.collect() })
    }
}

fn names(cluster: &Cluster, services: &mut dyn Iterator<Item = usize>) -> String {
    listed(services.map(|service| quoted(&cluster.services[service].key)))
}

impl Risk {
    fn new(cluster: &Cluster, loss: &Loss) -> Risk {
        let arc = &cluster.topology.arcs[loss.domain];
        let member = (0..cluster.nodes.len()).find(|&node| cluster.topology.route(node).contains(&loss.domain));
        let node = &cluster.nodes[member.unwrap_or(0)];
        // A node without a domain is a domain of its own.
        let (kind, noun) = match arc.role {
            Role::FaultDomain if node.fault_domain.is_some() => (Kind::FaultDomainDown, "fault domain"),
            Role::UpgradeDomain if node.upgrade_domain.is_some() => (Kind::UpgradeDomainDown, "upgrade domain"),
            _ => (Kind::NodeDown, "node"),
        };
        let effects = [
            (Fate::QuorumLoss, "quorum is lost in"),
            (Fate::Outage, "no node is left for"),
            (Fate::Restart, "a short gap in"),
        ];
        let effect = |(fate, words): (Fate, &str)| {
            let services =
                names(cluster, &mut loss.fates.iter().filter(|(_, own)| **own == fate).map(|(&service, _)| service));
            (!services.is_empty()).then(|| format!("{words} {services}"))
        };
        let effects: Vec<String> = effects.into_iter().filter_map(effect).collect();
        Risk {
            text: format!("Without {noun} {}: {}", quoted(&arc.name), effects.join("; ")),
            event: ClusterEvent { kind, target: arc.name.clone(), constraint: None },
        }
    }
}
