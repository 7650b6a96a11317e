//! Whether each reference names something that is declared. Terraform checks that even where it evaluates nothing.

use std::rc::Rc;

use base::diagnostic::Diagnostic;

use super::references::{Reference, References, Usage};
use super::{Charged, DEPENDENCY, Plan, errors};
use crate::module::Declaration;
use crate::syntax::{Block, Name, Step};

impl Plan<'_> {
    pub(super) fn check_reference(&self, reference: &Reference, scope: usize) -> Charged<Option<Diagnostic>> {
        let Some(node) = self.scopes[scope].find(&reference.address).map(|node| &self.nodes[node]) else {
            return errors::undeclared(self, reference, self.scopes[scope].module);
        };
        let (Declaration::Call(call), Some(callee)) = (node.declaration, node.callee) else { return Ok(None) };
        let callee = &self.scopes[callee];
        let is_missing = |output: &&Name| {
            callee.find(&format!("output.{}", output.text)).is_none() && self.shows_all_outputs(callee.module)
        };
        let missing = output_read(reference, call).filter(is_missing);
        missing.map(|output| errors::no_such_output(output, call, callee.module, self.budget)).transpose()
    }

    /// The references that make no dependency: those of providers, checks, imports, actions and the validations of
    /// variables.
    pub(super) fn check_side_blocks(&self, scope: usize, diagnostics: &mut Vec<Diagnostic>) -> Charged {
        let module = self.scopes[scope].module;
        let providers = module.settings.iter().filter(|block| &*block.kind.text == "provider");
        let validations = module.variables().flat_map(|variable| variable.body.blocks_of("validation"));
        for block in providers.chain(&module.side_blocks).map(Rc::as_ref).chain(validations) {
            self.budget.spend(DEPENDENCY + block.span.text().len(), block.name_span())?;
            let mut references = References::default();
            match &*block.kind.text {
                // Terraform can generate the resource that `to` names.
                "import" => {
                    let values = ["id", "identity", "for_each"].into_iter().filter_map(|name| block.body.get(name));
                    values.for_each(|value| references.in_expr(value));
                }
                _ => references.in_body(&block.body),
            }
            // A check may hold one data source of its own.
            let own =
                block.body.blocks_of("data").next().map(|data| format!("data.{}.{}", data.label(0), data.label(1)));
            for reference in references.found.iter().filter(|reference| Some(&reference.address) != own.as_ref()) {
                diagnostics.extend(self.check_reference(reference, scope)?);
            }
        }
        Ok(())
    }
}

/// The output that a reference to the module `call` is sure to read.
fn output_read<'a>(reference: &'a Reference, call: &Block) -> Option<&'a Name> {
    let has = |argument: &str| call.body.get(argument).is_some();
    match reference.steps {
        _ if reference.is_guarded || reference.usage == Usage::InDependsOn || call.is_broken => None,
        [Step::Splat | Step::MemberSplat, Step::Member(output), ..] if !has("for_each") => Some(output),
        [Step::Index(_) | Step::Member(_), Step::Member(output), ..] if has("count") || has("for_each") => Some(output),
        [Step::Member(output), ..] if !has("count") && !has("for_each") => Some(output),
        _ => None,
    }
}
