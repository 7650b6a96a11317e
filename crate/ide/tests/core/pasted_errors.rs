//! Azure's error, as each tool prints it, beside the template. The messages hold only the words that identify them.

use crate::support::*;

const GROUP: &str = "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/Shop-Test/providers";

fn explain(resources: Value, error: &str) -> Run {
    let template = format!("{:#}", template(json!({ "resources": resources })));
    run_files(&[("template.json", &template), ("untitled", error)], json!({}))
}

#[track_caller]
fn note(run: &Run) -> &Value {
    let last = run.diagnostics().last().unwrap();
    assert_eq!(last["code"], "pasted-error", "{last:#}");
    last
}

fn shown(run: &Run) -> String {
    run.show(note(run))
}

/// Whether the note names a cause, be it a sure or a probable one.
fn blames(message: &str) -> bool {
    message.contains("caused by this")
}

fn two_cycles() -> Value {
    json!([
        depending("a", &["b"]),
        depending("b", &["a"]),
        depending("left", &["right"]),
        depending("right", &["left"])
    ])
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
    let messages = forms.map(|form| {
        let run = explain(two_cycles(), &form);
        assert_eq!(note(&run)["fixes"], json!([]), "{form}");
        format!("{}\n", text(&note(&run)["message"]))
    });
    snapshot!(messages.concat());
}

