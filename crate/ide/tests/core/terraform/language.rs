use super::*;

fn value_of(expression: &str, rest: &str) -> Value {
    run_module(&(probe(expression) + rest), &[]).clean().probed().clone()
}

/// The string that Terraform 0.11 makes of `value`, which is written as an argument.
fn old_value(value: &str, rest: &str) -> Value {
    let template = heredoc(r#""parameters": { "p": { "type": "string" } }, "resources": []"#);
    let main =
        pin("1.21.0") + &legacy("d", &format!("template_body = {template}\nparameters {{ p = {value} }}")) + rest;
    run_files(&[("main.tf", &main)], json!({})).clean().deployment()["parameters"]["p"].clone()
}

#[test]
fn expressions_give_what_terraform_gives() {
    let complaint = |(expression, expected): (&str, &str)| {
        let run = run_module(&probe(expression), &[]);
        let actual = if run.codes("error").is_empty() { run.probed().clone() } else { json!("error") };
        (actual != serde_json::from_str(expected).unwrap_or(json!("error")))
            .then(|| format!("{expression} gave {actual}"))
    };
    let cases = include_str!("expressions.txt").lines().filter_map(|line| line.split_once("  ==>  "));
    assert_eq!(cases.filter_map(complaint).collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn heredocs_lose_their_shared_indent_and_keep_backslashes() {
    assert_eq!(value_of("<<-A\n    a\\n\n\n      ${1}\n    A\n", ""), "a\\n\n\n  1\n");
    assert_eq!(value_of("<<A\r\n a\r\n  A\r\n", ""), " a\r\n");
    assert_eq!(value_of("<<A\n%{ for x in [1, 2] ~}\n ${x}\n%{ endfor ~}\nA\n", ""), " 1\n 2\n");
}

#[test]
fn an_unknown_keeps_what_is_known_around_it() {
    let rest = "resource \"a_b\" \"c\" {\n name = \"known\"\n}\nvariable \"unset\" {}";
    let unknown = |text: &str| json!({ "$unknown": text });
    assert_eq!(value_of("[a_b.c.name, \"x-${a_b.c.id}\"]", rest), json!(["known", unknown("x-{a_b.c.id}")]));
    assert_eq!(value_of("format(\"%s/%s\", \"a\", upper(a_b.c.id))", rest), unknown("a/{upper(a_b.c.id)}"));
    assert_eq!(value_of("merge(var.unset, { a = 1 }).a", rest), 1);
    assert_eq!(value_of("length([a_b.c.id, 2])", rest), 2);
    assert_eq!(value_of("var.unset ? [][0] : 1", rest), unknown("{var.unset ? [][0] : 1}"));
    assert_eq!(value_of("var.unset && false", rest), false);
}

#[test]
fn a_function_that_is_not_computed_is_unknown_with_a_note() {
    let run = run_module(&probe("provider::a::b(sha256(\"x\"))"), &[]).clean();
    assert_eq!(run.codes("note"), ["terraform-function-unknown"; 2]);
    assert!(run.probed()["$unknown"].is_string());
    assert_eq!(run_module(&probe("lenght([])"), &[]).fixed(0).clean().probed(), 0);
}

#[test]
fn terraform_0_11_keeps_its_own_rules() {
    let flag =
        "variable \"flag\" { default = true }\nvariable \"m\" { type = \"map\"\n default { a = 1, \"b\" = false } }";
    for (written, expected) in [
        ("\"${var.flag}\"", "1"),
        ("\"${var.flag == true}\"", "false"),
        ("\"${3 == \"3\"}\"", "true"),
        ("\"${7 / 2}\"", "3"),
        ("\n\"${count.index}\"", "0"),
        ("\"$$5 %{x} %%{y}\"", "$5 %{x} %%{y}"),
        ("\"${jsonencode(var.m)}\"", r#"{"a":"1","b":"0"}"#),
        ("\"${join(\",\",\n list(lookup(map(\"k\", \"v\"), \"k\"), coalesce(\"\", \"\")))}\"", "v,"),
    ] {
        assert_eq!(old_value(written, flag), expected, "{written}");
    }
    assert_eq!(old_value("\"${a_b.c.name}\"", "resource a_b c {\n count = \"1\"\n name = \"only\"\n}"), "only");
    assert_eq!(old_value("\"${length(local.l)}\"", "locals { l = [\"${split(\",\", \"a,b\")}\", \"c\"] }"), "3");
}

#[test]
fn terraform_0_11_takes_blocks_in_its_looser_forms() {
    let rest = "locals = { a = \"x\" }\nresource \"a_b\" \"c\"\n{\n connection = { host = \"${self.ip}\" }\n name = \"${local.a}\" size = 1\n}";
    assert_eq!(old_value("\"${a_b.c.name}${a_b.c.size}\"", rest), "x1");
}

#[test]
fn values_come_from_defaults_files_and_the_form_in_that_order() {
    let names = ["a", "b", "c", "d", "e"];
    let variables: String =
        names.iter().map(|name| format!("variable \"{name}\" {{\n type = number\n default = 0\n}}\n")).collect();
    let main = pin("~> 3.0") + &variables + &probe("[var.a, var.b, var.c, var.d, var.e]");
    let files = [
        ("main.tf", main.as_str()),
        ("z.auto.tfvars.json", r#"{ "c": 2, "d": 2, "e": 2 }"#),
        ("terraform.tfvars", "b = \"1\"\nc = 1"),
        ("env/live.tfvars", "d = 3\ne = 3"),
    ];
    let unasked = run_files(&files, json!({ "parameters": { "e": 4 } })).clean();
    assert_eq!(unasked.probed(), &json!([0, 1, 2, 2, 4]));
    assert_eq!(unasked.fixed(0).probed(), &json!([0, 1, 2, 3, 4]));
}

#[test]
fn a_value_is_converted_to_its_variables_type() {
    let variable = "variable \"v\" {\n type = map(object({ a = string, b = optional(set(number), [2, 1]), c = optional(bool) }))\n}";
    let with = |value: &str| run_module(&(probe("var.v") + variable), &[("terraform.tfvars", &format!("v = {value}"))]);
    assert_eq!(
        with("{ k = { a = 1, extra = 2 } }").clean().probed(),
        &json!({ "k": { "a": "1", "b": [1, 2], "c": null } })
    );
    snapshot!(with("{ k = {} }"));
}

#[test]
fn a_validation_that_fails_gives_its_message() {
    let variable =
        "variable \"v\" {\n default = 5\n validation {\n condition = var.v < 3\n error_message = \"Too many.\"\n }\n}";
    snapshot!(run_module(variable, &[]));
}

#[test]
fn a_syntax_error_has_its_place_and_spares_the_other_blocks() {
    let texts =
        ["a = \"x\n}", "a = 'x'\n}", "a = [1 2]\n}", "a = <<END\nx\n}", "a = \"%{ if true }x\"\n}", "a =\n}", "a = 1"];
    snapshot!(titled(texts.map(|broken| {
        let run = run_module(&format!("resource \"a_b\" \"broken\" {{\n{broken}\n{}", probe("a_b.broken.id")), &[]);
        assert_eq!((run.edges().len(), &run.deployment()["ok"]), (1, &json!(true)), "{broken}");
        (broken, run)
    })));
}

#[test]
fn lines_that_end_in_a_carriage_return_alone_are_named_as_the_cause() {
    let run = run_files(&[("main.tf", "locals {\r a = 1\r}\r")], json!({}));
    snapshot!(run);
}

#[test]
fn forms_of_both_dialects_cannot_be_mixed() {
    let run = run_module("locals {\n a = 1,\n b = local.a\n}", &[]);
    snapshot!(run.fixable());
}

#[test]
fn terraform_is_read_however_it_was_saved_or_pasted() {
    let main = pin("~> 3.0") + &sending("d", &format!("template_content = {}", heredoc(r#""resources": []"#)));
    for (name, form) in [
        ("main.tf", format!("\u{feff}{}", main.replace('\n', "\r\n"))),
        ("template.json", format!("# Pasted.\n{main}")),
        ("pasted", format!("It fails:\n```hcl\n{main}```\n")),
        ("infra\\main.tf", format!("locals {{\n a = <<A\n```\nA\n}}\n{main}")),
    ] {
        assert_eq!(run_files(&[(name, &form)], json!({})).clean().deployment()["ok"], true, "{form}");
    }
}

#[test]
fn non_breaking_spaces_are_one_error_with_one_fix() {
    let main = probe("{ a = 1 }").replace(' ', "\u{a0}");
    let everywhere = run_module(&main, &[]).fixable();
    assert_eq!(everywhere.probed(), &json!({ "a": 1 }));
    assert_eq!(run_module(&probe("\"a\u{a0}b\" /* \u{a0} */"), &[]).clean().probed(), "a\u{a0}b");
    assert_eq!(run_module(&probe("\u{a0}\"a\u{a0}b\"\u{a0}"), &[]).fixed(0).clean().probed(), "a\u{a0}b");
    let alone = |main: &str| run_files(&[("main.tf", main)], json!({})).fixable();
    snapshot!(titled([
        ("everywhere", everywhere),
        ("at the start", alone("\u{a0}locals {}")),
        ("at the end", alone("locals {}\n\u{a0}")),
        ("in a pin", alone(&(pin("~>\u{a0}3.0") + &probe("1"))))
    ]));
}

#[test]
fn a_value_for_a_variable_in_another_letter_case_is_pointed_out() {
    let run = run_module("variable \"teams\" {}", &[("terraform.tfvars", "TEAMS = 1")]);
    snapshot!(run);
}
