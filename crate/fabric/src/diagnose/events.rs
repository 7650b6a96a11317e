//! Events that change nothing, and why.

use base::diagnostic::{Diagnostic, Fix, Severity};
use base::wording::{listed, quoted};
use base::workspace::{ClusterEventKind as Kind, Options};

use super::constraint::Subject;
use crate::codes;
use crate::model::{Cluster, Form, Written};
use crate::placement::{NoEffect, Refusal, Step};

/// Each one's fix holds all the events, so the rest are only counted.
const MOST_EXPLAINED: usize = 20;

pub fn without_effect(cluster: &Cluster, options: &Options) -> Vec<Diagnostic> {
    let mut idle = cluster.history.iter().enumerate().filter(|(_, step)| step.no_effect.is_some());
    let explained = idle.by_ref().take(MOST_EXPLAINED);
    let mut found = Vec::from_iter(explained.filter_map(|(number, step)| explain(cluster, options, number, step)));
    let rest = listed(idle.map(|(number, _)| number + 1));
    let message = format!("more events change nothing: {rest}");
    found.extend((!rest.is_empty()).then(|| Diagnostic::warning(codes::EVENT_WITHOUT_EFFECT, message)));
    found
}

fn explain(cluster: &Cluster, options: &Options, number: usize, step: &Step) -> Option<Diagnostic> {
    let (no_effect, target) = (step.no_effect.as_ref()?, quoted(&step.event.target));
    let service = cluster.service_by_key(&step.event.target).map(|index| &cluster.services[index]);
    let warning = |reason: String| {
        Diagnostic::warning(codes::EVENT_WITHOUT_EFFECT, format!("event {} changes nothing: {reason}", number + 1))
    };
    let diagnostic = match (no_effect, service) {
        (NoEffect::Refused(refusal), Some(service)) => {
            let text = step.event.constraint.clone().unwrap_or_default();
            let written = Written { text, span: service.span.clone(), form: Form::Event(number) };
            let subject = Subject { cluster, service, options, written: Some(&written) };
            let diagnostic =
                if let Refusal::Syntax(error) = refusal { subject.unparsable(error) } else { subject.unevaluable() };
            let message = diagnostic.message.replacen("refuses", "refuses the update of", 1);
            Diagnostic { code: codes::EVENT_WITHOUT_EFFECT, severity: Severity::Warning, message, ..diagnostic }
                .with_note("The old constraint stays in force.")
                .with_azure_code(refusal.code())
        }
        (NoEffect::NotRunning, _) => warning(format!("{target} is not running, so it cannot be updated")),
        (NoEffect::Unknown, _) => warning(format!("which nodes the new constraint of {target} matches is unknown")),
        _ => {
            let noun = match step.event.kind {
                Kind::NodeDown | Kind::NodeUp => "node",
                Kind::FaultDomainDown | Kind::FaultDomainUp => "fault domain",
                Kind::UpgradeDomainDown | Kind::UpgradeDomainUp => "upgrade domain",
                Kind::ConstraintUpdate => "service",
            };
            warning(format!("there is no {noun} {target}"))
        }
    };
    let mut events = options.cluster_events.clone()?;
    events.remove(number);
    let without = Options { cluster_events: Some(events), ..Options::default() };
    Some(diagnostic.with_fixes([Fix::set_options("Remove the event", without)]))
}
