//! No limit of Rehearse's own hides an error in silence.

use super::*;

#[test]
fn an_uneven_spread_is_found_in_a_late_partition() {
    let cluster = sized_nodes(&[("a", 0, 90), ("b", 0, 90), ("c", 1, 40)]);
    let cluster = with_setting(cluster, "PlacementAndLoadBalancing", "QuorumBasedLogicAutoSwitch", "false");
    let run = place(&cluster, &stateless("S", 2, &(partitions(41) + &load(0, 1))));
    snapshot!(run);
}

#[test]
fn notes_and_warnings_crowd_out_no_error() {
    let cluster = config(&[("a", 0), ("b", 0), ("c", 0), ("d", 1)], json!({}));
    let services = stateless("Noted", 5, "").repeat(1100) + &stateless("Late", 1, &constraint("NodeName == x"));
    assert_eq!(place(&cluster, &services).codes("error"), ["no-eligible-node"]);

    let mut cluster = diagonal(1, json!({}));
    cluster["nodes"][0]["nodeTypeRef"] = "Other".into();
    let run = place(&cluster, &stateless("S", "[Count]", "").repeat(600));
    snapshot!(run.show(run.first()));
}

#[test]
fn a_missing_property_is_found_in_a_late_comparison() {
    let mut cluster = diagonal(2, json!({ "placementProperties": { "Gpu": "yes" } }));
    cluster["nodes"][1]["nodeTypeRef"] = "Bare".into();
    cluster["properties"]["nodeTypes"].as_array_mut().unwrap().push(json!({ "name": "Bare" }));
    let text = "NodeType == Bare || ".repeat(40) + "Gpu == yes";
    snapshot!(place(&cluster, &stateless("S", 1, &constraint(&text))).headlines());
}

#[test]
fn a_constraint_that_is_too_long_to_search_says_so() {
    let text = "NodeType == T || ".repeat(4000) + "NodeType == t";
    let run = place(&diagonal(1, json!({})), &stateless("S", 1, &constraint(&text)));
    snapshot!(run.placed_on("n0").headlines());
}

#[test]
fn fault_domains_that_differ_only_deep_down_say_so() {
    let deep = |last: &str| format!("a/b/c/d/e/f/g/h/{last}");
    let run = |last: &str| place(&config(&[(&deep("x"), 0), (&deep(last), 1)], json!({})), &stateless("S", 1, ""));
    snapshot!(run("y"));
    run("x").clean();
}

#[test]
fn a_service_that_the_assumed_cluster_has_no_type_left_for_says_so() {
    let services = |count: usize| -> String {
        (0..count)
            .map(|number| stateless(&format!("S{number}"), 1, &constraint(&format!("Tier == t{number}"))))
            .collect()
    };
    run_files(&[("a", &services(16))], json!({})).clean();
    snapshot!(run_files(&[("a", &services(17))], json!({})).headlines());
}

#[test]
fn events_without_effect_are_all_counted() {
    let run = place(&diagonal(1, json!({})), &stateless("S", 1, "")).after(&["node-down x"; 22]);
    assert_eq!(run.report["diagnostics"][20]["message"], "more events change nothing: 21 and 22");
}

#[test]
fn a_parent_is_found_at_the_end_of_a_long_name() {
    let parent = stateless("Parent", 1, &constraint("NodeName == n2"));
    let child = stateless("Child", 1, &affinity(&format!("{}Parent", "folder/".repeat(20))));
    assert_eq!(place(&diagonal(3, json!({})), &(parent + &child)).layout(1), "n2");
}
