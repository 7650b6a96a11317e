//! The graph, `module` blocks and `.tf.json`.

use super::*;

const NETWORK: &str = r#"
variable "name" { type = string }
variable "peer" { default = "" }
resource "a_net" "main" { name = "${var.name}-net" }
resource "a_peering" "main" { peer = var.peer }
output "name" { value = a_net.main.name }
output "id" { value = a_net.main.id }
"#;

fn call(name: &str, arguments: &str) -> String {
    format!("module \"{name}\" {{\n source = \"./network\"\n{arguments}\n}}\n")
}

fn with_network(main: &str) -> Run {
    run_module(main, &[("network/main.tf", NETWORK)])
}

#[test]
fn values_pass_into_a_local_module_and_out_of_it() {
    let main = call("one", "name = \"a\"") + &call("many", "for_each = toset([\"b\", \"c\"])\nname = each.key");
    let run = with_network(&(main + &probe("[module.one.name, [for net in module.many : net.name]]"))).clean();
    assert_eq!(run.probed(), &json!(["a-net", ["b-net", "c-net"]]));
}

#[test]
fn two_modules_may_read_each_others_outputs() {
    let run =
        with_network(&(call("a", "name = \"a\"\npeer = module.b.id") + &call("b", "name = \"b\"\npeer = module.a.id")))
            .clean();
    assert_eq!(
        run.edges(),
        ["module.a.a_peering.main<module.b.a_net.main", "module.b.a_peering.main<module.a.a_net.main"]
    );
}

#[test]
fn depends_on_covers_all_of_a_module_and_holds_up_all_of_one() {
    let main = "resource \"a_b\" \"first\" {}\nresource \"a_b\" \"last\" { depends_on = [module.m] }\n";
    let run = with_network(&(call("m", "name = \"m\"\ndepends_on = [a_b.first]") + main)).clean();
    let expected = [
        "a_b.last<a_b.first",
        "a_b.last<module.m.a_net.main",
        "a_b.last<module.m.a_peering.main",
        "module.m.a_net.main<a_b.first",
        "module.m.a_peering.main<a_b.first",
    ];
    assert_eq!(run.edges(), expected);
}

#[test]
fn a_module_deploys_a_template_from_its_own_folder_for_each_instance() {
    let inner = sending("d", "count = var.n\ntemplate_content = file(\"${path.module}/t.json\")") + "variable \"n\" {}";
    let main = pin("~> 3.0") + "module \"m\" {\n source = \"../shared/m\"\n count = 3\n n = count.index\n}";
    let file = template(json!({})).to_string();
    let run = run_files(
        &[("all/live/main.tf", &main), ("all/shared/m/a.tf", &inner), ("all/shared/m/t.json", &file)],
        json!({}),
    )
    .clean();
    let short: Vec<_> = run
        .addresses()
        .iter()
        .map(|address| address.replace("azurerm_resource_group_template_deployment.", ""))
        .collect();
    assert_eq!(short, ["module.m[1].d[0]", "module.m[2].d[0]", "module.m[2].d[1]"]);
    assert_eq!(run.deployment()["file"], "all/shared/m/t.json");
}

#[test]
fn a_remote_module_is_an_opaque_node_and_a_missing_one_names_its_folder() {
    let main = "resource \"a_b\" \"c\" {}\nmodule \"far\" {\n source = \"some/where/azurerm\"\n x = a_b.c.id\n}\n";
    let run = run_module(&(main.to_owned() + &probe("module.far.out")), &[]).clean();
    assert_eq!(run.edges(), ["azurerm_resource_group_template_deployment.probe<module.far", "module.far<a_b.c"]);
    assert_eq!(run.probed(), &json!({ "$unknown": "{module.far.out}" }));
    snapshot!(run_module(&call("m", ""), &[]));
}

#[test]
fn a_ring_through_a_remote_module_is_no_cycle_unless_depends_on_closes_it() {
    let ring = |closer: &str| {
        let main = format!(
            "module \"far\" {{\n source = \"a/b/c\"\n {closer}\n}}\nresource \"a_b\" \"c\" {{ x = module.far.out }}"
        );
        run_module(&main, &[])
    };
    assert_eq!(ring("x = a_b.c.id").clean().edges(), ["a_b.c<module.far", "module.far<a_b.c"]);
    assert_eq!(ring("depends_on = [a_b.c]").codes("error"), ["terraform-cycle"]);
}

#[test]
fn a_call_must_fit_its_module() {
    snapshot!(titled([
        ("an argument", with_network(&call("m", "nmae = \"a\"")).fixable()),
        ("an output", with_network(&(call("m", "name = \"a\"") + &probe("module.m.nothing")))),
        ("itself", run_module("module \"again\" { source = \"./\" }", &[])),
    ]));
}

