use super::*;

fn form(sections: Value, more_files: &[(&str, &str)], options: Value) -> Value {
    let main = template(sections).to_string();
    as_json(query::form(&Host::new(workspace(&[&[("main.json", &*main)], more_files].concat(), options)), "main.json"))
}

#[test]
fn a_field_tells_its_type_through_a_definition() {
    let definitions = json!({ "key": { "type": "secureString", "minLength": 8 } });
    let parameters = json!({ "a": { "$ref": "#/definitions/key", "metadata": { "description": "For the vault." } } });
    let field = &form(
        json!({ "languageVersion": "2.0", "definitions": definitions, "parameters": parameters }),
        &[],
        json!({}),
    )["fields"][0];
    let told = ["type", "bounds", "description", "isSecure", "fallback"].map(|key| &field[key]);
    assert_eq!(json!(told), json!(["securestring", "8 or more characters", "For the vault.", true, null]));
}

#[test]
fn choices_are_spelled_as_one_would_type_them() {
    let parameters = json!({
        "a": { "type": "bool" },
        "b": { "type": "string", "allowedValues": ["", "x"] },
        "c": { "type": "array", "allowedValues": [1, 2] },
    });
    let form = form(json!({ "parameters": parameters }), &[], json!({}));
    let choices: Vec<_> = list(&form["fields"]).iter().map(|field| [&field["allowed"], &field["bounds"]]).collect();
    assert_eq!(json!(choices), json!([[["true", "false"], ""], [["\"\"", "x"], ""], [[], "of 1, 2"]]));
}

#[test]
fn the_chosen_file_stands_before_the_default_and_a_typed_value_beside_both() {
    let parameters = json!({ "a": { "type": "int", "defaultValue": 1 }, "b": { "type": "int", "defaultValue": 1 } });
    let files = [("dev.json", r#"{ "a": { "value": 2 } }"#), ("prod.json", r#"{ "a": { "value": 3 } }"#)];
    let options = json!({ "parameterFile": "prod.json", "parameters": { "B": 4, "gone": 5 } });
    let form = form(json!({ "parameters": parameters }), &files, options);
    let sources = |field: &Value| json!([field["typed"], field["fallback"]["text"], field["fallback"]["origin"]]);
    assert_eq!(
        json!(list(&form["fields"]).iter().map(sources).collect::<Vec<_>>()),
        json!([[null, "3", "prod.json"], ["4", "1", "default"]])
    );
    assert_eq!([&form["strays"], &form["parameterFiles"]], [&json!(["gone"]), &json!(["dev.json", "prod.json"])]);
}

#[test]
fn typed_text_that_is_no_json_is_kept() {
    assert_eq!(as_json(query::read_typed("[1, 'a']")), json!({ "value": [1, "a"], "error": null }));
    let broken = as_json(query::read_typed("[1, }"));
    assert_eq!(broken["value"], "[1, }");
    assert!(broken["error"].is_string());
}

#[test]
fn an_applications_parameter_file_is_offered_in_any_letter_case() {
    let files =
        [("Cloud.xml", "<application><parameters /></application>"), ("App.xaml", r#"<Application xmlns="urn:ui" />"#)];
    assert_eq!(form(json!({}), &files, json!({}))["parameterFiles"], json!(["Cloud.xml"]));
}
