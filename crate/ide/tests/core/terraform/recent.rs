//! What today's Terraform, OpenTofu and providers accept.

use super::*;

fn problems(run: &Run) -> Vec<&str> {
    [run.codes("error"), run.codes("warning")].concat()
}

fn azapi(kind: &str, arguments: &str) -> String {
    let parent = "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/shop";
    let header = format!("type = \"Microsoft.Resources/{kind}@2024-03-01\"\nname = \"d\"\nparent_id = \"{parent}\"");
    format!("resource \"azapi_resource\" \"d\" {{\n{header}\n{arguments}\n}}\n")
}

/// A body whose template takes the string `user` and the integer `pin`, and gives only `user`.
fn body() -> String {
    let template = encoded("parameters = { user = { type = \"string\" }, pin = { type = \"int\" } }\nresources = []");
    let template = template.trim_start_matches("jsonencode");
    format!("body = {{ properties = {{ template = {template}, parameters = {{ user = {{ value = \"ann\" }} }} }} }}\n")
}

fn with_secret(secret: &str) -> Run {
    run_module(&azapi("deployments", &format!("{}sensitive_body = {secret}", body())), &[])
}

#[test]
fn a_sensitive_body_is_merged_into_the_body() {
    assert_eq!(run_module(&azapi("deployments", &body()), &[]).rejection(), "missing-parameter");
    let run = with_secret("{ properties = { parameters = { pin = { value = 1 } } } }").clean();
    assert_eq!(run.deployment()["parameters"]["user"], "ann");
    for unknown in ["x_y.z.all", "{ properties = x_y.z.all }", "{ properties = { parameters = x_y.z.all } }"] {
        let run = with_secret(unknown);
        assert_eq!((problems(&run), &run.deployment()["ok"]), (vec![], &json!(true)), "{unknown}");
    }
}

#[test]
fn a_sensitive_body_is_checked_and_never_quoted() {
    let run = with_secret("{ properties = { parameters = { pin = { value = \"plum-otter-771\" } } } }");
    assert_eq!(run.rejection(), "invalid-parameter-value");
    assert!(!run.printed().contains("plum-otter"));
    let run =
        with_secret("{ properties = { parameters = { pin = { value = 1 }, user = { value = \"plum-otter-771\" } } } }");
    assert!(!run.clean().printed().contains("plum-otter"));
}

#[test]
fn the_template_of_a_deployment_stack_is_checked() {
    assert_eq!(run_module(&azapi("deploymentStacks", &body()), &[]).rejection(), "missing-parameter");
}

#[test]
fn azurestack_sends_as_the_legacy_resource_does_whatever_azurerm_is_pinned_to() {
    let run = |value: &str| {
        let template = heredoc(r#""parameters": { "p": { "type": "string", "maxLength": 2 } }, "resources": []"#);
        let block = legacy("d", &format!("parameters = {{ p = \"{value}\" }}\ntemplate_body = {template}"));
        run_files(&[("main.tf", &(pin("~> 4.0") + &block.replace("azurerm_", "azurestack_")))], json!({}))
    };
    assert_eq!(run("ab").clean().deployment()["ok"], true);
    assert_eq!(run("abc").rejection(), "invalid-parameter-value");
}

#[test]
fn new_functions_and_names_give_their_values() {
    let cases = [
        ("convert(\"7\", number)", json!(7)),
        ("convert([\"b\", \"a\", \"b\"], set(string))", json!(["a", "b"])),
        ("convert({ a = 1, z = 2 }, object({ a = string, b = optional(bool, true) }))", json!({ "a": "1", "b": true })),
        ("assumeequal(x_y.z.id, \"known\")", json!("known")),
        ("assumenotnull(assumestringprefix(12, \"1\"))", json!("12")),
        ("assumesetlengthmin([\"b\", \"a\"], 1)", json!(["a", "b"])),
        ("tofu.workspace == terraform.workspace", json!(true)),
    ];
    for (expression, value) in cases {
        assert_eq!(*run_module(&probe(expression), &[]).probed(), value, "{expression}");
    }
    assert_eq!(run_module(&probe("convert(\"seven\", number)"), &[]).codes("error"), ["terraform-expression"]);
}

#[test]
fn converting_a_secret_does_not_show_it() {
    for expression in
        ["convert(sensitive(\"plum-otter-771\"), number)", "convert(sensitive([\"plum-otter-771\"]), set(string))"]
    {
        assert!(!run_module(&probe(expression), &[]).printed().contains("plum-otter"), "{expression}");
    }
}

#[test]
fn new_blocks_and_arguments_are_no_errors() {
    let main = r#"
        language {
          compatible_with { opentofu = ">= 1.12" }
        }
        symbols "lib" { source = "./lib" }
        ephemeral "random_password" "p" { length = 20 }
        action "a_b" "restart" {
          config { name = caller.name }
        }
        resource "a_b" "c" {
          password_wo = ephemeral.random_password.p.result
          name        = symbols::lib::name(symbols.lib.prefix)
          parent      = provider::azapi::parse_resource_id("a", "b").name
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.a_b.restart]
            }
          }
        }
        module "m" {
          source                     = "./m"
          ignore_nested_deprecations = true
        }"#;
    let inner = "variable \"old\" {\n default = 1\n deprecated = \"Gone soon.\"\n}";
    assert_eq!(problems(&run_files(&[("main.tf", main), ("m/main.tf", inner)], json!({ "strict": true }))), [""; 0]);
}

