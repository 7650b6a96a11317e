//! From a resource's arguments to the template's analysis, and back to places in the files.

use super::*;

fn thing(name: &str, more: &str) -> String {
    format!(r#"{{ "type": "A.B/top", "apiVersion": "2020-01-01", "name": "{name}"{more} }}"#)
}

#[test]
fn an_error_is_placed_inside_a_heredoc_and_inside_its_expression() {
    let resources = format!("\"resources\": [{}, {}]", thing("${local.long}", ""), thing("[toLower(nothing())]", ""));
    let run = run_template(&heredoc(&resources), "locals { long = \"a much longer text\" }");
    assert_eq!(run.rejection(), "unknown-function");
    snapshot!(run);
}

#[test]
fn an_error_is_placed_where_its_value_was_written_before_jsonencode() {
    let locals = "locals {\n base = { type = \"A.B/top\", apiVersion = \"1\", dependsOn = [\"nowhere\"] }\n}";
    let run = run_template(&encoded("resources = [for n in [\"a\"] : merge(local.base, { name = n })]"), locals);
    assert_eq!(run.rejection(), "dependency-not-found");
    snapshot!(run);
}

#[test]
fn an_error_is_placed_in_the_file_that_is_read_however_it_travels() {
    let file = format!("{:#}", template(json!({ "resources": [depending("NAME", &["nowhere"])] })));
    for expression in [
        "file(\"t.json\")",
        "templatefile(\"${abspath(path.root)}/t.json\", {})",
        "trimspace(replace(file(\"./sub/../t.json\"), \"NAME\", \"a longer name\"))",
        "jsonencode(merge(jsondecode(file(\"t.json\")), { outputs = {} }))",
        "data.local_file.t.content",
        "data.template_file.t.rendered",
    ] {
        let data = "data \"local_file\" \"t\" { filename = \"t.json\" }\ndata \"template_file\" \"t\" { template = file(\"t.json\") }";
        let run = run_module(&(sending("d", &format!("template_content = {expression}")) + data), &[("t.json", &file)]);
        assert_eq!((run.addresses().len(), run.underlined()[0].as_str()), (1, "\"nowhere\""), "{expression}");
    }
}

#[test]
fn an_unknown_inside_an_expression_is_a_hole_in_its_value() {
    let first = thing("[concat('${a_b.c.hex}', '-', string(${a_b.c.n}))]", "");
    let second = thing(
        "b",
        r#", "dependsOn": ["[resourceId('A.B/top', concat('${a_b.c.hex}-', string(${a_b.c.n})))]"], "properties": { "n": ${a_b.c.n} }"#,
    );
    let run =
        run_template(&heredoc(&format!("\"resources\": [{first}, {second}]")), "resource \"a_b\" \"c\" {}").clean();
    assert_eq!(run.deployment()["waves"], json!([[0], [1]]));
    assert!(run.graph().starts_with("{a_b.c.hex}-"), "{}", run.graph());
}

#[test]
fn an_unknown_that_hides_the_structure_gives_no_verdict_and_no_error() {
    let rest = "variable \"v\" {}";
    for template in [
        heredoc(&format!("\"resources\": [%{{ if var.v }}{},%{{ endif }} {}]", thing("a", ""), thing("b", ""))),
        encoded("resources = var.v"),
        "var.v".to_owned(),
        "jsonencode(merge(var.v, {}))".to_owned(),
    ] {
        assert_eq!(run_template(&template, rest).clean().deployment()["ok"], Value::Null, "{template}");
    }
}

#[test]
fn an_unknown_anywhere_in_a_template_is_no_error() {
    let whole = template(json!({
        "parameters": { "p": { "type": "string", "defaultValue": "a", "allowedValues": ["a"], "minLength": 1 } },
        "variables": { "v": { "a": 1 } },
        "resources": [
            resource("a", json!({ "condition": true, "location": "x", "tags": { "a": "b" }, "sku": { "name": "x" } })),
            resource("a/b", json!({ "dependsOn": ["a"], "properties": { "x": "[variables('v').a]", "y": "[parameters('p')]" } })),
            resource("[concat('c', copyIndex())]", json!({ "copy": { "name": "c", "count": 2 } })),
            module("n", json!({}), json!({})),
        ],
        "outputs": { "o": { "type": "int", "value": 1 } },
    }));
    let mut pending = vec![String::new()];
    let mut complaints = Vec::new();
    while let Some(pointer) = pending.pop() {
        match whole.pointer(&pointer).unwrap() {
            Value::Object(members) => pending.extend(members.keys().map(|key| format!("{pointer}/{key}"))),
            Value::Array(items) => pending.extend((0..items.len()).map(|index| format!("{pointer}/{index}"))),
            _ => {}
        }
        let mut holed = whole.clone();
        *holed.pointer_mut(&pointer).unwrap() = json!("${var.v}");
        let run = run_template(&format!("jsonencode({holed})"), "variable \"v\" {}");
        complaints.extend((!run.codes("error").is_empty()).then(|| format!("{pointer}: {}", run.first()["message"])));
    }
    assert_eq!(complaints.join("\n"), "");
}

#[test]
fn an_instance_that_may_not_exist_only_warns() {
    let arguments = format!("count = var.n\ntemplate_content = {}", encoded("resources = 1"));
    let run = run_module(&(sending("d", &arguments) + "variable \"n\" {}"), &[]);
    assert_eq!((run.codes("error").len(), run.codes("warning").len()), (0, 1));
    assert!(run.addresses()[0].ends_with("d[*]") && run.deployment()["ok"].is_null());
}

#[test]
fn a_missing_file_is_named_and_the_other_deployments_are_judged() {
    let run = run_module(&(sending("d", "template_content = file(\"${path.module}/arm/t.json\")") + &probe("1")), &[]);
    snapshot!(run);
    assert_eq!(
        [&run.report["deployments"][0]["ok"], &run.report["deployments"][1]["ok"]],
        [&Value::Null, &json!(true)]
    );
}

#[test]
fn a_file_is_found_in_any_letter_case_and_without_its_folder_only_if_all_have_lost_theirs() {
    let (main, file) = (sending("d", "template_content = file(\"ARM/t.json\")"), template(json!({})).to_string());
    let verdict = |files: &[(&str, &str)]| run_module(&main, files).deployment()["ok"].clone();
    assert_eq!([verdict(&[("arm/T.json", &file)]), verdict(&[("t.json", &file)])], [true, true]);
    assert_eq!(verdict(&[("t.json", &file), ("docs/a.txt", "")]), Value::Null);
}

#[test]
fn the_provider_refuses_lenient_json_before_azure_is_asked() {
    let lenient = format!(
        "\u{feff}{{ // a\n\"$schema\": \"{SCHEMA}\", /* b */ \"contentVersion\": \"1.0.0.0\", \"resources\": [{},],\n}}",
        thing("a/*b,]", "").replace("top", "top/child")
    );
    let run = run_module(&sending("d", "template_content = file(\"t.json\")"), &[("t.json", &lenient)]);
    assert_eq!((run.rejection(), run.deployment()["error"].get("azureCode")), ("provider-strict-json", None));
    assert_eq!(run.fixed(0).codes("error"), [""; 0]);
    let broken_line = run_template(&heredoc("\"resources\": [], \"metadata\": { \"a\": \"x\ny\" }"), "");
    snapshot!(titled([("comments and commas", run), ("a broken line", broken_line)]));
}

#[test]
fn the_legacy_map_sends_strings() {
    let template = heredoc(r#""parameters": { "n": { "type": "int" } }, "resources": []"#);
    let run = run_module(&legacy("d", &format!("parameters = {{ n = 2 }}\ntemplate_body = {template}")), &[]);
    assert_eq!(run.rejection(), "invalid-parameter-value");
    snapshot!(run);
    assert_eq!(run.fixed(0).clean().deployment()["parameters"]["n"], 2);
}

#[test]
fn outputs_reach_the_blocks_that_read_them() {
    let template = heredoc(
        r#""resources": [], "outputs": { "n": { "type": "int", "value": "[add(1, 2)]" }, "l": { "type": "array", "value": [] } }"#,
    );
    let main = sending("new", &format!("template_content = {template}"))
        + &legacy("old", &format!("template_body = {template}"));
    let reads = "[jsondecode(azurerm_resource_group_template_deployment.new.output_content).n.value, azurerm_template_deployment.old.outputs.n, azurerm_template_deployment.old.outputs.l]";
    let run = run_module(&(main + &probe(reads)), &[]).clean();
    assert_eq!(run.probed(), &json!([3, "3", { "$unknown": "{azurerm_template_deployment.old.outputs.l}" }]));
}

#[test]
fn the_resources_type_sets_the_scope_and_the_group_gives_its_location() {
    let template = heredoc(&format!("\"resources\": [{}]", thing("[deployment().location]", "")));
    for (kind, more, id) in [
        ("subscription", "", "/subscriptions/00000000-0000-0000-0000-000000000001/providers/A.B/top/uksouth"),
        (
            "management_group",
            "management_group_id = \"/providers/Microsoft.Management/managementGroups/top\"",
            "/providers/Microsoft.Management/managementGroups/top/providers/A.B/top/uksouth",
        ),
        ("tenant", "", "/providers/A.B/top/uksouth"),
    ] {
        let main = format!(
            "resource \"azurerm_{kind}_template_deployment\" \"d\" {{\nname = \"d\"\nlocation = \"UK South\"\n{more}\ntemplate_content = {template}\n}}"
        );
        assert_eq!(run_module(&main, &[]).deployment()["resources"][0]["id"], id);
    }
    let template = template.replace("deployment()", "resourceGroup()");
    let main =
        sending("d", &format!("template_content = {template}")).replace("\"group\"", "azurerm_resource_group.g.name");
    let run = run_module(
        &(main + "resource \"azurerm_resource_group\" \"g\" {\nname = \"shop\"\nlocation = \"West Europe\"\n}"),
        &[],
    );
    assert!(
        text(&run.deployment()["resources"][0]["id"]).ends_with("/resourceGroups/shop/providers/A.B/top/westeurope")
    );
}

#[test]
fn azapi_names_its_own_api_version() {
    let symbolic = template(json!({ "languageVersion": "2.0", "resources": { "a": resource("a", json!({})) } }));
    let body = json!({ "properties": { "mode": "Incremental", "template": symbolic } });
    for body in [body.to_string(), format!("jsonencode({body})")] {
        let main = format!(
            "resource \"azapi_resource\" \"d\" {{\ntype = \"Microsoft.Resources/deployments@2020-06-01\"\nname = \"d\"\nparent_id = \"/subscriptions/s/resourceGroups/g\"\nbody = {body}\n}}"
        );
        let run = run_files(&[("main.tf", &main)], json!({}));
        assert_eq!(run.rejection(), "api-version-too-old");
        assert_eq!(
            run.fixed(0).clean().deployment()["resources"][0]["id"],
            "/subscriptions/s/resourceGroups/g/providers/A.B/top/a"
        );
    }
}

#[test]
fn complete_mode_names_what_it_would_delete() {
    let resident = |kind: &str, name: &str, group: &str, more: &str| {
        format!(
            "resource \"azurerm_{kind}\" \"{name}\" {{\nname = \"{name}\"\nresource_group_name = \"{group}\"\n{more}\n}}\n"
        )
    };
    let deploying = |name: &str| {
        sending(name, &format!("template_content = {}", heredoc(&format!("\"resources\": [{}]", thing(name, "")))))
    };
    let main = [
        deploying("kept").replace("Incremental", "Complete"),
        deploying("other"),
        resident("public_ip", "lost", "GROUP", "location = \"x\""),
        resident("public_ip", "kept", "group", "location = \"x\""),
        resident("public_ip", "far", "elsewhere", "location = \"x\""),
        resident("subnet", "child", "group", "virtual_network_name = \"n\""),
    ];
    snapshot!(run_module(&main.concat(), &[]).fixable());
}

#[test]
fn service_fabric_resources_reach_the_grid() {
    let cluster = r#"resources = [{
        type = "Microsoft.ServiceFabric/clusters", apiVersion = "2021-06-01", name = "c"
        properties = { nodeTypes = [for name in ["front", "back"] : { name = name, vmInstanceCount = 3 }] }
    }]"#;
    assert_eq!(list(&run_template(&encoded(cluster), "").report["cluster"]["nodes"]).len(), 6);
}

