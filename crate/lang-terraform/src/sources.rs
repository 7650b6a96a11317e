//! Which folder each `module` block calls. Terraform settles that before it evaluates anything else.

use base::diagnostic::Diagnostic;
use base::path::join;
use base::wording::quoted;
use base::workspace::Options;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::codes;
use crate::module::{Declaration, Module};
use crate::plan::address_of;
use crate::syntax::{Block, Expr, Form, ParsedFile, Part};

/// Locals may double one another's text, or read each other in a circle.
const MOST_STEPS: usize = 64;
const LONGEST_PATH: usize = 4096;

/// Fills in each module's `local_sources`.
pub fn resolve<'a>(
    modules: &mut IndexMap<String, Module>,
    value_files: impl Iterator<Item = &'a ParsedFile>,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let is_computed = |call: &Block| call.body.get("source").is_some_and(|source| source.as_plain_text().is_none());
    let mut given = FxHashSet::default();
    if modules.values().flat_map(Module::calls).any(is_computed) {
        let files: Vec<_> = value_files.map(|file| &file.parsed().body).collect();
        let bodies = modules.values().flat_map(Module::calls).map(|call| &call.body).chain(files);
        given.extend(bodies.flat_map(|body| &body.attributes).map(|argument| argument.name.text.to_string()));
        given.extend(options.parameters.iter().flatten().map(|(name, _)| name.clone()));
    }
    for module in modules.values_mut() {
        let mut found = FxHashMap::default();
        for (call, source) in module.calls().filter_map(|call| Some((call, call.body.get("source")?))) {
            match (Constants { module, given: &given, steps: 0 }).text(source) {
                Some(path) if path.starts_with('.') => {
                    drop(found.insert(call.label(0).to_owned(), join(&module.folder, &path)))
                }
                Some(_) => {}
                None => diagnostics.push(unknown_source(call, source)),
            }
        }
        module.local_sources = found;
    }
}

/// Works out text from literals, locals, and the defaults of variables that nothing sets.
struct Constants<'a> {
    module: &'a Module,
    given: &'a FxHashSet<String>,
    steps: usize,
}

impl Constants<'_> {
    fn text(&mut self, expr: &Expr) -> Option<String> {
        self.steps += 1;
        let text = match &expr.form {
            _ if self.steps > MOST_STEPS || expr.span.text().len() > LONGEST_PATH => None,
            Form::Template(parts) => parts.iter().map(|part| self.part(part)).collect(),
            Form::Traversal(base, steps) if steps.len() == 1 => {
                let Form::Variable(root) = &base.form else { return None };
                match self.module.declarations.get(&address_of(root, steps)?.0)? {
                    Declaration::Local(local) => self.text(&local.value),
                    Declaration::Variable(block)
                        if !self.given.contains(block.label(0)) && block.body.get("sensitive").is_none() =>
                    {
                        self.text(block.body.get("default")?)
                    }
                    _ => None,
                }
            }
            _ => expr.as_plain_text(),
        };
        text.filter(|_| self.steps <= MOST_STEPS)
    }

    fn part(&mut self, part: &Part) -> Option<String> {
        match part {
            Part::Text(written) => Some(written.text.to_string()),
            Part::Interpolation(_, expr) => self.text(expr),
            _ => None,
        }
    }
}

fn unknown_source(call: &Block, source: &Expr) -> Diagnostic {
    let message = format!("Rehearse does not work out the source of the module {}", quoted(call.label(0)));
    Diagnostic::note(codes::TERRAFORM_FILE_MISSING, message)
        .with_label(&source.span, "it is taken for a remote module, whose outputs are unknown")
}
