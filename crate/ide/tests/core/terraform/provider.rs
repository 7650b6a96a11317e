//! Which release is selected, what it sends, and the advice on pins.

use super::*;

/// It passes from 0.3 to 3.117, except with 1.20.
fn nesting(head: &str) -> String {
    let nested =
        merged(deployment("n", json!({ "template": template(json!({})) })), json!({ "apiVersion": "2018-05-01" }));
    head.to_owned() + &legacy("d", &format!("template_body = {}", heredoc(&format!("\"resources\": [{nested:#}]"))))
}

fn run_pinned(constraint: &str) -> Run {
    run_files(&[("main.tf", &nesting(&pin(constraint)))], json!({}))
}

#[test]
fn each_release_sends_its_own_api_version() {
    for (release, api_version, ok) in [
        ("0.2.2", json!("2016-09-01"), false),
        ("1.19.0", json!("2017-05-10"), true),
        ("1.20.0", json!("2016-02-01"), false),
        ("1.21", json!("2018-05-01"), true),
        ("2.29.0", json!("2018-05-01"), true),
        ("v2.30.0", json!("2020-06-01"), true),
        ("3.117.1", json!("2020-06-01"), true),
        ("4.0.0", Value::Null, false),
    ] {
        let run = run_files(&[("main.tf", &nesting(&pin("= 1.19.0")))], json!({ "providerVersion": release }));
        assert_eq!((&run.deployment()["apiVersion"], &run.deployment()["ok"]), (&api_version, &json!(ok)), "{release}");
    }
    assert_eq!(
        run_files(&[("main.tf", &nesting(&pin("3.0.0")))], json!({ "providerVersion": "1.50" })).codes("error"),
        ["invalid-option"]
    );
}

#[test]
fn constraints_of_all_modules_hold_together_and_the_lock_beats_the_newest() {
    let required =
        |constraint: &str| format!("terraform {{\n required_providers {{\n azurerm = \"{constraint}\"\n }}\n}}\n");
    let main = nesting(&(required("~> 2.0") + "module \"m\" { source = \"./m\" }\n"));
    let with = |other: (&str, &str)| run_files(&[("main.tf", &main), ("m/a.tf", "locals {}"), other], json!({}));
    let lock = |version: &str| {
        format!("provider \"example.com/hashicorp/azurerm\" {{\n version = \"{version}\"\n hashes = [\"h1:a\",]\n}}")
    };
    assert_eq!(with(("m/b.tf", "")).clean().deployment()["apiVersion"], "2020-06-01");
    assert_eq!(with(("m/b.tf", &required("< 2.30"))).clean().deployment()["apiVersion"], "2018-05-01");
    assert_eq!(with((".terraform.lock.hcl", &lock("2.5.0"))).clean().deployment()["apiVersion"], "2018-05-01");
    assert_eq!(with((".terraform.lock.hcl", &lock("3.0.0"))).codes("error"), ["provider-version-conflict"]);
    assert_eq!(with(("m/b.tf", &required("> 3.0"))).codes("error"), ["provider-version-conflict"]);
}

#[test]
fn a_failing_release_is_blamed_on_its_pin_and_the_fix_moves_it() {
    snapshot!(run_pinned("1.20").fixable());
}

#[test]
fn a_loose_pin_is_narrowed_to_the_releases_that_pass() {
    snapshot!(titled(["~> 1.19", ">= 1.0", "< 2"].map(|loose| (loose, run_pinned(loose).fixable()))));
    run_pinned("~> 1.19.0").clean();
}

#[test]
fn a_release_that_this_syntax_cannot_be_used_with_is_no_hazard() {
    run_files(&[("main.tf", &nesting(&(pin("~> 1.19") + "locals { only_hcl2 = 1 + 1 }\n")))], json!({})).clean();
}

#[test]
fn without_a_pin_the_verdict_is_one_that_all_releases_share() {
    let run = run_files(&[("main.tf", &nesting(""))], json!({}));
    assert_eq!(
        (&run.deployment()["apiVersion"], &run.deployment()["ok"], run.codes("warning")),
        (&Value::Null, &Value::Null, vec!["provider-not-pinned"])
    );
    assert_eq!(run_files(&[("main.tf", &probe("1"))], json!({})).clean().deployment()["ok"], true);
    let symbolic = encoded(
        "languageVersion = \"2.0\"\nresources = { a = { type = \"A.B/c\", apiVersion = \"1\", name = \"a\" } }",
    );
    assert_eq!(
        run_files(&[("main.tf", &sending("d", &format!("template_content = {symbolic}")))], json!({})).rejection(),
        "api-version-too-old"
    );
}

#[test]
fn a_pin_is_added_where_the_files_would_have_it() {
    let heads = [
        "",
        "provider \"azurerm\" {}\nlocals { old { } }\n",
        "locals { old { } }\n",
        "terraform {\n  required_providers {}\n}\n",
        "terraform {\r\n  required_providers {\r\n    azurerm = { source = \"hashicorp/azurerm\" }\r\n  }\r\n}\r\n",
    ];
    snapshot!(titled(heads.map(|head| {
        let run = run_files(&[("main.tf", &nesting(head))], json!({}));
        let fixed = run.fixed(0);
        assert!(fixed.diagnostics().is_empty() && fixed.deployment()["ok"] == true, "{fixed}");
        (format!("{head:?}"), run)
    })));
}

fn trying(release: &str, header: &str) -> Run {
    let main = header.to_owned() + &legacy("d", &format!("template_body = {}", heredoc(r#""resources": []"#)));
    run_files(&[("main.tf", &main)], json!({ "providerVersion": release }))
}

#[test]
fn trying_a_release_leaves_the_fix_for_the_pin_in_sight() {
    for (header, code) in [
        (pin("~> 4.0"), "provider-pin-loose"),
        (pin(">= 3.0"), "provider-pin-loose"),
        (String::new(), "provider-not-pinned"),
    ] {
        let run = trying("3.117.1", &header);
        assert_eq!((run.codes("error"), run.codes("warning")), (vec![], vec![code]), "{header}");
        let fix = &run.first()["fixes"][0];
        assert_eq!(fix["options"]["providerVersion"], "", "{header}");
        assert_eq!(run.with_fix(fix).clean().deployment()["ok"], true, "{header}");
    }
    trying("3.117.1", &pin("~> 2.0")).clean();
}
