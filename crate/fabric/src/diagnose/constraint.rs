//! Problems in a service's constraint: why it is refused, matches no node, or matches others than it seems to.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Edit, Fix, Severity};
use base::source::Span;
use base::wording::{counted, listed, quoted};
use base::workspace::Options;
use fixedbitset::FixedBitSet;

use super::{doubt_about_types, properties, softened};
use crate::codes;
use crate::constraint::{Constraint, Lookup, Operator, ParseError, Verdict, compare};
use crate::eligibility::with_policies;
use crate::model::{Cluster, Form, Knowledge, Policy, PolicyKind, Service, Written};
use crate::typos::{self, Typo};

const MOST_LABELS: usize = 8;

/// A constraint for a service: the one in force, or one that an update asked for.
pub struct Subject<'a> {
    pub cluster: &'a Cluster,
    pub service: &'a Service,
    pub options: &'a Options,
    pub written: Option<&'a Written>,
}

impl Subject<'_> {
    pub fn text(&self) -> &str {
        self.written.map_or("", |written| &written.text)
    }

    pub fn place(&self, part: Range<usize>) -> Span {
        self.written.map_or(self.service.span.clone(), |written| written.place_of(part))
    }

    pub fn name(&self) -> String {
        quoted(&self.service.name)
    }

    fn typos(&self) -> Vec<Typo<'_>> {
        typos::find(self.cluster, self.text(), !self.cluster.is_assumed())
    }

    /// Only if asking for both spellings would match other nodes.
    fn missed_spellings(&self) -> Vec<Typo<'_>> {
        let typos = typos::missed_spellings(self.cluster, self.text());
        let matters = |nodes: FixedBitSet| nodes != self.service.placement.matching;
        let is_cause = !typos.is_empty() && self.nodes_for(&typos::fixed(self.text(), &typos)).is_some_and(matters);
        if is_cause { typos } else { Vec::new() }
    }

    pub fn refusal(&self, code: &'static str, typos: &[Typo], otherwise: &str) -> Diagnostic {
        let reason = typos.first().map_or(otherwise, |typo| &typo.summary);
        self.with_typos(Diagnostic::error(code, format!("Service Fabric refuses {}: {reason}", self.name())), typos)
    }

    pub fn unparsable(&self, error: &ParseError) -> Diagnostic {
        // Only typos that are the cause are shown, which they are if the text parses without them.
        let typos = Some(self.typos()).filter(|typos| Constraint::parse(&typos::fixed(self.text(), typos)).is_ok());
        let diagnostic =
            self.refusal(codes::CONSTRAINT_SYNTAX, &typos.unwrap_or_default(), "its constraint cannot be read");
        if !diagnostic.labels.is_empty() {
            return diagnostic;
        }
        if let Some(start) = ["[parameters(", "[variables("].iter().find_map(|call| self.text().find(call)) {
            let label =
                "a template's expression is evaluated only if it is the whole string; build the text with `format()`";
            return diagnostic.with_label(&self.place(start..self.text().len()), label);
        }
        let closed = typos::closings(self.text()).into_iter().filter_map(|text| self.rewrite(&text));
        diagnostic.with_label(&self.place(error.place.clone()), error.reason).with_fixes(closed)
    }

    pub fn unevaluable(&self) -> Diagnostic {
        let mut diagnostic = self.refusal(codes::SERVICE_REJECTED, &self.typos(), "its constraint cannot be evaluated");
        if diagnostic.labels.is_empty() {
            let rule = "each comparison goes `property operator value`, joined by `&&` or `||`; `^` takes no numbers";
            let has_domains = self.service.rules.policies.is_empty() || self.cluster.knows_property("FaultDomain");
            let label = if has_domains { rule } else { "its policies read `FaultDomain`, which no node has" };
            diagnostic = diagnostic.with_label(&self.place(0..self.text().len()), label);
        }
        let fails_anywhere =
            |constraint: Constraint| constraint.evaluate(&|_| Lookup::Value("0"), false) == Verdict::Error;
        let is_certain = Constraint::parse(self.text()).is_ok_and(fails_anywhere);
        softened(diagnostic, if is_certain { Severity::Error } else { doubt_about_types(self.cluster) })
    }

    pub fn unknown(&self) -> Option<Diagnostic> {
        let (span, label) = match self.written {
            // The parameter that a manifest lacks is reported already.
            Some(written) if written.form == Form::Unknown && written.text.starts_with('[') => return None,
            Some(written) if written.form == Form::Unknown => {
                (&written.span, "its constraint hangs on a value that no file gives")
            }
            _ => (&self.service.span, "its constraint or its policies read something that no file gives"),
        };
        let message = format!("where {} can run is unknown", self.name());
        Some(Diagnostic::note(codes::PLACEMENT_UNKNOWN, message).with_label(span, label))
    }

    pub fn no_match(&self) -> Diagnostic {
        let (cluster, placed) = (self.cluster, self.service.placed());
        let typos = Some(self.typos()).filter(|typos| !typos.is_empty()).unwrap_or_else(|| self.missed_spellings());
        let nodes = counted(cluster.nodes.len(), if cluster.is_assumed() { "assumed node" } else { "node" });
        let cause = typos.first().map_or(String::new(), |typo| format!(": {}", typo.summary));
        let message = format!("{} can run on none of the {nodes}{cause}", self.name());
        let mut diagnostic = self.with_typos(Diagnostic::error(codes::NO_ELIGIBLE_NODE, message), &typos);
        // Where one typo explains it all, the other comparisons would only distract.
        if diagnostic.fixes.is_empty() {
            let passes_without_policies =
                Constraint::parse(self.text()).is_ok_and(|own| !cluster.matching(&own, false).nodes.is_clear());
            diagnostic =
                if passes_without_policies { self.with_domains(diagnostic) } else { self.with_values(diagnostic) };
            diagnostic = properties::explain_gaps(self, &diagnostic).unwrap_or(diagnostic);
        }
        if diagnostic.labels.is_empty() {
            diagnostic = diagnostic.with_label(&self.place(0..self.text().len()), "this matches no node");
        }
        let consequence = match placed {
            0 => "Service Fabric accepts such a service. It stays without instances, and a health error follows only after ten minutes.".to_owned(),
            _ => format!("With nowhere to go, {} stay where the constraint now forbids it, and a warning follows only after about 50 failed checks.", counted(placed, self.service.replica_noun())),
        };
        let worst = match cluster.knowledge {
            _ if typos.iter().any(|typo| typo.is_certain) => Severity::Error,
            Knowledge::Inferred if typos.is_empty() => Severity::Note,
            _ => doubt_about_types(cluster),
        };
        softened(diagnostic.with_note(consequence), worst)
    }

    /// For a constraint that matches some nodes.
    pub fn suspicions(&self) -> Option<Diagnostic> {
        let (text, matching) = (self.text(), &self.service.placement.matching);
        let differs = |text: &str| self.nodes_for(text).filter(|nodes| nodes != matching && !nodes.is_clear());
        let warning = |cause: &str| {
            let message = format!("{} may not run where it seems to: {cause}", self.name());
            Diagnostic::warning(codes::SUSPECT_CONSTRAINT, message)
        };
        let mut typos = typos::find(self.cluster, text, false);
        if !typos.is_empty() && differs(&typos::fixed(text, &typos)).is_none() {
            typos.retain(|typo| typo.is_evident);
        }
        if typos.is_empty() {
            typos = self.missed_spellings();
        }
        if let Some(first) = typos.first() {
            let now = format!("As written, it matches {}.", counted(matching.count_ones(..), "node"));
            return Some(self.with_typos(warning(&first.summary), &typos).with_note(now));
        }
        let bracketed = format!("({text})");
        if text.contains("||")
            && !self.service.rules.policies.is_empty()
            && (differs(&bracketed).is_some() || self.regains_preference(&bracketed))
        {
            let label = "the policies are appended to this with `&&`, and it is not bracketed first";
            let diagnostic =
                warning("its policies bind only the last branch of `||`").with_label(&self.place(0..text.len()), label);
            return Some(diagnostic.with_fixes(self.rewrite(&bracketed)));
        }
        let is_trap = self.cluster.knowledge != Knowledge::Inferred && text.contains(['|', '!']);
        is_trap
            .then(|| properties::explain_gaps(self, &warning("a node that lacks one of its properties is excluded")))?
    }

    fn regains_preference(&self, text: &str) -> bool {
        let preferred = |constraint: &Constraint| self.cluster.matching(constraint, true).nodes;
        self.service.has_policy(PolicyKind::PreferredPrimaryDomain)
            && with_policies(text, self.service).ok().as_ref().map(preferred)
                != self.service.placement.constraint.as_ref().map(preferred)
    }

    fn with_typos(&self, mut diagnostic: Diagnostic, typos: &[Typo]) -> Diagnostic {
        for typo in typos.iter().take(MOST_LABELS) {
            diagnostic = diagnostic.with_label(&self.place(typo.place.clone()), &typo.label);
            if !diagnostic.notes.iter().any(|note| note == typo.rule) {
                diagnostic = diagnostic.with_note(typo.rule);
            }
        }
        let fixed = typos::fixed(self.text(), typos.iter().filter(|typo| !typo.inlines_parameter));
        match self.rewrite(&fixed) {
            Some(fix) => diagnostic.fixes.push(fix),
            None if fixed != self.text() => {
                diagnostic.notes.push(format!("It was probably meant as {}.", quoted(&fixed)))
            }
            None => {}
        }
        if typos.iter().any(|typo| typo.inlines_parameter && !typo.changes.is_empty()) {
            let whole = quoted(typos::fixed(self.text(), typos));
            diagnostic.notes.push(format!("Here that parameter would be {whole}; each parameter file needs its own."));
        }
        let Some(typo) = typos.iter().find(|typo| !typo.near_values.is_empty()) else { return diagnostic };
        for value in typo.near_values.iter().take(MOST_LABELS) {
            let how = match value.form {
                Form::JsonBoolean => "without quotes, this reaches the nodes as the text",
                _ => "this is",
            };
            diagnostic = diagnostic.with_label(&value.span, format!("{how} {}", quoted(&value.text)));
        }
        let (near, wanted) = (&typo.near_values[0].text, &self.text()[typo.place.clone()]);
        if typos::is_truth_value(near) {
            diagnostic =
                diagnostic.with_note("This is how Service Fabric 6.4 behaves; later releases are unconfirmed.");
        }
        let is_boolean = typo.near_values.iter().all(|value| value.form == Form::JsonBoolean);
        let quote = (is_boolean && typos.len() == 1 && wanted == near.to_lowercase()).then(|| {
            let edits =
                typo.near_values.iter().map(|value| Edit { span: value.span.clone(), text: format!("\"{wanted}\"") });
            let title = format!("Write `\"{wanted}\"` in the cluster's configuration, before creating the cluster");
            Fix::new(title, edits.collect())
        });
        diagnostic.with_fixes(quote)
    }

    /// Says what the nodes have for each comparison.
    fn with_values(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let Ok(constraint) = Constraint::parse(self.text()) else { return diagnostic };
        for comparison in constraint.comparisons().take(MOST_LABELS) {
            let values = self.cluster.values_of(comparison.property);
            let has = if values.is_empty() { "missing".to_owned() } else { listed(values.iter().map(quoted)) };
            let label = format!("on the nodes, {} is {has}", quoted(comparison.property));
            diagnostic = diagnostic.with_label(&self.place(comparison.place), label);
        }
        diagnostic
    }

    /// Blames the policies, and fixes a domain that is only misspelled.
    fn with_domains(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let domains = self.cluster.values_of("FaultDomain");
        let restricts =
            |policy: &&Policy| matches!(policy.kind, PolicyKind::RequiredDomain | PolicyKind::InvalidDomain);
        for Policy { kind, domain } in self.service.rules.policies.iter().filter(restricts).take(MOST_LABELS) {
            if *kind == PolicyKind::InvalidDomain
                || domains.iter().any(|own| compare(own, Operator::In, &domain.text) == Some(true))
            {
                diagnostic =
                    diagnostic.with_label(&domain.span, "this leaves none of the nodes that the constraint matches");
                continue;
            }
            let bare = domain.text.trim_end_matches('/').trim_start_matches("fd:").trim_start_matches('/');
            let mut starts = domains.iter().filter_map(|own| own.get(.."fd:/".len() + bare.len()).zip(Some(own)));
            let meant = starts.find(|(start, own)| {
                start.get("fd:/".len()..).is_some_and(|path| path.eq_ignore_ascii_case(bare))
                    && compare(own, Operator::In, start) == Some(true)
            });
            let fix = meant.and_then(|(meant, _)| domain.change_to(meant));
            let label = format!("no node is in this domain; they are in {}", listed(domains.iter().map(quoted)));
            diagnostic = diagnostic.with_label(&domain.span, label).with_fixes(fix);
        }
        diagnostic.with_note(
            "A domain matches by whole parts of its path, and letter case counts. A trailing slash matches nothing.",
        )
    }

    /// The nodes that this text would match, if Service Fabric would accept it.
    fn nodes_for(&self, text: &str) -> Option<FixedBitSet> {
        let constraint =
            with_policies(text, self.service).ok().filter(|constraint| self.cluster.accepts(constraint))?;
        Some(self.cluster.matching(&constraint, false).nodes)
    }

    /// The fix that makes the constraint this text, if some node matches after it.
    fn rewrite(&self, text: &str) -> Option<Fix> {
        let written = self.written.filter(|written| written.text != text)?;
        let effect = match self.nodes_for(text)?.count_ones(..) {
            _ if self.cluster.is_assumed() => String::new(),
            0 => return None,
            matches => format!(", which matches {}", counted(matches, "node")),
        };
        let title = format!("Write {}{effect}", quoted(text));
        let Form::Event(number) = written.form else { return Some(Fix::new(title, vec![written.edit_to(text)?])) };
        let mut events = self.options.cluster_events.clone()?;
        events.get_mut(number)?.constraint = Some(text.to_owned());
        Some(Fix::set_options(title, Options { cluster_events: Some(events), ..Options::default() }))
    }
}
