//! No configuration panics or hangs the core.

use super::*;

const EXAMPLES: [&str; 3] = [
    include_str!("../../../../web/examples/provider-release/main.tf"),
    include_str!("../../../../web/examples/complete-mode/main.tf"),
    include_str!("../../../../web/examples/complete-mode/modules/reports/workflows.tf"),
];

#[test]
fn every_half_typed_example_gives_places_inside_its_file() {
    for example in EXAMPLES {
        for cut in (0..example.len()).step_by(7) {
            let (head, tail) = example.split_at(cut);
            for form in [head.to_owned(), format!("{head}é${{\"{tail}"), format!("{head}{}", &tail[1..])] {
                let run = run_files(&[("main.tf", &form)], json!({}));
                let labels = list(&run.report["diagnostics"]).iter().flat_map(|diagnostic| list(&diagnostic["labels"]));
                assert!(labels.map(|label| run.spanned(&label["span"])).all(|text| form.contains(&text)));
            }
        }
    }
}

#[test]
fn what_grows_without_bound_is_refused() {
    let doubling: String =
        (1..40).map(|step| format!("l{step} = \"${{local.l{0}}}${{local.l{0}}}\"\n", step - 1)).collect();
    for main in [
        format!("locals {{ a = {}1 }}", "[(".repeat(5000)),
        format!("locals {{ a = \"{}\" }}", "%{if true}".repeat(5000)),
        format!("locals {{\nl0 = \"x\"\n{doubling}}}"),
        "locals { a = setproduct(range(1000), range(1000), range(1000)) }".to_owned(),
        "locals { a = format(\"%999999999s\", 1) }".to_owned(),
        "locals { a = templatefile(\"again.tftpl\", {}) }".to_owned(),
        "resource \"a_b\" \"c\" { count = 1e12 }".to_owned(),
    ] {
        let analyse = move || run_module(&main, &[("again.tftpl", "x${templatefile(\"again.tftpl\", {})}")]);
        let run = std::thread::Builder::new().stack_size(64 << 20).spawn(analyse).unwrap().join().unwrap();
        assert_eq!(run.codes("error"), ["input-limit"], "{:.80}", run.main_file());
    }
}

#[test]
fn long_chains_are_no_deep_recursion() {
    let chain: String = (1..5000).map(|step| format!("l{step} = local.l{} + 1\n", step - 1)).collect();
    let main = format!("locals {{\n{chain}l0 = 0{}\n}}\n", " + 1".repeat(5000)) + &probe("local.l4999");
    assert_eq!(run_module(&main, &[]).clean().probed(), 9999);
}
