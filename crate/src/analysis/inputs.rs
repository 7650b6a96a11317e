//! Sorts the files by kind, and says which play no part.

use crate::azure_error::PastedError;
use crate::diagnostic::{Diagnostic, Severity};
use crate::recognise::{Recognised, recognise};
use crate::source::{Source, Span};
use crate::wording::quoted;
use crate::workspace::File;
use crate::{arm, codes, fabric, limits, terraform};

#[derive(Default)]
pub struct Inputs {
    pub files: Vec<Span>,
    pub terraform: terraform::Inputs,
    pub arm: arm::Inputs,
    pub fabric: fabric::Inputs,
    pub pasted_errors: Vec<PastedError>,
    pub diagnostics: Vec<Diagnostic>,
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
            Recognised::AzureError(error) => inputs.pasted_errors.push(*error),
            Recognised::Template(template) => inputs.arm.templates.push(*template),
            Recognised::Parameters(values) => inputs.arm.parameter_files.push(values),
            Recognised::ClusterConfig(root) => inputs.fabric.configs.push(root),
            // `terraform init` keeps its copies of remote modules there.
            Recognised::Terraform(_, content)
                if content.file_name().split(['/', '\\']).any(|folder| folder == ".terraform") => {}
            Recognised::Terraform(role, content) => inputs.terraform.files.push((role, content)),
            Recognised::Xml(content) => inputs.fabric.manifests.push(content),
            Recognised::Other { diagnostic, is_unrelated: true } => unrelated.push(*diagnostic),
            Recognised::Other { diagnostic, .. } => inputs.diagnostics.push(*diagnostic),
        }
    }
    // Beside files that are read, one of another kind is just a neighbour from the same folder.
    let has_subject = inputs.arm.templates.len()
        + inputs.terraform.files.len()
        + inputs.fabric.configs.len()
        + inputs.fabric.manifests.len()
        > 0;
    inputs.diagnostics.extend(unrelated.into_iter().map(|fault| if has_subject { pass_over(fault) } else { fault }));
    Inputs { files, ..inputs }
}

/// Whether the files hold nothing but ARM templates and their parameters, with no Service Fabric resource.
pub fn is_templates_only(files: Vec<File>) -> bool {
    let Inputs { files, terraform, fabric, pasted_errors, .. } = read(files);
    let others = terraform.files.len() + fabric.configs.len() + fabric.manifests.len() + pasted_errors.len();
    others == 0 && !files.iter().any(|file| file.text().to_ascii_lowercase().contains("servicefabric"))
}

fn pass_over(fault: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Note, code: codes::FILE_PASSED_OVER, ..fault }
}

impl Inputs {
    /// A file that Terraform reads is judged as it is used there. If Terraform deploys templates, no other is judged.
    pub(super) fn leave_to(&mut self, terraform: &terraform::Outcome) {
        if terraform.configurations.is_empty() {
            return;
        }
        let is_unread = |part: &Span| !terraform.files.is_read(part.file_name());
        self.diagnostics.retain(|fault| fault.place().is_none_or(is_unread));
        self.arm.templates.retain(|template| is_unread(&template.root.span));
        self.arm.parameter_files.retain(|values| is_unread(&values.span));
        self.fabric.manifests.retain(is_unread);
        if !terraform.deploys_templates {
            return;
        }
        let templates = self.arm.templates.drain(..).map(|template| template.root);
        let unused = templates.chain(self.arm.parameter_files.drain(..)).map(|root| {
            let message = format!("{} is not used", quoted(root.span.file_name()));
            Diagnostic::note(codes::FILE_PASSED_OVER, message)
                .with_label(&root.opening(), "no instance of a Terraform block reads it")
        });
        self.diagnostics = std::mem::take(&mut self.diagnostics).into_iter().map(pass_over).chain(unused).collect();
    }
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
