//! Errors that show in the graph alone, before anything is evaluated.

use base::budget::Budget;
use base::diagnostic::{Diagnostic, Fix, Severity};
use base::graph::Graph;
use base::wording::{closest, counted, listed, quoted};

use super::references::{Reference, may_be_declared};
use super::{Charged, Extent, NODE, Plan};
use crate::codes;
use crate::module::Module;
use crate::syntax::{Block, Name};

/// Tracing one takes time in proportion to the whole graph.
pub const MOST_CYCLES: usize = 20;
/// Of the declarations of a kind, this many are searched for the name that was meant.
const MOST_SEARCHED: usize = 1000;

pub const CALL_ARGUMENTS: [&str; 7] =
    ["source", "version", "count", "for_each", "providers", "depends_on", "ignore_nested_deprecations"];

pub fn cycle(plan: &Plan, graph: &Graph, members: &[usize]) -> Diagnostic {
    let is_shown = |member: &&usize| plan.nodes[**member].shown_block().is_some();
    let start = *members.iter().find(is_shown).unwrap_or(&members[0]);
    let ring = graph.shortest_loop(start);
    let name = |member: &usize| quoted(&plan.nodes[*member].address);
    let blocks: Vec<_> = members.iter().filter(is_shown).map(name).collect();
    let message = match (blocks.as_slice(), members) {
        ([only], _) => format!("{only} refers to itself"),
        ([], [only]) => format!("{} refers to itself", name(only)),
        ([], _) => format!("{} need each other's values", listed(members.iter().map(name))),
        _ => format!("{} depend on each other", listed(blocks)),
    };
    let mut error = Diagnostic::error(codes::TERRAFORM_CYCLE, message).with_resource(&plan.nodes[start].address);
    for (source, target) in ring.iter().zip(ring.iter().cycle().skip(1)).take(16) {
        if let Some(dependency) = plan.nodes[*source].dependencies.iter().find(|own| own.target == *target) {
            let verb = if dependency.is_explicit { "depends on" } else { "reads" };
            error = error.with_label(&dependency.span, format!("here {} {verb} {}", name(source), name(target)));
        }
    }
    error.with_note(match members {
        [_] => "Terraform says `Self-referential block`. It orders whole blocks, so one instance cannot read another of its own block.",
        _ => "Terraform says `Error: Cycle` and deploys nothing. Every reference counts, also one in a branch that is not taken.",
    })
}

/// Of those beyond [`MOST_CYCLES`].
pub fn more_cycles(plan: &Plan, cycles: &[Vec<usize>]) -> Option<Diagnostic> {
    let next = &plan.nodes[cycles.get(MOST_CYCLES)?[0]];
    let message = format!("Rehearse did not trace {}", counted(cycles.len() - MOST_CYCLES, "more cycle"));
    let warning = Diagnostic::warning(base::codes::INPUT_LIMIT, message);
    Some(warning.with_label(next.declaration.name_span(), "the next goes through this"))
}

/// The rest of a fragment's module may be in files that were not added, so for a fragment this is no error.
pub fn undeclared(plan: &Plan, reference: &Reference, module: &Module) -> Charged<Option<Diagnostic>> {
    let Reference { address, span, .. } = reference;
    let is_told = !module.is_broken && address.split_once('.').is_some_and(|(root, _)| may_be_declared(root));
    let Some(dot) = address.rfind('.').filter(|_| is_told) else { return Ok(None) };
    let (kind, name) = address.split_at(dot + 1);
    let of_kind = module.names_after(kind);
    plan.budget.spend(64 * of_kind.len().min(MOST_SEARCHED), span)?;
    let meant = closest(name, of_kind.iter().take(MOST_SEARCHED).map(String::as_str));
    let severity = match (plan.extent, meant, module.files.len()) {
        (Extent::Fragment, None, 1) if of_kind.len() <= MOST_SEARCHED => Severity::Note,
        (Extent::Fragment, ..) => Severity::Warning,
        _ => Severity::Error,
    };
    let label = match plan.extent {
        Extent::Fragment => "add the file that declares it; until then it is unknown",
        _ => "no file of this module declares it",
    };
    let fix = |meant: &str| Fix::change_to(meant, span, span.text().replace(address, &format!("{kind}{meant}")));
    let message = format!("{} is not declared in these files", quoted(address));
    let error = Diagnostic::new(severity, codes::TERRAFORM_UNDECLARED, message);
    Ok(Some(error.with_suggestion(span, meant, label).with_fixes(meant.map(fix))))
}

