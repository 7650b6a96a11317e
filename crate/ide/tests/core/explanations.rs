//! What a message says beyond its code: the causes with their values, and what was probably meant.

use crate::support::*;

fn labels(run: &Run) -> Vec<String> {
    let tell = |label: &Value| format!("{} <- {}", run.spanned(&label["span"]), text(&label["message"]));
    list(&run.first()["labels"]).iter().map(tell).collect()
}

fn with_default(value: Value) -> Value {
    json!({ "p": { "type": if value.is_string() { "string" } else { "int" }, "defaultValue": value } })
}

#[test]
fn an_expression_error_leads_back_through_variables_and_parameters() {
    let variables =
        json!({ "size": { "step": "[sub(parameters('p'), 2)]" }, "share": "[div(8, variables('size').step)]" });
    assert_eq!(
        labels(&run(json!({ "parameters": with_default(json!(2)), "variables": variables }))),
        [
            "variables('size').step <- this is `0`",
            "\"[sub(parameters('p'), 2)]\" <- the variable `size.step` is `0`",
            "2 <- the parameter `p` is `2`"
        ]
    );
}

#[test]
fn the_chain_goes_on_in_the_template_that_passed_the_value() {
    let inner = json!({ "parameters": { "n": { "type": "int" } }, "variables": { "a": "[div(1, parameters('n'))]" } });
    let resources = [module("m", json!({ "n": { "value": "[parameters('p')]" } }), inner)];
    let run = run(json!({ "parameters": with_default(json!(0)), "resources": resources }));
    assert_eq!(run.underlined(), ["parameters('n')", "\"[parameters('p')]\"", "0"]);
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
    assert_eq!(
        run.underlined(),
        ["variables('a')", "\"[concat(variables('b'), variables('c'))]\"", "\"[variables('a')]\""]
    );
}

#[test]
fn each_kind_of_name_gets_a_suggestion_that_mends_it() {
    let cases = [
        (
            json!({ "parameters": { "place": { "type": "int", "defaultValue": 1 } }, "variables": { "a": "[parameters('plaec')]" } }),
            "place",
        ),
        (json!({ "variables": { "place": 1, "a": "[variables('plaec')]" } }), "place"),
        (json!({ "variables": { "a": "[toLowr('A')]" } }), "toLower"),
        (json!({ "variables": { "a": "[resourceGroup().locaton]" } }), "location"),
        (json!({ "resources": [waiting("store", &[]), waiting("a", &["stoer"])] }), "store"),
        (
            json!({ "resources": [waiting("store", &[]), waiting("a", &["[resourceId('A.B/top', 'stoer')]"])] }),
            "A.B/top/store",
        ),
        (json!({ "resources": [resource("a", json!({ "dependOn": [] }))] }), "dependsOn"),
    ];
    for (sections, meant) in cases {
        let run = run(sections);
        assert_eq!(run.first()["labels"][0]["message"], format!("did you mean `{meant}`?"));
        run.fixed(0).clean();
    }
}

#[test]
fn a_nested_templates_own_parameter_needs_inner_scope() {
    let inner = template(
        json!({ "parameters": with_default(json!("a")), "resources": [resource("[parameters('p')]", json!({}))] }),
    );
    let run = run(json!({ "resources": [deployment("m", json!({ "template": inner }))] }));
    assert_eq!(run.first()["fixes"][0]["title"], "Give the nested template inner scope");
    run.fixed(0).clean();
}

#[test]
fn a_wait_for_what_is_nested_becomes_one_for_its_deployment() {
    let nested = module("m", json!({}), json!({ "resources": [waiting("store", &[])] }));
    assert_eq!(run(json!({ "resources": [nested, waiting("a", &["store"])] })).fixed(0).clean().graph(), "m a<m");
}

#[test]
fn a_suggestion_that_would_close_a_cycle_is_not_offered_as_a_fix() {
    let run = run(json!({ "resources": [waiting("store", &["a"]), waiting("a", &["stoer"])] }));
    assert_eq!(
        (&run.first()["labels"][0]["message"], &run.first()["fixes"]),
        (&json!("did you mean `store`?"), &json!([]))
    );
}
