use ide::Counts;
use ide::view::View;

use super::*;

const PARAMETERS: &str = r#"{ "size": { "value": 2 } }"#;

fn doubling() -> String {
    let sections = json!({ "parameters": { "size": { "type": "int" } }, "outputs": output("[string(m‸ul(2, parameters('size')))]") });
    format!("{:#}", template(sections))
}

fn hovered(host: &Host, place: &Place) -> String {
    shown(&as_json(query::hover(host, place))["cases"][0]["value"])
}

#[test]
fn questions_about_an_unchanged_workspace_run_no_analysis() {
    let (workspace, place) = marked_files(&[("main.json", &doubling()), ("values.json", PARAMETERS)]);
    let mut host = Host::new(workspace.clone());
    View::json(host.analysis(), &[]).unwrap();
    host.set(workspace);
    assert_eq!(hovered(&host, &place), "4");
    query::definition(&host, &place);
    query::values(&host, &[]);
    query::form(&host, "main.json");
    assert_eq!(host.counts(), Counts { files_opened: 2, analyses: 1 });
}

#[test]
fn an_edit_opens_one_file_and_an_option_none() {
    let (main, edited) = (doubling(), PARAMETERS.replace('2', "3"));
    let (first, place) = marked_files(&[("main.json", &main), ("values.json", PARAMETERS)]);
    let mut host = Host::new(first);
    assert_eq!(hovered(&host, &place), "4");
    host.set(workspace(&[("main.json", &main), ("values.json", &edited)], json!({})));
    assert_eq!((hovered(&host, &place), host.counts()), ("6".into(), Counts { files_opened: 3, analyses: 2 }));
    host.set(workspace(&[("main.json", &main), ("values.json", &edited)], json!({ "parameters": { "size": 5 } })));
    assert_eq!((hovered(&host, &place), host.counts()), ("10".into(), Counts { files_opened: 3, analyses: 3 }));
}

#[test]
fn a_hover_shows_only_the_environment_that_is_shown() {
    let other = PARAMETERS.replace('2', "7");
    let files = [("main.json", &*doubling()), ("main.parameters.json", PARAMETERS), ("main.prod.json", &other)];
    let (workspace, place) = marked_files(&files);
    assert_eq!(hovered(&Host::new(workspace), &place), "4");
}

#[test]
fn a_hover_still_answers_where_there_are_too_many_values_to_keep() {
    let many = "[map(range(0, 400), lambda('a', map(range(0, 400), lambda('b', lambdaVariables('a')))))]";
    let (workspace, place) =
        marked(json!({ "variables": { "many": many }, "outputs": output("[string(a‸dd(1, 2))]") }));
    let host = Host::new(workspace);
    assert_eq!((hovered(&host, &place), host.counts().analyses), ("3".into(), 2));
}

#[test]
fn files_of_one_name_are_kept_too_and_a_new_order_is_a_change() {
    let (main, other) = (doubling(), PARAMETERS.replace('2', "7"));
    let mut files = [("main.json", &*main), ("values.json", PARAMETERS), ("values.json", &other)];
    let mut host = Host::default();
    let mut analyses_after = |files: &[(&str, &str)]| {
        host.set(workspace(files, json!({})));
        host.analysis();
        host.counts().analyses
    };
    assert_eq!([analyses_after(&files), analyses_after(&files)], [1, 1]);
    files.swap(1, 2);
    assert_eq!(analyses_after(&files), 2);
}

#[test]
fn no_question_reads_a_file_that_is_past_the_limits() {
    let (mut workspace, place) = marked(json!({ "variables": { "a": 1, "b": "[variables('‸a')]" } }));
    assert!(query::definition(&Host::new(workspace.clone()), &place).is_some());
    workspace.files[0].text += &" ".repeat(base::limits::FILE_BYTES);
    let host = Host::new(workspace);
    assert!(query::definition(&host, &place).is_none() && query::complete(&host, &place, None).is_none());
}

#[test]
fn what_the_console_makes_of_a_secret_changes_no_later_answer() {
    let (workspace, place) = marked(json!({
        "parameters": { "word": { "type": "secureString", "defaultValue": "Tr0ub4dor&3" } },
        "outputs": output("[c‸oncat('store', '2024west')]"),
    }));
    let host = Host::new(workspace);
    let typed = ["replace(parameters('word'), parameters('word'), 'store2024west')".to_owned()];
    assert_eq!(shown(&as_json(query::evaluate(&host, "", &typed))[0]["value"]), "\"•••\"");
    assert_eq!(hovered(&host, &place), "\"store2024west\"");
}

#[test]
fn a_hover_masks_a_secret_that_only_the_search_of_the_files_finds() {
    let site = resource("site", json!({ "properties": { "password": "Tr0ub4dor&3" } }));
    let (workspace, place) = marked(json!({ "resources": [site], "outputs": output("[t‸rim('Tr0ub4dor&3')]") }));
    let host = Host::new(workspace);
    View::json(host.analysis(), &[]).unwrap();
    assert_eq!(hovered(&host, &place), "\"•••\"");
}
