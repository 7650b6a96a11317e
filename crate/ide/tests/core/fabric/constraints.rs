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
fn json_true_reaches_the_nodes_capitalised_and_either_side_can_be_mended() {
    let run = constrained(&constraint("Tier == web && Has-Disk == true"));
    assert_eq!((run.codes("error"), run.layout(0)), (vec!["no-eligible-node"], String::new()));
    assert!(text(&run.first()["message"]).ends_with("JSON `true` reached the nodes as the text `True`"));
    assert_eq!(run.underlined(), ["true", "true"]);
    assert_eq!([0, 1].map(|fix| run.fixed(fix).clean().layout(0)), ["n0 n1", "n0 n1"]);
}

#[test]
fn each_trap_is_pointed_at_and_mended() {
    let [nowhere, refused, syntax, suspect] =
        ["no-eligible-node", "service-rejected", "constraint-syntax", "suspect-constraint"];
    let cases = [
        ("Tier = web", nowhere, "=", "Tier == web"),
        ("Tier = 'Web'", nowhere, "=", "Tier == web"),
        ("Tier == \"web\"", nowhere, "\"web\"", "Tier == web"),
        ("Has-Disk", nowhere, "Has-Disk", "Has-Disk == True"),
        ("tier == web", refused, "tier", "Tier == web"),
        ("has-disk == true", refused, "has-disk", "Has-Disk == True"),
        ("Tier == web and Cores > 4", refused, "and", "Tier == web && Cores > 4"),
        ("Tier == web OR Cores > 4", refused, "OR", "Tier == web || Cores > 4"),
        ("Tier == web & Cores > 4", refused, "&amp;", "Tier == web && Cores > 4"),
        ("(Tier == web) and (Cores > 4)", syntax, "and", "(Tier == web) && (Cores > 4)"),
        ("!Cores == 2", refused, "!", "!(Cores == 2)"),
        ("not Cores == 2", refused, "not", "!(Cores == 2)"),
        ("Cores > 4 && NOT Tier == Web || Cores == 2", refused, "NOT", "Cores > 4 && !(Tier == web) || Cores == 2"),
        ("!(Cores) == 2", refused, "!(", "!(Cores == 2)"),
        ("true == Has-Disk && Cores > 4", refused, "true == Has-Disk", "Has-Disk == True && Cores > 4"),
        ("'Web' == Tier", refused, "'Web' == Tier", "Tier == web"),
        ("NodeType == T || Bare", refused, "Bare", "NodeType == T || NodeType == Bare"),
        ("NodeName == n0 || n1 || n2", refused, "n1", "NodeName == n0 || NodeName == n1 || NodeName == n2"),
        ("NodeName != n0 || n1", refused, "n1", "NodeName != n0 && NodeName != n1"),
        ("4 < Cores", refused, "4 &lt; Cores", "Cores > 4"),
        ("Cores > '4'", refused, "'4'", "Cores > 4"),
        ("Tier == web &&\r\n  Cores > 4", refused, "\r\n  ", "Tier == web && Cores > 4"),
        ("Tier == web &&\n(Cores > 4)", syntax, "\n", "Tier == web && (Cores > 4)"),
        ("Tier == web\n&& Cores > 4", nowhere, "\n", "Tier == web && Cores > 4"),
        ("(Tier == web", syntax, "(", "(Tier == web)"),
        ("Tier == Web || Cores == 2", suspect, "Web", "Tier == web || Cores == 2"),
        ("Tier != 'web'", suspect, "'web'", "Tier != web"),
    ];
    for (text, code, place, mended) in cases {
        let run = constrained(&constraint(text));
        assert_eq!((&run.first()["code"], run.underlined()[0].as_str()), (&json!(code), place), "{text}");
        assert_eq!(run.fixed(0).clean().service(0)["constraint"], mended);
    }
}

