mod any_input;
mod deployments;
mod fixes;
mod language;
mod many;
mod modules;
mod provider;
mod recent;

use crate::support::*;

const SCHEMA: &str = "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#";

fn pin(constraint: &str) -> String {
    format!("provider \"azurerm\" {{\n  version = \"{constraint}\"\n}}\n")
}

/// A deployment to a resource group. `arguments` give its template and its parameters.
fn sending(name: &str, arguments: &str) -> String {
    let common = format!("name = \"{name}\"\nresource_group_name = \"group\"\ndeployment_mode = \"Incremental\"");
    format!("resource \"azurerm_resource_group_template_deployment\" \"{name}\" {{\n{common}\n{arguments}\n}}\n")
}

/// As [`sending`], with `azurerm_template_deployment`.
fn legacy(name: &str, arguments: &str) -> String {
    sending(name, arguments).replace("resource_group_template", "template")
}

/// A template in a heredoc. `sections` is the JSON text that follows its header.
fn heredoc(sections: &str) -> String {
    format!(
        "<<-JSON\n  {{\n  \"$schema\": \"{SCHEMA}\",\n  \"contentVersion\": \"1.0.0.0\",\n  {sections}\n  }}\n  JSON"
    )
}

/// A template in a `jsonencode`.
fn encoded(sections: &str) -> String {
    format!("jsonencode({{\n\"$schema\" = \"{SCHEMA}\"\ncontentVersion = \"1.0.0.0\"\n{sections}\n}})")
}

/// `main.tf` with a pin that every scoped resource passes with, beside `others`.
fn run_module(main: &str, others: &[(&str, &str)]) -> Run {
    let main = pin("~> 3.0") + main;
    run_files(&[&[("main.tf", main.as_str())], others].concat(), json!({}))
}

fn run_template(template: &str, rest: &str) -> Run {
    run_module(&(sending("d", &format!("template_content = {template}")) + rest), &[])
}

/// Passes the expression to a template, in whose parameters the report shows its value.
fn probe(expression: &str) -> String {
    let template = encoded("parameters = { p = { type = \"array\" } }\nresources = []");
    sending(
        "probe",
        &format!(
            "template_content = {template}\nparameters_content = jsonencode({{ p = {{ value = [{expression}] }} }})"
        ),
    )
}

impl Run {
    fn probed(&self) -> &Value {
        let is_probe = |deployment: &&Value| text(&deployment["address"]).ends_with(".probe");
        &list(&self.report["deployments"]).iter().find(is_probe).unwrap()["parameters"]["p"][0]
    }

    fn addresses(&self) -> Vec<&str> {
        list(&self.report["deployments"]).iter().map(|deployment| text(&deployment["address"])).collect()
    }

    /// `dependent<dependency`
    fn edges(&self) -> Vec<String> {
        list(&self.report["terraform"]["edges"])
            .iter()
            .map(|edge| format!("{}<{}", text(&edge[0]), text(&edge[1])))
            .collect()
    }

    fn main_file(&self) -> &str {
        self.file(&json!("main.tf"))
    }
}
