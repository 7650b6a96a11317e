//! A file in Windows-1252 reaches the core with U+FFFD for each letter beyond ASCII.

use crate::support::*;

fn lossy(text: &str) -> String {
    text.replace(|letter: char| !letter.is_ascii(), "\u{fffd}")
}

/// The files pass as they are, and give nothing but the warning when the last has lost its letters.
#[track_caller]
fn check(files: &[(&str, &str)]) -> Run {
    run_files(files, json!({})).clean();
    let ((name, text), others) = files.split_last().unwrap();
    let run = run_files(&[others, &[(name, &lossy(text))]].concat(), json!({}));
    assert_eq!(
        (run.codes("error"), run.codes("warning")),
        (vec![], vec!["lost-character"]),
        "{:#}",
        run.report["diagnostics"]
    );
    assert_eq!(run.underlined()[0], "\u{fffd}");
    run
}

#[test]
fn a_value_that_has_lost_a_letter_is_unknown_in_that_place() {
    let declared = json!({ "größe": { "type": "string", "allowedValues": ["Zürich"] }, "map": { "type": "object" } });
    let main =
        template(json!({ "parameters": declared, "variables": { "a": "[parameters('map')['Köln']]" } })).to_string();
    let run = check(&[
        ("main.json", &main),
        ("p.json", r#"{ "größe": { "value": "Zürich" }, "map": { "value": { "Köln": 1 } } }"#),
    ]);
    snapshot!(run);
    assert_eq!(run.deployment()["parameters"]["größe"], json!({ "$unknown": "Z{\u{fffd}}rich" }));
}

#[test]
fn the_template_is_still_checked() {
    let resources = [
        resource("Müller", json!({})),
        resource("[concat('M', 'ö', 'ller')]", json!({})),
        resource("Mäller", json!({})),
    ];
    let declared = json!({ "city": { "type": "string", "allowedValues": ["Zürich"] } });
    let main = template(json!({ "parameters": declared, "resources": resources })).to_string();
    check(&[("p.json", r#"{ "city": { "value": "Zürich" } }"#), ("main.json", &main)]);
    let looped = template(json!({ "resources": [depending("a", &["a"]), resource("é", json!({}))] }));
    assert_eq!(run_files(&[("main.json", &lossy(&looped.to_string()))], json!({})).rejection(), "self-dependency");
}

#[test]
fn terraform_judges_no_such_value() {
    let main = "variable \"city\" {\n  validation {\n    condition = var.city == \"Zürich\"\n    error_message = \"No.\"\n  }\n}\n";
    check(&[("main.tf", main), ("terraform.tfvars", "city = \"Zürich\"\n")]);
    check(&[("main.tf", main), ("terraform.tfvars.json", r#"{ "city": "Zürich" }"#)]);
    for read in ["file(\"city.txt\")", "templatefile(\"city.txt\", {})"] {
        check(&[("main.tf", &format!("locals {{\n  a = {{ \"Zürich\" = 1 }}[{read}]\n}}\n")), ("city.txt", "Zürich")]);
    }
}

#[test]
fn nor_does_placement() {
    let cluster = r#"{ "nodes": [{ "nodeName": "a", "nodeTypeRef": "T" }], "nodeTypes": [{ "name": "T", "placementProperties": { "City": "Zürich" } }] }"#;
    let service = r#"<Service Name="S"><StatelessService ServiceTypeName="T" InstanceCount="1"><SingletonPartition />
        <PlacementConstraints>City == "Zürich"</PlacementConstraints></StatelessService></Service>"#;
    for files in [[("c.json", cluster), ("s.xml", service)], [("s.xml", service), ("c.json", cluster)]] {
        let run = run_files(&[files[0], (files[1].0, &lossy(files[1].1))], json!({}));
        assert!(
            run.codes("error").is_empty() && run.codes("warning").contains(&"lost-character"),
            "{:#}",
            run.report["diagnostics"]
        );
    }
}
