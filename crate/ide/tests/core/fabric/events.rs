//! What happens to running services.

use super::world::layouts;
use super::*;

fn five(services: &str) -> Run {
    place(&diagonal(5, json!({})), services)
}

#[test]
fn only_the_replica_on_a_lost_node_moves_and_a_secondary_is_promoted() {
    let run = five(&(stateful("A", 3, "") + &stateless("B", 2, "")));
    assert_eq!([run.layout(0), run.layout(1)], ["n0* n1 n2", "n3 n4"]);
    let after = run.after(&["node-down n0"]).clean();
    assert_eq!([after.layout(0), after.layout(1)], ["n1* n2 n3", "n3 n4"]);
    assert_eq!(run.after(&["node-down n0", "node-up n0"]).layout(0), "n1* n2 n3");
}

#[test]
fn a_majority_lost_at_once_costs_the_quorum_until_it_is_back() {
    let run = place(&config(&[("dc/a", 0), ("dc/b", 1), ("far/a", 2), ("far/b", 3)], json!({})), &stateful("S", 3, ""));
    assert_eq!(run.layout(0), "n0* n1 n2");
    let lost = run.after(&["fault-domain-down fd:/dc"]);
    snapshot!(lost);
    assert_eq!(lost.service(0)["partitions"], json!([{ "nodes": ["n2"], "quorumLost": true }]));
    assert_eq!(run.after(&["fault-domain-down fd:/dc", "node-up n1"]).clean().layout(0), "n1* n2 n3");
    // One after the other, each is replaced in time.
    assert_eq!(run.after(&["node-down n0", "node-down n1"]).codes("warning"), ["replicas-unplaced"]);
}

#[test]
fn a_domain_that_comes_back_gets_its_share_again() {
    let run = place(&config(&[("a", 0), ("b", 1), ("b", 2)], json!({})), &stateless("S", 2, ""));
    assert_eq!(run.after(&["upgrade-domain-down 0"]).layout(0), "n1 n2");
    assert_eq!(run.after(&["upgrade-domain-down 0", "upgrade-domain-up 0"]).layout(0), "n0 n2");
}

#[test]
fn a_node_that_was_down_from_the_start_can_come_up() {
    let run = five(&stateless("S", -1, "")).with_options(json!({ "downNodes": ["n1", "n2"] }));
    assert_eq!(run.after(&["node-up n1"]).layout(0), "n0 n1 n3 n4");
}

#[test]
fn a_child_moves_with_its_parent() {
    let after = five(&(stateful("Parent", 3, "") + &stateful("Child", 3, &affinity("Parent"))))
        .after(&["node-down n0"])
        .clean();
    assert_eq!(after.layout(1), after.layout(0));
}

#[test]
fn under_a_new_constraint_replicas_move_as_far_as_there_are_nodes() {
    let run = five(&stateless("S", 3, ""));
    assert_eq!(run.after(&["constraint-update S UpgradeDomain >= 2"]).clean().layout(0), "n2 n3 n4");
    snapshot!(run.after(&["constraint-update S UpgradeDomain >= 3"]).placed_on("n2 n3 n4"));
}

#[test]
fn with_nowhere_to_go_a_fixed_count_stays_and_every_node_is_dropped() {
    let updated = |count: i8| five(&stateless("S", count, "")).after(&["constraint-update S NodeType == t"]);
    assert_eq!([updated(2).layout(0), updated(-1).layout(0)], ["n0 n1", ""]);
    snapshot!(updated(2));
    assert_eq!(updated(2).fixed(0).clean().service(0)["constraint"], "NodeType == T");
}

#[test]
fn a_refused_update_leaves_the_old_constraint() {
    let run = five(&stateless("S", 1, &constraint("NodeName == n1"))).after(&["constraint-update S nodename == n2"]);
    snapshot!(run.placed_on("n1").fixable_to("n2"));
}

