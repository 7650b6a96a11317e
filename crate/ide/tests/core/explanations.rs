//! What a message says beyond its code: the causes with their values, and what was probably meant.

use crate::support::*;

fn with_default(value: Value) -> Value {
    json!({ "p": { "type": if value.is_string() { "string" } else { "int" }, "defaultValue": value } })
}

#[test]
fn an_expression_error_leads_back_through_variables_and_parameters() {
    let variables =
        json!({ "size": { "step": "[sub(parameters('p'), 2)]" }, "share": "[div(8, variables('size').step)]" });
    snapshot!(run(json!({ "parameters": with_default(json!(2)), "variables": variables })));
}

#[test]
fn the_chain_goes_on_in_the_template_that_passed_the_value() {
    let inner = json!({ "parameters": { "n": { "type": "int" } }, "variables": { "a": "[div(1, parameters('n'))]" } });
    let resources = [module("m", json!({ "n": { "value": "[parameters('p')]" } }), inner)];
    snapshot!(run(json!({ "parameters": with_default(json!(0)), "resources": resources })));
}

#[test]
fn the_chain_keeps_a_secure_value_to_itself() {
    let parameters = json!({ "p": { "type": "securestring", "defaultValue": "hunter2" } });
    let run =
        run(json!({ "parameters": parameters, "variables": { "a": "[div(1, sub(length(parameters('p')), 7))]" } }));
    assert_eq!(run.first()["labels"][1]["message"], "the parameter `p` comes from here");
}

#[test]
fn a_cycle_of_variables_labels_each_of_them() {
    let run = run(
        json!({ "variables": { "a": "[concat(variables('b'), variables('c'))]", "b": "[variables('a')]", "c": "x" } }),
    );
    snapshot!(run);
}

#[test]
fn each_kind_of_name_gets_a_suggestion_that_fixes_it() {
    let cases = [
        (
            json!({ "parameters": { "place": { "type": "int", "defaultValue": 1 } }, "variables": { "a": "[parameters('plaec')]" } }),
            "place",
        ),
        (json!({ "variables": { "place": 1, "a": "[variables('plaec')]" } }), "place"),
        (json!({ "variables": { "a": "[toLowr('A')]" } }), "toLower"),
        (json!({ "variables": { "a": "[resourceGroup().locaton]" } }), "location"),
        (json!({ "resources": [depending("store", &[]), depending("a", &["stoer"])] }), "store"),
        (
            json!({ "resources": [depending("store", &[]), depending("a", &["[resourceId('A.B/top', 'stoer')]"])] }),
            "A.B/top/store",
        ),
        (json!({ "resources": [resource("a", json!({ "dependOn": [] }))] }), "dependsOn"),
    ];
    snapshot!(titled(cases.map(|(sections, meant)| (meant, run(sections).fixable()))));
}

#[test]
fn a_nested_templates_own_parameter_needs_inner_scope() {
    let inner = template(
        json!({ "parameters": with_default(json!("a")), "resources": [resource("[parameters('p')]", json!({}))] }),
    );
    snapshot!(run(json!({ "resources": [deployment("m", json!({ "template": inner }))] })).fixable());
}

#[test]
fn a_dependency_on_what_is_nested_becomes_one_on_its_deployment() {
    let nested = module("m", json!({}), json!({ "resources": [depending("store", &[])] }));
    let run = run(json!({ "resources": [nested, depending("a", &["store"])] }));
    snapshot!(run);
    assert_eq!(run.fixed(0).clean().graph(), "m a<m");
}

#[test]
fn a_suggestion_that_would_close_a_cycle_is_not_offered_as_a_fix() {
    let run = run(json!({ "resources": [depending("store", &["a"]), depending("a", &["stoer"])] }));
    snapshot!(run);
}
