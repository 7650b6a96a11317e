//! Tells which fixes land in a heredoc, a template file or a `jsonencode`, and which of those would do harm there.

use base::diagnostic::{Code, Edit, Fix};
use base::source::Span;

use crate::codes;
use crate::files::role_of;
use crate::model::Configuration;

pub struct FixSites<'a> {
    /// Terraform's own, and its template files.
    files: Vec<&'a Span>,
    pins: Vec<&'a Span>,
}

impl<'a> FixSites<'a> {
    pub fn new(files: &'a [Span], configurations: &'a [Configuration]) -> Self {
        let is_code =
            |file: &&Span| role_of(file).is_some() || file.text().contains("${") || file.text().contains("%{");
        let providers = configurations.iter().filter_map(|configuration| configuration.provider.as_ref());
        FixSites {
            files: files.iter().filter(|file| !configurations.is_empty() && is_code(file)).collect(),
            pins: providers.flat_map(|provider| &provider.constraints).map(|(_, span)| span).collect(),
        }
    }

    /// The survey of releases has tried what a pin's edit selects, and a syntax error hides all that follows it.
    pub fn is_beyond_doubt(&self, code: Code, fix: &Fix) -> bool {
        [codes::PROVIDER_NOT_PINNED, codes::TERRAFORM_SYNTAX].contains(&code)
            || fix.edits.iter().all(|edit| self.pins.contains(&&edit.span))
    }

    pub fn concerns(&self, fix: &Fix) -> bool {
        fix.edits.iter().any(|edit| self.files.iter().any(|file| file.contains(&edit.span)))
    }
}

/// False if the fix would put a value where an expression stands.
pub fn keeps_expressions(code: Code, fix: &Fix) -> bool {
    codes::is_own(code) || fix.edits.iter().all(keeps_interpolations)
}

/// What an edit copies has them already, as it is taken from the file's own text.
fn keeps_interpolations(edit: &Edit) -> bool {
    let replaced = edit.span.text();
    let reads_values =
        ["${", "%{", "var.", "local.", "each.", "module.", "data."].iter().any(|sign| replaced.contains(sign));
    let has_stand_in = edit.text.chars().any(|character| character >= '\u{f0000}');
    let keeps = |sequence: &str| edit.text.contains(sequence.split_inclusive('}').next().unwrap_or(sequence));
    let keeps_all = match replaced.split_once("${") {
        Some((_, rest)) => rest.split("${").all(keeps),
        None => edit.text.contains(replaced),
    };
    !has_stand_in && (!reads_values || edit.text.is_empty() || keeps_all)
}
