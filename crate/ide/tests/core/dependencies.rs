//! The expected graphs and errors are those of Microsoft's template engine, where it gives an answer.

use crate::support::*;

fn of<const N: usize>(resources: [Value; N]) -> Run {
    run_with(json!({ "resources": resources.as_slice() }), json!({ "strict": true }))
}

fn symbolic(resources: Value) -> Run {
    run_with(json!({ "languageVersion": "2.0", "resources": resources }), json!({ "strict": true }))
}

fn plain(name: &str) -> Value {
    resource(name, json!({}))
}

fn skipped(resource: Value) -> Value {
    merged(resource, json!({ "condition": false }))
}

fn looped(name: &str, copy: Value, targets: &[&str]) -> Value {
    merged(
        depending(&format!("[concat('{name}', copyIndex())]"), targets),
        json!({ "copy": merged(json!({ "name": "loop" }), copy) }),
    )
}

fn named_in_cycle(run: &Run) -> &str {
    assert_eq!(run.rejection(), "dependency-cycle");
    text(&run.deployment()["error"]["resource"]).rsplit('/').next().unwrap()
}

#[test]
fn every_spelling_of_a_target_matches() {
    for spelling in
        ["K", "A.B/top/n/child/k", "/providers/a.b/top/n/child/k/", "[resourceId('A.B/top/child', 'n', 'k')]"]
    {
        assert_eq!(of([plain("n/k"), depending("a", &[spelling])]).graph(), "k a<k", "{spelling}");
    }
    assert_eq!(of([plain("n/k"), depending("a", &["n/k"])]).rejection(), "malformed-resource-id");
    assert_eq!(
        of([plain("n"), depending("a", &["[resourceId('far', 'A.B/top', 'n')]"])]).rejection(),
        "dependency-not-found"
    );
}

#[test]
fn waves_put_each_resource_after_its_dependencies() {
    assert_eq!(
        of([depending("c", &["a", "b"]), depending("b", &["a"]), plain("a"), plain("d")]).deployment()["waves"],
        json!([[2, 3], [1], [0]])
    );
}

#[test]
fn skipped_resources_and_empty_loops_pass_their_dependencies_on() {
    assert_eq!(of([plain("n"), skipped(depending("off", &["n"])), depending("a", &["off"])]).graph(), "n a<n");
    assert_eq!(
        of([plain("n"), looped("s", json!({ "count": 0 }), &["n"]), depending("a", &["loop"])]).graph(),
        "n a<n"
    );
    assert_eq!(of([depending("a", &["off"]), skipped(depending("off", &["a"]))]).rejection(), "self-dependency");
    assert_eq!(
        of([looped("s", json!({ "count": 0 }), &["loop"]), depending("a", &["loop"])]).rejection(),
        "empty-loop-cycle"
    );
    assert_eq!(of([looped("s", json!({ "count": 0 }), &["x/y"])]).rejection(), "malformed-resource-id");
    assert_eq!(
        of([looped("s", json!({ "count": 0 }), &["ghost"]), skipped(depending("a", &["loop"]))]).rejection(),
        "dependency-not-found"
    );
}

#[test]
fn a_dependency_through_an_empty_loop_is_drawn_with_its_reason() {
    let run = of([plain("n"), looped("s", json!({ "count": 0 }), &["n"]), depending("a", &["loop"])]);
    let view = json!(run.view());
    snapshot!(text(&view["picture"]["orders"][0]["arrows"][0]["reason"]));
}

#[test]
fn a_skipped_twin_shares_its_dependencies_or_in_another_letter_case_removes_them() {
    assert_eq!(of([plain("n"), plain("a"), skipped(depending("a", &["n"]))]).graph(), "n a<n");
    assert_eq!(of([plain("n"), skipped(plain("a")), depending("A", &["n"])]).graph(), "n A");
    assert_eq!(of([plain("A"), skipped(plain("a")), reading("d", "[listKeys('a', '1')]")]).graph(), "A d<A");
}

#[test]
fn a_serial_loop_deploys_batch_by_batch() {
    assert_eq!(
        of([looped("s", json!({ "count": 4, "mode": "serial", "batchSize": 2 }), &[])]).graph(),
        "s0 s1 s2<s0,s1 s3<s0,s1"
    );
}

#[test]
fn reads_make_edges_unless_their_branch_is_ruled_out() {
    let with = |expression| of([plain("n"), reading("a", expression)]);
    assert_eq!(with("[listKeys('n', '2020-01-01').key]").graph(), "n a<n");
    assert_eq!(with("[reference(resourceId('A.B/top/child', 'n', 'undeclared'), '2020-01-01')]").graph(), "n a<n");
    assert_eq!(with("[if(false(), reference('n'), resourceId('A.B/top', 'n'))]").graph(), "n a");
    assert_eq!(with("[reference(resourceId('A.B/top', 'elsewhere'))]").rejection(), "reference-needs-api-version");
}

#[test]
fn a_read_name_that_is_also_a_loop_depends_on_both_and_cannot_have_a_version() {
    let with = |expression| of([plain("loop"), reading("a", expression), looped("s", json!({ "count": 1 }), &[])]);
    assert_eq!(with("[reference('loop')]").graph(), "loop a<loop,s0 s0");
    assert_eq!(with("[reference('loop', '2020-01-01')]").rejection(), "dependency-not-found");
}

