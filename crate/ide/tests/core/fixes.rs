use crate::support::*;

fn parameters() -> Value {
    json!({ "app": { "type": "string", "defaultValue": "shop" }, "part": { "type": "string", "defaultValue": "cart" } })
}

fn child(targets: &[&str]) -> Value {
    depending("[concat(parameters('app'), '/', parameters('part'))]", targets)
}

#[test]
fn a_cycle_through_a_bare_name_is_fixed_with_the_files_own_expression() {
    let identity = resource("[parameters('part')]", json!({ "type": "A.B/identities" }));
    let run = run(
        json!({ "parameters": parameters(), "resources": [identity, depending("[parameters('app')]", &["[parameters('part')]"]), child(&["[parameters('app')]"])] }),
    );
    snapshot!(run);
    assert_eq!(run.fixed(0).clean().graph(), "cart shop<cart cart<shop");
}

#[test]
fn a_full_name_in_place_of_an_id_is_cut_into_its_segments() {
    let run = run(json!({ "parameters": parameters(), "resources": [child(&[]), depending("a", &["shop/cart"])] }));
    snapshot!(run);
    assert_eq!(run.fixed(0).clean().graph(), "cart a<cart");
}

#[test]
fn a_child_is_made_to_depend_on_its_parent() {
    let run = run(
        json!({ "parameters": parameters(), "resources": [resource("[parameters('app')]", json!({})), child(&[])] }),
    );
    snapshot!(run);
    assert_eq!(run.fixed(0).clean().graph(), "shop cart<shop");
}

#[test]
fn a_plain_cycle_offers_each_dependency_for_removal() {
    let run = run(json!({ "resources": [depending("a", &["b"]), depending("b", &["a"])] }));
    snapshot!(run);
    assert_eq!([run.fixed(0).clean().graph(), run.fixed(1).clean().graph()], ["a b<a", "a<b b"]);
}

#[test]
fn no_fix_is_built_from_a_name_that_is_empty() {
    // So large that fixes are offered without a trial.
    let metadata = json!({ "pad": "x".repeat(300_000) });
    let orphan = resource("part", json!({ "type": "A.B/top/child" }));
    let run = run(json!({ "metadata": metadata, "resources": [resource("['']", json!({})), orphan] }));
    snapshot!(run);
}

#[test]
fn an_expression_without_its_brackets_gets_them_around_all_of_it() {
    let whole = "[concat(variables('parts').all[0], variables('parts').all[1])]";
    for entry in [&whole[1..whole.len() - 1], &whole[1..], &whole[..whole.len() - 1], &format!(" {whole}")] {
        let resources = json!([resource("ab", json!({})), depending("c", &[entry])]);
        let run = run(json!({ "variables": { "parts": { "all": ["a", "b"] } }, "resources": resources }));
        assert_eq!((list(&run.first()["fixes"]).len(), run.fixed(0).clean().graph()), (1, "ab c<ab".into()), "{entry}");
    }
    let indexed = run(
        json!({ "variables": { "all": ["ab"] }, "resources": [resource("ab", json!({})), depending("c", &["variables('all')[0]"])] }),
    );
    assert_eq!(indexed.fixed(0).clean().graph(), "ab c<ab");
}

#[test]
fn a_fix_inside_a_single_quoted_string_escapes_its_quotes() {
    for written in [r"'[parameters(\'name\')]'", r"'[variables(\'nmae\')]'"] {
        let sections = template(json!({ "variables": { "name": "a", "read": "?" } }));
        let run = run_files(&[("template.json", &sections.to_string().replace("\"?\"", written))], json!({}));
        assert_eq!(run.fixed(0).clean().deployment()["variables"]["read"], "a", "{written}");
    }
}
