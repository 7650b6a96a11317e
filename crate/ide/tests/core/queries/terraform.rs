use super::*;

const VARIABLES: &str = r#"
variable "site" { type = string }
variable "site_key" {
  default   = "s3cret"
  sensitive = true
}
"#;

fn module(expression: &str) -> (Workspace, Place) {
    let main = format!(
        r#"
resource "azurerm_resource_group_template_deployment" "app" {{
  name                = {expression}
  resource_group_name = "group"
  deployment_mode     = "Incremental"
  template_content = <<T
  {{ "$schema": "2019-04-01", "contentVersion": "1.0.0.0", "resources": [], "variables": {{ "key": "${{var.site_key}}" }} }}
T
}}"#
    );
    marked_files(&[
        ("main.tf", &main),
        ("variables.tf", VARIABLES),
        ("a.tfvars", "site = \"a\""),
        ("b.tfvars", "site = \"b\""),
    ])
}

#[test]
fn a_variable_is_completed_and_found_in_another_file() {
    let (workspace, place) = module("var.si‸te_key");
    let choices = query::complete(&Host::new(workspace.clone()), &place, None).unwrap().choices;
    assert_eq!(choices.iter().map(|choice| &choice.label).collect::<Vec<_>>(), ["site", "site_key"]);
    assert!(
        spanned(&workspace, &as_json(query::definition(&Host::new(workspace.clone()), &place))).contains("site_key")
    );
}

#[test]
fn the_form_has_the_variables_and_the_files_that_set_them() {
    let form = as_json(query::form(&Host::new(module("‸var.site").0), "main.tf"));
    let told = |field: &Value| json!([field["name"], field["isSecure"], field["fallback"]["origin"]]);
    assert_eq!(
        list(&form["fields"]).iter().map(told).collect::<Value>(),
        json!([["site", false, null], ["site_key", true, "default"]])
    );
    assert_eq!(form["parameterFiles"], json!(["a.tfvars", "b.tfvars"]));
}

#[test]
fn the_console_reads_the_template_as_it_is_sent_and_masks_what_is_sensitive() {
    let typed = ["concat(variables('key'), '!')".to_owned()];
    assert_eq!(
        shown(&as_json(query::evaluate(&Host::new(module("‸var.site").0), "main.tf", &typed))[0]["value"]),
        r#""•••""#
    );
}

#[test]
fn a_sensitive_variable_of_a_child_module_is_masked() {
    let child = format!("{VARIABLES}\noutput \"key\" {{ value = var.site‸_key }}");
    let main = "module \"child\" {\n  source = \"./child\"\n  site = \"a\"\n}";
    let (workspace, place) = marked_files(&[("main.tf", main), ("child/main.tf", &child)]);
    assert!(as_json(query::hover(&Host::new(workspace), &place)).to_string().contains(r#"["secret","s3cret"]"#));
}
