//! A fix removes its diagnostic, and brings no error that was not there.

use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::sample::select;

use crate::help::pages;
use crate::support::*;

/// Where an offset may be after the edits. One that an edit touches may be anywhere in the new text.
fn moved(offset: usize, edits: &[&Value]) -> RangeInclusive<usize> {
    let (mut first, mut last) = (offset as isize, offset as isize);
    for edit in edits {
        let (old, new_length) = (offsets(edit), text(&edit["text"]).encode_utf16().count() as isize);
        if old.end < offset {
            first += new_length - old.len() as isize;
            last += new_length - old.len() as isize;
        } else if old.start <= offset {
            first -= (offset - old.start) as isize;
            last += new_length - (offset - old.start) as isize;
        }
    }
    first as usize..=last as usize
}

/// How many diagnostics of `run` have the code of `diagnostic`, at the place to which the edits have moved it.
fn count_at(run: &Run, diagnostic: &Value, edits: &[Value]) -> usize {
    let place = &diagnostic["labels"][0]["span"];
    let edits = Vec::from_iter(edits.iter().filter(|edit| edit["file"] == place["file"]));
    let offset = |number: &Value| number.as_u64().unwrap() as usize;
    let is_there = |other: &Value| {
        let has_moved = |end: &str| moved(offset(&place[end]), &edits).contains(&offset(&other[end]));
        other["file"] == place["file"] && (place.is_null() || has_moved("start") && has_moved("end"))
    };
    let same_code = run.diagnostics().iter().filter(|other| other["code"] == diagnostic["code"]);
    // A place shows one race at a time, so the fix for one pair may bring another pair to light.
    let is_race = ["concurrent-child-writes", "duplicate-deployment-name"].contains(&text(&diagnostic["code"]));
    let same_code = same_code.filter(|other| !is_race || other["message"] == diagnostic["message"]);
    same_code.filter(|other| is_there(&other["labels"][0]["span"])).count()
}

#[track_caller]
fn check(run: &Run) {
    for diagnostic in run.diagnostics() {
        for fix in list(&diagnostic["fixes"]) {
            let fixed = run.with_fix(fix);
            let story = || format!("{}:\n{}\nAfter it:\n{fixed}", fix["title"], run.show(diagnostic));
            // By code alone, since an error can move or change its words without being new.
            let is_old = |code: &&str| run.codes("error").contains(code);
            assert!(fixed.codes("error").iter().all(is_old), "a new error comes with {}", story());
            let (before, after) = (count_at(run, diagnostic, &[]), count_at(&fixed, diagnostic, list(&fix["edits"])));
            assert!(after < before, "the diagnostic outlives {}", story());
        }
    }
}

#[test]
fn in_the_examples_of_the_help_pages() {
    pages().into_iter().for_each(|page| check(&Run::new(page.fails)));
}

#[test]
fn for_a_duplicate_that_depends_on_its_own_name() {
    check(&run(json!({ "resources": [depending("a", &["a"]), resource("a", json!({}))] })));
}

#[test]
fn for_a_loop_that_also_races_a_nested_deployment() {
    let subnet = |name: &str| resource(name, json!({ "type": "Microsoft.Network/virtualNetworks/subnets" }));
    let looped = merged(subnet("[concat('net/s', copyIndex())]"), json!({ "copy": { "name": "all", "count": 2 } }));
    let nested = module("m", json!({}), json!({ "resources": [subnet("net/other")] }));
    check(&run(json!({ "resources": [looped, nested] })));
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
    (parts, 0..8, select(&["10.0.0.0/24", "10.0.0.0/20", "10.9.0.0/24"][..])).prop_map(|((kind, name, child, dependencies, id), twist, prefix)| {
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
        merged(resource(&name, json!({ "type": kind, "dependsOn": dependencies, "properties": properties })), more)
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
    #![proptest_config(cases(40))]

    #[test]
    fn in_random_templates(resources in prop::collection::vec(any_resource(), 1..6)) {
        check(&run(sections(resources)));
    }
}
