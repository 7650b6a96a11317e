use crate::support::*;

#[test]
fn all_errors_are_listed_and_the_first_in_azures_order_is_its_error() {
    let run = run(
        json!({ "variables": { "bad": "[div(1, 0)]" }, "resources": [depending("a", &["ghost"]), resource("x/y/z", json!({}))] }),
    );
    snapshot!(run);
    assert_eq!(run.rejection(), "invalid-argument");
    assert_eq!(list(&run.deployment()["resources"]).len(), 2);
}

#[test]
fn a_failed_value_fails_only_what_reads_it() {
    let variables = json!({ "pair": { "bad": "[div(1, 0)]", "good": "a" }, "echo": "[variables('pair').bad]" });
    let run = run(json!({ "variables": variables, "resources": [resource("[variables('pair').good]", json!({}))] }));
    assert_eq!((run.codes("error").len(), run.graph().as_str()), (1, "a"));
}

#[test]
fn properties_pass_validation_and_fail_later() {
    let run = run(json!({ "resources": [reading("a", "[parameters('ghost')]")] }));
    assert_eq!((&run.deployment()["ok"], run.codes("error")), (&json!(true), vec!["late-expression-error"]));
    assert_eq!(self::run(json!({ "resources": [reading("a", "[concat('a']")] })).rejection(), "expression-syntax");
}

#[test]
fn a_variable_cycle_counts_only_on_a_path_that_is_taken() {
    assert_eq!(
        run(json!({ "variables": { "a": "[variables('b')]", "b": "[variables('a')]" } })).rejection(),
        "variable-cycle"
    );
    run(json!({ "variables": { "a": "[if(true(), 1, variables('a'))]" } })).clean();
}

#[test]
fn parameters_are_checked_as_supplied() {
    let check = |declaration: Value, value: Value| {
        run_with(json!({ "parameters": { "p": declaration } }), json!({ "strict": true, "parameters": value }))
    };
    assert_eq!(check(json!({ "type": "int" }), json!({})).rejection(), "missing-parameter");
    assert_eq!(check(json!({ "type": "int" }), json!({ "p": "3" })).rejection(), "invalid-parameter-value");
    assert_eq!(
        check(json!({ "type": "string", "allowedValues": ["Abc"] }), json!({ "p": "abc" })).rejection(),
        "invalid-parameter-value"
    );
    assert_eq!(
        check(json!({ "type": "int", "defaultValue": 1 }), json!({ "q": 1 })).rejection(),
        "undeclared-parameter"
    );
    assert_eq!(
        check(json!({ "type": "string" }), json!({ "P": "[x]" })).clean().deployment()["parameters"]["p"],
        "[x]"
    );
}

#[test]
fn user_types_check_every_member() {
    let berth = json!({ "type": "object", "properties": { "depth": { "type": "int", "minValue": 2 }, "note": { "type": "string", "nullable": true } }, "additionalProperties": false });
    let sections = json!({ "languageVersion": "2.0", "resources": {}, "definitions": { "berth": berth }, "parameters": { "berths": { "type": "array", "items": { "$ref": "#/definitions/berth" } } } });
    let with = |berth: Value| run_with(sections.clone(), json!({ "parameters": { "berths": [berth] } }));
    with(json!({ "depth": 2 })).clean();
    snapshot!(titled(
        [json!({ "depth": 1 }), json!({ "depth": 2, "extra": 0 })].map(|berth| (berth.clone(), with(berth)))
    ));
}

#[test]
fn loops_make_properties_variables_and_outputs() {
    let each = |name: &str, input: &str| json!([{ "name": name, "count": 2, "input": input }]);
    let run = run(json!({
        "variables": { "copy": each("ports", "[copyIndex('ports', 80)]") },
        "resources": [resource("a", json!({ "properties": { "copy": each("rules", "[variables('ports')[copyIndex('rules')]]") } }))],
        "outputs": { "numbers": { "type": "array", "copy": { "count": 2, "input": "[copyIndex(1)]" } } },
    }))
    .clean();
    assert_eq!(run.deployment()["resources"][0]["body"]["properties"], json!({ "rules": [80, 81] }));
    assert_eq!(run.deployment()["outputs"]["numbers"], json!([1, 2]));
    let unnamed = resource("a", json!({ "properties": { "copy": each("rules", "[copyIndex()]") } }));
    assert_eq!(self::run(json!({ "resources": [unnamed] })).rejection(), "unknown-name");
}

#[test]
fn user_functions_take_arguments_and_may_not_recurse() {
    let with_body = |body: &str| {
        let function =
            json!({ "parameters": [{ "name": "n", "type": "int" }], "output": { "type": "int", "value": body } });
        run(
            json!({ "functions": [{ "namespace": "my", "members": { "twice": function } }], "variables": { "v": "[my.twice(4)]" } }),
        )
    };
    assert_eq!(with_body("[mul(parameters('n'), 2)]").deployment()["variables"]["v"], 8);
    assert_eq!(with_body("[my.twice(1)]").rejection(), "template-structure");
}

#[test]
fn ids_follow_the_scope() {
    let id = |schema: &str, members: Value| {
        let run =
            run(json!({ "$schema": format!("/2019-08-01/{schema}.json"), "resources": [resource("a", members)] }))
                .clean();
        text(&run.deployment()["resources"][0]["id"]).replace("00000000-0000-0000-0000-00000000000", "")
    };
    assert_eq!(id("tenantDeploymentTemplate", json!({})), "/providers/A.B/top/a");
    assert_eq!(
        id("managementGroupDeploymentTemplate", json!({})),
        "/providers/Microsoft.Management/managementGroups/playground-mg/providers/A.B/top/a"
    );
    assert_eq!(id("subscriptionDeploymentTemplate", json!({})), "/subscriptions/1/providers/A.B/top/a");
    assert_eq!(
        id("deploymentTemplate", json!({ "scope": "C.D/e/f" })),
        "/subscriptions/1/resourceGroups/stage/providers/C.D/e/f/providers/A.B/top/a"
    );
}

#[test]
fn azures_limits_hold() {
    let looped = |name: &str, count: u32| {
        resource(&format!("[concat('{name}', copyIndex())]"), json!({ "copy": { "name": name, "count": count } }))
    };
    assert_eq!(run(json!({ "resources": [looped("a", 801)] })).rejection(), "invalid-copy-count");
    assert_eq!(run(json!({ "resources": [looped("a", 800), looped("b", 1)] })).rejection(), "template-limit");
    assert_eq!(
        run(json!({ "variables": { "v": format!("['{}']", "x".repeat(82_000)) } })).rejection(),
        "template-limit"
    );
}
