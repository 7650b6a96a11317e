use crate::support::*;

fn evaluate(expression: &str, options: Value) -> Value {
    let workspace = serde_json::from_value(json!({ "files": [], "options": options })).unwrap();
    ide::evaluate(expression, workspace).map_or(json!("error"), |value| serde_json::to_value(value).unwrap())
}

#[test]
fn values_are_those_of_the_engine() {
    for (expression, expected) in
        include_str!("expressions.txt").lines().skip(1).map(|line| line.rsplit_once(" => ").unwrap())
    {
        let expected = serde_json::from_str(expected).unwrap_or(json!(expected));
        assert_eq!(evaluate(expression, json!({ "strict": true })), expected, "{expression}");
    }
}

#[test]
fn newer_functions_follow_their_descriptions() {
    let value = |expression| evaluate(expression, json!({}));
    assert_eq!(value("[distinct(createArray(2, 1, 2))]"), json!([2, 1]));
    assert_eq!(value("[createArray(like('quayside', 'q*side'), like('quayside', 'side*'))]"), json!([true, false]));
    assert_eq!(value("[like('Quay', 'q*')]"), true);
    assert_eq!(value("[buildUri(parseUri('https://example.com:8443/a?b=1'))]"), "https://example.com:8443/a?b=1");
    assert_eq!(value("[deployer().objectId]"), json!({ "$unknown": "{deployer().objectId}" }));
    assert!(value("[roleDefinitions('Reader').id]")["$unknown"].is_string());
}

#[test]
fn what_hangs_on_azures_culture_is_unknown() {
    for expression in ["[endsWith('Fuß', 's')]", "[less('海', '山')]"] {
        assert!(evaluate(expression, json!({}))["$unknown"].is_string(), "{expression}");
    }
}

#[test]
fn a_huge_address_range_costs_nothing() {
    assert_eq!(evaluate("[cidrSubnet('fd00::/48', 127, 3)]", json!({})), "fd00::6/127");
}

#[test]
fn an_error_points_inside_the_string_through_its_escapes() {
    let run = run(json!({ "variables": { "size": 1, "label": "[concat('\"😀\"', variables('szie'))]" } }));
    snapshot!(run);
    assert_eq!(run.fixed(0).clean().deployment()["variables"]["label"], "\"😀\"1");
}

#[test]
fn the_clock_and_new_guids_come_only_from_the_options() {
    let sections = json!({ "parameters": {
        "day": { "type": "string", "defaultValue": "[utcNow('yyyy-MM-dd')]" },
        "id": { "type": "string", "defaultValue": "[newGuid()]" },
    } });
    assert_eq!(run(sections.clone()).deployment()["parameters"]["id"], json!({ "$unknown": "{newGuid()}" }));
    let fixed = run_with(sections, json!({ "context": { "now": "2031-05-06T07:08:09Z", "seed": "s" } }));
    assert_eq!(fixed.deployment()["parameters"]["day"], "2031-05-06");
    assert_eq!(text(&fixed.deployment()["parameters"]["id"]).len(), 36);
}

#[test]
fn a_lone_expression_that_does_not_parse_is_told_so() {
    let error = ide::evaluate("[add(1]", serde_json::from_value(json!({ "files": [] })).unwrap()).unwrap_err();
    assert_eq!(error.message, "this expression cannot be read: this `(` is never closed");
}
