//! Each root module and each deployment fares as it would alone, and no limit is silent.

use super::*;

/// Each round is charged for the text, but copies none of it, which is slow in a build without optimisation.
fn comparing(rounds: usize) -> String {
    let value =
        format!("[length(map(range(0, {rounds}), lambda('i', equals(variables('text'), lambdaVariables('i')))))]");
    let variables = json!({ "text": "x".repeat(50_000) });
    template(json!({ "variables": variables, "outputs": { "n": { "type": "int", "value": value } } })).to_string()
}

/// Evaluating it takes a tenth of a budget or so, and leaves next to nothing behind.
fn laborious() -> String {
    comparing(550)
}

fn runaway() -> String {
    comparing(5500)
}

fn verdicts(run: &Run) -> Vec<&Value> {
    list(&run.report["deployments"]).iter().map(|deployment| &deployment["ok"]).collect()
}

#[test]
fn deployments_and_root_modules_do_not_share_a_budget() {
    let main = pin("= 4.10.0") + &sending("d", "count = 6\ntemplate_content = file(\"../t.json\")");
    let run = run_files(&[("a/main.tf", &main), ("b/main.tf", &main), ("t.json", &laborious())], json!({})).clean();
    assert_eq!(verdicts(&run), [&json!(true); 12]);
}

#[test]
fn a_runaway_leaves_its_neighbours_checked() {
    let main = sending("wild", "template_content = file(\"t.json\")") + &sending("empty", "template_content = \"{}\"");
    let endless = "resource \"a_b\" \"c\" {\n count = 1000000000\n}";
    let run = run_files(
        &[("a/main.tf", endless), ("b/main.tf", &(pin("= 4.10.0") + &main)), ("b/t.json", &runaway())],
        json!({}),
    );
    assert_eq!(run.codes("error").iter().filter(|code| **code == "input-limit").count(), 2);
    assert_eq!(verdicts(&run), [&Value::Null, &json!(false)]);
}

#[test]
fn root_modules_that_are_left_out_are_named() {
    let names = ["a", "b", "c", "d", "last"].map(|folder| format!("{folder}/main.tf"));
    let files = names.each_ref().map(|name| (name.as_str(), "resource \"a_b\" \"c\" {\n count = 1000000000\n}"));
    snapshot!(run_files(&files, json!({})));
}

#[test]
fn an_error_is_found_in_a_deployment_whose_values_are_not_kept() {
    let sections = json!({ "parameters": { "n": { "type": "int", "maxValue": 22 } }, "variables": { "text": "x".repeat(1_000_000) } });
    let arguments = "count = 24\ntemplate_content = file(\"t.json\")\nparameters_content = jsonencode({ n = { value = count.index } })";
    let main = pin("= 4.10.0") + &sending("d", arguments);
    let run = run_files(&[("main.tf", &main), ("t.json", &template(sections).to_string())], json!({}));
    assert_eq!((run.codes("error"), run.codes("note")), (vec!["invalid-parameter-value"], vec!["input-limit"]));
    assert_eq!(verdicts(&run)[22..], [true, false]);
}

#[test]
fn a_list_that_is_cut_short_says_so() {
    let each = |count: usize, write: &dyn Fn(usize) -> String| (0..count).map(write).collect::<String>();
    let cycles = each(22, &|index| format!("resource \"a_b\" \"c{index}\" {{\n a = a_b.c{index}.id\n}}\n"));
    let broken = each(22, &|index| format!("resource \"a_b\" \"c{index}\" {{\n a = =\n}}\n"));
    for main in [cycles, broken] {
        assert_eq!(run_module(&main, &[]).codes("warning"), ["input-limit"]);
    }
    let call = format!("module \"m\" {{\n source = \"./m\"\n{}}}", each(30, &|index| format!("a{index} = 1\n")));
    assert_eq!(run_module(&call, &[("m/main.tf", "variable \"v\" {\n default = 1\n}")]).codes("error").len(), 30);
}

#[test]
fn an_exact_pin_counts_however_many_pins_come_before_it() {
    let run = run_module(&(pin(">= 3.0, < 4.0").repeat(40) + &pin("3.50.1") + &probe("1")), &[]);
    assert_eq!(run.codes("error"), [""; 0]);
}

#[test]
fn a_host_does_not_keep_the_values_of_many_laborious_deployments() {
    let main = pin("= 4.10.0") + &sending("d", "count = 4\ntemplate_content = file(\"t.json\")");
    let run = run_files(&[("main.tf", &main), ("t.json", &comparing(275))], json!({}));
    let host = ide::Host::new(run.typed_workspace());
    let place = ide::query::Place { file: "main.tf".to_owned(), offset: main.find("file(").unwrap() };
    assert!(ide::query::hover(&host, &place).is_some());
    assert_eq!(host.counts().analyses, 2);
}

#[test]
fn the_parsed_expressions_of_a_template_count_as_kept() {
    let long = format!("[length(createArray({}${{count.index}}))]", "1,".repeat(30_000));
    let sections = format!(r#""variables": {{ "a": "{long}" }}, "resources": []"#);
    let main = pin("= 4.10.0") + &sending("d", &format!("count = 20\ntemplate_content = {}", heredoc(&sections)));
    assert_eq!(run_files(&[("main.tf", &main)], json!({})).codes("note"), ["input-limit"]);
}
