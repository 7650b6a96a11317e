//! What befalls files that are typed by hand or copied from a web page.

use super::inputs::{application, azure};
use super::*;

fn on_two_nodes(services: &str) -> Run {
    place(&diagonal(2, json!({})), services)
}

#[test]
fn characters_that_cannot_be_seen_are_named_and_fixed() {
    let cases = [
        ("an indent", constraint("\n\u{a0}\u{a0}NodeName == n1\n\u{a0}")),
        ("after a name", constraint("NodeName\u{feff} == n1")),
        ("after a value", constraint("NodeName == n1\u{200b}")),
        ("in a tag", "<PlacementConstraints\u{a0}>NodeName\u{a0}== n1</PlacementConstraints>".to_owned()),
    ];
    snapshot!(titled(cases.map(|(title, inner)| (title, on_two_nodes(&stateless("S", 1, &inner)).fixable_to("n1")))));
}

#[test]
fn a_constraint_after_a_comment_is_fixed() {
    let inner = "<PlacementConstraints>\n<!-- why -->\nNodeName = n1</PlacementConstraints>";
    assert_eq!(on_two_nodes(&stateless("S", 1, inner)).fixed(0).clean().layout(0), "n1");
}

#[test]
fn a_parameter_is_blamed_wherever_it_stands_in_a_constraint() {
    let cases = [
        ("NodeName == n[P]", "1"),
        ("[P] == n1", "NodeName"),
        ("[P] && NodeName != n0", "NodeName == n0 || NodeName == n1"),
    ];
    let runs = cases.map(|(text, value)| {
        let parameter = format!(r#"<Parameter Name="P" DefaultValue="{value}" />"#);
        (text, on_two_nodes(&application(&parameter, &stateless("S", -1, &constraint(text)))))
    });
    let properties = json!({ "properties": { "placementConstraints": "NodeType == [parameters('type')]" } });
    let service = azure("ServiceFabric/clusters/applications/services", "c/App/S", properties);
    snapshot!(titled(runs.into_iter().chain([("in a template", on_two_nodes(&format!("{service:#}")))])));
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
    snapshot!(setting("[Secert]").fixable());
    for harmless in ["[]", "[1,2]", "[::1]"] {
        setting(harmless).clean();
    }
}

#[test]
fn sound_services_are_placed_beside_one_error_in_the_xml() {
    let good = stateless("Good", -1, "");
    let bare = r#"<Parameter Name="P" DefaultValue="UpgradeDomain<1" />"#;
    let with_bare = application(bare, &(good.clone() + &stateless("S", 1, &constraint("[P]"))));
    let cases = [
        ("cut short", format!("<ApplicationManifest><DefaultServices>{good}")),
        ("a stray end tag", format!("{good}</DefaultServices>")),
        ("a late declaration", format!("<!-- App -->\n<?xml version=\"1.0\"?>{good}")),
        ("a bare operator", with_bare.clone()),
    ];
    snapshot!(titled(cases.map(|(title, text)| (title, on_two_nodes(&text).placed_on("n0 n1")))));
    assert_eq!(on_two_nodes(&with_bare).fixed(0).clean().layout(1), "n0");
}

#[test]
fn a_rule_that_cannot_be_read_is_not_passed_over() {
    let cases = [
        (stateless("S", 1, "").replace("</Service>", &(constraint("a == 1") + "</Service>")), "in the wrong element"),
        (stateless("S", 1, "<PlacementConstraint>a == 1</PlacementConstraint>"), "a typo"),
        (stateless("S", r#"1" PlacementConstraints="a == 1"#, ""), "as an attribute"),
        (stateless("S", 1, &policy("RequiredDomain", "")), "no domain"),
    ];
    snapshot!(titled(cases.map(|(service, title)| (title, on_two_nodes(&service)))));
}

#[test]
fn nor_is_a_node_or_a_node_type() {
    let (mut untyped, mut twice) = (diagonal(2, json!({})), diagonal(2, json!({})));
    untyped["nodes"][1] = json!({ "nodeName": "n1" });
    twice["properties"]["nodeTypes"] = json!([{ "name": "T" }, { "name": "T" }]);
    let listed = diagonal(2, json!({ "placementProperties": [{ "name": "a", "value": "1" }] }));
    let cases = [("a node without a type", untyped), ("a type twice", twice), ("properties as a list", listed)];
    snapshot!(titled(cases.map(|(title, cluster)| (title, place(&cluster, &stateless("S", 1, ""))))));
}

#[test]
fn names_in_another_letter_case_are_refused_and_fixed_at_once() {
    let service = stateless("S", -1, &constraint("NodeName == n1"));
    let lower =
        |name| (name, on_two_nodes(&service.replace(name, &str::to_lowercase(name))).placed_on("n1").fixable_to("n1"));
    let runs = ["InstanceCount", "PlacementConstraints", "StatelessService"].map(lower);
    let upper = on_two_nodes(&stateless("S", 1, "").to_uppercase()).fixable();
    snapshot!(titled(runs.into_iter().chain([("all in capitals", upper)])));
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
