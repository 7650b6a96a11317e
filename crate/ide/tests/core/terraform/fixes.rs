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

#[test]
fn a_plain_name_stays_plain_beside_an_interpolation_of_the_same_value() {
    let sections =
        r#""variables": { "label": "${local.label}" },"#.to_owned() + &PARENT_AND_CHILD.replace("${local.name}-", "");
    let fixed = run_template(&heredoc(&sections), "locals { label = \"sql\" }").fixed(0).clean();
    assert!(fixed.main_file().contains("[resourceId('Microsoft.Sql/servers', 'sql')]"), "{}", fixed.main_file());
}

#[test]
fn nothing_is_added_after_a_value_that_stands_in_another_file() {
    let sections = r#"resources = [
      { type = "Microsoft.Sql/servers", apiVersion = "2021-11-01", name = "sql" },
      { type = "Microsoft.Sql/servers/databases", apiVersion = "2021-11-01", name = "sql/orders", tags = local.tags },
    ]"#;
    let main = sending("d", &format!("template_content = {}", encoded(sections)));
    let locals = "\n".repeat(2 * main.len()) + "locals {\n tags = { a = \"b\" }\n other = \"other\"\n}";
    let with_list = main
        .replace("tags = local.tags", "dependsOn = [local.other]")
        .replace("resources = [", "resources = [{ type = \"A.B/top\", apiVersion = \"1\", name = \"other\" },");
    for main in [main, with_list] {
        let run = run_module(&main, &[("locals.tf", &locals)]);
        assert_eq!(run.first()["code"], "missing-parent-dependency", "{run}");
        assert_eq!(run.first()["fixes"], json!([]));
    }
}

#[test]
fn a_label_is_exact_before_and_after_an_interpolation() {
    for value in ["[concat(variables('nmae'), '${local.é}')]", "[concat('${local.é}', variables('nmae'))]"] {
        let sections = format!(r#""variables": {{ "name": "a", "both": "{value}" }}, "resources": []"#);
        for template in [heredoc(&sections), encoded(&sections)] {
            let run = run_template(&template, "locals { é = \"ü\" }");
            assert_eq!(run.underlined()[0], "'nmae'");
            assert!(run.fixed(0).clean().main_file().contains(&value.replace("nmae", "name")));
        }
    }
}

#[test]
fn nothing_is_added_after_a_value_that_is_filled_into_a_template_file() {
    let other = r#"{ "type": "A.B/top", "apiVersion": "1", "name": "other" }"#;
    let server = r#"{ "type": "Microsoft.Sql/servers", "apiVersion": "1", "name": "sql" }"#;
    let child =
        r#"{ "type": "Microsoft.Sql/servers/databases", "apiVersion": "1", "name": "sql/a", "dependsOn": [${entry}] }"#;
    let file = format!(
        r#"{{ "$schema": "{SCHEMA}", "contentVersion": "1.0.0.0", "resources": [{other}, {server}, {child}] }}"#
    );
    let content = r#"template_content = templatefile("t.json", { entry = "\"other\"" })"#;
    let run = run_module(&("\n".repeat(2 * file.len()) + &sending("d", content)), &[("t.json", &file)]);
    assert_eq!(run.first()["code"], "missing-parent-dependency", "{run}");
    assert_eq!(run.first()["fixes"], json!([]));
}
