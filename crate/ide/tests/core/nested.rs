use crate::support::*;

fn nested(run: &Run) -> &Value {
    &run.deployment()["resources"][0]["nested"]
}

fn linking(link: Value) -> String {
    format!("{:#}", template(json!({ "resources": [deployment("part", json!({ "templateLink": link }))] })))
}

#[test]
fn outer_scope_evaluates_in_the_parent_and_inner_scope_does_not() {
    let sections = json!({ "variables": { "v": "inner" }, "resources": [resource("[variables('v')]", json!({}))] });
    let name = |nested_deployment: Value| {
        nested(&run(json!({ "variables": { "v": "outer" }, "resources": [nested_deployment] })))["resources"][0]["name"]
            .clone()
    };
    assert_eq!(name(deployment("n", json!({ "template": template(sections.clone()) }))), "outer");
    assert_eq!(name(module("n", json!({}), sections)), "inner");
}

#[test]
fn a_nested_error_leaves_the_parent_valid_and_points_into_the_file() {
    let run = run(
        json!({ "resources": [deployment("n", json!({ "template": template(json!({ "resources": [depending("a", &["ghost"])] })) }))] }),
    );
    assert_eq!((&run.deployment()["ok"], &nested(&run)["ok"]), (&json!(true), &json!(false)));
    snapshot!(run);
}

#[test]
fn a_module_is_followed_past_unknowns_and_its_outputs_come_back() {
    let outputs = json!({ "fixed": { "type": "int", "value": 7 }, "partly": { "type": "string", "value": "[concat(parameters('p'), '-db')]" } });
    let first = module(
        "first",
        json!({ "p": { "value": "[parameters('name')]" } }),
        json!({ "parameters": { "p": { "type": "string" } }, "outputs": outputs }),
    );
    let read = |name| json!({ "type": "object", "value": format!("[createObject('v', reference('first').outputs.{name}.value)]") });
    let run = run(json!({ "parameters": { "name": { "type": "string" } }, "resources": [first], "outputs": { "a": read("fixed"), "b": read("partly") } })).clean();
    assert_eq!(run.deployment()["outputs"], json!({ "a": { "v": 7 }, "b": { "v": { "$unknown": "{name}-db" } } }));
}

#[test]
fn the_deploy_api_version_has_one_threshold() {
    let with = |own: &str, sent: &str| {
        run_with(
            json!({ "resources": [merged(module("n", json!({}), json!({})), json!({ "apiVersion": own }))] }),
            json!({ "apiVersion": sent }),
        )
    };
    with("2018-05-01", "2017-05-10").clean();
    with("2016-09-01", "2016-02-01").clean();
    let rejected = with("2018-05-01", "2016-02-01");
    assert_eq!(rejected.rejection(), "nested-api-version-too-new");
    snapshot!(rejected);
    assert_eq!(rejected.fixed(0).clean().deployment()["apiVersion"], "2017-05-10");
    assert_eq!(rejected.fixed(1).clean().deployment()["apiVersion"], "2016-02-01");
}

#[test]
fn a_link_is_followed_to_a_file_of_the_workspace() {
    let part = template(json!({ "resources": [resource("inside", json!({}))] })).to_string();
    let links = [
        json!({ "relativePath": "parts/db.json" }),
        json!({ "uri": "https://example.com/any/parts/db.json?token=1" }),
        json!({ "uri": "[uri(deployment().properties.templateLink.uri, 'parts/db.json')]" }),
    ];
    for link in links {
        let run = run_files(&[("parts/db.json", &part), ("main.json", &linking(link))], json!({})).clean();
        assert_eq!(
            (list(&run.report["deployments"]).len(), &nested(&run)["resources"][0]["name"]),
            (1, &json!("inside"))
        );
    }
}

#[test]
fn a_missing_link_names_the_file_to_add() {
    let run = run_files(&[("main.json", &linking(json!({ "uri": "https://example.com/other/main.json" })))], json!({}))
        .clean();
    snapshot!(run);
}

