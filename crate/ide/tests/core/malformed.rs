//! Templates and parameter files of an odd form. Each verdict is that of Microsoft's engine.

use crate::support::*;

fn parameter(members: Value) -> Value {
    json!({ "parameters": { "p": merged(json!({ "type": "string", "defaultValue": "ab" }), members) } })
}

fn one(members: Value) -> Value {
    json!({ "resources": [resource("a", members)] })
}

fn output(declaration: Value) -> Value {
    json!({ "outputs": { "o": declaration } })
}

fn function(name: &str, members: Value) -> Value {
    let function = merged(json!({ "output": { "type": "int", "value": 1 } }), members);
    json!({ "functions": [{ "namespace": "my", "members": { name: function } }] })
}

fn definition(declaration: Value) -> Value {
    json!({ "languageVersion": "2.0", "definitions": { "a": declaration } })
}

#[test]
fn these_are_refused() {
    for sections in [
        parameter(json!({ "type": ["string"] })),
        parameter(json!({ "type": 0 })),
        parameter(json!({ "value": "a" })),
        parameter(json!({ "maxLength": "[add(1, 2)]" })),
        parameter(json!({ "minLength": 2, "maxLength": 1 })),
        json!({ "parameters": { "['p']": { "type": "int", "defaultValue": 1 } } }),
        json!({ "variables": { "v": null } }),
        json!({ "variables": { "": 1 } }),
        json!({ "variables": { "copy": [{ "name": "v", "count": 1 }] } }),
        one(json!({ "name": " " })),
        one(json!({ "type": 1 })),
        one(json!({ "id": "A.B/top/b" })),
        one(json!({ "apiVersion": "['']" })),
        one(json!({ "resources": "x" })),
        one(json!({ "copy": { "name": "a/b", "count": 1 } })),
        one(json!({ "sku": { "capacity": "many" } })),
        one(json!({ "identity": { "type": "SystemAssigned UserAssigned" } })),
        one(json!({ "properties": { "expressionEvaluationOptions": { "scope": "inner" } } })),
        one(json!({ "properties": "[createObject('a', copyIndex())]" })),
        output(json!({ "type": "string", "value": ["[concat('a')]"] })),
        output(json!({ "type": "array", "value": [], "copy": { "count": 1, "input": 1 } })),
        function("a-b", json!({})),
        function("f", json!({ "parameters": [{ "type": "int" }] })),
        function("f", json!({ "output": { "type": "int", "value": "[add(]" } })),
        definition(json!({ "type": "object", "properties": { "b": { "type": "text" } } })),
        definition(json!({ "$ref": "#/definitions/a" })),
    ] {
        assert_eq!(run(sections.clone()).deployment()["ok"], false, "{sections}");
    }
}

#[test]
fn these_are_accepted() {
    for sections in [
        json!({ "parameters": "", "variables": "", "outputs": "", "functions": "", "metadata": "" }),
        parameter(json!({ "type": " String ", "minLength": "2", "maxLength": "" })),
        one(json!({ "dependsOn": "", "sku": "", "id": "[resourceId('A.B/top', 'A')]" })),
        one(json!({ "identity": { "type": "systemAssigned, userAssigned" } })),
        one(json!({ "copy": { "name": "all", "count": 1, "mode": "" } })),
    ] {
        run(sections).clean();
    }
}

#[test]
fn of_names_that_differ_in_letter_case_the_first_gets_the_last_value() {
    let text = template(json!({})).to_string().replacen('{', r#"{"variables": {"a": null, "A": 2},"#, 1);
    assert_eq!(run_files(&[("a.json", &text)], json!({})).clean().deployment()["variables"], json!({ "a": 2 }));
}

#[test]
fn a_parameter_file_is_refused_with_azures_code() {
    let secret = |id: &str| json!({ "keyVault": { "id": id }, "secretName": "s" });
    let vault = "/subscriptions/a/resourceGroups/b/providers/Microsoft.KeyVault/vaults/c";
    for (values, code) in [
        (json!([{ "name": "p" }]), json!("InvalidRequestContent")),
        (json!({ "p": null }), json!("InvalidDeploymentParameter")),
        (json!({ "p": { "value": "a" }, "P": { "value": "b" } }), json!("CaseSensitiveDeploymentParameterNamesFound")),
        (json!({ "p": { "reference": secret("c") } }), json!("KeyVaultParameterReferenceInvalidResourceId")),
        (
            json!({ "p": { "reference": secret(vault), "value": "a" } }),
            json!("DeploymentParameterValueAndReferenceConflict"),
        ),
        (json!({ "p": { "reference": secret(vault) } }), Value::Null),
    ] {
        let file = json!({ "$schema": "deploymentParameters.json", "parameters": values }).to_string();
        let run = run_files(&[("a.json", &template(parameter(json!({}))).to_string()), ("b.json", &file)], json!({}));
        assert_eq!(run.deployment()["error"]["azureCode"], code, "{values}");
    }
}

#[test]
fn a_value_in_the_template_and_a_null_variable_are_fixed() {
    let valued = run(json!({ "parameters": { "p": { "type": "int", "value": 3 } } }));
    assert_eq!(valued.fixed(0).clean().deployment()["parameters"]["p"], 3);
    snapshot!(titled([("a value", valued), ("a null variable", run(json!({ "variables": { "v": null } })).fixable())]));
}
