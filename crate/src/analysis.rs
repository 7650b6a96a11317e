//! The way through the core: recognise the files, rehearse the templates, place the services.

use std::rc::Rc;

use crate::arm::model::Deployment;
use crate::arm::watch::Watch;
use crate::azure_error::{self, Explanation, PastedError};
use crate::diagnostic::{Diagnostic, Severity};
use crate::fabric::model::Cluster;
use crate::recognise::{Recognised, recognise};
use crate::source::{Source, Span};
use crate::value::Value;
use crate::wording::quoted;
use crate::workspace::{File, Workspace};
use crate::{arm, codes, fabric, limits};

/// All that is known. The public report and the page's view are two ways to tell it.
pub struct Analysis {
    /// The worst first.
    pub diagnostics: Vec<Diagnostic>,
    pub deployments: Vec<Deployment>,
    pub cluster: Option<Cluster>,
    /// Of the errors from Azure that were pasted as files.
    pub explanations: Vec<Explanation>,
}

#[derive(Default)]
pub struct Inputs {
    pub arm: arm::Inputs,
    pub fabric: fabric::Inputs,
    pub pasted_errors: Vec<PastedError>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn analyze(workspace: Workspace) -> Analysis {
    analyze_watching(workspace, None)
}

pub fn analyze_watching(workspace: Workspace, watch: Option<Rc<Watch>>) -> Analysis {
    let Inputs { mut arm, mut fabric, pasted_errors, mut diagnostics } = read(workspace.files);
    arm.watch = watch;
    let deployments = arm::analyze(&arm, &workspace.options, &mut diagnostics);
    fabric.resources = fabric::resources_in(&deployments);
    let cluster = fabric::analyze(&fabric, &workspace.options, &mut diagnostics);
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    if diagnostics.len() > limits::DIAGNOSTICS {
        let left_out = diagnostics.drain(limits::DIAGNOSTICS - 1..).count();
        diagnostics.push(Diagnostic::note(codes::INPUT_LIMIT, format!("{left_out} more problems are not listed")));
    }
    let explanations = azure_error::explain(&pasted_errors, &deployments, &workspace.options, &mut diagnostics);
    Analysis { diagnostics, deployments, cluster, explanations }
}

/// `text` as it would stand in the outputs of the workspace's first template.
pub fn evaluate(text: &str, workspace: Workspace) -> Result<Value, Box<Diagnostic>> {
    arm::evaluate(text, &read(workspace.files).arm, &workspace.options)
}

pub fn read(files: Vec<File>) -> Inputs {
    let mut inputs = Inputs::default();
    let files: Vec<Span> = files.into_iter().map(|file| Source::open(file.name, file.text)).collect();
    if let Some(refusal) = refuse_size(&files) {
        return Inputs { diagnostics: vec![refusal], ..inputs };
    }
    let mut unrelated = Vec::new();
    for file in &files {
        match recognise(file) {
            Recognised::Empty => {}
            Recognised::AzureError(error) => inputs.pasted_errors.push(error),
            Recognised::Template(template) => inputs.arm.templates.push(*template),
            Recognised::Parameters(values) => inputs.arm.parameter_files.push(values),
            Recognised::ClusterConfig(root) => inputs.fabric.configs.push(root),
            Recognised::Xml(content) => inputs.fabric.manifests.push(content),
            Recognised::Other { diagnostic, is_unrelated: true } => unrelated.push(*diagnostic),
            Recognised::Other { diagnostic, .. } => inputs.diagnostics.push(*diagnostic),
        }
    }
    // Beside files that are read, one of another kind is just a neighbour from the same folder.
    let has_subject = inputs.arm.templates.len() + inputs.fabric.configs.len() + inputs.fabric.manifests.len() > 0;
    let pass_over = |fault: Diagnostic| {
        if has_subject {
            Diagnostic { severity: Severity::Note, code: codes::FILE_PASSED_OVER, ..fault }
        } else {
            fault
        }
    };
    inputs.diagnostics.extend(unrelated.into_iter().map(pass_over));
    inputs
}

fn refuse_size(files: &[Span]) -> Option<Diagnostic> {
    let largest = files.iter().max_by_key(|file| file.text().len())?;
    let message = if largest.text().len() > limits::FILE_BYTES {
        format!("{} is larger than {} MB", quoted(largest.file_name()), limits::FILE_BYTES >> 20)
    } else if files.iter().map(|file| file.text().len()).sum::<usize>() > limits::WORKSPACE_BYTES {
        format!("the files are larger than {} MB together", limits::WORKSPACE_BYTES >> 20)
    } else if files.len() > limits::FILES {
        format!("there are more than {} files", limits::FILES)
    } else {
        return None;
    };
    Some(
        Diagnostic::error(codes::INPUT_LIMIT, message)
            .with_label(&largest.slice(0..1), "this is more than Rehearse reads"),
    )
}
