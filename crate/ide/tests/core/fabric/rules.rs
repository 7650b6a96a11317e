//! Where replicas land when the services are created.

use super::*;

const LOPSIDED: [(&str, u8); 6] = [("a", 0), ("a", 1), ("a", 2), ("a", 3), ("b", 4), ("c", 5)];

fn sized(nodes: usize, capacity: u64) -> Value {
    diagonal(nodes, json!({ "capacities": { "M": capacity } }))
}

#[test]
fn fault_domains_limit_the_replicas_and_the_fix_asks_for_fewer() {
    let run = place(&config(&LOPSIDED, json!({})), &stateless("S", 5, ""));
    assert_eq!(run.fixed(0).clean().service(0)["count"], 4);
    snapshot!(run.placed_on("n0 n1 n4 n5"));
}

#[test]
fn upgrade_domains_give_way_and_a_note_says_so() {
    let run = place(&config(&[("a", 0), ("b", 0), ("c", 0), ("d", 1)], json!({})), &stateless("S", 4, "")).clean();
    snapshot!(run.placed_on("n0 n1 n2 n3"));
}

#[test]
fn four_replicas_may_fit_where_three_do_not() {
    let cluster = config(&[("a", 1), ("a", 2), ("b", 0), ("c", 0)], json!({}));
    let cluster = with_setting(cluster, "PlacementAndLoadBalancing", "UpgradeDomainConstraintPriority", "0");
    let count = |wanted: u8| place(&cluster, &stateless("S", wanted, "")).layout(0).split(' ').count();
    assert_eq!([count(3), count(4)], [2, 4]);
}

#[test]
fn an_auto_scaled_service_is_always_quorum_safe() {
    let scaled = "<ServiceScalingPolicies><ScalingPolicy /></ServiceScalingPolicies>";
    let count =
        |inner: &str| place(&config(&LOPSIDED, json!({})), &stateless("S", 7, inner)).layout(0).split(' ').count();
    assert_eq!([count(""), count(scaled)], [4, 5]);
}

#[test]
fn capacity_and_down_nodes_exclude() {
    let run = place(&sized(2, 10), &stateless("S", 1, &load(0, 10)));
    assert_eq!(run.with_options(json!({ "downNodes": ["n0"] })).layout(0), "n1");
    assert_eq!(place(&sized(2, 10), &stateless("S", 1, &load(0, 11))).codes("error"), ["replicas-unplaced"]);
    assert_eq!(
        place(&sized(2, 10), &stateful("S", 2, &load(11, 10))).service(0)["rejected"],
        "InsufficientClusterCapacity"
    );
}

#[test]
fn a_buffer_is_used_last_and_overbooking_goes_past_the_capacity() {
    let services = stateless("A", 1, &load(0, 7)) + &stateless("B", 1, "").repeat(2) + &stateless("C", 2, &load(0, 2));
    let buffered =
        |nodes: usize| place(&with_setting(sized(nodes, 10), "NodeBufferPercentage", "M", "0.2"), &services).layout(3);
    assert_eq!([buffered(3), buffered(2)], ["n1 n2", "n0 n1"]);
    let overbooked = |fraction: &str| {
        place(&with_setting(sized(1, 10), "NodeOverbookingPercentage", "M", fraction), &stateless("S", 1, &load(0, 15)))
            .layout(0)
    };
    assert_eq!(["0.4", "0.5", "-1"].map(overbooked), ["", "n0", "n0"]);
}

#[test]
fn partitions_fill_unequal_nodes_to_the_brim() {
    let mut cluster = diagonal(4, json!({ "capacities": { "M": 2 } }));
    cluster["properties"]["nodeTypes"].as_array_mut().unwrap().push(json!({ "name": "Big", "capacities": { "M": 4 } }));
    [2, 3].into_iter().for_each(|node| cluster["nodes"][node]["nodeTypeRef"] = "Big".into());
    let run = place(&cluster, &stateless("S", 3, &(partitions(4) + &load(0, 1)))).clean();
    assert_eq!(run.layout(0).matches('n').count(), 12);
}

#[test]
fn primaries_are_spread_unless_a_domain_is_preferred() {
    let layout = |inner: &str| place(&diagonal(2, json!({})), &stateful("S", 2, &(partitions(2) + inner))).layout(0);
    assert_eq!(layout(""), "n0* n1 | n0 n1*");
    assert_eq!(layout(&policy("PreferredPrimaryDomain", "fd:/b")), "n0 n1* | n0 n1*");
}

#[test]
fn policies_ask_for_all_or_nothing_or_let_instances_share_a_node() {
    let whole = place(&config(&LOPSIDED, json!({})), &stateless("S", 5, &policy("NonPartiallyPlace", "")));
    snapshot!(whole.placed_on(""));
    let shared = stateless("S", 5, &(load(0, 5) + &policy("AllowMultipleStatelessInstancesOnNode", "")));
    assert_eq!(place(&sized(2, 10), &shared).layout(0), "n0 n0 n1 n1");
}

#[test]
fn a_child_follows_its_parent_wherever_that_is_declared() {
    let parent = stateful("Parent", 2, &constraint("UpgradeDomain >= 3"));
    let beside = |child: String| place(&diagonal(5, json!({})), &(child + &parent));
    assert_eq!(beside(stateful("Child", 2, &affinity("Parent"))).clean().layout(0), "n3* n4");
    assert_eq!(beside(stateless("Child", 3, &affinity("Parent"))).clean().layout(0), "n0 n3 n4");
    assert_eq!(beside(stateless("Child", 1, &affinity("Absent"))).clean().layout(0), "n0");
    let apart = beside(stateless("Child", 1, &(affinity("Parent") + &constraint("UpgradeDomain < 3"))));
    snapshot!(apart.placed_on(""));
}

#[test]
fn the_later_link_of_an_affinity_chain_is_refused() {
    let [a, b, c] = [("A", String::new()), ("B", affinity("A")), ("C", affinity("B"))]
        .map(|(name, inner)| stateless(name, 1, &inner));
    for services in [[&a, &b, &c], [&a, &c, &b]] {
        let run = place(&diagonal(3, json!({})), &services.map(String::as_str).concat());
        assert_eq!(
            [1, 2].map(|service| run.service(service)["rejected"].as_str()),
            [None, Some("ServiceAffinityChainNotSupported")]
        );
    }
}

#[test]
fn the_seed_alone_changes_the_layout() {
    let run = place(&diagonal(5, json!({})), &stateless("S", 2, ""));
    let seeded = |seed: &str| run.with_options(json!({ "context": { "seed": seed } })).layout(0);
    assert_eq!(seeded("a"), seeded("a"));
    assert!(["a", "b", "c"].map(seeded).iter().any(|layout| *layout != run.layout(0)));
}

#[test]
fn too_much_is_refused() {
    let endless = stateless("S", 2_000_000_000, &policy("AllowMultipleStatelessInstancesOnNode", ""));
    for services in
        [endless, stateless("S", 1, &partitions(100_001)), stateless("S", 1, &partitions(100_000)).repeat(3)]
    {
        assert_eq!(place(&diagonal(1, json!({})), &services).codes("error"), ["input-limit"]);
    }
}
