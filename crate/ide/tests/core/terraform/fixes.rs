//! Fixes that the template's analysis makes inside Terraform's files.

use super::*;

const PARENT_AND_CHILD: &str = r#""resources": [
    { "type": "Microsoft.Sql/servers", "apiVersion": "2021-11-01", "name": "${local.name}-sql" },
    { "type": "Microsoft.Sql/servers/databases", "apiVersion": "2021-11-01", "name": "${local.name}-sql/orders" }
  ]"#;

#[test]
fn a_fix_in_a_heredoc_reuses_the_interpolation_and_not_its_value() {
    snapshot!(titled(["\"shop\"", "a_b.c.id"].map(|name| {
        let rest = format!("locals {{ name = {name} }}\nresource \"a_b\" \"c\" {{}}");
        (name, run_template(&heredoc(PARENT_AND_CHILD), &rest).all_fixable())
    })));
}

#[test]
fn a_fix_in_jsonencode_is_valid_hcl() {
    let sections = r#"resources = [
      { type = "Microsoft.Sql/servers", apiVersion = "2021-11-01", name = "sql" },
      {
        type       = "Microsoft.Sql/servers/databases"
        apiVersion = "2021-11-01"
        name       = "sql/orders" # A comment.
      },
    ]"#;
    let run = run_template(&encoded(sections), "");
    snapshot!(run);
    assert_eq!(run.fixed(0).clean().graph(), "sql orders<sql");
}

#[test]
fn a_fix_that_would_fail_or_lose_an_expression_is_dropped() {
    let quoted = Value::from(
        template(json!({ "resources": [resource("store", json!({})), depending("b", &["stroe"])] })).to_string(),
    );
    let computed = heredoc(
        r#""resources": [{ "type": "A.B/top", "apiVersion": "1", "name": "store" },
        { "type": "A.B/top", "apiVersion": "1", "name": "b", "dependsOn": ["${local.typo}e"] }]"#,
    );
    let run = |template: &str| run_template(template, "locals { typo = \"stro\" }").all_fixable();
    snapshot!(titled([("quoted", run(&quoted.to_string())), ("computed", run(&computed))]));
}

#[test]
fn a_whole_parameters_file_is_cut_down_to_its_inner_object() {
    let template = encoded("parameters = { n = { type = \"int\" } }\nresources = []");
    let main = sending("d", &format!("template_content = {template}\nparameters_content = file(\"p.json\")"));
    let run =
        run_module(&main, &[("p.json", r#"{ "contentVersion": "1.0.0.0", "parameters": { "n": { "value": 1 } } }"#)]);
    assert_eq!(run.deployment()["error"], *run.first());
    snapshot!(run);
    assert_eq!(run.fixed(0).clean().deployment()["parameters"]["n"], 1);
}
