use ide::share::{Secrets, find_secrets};
use proptest::prelude::*;

use super::workspace;
use crate::support::*;

/// The files once their secrets are left out.
fn cleaned(files: &[(&str, &str)]) -> Vec<String> {
    let secrets = find_secrets(workspace(files, json!({})), &[]);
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

/// What is found in a file of this name.
fn found(name: &str, text: &str) -> String {
    let secrets = find_secrets(workspace(&[(name, text)], json!({})), &[]);
    secrets.findings.iter().map(|finding| finding.what.as_str()).collect::<Vec<_>>().join("; ")
}

/// Each `«…»` in the files gives way to the stand-in, and nothing else changes.
#[track_caller]
fn check(files: &[(&str, &str)]) {
    let texts: Vec<String> = files.iter().map(|(_, text)| text.replace(['«', '»'], "")).collect();
    let given: Vec<(&str, &str)> = files.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str())).collect();
    let replaced = |text: &str| text.split(['«', '»']).step_by(2).collect::<Vec<_>>().join("left-out-of-link");
    let wanted: Vec<String> = files.iter().map(|(_, text)| replaced(text)).collect();
    assert_eq!(cleaned(&given), wanted);
    let again: Vec<(&str, &str)> = files.iter().zip(&wanted).map(|((name, _), text)| (*name, text.as_str())).collect();
    assert_eq!(cleaned(&again), wanted, "a second time");
}

fn secrets_in(text: &str) -> Secrets {
    find_secrets(workspace(&[("a", text)], json!({})), &[])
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
    let secrets = find_secrets(workspace(&[("t", DECLARED)], typed), &[]);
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
    assert_eq!(after[2], "plain = <<END\nleft-out-of-link\nEND\nsize = 1\n");
}

