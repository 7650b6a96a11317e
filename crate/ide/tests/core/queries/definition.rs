use super::*;

/// `»` marks where the definition must start.
#[track_caller]
fn check_files(files: &[(&str, &str)]) {
    let (name, (before, _)) = files.iter().find_map(|(name, text)| Some((name, text.split_once("\"»")?))).unwrap();
    let texts: Vec<String> = files.iter().map(|(_, text)| text.replace('»', "")).collect();
    let (workspace, place) =
        marked_files(&files.iter().zip(&texts).map(|((name, _), text)| (*name, &**text)).collect::<Vec<_>>());
    let span = as_json(query::definition(&Host::new(workspace), &place));
    assert_eq!((&span["file"], &span["start"]), (&json!(name), &json!(before.replace('‸', "").encode_utf16().count())));
}

#[track_caller]
fn check(sections: Value) {
    check_files(&[("template.json", &template(sections).to_string())]);
}

#[test]
fn a_name_leads_to_its_declaration_in_any_letter_case() {
    check(json!({ "parameters": { "»Size": { "type": "int" } }, "outputs": output("[string(parameters('si‸ze'))]") }));
    check(
        json!({ "variables": { "copy": [{ "name": "»all", "count": 1, "input": 1 }] }, "outputs": output("[vari‸ables('all')[0]]") }),
    );
    let members = json!({ "»twice": { "parameters": [], "output": { "type": "int", "value": 2 } } });
    check(json!({ "functions": [{ "namespace": "my", "members": members }], "outputs": output("[my.tw‸ice()]") }));
}

#[test]
fn a_nested_template_has_its_own_names_only_with_inner_scope() {
    let nested = |name: &str| json!({ "variables": { name: 2 }, "outputs": output("[variables('a‸')]") });
    check(json!({ "variables": { "a": 1 }, "resources": [module("inner", json!({}), nested("»a"))] }));
    check(
        json!({ "variables": { "»a": 1 }, "resources": [deployment("outer", json!({ "template": template(nested("a")) }))] }),
    );
}

#[test]
fn a_fragment_with_symbolic_resources_gives_its_nested_templates_inner_scope() {
    let nested = template(json!({ "variables": { "»a": 2 }, "outputs": output("[variables('a‸')]") }));
    let resources = json!({ "part": deployment("part", json!({ "template": nested })) });
    check_files(&[("piece.json", &json!({ "variables": { "a": 1 }, "resources": resources }).to_string())]);
}

#[test]
fn a_depends_on_entry_leads_to_its_resource() {
    check(json!({ "resources": [depending("»store", &[]), depending("site", &["sto‸re"])] }));
}

#[test]
fn a_dependency_through_an_empty_loop_leads_to_the_loop() {
    let empty = resource("none", json!({ "copy": { "name": "loop", "count": 0 }, "dependsOn": ["store"] }));
    let resources = [depending("store", &[]), empty, depending("site", &["lo‸op"])];
    let (workspace, place) = marked(json!({ "resources": resources }));
    assert!(spanned(&workspace.clone(), &as_json(query::definition(&Host::new(workspace), &place))).contains("none"));
}

#[test]
fn a_name_in_a_parameter_file_leads_to_the_template() {
    let declaring = template(json!({ "parameters": { "»size": { "type": "int" } } })).to_string();
    check_files(&[("main.json", &declaring), ("values.json", r#"{ "si‸ze": { "value": 1 } }"#)]);
}
