//! Checks each project, and keeps the secrets of one out of what is printed of another.

use base::sorting::Sorting;
use base::value::SharedStr;
use base::workspace::{File, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};
use secrets::written::Originals;

use super::Project;
use crate::analysis::analyze_among;
use crate::report::Printable;

/// The JSON of a [`Printable`] for each project. `on_progress` is told how many of the files are checked.
///
/// All secrets go into one search, and only a project that holds a copy is checked again, knowing just those that it
/// holds. Handing all of them to each project would take quadratic time.
pub fn printables(
    files: &[File],
    projects: &[Project],
    on_progress: &dyn Fn(usize),
) -> Vec<serde_json::Result<String>> {
    let indexes: FxHashMap<&str, usize> = files.iter().map(|file| file.name.as_str()).zip(0..).collect();
    let files_of = |project: &Project| {
        let mut own: Vec<usize> = project.files.iter().filter_map(|name| indexes.get(name.as_str()).copied()).collect();
        own.order();
        own.into_iter().map(|index| &files[index])
    };
    let analyze = |project: &Project, foreign| {
        let workspace = Workspace { files: files_of(project).cloned().collect(), options: project.options.clone() };
        analyze_among(workspace, Some(&project.surroundings), foreign)
    };

    let (mut secrets, mut checked, mut results) = (Originals::default(), FxHashSet::default(), Vec::new());
    for project in projects {
        let analysis = analyze(project, Vec::new());
        let known: FxHashSet<SharedStr> = analysis.masking.telling_texts().iter().cloned().collect();
        known.iter().for_each(|text| secrets.add("", None, text));
        // All that is computed from a secret is secure, so these count only if they look like one, as members do.
        analysis.masking.evaluated().all().iter().for_each(|text| secrets.add("", Some(""), text));
        results.push((Printable::json(&analysis), known));
        checked.extend(&project.files);
        on_progress(checked.len());
    }
    let secrets = secrets.only_telling();
    let masked = |(project, (json, known)): (&Project, (serde_json::Result<String>, FxHashSet<SharedStr>))| {
        let json = json?;
        // A name may be put together from parts, and so stand in no file.
        let texts = files_of(project).map(|file| file.text.as_str()).chain([json.as_str()]);
        let foreign: FxHashSet<_> =
            texts.flat_map(|text| secrets.texts_in(text)).filter(|text| !known.contains(text)).collect();
        if foreign.is_empty() { Ok(json) } else { Printable::json(&analyze(project, Vec::from_iter(foreign))) }
    };
    projects.iter().zip(results).map(masked).collect()
}
