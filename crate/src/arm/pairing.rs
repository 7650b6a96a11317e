//! Which parameter file goes with which template.

use rustc_hash::{FxHashMap, FxHashSet};

use super::template::MOST_PARAMETERS;
use super::{Inputs, TemplateFile};
use crate::codes;
use crate::diagnostic::{Diagnostic, Fix};
use crate::source::Span;
use crate::syntax::{Member, Node};
use crate::wording::quoted;
use crate::workspace::Options;

pub struct Pairing<'a> {
    inputs: &'a Inputs,
    chosen: Option<&'a Node>,
    /// For each template, the parameter files that may serve it.
    candidates: FxHashMap<&'a Span, Vec<&'a Node>>,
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
        Pairing { inputs, chosen, candidates: candidates(inputs) }
    }

    fn candidates_for(&self, template: &TemplateFile) -> &[&'a Node] {
        self.candidates.get(&template.root.span).map_or(&[], Vec::as_slice)
    }

    pub fn parameters_for(&self, template: &TemplateFile) -> Option<&'a Node> {
        let candidates = self.candidates_for(template);
        let chosen = self.chosen.filter(|chosen| candidates.iter().any(|file| file.span == chosen.span));
        let plain_name = format!("{}.parameters", stem(template.root.span.file_name()));
        let plain = candidates.iter().copied().find(|file| stem(file.span.file_name()) == plain_name);
        chosen.or(plain).or(candidates.first().copied().filter(|_| candidates.len() == 1))
    }

    pub fn note_unused<'t>(
        &self,
        templates: impl Iterator<Item = &'t TemplateFile>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let templates: Vec<_> = templates.collect();
        let used: FxHashSet<&Span> =
            templates.iter().filter_map(|template| self.parameters_for(template)).map(|file| &file.span).collect();
        let usable: FxHashSet<&Span> =
            templates.iter().flat_map(|template| self.candidates_for(template)).map(|file| &file.span).collect();
        for file in self.inputs.parameter_files.iter().filter(|file| !used.contains(&file.span)) {
            let name = file.span.file_name();
            let can_serve = usable.contains(&file.span);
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

/// Of the templates that declare any of a file's names, it serves its namesake; else one beside it; else the best fit.
fn candidates(inputs: &Inputs) -> FxHashMap<&Span, Vec<&Node>> {
    if let [only] = inputs.templates.as_slice() {
        return [(&only.root.span, inputs.parameter_files.iter().collect())].into_iter().collect();
    }
    let stems: Vec<String> = inputs.templates.iter().map(|template| stem(template.root.span.file_name())).collect();
    let mut candidates: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for file in &inputs.parameter_files {
        let own_stem = stem(file.span.file_name());
        let rank = |(template, stem): (&TemplateFile, &String)| {
            let is_namesake = own_stem.strip_prefix(stem).is_some_and(|suffix| suffix.starts_with(['.', '-', '_']));
            let declared = template.root.get("parameters");
            let is_declared = |member: &&Member| declared.is_some_and(|all| all.member(&member.key).is_some());
            let shared = file.members().iter().take(MOST_PARAMETERS).filter(is_declared).count();
            let is_beside = folder(file.span.file_name()) == folder(template.root.span.file_name());
            (shared > 0, if is_namesake { stem.len() } else { 0 }, shared > 0 && is_beside, shared)
        };
        let ranks: Vec<_> = inputs.templates.iter().zip(&stems).map(rank).collect();
        let best = ranks.iter().max().filter(|&&best| best != Default::default());
        for (template, _) in inputs.templates.iter().zip(&ranks).filter(|&(_, rank)| Some(rank) == best) {
            candidates.entry(&template.root.span).or_default().push(file);
        }
    }
    candidates
}

/// `Main.Prod.parameters.json` gives `main.prod.parameters`.
fn stem(name: &str) -> String {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase().replace('\\', "/")
}

fn folder(name: &str) -> &str {
    &name[..name.rfind(['/', '\\']).unwrap_or(0)]
}
