//! Templates pasted without their parameters.

use crate::support::*;

fn pasted(resources: Value) -> Run {
    let parameters = json!({ "name": { "type": "string" }, "other": { "type": "string" }, "on": { "type": "bool" }, "count": { "type": "int" } });
    run(json!({ "parameters": parameters, "resources": resources }))
}

#[test]
fn names_keep_their_known_parts_and_equal_holes_match() {
    let run = pasted(json!([
        resource("[concat(parameters('name'), '-net')]", json!({})),
        depending("a", &["[format('{0}-NET', toLower(parameters('name')))]"])
    ]));
    assert_eq!(run.clean().graph(), "{name}-net a<{name}-net");
}

#[test]
fn an_error_that_holds_for_all_values_is_an_error() {
    let cycle = json!([depending("[parameters('name')]", &["b"]), depending("b", &["[parameters('name')]"])]);
    assert_eq!(pasted(cycle).rejection(), "dependency-cycle");
    let wrong_type = json!([
        resource("[parameters('name')]", json!({})),
        depending("b", &["[resourceId('A.B/tpo', parameters('name'))]"])
    ]);
    assert_eq!(pasted(wrong_type).rejection(), "dependency-not-found");
}

#[test]
fn an_error_that_hangs_on_an_unknown_is_at_most_a_warning() {
    let maybe = |resource| merged(resource, json!({ "condition": "[parameters('on')]" }));
    let run = pasted(json!([maybe(reading("a", "[div(1, 0)]"))]));
    assert_eq!(
        (run.codes("error").len(), run.codes("warning").len(), &run.deployment()["resources"][0]["condition"]),
        (0, 1, &Value::Null)
    );
    assert_eq!(
        pasted(json!([maybe(depending("a", &["b"])), maybe(depending("b", &["a"]))])).codes("warning"),
        ["dependency-cycle"]
    );
    pasted(json!([reading("a", "[if(parameters('on'), reference('ghost').x, 1)]")])).clean();
    pasted(json!([maybe(resource("a", json!({}))), maybe(resource("a", json!({})))])).clean();
}

#[test]
fn an_unknown_count_gives_one_member_that_pairs_with_its_like() {
    let looped = |name: &str, targets: &[&str]| {
        merged(
            depending(&format!("[concat('{name}', copyIndex(1))]"), targets),
            json!({ "copy": { "name": name, "count": "[parameters('count')]" } }),
        )
    };
    let run = pasted(json!([looped("nic", &[]), looped("vm", &["[concat('nic', add(1, copyIndex()))]"])]));
    assert_eq!(run.clean().graph(), "nic{i+1} vm{i+1}<nic{i+1}");
}

#[test]
fn an_entry_that_can_mean_only_one_resource_gets_that_edge() {
    let run = pasted(json!([
        resource("[parameters('name')]", json!({})),
        depending("a", &["[resourceId('A.B/top', concat('x', parameters('other')))]"])
    ]));
    assert_eq!(run.clean().graph(), "{name} a<{name}");
}

#[test]
fn what_fails_only_with_the_assumed_group_is_a_note() {
    let sections = json!({ "variables": { "team": "[split(resourceGroup().name, '-')[1]]", "owner": "[resourceGroup().tags.owner]" } });
    assert_eq!(run(sections.clone()).clean().codes("note"), ["fails-with-assumed-context"]);
    assert_eq!(
        run_with(sections.clone(), json!({ "context": { "resourceGroup": "rg-docks" } })).deployment()["variables"]["team"],
        "docks"
    );
    assert_eq!(run_with(sections, json!({ "context": { "resourceGroup": "docks" } })).rejection(), "invalid-argument");
}

#[test]
fn an_edge_that_is_missing_only_in_the_assumed_location_is_a_warning() {
    let sections = json!({ "resources": [resource("[concat('a-', resourceGroup().location)]", json!({})), depending("b", &["a-eastus"])] });
    let assumed = run(sections.clone());
    assert_eq!((assumed.rejection(), assumed.codes("warning")), ("none", vec!["dependency-not-found"]));
    assert_eq!(run_with(sections, json!({ "context": { "location": "westus2" } })).rejection(), "dependency-not-found");
}

#[test]
fn a_module_with_an_unknown_scope_goes_to_some_management_group() {
    let inner = module("m", json!({}), json!({ "variables": { "group": "[managementGroup().id]" } }));
    pasted(json!([merged(inner, json!({ "scope": "[parameters('name')]", "location": "westus2" }))])).clean();
}
