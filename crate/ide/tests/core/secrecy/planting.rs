//! Workspaces with a marked secret in one of the places where one can stand, which is then changed and put to some use.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::*;

/// Each starts with letters that stand nowhere else. They differ in what a parser or a message would do to them.
const SECRETS: [&str; 7] =
    ["Zq7!xjvHunter2", "zqxjvw", "Zqxjv/Kwpy 9", "Zqxjv\"Kw\\py'`", "Zqxjvé😀Kwpy", "Zqxjv-Kwpy.4", "Zqxjv7Kwpy"];

/// `W` is the name that holds the secret, `S` the secret as a JSON string, and `X` the value that is made from it.
const ARM_CHANGES: [&str; 10] = [
    "base64(X)",
    "toUpper(X)",
    "concat('pre-', X, '-post')",
    "uri('https://a.example/b/', X)",
    "uriComponent(X)",
    "format('{0}/x.json', X)",
    "first(split(X, '7'))",
    "string(createObject('a', X))",
    "first(objectKeys(createObject(X, 1)))",
    "concat(X, padLeft('', 16, 'p'), X, X, X, X, X, X, X, X, X, X)",
];
const TERRAFORM_CHANGES: [&str; 9] = [
    "base64encode(X)",
    "upper(X)",
    "\"pre-${X}-post\"",
    "urlencode(X)",
    "format(\"%s/x.json\", X)",
    "split(\"7\", X)[0]",
    "jsonencode({ a = X })",
    "replace(\"a-b\", \"b\", X)",
    "join(\"\", [for part in [X] : lower(part)])",
];

#[derive(Clone, Debug)]
pub struct Planted {
    pub secret: &'static str,
    pub files: Vec<(String, String)>,
    pub options: Value,
}

/// Each is the sections of a template that uses `X`, mostly wrongly.
fn arm_uses() -> Vec<Value> {
    let one = |kind: &str, name: &str, properties: Value| json!({ "resources": [{ "type": kind, "apiVersion": "2021-06-01", "name": name, "location": "x", "properties": properties }] });
    let output = |kind: &str, value: &str| json!({ "outputs": { "o": { "type": kind, "value": value } } });
    let inner = json!({ "parameters": { "p": { "type": "string", "allowedValues": ["a"] } }, "resources": [resource("[parameters('p')]", json!({}))] });
    let node_type =
        json!({ "name": "[X]", "isPrimary": true, "vmInstanceCount": 3, "placementProperties": { "a": "[X]" } });
    vec![
        json!({ "resources": [depending("[X]", &["b"]), depending("b", &["[X]"])] }),
        json!({ "resources": [resource("[X]", json!({})), resource("[X]", json!({}))] }),
        json!({ "resources": [depending("a", &["[resourceId('A.B/top', X)]"])] }),
        json!({ "resources": [resource("[concat(X, copyIndex())]", json!({ "copy": { "name": "[X]", "count": 3 } }))] }),
        json!({ "resources": [resource("a", json!({ "copy": { "name": "c", "count": "[X]" }, "tags": { "[X]": ["[X]"] } }))] }),
        json!({ "resources": [resource("a", json!({ "apiVersion": "[X]", "condition": "[X]", "scope": "[X]" }))] }),
        json!({ "resources": [reading("a", "[reference(X).b]"), reading("b", "[listKeys(X, '1')[X]]")] }),
        json!({ "resources": [module("[X]", json!({ "p": { "value": "[X]" } }), inner)] }),
        json!({ "resources": [deployment("d", json!({ "templateLink": { "uri": "[concat('https://a.example/', X, '.json')]" }, "mode": "[X]" }))] }),
        json!({ "resources": [deployment("d", json!({ "template": template(output("string", "[concat('[', X, ']')]")) }))] }),
        one("Microsoft.Storage/storageAccounts", "[concat(X, '_')]", json!({})),
        one("Microsoft.Authorization/roleAssignments", "[X]", json!({})),
        one(
            "Microsoft.Compute/virtualMachines",
            "vm",
            json!({ "osProfile": { "computerName": "[concat(X, '_________________')]", "windowsConfiguration": {} } }),
        ),
        one(
            "Microsoft.Network/virtualNetworks",
            "n",
            json!({ "addressSpace": { "addressPrefixes": ["10.0.0.0/16"] }, "subnets": [{ "name": "[X]", "properties": { "addressPrefix": "10.1.0.0/24" } }] }),
        ),
        one("Microsoft.ServiceFabric/clusters", "c", json!({ "nodeTypes": [node_type] })),
        one(
            "Microsoft.ServiceFabric/clusters/applications/services",
            "[concat('c/a/s', X)]",
            json!({ "serviceKind": "Stateless", "serviceTypeName": "[X]", "instanceCount": 1, "placementConstraints": "[concat('a == ', X, ' &')]" }),
        ),
        output("int", "[X]"),
        output("string", "[json(concat('{\"a\":', X, '}'))]"),
        output("string", "[int(X)]"),
        output("string", "[createObject(X, 1).other]"),
        output("string", "[variables(X)]"),
        output("string", "[fail(X)]"),
        output("string", "[dateTimeAdd(X, X)]"),
        output("string", "[concat(reference('a', '1').b, toLower(concat(reference('a', '1').c, X)))]"),
    ]
}