/// `call` names `module`, of which `output` is read.
pub fn no_such_output(output: &Name, call: &Block, module: &Module, budget: &Budget) -> Charged<Diagnostic> {
    let Name { text: name, span } = output;
    budget.spend(64 * module.declarations.len(), span)?;
    let label = match listed(module.outputs().map(quoted)) {
        outputs if outputs.is_empty() => "it declares none".to_owned(),
        outputs => format!("it has {outputs}"),
    };
    let message = format!("the module {} has no output {}", quoted(call.label(0)), quoted(name));
    let error = Diagnostic::error(codes::TERRAFORM_EXPRESSION, message);
    let meant = closest(name, module.outputs());
    Ok(error.with_suggestion(span, meant, &label).with_fixes(meant.map(|meant| Fix::change_to(meant, span, meant))))
}

pub fn missing_module(call: &Block, folder: &str, extent: Extent) -> Diagnostic {
    let severity = if extent == Extent::Everything { Severity::Error } else { Severity::Warning };
    let message =
        format!("the module {} is in {}, which is not among the files", quoted(call.label(0)), quoted(folder));
    let place = call.body.get("source").map_or(call.name_span(), |source| &source.span);
    Diagnostic::new(severity, codes::TERRAFORM_FILE_MISSING, message)
        .with_label(place, "add that folder's `.tf` files to see inside")
}

pub fn endless_module(call: &Block) -> Diagnostic {
    let message = format!("the module {} is called again from inside itself", quoted(call.label(0)));
    Diagnostic::error(codes::TERRAFORM_CYCLE, message).with_label(call.name_span(), "this leads back")
}

/// A call must give each variable that has no default, and nothing else.
pub fn check_call(plan: &Plan, call: &Block, module: &Module, diagnostics: &mut Vec<Diagnostic>) -> Charged {
    if module.is_broken || call.is_broken {
        return Ok(());
    }
    let name = quoted(call.label(0));
    let is_extra =
        |name: &str| !CALL_ARGUMENTS.contains(&name) && !module.declarations.contains_key(&format!("var.{name}"));
    // Where a fragment declares no variable at all, their file was not added.
    let shows_all = plan.extent != Extent::Fragment || module.variables().next().is_some();
    for argument in call.body.attributes.iter().filter(|argument| shows_all && is_extra(&argument.name.text)) {
        let (given, place) = (&*argument.name.text, &argument.name.span);
        plan.budget.spend(NODE + 64 * module.declarations.len().min(MOST_SEARCHED), place)?;
        let meant = closest(given, module.variables().map(|variable| variable.label(0)));
        let fix = meant.map(|meant| Fix::change_to(meant, place, place.text().replace(given, meant)));
        let message = format!("the module {name} has no variable {}", quoted(given));
        let error = Diagnostic::error(codes::TERRAFORM_VARIABLE, message).with_fixes(fix);
        diagnostics.push(error.with_suggestion(place, meant, "Terraform refuses an argument that is not declared"));
    }
    let is_missing =
        |variable: &&Block| variable.body.get("default").is_none() && call.body.get(variable.label(0)).is_none();
    let missing: Vec<&Block> = module.variables().filter(is_missing).collect();
    if let Some(first) = missing.first() {
        let names = listed(missing.iter().map(|variable| quoted(variable.label(0))));
        let message = format!("the module {name} is given no value for {names}");
        let error =
            Diagnostic::error(codes::TERRAFORM_VARIABLE, message).with_label(call.name_span(), "add the argument here");
        diagnostics.push(error.with_label(first.name_span(), "this has no `default`"));
    }
    Ok(())
}