#[test]
fn a_template_that_no_block_reads_is_judged_by_itself_unless_terraform_must_fill_it_in() {
    let file = template(json!({})).to_string();
    assert_eq!(run_module("locals {}", &[("t.json", &file)]).deployment()["file"], "t.json");
    let unfilled = file.replace("[]", "${resources}");
    let run = run_module(&probe("1"), &[("t.json", &file), ("unfilled.json", &unfilled)]).clean();
    assert_eq!(
        (&run.report["deployments"][1]["file"], run.codes("note")),
        (&json!("t.json"), vec!["file-passed-over"])
    );
}

#[test]
fn a_syntax_error_in_an_interpolated_expression_is_not_blamed_on_loops() {
    let locals = "locals {\n known = \"a\"\n whole = \"[concat('${local.known}']\"\n}";
    let values =
        ["\"[concat('${local.known}']\"", "\"[concat('${x_y.z.id}']\"", "local.whole", "format(\"[concat('%s']\", 1)"];
    let templates = values.map(|value| (value, encoded(&format!("resources = []\nvariables = {{ v = {value} }}"))));
    let in_heredoc = ("in a heredoc", heredoc(r#""resources": [], "variables": { "v": "[concat('${local.known}']" }"#));
    snapshot!(titled(
        templates.into_iter().chain([in_heredoc]).map(|(title, template)| (title, run_template(&template, locals)))
    ));
}
