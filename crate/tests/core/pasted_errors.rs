//! Azure's error, as each tool prints it, beside the template. The messages hold only the words that identify them.

use crate::support::*;

const GROUP: &str = "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/Shop-Test/providers";

fn explain(resources: Value, error: &str) -> Run {
    let template = format!("{:#}", template(json!({ "resources": resources })));
    run_files(&[("template.json", &template), ("untitled", error)], json!({}))
}

#[track_caller]
fn note(run: &Run) -> &Value {
    let last = list(&run.report["diagnostics"]).last().unwrap();
    assert_eq!(last["code"], "pasted-error", "{last:#}");
    last
}

fn two_cycles() -> Value {
    json!([waiting("a", &["b"]), waiting("b", &["a"]), waiting("left", &["right"]), waiting("right", &["left"])])
}

fn wrapped(text: &str, width: usize, margin: &str) -> String {
    let lines: Vec<String> =
        text.as_bytes().chunks(width).map(|line| format!("{margin}{}", str::from_utf8(line).unwrap())).collect();
    lines.join("\r\n")
}

#[test]
fn every_tools_form_leads_to_the_same_cause() {
    let message = format!("Circular dependency detected on resource: '{GROUP}/A.B/top/right'.");
    let body = json!({ "error": { "code": "InvalidTemplate", "message": message } });
    let forms = [
        message.clone(),
        format!("{body:#}"),
        format!(
            "ERROR: {}",
            json!({ "code": "DeploymentFailed", "details": [{ "code": "BadRequest", "message": format!("{body:#}") }] })
        ),
        format!("{body}").replace('\'', "\\u0027"),
        format!("(InvalidTemplate) {message}\nCode: InvalidTemplate\nMessage: {message}"),
        format!("\u{1b}[0K(InvalidTemplate) {message}"),
        format!("{message} (Code: InvalidTemplate)"),
        wrapped(
            &format!("New-AzResourceGroupDeployment : 09:14:02 - Error: Code=InvalidTemplate; Message={message}"),
            37,
            "",
        ),
        wrapped(&format!("Error: Code=InvalidTemplate; Message={message}"), 61, "     | "),
        format!(
            "╷\n│ \u{1b}[31mError:\u{1b}[0m Code=\"InvalidTemplate\" Message=\"{message}\"\n│   3: resource \"a\" \"b\" {{\n╵"
        ),
        wrapped(&message, 50, "2026-01-05T09:14:02.1234567Z ##[error]"),
        format!("```\n{message}\n```"),
    ];
    for form in forms {
        let run = explain(two_cycles(), &form);
        assert!(
            text(&note(&run)["message"]).contains("is caused by this: circular dependency: the top `left`"),
            "{form}\n{:#}",
            note(&run)
        );
        assert_eq!(note(&run)["fixes"][0]["options"]["context"]["resourceGroup"], "Shop-Test", "{form}");
    }
}

#[test]
fn a_hazard_is_found_by_its_code_and_the_names() {
    let resources = json!([waiting("one", &[]), waiting("one/x", &[]), waiting("two", &[]), waiting("two/y", &[])]);
    let run =
        explain(resources, r#"{ "code": "ParentResourceNotFound", "message": "Parent resource 'two' not found." }"#);
    assert_eq!(run.spanned(&note(&run)["labels"][0]["span"]), "\"two/y\"");
}

#[test]
fn the_api_version_that_the_error_names_is_offered_and_then_explains_it() {
    let error =
        "The nested deployment has api-version '2022-09-01', … api-version '2016-02-01' used to deploy the template.";
    let run = explain(json!([deployment("m", json!({ "template": template(json!({})) }))]), error);
    assert!(text(&note(&run)["message"]).contains("not explained"));
    let run = run.with_fix(&note(&run)["fixes"][0]);
    assert_eq!(run.rejection(), "nested-api-version-too-new");
    assert!(text(&note(&run)["message"]).contains("is caused by this"));
    assert_eq!(note(&run)["fixes"], json!([]));
}

#[test]
fn a_fault_elsewhere_is_no_explanation() {
    let resources = json!([waiting("a", &["b"]), waiting("b", &["a"]), waiting("calm", &[])]);
    let run = explain(resources, &format!("Circular dependency detected on resource: '{GROUP}/A.B/top/calm'"));
    assert_eq!(note(&run)["message"], "Azure's error is about the top `calm`, but these files do not explain it");
}

#[test]
fn what_only_azure_knows_is_said_to_be_so() {
    let run = explain(json!([]), "Error: Code=QuotaExceeded; Message=No cores are left.");
    assert_eq!(note(&run)["message"], "Azure's error `QuotaExceeded` is not explained by these files");
    let run = explain(json!([]), r#"{"code":"DeploymentFailed","message":"See the operations."}"#);
    assert!(text(&note(&run)["notes"][0]).contains("Paste the inner error"));
}

#[test]
fn an_error_alone_names_its_help_page() {
    let run = run_files(&[("template.json", "Code: AnotherOperationInProgress")], json!({}));
    assert_eq!(
        run.first()["message"],
        "Azure's error `AnotherOperationInProgress` most often means `concurrent-child-writes`"
    );
}

#[test]
fn a_file_that_only_quotes_an_error_is_none() {
    let quote = "Circular dependency detected, with code: InvalidTemplate";
    assert_eq!(run(json!({ "metadata": { "code": "InvalidTemplate", "message": quote } })).deployment()["ok"], true);
    let run = run_files(&[("README.md", quote), ("a.json", &template(json!({})).to_string())], json!({}));
    assert_eq!(run.codes("note"), ["file-passed-over"]);
}

#[test]
fn azd_names_the_parent_of_two_racing_children() {
    let child = |name: &str| {
        resource(name, json!({ "type": "Microsoft.CognitiveServices/accounts/deployments", "dependsOn": ["ai"] }))
    };
    let resources = json!([
        resource("ai", json!({ "type": "Microsoft.CognitiveServices/accounts" })),
        child("ai/a"),
        child("ai/b")
    ]);
    let error = format!(
        "ERROR: deployment failed\nRequestConflict: The parent '{GROUP}/Microsoft.CognitiveServices/accounts/ai' is busy."
    );
    assert!(text(&note(&explain(resources, &error))["message"]).contains("`RequestConflict` is caused by this"));
}

#[test]
fn a_name_without_quotes_picks_its_own_fault_and_no_other() {
    let account = |name: &str| resource(name, json!({ "type": "Microsoft.Storage/storageAccounts" }));
    let about = |name: &str| {
        explain(json!([account("St-a"), account("St-b")]), &format!("{name} is not a valid storage account name."))
    };
    assert!(text(&note(&about("St-b"))["message"]).contains("caused by this: the storage account name `St-b`"));
    assert!(text(&note(&about("St-c"))["message"]).contains("not explained"));
}

#[test]
fn a_key_that_ends_in_code_and_a_stray_phrase_make_no_error() {
    for other in [r#"{ "level": "Error", "countryCode": "Germany" }"#, "It is defined multiple times in the wiki."] {
        assert_eq!(explain(json!([]), other).codes("note"), ["file-passed-over"]);
    }
}
