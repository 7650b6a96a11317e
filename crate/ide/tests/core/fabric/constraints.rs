//! How constraints match, and the traps in them.

use fabric::{MatchResult, match_constraint};

use super::*;

/// `n0` and `n1` are of the type `T`, and `n2` of `Bare`, which lacks `Has-Disk`.
fn constrained(inner: &str) -> Run {
    let mut cluster = diagonal(3, json!({ "placementProperties": { "Has-Disk": true, "Tier": "web", "Cores": 8 } }));
    cluster["nodes"][2]["nodeTypeRef"] = "Bare".into();
    let bare = json!({ "name": "Bare", "placementProperties": { "Tier": "R and D", "Cores": 2 } });
    cluster["properties"]["nodeTypes"].as_array_mut().unwrap().push(bare);
    let parameters = r#"<Parameters><Parameter Name="Where" DefaultValue="web" /></Parameters>"#;
    place(&cluster, &format!("{parameters}{}", stateless("S", -1, inner)))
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
        ("Tier =! web || Cores == 8", ParseError),
        ("Tier == web ||", ParseError),
        ("Tier == web || ! || Cores == 8", ParseError),
        ("Tier == web || !(== 8)", ParseError),
        ("Tier == web (Cores || !", ParseError),
        // An unclosed bracket takes up the operand that is left over, and makes a word of the whole.
        ("(Tier == web || Cores =! 8", NoMatch),
        ("Tier == web || Cores (8) ==", Match),
        ("Tier ! (web) || || Cores == 8", EvalError),
    ];
    let property = |name: &str| properties.iter().find(|(own, _)| *own == name).map(|(_, value)| *value);
    for (constraint, expected) in cases {
        assert_eq!(match_constraint(constraint, property, false), expected, "{constraint}");
    }
}

#[test]
fn json_true_reaches_the_nodes_capitalised_and_either_side_can_be_fixed() {
    let run = constrained(&constraint("Tier == web && Has-Disk == true"));
    snapshot!(run);
    assert_eq!(run.layout(0), "");
    assert_eq!([0, 1].map(|fix| run.fixed(fix).clean().layout(0)), ["n0 n1", "n0 n1"]);
}

#[test]
fn each_trap_is_pointed_at_and_fixed() {
    let cases = [
        "Tier = web",
        "Tier = 'Web'",
        "Tier == \"web\"",
        "Has-Disk",
        "tier == web",
        "has-disk == true",
        "Tier == web and Cores > 4",
        "Tier == web OR Cores > 4",
        "Tier == web & Cores > 4",
        "(Tier == web) and (Cores > 4)",
        "!Cores == 2",
        "not Cores == 2",
        "Cores > 4 && NOT Tier == Web || Cores == 2",
        "!(Cores) == 2",
        "true == Has-Disk && Cores > 4",
        "'Web' == Tier",
        "NodeType == T || Bare",
        "NodeName == n0 || n1 || n2",
        "NodeName != n0 || n1",
        "4 < Cores",
        "Cores > '4'",
        "Tier == web &&\r\n  Cores > 4",
        "Tier == web &&\n(Cores > 4)",
        "Tier == web\n&& Cores > 4",
        "(Tier == web",
        "Tier == Web || Cores == 2",
        "Tier != 'web'",
    ];
    snapshot!(titled(cases.map(|text| (text, constrained(&constraint(text)).fixable()))));
}

#[test]
fn an_open_bracket_is_closed_first_where_it_matters() {
    let run = constrained(&constraint("(Tier == web || (Cores == 2) && NodeName != n0"));
    assert_eq!([0, 1].map(|fix| run.fixed(fix).clean().layout(0)), ["n1 n2", "n0 n1 n2"]);
    let plain = constrained(&constraint("(Tier == web && Cores > 2"));
    snapshot!(titled([("two readings", run), ("one reading", plain)]));
}

#[test]
fn no_fix_turns_a_parameter_into_its_value() {
    let texts = ["Tier == [Where]", "Tier = '[Where]'", "Tier == [Where] || Cores == 2", "[Where] == Tier"];
    snapshot!(titled(texts.map(|text| (text, constrained(&constraint(text))))));
    let beside = constrained(&constraint("Tier == [Where] || Cores = 2"));
    assert_eq!(beside.fixed(0).service(0)["constraint"], "Tier == [Where] || Cores == 2");
}

