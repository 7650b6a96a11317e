//! When each hazard speaks and when it keeps silent. Its plainest case is the example on its help page.

use crate::support::*;

const NETWORK: &str = "Network/virtualNetworks";
const SUBNET: &str = "Network/virtualNetworks/subnets";

fn of(kind: &str, name: &str, members: Value) -> Value {
    resource(name, merged(json!({ "type": format!("Microsoft.{kind}") }), members))
}

fn network(subnets: &[(&str, &str)]) -> Value {
    let subnet = |(name, prefix): &(&str, &str)| json!({ "name": name, "properties": { "addressPrefix": prefix } });
    let mut properties = json!({ "addressSpace": { "addressPrefixes": ["10.0.0.0/16"] } });
    if !subnets.is_empty() {
        properties["subnets"] = subnets.iter().map(subnet).collect();
    }
    of(NETWORK, "net", json!({ "properties": properties }))
}

fn subnet(name: &str, prefix: &str, waits: &[&str]) -> Value {
    of(SUBNET, &format!("net/{name}"), json!({ "dependsOn": waits, "properties": { "addressPrefix": prefix } }))
}

fn nic(subnet: &str, waits: &[&str], more: Value) -> Value {
    let id = format!("[resourceId('Microsoft.{SUBNET}', 'net', '{subnet}')]");
    let configuration = json!({ "name": "main", "properties": merged(json!({ "subnet": { "id": id } }), more) });
    of(
        "Network/networkInterfaces",
        "nic",
        json!({ "dependsOn": waits, "properties": { "ipConfigurations": [configuration] } }),
    )
}

fn holding(name: &str, resources: &[Value]) -> Value {
    module(name, json!({}), json!({ "resources": resources }))
}

fn deploy(resources: &[Value]) -> Run {
    run(json!({ "resources": resources }))
}

/// `severity code on name`, for each diagnostic.
fn told(run: &Run) -> Vec<String> {
    let tell = |each: &Value| {
        let name = each["resource"].as_str().and_then(|id| id.rsplit('/').next()).unwrap_or("-");
        format!("{} {} on {name}", text(&each["severity"]), text(&each["code"]))
    };
    list(&run.report["diagnostics"]).iter().filter(|each| each["code"] != "missing-parameter").map(tell).collect()
}

#[track_caller]
fn silent(resources: &[Value]) {
    assert_eq!(told(&deploy(resources)), [""; 0]);
}

/// The one diagnostic, which its first fix mends.
#[track_caller]
fn mended(run: Run, expected: &str) -> Run {
    assert_eq!(told(&run), [expected]);
    let fixed = run.fixed(0);
    assert_eq!(told(&fixed), [""; 0]);
    fixed
}

const FRONT: (&str, &str) = ("front", "10.0.1.0/24");

#[test]
fn a_missing_wait_is_a_note_where_the_target_has_a_head_start() {
    let resources = [network(&[FRONT]), waiting("other", &[]), nic("front", &["other"], json!({}))];
    mended(deploy(&resources), "note missing-reference-dependency on nic");
    mended(deploy(&[network(&[FRONT]), nic("front", &[], json!({}))]), "warning missing-reference-dependency on nic");
}

#[test]
fn any_path_is_a_wait_and_so_is_one_between_deployments() {
    silent(&[network(&[FRONT]), waiting("step", &["net"]), nic("front", &["step"], json!({}))]);
    let (first, second) = (holding("a", &[network(&[FRONT])]), holding("b", &[nic("front", &[], json!({}))]));
    let fixed = mended(deploy(&[first, second]), "warning missing-reference-dependency on nic");
    assert_eq!(fixed.graph(), "a b<a");
    let child = holding("b", &[resource("top/child", json!({}))]);
    assert_eq!(
        mended(deploy(&[waiting("top", &[]), child]), "warning missing-parent-dependency on child").graph(),
        "top b<top"
    );
}

#[test]
fn a_missing_wait_is_drawn_between_the_deployments_that_hold_the_two() {
    let run = deploy(&[holding("a", &[network(&[FRONT])]), holding("b", &[nic("front", &[], json!({}))])]);
    let view = json!(run.view());
    let arrow = &view["picture"]["orders"][0]["arrows"][0];
    assert_eq!([&arrow["from"], &arrow["to"], &arrow["isMissing"]], [&json!(0), &json!(1), &json!(true)]);
}

