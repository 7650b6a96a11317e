//! Fixes that the template's analysis makes inside Terraform's files.

use super::*;

const PARENT_AND_CHILD: &str = r#""resources": [
    { "type": "Microsoft.Sql/servers", "apiVersion": "2021-11-01", "name": "${local.name}-sql" },
    { "type": "Microsoft.Sql/servers/databases", "apiVersion": "2021-11-01", "name": "${local.name}-sql/orders" }
  ]"#;

#[test]
fn a_fix_in_a_heredoc_reuses_the_interpolation_and_not_its_value() {
    for name in ["\"shop\"", "a_b.c.id"] {
        let run = run_template(
            &heredoc(PARENT_AND_CHILD),
            &format!("locals {{ name = {name} }}\nresource \"a_b\" \"c\" {{}}"),
        );
        assert_eq!(run.codes("warning"), ["missing-parent-dependency"]);
        for number in 0..list(&run.first()["fixes"]).len() {
            let mended = run.fixed(number).clean();
            assert!(
                !mended.main_file().contains("shop-sql") && !mended.main_file().contains("{a_b"),
                "{}",
                mended.main_file()
            );
        }
        assert!(name != "\"shop\"" || run.fixed(0).main_file().contains("'${local.name}-sql'"));
    }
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
    assert_eq!(run_template(&encoded(sections), "").fixed(0).clean().graph(), "sql orders<sql");
}

#[test]
fn a_fix_that_would_not_mend_the_file_or_would_lose_an_expression_is_dropped() {
    let quoted = Value::from(
        template(json!({ "resources": [resource("store", json!({})), waiting("b", &["stroe"])] })).to_string(),
    );
    let computed = heredoc(
        r#""resources": [{ "type": "A.B/top", "apiVersion": "1", "name": "store" },
        { "type": "A.B/top", "apiVersion": "1", "name": "b", "dependsOn": ["${local.slip}e"] }]"#,
    );
    for template in [quoted.to_string(), computed] {
        let run = run_template(&template, "locals { slip = \"stro\" }");
        assert_eq!(run.rejection(), "dependency-not-found");
        assert!(
            list(&run.first()["fixes"]).iter().all(|fix| !text(&fix["title"]).contains("store")),
            "{:#}",
            run.first()
        );
        (0..list(&run.first()["fixes"]).len()).for_each(|number| drop(run.fixed(number).clean()));
    }
}

#[test]
fn a_whole_parameters_file_is_cut_down_to_its_inner_object() {
    let template = encoded("parameters = { n = { type = \"int\" } }\nresources = []");
    let main = sending("d", &format!("template_content = {template}\nparameters_content = file(\"p.json\")"));
    let run =
        run_module(&main, &[("p.json", r#"{ "contentVersion": "1.0.0.0", "parameters": { "n": { "value": 1 } } }"#)]);
    assert_eq!(run.deployment()["error"]["azureCode"], "InvalidRequestContent");
    assert_eq!(run.fixed(0).clean().deployment()["parameters"]["n"], 1);
}
