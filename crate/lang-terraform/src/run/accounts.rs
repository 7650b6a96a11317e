//! A deployment's work goes to the shared budget and not to the run's budget, as all but its result is freed again.

use std::rc::Rc;

use base::budget::Budget;
use base::codes;
use base::diagnostic::Diagnostic;
use base::tree::{Content, Node};
use base::value::Value;
use template::model::Deployment;

use super::{Purpose, Run, Setting};
use crate::deployment::{Sent, forget_contents};
use crate::shared_budget::{DIAGNOSTIC, deployment_size, is_hopeless};
use crate::syntax::Block;

impl Run<'_> {
    /// Before the arguments of one instance of `block` are evaluated. It gives the budget as it stands.
    pub(super) fn open_account(&self, block: &Block) -> Budget {
        let state = &self.evaluator.state;
        if let Some(excess) = self.shared_budget.excess(self.evaluator.secure_texts) {
            let message =
                format!("together the deployments take {excess}, so this one and all that follows are not checked");
            state.budget.refuse(message, block.name_span());
        }
        if let Some(watch) = self.evaluator.watch {
            // It holds on to what would else be freed, so it must see the work of all deployments to know when to stop.
            let so_far = Budget::default();
            so_far.rewind_to(self.shared_budget.work());
            watch.wants(block.name_span(), &so_far);
        }
        state.origins.begin_passing();
        state.budget.successor()
    }

    /// `sent` is None if the instance turned out to deploy no template.
    pub(super) fn close_account(&self, opening: &Budget, sent: Option<&Sent>) {
        let state = &self.evaluator.state;
        state.origins.end_passing(sent.is_none());
        let Some(sent) = sent.filter(|_| state.budget.refusal().is_none()) else { return };
        self.shared_budget.spend(sent.work + (state.budget.spent() - opening.spent()));
        state.budget.take_over(opening);
        // What is told of the arguments stays until the run ends.
        let _ = state.budget.spend(DIAGNOSTIC.saturating_mul(state.advice.borrow().len()), &sent.deployment.span);
    }

    /// Ends a loop that cannot be finished at once, rather than when the shared budget is gone.
    pub(super) fn give_up_if_hopeless(&self, block: &Block, work_before: usize, done: usize, count: usize) {
        if is_hopeless(self.shared_budget.work() - work_before, done, count) {
            let message =
                format!("these {count} deployments are more than Rehearse can check, so it stopped after {done}");
            self.evaluator.state.budget.refuse(message, block.name_span());
        }
    }

    pub(super) fn keep(&self, sent: &mut Sent) {
        let (shared_budget, told) = (self.shared_budget, DIAGNOSTIC.saturating_mul(sent.diagnostics.len()));
        match self.purpose {
            Purpose::Shown => {
                if !shared_budget.has_room_for_values() && !has_fabric(&sent.deployment) {
                    forget_values(&mut sent.deployment);
                    sent.template_size = 0;
                    sent.diagnostics.push(values_left_out(self.setting));
                }
                shared_budget.keep(deployment_size(&sent.deployment));
                shared_budget.keep(sent.template_size.saturating_add(told));
            }
            Purpose::Trial => {
                forget_contents(&mut sent.deployment);
                sent.diagnostics.retain(|error| error.is_error());
                let _ =
                    self.evaluator.spend(DIAGNOSTIC.saturating_mul(1 + sent.diagnostics.len()), &sent.deployment.span);
            }
        }
    }
}

/// The placement of services reads such a deployment's bodies later.
fn has_fabric(deployment: &Deployment) -> bool {
    deployment.resources.iter().any(|resource| {
        resource.resource_type.to_ascii_lowercase().starts_with("microsoft.servicefabric/")
            || resource.nested.as_ref().is_some_and(has_fabric)
    })
}

/// And the template's tree. The graph stays, and each resource keeps the place of its name.
fn forget_values(deployment: &mut Deployment) {
    // Masking looks for secrets in the values.
    let forget = |values: &mut Value| {
        if !values.has_secret() {
            *values = Value::object([]);
        }
    };
    if let Some(template) = deployment.template.as_mut().and_then(Rc::get_mut) {
        template.root.content = Content::Leaf(Value::Null);
        template.supplied = Vec::new();
        [&mut template.parameters, &mut template.variables].into_iter().for_each(forget);
    }
    [&mut deployment.parameters, &mut deployment.variables, &mut deployment.outputs].into_iter().for_each(forget);
    for resource in deployment.resources.iter_mut().chain(&mut deployment.empty_loops) {
        let name = resource.node.member("name").cloned();
        resource.node = Node { span: resource.node.span.clone(), content: Content::Object(name.into_iter().collect()) };
        resource.body = Vec::new();
        resource.nested.iter_mut().for_each(forget_values);
    }
}

fn values_left_out(setting: &Setting) -> Diagnostic {
    let root = setting.plan.scopes[0].module;
    Diagnostic::note(codes::INPUT_LIMIT, "the values in some deployments are checked, but not shown")
        .with_label(&root.files[0].slice(0..1), "there are too many to keep")
}