/// The rest of a configuration that uses `X`.
const TERRAFORM_USES: [&str; 12] = [
    "locals {\n  o = tonumber(X)\n}",
    "locals {\n  o = { a = 1 }[X]\n}",
    "locals {\n  o = jsondecode(X)\n}",
    "locals {\n  o = file(X)\n}",
    "locals {\n  o = { for key in [X, X] : key => 1 }\n}",
    "locals {\n  o = templatestring(\"$${${X}}\", {})\n}",
    "DEPLOY\n  name = X\n  template_content = X\n}",
    "DEPLOY\n  name = \"d\"\n  template_content = <<END\n{ HEAD, \"resources\": [{ \"type\": \"A.B/c\", \"apiVersion\": \"1\", \"name\": \"${X}\", \"dependsOn\": [\"${X}b\"] }] }\nEND\n}",
    "DEPLOY\n  name = \"d\"\n  template_content = <<END\n{ HEAD, \"resources\": ${X} }\nEND\n}",
    "DEPLOY\n  name = \"d\"\n  template_content = <<END\n{ HEAD, \"resources\": [], \"outputs\": { \"o\": { \"type\": \"int\", \"value\": \"[toLower('${X}')]\" } } }\nEND\n}",
    "DEPLOY\n  name = \"d\"\n  template_content = jsonencode({ HEAD, resources = [{ type = \"A.B/c\", apiVersion = \"1\", name = X }] })\n}",
    "DEPLOY\n  name = \"d\"\n  template_content = jsonencode({ HEAD, resources = [], parameters = { p = { type = \"string\", allowedValues = [\"a\"] } } })\n  parameters_content = jsonencode({ p = { value = X } })\n}",
];

fn changed(read: &str, changes: &[&str]) -> String {
    changes.iter().fold(read.to_owned(), |inner, change| change.replace('X', &inner))
}

