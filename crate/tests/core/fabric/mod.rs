use rehearse::{MatchResult, match_constraint};

use crate::support::*;

/// Nodes `n0`, `n1`, … in these fault and upgrade domains.
fn config(domains: &[(&str, u8)], node_type: Value) -> String {
    let node = |(index, (fault, upgrade)): (usize, &(&str, u8))| json!({ "nodeName": format!("n{index}"), "nodeTypeRef": "T", "faultDomain": format!("fd:/{fault}"), "upgradeDomain": upgrade });
    json!({ "nodes": domains.iter().enumerate().map(node).collect::<Vec<_>>(), "properties": { "nodeTypes": [merged(json!({ "name": "T" }), node_type)] } }).to_string()
}

fn stateless(count: &str, inner: &str) -> String {
    format!(
        r#"<Service Name="S"><StatelessService ServiceTypeName="SType" InstanceCount="{count}">{inner}</StatelessService></Service>"#
    )
}

fn constrained(constraint: &str) -> Run {
    let cluster = config(&[("a", 0), ("b", 1)], json!({ "placementProperties": { "Has-Disk": true, "Tier": "web" } }));
    run_files(
        &[
            ("a", &cluster),
            ("b", &stateless("-1", &format!("<PlacementConstraints>{constraint}</PlacementConstraints>"))),
        ],
        json!({}),
    )
}

fn placed(run: &Run) -> &Value {
    &run.report["cluster"]["services"][0]["partitions"][0]["nodes"]
}

#[test]
fn constraints_match_as_in_service_fabric() {
    use MatchResult::*;
    let properties = [("Tier", "web"), ("Cores", "08"), ("FaultDomain", "fd:/hall1/r2")];
    let cases = [
        ("Cores == 8.0 && !(Tier == Web)", Match),
        ("FaultDomain ^ FD:/hall1 && FaultDomain !^ fd:/hall", Match),
        ("Tier = web", NoMatch),
        ("Tier == \"web\"", NoMatch),
        ("Tier == web || Missing == 1", EvalError),
        ("!Tier == web", EvalError),
        ("Tier > a", EvalError),
        ("(Tier == web", ParseError),
        ("Tier == web &&\n(Cores > 1)", ParseError),
    ];
    for (constraint, expected) in cases {
        assert_eq!(
            match_constraint(
                constraint,
                |name| properties.iter().find(|(own, _)| *own == name).map(|(_, value)| *value),
                false
            ),
            expected,
            "{constraint}"
        );
    }
}

#[test]
fn json_true_reaches_the_nodes_capitalised_and_either_side_can_be_mended() {
    let run = constrained("Tier == web &amp;&amp; Has-Disk == true");
    assert_eq!((run.codes("error"), placed(&run)), (vec!["no-eligible-node"], &json!([])));
    assert!(text(&run.first()["message"]).ends_with("JSON `true` reached the nodes as the text `True`"));
    assert_eq!(run.underlined(), ["true", "true"]);
    assert_eq!(placed(&run.fixed(0).clean()), &json!(["n0", "n1"]));
    assert_eq!(placed(&run.fixed(1).clean()), &json!(["n0", "n1"]));
}

#[test]
fn other_slips_in_a_constraint_are_mended_too() {
    for (constraint, code) in
        [("Tier = web", "no-eligible-node"), ("Tier == 'web'", "no-eligible-node"), ("tier == web", "service-rejected")]
    {
        let run = constrained(constraint);
        assert_eq!((run.codes("error"), list(placed(&run.fixed(0).clean())).len()), (vec![code], 2), "{constraint}");
    }
}

#[test]
fn fault_domains_limit_the_replicas_and_upgrade_domains_give_way() {
    let count = |domains: &[(&str, u8)], wanted: &str| {
        list(placed(&run_files(&[("a", &config(domains, json!({}))), ("b", &stateless(wanted, ""))], json!({})))).len()
    };
    assert_eq!(count(&[("a", 0), ("a", 1), ("a", 2), ("a", 3), ("b", 4), ("c", 5)], "5"), 4);
    assert_eq!(count(&[("a", 0), ("b", 0), ("c", 0), ("d", 1)], "4"), 4);
}

#[test]
fn an_earlier_replica_moves_to_make_an_even_layout() {
    let cluster = config(&[("a", 0), ("a", 1), ("b", 0)], json!({}));
    assert_eq!(placed(&run_files(&[("a", &cluster), ("b", &stateless("2", ""))], json!({}))), &json!(["n1", "n2"]));
}

#[test]
fn capacity_and_down_nodes_exclude() {
    let cluster = config(&[("a", 0), ("b", 1)], json!({ "capacities": { "Memory": "10" } }));
    let loaded = |load: u8| {
        stateless("1", &format!(r#"<LoadMetrics><LoadMetric Name="Memory" DefaultLoad="{load}" /></LoadMetrics>"#))
    };
    assert_eq!(
        placed(&run_files(&[("a", &cluster), ("b", &loaded(10))], json!({ "downNodes": ["n0"] }))),
        &json!(["n1"])
    );
    assert_eq!(run_files(&[("a", &cluster), ("b", &loaded(11))], json!({})).codes("error"), ["replicas-unplaced"]);
}

#[test]
fn an_unknown_count_is_placed_once_on_assumed_nodes() {
    let run =
        run_files(&[("a", r#""nodeTypes": [{ "name": "T" }]"#), ("b", &stateless("[Count]", ""))], json!({})).clean();
    assert_eq!((&run.report["cluster"]["services"][0]["count"], placed(&run)), (&Value::Null, &json!(["T_0"])));
    assert_eq!(run.report["cluster"]["nodes"][0]["assumed"], true);
}

#[test]
fn a_services_constraint_replaces_its_types() {
    let types = r#"<StatelessServiceType ServiceTypeName="SType"><PlacementConstraints>a == 1</PlacementConstraints></StatelessServiceType>"#;
    let in_force = |inner: &str| {
        run_files(&[("a", types), ("b", &stateless("1", inner))], json!({})).report["cluster"]["services"][0]["constraint"].clone()
    };
    assert_eq!([in_force(""), in_force("<PlacementConstraints />")], ["a == 1", ""]);
}