#[test]
fn a_copy_goes_wherever_it_can_be_nothing_else() {
    let file = |secret: &str, copies: &str| {
        format!("{{ \"p\": {{ \"type\": \"securestring\", \"defaultValue\": \"{secret}\" }},\n{copies} }}")
    };
    let rest =
        |secret: &str, copies: &str| cleaned(&[("a", &file(secret, copies))])[0].split_once('\n').unwrap().1.to_owned();
    assert_eq!(rest("Tr0ub4dor", r#""a": "xTr0ub4dorx""#), r#""a": "xleft-out-of-linkx" }"#);
    assert_eq!(
        rest("hunter2", r#""hunter2": "-p hunter2 hunter22""#),
        r#""hunter2": "-p left-out-of-link hunter22" }"#
    );
    assert_eq!(rest("admin", r#""a": "admin" /* admin */"#), r#""a": "admin" /* left-out-of-link */ }"#);
    assert_eq!(rest("password", r#""kind": "password""#), r#""kind": "password" }"#);
}

#[test]
fn a_lone_parameter_file_loses_what_is_named_or_shaped_like_a_secret() {
    check(&[(
        "main.parameters.json",
        r#"{ "parameters": {
            "adminPasswordOrKey": { "value": "«open sesame»" }, "sqlPwd": { "value": "«x»" }, "word": { "value": "«Tr0ub4dor&3»" },
            "settings": { "value": [{ "name": "DB_PASSWORD", "value": "«swordfish»" }, { "name": "MODE", "value": "fast" }] },
            "keyVaultName": { "value": "Vault01x" }, "partitionKey": { "value": "/tenantId" }, "vmSize": { "value": "Standard_D2s_v3" },
            "sshKey": { "value": "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABgQC7x9Kq2Lm5Np8Rs1Tv4Wy me@host" },
            "pwd": { "value": "«<Sw0rdfish>»" }, "pwd2": { "value": "<yourPassword1>" }, "envKey": { "value": "production" },
            "token": { "value": "$(token)" }, "maxTokens": { "value": 4096 } } }"#,
    )]);
}

#[test]
fn a_typo_hides_no_secret_and_still_shows() {
    let declared = r#"{ "parameters": { "word": { "type": "securestring" }, "size": { "type": "string" } } }"#;
    for name in ["wrod", "somethingElse"] {
        check(&[
            ("t", declared),
            ("p", &format!(r#"{{ "{name}": {{ "value": "«hush»" }}, "size": {{ "value": "S" }} }}"#)),
        ]);
    }
    check(&[("t", r#"{ "parameters": { "word": { "type": "securestring", "defaultValeu": "«hush»" } } }"#)]);
    check(&[("t", r#"{ "parameters": { "word": { "typ": "secureStrng", "dflt": "«hush»" } } }"#)]);
    check(&[("a.tf", "variable \"word\" {\n  sensitve = true\n  defualt = \"«hush»\"\n}\n")]);
}

#[test]
fn a_string_parameter_that_is_named_like_a_secret_becomes_unknown() {
    let with = |name: &str, more: Value| json!({ "parameters": { name: merged(json!({ "type": "string" }), more) } });
    assert_eq!(cleaned_json(with("sqlPwd", json!({ "defaultValue": "hush" }))), with("sqlPwd", json!({})));
    let choice = with("secret", json!({ "defaultValue": "new", "allowedValues": ["new", "old"] }));
    assert_eq!(cleaned_json(choice.clone()), choice);
}

#[test]
fn comments_lose_old_secrets_and_keep_their_prose() {
    check(&[
        (
            "t",
            r#"{ "parameters": { "word": { "type": "securestring" } } } // The password: at least twelve characters."#,
        ),
        (
            "p",
            r#"{ "word": {
                // "value": "«old one»",
                "reference": {} },
                /* "word": { "value": "«older»" }, "size": { "value": "S" } */
                // the old password is «Sw0rdfish», for Standard_D2s_v3
                // it was «Tr0ub4dor&3», see a.example/b#c1
            }"#,
        ),
        ("a.tfvars", "# word = \"«oldest»\"\n# admin_password=«swordfish»\n# password = var.other\nsize = 1\n"),
        ("b.tf", "locals {\n  api_token = \"«abc»\" # «before that, def»\n}\n"),
    ]);
}

#[test]
fn secrets_are_known_by_their_shapes() {
    let (key, random) = ("Ab".repeat(43), "aB3dE".repeat(8));
    let texts = [
        "https://a/b?sv=1&sig=«abc%2Bdefgh»&sp=r".to_owned(),
        format!("«{key}»=="),
        format!("run «{random}»"),
        "Bearer «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln»".to_owned(),
        r"-----BEGIN RSA PRIVATE KEY-----«\nabc\ndef\n»-----END RSA PRIVATE KEY-----".to_owned(),
        "Server=a;Password=«sword fish»;".replace(' ', "-"),
        "[concat('AccountName=', parameters('a'), ';AccountKey=«abc==»')]".to_owned(),
        "postgres://me:«swordfish»@host/db".to_owned(),
        "sqlcmd -U sa -P «Sw0rdfish»; mkdir -p /opt/App2019".to_owned(),
        "Authorization: Bearer «Sw0rdfish», Basic Standard".to_owned(),
        "https://a.example/api/b?code=«Sw0rdfish==»&c=d".to_owned(),
        "setup.sh --admin-password «swordfish» --quiet".to_owned(),
        r#"{\"apiKey\": \"«swordfish»\"}"#.to_owned(),
    ];
    texts.iter().for_each(|text| check(&[("a", &format!(r#"{{ "resources": [{{ "a": "{text}" }}] }}"#))]));
    check(&[(
        "a.xml",
        r#"<a><Parameter Name="DbPassword" Value="«x1»" /><Parameter Name="Port" Value="80" /><Secret>«x2»</Secret></a>"#,
    )]);
    check(&[(
        "a.xml",
        "<a><P Value=\"«x1»\" Name=\"DbPassword\" /><P Value=\"80\" Name=\"Port\" /><Pwd><![CDATA[«x<2»]]></Pwd><Pwd>\n «x 3»\n</Pwd></a>",
    )]);
    check(&[("notes.txt", "export CLIENT_SECRET=«abc»\nregion: north\npassword: «swordfish»\n")]);
}

#[test]
fn what_only_points_at_a_secret_stays() {
    let innocent = json!({ "resources": [{
        "password": "[parameters('p')]",
        "connectionString": "[concat('DefaultEndpointsProtocol=https;AccountKey=', listKeys('a', '2020-01-01').key, ';Password=', parameters('p'))]",
        "secret": "[format('Server={0};Password={1}', parameters('a'), parameters('p'))]",
        "clientSecret": "@Microsoft.KeyVault(SecretUri=https://a.vault.azure.net/secrets/b)",
        "permissions": { "keys": ["get"], "secrets": ["list"] },
        "tags": [{ "key": "Environment", "value": "Test" }],
        "certificate": format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----", "aB3dE".repeat(12)),
        "storageAccount1PrimaryEndpointBlobContainerName": "00000000-1111-2222-3333-abcdefabcdef",
    }] });
    assert_eq!(found("a", &innocent.to_string()), "");
    assert_eq!(
        found(
            "a.tf",
            "resource \"a\" \"b\" {\n  password = var.on ? var.a : random_password.b.result\n  token = lookup(var.all, \"k\")\n}\n"
        ),
        ""
    );
}

#[test]
fn a_secret_among_properties_goes() {
    check(&[(
        "a",
        r#"{ "resources": [{ "properties": { "administratorLoginPassword": "«hush»", "b": { "token": "[base64('«psst»')]" } } },
            { "type": "Microsoft.KeyVault/vaults/secrets", "name": "v/s", "properties": { "value": "«quiet»" } }] }"#,
    )]);
    check(&[(
        "a.tf",
        "provider \"a\" {\n  client_secret = \"«hush»\"\n}\nresource \"azurerm_key_vault_secret\" \"s\" {\n  name = \"s\"\n  value = \"«psst»\"\n}\n",
    )]);
}

#[test]
fn bicep_loses_its_secrets_too() {
    let main = "@secure()\n@description('A word')\nparam one string = '«it\\'s»'\n@secure() param two string\nparam size string = 'S'\n\
        type login = {\n  @secure()\n  word: string\n}\nparam three login = {\n  word: '«c»'\n}\nvar sqlPassword = \'\'\'«d\ne»\'\'\'\n\
        var four = '«f»'\nmodule m 'm.bicep' = {\n  name: 'm'\n  params: {\n    two: four\n  }\n}\n// param one string = '«g»'\n";
    let values = "using 'main.bicep'\nparam two = readEnvironmentVariable('TWO', '«h»')\nparam one = getSecret('a', 'b', 'c', 'd')\nparam size = 'M'\n";
    check(&[("main.bicep", main), ("main.bicepparam", values)]);
}

#[test]
fn a_secure_decorator_counts_however_it_is_written() {
    let decorators = [
        "@secure()\n#disable-next-line secure-parameter-default",
        "@sys.secure()",
        "@Secure()",
        "@secure(",
        "secure()",
    ];
    for decorator in decorators {
        check(&[("main.bicep", &format!("{decorator}\nparam p string = '«hush»'\nparam size string = 'S'\n"))]);
    }
    check(&[("main.bicep", "@secure()\nparm word string = '«hush»'\n")]);
    check(&[("main.bicep", "//@secure()\n//param word string = '«hush»'\n// param size string = 'S'\n")]);
    check(&[("main.bicep", "@secure()\n// param p string = '«hush»'\nparam p string\n")]);
    check(&[("main.bicep", "resource s 'secrets' = {\n  name: 's'\n  properties: { value: '«hush»' }\n}\n")]);
}

#[test]
fn what_a_secret_is_made_from_goes_and_the_names_around_it_stay() {
    let declared = ("t.json", r#"{ "parameters": { "word": { "type": "securestring" } } }"#);
    let passing = |variables: &str, value: &str| {
        let passed = format!(r#"{{ "parameters": {{ "word": {{ "value": "{value}" }} }} }}"#);
        let file = format!(r#"{{ "variables": {{ {variables} }}, "resources": [{{ "properties": {passed} }}] }}"#);
        check(&[declared, ("main.json", &file)]);
    };
    passing(r#""a": "«hush»""#, "[base64(concat(variables('a'), '1'))]");
    passing(r#""a": { "b": "«hush»", "c": "kept" }"#, "[variables('a').b]");
    passing(r#""a": "kept""#, "[concat('Server=', variables('a'))]");
    passing(r#""a": "kept", "b": "too""#, "[concat(variables('a'), variables('b'))]");
    passing(r#""a": "kept""#, "[uniqueString(variables('a'))]");
    check(&[("a", r#"{ "variables": { "a": "«hush»" }, "resources": [{ "adminPassword": "[variables('a')]" }] }"#)]);
    check(&[declared, ("main.bicepparam", "using 't.json'\nvar a = '«hush»'\nparam word = '${a}-1'\n")]);
    check(&[declared, ("main.tf", "locals {\n  all = { word = \"«hush»\", size = \"S\" }\n}\n")]);
    check(&[
        ("t.tpl", r#"{ "parameters": { "word": { "type": "securestring", "defaultValue": "${x}" } } }"#),
        ("main.tf", "locals {\n  all = templatefile(\"t.tpl\", { x = \"«hush»\", y = \"kept\" })\n}\n"),
    ]);
}

#[test]
fn a_mistyped_default_goes() {
    for lines in [
        "sensitive = true\n  default = hush",
        "sensitive = true\n  default = \"a${hush}\"",
        "default = \"hush\"  sensitive = true",
    ] {
        let file = format!("variable \"word\" {{\n  {lines}\n}}\n");
        assert!(!cleaned(&[("main.tf", &file)])[0].contains("hush"), "{file}");
    }
    for start in [r#"{ "type":: "securestring""#, r#""type": "securestring""#] {
        let file = format!(r#"{{ "parameters": {{ "word": {start}, "defaultValue": "hush" }} }} }}"#);
        assert!(!cleaned(&[("main.json", &file)])[0].contains("hush"), "{file}");
    }
}

#[test]
fn a_typo_that_holds_no_secret_stays() {
    check(&[(
        "t",
        r#"{ "parameters": { "p": { "type": "securestring", "defaultValue": "[newGuid]", "descripton": "A word" } } }"#,
    )]);
}

#[test]
fn a_file_that_is_read_into_a_secret_goes() {
    let main = r#"variable "from" { default = "b.txt" }
locals {
  a = sensitive(trimspace(file("${path.module}/a.txt")))
  b = file(var.from)
  c = sensitive(jsondecode(file("c.json")))
  d = jsondecode(file("d.json"))
  e = file("e.txt")
}
resource "a" "b" {
  password = local.b
  token    = local.d.word
}
"#;
    check(&[
        ("main.tf", main),
        ("a.txt", "«one»\n"),
        ("b.txt", "«two»"),
        ("c.json", r#"{ "a": ["«three»"] }"#),
        ("d.json", r#"{ "word": "«four»", "size": "S" }"#),
        ("e.txt", "kept"),
        ("id_rsa", "«five»"),
        ("secrets.json", r#"{ "db": "«six»" }"#),
    ]);
}

#[test]
fn a_typed_value_goes_once_its_declaration_has() {
    let dropped = |options: Value| find_secrets(workspace(&[("t", DECLARED)], options), &[]).parameters;
    assert_eq!(dropped(json!({ "parameters": { "renamed": "hush", "count": 2 } })), ["renamed"]);
    assert_eq!(dropped(json!({ "parameters": { "size": "hush" }, "secureParameters": ["size"] })), ["size"]);
    assert_eq!(dropped(json!({ "parameters": { "size": { "login": { "password": "hush" } } } })), ["size"]);
}

#[test]
fn each_finding_can_be_put_back() {
    let text = r#"{ "pwd": { "value": "one" }, "token": { "value": "two" } }"#;
    let secrets = find_secrets(workspace(&[("p", text)], json!({ "parameters": { "secret": "three" } })), &[0, 2]);
    assert_eq!(Vec::from_iter(secrets.edits[0].iter().map(|edit| edit.span.text())), ["two"]);
    assert_eq!((secrets.findings.len(), secrets.parameters.len()), (3, 0));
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
        assert_eq!(secrets_in(&file("pin7")).findings.len(), 1, "{value}");
    }
    assert!(secrets_in(r#"resource "a" "b" { e = nonsensitive("pin7") }"#).findings.is_empty());
}