#[test]
fn templates_that_link_each_other_get_an_error() {
    let (first, second) = (linking(json!({ "relativePath": "b.json" })), linking(json!({ "relativePath": "a.json" })));
    let run = run_files(&[("a.json", &first), ("b.json", &second)], json!({}));
    snapshot!(run);
    assert_eq!(list(&run.report["deployments"]).len(), 1);
}

#[test]
fn a_namesake_of_the_linking_file_is_not_taken_for_it() {
    let (top, part) =
        (linking(json!({ "relativePath": "store/main.json" })), linking(json!({ "relativePath": "blob/main.json" })));
    assert_eq!(
        run_files(&[("main.json", &top), ("store/main.json", &part)], json!({})).codes("note"),
        ["linked-template-missing"]
    );
}

/// It fails with its default, and passes with a real id.
fn needing_an_id() -> String {
    let declared = json!({ "id": { "type": "string", "defaultValue": "none" } });
    template(json!({ "parameters": declared, "variables": { "group": "[split(parameters('id'), '/')[4]]" } }))
        .to_string()
}

#[test]
fn a_template_that_only_other_values_would_link_is_no_entry_point() {
    let declared = json!({ "base": { "type": "string" }, "kind": { "type": "string", "defaultValue": "old" } });
    let variables = json!({ "links": { "old": "old.json", "new": "parts/db-new.json" } });
    let switched_off = json!({ "condition": false });
    let links = [
        ("[uri(parameters('base'), 'parts/db-new.json')]", switched_off.clone()),
        ("[concat(parameters('base'), '/parts/db-new.json', parameters('kind'))]", switched_off),
        ("https://example.com/a/parts/db-new.json", json!({ "copy": { "name": "c", "count": 0 } })),
        ("[uri(parameters('base'), variables('links')[parameters('kind')])]", json!({})),
        ("[format('{0}/parts/db-{1}.json', parameters('base'), parameters('kind'))]", json!({})),
        ("[if(false(), 'parts/db-new.json', 'old.json')]", json!({})),
    ];
    for (uri, more) in links {
        let part = merged(deployment("part", json!({ "templateLink": { "uri": uri } })), more);
        let main = template(json!({ "parameters": declared, "variables": variables, "resources": [part] })).to_string();
        let run = run_files(&[("parts/db-new.json", &needing_an_id()), ("main.json", &main)], json!({})).clean();
        assert_eq!(list(&run.report["deployments"]).len(), 1, "{uri}");
    }
}

#[test]
fn what_fails_in_such_a_template_with_any_values_is_a_warning() {
    let part = merged(
        deployment("part", json!({ "templateLink": { "relativePath": "a.json" } })),
        json!({ "condition": false }),
    );
    let [main, linked] =
        [part, depending("a", &["ghost"])].map(|only| format!("{:#}", template(json!({ "resources": [only] }))));
    snapshot!(run_files(&[("main.json", &main), ("a.json", &linked)], json!({})));
}

#[test]
fn a_web_address_is_a_local_file_only_if_the_values_suit_it() {
    let declared = json!({ "name": { "type": "string", "defaultValue": "a" } });
    let local = template(json!({ "parameters": declared })).to_string();
    let run = |main: &str, passed: &[&str]| {
        let passed: serde_json::Map<_, _> = passed.iter().map(|&name| (name.into(), json!({ "value": "a" }))).collect();
        let link = json!({ "uri": "https://example.com/any/store/main.json" });
        let text = template(
            json!({ "resources": [deployment("part", json!({ "templateLink": link, "parameters": passed }))] }),
        );
        let run = run_files(&[(main, &text.to_string()), ("store/main.json", &local)], json!({}));
        (nested(&run).is_object(), run.codes("error").len(), run.codes("warning").len())
    };
    assert_eq!(run("app/main.json", &["name"]), (true, 0, 0));
    assert_eq!(run("app/main.json", &["name", "edition"]), (false, 0, 0));
    assert_eq!(run("main.json", &["edition"]), (false, 0, 0));
    assert_eq!(run("main.json", &["name", "edition"]), (true, 0, 1));
}