#[test]
fn an_id_needs_no_wait_for_itself_a_mere_label_or_what_comes_inline() {
    let own = json!({ "id": "[resourceId('Microsoft.Network/loadBalancers/probes', 'lb', 'web')]" });
    silent(&[of(
        "Network/loadBalancers",
        "lb",
        json!({ "properties": { "probes": [{ "name": "web" }], "rule": own } }),
    )]);
    let label = json!({ "properties": { "scope": { "id": "[resourceId('A.B/top', 'a')]" } } });
    silent(&[waiting("a", &[]), of("Insights/alerts", "alert", label)]);
    silent(&[network(&[FRONT]), subnet("front", FRONT.1, &["net"]), nic("front", &["net"], json!({}))]);
}

#[test]
fn a_site_needs_its_plan() {
    let site = of(
        "Web/sites",
        "web",
        json!({ "properties": { "serverFarmId": "[resourceId('Microsoft.Web/serverfarms', 'plan')]" } }),
    );
    mended(deploy(&[of("Web/serverfarms", "plan", json!({})), site]), "warning missing-reference-dependency on web");
}

#[test]
fn an_unknown_that_may_be_the_wait_keeps_the_hazard_silent() {
    let resources = [network(&[FRONT]), waiting("other", &[]), nic("front", &["[parameters('first')]"], json!({}))];
    let run = run(json!({ "parameters": { "first": { "type": "string" } }, "resources": resources }));
    assert_eq!(told(&run), ["note dependency-unknown on -"]);
}

#[test]
fn a_skipped_resource_is_fine_with_a_twin_or_a_choice_of_new_or_existing() {
    let with_flag = |flag: &str, more: &[Value]| {
        let skipped = merged(network(&[FRONT]), json!({ "condition": format!("[parameters('{flag}')]") }));
        let resources = [&[skipped, nic("front", &["net"], json!({}))], more].concat();
        run(json!({ "parameters": { flag: { "type": "bool", "defaultValue": false } }, "resources": resources }))
    };
    assert_eq!(told(&with_flag("private", &[])), ["note reference-to-skipped-resource on nic"]);
    assert_eq!(told(&with_flag("isNew", &[])), [""; 0]);
    assert_eq!(told(&with_flag("private", &[network(&[FRONT])])), [""; 0]);
}

#[test]
fn a_part_is_missing_only_from_a_list_that_is_there() {
    mended(deploy(&[network(&[FRONT]), nic("fornt", &["net"], json!({}))]), "warning undeclared-sub-resource on nic");
    silent(&[network(&[]), nic("back", &["net"], json!({}))]);
    silent(&[network(&[FRONT]), subnet("back", "10.0.2.0/24", &["net"]), nic("back", &["back"], json!({}))]);
}

#[test]
fn subnets_are_chained_or_made_serial() {
    let pair = [network(&[]), subnet("a", "10.0.1.0/24", &["net"]), subnet("b", "10.0.2.0/24", &["net"])];
    assert_eq!(mended(deploy(&pair), "warning concurrent-child-writes on b").graph(), "net a<net b<net,a");
    for count in [json!(3), json!("[parameters('count')]")] {
        let looped = of(
            SUBNET,
            "[concat('net/s', copyIndex())]",
            json!({ "dependsOn": ["net"], "copy": { "name": "all", "count": count } }),
        );
        let run = run(json!({ "parameters": { "count": { "type": "int" } }, "resources": [network(&[]), looped] }));
        assert_eq!(run.codes("warning"), ["concurrent-child-writes"]);
        run.fixed(0).clean();
    }
    let apart = of(SUBNET, "[concat('net', copyIndex(), '/s')]", json!({ "copy": { "name": "all", "count": 3 } }));
    silent(&[apart]);
}

#[test]
fn deployments_of_one_name_need_an_order_or_other_scopes() {
    let user = |name: &str| holding(name, &[holding("shared", &[])]);
    mended(deploy(&[user("a"), user("b")]), "warning duplicate-deployment-name on shared");
    mended(deploy(&[user("shared")]), "warning duplicate-deployment-name on shared");
    silent(&[user("a"), merged(user("b"), json!({ "dependsOn": ["a"] }))]);
    silent(&[user("a"), merged(user("b"), json!({ "resourceGroup": "other" }))]);
    // The name that we assume for the top deployment is not the person's.
    silent(&[holding("playground", &[])]);
}

