//! No configuration panics or hangs the core.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;

const EXAMPLES: [&str; 3] = [
    include_str!("../../../../../web/examples/provider-release/main.tf"),
    include_str!("../../../../../web/examples/complete-mode/main.tf"),
    include_str!("../../../../../web/examples/complete-mode/modules/reports/workflows.tf"),
];

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_half_typed_example_gives_places_inside_its_file(example in select(&EXAMPLES[..]), cut: Index) {
        let (head, tail) = example.split_at(cut.index(example.len()));
        for form in [head.to_owned(), format!("{head}é${{\"{tail}"), format!("{head}{}", &tail[1..])] {
            let run = run_files(&[("main.tf", &form)], json!({}));
            let labels = run.diagnostics().iter().flat_map(|diagnostic| list(&diagnostic["labels"]));
            prop_assert!(labels.map(|label| run.spanned(&label["span"])).all(|text| form.contains(&text)));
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
        format!(
            "locals {{ a = false ? {}1{} : \"never read\" }}",
            format!("\"{}${{", "%{if true}".repeat(20)).repeat(20),
            format!("}}{}\"", "%{endif}".repeat(20)).repeat(20)
        ),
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

#[test]
fn copies_that_each_instance_makes_are_charged() {
    let large = "x".repeat(1 << 20);
    // Comparing uses up most of the budget far sooner than copying would.
    let locals = "locals {\nlarge = file(\"large.bin\")\nspent = [for n in range(240) : local.large == n]\n}\n";
    let errors =
        |block: &str| run_module(&format!("{locals}{block}"), &[("large.bin", &large)]).codes("error").join(" ");
    let copying =
        "resource \"azurerm_key_vault\" \"a\" {\ncount = 20\nname = local.large\nresource_group_name = \"g\"\n}";
    let sharing = "data \"local_file\" \"a\" {\ncount = 1000\nfilename = \"large.bin\"\n}";
    assert_eq!([errors(copying), errors(sharing)], ["input-limit", ""]);
}

#[test]
fn thousands_of_instances_may_look_themselves_up() {
    let members: String = (0..3000).map(|number| format!("k{number} = {{ name = \"store-{number}\" }}\n")).collect();
    let arguments = "own = lookup(local.map, \"k${count.index}\").name\nitem = element(local.list, count.index).name\nof = length(local.map)";
    let main = format!(
        "locals {{\nmap = {{\n{members}}}\nlist = values(local.map)\n}}\nresource \"a_b\" \"c\" {{\ncount = 3000\n{arguments}\n}}\n"
    );
    let run = run_module(&(main + &probe("[a_b.c[2999].own, a_b.c[0].item, a_b.c[1].of]")), &[]).clean();
    assert_eq!(*run.probed(), json!(["store-2999", "store-0", 3000]));
}

#[test]
fn thousands_of_blocks_may_read_variables_whose_file_is_missing() {
    let block = |number: usize| format!("resource \"a_b\" \"r{number}\" {{ tags = [var.a, var.b, var.c] }}\n");
    let run = run_module(&(0..1500).map(block).collect::<String>(), &[]).clean();
    assert_eq!(run.codes("note"), ["terraform-undeclared"; 3]);
}

#[test]
fn thousands_of_blocks_may_read_one_long_chain() {
    let chain: String = (1..8000).map(|step| format!("l{step} = local.l{}\n", step - 1)).collect();
    let readers: String =
        (0..5000).map(|number| format!("resource \"a_b\" \"r{number}\" {{ n = local.l7999 }}\n")).collect();
    let main = format!("locals {{\nl0 = a_b.first.id\n{chain}}}\nresource \"a_b\" \"first\" {{}}\n{readers}");
    let edges = run_module(&main, &[]).clean().edges();
    assert_eq!((edges.len(), edges[0].as_str()), (5000, "a_b.r0<a_b.first"));
}
