//! Says how to leave a workspace's secrets out of a link.

use std::ops::Range;

use base::diagnostic::Edit;
use base::source::{Source, Span};
use base::workspace::Workspace;
use rustc_hash::FxHashSet;
use secrets::STAND_IN;
use secrets::written::{FileSecrets, Secret, Written, without_overlaps};
use serde::Serialize;
use tsify::Tsify;

use crate::files::outline;

#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Secrets {
    /// Those that are kept too. The same workspace gives the same list.
    pub findings: Vec<Finding>,
    /// For each file: in order, and not overlapping.
    #[tsify(type = "(Span & { text: string })[][]")]
    pub edits: Vec<Vec<Edit>>,
    /// The names to drop from `options.parameters`.
    pub parameters: Vec<String>,
    /// The names in `options.parameters` whose values are known for secrets, whether they are dropped or not.
    pub secure_parameters: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct Finding {
    /// It names the value and never shows it.
    pub what: String,
    /// "main.json, line 4", or "the form".
    pub place: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

/// `kept` are the indexes of the findings that the person has put back.
pub fn find_secrets(workspace: Workspace, kept: &[usize]) -> Secrets {
    let files: Vec<Span> = workspace.files.into_iter().map(|file| Source::open(file.name, file.text)).collect();
    let (written, kept) =
        (Written::find(files.iter().map(outline).collect(), &workspace.options, &[]), FxHashSet::from_iter(kept));
    let mut found = Secrets::default();
    for file in &written.files {
        let first = found.findings.len();
        let left_out = file.secrets.iter().zip(first..).filter(|(_, index)| !kept.contains(index));
        found.edits.push(edits(file, &left_out.map(|(secret, _)| secret).collect::<Vec<_>>()));
        found.findings.extend(file.secrets.iter().map(|secret| {
            let span = file.outline.file.slice(secret.parts[0].clone());
            let place = format!("{}, line {}", span.file_name(), span.line());
            Finding { what: secret.what.clone(), place, span: Some(span) }
        }));
    }
    for typed in written.typed {
        found.parameters.extend((!kept.contains(&found.findings.len())).then(|| typed.name.clone()));
        found.secure_parameters.extend((!typed.is_only_undeclared).then_some(typed.name));
        found.findings.push(Finding { what: typed.what, place: "the form".to_owned(), span: None });
    }
    found
}

fn edits(FileSecrets { outline, .. }: &FileSecrets, secrets: &[&Secret]) -> Vec<Edit> {
    let (file, removed): (_, FxHashSet<&Span>) =
        (&outline.file, secrets.iter().filter_map(|secret| secret.entry.as_ref()).collect());
    let cuts = outline.cuts(&|entry| removed.contains(&entry.span)).into_iter().map(|cut| (cut, ""));
    let parts = secrets.iter().flat_map(|secret| &secret.parts).map(|part| (part.clone(), stand_in(file.text(), part)));
    let edits = without_overlaps(cuts.chain(parts).collect()).into_iter();
    edits.map(|(range, text)| Edit { span: file.slice(range), text: text.to_owned() }).collect()
}

/// A number that stands without quotes must stay one.
fn stand_in(text: &str, part: &Range<usize>) -> &'static str {
    let is_number = text[part.clone()].parse::<f64>().is_ok() && !text[..part.start].ends_with(['"', '\'']);
    if is_number { "0" } else { STAND_IN }
}
