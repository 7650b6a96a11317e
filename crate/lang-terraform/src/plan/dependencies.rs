//! What each node depends on.

use base::diagnostic::Diagnostic;
use base::source::Span;

use super::references::{Reference, References, Usage};
use super::{Charged, DEPENDENCY, Plan};
use crate::model::Dependency;
use crate::module::Declaration;

impl Plan<'_> {
    pub(super) fn dependencies_of(&self, index: usize, diagnostics: &mut Vec<Diagnostic>) -> Charged<Vec<Dependency>> {
        let node = &self.nodes[index];
        let (mut references, mut scope) = (References::default(), node.scope);
        let call = self.scopes[scope].call;
        match node.declaration {
            Declaration::Local(local) => references.in_expr(&local.value),
            // A module's variable is its caller's argument.
            Declaration::Variable(variable) => {
                if let Some((caller, block)) = call {
                    block.body.get(variable.label(0)).into_iter().for_each(|argument| references.in_expr(argument));
                    scope = self.nodes[caller].scope;
                }
            }
            Declaration::Call(block) if node.callee.is_some() => {
                for name in ["count", "for_each", "depends_on"] {
                    block.body.get(name).into_iter().for_each(|argument| references.in_argument(name, argument));
                }
                block.enabled().into_iter().for_each(|condition| references.in_expr(condition));
            }
            Declaration::Call(block) | Declaration::Output(block) | Declaration::Resource(block) => {
                references.in_body(&block.body)
            }
        }
        let dependency = |target: usize, span: &Span, is_explicit| Dependency {
            target,
            span: span.clone(),
            is_explicit,
            is_doubtful: false,
            through: None,
        };
        let mut dependencies = Vec::from_iter(call.map(|(caller, block)| dependency(caller, block.name_span(), false)));
        for reference in &references.found {
            let targets = self.targets(reference, scope);
            self.budget.spend(DEPENDENCY * (1 + targets.len()), &reference.span)?;
            diagnostics.extend(self.check_reference(reference, scope)?);
            let counts = |&target: &usize| target != index || reference.usage != Usage::AfterCreation;
            let is_explicit = reference.usage == Usage::InDependsOn;
            let counted = targets.into_iter().filter(counts);
            dependencies.extend(counted.map(|target| dependency(target, &reference.span, is_explicit)));
        }
        Ok(dependencies)
    }

    pub(super) fn doubt_rings_through_opaque_modules(&mut self) {
        for ring in self.graph().cycles() {
            for &member in &ring {
                let node = &mut self.nodes[member];
                if matches!(node.declaration, Declaration::Call(_)) && node.callee.is_none() {
                    let closes = |dependency: &&mut Dependency| {
                        !dependency.is_explicit && ring.binary_search(&dependency.target).is_ok()
                    };
                    node.dependencies.iter_mut().filter(closes).for_each(|dependency| dependency.is_doubtful = true);
                }
            }
        }
    }

    /// A module's output depends only on what it reads, but `depends_on` takes in all that is in the module.
    fn targets(&self, reference: &Reference, scope: usize) -> Vec<usize> {
        let mut targets = Vec::from_iter(self.scopes[scope].find(&reference.address));
        let Some(callee) = targets.first().and_then(|&call| Some(&self.scopes[self.nodes[call].callee?])) else {
            return targets;
        };
        if reference.usage == Usage::InDependsOn {
            let mut next = 0;
            while let Some(&target) = targets.get(next) {
                targets.extend(self.nodes[target].callee.into_iter().flat_map(|inner| self.scopes[inner].nodes()));
                next += 1;
            }
        } else if let Some(output) = reference.member().and_then(|name| callee.find(&format!("output.{name}"))) {
            targets.push(output);
        } else {
            let is_output = |&inner: &usize| matches!(self.nodes[inner].declaration, Declaration::Output(_));
            targets.extend(callee.nodes().filter(is_output));
        }
        targets
    }
}
