use super::*;

/// The sub-expression, and each of its cases.
fn hover(sections: Value) -> (String, Vec<String>) {
    let (workspace, place) = marked(sections);
    let found = as_json(query::hover(&Host::new(workspace.clone()), &place));
    let case = |case: &Value| format!("{} {}", text(&case["when"]), shown(&case["value"])).trim().to_owned();
    (spanned(&workspace, &found["span"]), list(&found["cases"]).iter().map(case).collect())
}

fn in_loop(name: &str) -> Value {
    json!({ "resources": [resource(name, json!({ "copy": { "name": "disks", "count": 2 } }))] })
}

#[test]
fn the_innermost_call_is_shown_after_wide_characters() {
    let (expression, cases) = hover(json!({ "outputs": output("[concat('😀é', toUp‸per('a'))]") }));
    assert_eq!((expression.as_str(), cases), ("toUpper('a')", vec![r#""A""#.to_owned()]));
}

#[test]
fn each_member_of_a_loop_has_a_case_unless_all_agree() {
    assert_eq!(hover(in_loop("[con‸cat(toLower('D'), copyIndex())]")).1, [r#"disks = 0 "d0""#, r#"disks = 1 "d1""#]);
    assert_eq!(hover(in_loop("[concat(to‸Lower('D'), copyIndex())]")).1, [r#""d""#]);
}

#[test]
fn an_unknown_part_is_spelled_and_a_secret_is_masked() {
    let parameters =
        json!({ "host": { "type": "string" }, "key": { "type": "secureString", "defaultValue": "s3cret" } });
    let outputs = output("[for‸mat('{0}?{1}', parameters('host'), parameters('key'))]");
    assert_eq!(hover(json!({ "parameters": parameters, "outputs": outputs })).1, [r#""{host}•••""#]);
}

#[test]
fn plain_text_has_no_hover() {
    let (workspace, place) = marked(json!({ "outputs": output("pl‸ain") }));
    assert!(query::hover(&Host::new(workspace), &place).is_none());
}
