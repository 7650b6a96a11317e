//! What befalls files that are typed by hand or copied from a web page.

use super::inputs::{application, azure};
use super::*;

fn on_two_nodes(services: &str) -> Run {
    place(&diagonal(2, json!({})), services)
}

#[test]
fn characters_that_cannot_be_seen_are_named_and_mended() {
    let cases = [
        (constraint("\n\u{a0}\u{a0}NodeName == n1\n\u{a0}"), "service-rejected", "U+00A0"),
        (constraint("NodeName\u{feff} == n1"), "service-rejected", "`S`: an invisible character (U+FEFF)"),
        (constraint("NodeName == n1\u{200b}"), "no-eligible-node", "U+200B"),
        ("<PlacementConstraints\u{a0}>NodeName\u{a0}== n1</PlacementConstraints>".to_owned(), "xml-syntax", "U+00A0"),
    ];
    for (inner, code, character) in cases {
        assert_eq!(on_two_nodes(&stateless("S", 1, &inner)).says(code, character).fixed(0).clean().layout(0), "n1");
    }
}

#[test]
fn a_constraint_after_a_comment_is_mended() {
    let inner = "<PlacementConstraints>\n<!-- why -->\nNodeName = n1</PlacementConstraints>";
    assert_eq!(on_two_nodes(&stateless("S", 1, inner)).fixed(0).clean().layout(0), "n1");
}

#[test]
fn a_parameter_is_blamed_wherever_it_stands_in_a_constraint() {
    let cases = [
        ("NodeName == n[P]", "1", "NodeName == n1"),
        ("[P] == n1", "NodeName", "NodeName == n1"),
        (
            "[P] && NodeName != n0",
            "NodeName == n0 || NodeName == n1",
            "(NodeName == n0 || NodeName == n1) && NodeName != n0",
        ),
    ];
    for (text, value, whole) in cases {
        let parameter = format!(r#"<Parameter Name="P" DefaultValue="{value}" />"#);
        let run = on_two_nodes(&application(&parameter, &stateless("S", -1, &constraint(text))));
        assert!(run.first().to_string().contains("`[P]` is not substituted"), "{}", run.first());
        assert!(run.first()["notes"].to_string().contains(&format!("would be `{whole}`")), "{}", run.first());
        assert_eq!(run.first()["fixes"], json!([]));
    }
    let properties = json!({ "properties": { "placementConstraints": "NodeType == [parameters('type')]" } });
    let service = azure("ServiceFabric/clusters/applications/services", "c/App/S", properties);
    on_two_nodes(&service.to_string()).says("constraint-syntax", "the whole string");
}

#[test]
fn a_parameter_must_be_declared_even_if_placement_does_not_read_it() {
    let setting = |value: &str| {
        let section = format!(r#"<Section Name="S"><Parameter Name="Key" Value="{value}" /></Section>"#);
        on_two_nodes(&application(
            r#"<Parameter Name="Secret" DefaultValue="[x]" />"#,
            &(section + &stateless("S", 1, "")),
        ))
    };
    setting("[Secert]").says("undeclared-manifest-parameter", "`Secert`").fixed(0).clean();
    for harmless in ["[]", "[1,2]", "[::1]"] {
        setting(harmless).clean();
    }
}

#[test]
fn sound_services_are_placed_beside_one_fault_in_the_xml() {
    let good = stateless("Good", -1, "");
    let bare = r#"<Parameter Name="P" DefaultValue="UpgradeDomain<1" />"#;
    let with_bare = application(bare, &(good.clone() + &stateless("S", 1, &constraint("[P]"))));
    let cases = [
        (format!("<ApplicationManifest><DefaultServices>{good}"), "ends before"),
        (format!("{good}</DefaultServices>"), "closes nothing"),
        (format!("<!-- App -->\n<?xml version=\"1.0\"?>{good}"), "very start"),
        (with_bare.clone(), "&lt;"),
    ];
    for (text, cause) in cases {
        let run = on_two_nodes(&text);
        assert_eq!(run.says("xml-syntax", cause).layout(0), "n0 n1");
        assert_eq!(list(&run.report["diagnostics"]).len(), 1);
    }
    assert_eq!(on_two_nodes(&with_bare).fixed(0).clean().layout(1), "n0");
}

#[test]
fn a_rule_that_cannot_be_read_is_not_passed_over() {
    let cases = [
        (stateless("S", 1, "").replace("</Service>", &(constraint("a == 1") + "</Service>")), "takes no"),
        (stateless("S", 1, "<PlacementConstraint>a == 1</PlacementConstraint>"), "no element"),
        (stateless("S", r#"1" PlacementConstraints="a == 1"#, ""), "not an attribute"),
        (stateless("S", 1, &policy("RequiredDomain", "")), "names no domain"),
    ];
    for (service, cause) in cases {
        on_two_nodes(&service).says("invalid-fabric-value", cause);
    }
}

#[test]
fn nor_is_a_node_or_a_node_type() {
    let says = |cluster: Value, cause: &str| {
        place(&cluster, &stateless("S", 1, "")).says("invalid-fabric-value", cause);
    };
    let (mut untyped, mut twice) = (diagonal(2, json!({})), diagonal(2, json!({})));
    untyped["nodes"][1] = json!({ "nodeName": "n1" });
    says(untyped, "names no node type");
    twice["properties"]["nodeTypes"] = json!([{ "name": "T" }, { "name": "T" }]);
    says(twice, "two node types");
    says(diagonal(2, json!({ "placementProperties": [{ "name": "a", "value": "1" }] })), "not a list");
}

#[test]
fn names_in_another_letter_case_are_refused_and_mended_at_once() {
    let service = stateless("S", -1, &constraint("NodeName == n1"));
    for name in ["InstanceCount", "PlacementConstraints", "StatelessService"] {
        let run = on_two_nodes(&service.replace(name, &name.to_lowercase()));
        assert_eq!(run.says("invalid-fabric-value", &format!("must be written `{name}`")).layout(0), "n1");
        assert_eq!(list(&run.report["diagnostics"]).len(), 1);
        assert_eq!(run.fixed(0).clean().layout(0), "n1");
    }
    on_two_nodes(&stateless("S", 1, "").to_uppercase()).says("invalid-fabric-value", "`Service`").fixed(0).clean();
}

#[test]
fn letter_case_is_free_in_an_extension_and_in_a_parameter_file() {
    let extension = r#"<Extensions><Extension Name="x"><service name="y" /></Extension></Extensions>"#;
    let parameter = r#"<Parameter Name="P" DefaultValue="NodeName == n0" />"#;
    let manifest = application(parameter, &(stateless("S", -1, &constraint("[P]")) + extension));
    let values = r#"<application><parameters><parameter name="P" value="NodeName == n1" /></parameters></application>"#;
    let cluster = diagonal(2, json!({})).to_string();
    let files = [("ClusterConfig.json", cluster.as_str()), ("App.xml", &manifest), ("Cloud.xml", values)];
    assert_eq!(run_files(&files, json!({})).clean().layout(0), "n1");
    let foreign = [
        "<application><module /></application>",
        r#"<Application xmlns="urn:other"><Parameters /></Application>"#,
        r#"<services xmlns="urn:other"><loadMetric type="cpu" /></services>"#,
        r#"<Project><ApplicationManifest>a</ApplicationManifest><parameter name="a" /></Project>"#,
    ];
    for other in foreign {
        let run = run_files(&[&files[..], &[("other.xml", other)]].concat(), json!({}));
        assert_eq!(run.clean().layout(0), "n1", "{other}");
    }
}
