//! Sorts the files by kind, and says which play no part.

use std::rc::Rc;

use base::diagnostic::{Diagnostic, Severity};
use base::path::Path;
use base::source::{Source, Span};
use base::wording::quoted;
use base::workspace::{File, Options};
use base::{codes, limits, pipeline_tokens};
use lang_terraform::files::{ParsedFile, Role, role_of};
use rustc_hash::FxHashSet;
use template::{Library, TemplateFile};
use {fabric, lang_terraform, template};

use crate::azure_error::PastedError;
use crate::recognise::{Recognised, is_bicep, recognise_with_tokens};

#[derive(Clone, Default)]
pub struct Inputs {
    pub files: Vec<Span>,
    pub terraform: lang_terraform::Inputs,
    pub arm: template::Inputs,
    pub fabric: fabric::Inputs,
    pub pasted_errors: Rc<[PastedError]>,
    /// Terraform's may well be, and are not among these.
    pub empty: Vec<Span>,
    /// The names of the files that are a part of some deployment, be they of a kind that is read or not.
    pub deployable: Rc<FxHashSet<String>>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn read(files: Vec<File>) -> Inputs {
    let mut inputs = Inputs::default();
    let files: Vec<Span> = files.into_iter().map(|file| Source::open(file.name, file.text)).collect();
    if let Some(refusal) = refuse_size(&files) {
        return Inputs { diagnostics: vec![refusal], ..inputs };
    }
    let (mut unrelated, mut pasted_errors, mut deployable) = (Vec::new(), Vec::new(), FxHashSet::default());
    for file in &files {
        let mut tokens = Vec::new();
        let recognised = recognise_with_tokens(file, &mut tokens);
        let is_bicep = matches!(recognised, Recognised::Other { .. }) && is_bicep(file);
        if is_bicep || !matches!(recognised, Recognised::Other { is_unrelated: true, .. } | Recognised::Xml(_)) {
            deployable.insert(file.file_name().to_owned());
            inputs.diagnostics.extend(pipeline_tokens::note(&tokens));
        }
        inputs.arm.rivals.extend(is_bicep.then(|| Path::new(file.file_name())));
        match recognised {
            Recognised::Empty => inputs.empty.extend(role_of(file).is_none().then(|| file.clone())),
            Recognised::AzureError(error) => pasted_errors.push(*error),
            Recognised::Template(template) => inputs.arm.templates.push(*template),
            Recognised::Parameters(values) => inputs.arm.parameter_files.push(values),
            Recognised::ClusterConfig(root) => inputs.fabric.configs.push(root),
            // `terraform init` keeps its copies of remote modules there.
            Recognised::Terraform(_, content)
                if content.file_name().split(['/', '\\']).any(|folder| folder == ".terraform") => {}
            Recognised::Terraform(role, content) => inputs.terraform.files.push(ParsedFile::new(role, content)),
            Recognised::Xml(content) => inputs.fabric.manifests.push(content),
            Recognised::Other { diagnostic, is_unrelated: true } => unrelated.push(*diagnostic),
            Recognised::Other { diagnostic, .. } => inputs.diagnostics.push(*diagnostic),
        }
    }
    // Beside files that are read, one of another kind is just a neighbour from the same folder.
    let has_subject = inputs.has_subject();
    inputs.diagnostics.extend(unrelated.into_iter().map(|fault| if has_subject { pass_over(fault) } else { fault }));
    inputs.arm.rules = Some(checks::check);
    inputs.arm.library = Rc::new(Library::of(&inputs.arm.templates));
    Inputs { files, pasted_errors: pasted_errors.into(), deployable: Rc::new(deployable), ..inputs }
}

fn pass_over(fault: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Note, code: codes::FILE_PASSED_OVER, ..fault }
}

impl Inputs {
    pub(super) fn has_subject(&self) -> bool {
        let Inputs { arm, terraform, fabric, .. } = self;
        arm.templates.len() + terraform.files.len() + fabric.configs.len() + fabric.manifests.len() > 0
    }

    pub(super) fn has_file(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.file_name() == name)
    }

    /// What is wrong with the parameter file that the options choose, where reading it has not told.
    pub(super) fn judge_choice(&self, options: &Options) -> Option<Diagnostic> {
        let name = options.parameter_file.as_deref()?;
        let Some(file) = self.files.iter().find(|file| file.file_name() == name) else {
            let message = format!("there is no parameter file {}", quoted(name));
            return self.has_subject().then(|| Diagnostic::note(codes::INVALID_OPTION, message));
        };
        let is_other_kind = self.arm.templates.iter().any(|template| file.contains(&template.root.span))
            || self.fabric.configs.iter().any(|config| file.contains(&config.span))
            || self.terraform.files.iter().any(|own| own.role() != Role::Values && file.contains(own.content()));
        let message = format!("{} is chosen as the parameter file, and is none", quoted(name));
        let error = Diagnostic::error(template::codes::PARAMETER_FILE_STRUCTURE, message);
        is_other_kind.then(|| error.with_label(&file.trimmed().slice(0..1), "this gives no values"))
    }

    /// Less what the parameter file `name` cannot change. A cluster may be made of any of the files.
    pub(super) fn for_environment(&self, name: &str, has_cluster: bool) -> Inputs {
        let mut inputs = self.clone();
        inputs.arm.is_for_chosen_only = !has_cluster;
        if !has_cluster && self.arm.parameter_files.iter().any(|file| file.span.file_name() == name) {
            inputs.terraform.files.clear();
        }
        inputs
    }

    /// A file that Terraform reads is judged as it is used there.
    pub(super) fn leave_to(&mut self, terraform: &lang_terraform::model::Analysis) {
        if terraform.configurations.is_empty() {
            return;
        }
        let is_unread = |part: &Span| !terraform.files.is_read(part.file_name());
        // Terraform fills these in before they are JSON.
        let is_unfilled = |error: &Diagnostic| {
            error.code == codes::JSON_SYNTAX
                && error.place().is_some_and(|place| has_interpolation(&place.whole_file()))
        };
        let is_own = |file: &TemplateFile| is_unread(&file.root.span) && !file.error.as_ref().is_some_and(is_unfilled);
        for template in self.arm.templates.extract_if(.., |template| !is_own(template)) {
            self.arm.rivals.push(Path::new(template.root.span.file_name()));
            self.diagnostics.extend(template.error);
        }
        self.arm.parameter_files.retain(|values| is_unread(&values.span));
        self.fabric.manifests.retain(is_unread);
        self.diagnostics.retain(|fault| fault.place().is_none_or(is_unread));
        for error in self.diagnostics.iter_mut().filter(|error| is_unfilled(error)) {
            let file = error.labels[0].span.whole_file();
            *error = Diagnostic::note(codes::FILE_PASSED_OVER, format!("{} is not used", quoted(file.file_name())))
                .with_label(
                    &file.trimmed().slice(0..1),
                    "it has `${…}`, and no instance of a Terraform block fills it in",
                );
        }
    }
}

/// Whether it seems to be a source for `templatefile()`.
pub fn has_interpolation(file: &Span) -> bool {
    file.text().contains("${") || file.text().contains("%{")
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