#[test]
fn a_hazard_is_found_by_its_code_and_the_names() {
    let resources =
        json!([depending("one", &[]), depending("one/x", &[]), depending("two", &[]), depending("two/y", &[])]);
    let run =
        explain(resources, r#"{ "code": "ParentResourceNotFound", "message": "Parent resource 'two' not found." }"#);
    snapshot!(shown(&run));
}

#[test]
fn the_api_version_that_the_error_names_is_offered_and_then_explains_it() {
    let error =
        "The nested deployment has api-version '2022-09-01', … api-version '2016-02-01' used to deploy the template.";
    let run = explain(json!([deployment("m", json!({ "template": template(json!({})) }))]), error);
    let fixed = run.with_fix(&note(&run)["fixes"][0]);
    snapshot!(titled([("as pasted", run), ("after the fix", fixed)]));
}

#[test]
fn an_error_elsewhere_is_no_explanation() {
    let resources = json!([depending("a", &["b"]), depending("b", &["a"]), depending("calm", &[])]);
    let run = explain(resources, &format!("Circular dependency detected on resource: '{GROUP}/A.B/top/calm'"));
    snapshot!(shown(&run));
}

#[test]
fn what_only_azure_knows_is_said_to_be_so() {
    let errors = [
        "Error: Code=QuotaExceeded; Message=No cores are left.",
        r#"{"code":"DeploymentFailed","message":"See the operations."}"#,
    ];
    snapshot!(titled(errors.map(|error| (error, explain(json!([]), error)))));
}

#[test]
fn an_error_alone_names_its_help_page() {
    snapshot!(run_files(&[("template.json", "Code: AnotherOperationInProgress")], json!({})));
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
    snapshot!(shown(&explain(resources, &error)));
}

#[test]
fn a_name_without_quotes_picks_its_own_error_and_no_other() {
    let account = |name: &str| resource(name, json!({ "type": "Microsoft.Storage/storageAccounts" }));
    let about = |name: &str| {
        explain(json!([account("St-a"), account("St-b")]), &format!("{name} is not a valid storage account name."))
    };
    snapshot!(titled(["St-b", "St-c"].map(|name| (name, shown(&about(name))))));
}

#[test]
fn a_key_that_ends_in_code_and_a_stray_phrase_make_no_error() {
    for other in [r#"{ "level": "Error", "countryCode": "Germany" }"#, "It is defined multiple times in the wiki."] {
        assert_eq!(explain(json!([]), other).codes("note"), ["file-passed-over"]);
    }
}

fn verdict(sections: &Value, error: &str) -> String {
    let template = format!("{:#}", template(sections.clone()));
    text(&note(&run_files(&[("template.json", &template), ("untitled", error)], json!({})))["message"]).to_owned()
}

/// `error` is explained with `own` in place of NAME, and not with any of `others`. Gives what is said of each.
#[track_caller]
fn tells_apart(sections: Value, error: &str, own: &str, others: &[&str]) -> String {
    let mut said = String::new();
    for name in [&[own], others].concat() {
        let message = verdict(&sections, &error.replace("NAME", name));
        assert_eq!(blames(&message), name == own, "{name}: {message}");
        said += &format!(
            "{name}: {message}
"
        );
    }
    titled([(error.replace(GROUP, "…"), said)])
}

#[test]
fn only_the_resource_that_is_missing_here_is_blamed() {
    let by_name = json!({ "resources": [depending("web", &["cahce"]), depending("cache", &[])] });
    let mut said = tells_apart(
        by_name,
        "The template reference 'NAME' … could not find template resource",
        "cahce",
        &["cache", "web", "queue"],
    );
    let by_id = json!({ "resources": [depending("web", &["[resourceId('A.B/top', 'cache')]"])] });
    let others = ["A.B/top/queue", "A.B/top/web", "C.D/other/cache"];
    said += &tells_apart(by_id, "The resource 'NAME' is not defined in the template", "A.B/top/cache", &others);
    snapshot!(said);
}

#[test]
fn a_missing_name_may_be_that_of_a_resource_out_of_reach() {
    let inner = module("m", json!({}), json!({ "resources": [depending("cache", &[])] }));
    let sections = json!({ "resources": [inner, depending("web", &["cache"])] });
    snapshot!(tells_apart(
        sections,
        "The template reference 'NAME' … could not find template resource",
        "cache",
        &["m"]
    ));
}

#[test]
fn any_resource_of_a_cycle_names_it_and_so_does_a_read() {
    let error = format!("Circular dependency detected on resource: '{GROUP}/A.B/top/NAME'");
    let mut said = tells_apart(
        json!({ "resources": [depending("a", &["b"]), depending("b", &["a"]), depending("c", &["a"])] }),
        &error,
        "a",
        &["c", "d"],
    );
    let parent = reading("a", "[reference(resourceId('A.B/top/parts', 'a', 'x'), '2020-01-01').y]");
    said += &tells_apart(json!({ "resources": [parent] }), &error, "a/parts/x", &["b/parts/x"]);
    snapshot!(said);
}

#[test]
fn parameters_variables_and_outputs_are_told_apart() {
    let sections = json!({
        "parameters": { "size": { "type": "int", "defaultValue": 1, "minValue": 2 }, "tier": { "type": "int", "defaultValue": 1 } },
        "variables": { "share": "[div(1, 0)]", "calm": 1 },
    });
    let error = "The provided value for the template parameter 'NAME' is not valid. Value should be …";
    let mut said = tells_apart(sections.clone(), error, "size", &["tier", "share"]);
    assert!(!blames(&verdict(&sections, "template parameter 'size' … is not part of the allowed value(s)")));
    said += &tells_apart(
        sections,
        "The template variable 'NAME' is not valid: The template language function 'div' …",
        "share",
        &["calm"],
    );

    let output = |value: &str| json!({ "type": "string", "value": value });
    let outputs = json!({ "outputs": { "host": output("[createObject('a', 'b').url]"), "calm": output("x") } });
    let error = "(DeploymentOutputEvaluationFailed) The template output 'NAME' is not valid: The language expression property 'url' …";
    said += &tells_apart(outputs.clone(), error, "host", &["calm"]);
    said += &titled([("only a code", verdict(&outputs, "Code: DeploymentOutputEvaluationFailed") + "\n")]);
    snapshot!(said);
}

#[test]
fn a_missing_dependency_is_blamed_only_for_its_target() {
    let subnet = json!({ "id": "[resourceId('Microsoft.Network/virtualNetworks/subnets', 'net', 'a')]" });
    let user =
        resource("web", json!({ "type": "Microsoft.Network/networkInterfaces", "properties": { "subnet": subnet } }));
    let sections = json!({ "resources": [resource("net", json!({ "type": "Microsoft.Network/virtualNetworks", "properties": { "subnets": [{ "name": "a" }] } })), user] });
    let error = format!(
        "Resource {GROUP}/Microsoft.Network/NAME referenced by resource {GROUP}/Microsoft.Network/networkInterfaces/web was not found."
    );
    let mut said = tells_apart(
        sections.clone(),
        &error,
        "virtualNetworks/net/subnets/a",
        &["virtualNetworks/hub/subnets/a", "publicIPAddresses/net", "virtualNetworks/net/subnets/b"],
    );
    said += &tells_apart(sections.clone(), &error, "virtualNetworks/net", &[]);
    let error = error.replace("NAME", "virtualNetworks/net/subnets/a").replacen("Shop-Test", "NAME", 1);
    said += &tells_apart(sections, &error, "Shop-Test", &["Hub"]);
    snapshot!(said);
}

#[test]
fn a_subnet_that_is_not_listed_is_blamed_only_for_itself() {
    let subnet = |name: &str| json!({ "id": format!("[resourceId('Microsoft.Network/virtualNetworks/subnets', 'net', '{name}')]") });
    let properties = json!({ "one": subnet("a"), "other": subnet("b") });
    let sections = json!({ "resources": [
        resource("net", json!({ "type": "Microsoft.Network/virtualNetworks", "properties": { "subnets": [{ "name": "a" }] } })),
        resource("web", json!({ "type": "Microsoft.Network/networkInterfaces", "dependsOn": ["net"], "properties": properties })),
    ] });
    let network = format!("{GROUP}/Microsoft.Network");
    let error = format!(
        "Resource {network}/virtualNetworks/net/subnets/NAME referenced by resource {network}/networkInterfaces/web was not found."
    );
    snapshot!(tells_apart(sections, &error, "b", &["a", "c"]));
}

#[test]
fn an_error_of_shape_is_found_by_its_path_and_an_expression_by_its_text() {
    let error = "Unexpected initial token 'String' when populating object. Path 'parameters.NAME', line 1, position 9.";
    let mut said =
        tells_apart(json!({ "parameters": { "size": "large", "tier": { "type": "int" } } }), error, "size", &["tier"]);
    let error = "The template variable 'v' is not valid: The language expression 'NAME' is not valid: …";
    said += &tells_apart(json!({ "variables": { "v": "[concat('a)]" } }), error, "concat('a)", &["concat('b)"]);
    snapshot!(said);
}

#[test]
fn each_of_several_errors_keeps_its_own_names() {
    let sections = json!({ "resources": [depending("web", &["cache"]), depending("calm", &[])] });
    let errors = json!([
        { "code": "InvalidTemplate", "message": "The template resource 'calm' … has incorrect segment lengths" },
        { "code": "InvalidTemplate", "message": "The template reference 'NAME' … could not find template resource" },
    ]);
    snapshot!(tells_apart(sections, &errors.to_string(), "cache", &["calm"]));
}

#[test]
fn a_group_is_offered_only_if_the_files_then_explain_the_error_better() {
    let name = "[concat('a', uniqueString(resourceGroup().id))]";
    let resources = json!([depending(name, &["b"]), depending("b", &[name])]);
    let context = json!({ "resourceGroup": "Shop-Test", "subscriptionId": "11111111-2222-3333-4444-555555555555" });
    let there = run_with(json!({ "resources": [depending(name, &[])] }), json!({ "context": context }));
    let error = |id: &str| format!("Circular dependency detected on resource: '{id}'");

    let offered = explain(resources, &error(text(&there.deployment()["resources"][0]["id"])));
    let fixed = offered.with_fix(&note(&offered)["fixes"][0]);
    let other = error(&format!("{GROUP}/A.B/top/a")) + " api-version '2019-05-01' used to deploy";
    let useless = explain(json!([depending("a", &[])]), &other);
    snapshot!(titled([("offered", shown(&offered)), ("after the fix", shown(&fixed)), ("of no use", shown(&useless))]));
}

#[test]
fn a_refused_value_and_a_broken_bound_are_those_of_the_error() {
    let parameter = |declaration: Value| json!({ "parameters": { "p": declaration } });
    let about = |rest: &str| format!("The provided value for the template parameter 'p' is not valid. {rest}");
    let error = about("The value 'NAME' is not part of the allowed value(s)");
    let sku = parameter(json!({ "type": "string", "defaultValue": "Premium", "allowedValues": ["Basic"] }));
    let mut said = tells_apart(sku, &error, "Premium", &["Standard", "Basic", "p"]);
    said +=
        &tells_apart(parameter(json!({ "type": "int", "defaultValue": 3, "allowedValues": [1] })), &error, "3", &["1"]);
    let list = parameter(json!({ "type": "array", "defaultValue": ["a", "b"], "allowedValues": ["a"] }));
    said += &tells_apart(list, &error, r#"[ "a", "b" ]"#, &[r#"[ "c" ]"#]);
    let properties = json!({ "a": { "type": "string", "allowedValues": ["y"] } });
    let mut part = parameter(json!({ "type": "object", "defaultValue": { "a": "z" }, "properties": properties }));
    part["languageVersion"] = json!("2.0");
    part["resources"] = json!({});
    said += &tells_apart(part, &error.replace("NAME", "z").replace("'p'", "'NAME'"), "p.a", &["p.b", "q.a"]);
    let secret = parameter(json!({ "type": "securestring", "defaultValue": "x", "allowedValues": ["y"] }));
    said += &titled([("a secure value", verdict(&secret, &error) + "\n")]);

    let size = parameter(json!({ "type": "int", "defaultValue": 1, "minValue": 2 }));
    let others = ["greater than or equal to '1'", "less than or equal to '2'"];
    said += &tells_apart(size, &about("Value should be NAME"), "greater than or equal to '2'", &others);
    snapshot!(said);
}

#[test]
fn a_shared_name_or_place_does_not_make_two_kinds_of_error_one() {
    let named = |name: &str| json!({ "variables": { "o": { "k": ["a"] } }, "resources": [resource(name, json!({}))] });
    let with = |members: Value| json!({ "resources": [resource("web", members)] });
    let looped = resource("[string(copyIndex('web'))]", json!({ "copy": { "name": "l", "count": 2 } }));
    let cases = [
        (named("[variables('web')]"), "The template variable 'web' is not found."),
        (named("[parameters('web')]"), "The template parameter 'web' is not found."),
        (named("[variables('o').web]"), "The language expression property 'web' doesn't exist"),
        (json!({ "resources": [looped] }), "The provided copy name 'web' doesn't exist in the resource."),
        (named("[web()]"), "The template resource '[web()]' is not valid: The template function 'web' is not valid."),
        (named("[variables('o').k[3]]"), "The language expression property array index '3' is out of bounds."),
        (with(json!({ "web": 1 })), "Could not find member 'web' on object of type 'TemplateResource'."),
        (with(json!({ "condition": "yes" })), "Evaluation result of language expression 'yes' is type 'String'"),
        (
            json!({ "resources": [{ "type": "A.B/top", "name": "web" }] }),
            "The template resource 'web' is not valid. … api-profile property for the template cannot be null",
        ),
        (json!({ "parameters": { "web": { "type": "text" } } }), "Error converting value \"text\" to type 'A'."),
        (
            json!({ "outputs": { "web": { "type": "int", "value": "s" } } }),
            "The provided value for the template output 'web' … but received a value of type 'String'.",
        ),
        (
            json!({ "variables": { "web": "[substring('a', 3, 4)]" } }),
            "The template variable 'web' is not valid: … template language function 'substring'.",
        ),
    ];
    let mut wrong = Vec::new();
    for (sections, own) in &cases {
        for (_, error) in &cases {
            let said = verdict(sections, error);
            if blames(&said) != (error == own) {
                wrong.push(format!("{error} {said}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    snapshot!(titled(cases.map(|(sections, error)| (error, verdict(&sections, error) + "\n"))));
}

#[test]
fn a_parameter_file_is_not_blamed_for_the_shape_of_a_template() {
    let template = template(json!({ "parameters": { "n": { "type": "int", "defaultValue": 1 } } })).to_string();
    let values = r#"{ "$schema": "https://a/deploymentParameters.json#", "parameters": [1] }"#;
    let said = |error: &str| {
        let files = [("template.json", &*template), ("parameters.json", values), ("untitled", error)];
        text(&note(&run_files(&files, json!({})))["message"]).to_owned()
    };
    let errors = [
        "Cannot deserialize the current JSON array … Path 'parameters', line 1",
        "Error converting value \"a\" to type 'A'. Path 'resources[1].dependsOn', line 1",
        "Error converting value \"a\" to type 'A.Entities.TemplateParameterType'. Path '', line 1",
    ];
    snapshot!(titled(errors.map(|error| (error, said(error) + "\n"))));
}

#[test]
fn what_only_azure_knows_is_recognised_without_a_code_and_blamed_on_nothing() {
    let account = json!([resource("St-a", json!({ "type": "Microsoft.Storage/storageAccounts" }))]);
    let errors = [
        "The storage account named St-a is already taken.",
        "… exceeding approved Cores quota.",
        "The client 'a' does not have authorization …",
        "Resource 'St-a' was disallowed by policy.",
        "… not registered to use namespace 'A.B'.",
        "The requested VM size … not available in location 'a'.",
        "The provided location 'a' is not available for resource type 'A.B/c'.",
        "The role assignment already exists.",
        "Principal 1 does not exist in the directory 2.",
        "Legal terms have not been accepted …",
    ];
    snapshot!(titled(errors.map(|error| {
        let run = explain(account.clone(), error);
        for form in [json!({ "message": error }).to_string(), wrapped(&error.replace('…', ""), 20, "")] {
            let other = explain(account.clone(), &form);
            assert!(!blames(text(&note(&other)["message"])), "{form}");
            assert_eq!(note(&other)["notes"][0], note(&run)["notes"][0], "{form}");
        }
        (error, shown(&run) + "alone: " + &run_files(&[("untitled", error)], json!({})).headlines())
    })));
    assert_eq!(explain(json!([]), "That seat is already taken.").codes("note"), ["file-passed-over"]);
}