#[test]
fn names_follow_the_rule_of_their_type() {
    let cases = [
        ("Storage/storageAccounts", "abc", "ab"),
        ("Storage/storageAccounts", "a1b2", "A1b2"),
        ("Storage/storageAccounts/blobServices/containers", "s/default/$web", "s/default/a--b"),
        ("Storage/storageAccounts/fileServices/shares", "s/default/a-b", "s/default/ab-"),
        ("KeyVault/vaults", "Vault-1", "1vault"),
        ("KeyVault/vaults/secrets", "v/-a-", "v/a_b"),
        ("Web/sites", "café", "-web"),
        ("Sql/servers", "Upper", "a.b"),
        ("Sql/servers/databases", "s/my db", "s/db."),
        ("ContainerRegistry/registries", "Abcde", "ab-cde"),
        ("ServiceFabric/clusters", "Abcd", "abc"),
        (NETWORK, "a.b_", "a.b-"),
        ("Compute/virtualMachines", "a name, unchecked", &"a".repeat(65)),
    ];
    for (kind, good, bad) in cases {
        silent(&[of(kind, good, json!({}))]);
        assert_eq!(deploy(&[of(kind, bad, json!({}))]).codes("warning"), ["invalid-resource-name"], "{bad}");
    }
    silent(&[of("Unlisted/things", "?", json!({})), of("Storage/storageAccounts", "?", json!({ "condition": false }))]);
}

#[test]
fn a_name_with_unknown_parts_is_judged_by_its_known_ones() {
    let named = |name: &str| {
        run(
            json!({ "parameters": { "p": { "type": "string" } }, "resources": [of("Storage/storageAccounts", name, json!({}))] }),
        )
    };
    named("[concat('a', parameters('p'))]").clean();
    assert_eq!(named("[concat('a-', parameters('p'))]").codes("warning"), ["invalid-resource-name"]);
}

#[test]
fn a_name_is_mended_where_it_is_built_so_that_its_users_follow() {
    let store = of("Storage/storageAccounts", "[variables('store')]", json!({}));
    let built = "concat('Order-History', uniqueString(resourceGroup().id))";
    let variables = json!({ "store": format!("[{built}]") });
    let run = run(json!({ "variables": variables, "resources": [store, waiting("a", &["[variables('store')]"])] }));
    assert_eq!(
        run.first()["fixes"][0]["edits"][0]["text"],
        format!("\"[concat(take(replace(toLower({built}), '-', ''), 11), uniqueString({built}))]\"")
    );
    run.fixed(0).clean();
}

#[test]
fn only_a_windows_host_name_is_short() {
    let machine = |name: &str, publisher: &str| {
        let profiles = json!({ "osProfile": { "computerName": name }, "storageProfile": { "imageReference": { "publisher": publisher } } });
        of("Compute/virtualMachines", "a-rather-long-resource-name", json!({ "properties": profiles }))
    };
    silent(&[machine("a-rather-long-host-name", "Canonical")]);
    silent(&[machine("fifteen-letters", "MicrosoftWindowsServer")]);
    for bad in ["sixteen--letters", "123", "a_b"] {
        assert_eq!(deploy(&[machine(bad, "MicrosoftWindowsServer")]).codes("warning"), ["invalid-computer-name"]);
    }
    let profile = json!({ "osProfile": { "computerNamePrefix": "ten-letter", "windowsConfiguration": {} } });
    let set =
        of("Compute/virtualMachineScaleSets", "set", json!({ "properties": { "virtualMachineProfile": profile } }));
    mended(deploy(&[set]), "warning invalid-computer-name on set");
}

#[test]
fn a_role_assignment_is_named_by_a_guid_in_either_form() {
    silent(&[of("Authorization/roleAssignments", "0123456789ABCDEF0123456789abcdef", json!({}))]);
    let properties = json!({ "properties": { "principalId": "[reference('a').principalId]" } });
    let assignment = of("Web/sites/providers/roleAssignments", "web/Microsoft.Authorization/reader", properties);
    let fixed = mended(deploy(&[waiting("a", &[]), assignment]), "warning role-assignment-name-not-guid on reader");
    assert!(fixed.file(&json!("template.json")).contains("guid(resourceGroup().id, 'a', 'reader')"));
}

#[test]
fn subnets_lie_in_their_network_and_apart() {
    mended(deploy(&[network(&[]), subnet("a", "10.1.0.0/24", &["net"])]), "warning subnet-outside-address-space on a");
    assert_eq!(told(&deploy(&[network(&[("a", "10.0.0.0/15")])])), ["warning subnet-outside-address-space on net"]);
    mended(deploy(&[network(&[FRONT]), subnet("b", "10.0.1.128/25", &["net"])]), "warning subnet-overlap on b");
    mended(deploy(&[network(&[FRONT, ("b", "10.0.0.0/22")])]), "warning subnet-overlap on net");
    silent(&[network(&[FRONT]), subnet("front", FRONT.1, &["net"])]);
    silent(&[subnet("a", "10.1.0.0/24", &[])]);
}