#[test]
fn each_root_module_is_rehearsed_with_its_own_values() {
    let main = pin("~> 3.0") + "variable \"v\" {}\n" + &probe("var.v");
    let files = [
        ("a/main.tf", main.as_str()),
        ("a/terraform.tfvars", "v = 1"),
        ("b/main.tf", &main),
        ("b/terraform.tfvars", "v = 2"),
    ];
    let run = run_files(&files, json!({})).clean();
    let values: Vec<_> =
        list(&run.report["deployments"]).iter().map(|deployment| &deployment["parameters"]["p"][0]).collect();
    assert_eq!(values, [1, 2]);
    assert!(run.addresses()[1].starts_with("b: azurerm_"));
}

#[test]
fn a_cycle_runs_through_locals_and_untaken_branches() {
    let main = "locals { l = false ? a_b.y.id : 1 }\nresource \"a_b\" \"x\" { v = local.l }\nresource \"a_b\" \"y\" { depends_on = [a_b.x] }\nresource \"a_b\" \"z\" { v = a_b.y.id }";
    let run = run_module(main, &[]);
    assert_eq!(run.report["terraform"]["cycles"], json!([["a_b.x", "a_b.y"]]));
    let own = run_module("resource \"a_b\" \"x\" {\n count = 2\n v = a_b.x[0].id\n}", &[]);
    snapshot!(titled([("two resources", run), ("one resource", own)]));
}

#[test]
fn names_that_only_look_like_references_make_no_edge() {
    let main = r#"
resource "a_b" "key" {}
resource "a_b" "x" {
  provider = a_b.key
  v = [for a_b in [{ key = 1 }] : a_b.key]
  dynamic "a_b" {
    for_each = []
    content { v = a_b.key }
  }
  lifecycle { ignore_changes = [a_b.key] }
  provisioner "local-exec" { command = a_b.x.id }
}"#;
    assert_eq!(run_module(main, &[]).clean().edges(), [""; 0]);
}

#[test]
fn an_override_file_replaces_arguments() {
    let main = probe("[local.a, a_b.c.x, a_b.c.y]") + "locals { a = 1 }\nresource \"a_b\" \"c\" {\n x = 1\n y = 1\n}";
    let changes = "locals { a = 2 }\nresource \"a_b\" \"c\" { y = 2 }";
    assert_eq!(run_module(&main, &[("a_override.tf", changes)]).clean().probed(), &json!([2, 1, 2]));
    let more = "resource \"a_b\" \"c\" { y = 3 }\nresource \"a_b\" \"c\" { x = 4 }";
    let run = run_module(&main, &[("a_override.tf", changes), ("b_override.tf", more)]);
    assert_eq!(run.clean().probed(), &json!([2, 4, 3]));
    assert_eq!(run_module(&main, &[("other.tf", changes)]).codes("error"), ["terraform-block"; 2]);
}

fn in_json(template_content: &str) -> Run {
    let configuration = json!({
        "//": "A comment.",
        "terraform": [{ "required_providers": { "azurerm": { "version": "~> 3.0" } } }],
        "variable": { "names": { "type": "set(string)", "default": ["b", "${a}"] } },
        "locals": { "prefix": "${lower(\"X\")}-" },
        "module": { "m": { "source": "./network", "name": "${local.prefix}" } },
        "resource": {
            "a_b": { "c": { "identity": { "type": "System" }, "lifecycle": { "ignore_changes": ["tags"] } } },
            "azurerm_resource_group_template_deployment": { "d": {
                "for_each": "${var.names}",
                "name": "d",
                "resource_group_name": "${a_b.c.identity[0].group}",
                "deployment_mode": "Incremental",
                "depends_on": ["module.m"],
                "template_content": template_content,
            } },
        },
    });
    run_files(&[("main.tf.json", &format!("{configuration:#}")), ("network/main.tf", NETWORK)], json!({}))
}

#[test]
fn a_configuration_in_json_is_read_as_one_in_hcl() {
    let run = in_json(&template(json!({ "resources": [resource("${module.m.name}", json!({}))] })).to_string()).clean();
    assert_eq!(run.graph(), "x--net");
    assert!(run.addresses()[0].ends_with("d[\"${a}\"]") && run.addresses()[1].ends_with("d[\"b\"]"));
    assert_eq!(run.edges().len(), 3);
}

