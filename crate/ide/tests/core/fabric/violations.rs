//! The cause that is named when replicas run against a rule.

use super::*;

#[test]
fn a_replica_that_stays_says_what_keeps_it() {
    let cluster = sized_nodes(&[("a", 0, 9), ("b", 1, 9), ("a", 2, 9), ("a", 3, 9), ("a", 4, 9), ("c", 5, 1)]);
    let run = place(&cluster, &stateless("S", 2, &load(0, 5)));
    assert_eq!(run.layout(0), "n0 n1");
    let apart = place(&cluster, &stateless("S", 2, &policy("RequiredDomainDistribution", "")));
    let cases =
        [(&run, "NodeName == n0"), (&run, "NodeName == n5"), (&run, "NodeName != n1"), (&apart, "FaultDomain ^ fd:/a")];
    snapshot!(titled(cases.map(|(run, text)| (text, run.after(&[&format!("constraint-update S {text}")])))));
}

#[test]
fn an_overload_blames_no_promotion_on_a_neighbour() {
    let cluster = sized_nodes(&[("a", 0, 30), ("b", 1, 10), ("c", 2, 10)]);
    let run = place(&cluster, &(stateful("S", 3, &load(9, 1)) + &stateless("Beside", 3, &load(0, 5))));
    snapshot!(run.after(&["node-down n0"]));
}

#[test]
fn an_uneven_spread_says_why_it_is_not_even() {
    let few = place(&config(&[("a", 0), ("b", 0), ("c", 0), ("d", 1)], json!({})), &stateless("S", 4, ""));

    let crossed = place(&config(&[("a", 1), ("a", 2), ("b", 0), ("c", 0)], json!({})), &stateless("S", 3, ""));

    let cluster = sized_nodes(&[("a", 0, 9), ("b", 0, 9), ("c", 1, 1)]);
    let full = place(&cluster, &stateless("S", 2, &load(0, 5)));

    let parent = stateless("Parent", 2, &constraint("UpgradeDomain == 0"));
    let child = place(&cluster, &(parent + &stateless("Child", 2, &affinity("Parent"))));

    let cluster = sized_nodes(&[("a", 0, 9), ("a", 1, 1), ("b", 0, 1)]);
    let led = place(&cluster, &stateful("S", 2, &load(5, 1)));

    let run = place(&config(&[("a", 0), ("b", 1), ("b", 0), ("a", 1)], json!({})), &stateless("S", 2, ""));
    let after = run.after(&["node-down n1"]).placed_on("n0 n2");
    snapshot!(titled([
        ("too few nodes", few),
        ("crossed domains", crossed),
        ("full nodes", full),
        ("a parent", child),
        ("a heavy primary", led),
        ("after a move", after)
    ]));
}

#[test]
fn a_primary_that_alone_is_misplaced_is_not_said_to_be_away_from_its_parent() {
    let cluster = sized_nodes(&[("a", 0, 9), ("b", 1, 9), ("c", 2, 1)]);
    let services = stateful("Parent", 3, "") + &stateful("Child", 3, &(load(5, 1) + &affinity("Parent")));
    let after = place(&cluster, &services).after(&["constraint-update Parent NodeName != n1", "node-down n0"]);
    assert_eq!([after.layout(0), after.layout(1)], ["n1 n2*", "n1* n2"]);
    snapshot!(after);
}

/// Of `size` big nodes and then as many small ones, each pair shares its domains. The service starts on the big ones.
fn on_big_nodes(size: u8, service: impl Fn(&str) -> String) -> Run {
    let names: Vec<String> = (0..size).map(|domain| format!("d{domain}")).collect();
    let of = |capacity| names.iter().zip(0..).map(move |(name, domain)| (name.as_str(), domain, capacity));
    place(&sized_nodes(&of(64).chain(of(16)).collect::<Vec<_>>()), &service(&constraint("NodeType == Of64")))
}

#[test]
fn the_replica_stays_whose_domain_the_others_leave_empty() {
    let update = "constraint-update S NodeType == Of16";
    let light = on_big_nodes(3, |big| stateless("S", 3, &(load(0, 4) + big)));
    let led = on_big_nodes(3, |big| stateful("S", 3, &(load(4, 4) + big)));
    for (down, layout) in [("n3", "n0 n4 n5"), ("n4", "n1 n3 n5"), ("n5", "n2 n3 n4")] {
        for run in [&light, &led] {
            assert_eq!(run.after(&[&format!("node-down {down}"), update]).layout(0).replace('*', ""), layout);
        }
    }
}

#[test]
fn of_many_replicas_those_stay_that_keep_the_spread() {
    let run = on_big_nodes(12, |big| stateless("S", 12, big));
    let after = run.after(&["node-down n15", "node-down n19", "constraint-update S NodeType == Of16"]);
    assert_eq!(after.layout(0), "n3 n7 n12 n13 n14 n16 n17 n18 n20 n21 n22 n23");
}

#[test]
fn a_replica_that_stays_is_reported_where_it_makes_the_spread_uneven() {
    let cluster = sized_nodes(&[("a", 0, 9), ("b", 1, 9), ("c", 0, 1), ("a", 2, 1)]);
    let run = place(&cluster, &stateful("S", 2, &(load(5, 1) + &constraint("NodeType == Of9"))));
    let after = run.after(&["constraint-update S NodeType != Of9"]);
    snapshot!(after.placed_on("n0* n2"));
}