#[test]
fn a_static_address_avoids_the_five_that_azure_keeps() {
    let at = |method: &str, address: &str| {
        deploy(&[
            network(&[FRONT]),
            nic("front", &["net"], json!({ "privateIPAllocationMethod": method, "privateIPAddress": address })),
        ])
    };
    for (address, code) in [
        ("10.0.1.3", "PrivateIPAddressInReservedRange"),
        ("10.0.1.255", "PrivateIPAddressInReservedRange"),
        ("10.0.2.4", "PrivateIPAddressNotInSubnet"),
    ] {
        assert_eq!(at("Static", address).first()["azureCode"], code);
        mended(at("Static", address), "warning static-ip-outside-subnet on nic");
    }
    for (method, address) in
        [("Static", "10.0.1.4"), ("static", "10.0.1.254"), ("Dynamic", "10.0.2.4"), ("Static", "fd00::1")]
    {
        at(method, address).clean();
    }
}

#[test]
fn security_rules_conflict_in_one_direction_inline_or_as_children() {
    let properties = |direction: &str| json!({ "direction": direction, "priority": 100 });
    let rules = json!({ "securityRules": [{ "name": "a", "properties": properties("Inbound") }] });
    let group = of("Network/networkSecurityGroups", "g", json!({ "properties": rules }));
    let child = |name: &str, direction: &str| {
        of(
            "Network/networkSecurityGroups/securityRules",
            name,
            json!({ "dependsOn": ["g"], "properties": properties(direction) }),
        )
    };
    mended(deploy(&[group.clone(), child("g/b", "inbound")]), "warning security-rule-conflict on b");
    silent(&[group.clone(), child("g/b", "Outbound")]);
    silent(&[group, child("g/a", "Inbound")]);
}

#[test]
fn a_name_that_another_template_uses_is_not_changed() {
    let child = of("Storage/storageAccounts/blobServices", "st-dev/default", json!({ "dependsOn": ["m"] }));
    let run = deploy(&[holding("m", &[of("Storage/storageAccounts", "st-dev", json!({}))]), child]);
    assert_eq!((run.codes("warning"), &run.first()["fixes"]), (vec!["invalid-resource-name"], &json!([])));
}

#[test]
fn a_list_from_a_parameter_is_labelled_and_mended_at_its_item() {
    let subnets = &network(&[FRONT, ("b", "10.0.1.0/25")])["properties"]["subnets"];
    let mut user = network(&[]);
    user["properties"]["subnets"] = json!("[parameters('subnets')]");
    let run =
        run(json!({ "parameters": { "subnets": { "type": "array", "defaultValue": subnets } }, "resources": [user] }));
    assert_eq!(run.underlined(), ["\"10.0.1.0/25\"", "\"10.0.1.0/24\""]);
    mended(run, "warning subnet-overlap on net");
}

#[test]
fn an_empty_list_of_prefixes_leaves_the_single_one_in_force() {
    let mut outside = subnet("a", "10.5.0.0/24", &["net"]);
    outside["properties"]["addressPrefixes"] = json!([]);
    assert_eq!(told(&deploy(&[network(&[]), outside])), ["warning subnet-outside-address-space on a"]);
}

#[test]
fn names_that_their_providers_take_get_no_warning() {
    let long = "a".repeat(50);
    deploy(&[
        of("CognitiveServices/accounts", "harbour_ai.one", json!({})),
        of("Web/serverfarms", "plan_one", json!({})),
        of("DocumentDB/databaseAccounts", &long, json!({})),
    ])
    .clean();
    let longer = deploy(&[of("DocumentDB/databaseAccounts", &(long + "a"), json!({}))]);
    assert_eq!(longer.codes("warning"), ["invalid-resource-name"]);
}

#[test]
fn an_overlap_is_found_behind_any_number_of_prefixes() {
    let mut crowded = network(&[("a", "10.0.0.0/24")]);
    crowded["properties"]["subnets"][0]["properties"] = json!({ "addressPrefixes": vec!["10.0.0.0/24"; 300] });
    let later = holding("later", &[network(&[("b", "10.0.0.0/25"), ("c", "10.0.0.0/26")])]);
    assert_eq!(deploy(&[crowded, later]).codes("warning"), ["subnet-overlap"]);
}