#[test]
fn an_event_for_nothing_in_the_cluster_is_reported() {
    let events = ["node-down n9", "fault-domain-down fd:/", "upgrade-domain-up 9", "constraint-update Other"];
    snapshot!(titled(events.map(|event| (event, five(&stateless("S", 1, "")).after(&[event]).fixable_to("n0")))));
}

#[test]
fn secondaries_move_though_the_primary_fits_on_no_new_node() {
    let cluster = sized_nodes(&[("a", 0, 64), ("b", 1, 64), ("c", 2, 64), ("a", 0, 16), ("b", 1, 16), ("c", 2, 16)]);
    let run = place(&cluster, &stateful("S", 3, &(load(24, 4) + &constraint("NodeType == Of64"))));
    assert_eq!(run.layout(0), "n0* n1 n2");
    snapshot!(run.after(&["constraint-update S NodeType == Of16"]).placed_on("n0* n4 n5"));
}

#[test]
fn a_domain_of_nine_nodes_that_comes_back_takes_one_replica_of_five() {
    let domains: Vec<(&str, u8)> =
        ["a", "b", "c"].into_iter().flat_map(|fault| [0, 1, 2].map(|upgrade| (fault, upgrade))).collect();
    let events = ["a", "b", "c"]
        .map(|fault| format!("fault-domain-? fd:/{fault}"))
        .into_iter()
        .chain([0, 1, 2].map(|upgrade| format!("upgrade-domain-? {upgrade}")));
    let services = stateful("A", 5, &partitions(3)) + &stateless("B", 5, &partitions(3));
    let run = place(&config(&domains, json!({})), &services);
    for event in events {
        for seed in 0..5 {
            let run = run.with_options(json!({ "context": { "seed": seed.to_string() } }));
            let [down, up] = ["down", "up"].map(|way| event.replace('?', way));
            let (before, after) = (run.after(&[&down]), run.after(&[&down, &up]));
            assert_eq!(after.report["diagnostics"], json!([]));
            for service in 0..2 {
                for (old, new) in layouts(&before, service).iter().zip(layouts(&after, service)) {
                    let arrivals = new.nodes.iter().filter(|node| !old.nodes.contains(node)).count();
                    assert_eq!((new.nodes.len(), arrivals), (5, 1), "{event}: {old:?} became {new:?}");
                }
            }
        }
    }
}

#[test]
fn room_that_a_later_service_gives_up_goes_to_an_earlier_one() {
    let services = stateless("A", 1, &load(0, 8)) + &stateless("B", 1, &load(0, 8));
    let run = place(&sized_nodes(&[("a", 0, 10), ("b", 1, 10), ("c", 2, 10)]), &services);
    let after = run.after(&["constraint-update A NodeName == n1", "constraint-update B NodeName == n2"]).clean();
    assert_eq!([after.layout(0), after.layout(1)], ["n1", "n2"]);
}

#[test]
fn a_primary_that_overloads_its_node_moves_once_there_is_room() {
    let run = place(&sized_nodes(&[("a", 0, 30), ("b", 1, 10), ("c", 2, 10)]), &stateful("S", 3, &load(20, 2)));
    let overloaded = run.after(&["node-down n0"]);
    assert_eq!(overloaded.codes("warning"), ["replicas-unplaced", "placement-violation"]);
    assert_eq!(run.after(&["node-down n0", "node-up n0"]).clean().layout(0), "n0* n1 n2");
}

#[test]
fn a_replica_is_added_beside_a_full_domain_that_cannot_get_its_share() {
    let cluster = sized_nodes(&[("a", 0, 5), ("a", 1, 5), ("a", 2, 5), ("b", 3, 0), ("c", 4, 5)]);
    let run = place(&cluster, &stateless("S", 4, &load(0, 1))).with_options(json!({ "downNodes": ["n3", "n4"] }));
    assert_eq!(run.after(&["node-up n3", "node-up n4"]).layout(0), "n0 n1 n2 n4");
}
