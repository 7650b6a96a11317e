use super::*;

fn labels(completions: Option<query::Completions>) -> Vec<String> {
    completions.into_iter().flat_map(|completions| completions.choices).map(|choice| choice.label).collect()
}

/// `string` stands before the sections that it may read.
fn complete(string: &str) -> Option<query::Completions> {
    let text = format!(
        r#"{{ "outputs": {{ "a": {{ "type": "string", "value": {string}
           }} }}, "parameters": {{ "size": {{ "type": "int" }} }}, "variables": {{ "tags": {{ "team": "x", "a b": 1 }} }} }}"#
    );
    let (workspace, place) = marked_files(&[("template.json", &text)]);
    query::complete(&Host::new(workspace), &place, None)
}

#[test]
fn functions_are_offered_with_what_is_typed_of_them() {
    let completions = complete(r#""[concat('é', uniq‸)]""#);
    assert_eq!(completions.as_ref().map(|completions| completions.typed), Some(4));
    assert!(labels(completions).contains(&"uniqueString".to_owned()));
}

#[test]
fn names_are_offered_between_quotes_even_if_the_string_is_not_closed() {
    assert_eq!(labels(complete(r#""[parameters('‸')]""#)), ["size"]);
    assert_eq!(labels(complete(r#""[concat('it''s', Variables( 't‸"#)), ["tags"]);
    assert_eq!(labels(complete(r#""[reduce(x, 0, lambda('sum', 'item', lambdaVariables('‸')))]""#)), ["sum", "item"]);
}

#[test]
fn the_members_of_a_known_object_are_offered() {
    assert_eq!(labels(complete(r#""[concat(')', variables('tags').‸)]""#)), ["team"]);
    assert!(labels(complete(r#""[resourceGroup().lo‸]""#)).contains(&"location".to_owned()));
}

#[test]
fn nothing_is_offered_outside_an_expression_or_in_its_text() {
    for string in [r#""para‸""#, r#""[[para‸]""#, r#""[concat('para‸')]""#, r#""[true()]‸""#] {
        assert_eq!(labels(complete(string)), [""; 0], "{string}");
    }
}

#[test]
fn the_console_completes_for_the_template() {
    let (workspace, place) = marked(json!({ "variables": { "region": "‸" } }));
    assert_eq!(labels(query::complete(&Host::new(workspace), &place, Some("variables('"))), ["region"]);
}