#[test]
fn enabled_decides_whether_a_block_exists() {
    let run = |condition: &str| {
        let arguments = format!("template_content = \"{{}}\"\nlifecycle {{\n enabled = {condition}\n}}");
        run_module(&sending("d", &arguments), &[])
    };
    assert_eq!(run("false").clean().addresses(), [""; 0]);
    assert_eq!(run("true").deployment()["ok"], false);
    let unknown = run("x_y.z.on");
    assert!(unknown.codes("error").is_empty() && !unknown.codes("warning").is_empty());
}

#[test]
fn a_source_may_be_made_of_constants_and_an_output_may_have_a_type() {
    let call = "variable \"kind\" {\n const = true\n default = \"m\"\n}\nlocals {\n at = \"./${var.kind}\"\n}\nmodule \"m\" {\n source = local.at\n}\n";
    let (main, inner) =
        (probe("module.m.size") + call, ("m/main.tf", "output \"size\" {\n type = string\n value = 3\n}"));
    assert_eq!(run_module(&main, &[inner]).probed(), "3");
    let overridden = run_module(&main, &[inner, ("terraform.tfvars", "kind = \"other\"")]);
    assert!(overridden.probed() != "3" && overridden.codes("note").contains(&"terraform-file-missing"));
}

#[test]
fn a_tofu_file_takes_the_place_of_its_twin() {
    let twins = [("names.tf", "locals {\n a = 1\n}"), ("names.tofu", "locals {\n a = 2\n}")];
    let run = run_module(&probe("local.a"), &twins);
    assert_eq!((problems(&run), run.probed()), (vec![], &json!(2)));
}

#[test]
fn a_validation_may_read_other_values_and_a_precondition_is_checked() {
    let rule = "condition = var.size <= local.most\n error_message = \"Too large.\"";
    let places = [
        ("a validation", format!("variable \"size\" {{\n default = SIZE\n validation {{\n {rule}\n }}\n}}")),
        (
            "a precondition",
            format!(
                "variable \"size\" {{\n default = SIZE\n}}\nresource \"a_b\" \"c\" {{\n lifecycle {{\n precondition {{\n {rule}\n }}\n }}\n}}"
            ),
        ),
    ];
    snapshot!(titled(places.map(|(title, place)| {
        let run = |size: &str| run_module(&(place.replace("SIZE", size) + "\nlocals {\n most = 3\n}"), &[]);
        run("3").clean();
        (title, run("4"))
    })));
}

#[test]
fn an_expression_in_a_nested_block_is_evaluated_for_each_item() {
    let run = |items: &str| {
        let rule = format!("dynamic \"rule\" {{\n for_each = {items}\n content {{\n port = rule.value.port\n }}\n}}");
        run_module(&format!("resource \"a_b\" \"c\" {{\n outer {{\n {rule}\n }}\n}}"), &[])
    };
    for sound in ["[]", "[{ port = 1 }]", "{ a = { port = 1 } }", "x_y.z.all", "null"] {
        assert_eq!(problems(&run(sound)), [""; 0], "{sound}");
    }
    snapshot!(run("[{ port = 1 }, { prot = 2 }]"));
}

#[test]
fn a_link_leaves_out_what_a_sensitive_body_holds() {
    let run = with_secret("{ properties = { parameters = { user = { value = \"fig-heron\" } } } }");
    let secrets = json!(ide::share::find_secrets(run.typed_workspace(), &[]));
    assert!(run.spanned(&secrets["findings"][0]["span"]).contains("fig-heron"), "{secrets}");
}