fn arm(secret: &'static str, place: usize, changes: &[&str], used: &Value) -> Planted {
    let (secure, word) = (json!({ "type": "securestring" }), "parameters('word')");
    let given = |name: &str, value: Value| {
        Some(json!({ "contentVersion": "1.0.0.0", "parameters": { name: { "value": value } } }))
    };
    let typed_member = json!({ "type": "object", "properties": { "inner": secure } });
    let login = json!({ "user": "admin", "password": secret });
    let (name, declaration, read, file, typed) = match place {
        0 => ("word", merged(secure, json!({ "defaultValue": secret, "minLength": 99 })), word, None, None),
        1 => ("word", secure, word, given("word", secret.into()), None),
        2 => ("word", secure, word, Some(json!({ "contentVersion": "1", "parameters": { "word": secret } })), None),
        3 => ("word", secure, word, None, Some(secret)),
        4 => (
            "word",
            json!({ "type": "secureObject" }),
            "parameters('word').a[0]",
            given("word", json!({ "a": [secret] })),
            None,
        ),
        5 => ("word", typed_member, "parameters('word').inner", given("word", json!({ "inner": secret })), None),
        6 => ("word", secure, word, given("wrod", secret.into()), None),
        7 => ("sqlPwd", json!({ "type": "string", "defaultValue": secret }), "parameters('sqlPwd')", None, None),
        8 => ("word", merged(secure, json!({ "defaultValeu": secret })), word, None, None),
        9 => ("word", secure, "variables('login').password", None, None),
        _ => (
            "adminPasswordOrKey",
            json!({ "type": "string" }),
            "parameters('adminPasswordOrKey')",
            given("adminPasswordOrKey", secret.into()),
            None,
        ),
    };
    let value = serde_json::to_string(&changed(read, changes)).unwrap();
    let used: Value = serde_json::from_str(&used.to_string().replace('X', value.trim_matches('"'))).unwrap();
    let sections = merged(
        used,
        json!({ "parameters": { name: declaration }, "variables": { "v": format!("[{}]", changed(read, changes)), "login": (place == 9).then_some(login) } }),
    );
    let files = [("main.json", Some(template(sections))), ("main.parameters.json", file)];
    Planted {
        secret,
        files: files.into_iter().filter_map(|(name, file)| Some((name.to_owned(), format!("{:#}", file?)))).collect(),
        options: typed.map_or(json!({}), |typed| json!({ "parameters": { name: typed } })),
    }
}

fn terraform(secret: &'static str, place: usize, changes: &[&str], used: &str) -> Planted {
    let (spelled, sensitive) = (json!(secret).to_string(), "variable \"word\" {\n  sensitive = true\n}");
    let (start, read, file) = match place {
        0 => (sensitive.replace("\n}", &format!("\n  default = {spelled}\n  validation {{\n    condition = var.word == \"\"\n    error_message = \"not ${{var.word}}\"\n  }}\n}}")), "var.word", None),
        1 => (sensitive.to_owned(), "var.word", Some(("terraform.tfvars", format!("word = {spelled}\n")))),
        2 => (sensitive.replace("\n}", "\n  type = number\n}"), "var.word", Some(("a.auto.tfvars.json", format!("{{ \"word\": {spelled} }}")))),
        3 => (sensitive.to_owned(), "var.word", None),
        4 => (sensitive.to_owned(), "var.word.a[0]", Some(("terraform.tfvars", format!("word = {{ a = [{spelled}] }}\n")))),
        5 => (format!("locals {{\n  word = sensitive({spelled})\n}}"), "local.word", None),
        6 => ("locals {\n  word = sensitive(file(\"word.txt\"))\n}".to_owned(), "local.word", Some(("word.txt", secret.to_owned()))),
        7 => ("locals {\n  word = jsondecode(sensitive(file(\"word.json\")))\n}".to_owned(), "local.word.a", Some(("word.json", format!("{{ \"a\": {spelled} }}")))),
        8 => (format!("locals {{\n  login = {{ user = \"admin\", password = {spelled} }}\n}}"), "local.login.password", None),
        9 => (sensitive.to_owned(), "var.word", Some(("terraform.tfvars", format!("# word = {spelled}\n")))),
        10 => ("locals {\n  all = yamldecode(file(\"all.yaml\"))\n}".to_owned(), "local.all.name", Some(("all.yaml", format!("name: a\npassword: {spelled}\n")))),
        _ => ("variable \"db_password\" {}".to_owned(), "var.db_password", Some(("terraform.tfvars", format!("db_password = <<END\n{secret}\nEND\n")))),
    };
    let used = used
        .replace('X', &changed(read, changes))
        .replace("DEPLOY", "resource \"azurerm_resource_group_template_deployment\" \"d\" {\n  resource_group_name = \"g\"\n  deployment_mode = \"Incremental\"")
        .replace("HEAD", "\"$schema\": \"2019-04-01/deploymentTemplate.json\", \"contentVersion\": \"1.0.0.0\"");
    let files = [("main.tf", format!("{start}\n{used}\n"))].into_iter().chain(file);
    Planted {
        secret,
        files: files.map(|(name, text)| (name.to_owned(), text)).collect(),
        options: if place == 3 { json!({ "parameters": { "word": secret } }) } else { json!({}) },
    }
}

