//! Which parameter file goes with which template.

use super::{Inputs, TemplateFile};
use crate::codes;
use crate::diagnostic::{Diagnostic, Fix};
use crate::syntax::Node;
use crate::wording::quoted;
use crate::workspace::Options;

pub struct Pairing<'a> {
    inputs: &'a Inputs,
    chosen: Option<&'a Node>,
}

impl<'a> Pairing<'a> {
    pub fn new(inputs: &'a Inputs, options: &Options, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let name = options.parameter_file.as_deref();
        let chosen = inputs.parameter_files.iter().find(|file| Some(file.span.file_name()) == name);
        // The option may name a Service Fabric parameter file, which is no concern here.
        if let Some(name) = name.filter(|name| {
            chosen.is_none() && !inputs.templates.is_empty() && !name.to_ascii_lowercase().ends_with(".xml")
        }) {
            diagnostics
                .push(Diagnostic::note(codes::INVALID_OPTION, format!("there is no parameter file {}", quoted(name))));
        }
        Pairing { inputs, chosen }
    }

    pub fn parameters_for(&self, template: &TemplateFile) -> Option<&'a Node> {
        let candidates: Vec<&Node> =
            self.inputs.parameter_files.iter().filter(|file| self.may_serve(file, template)).collect();
        let chosen = self.chosen.filter(|chosen| candidates.iter().any(|file| file.span == chosen.span));
        let plain_name = format!("{}.parameters", stem(template.root.span.file_name()));
        let plain = candidates.iter().copied().find(|file| stem(file.span.file_name()) == plain_name);
        chosen.or(plain).or(candidates.first().copied().filter(|_| candidates.len() == 1))
    }

    /// Of the templates that declare any of a file's names, it serves its namesake; else one beside it; else the best fit.
    fn may_serve(&self, file: &Node, template: &TemplateFile) -> bool {
        let rank = |template: &TemplateFile| {
            let template_stem = stem(template.root.span.file_name());
            let suffix = stem(file.span.file_name()).strip_prefix(&template_stem).map(str::to_owned);
            let is_namesake = suffix.is_some_and(|suffix| suffix.starts_with(['.', '-', '_']));
            let declared = template.root.get("parameters");
            let shared = file
                .members()
                .iter()
                .take(256)
                .filter(|member| declared.is_some_and(|declared| declared.member(&member.key).is_some()));
            let shared = shared.count();
            let is_beside = folder(file.span.file_name()) == folder(template.root.span.file_name());
            (shared > 0, if is_namesake { template_stem.len() } else { 0 }, shared > 0 && is_beside, shared)
        };
        let own = rank(template);
        self.inputs.templates.len() == 1
            || (own != Default::default() && self.inputs.templates.iter().all(|other| rank(other) <= own))
    }

    pub fn note_unused<'t>(
        &self,
        templates: impl Iterator<Item = &'t TemplateFile>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let templates: Vec<_> = templates.collect();
        let used: Vec<&Node> = templates.iter().filter_map(|template| self.parameters_for(template)).collect();
        for file in self.inputs.parameter_files.iter().filter(|file| used.iter().all(|used| used.span != file.span)) {
            let name = file.span.file_name();
            let can_serve = templates.iter().any(|template| self.may_serve(file, template));
            let reason = if can_serve {
                "only one parameter file applies at a time"
            } else {
                "its template is not here, or gets its values from one that links it"
            };
            let fix = can_serve.then(|| {
                Fix::set_options(
                    format!("Use {}", quoted(name)),
                    Options { parameter_file: Some(name.to_owned()), ..Options::default() },
                )
            });
            let note =
                Diagnostic::note(codes::FILE_PASSED_OVER, format!("the parameter file {} is not used", quoted(name)));
            diagnostics.push(note.with_label(&file.opening(), reason).with_fixes(fix));
        }
    }
}

/// `Main.Prod.parameters.json` gives `main.prod.parameters`.
fn stem(name: &str) -> String {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase().replace('\\', "/")
}

fn folder(name: &str) -> &str {
    &name[..name.rfind(['/', '\\']).unwrap_or(0)]
}