#[test]
fn a_cycle_labels_each_edge_and_names_the_resource_that_azure_names() {
    let run = of([
        depending("tail", &["c"]),
        depending("a", &["b"]),
        reading("b", "[concat(reference('c').x)]"),
        depending("c", &["a"]),
    ]);
    snapshot!(run);
    assert_eq!(named_in_cycle(&run), "c");
    assert_eq!(run.deployment()["waves"], json!([]));
    assert_eq!(
        named_in_cycle(&of([reading("n", "[reference(resourceId('A.B/top/child', 'n', 'ghost'), '1')]")])),
        "ghost"
    );
    assert_eq!(
        named_in_cycle(&of([depending("e", &["off"]), skipped(depending("off", &["f"])), depending("f", &["e"])])),
        "f"
    );
    let mixed = [
        depending("a", &["off", "c"]),
        depending("b", &["a"]),
        skipped(depending("off", &["b"])),
        depending("c", &["b"]),
    ];
    assert_eq!(named_in_cycle(&of(mixed)), "a");
    assert_eq!(named_in_cycle(&of([depending("a", &["off"]), skipped(reading("off", "[reference('a', '1')]"))])), "a");
}

#[test]
fn errors_come_resource_by_resource_within_each_step() {
    assert_eq!(of([depending("b", &["ghost"]), plain("a"), plain("a")]).rejection(), "dependency-not-found");
    assert_eq!(of([plain("a"), depending("b", &["ghost"]), plain("a")]).rejection(), "duplicate-resource");
    assert_eq!(
        of([depending("a", &["a"]), reading("b", "[reference('A.B/top/far')]")]).rejection(),
        "reference-needs-api-version"
    );
    assert_eq!(of([depending("a", &["a", "A.B/top/ghost"])]).rejection(), "self-dependency");
    assert_eq!(of([reading("a", "[reference('x/y')]"), plain("x/y/z")]).rejection(), "malformed-resource-id");
    let empty = looped("s", json!({ "count": 0 }), &["ghost"]);
    assert_eq!(of([empty, depending("b", &["loop"]), plain("a"), plain("a")]).rejection(), "dependency-not-found");
    assert_eq!(of([depending("x/y/z", &["[div(1, 0)]"])]).rejection(), "invalid-argument");
}

#[test]
fn symbolic_names_replace_resource_names() {
    assert_eq!(symbolic(json!({ "x": plain("n"), "y": depending("a", &["x"]) })).graph(), "n a<n");
    assert_eq!(symbolic(json!({ "x": plain("n"), "y": depending("a", &["X"]) })).rejection(), "dependency-not-found");
    let many = looped("s", json!({ "count": 2 }), &[]);
    assert_eq!(
        symbolic(json!({ "x": many, "y": depending("a", &["x[1]"]), "z": reading("b", "[references('x')]") })).graph(),
        "a<s1 b<s0,s1 s0 s1"
    );
    assert_eq!(
        symbolic(json!({ "x": many, "y": looped("t", json!({ "count": 1 }), &[]) })).rejection(),
        "template-structure"
    );
}

#[test]
fn with_symbolic_names_what_a_skipped_resource_reads_is_ignored() {
    assert_eq!(
        symbolic(
            json!({ "w": plain("n"), "x": skipped(reading("off", "[reference('w')]")), "y": depending("a", &["x"]) })
        )
        .graph(),
        "n a"
    );
    assert_eq!(
        symbolic(json!({ "x": skipped(reading("off", "[reference('x/y')]")) })).rejection(),
        "malformed-resource-id"
    );
}

#[test]
fn an_existing_resource_counts_only_if_something_names_it() {
    let existing = |name| resource(name, json!({ "existing": true }));
    assert_eq!(
        symbolic(json!({ "w": existing("unread"), "x": existing("n"), "y": reading("a", "[reference('x').k]") }))
            .graph(),
        "n a<n"
    );
}

#[test]
fn children_of_one_name_are_told_apart_and_a_fix_says_what_it_writes() {
    let children = [plain("a/part"), plain("b/part"), depending("user", &["part"])];
    let looped =
        merged(plain("[concat('a', copyIndex(), '/part')]"), json!({ "copy": { "name": "loop", "count": 1 } }));
    snapshot!(titled([
        ("two children", of(children)),
        ("one in a loop", of([looped, plain("part"), depending("user", &["part"])])),
    ]));
}

#[test]
fn namesakes_in_two_scopes_count_as_one_for_a_bare_name() {
    let scoped = |scope| resource("lock", json!({ "scope": scope }));
    assert_eq!(
        of([scoped("C.D/e/f"), scoped("C.D/e/g"), depending("a", &["lock"]), depending("b", &["A.B/top/lock"])])
            .graph(),
        "lock lock a<lock b<lock,lock"
    );
    let empty = looped("s", json!({ "count": 0 }), &["A.B/top/lock"]);
    assert_eq!(
        of([scoped("C.D/e/f"), scoped("C.D/e/g"), empty, depending("a", &["loop"])]).graph(),
        "lock lock a<lock"
    );
}
