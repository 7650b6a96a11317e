//! One line on each built-in function.

use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Copy, Serialize, Tsify)]
pub struct ManualEntry {
    pub signature: &'static str,
    pub summary: &'static str,
}

impl ManualEntry {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }
}

pub fn entries() -> impl Iterator<Item = ManualEntry> {
    let lines = include_str!("manual.txt").lines().filter_map(|line| line.split_once(": "));
    lines.map(|(signature, summary)| ManualEntry { signature, summary })
}

pub fn entry(name: &str) -> Option<ManualEntry> {
    entries().find(|entry| entry.name().eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use template::functions;

    #[test]
    fn the_manual_and_the_evaluator_know_the_same_functions() {
        let only_for_compilers = ["list", "self", "externalInputs", "extensions"];
        for function in functions::all().filter(|function| !only_for_compilers.contains(&function.name)) {
            assert!(super::entry(function.name).is_some(), "{} has no entry", function.name);
        }
        for entry in super::entries() {
            assert!(functions::named(entry.name()).is_some(), "{} is no function", entry.name());
        }
    }
}
