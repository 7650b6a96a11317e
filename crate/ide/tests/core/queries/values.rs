use super::*;

fn values(sections: &Value, opened: &[&str]) -> Value {
    let opened: Vec<String> = opened.iter().map(|key| key.to_string()).collect();
    as_json(query::values(&Host::new(workspace(&[("a", &template(sections.clone()).to_string())], json!({}))), &opened))
        [0]
    .take()
}

#[test]
fn a_body_is_printed_once_it_is_opened() {
    let sections = json!({ "resources": [reading("site", "[reference('other', '1').host]")] });
    let closed = &values(&sections, &[])["resources"][0];
    assert_eq!([&closed["body"], &closed["marks"]], [&Value::Null, &json!(["partly unknown"])]);
    let body = shown(&values(&sections, &[text(&closed["id"])])["resources"][0]["body"]);
    assert!(body.ends_with("\"properties\": {\n    \"read\": {reference(other).host}\n  }\n}"), "{body}");
}

#[test]
fn a_long_value_is_cut_until_it_is_opened() {
    let sections = json!({ "variables": { "long": "é".repeat(1000) } });
    let brief = &values(&sections, &[])["variables"][0];
    assert_eq!(brief["value"]["isCut"], true);
    assert_eq!(shown(&values(&sections, &[text(&brief["key"])])["variables"][0]["value"]).chars().count(), 1002);
}

#[test]
fn a_short_secret_is_masked_where_it_is_read_and_a_long_one_wherever_it_stands() {
    let parameters = json!({ "pins": { "type": "secureObject", "defaultValue": { "a": "x", "b": "long\"one" } } });
    let all = json!(["[parameters('pins').a]", "x", "a long\"one!"]);
    let sections = json!({ "parameters": parameters, "variables": { "all": all } });
    assert_eq!(shown(&values(&sections, &[])["variables"][0]["value"]), r#"["•••", "x", "a •••!"]"#);
}

#[test]
fn the_console_evaluates_in_the_chosen_template() {
    let texts = [1, 2].map(|number| template(json!({ "variables": { "n": number } })).to_string());
    let typed =
        ["variables('n')", "[add(variables('n'), 1)]", r#""[variables('n')]","#, "variables('m')"].map(str::to_owned);
    let results =
        as_json(query::evaluate(&Host::new(workspace(&[("a", &texts[0]), ("b", &texts[1])], json!({}))), "b", &typed));
    assert_eq!([0, 1, 2].map(|index| shown(&results[index]["value"])), ["2", "3", "2"]);
    assert!(text(&results[3]["error"]).contains("`m`"));
}

#[test]
fn every_secret_is_masked_in_numbers_and_errors_too() {
    let many: Vec<String> = (0..300).map(|index| format!("key-{index}")).collect();
    let long = "Hunter2-secret".repeat(20);
    let parameters = json!({
        "a": { "type": "secureObject", "defaultValue": { "many": many, "pin": 731 } },
        "b": { "type": "secureString", "defaultValue": long },
    });
    let file = template(json!({ "parameters": parameters })).to_string();
    let typed = ["parameters('a').pin", "concat('-p ', parameters('b'))", "json(parameters('b'))"].map(str::to_owned);
    let results = as_json(query::evaluate(&Host::new(workspace(&[("a", &file)], json!({}))), "a", &typed));
    assert_eq!([0, 1].map(|index| shown(&results[index]["value"])), ["•••", r#""•••""#]);
    assert!(text(&results[2]["error"]).contains("•••") && !text(&results[2]["error"]).contains("Hunter"));
}