/// In the languages in which Rehearse evaluates no secret.
fn unevaluated(secret: &'static str, place: usize) -> Planted {
    let (bicep, xml) = (secret.replace('\\', "\\\\").replace('\'', "\\'"), secret.replace('"', "&quot;"));
    let files = match place {
        0 => vec![("main.bicep", format!("@secure()\nparam word string = '{bicep}'\n"))],
        1 => vec![
            ("main.bicep", "@secure()\nparam word string\n".to_owned()),
            ("main.bicepparam", format!("param word = '{bicep}'\nusing 'main.bicep'\n")),
        ],
        2 => vec![("main.bicep", format!("var sqlPassword = '{bicep}'\n"))],
        3 => vec![("main.bicep", format!("@sys.secure()\n#disable-next-line a\nparam word string = '{bicep}'\n"))],
        4 => vec![("a.json", format!("{{ \"parameters\": {{ \"dbPwd\": {{ \"value\": {} }} }} }}", json!(secret)))],
        5 => {
            vec![("Cloud.xml", format!("<Application><Parameter Value=\"{xml}\" Name=\"DbPassword\" /></Application>"))]
        }
        6 => vec![(
            "Cloud.xml",
            format!(
                "<Application><Parameters><Parameter Name=\"DbPassword\" Value=\"{xml}\" /></Parameters></Application>"
            ),
        )],
        _ => vec![(
            "ApplicationManifest.xml",
            format!(
                "<ApplicationManifest><Principals><User Name=\"u\" Password=\"{xml}\" /></Principals></ApplicationManifest>"
            ),
        )],
    };
    Planted {
        secret,
        files: files.into_iter().map(|(name, text)| (name.to_owned(), text)).collect(),
        options: json!({}),
    }
}

pub fn sound() -> impl Strategy<Value = Planted> {
    let secret = || select(&SECRETS[..]);
    let changes = |all: &'static [&'static str]| prop::collection::vec(select(all), 0..3);
    prop_oneof![
        8 => (secret(), 0..11usize, changes(&ARM_CHANGES), select(arm_uses())).prop_map(|(secret, place, changes, used)| arm(secret, place, &changes, &used)),
        6 => (secret(), 0..12usize, changes(&TERRAFORM_CHANGES), select(&TERRAFORM_USES[..])).prop_map(|(secret, place, changes, used)| terraform(secret, place, &changes, used)),
        2 => (secret(), 0..8usize).prop_map(|(secret, place)| unevaluated(secret, place)),
    ]
}

/// With a bracket, a quote or a separator lost or doubled in one file, or with that file cut short after its secret.
pub fn broken() -> impl Strategy<Value = Planted> {
    (sound(), any::<Index>(), any::<Index>(), 0..3u8, any::<bool>()).prop_map(
        |(mut planted, file, place, kind, is_minified)| {
            let (name, text) = file.get_mut(&mut planted.files);
            if is_minified && name.ends_with(".json") {
                *text = serde_json::from_str::<Value>(text).unwrap().to_string();
            }
            let secret = text
                .find(['Z', 'z'])
                .filter(|_| text.to_lowercase().contains("zq"))
                .and_then(|_| text.to_ascii_lowercase().find("zq"));
            let is_in_secret = |at: usize| {
                secret.is_some_and(|start| {
                    (start..start + planted.secret.len() + 6).contains(&at)
                        && text[at + 1..].starts_with(['K', 'p', '`', '\\', '"', '\''])
                })
            };
            let marks: Vec<usize> = text
                .match_indices(['{', '}', '[', ']', '"', '\'', ',', ':', '=', '>'])
                .map(|(at, _)| at)
                // A comment has no syntax to break.
                .filter(|&at| !is_in_secret(at) && !text.starts_with('#'))
                .collect();
            let Some(&at) = marks.get(place.index(marks.len().max(1))) else { return planted };
            match kind {
                0 => drop(text.remove(at)),
                1 => text.insert(at, char::from(text.as_bytes()[at])),
                // Nothing would be left to say that there is a secret.
                _ if ["secure", "sensitive", "word.", "DbPassword"].iter().any(|sign| text[at..].contains(sign)) => {}
                _ => text.truncate(at),
            }
            planted
        },
    )
}
