//! The answer in one line. It claims no more than is known: a template "passes validation", it does not "deploy".

use base::codes;
use base::diagnostic::{Diagnostic, Severity};
use base::wording::{counted, listed, quoted};
use lang_terraform::codes::{PROVIDER_NOT_PINNED, TERRAFORM_SYNTAX, is_own};
use lang_terraform::model::{Configuration, Provider};
use serde::{Deserialize, Serialize};
use template::codes::{LINKED_TEMPLATE_MISSING, PARAMETER_FILE_STRUCTURE};
use template::model::Deployment;
use tsify::Tsify;

use super::tone::Tone;
use crate::analysis::{Analysis, Coverage};

#[derive(Clone, Deserialize, Serialize, Tsify)]
pub struct Verdict {
    pub tone: Tone,
    pub headline: String,
    pub detail: String,
}

/// The error, if any, that keeps a file from being read.
pub fn unreadable(analysis: &Analysis) -> Option<&Diagnostic> {
    let stops_reading =
        [codes::JSON_SYNTAX, codes::XML_SYNTAX, codes::UNSUPPORTED_INPUT, codes::INPUT_LIMIT, TERRAFORM_SYNTAX];
    analysis.diagnostics.iter().find(|diagnostic| diagnostic.is_error() && stops_reading.contains(&diagnostic.code))
}

impl Verdict {
    pub fn new(analysis: &Analysis) -> Verdict {
        Verdict::on_what_is_checked(analysis).limited_to(&analysis.coverage)
    }

    /// What was not checked makes a pass a partial one.
    pub fn limited_to(self, coverage: &Coverage) -> Verdict {
        if coverage.is_whole() || !coverage.has_subject || self.tone == Tone::Error {
            return self;
        }
        let files = &coverage.unchecked_files;
        let verb = if files.len() == 1 { "is" } else { "are" };
        let files = (!files.is_empty()).then(|| format!("{} {verb} not checked", listed(files.iter().map(quoted))));
        let parts = [self.detail].into_iter().chain(files).chain(coverage.limits_met.first().cloned());
        Verdict {
            tone: if self.tone == Tone::Pass { Tone::Unknown } else { self.tone },
            headline: "No error in what is checked".to_owned(),
            detail: parts.collect::<Vec<_>>().join("; "),
        }
    }

    pub fn on_what_is_checked(analysis: &Analysis) -> Verdict {
        let mut verdict = Verdict::on_diagnostics(analysis);
        if analysis.untried_fixes > 0 {
            let count = analysis.untried_fixes;
            verdict.detail += &format!("; {count} {} not tried yet", if count == 1 { "fix is" } else { "fixes are" });
        }
        verdict
    }

