//! Input that is large in one way gets the answer that a small one does, and no refusal.

use crate::support::*;

fn members(count: usize, member: impl Fn(usize) -> (String, Value)) -> Value {
    Value::Object((0..count).map(member).collect())
}

#[test]
fn a_typo_in_the_largest_loop_is_told_once() {
    for entry in ["databse", "[resourceId('A.B/top', concat('databse', copyIndex()))]"] {
        let looped = json!({ "copy": { "name": "all", "count": 799 }, "dependsOn": [entry] });
        let resources = [resource("database", json!({})), resource("[concat('site', copyIndex())]", looped)];
        let run = run(json!({ "resources": resources }));
        assert_eq!(run.codes("error"), ["dependency-not-found"], "{entry}");
        run.fixed(0).clean();
    }
}

#[test]
fn each_of_many_templates_gets_the_parameter_file_beside_it() {
    let declared = template(json!({ "parameters": { "own": { "type": "int" } } })).to_string();
    let pair = |folder: usize| {
        let values = json!({ "own": { "value": folder } }).to_string();
        [(format!("{folder}/main.json"), declared.clone()), (format!("{folder}/values.json"), values)]
    };
    let files: Vec<_> = (0..300).flat_map(pair).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let run = run_files(&files, json!({})).clean();
    let given: Vec<_> = list(&run.report["deployments"]).iter().map(|each| each["parameters"]["own"].clone()).collect();
    assert_eq!(given, (0..300).map(Value::from).collect::<Vec<_>>());
}

#[test]
fn a_member_of_a_wide_object_is_found_in_any_letter_case() {
    let run = run(json!({
        "languageVersion": "2.0",
        "resources": {},
        "definitions": members(500, |index| (format!("Type{index}"), json!({ "type": "int", "minValue": index }))),
        "parameters": { "size": { "$ref": "#/definitions/TYPE321", "defaultValue": 320 } },
        "variables": { "wide": members(500, |index| (format!("Key{index}"), index.into())) },
        "outputs": { "read": { "type": "int", "value": "[variables('wide').kEY123]" } },
    }));
    assert!(text(&run.first()["message"]).ends_with("at least 321"), "{}", run.first());
    assert_eq!(run.deployment()["outputs"]["read"], 123);
}

#[test]
fn the_first_of_very_many_errors_keeps_its_advice() {
    let mut variables = members(5000, |index| (format!("v{index:04}"), format!("[variables('nme{index}')]").into()));
    variables["name0"] = 1.into();
    let run = run(json!({ "variables": variables }));
    let diagnostics = run.diagnostics();
    assert_eq!(diagnostics.len(), 500);
    assert_eq!(diagnostics[1]["labels"][0]["message"], "did you mean `name0`?");
}

#[test]
fn each_of_a_thousand_instances_may_list_the_map_that_it_comes_from() {
    let main = r#"
        locals {
          sites = { for index in range(1000) : "site${index}" => { size = index, note = format("%200s", "") } }
        }
        resource "a_b" "c" {
          count = length(local.sites)
          name  = keys(local.sites)[count.index]
          size  = values(local.sites)[count.index].size
        }"#;
    run_files(&[("main.tf", main)], json!({})).clean();
}

#[test]
fn a_secret_in_an_object_that_many_share_is_copied_for_none() {
    let tree: String = (0..14).map(|at| format!("v{} = {{ a = local.v{at}, b = local.v{at} }}\n", at + 1)).collect();
    let holders: String = (0..200).map(|at| format!("h{at} = [local.v14]\n")).collect();
    let main = format!("locals {{\nv0 = {{ password = \"hush\" }}\n{tree}{holders}}}\n");
    assert_eq!(run_files(&[("main.tf", &main)], json!({ "values": false })).codes("error"), [""; 0]);
}

fn policies(count: usize) -> Value {
    let policy =
        |index: usize| (format!("p{index:03}"), json!({ "name": format!("n{index}"), "rule": "x".repeat(4000) }));
    Value::Object((0..count).map(policy).collect())
}

#[test]
fn a_loop_may_go_over_what_a_costly_call_gives() {
    let sources = [
        "items(variables('all'))",
        "filter(items(variables('all')), lambda('p', contains(string(lambdaVariables('p')), 'x')))",
        "reduce(items(variables('all')), createArray(), lambda('a', 'p', concat(lambdaVariables('a'), createArray(lambdaVariables('p')))))",
    ];
    for source in sources {
        let members = json!({ "copy": { "name": "c", "count": format!("[length({source})]") }, "properties": format!("[{source}[copyIndex()].value]") });
        let each = resource(&format!("[{source}[copyIndex()].value.name]"), members);
        let run = run(json!({ "variables": { "all": policies(400) }, "resources": [each] })).clean();
        assert_eq!(run.deployment()["resources"][399]["name"], "n399", "{source}");
    }
}

#[test]
fn a_costly_call_that_reads_the_loop_is_worked_out_for_each_round() {
    let below = |limit: &str| format!("length(filter(range(0, 99), lambda('n', less(lambdaVariables('n'), {limit}))))");
    let looped = json!([{ "name": "byIndex", "count": 3, "input": format!("[{}]", below("copyIndex('byIndex')")) }]);
    let mapped = format!("[map(range(0, 3), lambda('m', {}))]", below("lambdaVariables('m')"));
    let run = run(json!({ "variables": { "copy": looped, "byVariable": mapped } })).clean();
    assert_eq!(run.deployment()["variables"], json!({ "byIndex": [0, 1, 2], "byVariable": [0, 1, 2] }));
}

#[test]
fn a_scope_error_in_each_member_of_a_loop_is_advised_once() {
    let inner = template(json!({ "variables": { "own": 1 }, "metadata": { "reads": vec!["[variables('own')]"; 20] } }));
    let nested = deployment("[concat('nested', copyIndex())]", json!({ "template": inner }));
    let run = run(json!({ "resources": [merged(nested, json!({ "copy": { "name": "all", "count": 50 } }))] }));
    assert_eq!(run.codes("error").len(), 20);
    run.fixable();
}
