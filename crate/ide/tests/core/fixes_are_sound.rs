//! No fix brings an error that was not there.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::help::pages;
use crate::support::*;

/// Errors by their code. A resource's fault can move or change its words without being new.
fn count(run: &Run, code: &str) -> usize {
    run.codes("error").into_iter().filter(|own| *own == code).count()
}

fn check(run: &Run) {
    for fix in list(&run.report["diagnostics"]).iter().flat_map(|diagnostic| list(&diagnostic["fixes"])) {
        let fixed = run.with_fix(fix);
        let new: Vec<&str> = fixed.codes("error").into_iter().filter(|code| count(run, code) == 0).collect();
        assert!(new.is_empty(), "{fix} brings {new:?} to\n{}", text(&run.workspace["files"][0]["text"]));
        assert_ne!(fixed.workspace, run.workspace, "{fix} changes nothing");
    }
}

#[test]
fn in_the_examples_of_the_help_pages() {
    pages().into_iter().for_each(|page| check(&Run::new(page.fails)));
}

const NAMES: [&str; 5] = ["'alpha'", "'beta'", "'Gamma_1'", "parameters('name')", "variables('name')"];
const TYPES: [&str; 5] = [
    "Microsoft.Network/virtualNetworks",
    "Microsoft.Network/networkInterfaces",
    "Microsoft.Storage/storageAccounts",
    "Microsoft.Authorization/roleAssignments",
    "Microsoft.Network/virtualNetworks/subnets",
];

fn id() -> impl Strategy<Value = String> {
    (select(&TYPES[..]), select(&NAMES[..]), select(&NAMES[..])).prop_map(|(kind, name, child)| {
        match kind.ends_with("subnets") {
            true => format!("resourceId('{kind}', {name}, {child})"),
            false => format!("resourceId('{kind}', {name})"),
        }
    })
}

fn entry() -> impl Strategy<Value = String> {
    let bare =
        select(&["alpha", "beta", "alpah", "all", "alpha/beta", "[parameters('name')]"][..]).prop_map(str::to_owned);
    prop_oneof![bare, id().prop_map(|id| format!("[{id}]"))]
}

fn plain_resource() -> impl Strategy<Value = Value> {
    let parts =
        (select(&TYPES[..]), select(&NAMES[..]), select(&NAMES[..]), prop::collection::vec(entry(), 0..2), id());
    (parts, 0..8, select(&["10.0.0.0/24", "10.0.0.0/20", "10.9.0.0/24"][..])).prop_map(|((kind, name, child, waits, id), twist, prefix)| {
        let index = if twist == 0 { ", copyIndex()" } else { "" };
        let name = match kind.ends_with("subnets") && twist != 1 {
            true => format!("[concat({name}, '/', {child}{index})]"),
            false if twist == 0 => format!("[concat({name}{index})]"),
            false => format!("[{name}]"),
        };
        let properties = json!({ "addressPrefix": prefix, "addressSpace": { "addressPrefixes": ["10.0.0.0/16"] }, "uses": { "id": format!("[{id}]") } });
        let more = match twist {
            0 => json!({ "copy": { "name": "all", "count": 2 } }),
            2 => json!({ "condition": "[parameters('flag')]" }),
            3 => json!({ "properties": { "read": "[reference('alpha')]" } }),
            _ => json!({}),
        };
        merged(resource(&name, json!({ "type": kind, "dependsOn": waits, "properties": properties })), more)
    })
}

fn sections(resources: Vec<Value>) -> Value {
    let parameters = json!({ "name": { "type": "string", "defaultValue": "alpha" }, "flag": { "type": "bool", "defaultValue": false } });
    json!({ "parameters": parameters, "variables": { "name": "[concat(parameters('name'), '-B')]" }, "resources": resources })
}

fn any_resource() -> impl Strategy<Value = Value> {
    let nested = (select(&["alpha", "part"][..]), prop::collection::vec(plain_resource(), 1..3), any::<bool>());
    let nested = nested.prop_map(|(name, resources, is_inner)| match is_inner {
        true => module(name, json!({}), sections(resources)),
        false => deployment(name, json!({ "template": template(json!({ "resources": resources })) })),
    });
    prop_oneof![4 => plain_resource(), 1 => nested]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn in_random_templates(resources in prop::collection::vec(any_resource(), 1..6)) {
        check(&run(sections(resources)));
    }
}
