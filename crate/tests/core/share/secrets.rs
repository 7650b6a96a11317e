use proptest::prelude::*;
use rehearse::share::{Finding, Secrets, find_secrets};

use super::workspace;
use crate::support::*;

/// The files once their secrets are left out.
fn cleaned(files: &[(&str, &str)]) -> Vec<String> {
    let secrets = find_secrets(workspace(files, json!({})));
    let edited = files.iter().zip(secrets.edits).map(|((_, text), edits)| {
        edits.iter().rev().fold(text.to_string(), |mut text, edit| {
            text.replace_range(edit.span.range(), &edit.text);
            text
        })
    });
    edited.collect()
}

fn cleaned_json(file: Value) -> Value {
    serde_json::from_str(&cleaned(&[("a.json", &format!("{file:#}"))])[0]).unwrap()
}

fn named(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.what.as_str()).collect()
}

fn secrets_in(text: &str) -> Secrets {
    find_secrets(workspace(&[("a", text)], json!({})))
}

const DECLARED: &str = r#"{ "parameters": { "key": { "type": "SecureString" }, "size": { "type": "int" } } }"#;

#[test]
fn a_default_goes_unless_it_holds_nothing() {
    let with_default =
        |default: Value| json!({ "parameters": { "p": { "defaultValue": default, "type": "secureObject" } } });
    for secret in [json!("a"), json!({ "a": [1] }), json!("[concat('P4', parameters('b'))]"), json!("[[x]")] {
        assert_eq!(cleaned_json(with_default(secret)), json!({ "parameters": { "p": { "type": "secureObject" } } }));
    }
    for harmless in [json!(""), json!({}), json!("[newGuid()]"), json!("[parameters('b')]")] {
        assert_eq!(cleaned_json(with_default(harmless.clone())), with_default(harmless));
    }
}

