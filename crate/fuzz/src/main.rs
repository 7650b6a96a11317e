//! One input kind for each run, named by `REHEARSE_FUZZ`. A panic, an overflow or a hang is a finding.
#![no_main]

use std::sync::LazyLock;

use rehearse::report::Report;
use rehearse::view::View;
use rehearse::workspace::{File, Workspace};

static KIND: LazyLock<String> = LazyLock::new(|| std::env::var("REHEARSE_FUZZ").unwrap_or_default());

const TEMPLATE: &str = include_str!("../../../web/examples/circular/template.json");

libfuzzer_sys::fuzz_target!(|text: &str| match KIND.as_str() {
    "expression" => drop(serde_json::to_string(&rehearse::evaluate(text, Workspace::default()))),
    "constraint" => match_constraint(text),
    "json" => analyze(&[("template.json", text)]),
    "xml" => analyze(&[("Manifest.xml", text)]),
    "hcl" => analyze(&[("main.tf", text)]),
    "error" => analyze(&[("template.json", TEMPLATE), ("error.txt", text)]),
    _ => analyze(&files_in(text)),
});

/// The first line is the constraint, and the rest the value of every property.
fn match_constraint(text: &str) {
    let (constraint, value) = text.split_once('\n').unwrap_or((text, "1"));
    for is_primary in [false, true] {
        rehearse::match_constraint(constraint, |_| Some(value), is_primary);
    }
}

/// Files are parted by form feeds, and each starts with a line that names it.
fn files_in(text: &str) -> Vec<(&str, &str)> {
    text.split('\u{c}').filter_map(|file| file.split_once('\n')).collect()
}

/// Writing the answer out also checks that each span lies on whole characters.
fn analyze(files: &[(&str, &str)]) {
    let files = files.iter().map(|&(name, text)| File { name: name.to_owned(), text: text.to_owned() });
    let workspace = Workspace { files: files.collect(), ..Workspace::default() };
    // One of the two for each input, since the analysis is most of the work.
    let wants_view = workspace.files.first().is_some_and(|file| file.text.len() % 2 == 0);
    let analysis = rehearse::analyze(workspace);
    let written = match wants_view {
        true => serde_json::to_string(&View::new(analysis, &[])),
        false => serde_json::to_string(&Report::new(analysis, true)),
    };
    written.unwrap();
}