#[test]
fn an_open_bracket_is_closed_first_where_it_matters() {
    let run = constrained(&constraint("(Tier == web || (Cores == 2) && NodeName != n0"));
    assert_eq!([0, 1].map(|fix| run.fixed(fix).clean().layout(0)), ["n1 n2", "n0 n1 n2"]);
    assert_eq!(run.fixed(0).service(0)["constraint"], "(Tier == web || (Cores == 2)) && NodeName != n0");
    assert_eq!(list(&constrained(&constraint("(Tier == web && Cores > 2")).first()["fixes"]).len(), 1);
}

#[test]
fn no_fix_turns_a_parameter_into_its_value() {
    for text in ["Tier == [Where]", "Tier = '[Where]'", "Tier == [Where] || Cores == 2", "[Where] == Tier"] {
        let run = constrained(&constraint(text));
        assert!(run.first().to_string().contains("is substituted only when"), "{text}");
        assert_eq!(run.first()["fixes"], json!([]), "{text}");
    }
    constrained(&constraint("Tier == [Where]")).says("no-eligible-node", "that parameter would be `Tier == web`");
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
    let either = constrained(&constraint("Has-Disk == True || Cores == 2"));
    assert_eq!(either.says("suspect-constraint", "missing on `Bare`").fixed(0).clean().layout(0), "n0 n1 n2");
    let neither = constrained(&constraint("Has-Disk != True"));
    assert_eq!(neither.says("no-eligible-node", "missing on `Bare`").fixed(0).clean().layout(0), "n2");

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
    assert_eq!(run.says("suspect-constraint", "last branch").layout(0), "n0 n1 n2");
    assert_eq!(run.fixed(0).clean().layout(0), "n1 n2");
}

#[test]
fn a_misspelled_required_domain_is_mended() {
    for domain in ["fd:/B", "fd:/b/", "b"] {
        let run = constrained(&policy("RequiredDomain", domain));
        assert_eq!(run.says("no-eligible-node", "no node is in this domain").fixed(0).clean().layout(0), "n1");
    }
}

#[test]
fn without_a_cluster_only_certain_slips_are_errors() {
    let alone = |text: &str| run_files(&[("a", &stateless("S", 1, &constraint(text)))], json!({}));
    assert_eq!(alone("Tier = web").codes("error"), ["no-eligible-node"]);
    assert_eq!(alone("a == 1 and b == 2").codes("error"), ["service-rejected"]);
    assert_eq!(alone("Tier == 'web'").codes("warning"), ["no-eligible-node"]);
    assert_eq!(alone("4").says("no-eligible-node", "compared with nothing").first()["fixes"], json!([]));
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
    let padded = format!("{}Ssd == true", "NodeName == n1 || ".repeat(300));
    for text in
        ["Ssd == true || NodeType == B", "Ssd == true || NodeType == A", "NodeType == A && Ssd != true", &padded]
    {
        let run = with_disks([json!(true), json!(false)], text);
        assert_eq!(run.says("suspect-constraint", "JSON `true` reached the nodes").underlined(), ["true", "true"]);
    }
    with_disks([json!(true), json!(false)], "Ssd == true || Ssd == True").clean();
}

#[test]
fn json_true_is_a_trap_on_only_some_nodes_too() {
    let mixed = |text: &str| with_disks([json!("true"), json!(true)], text);
    for (text, code, layout) in
        [("Ssd == true", "suspect-constraint", "n0 n1"), ("Ssd == true && NodeType == B", "no-eligible-node", "n1")]
    {
        let run = mixed(text);
        run.says(code, "JSON `true` reached some nodes as the text `True`");
        assert_eq!([0, 1].map(|fix| run.fixed(fix).clean().layout(0)), [layout; 2]);
    }
    mixed("Ssd == True").says("suspect-constraint", "some nodes have `true`, not `True`");
    mixed("Ssd != true").says("suspect-constraint", "reached some nodes");
    mixed("Ssd == true || Ssd == True").clean();
    mixed("Ssd == true && NodeType == A").clean();
}