#[test]
fn every_parameter_file_loses_the_value_and_keeps_a_vault_reference() {
    let whole = r#"{ "parameters": { "KEY": { "value": "[a()]" }, "size": { "value": 2 } } }"#;
    let vault = r#"{ "parameters": { "key": { "reference": { "secretName": "k" } } } }"#;
    let files =
        [("t", DECLARED), ("a", whole), ("b", r#"{"key": {"value": "x"}, "key": {"value": "y"}}"#), ("c", vault)];
    assert_eq!(cleaned(&files), [DECLARED, r#"{ "parameters": { "size": { "value": 2 } } }"#, "{}", vault]);
}

#[test]
fn typed_values_go_too() {
    let typed = json!({ "parameters": { "Key": "hunter2!x", "size": 2, "url": "ftp://me:hunter2!x@host" } });
    let secrets = find_secrets(workspace(&[("t", DECLARED)], typed));
    assert_eq!(secrets.parameters, ["Key", "url"]);
}

#[test]
fn a_secure_member_makes_its_whole_type_secure() {
    let login = json!({ "type": "object", "properties": { "word": { "$ref": "#/definitions/word" } } });
    let file = cleaned_json(json!({
        "definitions": { "login": login, "word": { "type": "securestring" } },
        "parameters": { "all": { "type": "array", "items": { "$ref": "#/definitions/login" }, "defaultValue": [{ "word": "a" }] } },
    }));
    assert_eq!(file["parameters"]["all"], json!({ "type": "array", "items": { "$ref": "#/definitions/login" } }));
}

#[test]
fn what_feeds_a_nested_deployment_is_replaced_and_the_template_still_passes() {
    let secure = json!({ "type": "securestring" });
    let keys = "[listKeys(resourceId('A.B/top', 'store'), '2020-01-01').key]";
    let passed = json!({ "a": { "value": "one" }, "b": { "value": "[variables('v')]" }, "c": { "value": keys } });
    let declared =
        json!({ "a": secure, "b": secure, "c": secure, "d": { "type": "securestring", "defaultValue": "three" } });
    let file = cleaned_json(template(json!({
        "variables": { "v": "two", "w": "kept" },
        "resources": [module("m", passed, json!({ "parameters": declared }))],
    })));
    let text = file.to_string();
    assert!(["\"one", "two", "three"].iter().all(|secret| !text.contains(secret)), "{file:#}");
    assert!(text.contains(keys) && text.contains("kept"));
    assert_eq!(run(file).rejection(), "none");
}

#[test]
fn a_syntax_error_hides_no_secret() {
    let broken = "{ oops \"parameters\": {\n\"a\": { \"type\": \"string,\n},\n\"b\": { \"type\": \"securestring\" \"defaultValue\": \"hush\"";
    assert!(!cleaned(&[("a", broken)])[0].contains("hush"));
}

#[test]
fn sensitive_variables_lose_their_values_everywhere() {
    let main = r#"variable "word" {
  sensitive = true
  default   = "uno"
}
locals {
  other = "two"
  third = sensitive("eleven")
}
module "m" {
  source = "./m"
  word   = local.other
}
resource "azurerm_template_deployment" "d" {
  parameters = { key = "three", size = "4" }
  parameters_body = jsonencode({ key = { value = "${var.plain}" } })
  template_body = <<END
{ "parameters": { "key": { "type": "securestring", "defaultValue": "five" } }, "x": "${lookup(a, "}")}" }
END
}
"#;
    let json = r#"{ "variable": { "j": { "sensitive": true, "default": "six" } }, "module": { "m": { "source": "a", "j": "ten" } } }"#;
    let values = "plain = <<END\nseven\nEND\nword = { a = \"eight\" }\nsize = 1\n";
    let after =
        cleaned(&[("main.tf", main), ("b.tf.json", json), ("x", values), ("a.tfvars.json", r#"{ "j": "nine" }"#)]);
    for secret in ["uno", "two", "three", "five", "six", "seven", "eight", "nine", "ten", "eleven"] {
        assert!(!after.concat().contains(secret), "{secret} in {after:#?}");
    }
    assert!(after[0].contains("size = \"4\"") && after[0].contains("word   = local.other"));
    assert_eq!(after[2], "\nsize = 1\n");
}

#[test]
fn a_copy_goes_if_it_can_be_nothing_else_and_is_pointed_at_if_not() {
    let file = |value: &str| {
        format!("{{ \"p\": {{ \"type\": \"securestring\", \"defaultValue\": \"{value}\" }} }} // {value}")
    };
    assert!(cleaned(&[("a", &file("Tr0ub4dor"))])[0].ends_with("// left-out-of-link"));
    let secrets = secrets_in(&file("admin"));
    assert_eq!(named(&secrets.left_out), ["the default of `p`"]);
    assert_eq!(named(&secrets.suspects), ["the same text as in `p`"]);
}

#[test]
fn undeclared_keys_are_pointed_at() {
    let suspects = |text: &str| named(&secrets_in(text).suspects).join("; ");
    assert_eq!(suspects(r#"{ "uri": "https://a/b?sv=1&sig=abc%2Bdefgh" }"#), "what looks like a SAS token");
    assert_eq!(suspects(&format!("{{ \"a\": \"{}\" }}", "aB3dE".repeat(8))), "what looks like a key");
    assert_eq!(
        suspects("provider \"a\" {\n client_secret = \"swordfish\"\n}"),
        "`client_secret`, which is not declared secure"
    );
    assert_eq!(suspects(r#"<Parameter Name="DbPassword" Value="swordfish" />"#), "what looks like a password");
    let innocent = json!({
        "password": "[parameters('p')]",
        "text": "[concat('AccountKey=', listKeys('a', '1').key)]",
        "storageAccount1PrimaryEndpointBlobContainerName": "00000000-1111-2222-3333-abcdefabcdef",
    });
    assert_eq!(suspects(&innocent.to_string()), "");
}

proptest! {
    #[test]
    fn any_text_gives_edits_that_can_be_applied(pieces in prop::collection::vec(prop::sample::select(vec![
        "{", "}", "[", "]", "(", ",", ":", "=", "\"", "'", "“", "\\", "\n", " ", "é", "${", "<<E\n", "\nE\n", "/*", "//", "#", "<a>",
        "\"type\":\"securestring\"", "\"defaultValue\":", "\"value\":", "\"p\":", "\"abcd1234\"", "sensitive = true", "variable",
    ]), 0..40)) {
        let secrets = secrets_in(&pieces.concat());
        prop_assert!(secrets.edits[0].windows(2).all(|pair| pair[0].span.range().end <= pair[1].span.range().start));
    }
}

#[test]
fn a_copy_goes_however_it_is_escaped() {
    let declared = r#"{ "parameters": { "p": { "type": "securestring", "defaultValue": "P\u0026ss'w0rd" } } }"#;
    for copy in ["P&ss'w0rd", r"P\u0026ss\u0027w0rd", "P&amp;ss&#39;w0rd", "P&#x26;ss&apos;w0rd", "P&ss''w0rd"] {
        let other = format!(r#"<a b="é\n &lt; -p {copy} x" />"#);
        assert_eq!(cleaned(&[("a", declared), ("b", &other)])[1], other.replace(copy, "left-out-of-link"));
    }
}

#[test]
fn sensitive_is_found_anywhere_in_an_expression() {
    for value in [r#"var.on ? sensitive("S") : """#, r#""x${sensitive("S")}""#, r#"sensitive("S")"#] {
        let file = |secret: &str| format!("locals {{\n  e = {}\n}}\n", value.replace('S', secret));
        assert!(!cleaned(&[("main.tf", &file("pin7"))])[0].contains("pin7"), "{value}");
        assert_eq!(secrets_in(&file("pin7")).left_out.len(), 1, "{value}");
    }
    assert!(secrets_in(r#"resource "a" "b" { e = nonsensitive("pin7") }"#).left_out.is_empty());
}
