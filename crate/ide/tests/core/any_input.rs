//! No input may panic or hang the core, and every place that it gives lies inside its file.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::*;

const SAMPLES: [&str; 6] = [
    include_str!("../../../../web/examples/shop/template.json"),
    include_str!("../../../../web/examples/circular/template.json"),
    include_str!("../../../../web/examples/ledger/ClusterConfig.json"),
    include_str!("../../../../web/examples/ledger/ApplicationManifest.xml"),
    include_str!("../../../../web/examples/complete-mode/main.tf"),
    include_str!("../../../../web/examples/provider-release/main.tf"),
];

fn check(text: &str) {
    let run = run_files(&[("typed", text), ("cluster", SAMPLES[2])], json!({}));
    for diagnostic in run.diagnostics() {
        let edits = list(&diagnostic["fixes"]).iter().flat_map(|fix| list(&fix["edits"]));
        list(&diagnostic["labels"])
            .iter()
            .map(|label| &label["span"])
            .chain(edits)
            .for_each(|span| drop(run.spanned(span)));
        assert!(!list(&diagnostic["labels"]).is_empty(), "{diagnostic}");
    }
    assert!(!run.view().verdict.headline.is_empty());
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_file_that_is_cut_short_gives_a_report(sample in select(&SAMPLES[..]), length: Index) {
        check(sample.get(..length.index(sample.len())).unwrap_or_default());
    }

    #[test]
    fn a_damaged_file_gives_a_report(sample in 0..SAMPLES.len(), at in 0.0..1.0, cut in 0..12usize, typed in "[]\\[{}()<>&\"'\\\\/,:.=0a-cé😀 \n-]{0,3}") {
        let sample = SAMPLES[sample];
        let at = (sample.len() as f64 * at) as usize;
        check(&format!("{}{typed}{}", &sample[..at], &sample[(at + cut).min(sample.len())..]));
    }
}