#[test]
fn an_error_in_json_is_placed_through_its_escapes() {
    assert_eq!(in_json("\"\n\"${local.prefix.nothing}").underlined(), ["nothing"]);
    let lost = template(json!({ "resources": [depending("a", &["nowhere"])] }));
    assert_eq!(in_json(&lost.to_string()).underlined()[0], r#"\"nowhere\""#);
}

fn run_whole(files: &[(&str, &str)]) -> Run {
    run_files(files, json!({ "strict": true }))
}

#[test]
fn an_undeclared_name_is_an_error_in_a_whole_folder_and_none_in_a_fragment() {
    let places = [
        "locals {\n a = NAME\n}",
        "resource \"a_b\" \"c\" {\n count = 0\n inner {\n a = try(NAME, 1)\n }\n}",
        "provider \"azurerm\" {\n subscription_id = NAME\n}",
        "check \"c\" {\n assert {\n condition = NAME\n }\n}",
        "import {\n to = a_b.generated\n id = NAME\n}",
        "variable \"v\" {\n default = 1\n validation {\n condition = NAME\n }\n}",
    ];
    for name in ["var.gone", "local.gone", "x_y.gone.id", "data.x.gone.id", "ephemeral.x.gone.id", "module.gone.id"] {
        for main in places.map(|place| place.replace("NAME", name)) {
            assert_eq!(run_whole(&[("main.tf", &main)]).codes("error"), ["terraform-undeclared"], "{main}");
            assert_eq!(run_files(&[("main.tf", &main)], json!({})).codes("error"), [""; 0], "{main}");
        }
    }
}

#[test]
fn names_that_a_block_gives_itself_are_declared() {
    let check = "check \"up\" {\n data \"http\" \"site\" {}\n assert {\n condition = data.http.site.ok\n }\n}";
    let rule = json!({ "for_each": [1], "content": { "a": "${ip_rule.value}" } });
    let json = json!({ "resource": { "a_b": { "c": { "site_config": [{ "dynamic": { "ip_rule": rule } }] } } } });
    assert_eq!(run_whole(&[("main.tf", check), ("more.tf.json", &json.to_string())]).report["diagnostics"], json!([]));
}

#[test]
fn a_whole_module_without_variables_or_outputs_takes_and_gives_nothing() {
    let main = "module \"m\" {\n source = \"./m\"\n size = 1\n}\nlocals {\n a = module.m.id\n}";
    let files = [("main.tf", main), ("m/main.tf", "locals {}")];
    assert_eq!(run_whole(&files).codes("error"), ["terraform-variable", "terraform-expression"]);
    assert_eq!(run_files(&files, json!({})).codes("error"), [""; 0]);
}

fn with_output(repetition: &str, rest: &str) -> Run {
    let main = format!("module \"m\" {{\n source = \"./m\"\n {repetition}\n}}\n{rest}");
    run_files(&[("main.tf", &main), ("m/main.tf", "output \"subnet\" {\n value = { id = 1 }\n}")], json!({}))
}

#[test]
fn a_misspelt_output_is_found_once_wherever_it_stands() {
    let places = [
        "resource \"a_b\" \"c\" {\n a = READ\n}",
        "resource \"a_b\" \"c\" {\n outer {\n inner {\n a = READ\n }\n }\n}",
        "resource \"a_b\" \"c\" {\n count = 0\n dynamic \"d\" {\n for_each = x_y.z.all\n content {\n a = READ\n }\n }\n}",
        "resource \"a_b\" \"c\" {\n provisioner \"local-exec\" {\n command = READ\n }\n}",
        "module \"far\" {\n source = \"a/b/c\"\n a = READ\n}",
        "provider \"p\" {\n a = READ\n}",
    ];
    let reads = [
        ("", ".subnte.id"),
        ("count = 1", "[0].subnte"),
        ("count = 1", "[*].subnte"),
        ("for_each = { k = 1 }", ".k.subnte"),
    ];
    for (repetition, read) in reads {
        for place in places {
            let run = with_output(repetition, &place.replace("READ", &format!("module.m{read}")));
            assert_eq!(run.codes("error"), ["terraform-expression"], "{place} {read}");
            assert_eq!(run.first()["message"], "the module `m` has no output `subnte`");
            assert_eq!(run.with_fix(&run.first()["fixes"][0]).codes("error"), [""; 0]);
        }
    }
}

#[test]
fn a_missing_output_that_is_never_read_is_no_error() {
    let reads = [
        "try(module.m.gone, 1)",
        "false ? module.m.gone : 1",
        "[for a in [] : module.m.gone]",
        "module.m[\"subnet\"].id",
    ];
    for read in reads {
        let run = with_output("", &format!("resource \"a_b\" \"c\" {{\n inner {{\n a = {read}\n }}\n}}"));
        assert_eq!(run.codes("error"), [""; 0], "{read}");
    }
}

#[test]
fn a_block_with_count_is_read_through_an_index() {
    let blocks = "resource \"a_b\" \"c\" { count = 2 }\ndata \"a_b\" \"c\" { count = 2 }\n";
    let read =
        |address: &str| with_output("count = 2", &format!("{blocks}output \"o\" {{ value = {address}.subnet }}"));
    let counted = with_output("count = 2", "resource \"a_b\" \"c\" {\n count = 2\n a = module.m.subnet\n}");
    let runs = ["module.m", "a_b.c", "data.a_b.c"].map(|address| (address, read(address)));
    let runs =
        runs.into_iter().chain([("from a block with a count", counted)]).map(|(title, run)| (title, run.all_fixable()));
    let plain = with_output("", "locals { all = [1] }\noutput \"o\" { value = local.all.subnet }");
    snapshot!(titled(runs.chain([("a plain list", plain)])));
    with_output("count = 2", "output \"o\" { value = module.m.1.subnet }").clean();
}
