//! What happens to running services.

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
    assert_eq!(
        lost.says("quorum-loss", "1 of 3 replicas up").service(0)["partitions"],
        json!([{ "nodes": ["n2"], "quorumLost": true }])
    );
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
    let stuck = run.after(&["constraint-update S UpgradeDomain >= 3"]);
    assert_eq!(stuck.says("placement-violation", "stays on `n2`").layout(0), "n2 n3 n4");
}

#[test]
fn with_nowhere_to_go_a_fixed_count_stays_and_every_node_is_dropped() {
    let updated = |count: i8| five(&stateless("S", count, "")).after(&["constraint-update S NodeType == t"]);
    assert_eq!([updated(2).layout(0), updated(-1).layout(0)], ["n0 n1", ""]);
    assert_eq!(
        updated(2).says("no-eligible-node", "2 instances stay").fixed(0).clean().service(0)["constraint"],
        "NodeType == T"
    );
}

#[test]
fn a_refused_update_leaves_the_old_constraint() {
    let run = five(&stateless("S", 1, &constraint("NodeName == n1"))).after(&["constraint-update S nodename == n2"]);
    assert_eq!(run.says("event-without-effect", "ConstraintKeyUndefined").layout(0), "n1");
    assert_eq!(run.fixed(0).clean().layout(0), "n2");
}

#[test]
fn an_event_for_nothing_in_the_cluster_is_reported() {
    for event in ["node-down n9", "fault-domain-down fd:/", "upgrade-domain-up 9", "constraint-update Other"] {
        let run = five(&stateless("S", 1, "")).after(&[event]);
        assert_eq!(run.says("event-without-effect", "there is no").fixed(0).clean().layout(0), "n0");
    }
}