#[test]
fn sound_constraints_raise_nothing() {
    for text in [
        "Has-Disk == True",
        "Tier == R and D",
        "(Tier == web)\n&& Cores >= 8",
        "Tier == web || Tier == Web",
        "!(Cores < 4)",
    ] {
        let run = constrained(&constraint(text));
        assert_eq!(run.report["diagnostics"], json!([]), "{text}");
    }
}

#[test]
fn a_property_on_only_some_types_is_declared_on_the_others() {
    let cases = [("Has-Disk == True || Cores == 2", "n0 n1 n2"), ("Has-Disk != True", "n2")];
    snapshot!(titled(cases.map(|(text, layout)| (text, constrained(&constraint(text)).fixable_to(layout)))));

    for bare in [
        "/>",
        "></NodeType>",
        "><PlacementProperties/></NodeType>",
        "><PlacementProperties></PlacementProperties></NodeType>",
        "><Capacities/></NodeType>",
    ] {
        let types = format!(
            r#"<NodeType Name="A"><PlacementProperties><Property Name="Gpu" Value="true" /></PlacementProperties></NodeType><NodeType Name="B"{bare}"#
        );
        let run = run_files(&[("a", &types), ("b", &stateless("S", -1, &constraint("Gpu != true")))], json!({}));
        assert_eq!(run.fixed(0).clean().layout(0), "B_0 B_1 B_2", "{bare}");
    }
}

#[test]
fn a_policy_binds_only_the_last_branch_until_it_is_bracketed() {
    let run = constrained(&(constraint("Cores == 8 || Cores == 2") + &policy("InvalidDomain", "fd:/a")));
    snapshot!(run.placed_on("n0 n1 n2").fixable_to("n1 n2"));
}

#[test]
fn a_misspelled_required_domain_is_fixed() {
    let required = |domain| (domain, constrained(&policy("RequiredDomain", domain)).fixable_to("n1"));
    snapshot!(titled(["fd:/B", "fd:/b/", "b"].map(required)));
}

#[test]
fn without_a_cluster_only_certain_typos_are_errors() {
    let alone = |text: &str| run_files(&[("a", &stateless("S", 1, &constraint(text)))], json!({}));
    snapshot!(titled(["Tier = web", "a == 1 and b == 2", "Tier == 'web'", "4"].map(|text| (text, alone(text)))));
    assert_ne!(alone("nodeType == A").clean().layout(0), "");
    for text in ["Tier = web", "a == 1 and b == 2", "Tier == 'web'"] {
        assert_ne!(alone(text).fixed(0).clean().layout(0), "");
    }
}

/// `n0` is of the type `A`, and `n1` of `B`.
fn with_disks(values: [Value; 2], text: &str) -> Run {
    let mut cluster = diagonal(2, json!({}));
    let node_type = |(name, value)| json!({ "name": name, "placementProperties": { "Ssd": value } });
    cluster["properties"]["nodeTypes"] = ["A", "B"].into_iter().zip(values).map(node_type).collect();
    [(0, "A"), (1, "B")].into_iter().for_each(|(node, name)| cluster["nodes"][node]["nodeTypeRef"] = name.into());
    place(&cluster, &stateless("S", -1, &constraint(text)))
}

#[test]
fn json_true_is_a_trap_in_any_part_of_a_constraint() {
    let with = |text: &str| with_disks([json!(true), json!(false)], text);
    let texts = ["Ssd == true || NodeType == B", "Ssd == true || NodeType == A", "NodeType == A && Ssd != true"];
    snapshot!(titled(texts.map(|text| (text, with(text)))));
    let padded = with(&format!("{}Ssd == true", "NodeName == n1 || ".repeat(300)));
    assert_eq!(padded.codes("warning"), ["suspect-constraint"]);
    assert_eq!(padded.underlined(), ["true", "true"]);
    with("Ssd == true || Ssd == True").clean();
}

#[test]
fn json_true_is_a_trap_on_only_some_nodes_too() {
    let mixed = |text: &str| with_disks([json!("true"), json!(true)], text);
    for (text, layout) in [("Ssd == true", "n0 n1"), ("Ssd == true && NodeType == B", "n1")] {
        assert_eq!([0, 1].map(|fix| mixed(text).fixed(fix).clean().layout(0)), [layout; 2]);
    }
    let texts = ["Ssd == true", "Ssd == true && NodeType == B", "Ssd == True", "Ssd != true"];
    snapshot!(titled(texts.map(|text| (text, mixed(text)))));
    mixed("Ssd == true || Ssd == True").clean();
    mixed("Ssd == true && NodeType == A").clean();
}