    fn on_diagnostics(analysis: &Analysis) -> Verdict {
        let verdict = |tone, headline: &str, detail: &str| Verdict {
            tone,
            headline: headline.to_owned(),
            detail: detail.to_owned(),
        };
        let rejection = analysis.deployments.iter().find_map(|deployment| deployment.error.as_ref());
        let first_error = analysis.diagnostics.first().filter(|first| first.is_error());
        if let Some(error) = unreadable(analysis) {
            let place = error
                .place()
                .map_or(String::new(), |span| format!(" ({}, line {})", quoted(span.file_name()), span.line()));
            let headline = if error.code == codes::INPUT_LIMIT {
                "This is past a limit of Rehearse"
            } else {
                "This cannot be read"
            };
            return verdict(Tone::Error, headline, &format!("{}{place}", error.message));
        } else if let Some(failing) = analysis
            .failing_environments
            .first()
            .filter(|failing| first_error.is_some_and(|first| first.key() == failing.error.key()))
        {
            let headline = match analysis.failing_environments.len() {
                1 => "One environment fails".to_owned(),
                count => format!("{count} environments fail"),
            };
            return verdict(
                Tone::Error,
                &headline,
                &format!("with {}, {}", quoted(&failing.file), failing.error.message),
            );
        } else if let Some(error) = analysis.diagnostics.iter().find(|error| stops_terraform(error)) {
            return verdict(Tone::Error, "Terraform would stop here", &error.message);
        } else if let Some(error) = rejection.filter(|_| analysis.lone_deployments().is_empty()) {
            return verdict(
                Tone::Error,
                "Azure would reject this at apply",
                &release(analysis)
                    .map_or(error.message.clone(), |release| format!("with {release}, {}", error.message)),
            );
        } else if let Some(error) = rejection {
            return verdict(Tone::Error, "Azure would reject this", &error.message);
        } else if let Some(error) = first_error {
            let headline = match error.code {
                codes::INVALID_OPTION => "A setting is wrong",
                codes::FILE_PASSED_OVER | PARAMETER_FILE_STRUCTURE => "A file cannot be used",
                _ if analysis.deployments.is_empty() => "This would not run",
                _ => "Passes validation, then fails",
            };
            return verdict(Tone::Error, headline, &error.message);
        }
        let is_open_choice =
            |advice: &&Diagnostic| advice.code == PROVIDER_NOT_PINNED && advice.severity == Severity::Warning;
        if let Some(advice) = analysis.diagnostics.iter().find(is_open_choice) {
            return verdict(Tone::Warning, "It depends on the provider’s release", &advice.message);
        }
        let warnings =
            analysis.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning).count();
        let (tone, headline, mut detail) = match (analysis.deployments.as_slice(), &analysis.cluster) {
            (_, None) | ([_, ..], _) if !analysis.terraform.is_empty() && analysis.lone_deployments().is_empty() => {
                configurations(analysis)
            }
            ([], Some(cluster)) => super::grid::verdict(cluster),
            ([], None) if !analysis.explanations.is_empty() => (
                Tone::Unknown,
                "This is an error from Azure",
                "add the template that it is about, to see the cause".to_owned(),
            ),
            ([], None) => {
                let empty = "the files are empty. Paste an ARM template, Terraform or Service Fabric files";
                let why = analysis.diagnostics.first().map_or(empty, |note| &note.message);
                (Tone::Unknown, "Nothing to rehearse", why.to_owned())
            }
            (deployments, _) => (Tone::Pass, "Passes validation", order(deployments)),
        };
        let absent = analysis.diagnostics.iter().filter(|note| note.code == LINKED_TEMPLATE_MISSING).count();
        if absent > 0 {
            detail += &format!(", less {} not among the files", counted(absent, "linked template"));
        }
        if analysis.environment_runs > 0 {
            detail += &format!(", and in {}", counted(analysis.environment_runs, "more environment"));
        }
        if warnings > 0 {
            detail += &format!(", with {}", counted(warnings, "warning"));
        }
        verdict(if warnings > 0 { Tone::Warning } else { tone }, headline, &detail)
    }
}

/// Terraform or its provider fails before Azure is asked.
fn stops_terraform(diagnostic: &Diagnostic) -> bool {
    diagnostic.is_error() && diagnostic.azure_code.is_none() && is_own(diagnostic.code)
}

/// "azurerm 1.20"
fn release(analysis: &Analysis) -> Option<String> {
    match analysis.terraform.as_slice() {
        [Configuration { provider: Some(Provider { version: Some(version), .. }), .. }] => {
            Some(format!("azurerm {}", version.short()))
        }
        _ => None,
    }
}

fn configurations(analysis: &Analysis) -> (Tone, &'static str, String) {
    let blocks = counted(analysis.terraform.iter().map(|configuration| configuration.blocks.len()).sum(), "block");
    let (all, unknown) =
        (analysis.deployments.len(), analysis.deployments.iter().filter(|deployment| deployment.ok.is_none()).count());
    let templates = counted(all, "template deployment");
    let under = release(analysis).map_or(String::new(), |release| format!(", under {release}"));
    match (all, unknown) {
        (0, _) => (Tone::Unknown, "No template is deployed", format!("Terraform can order the {blocks}")),
        (_, 0) => (Tone::Pass, "Passes validation", format!("{templates} among {blocks}{under}")),
        _ => {
            (Tone::Unknown, "It cannot be told from these files", format!("{unknown} of {templates} cannot be judged"))
        }
    }
}

fn order(deployments: &[Deployment]) -> String {
    let [deployment] = deployments else { return counted(deployments.len(), "template") };
    let deployed: Vec<_> = deployment.resources.iter().filter(|resource| !resource.is_skipped()).collect();
    let is_sure = deployed.iter().all(|resource| resource.doubt.is_sure());
    let proviso = if is_sure && deployment.parameters.is_known() { "" } else { ", as far as the values are known" };
    format!("{} in {}{proviso}", counted(deployed.len(), "resource"), counted(deployment.waves.len(), "wave"))
}
