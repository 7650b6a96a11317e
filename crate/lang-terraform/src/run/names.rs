//! What references mean inside one instance of a module.

use base::value::{Hole, Kind, Value};

use super::Run;
use super::repetition::Member;
use crate::convert;
use crate::evaluate::{Binding, Names, Scope};
use crate::functions::working_folder;
use crate::plan::{address_of, may_be_declared};
use crate::syntax::Step;

struct Inside<'a> {
    run: &'a Run<'a>,
    instance: usize,
}

impl Run<'_> {
    /// Evaluates something that is written in a module's `instance`, for one `member` of its block.
    pub(super) fn within<T>(&self, instance: usize, member: &Member, evaluate: &dyn Fn(Scope) -> T) -> T {
        let binding = member.binding.as_ref().map(|(name, value)| Binding { name, value, outer: None });
        evaluate(Scope { names: Some(&Inside { run: self, instance }), bindings: binding.as_ref() })
    }

    /// The outputs that a local module has given so far. They are gathered anew only after one more has come.
    fn outputs(&self, caller: usize, node: usize, address: &str) -> Option<Value> {
        let (repetition, callees) = self.callees.get(&(caller, node))?;
        let plan = self.setting.plan;
        let scope = &plan.scopes[plan.nodes[node].callee?];
        let work = (16 * callees.len()).saturating_mul(scope.nodes().len());
        self.evaluator.spend(work, plan.nodes[node].declaration.name_span()).ok()?;
        let shows_all = plan.shows_all_outputs(scope.module);
        let outputs = |callee: usize| {
            let (values, prefix) = (self.values.borrow(), &self.instances[callee].prefix);
            let output = |inner: usize| {
                let name = scope.address(inner).strip_prefix("output.")?;
                let pending = || Hole::new(&format!("{prefix}{name}"), None, ()).into();
                Some((name.into(), values.get(&(callee, inner)).cloned().unwrap_or_else(pending)))
            };
            let outputs: Vec<_> = scope.nodes().filter_map(output).collect();
            let rest = (!shows_all).then(|| Hole::new(prefix.trim_end_matches('.'), None, ()).into());
            (&self.instances[callee].member, convert::object(outputs).with_rest(rest).into())
        };
        let value = repetition.gather(callees.clone().map(outputs), address);
        self.values.borrow_mut().insert((caller, node), value.clone());
        Some(value)
    }
}

/// The way from the folder `from` to the folder `to`.
fn relative_path(from: &str, to: &str) -> String {
    let [from, to] =
        [from, to].map(|folder| folder.split('/').filter(|segment| !segment.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(left, right)| left == right).count();
    let path = [&vec![".."; from.len() - shared][..], &to[shared..]].concat().join("/");
    if path.is_empty() { ".".to_owned() } else { path }
}

impl Names for Inside<'_> {
    fn resolve(&self, root: &str, steps: &[Step]) -> Option<(Value, usize)> {
        let (run, own) = (self.run, &self.run.instances[self.instance]);
        let scope = &run.setting.plan.scopes[own.scope];
        match root {
            "path" => {
                let module = relative_path(run.evaluator.folder, &scope.module.folder);
                let paths = [("cwd", working_folder("")), ("module", module.into()), ("root", ".".into())];
                return Some((Value::object(paths), 0));
            }
            "symbols" => return Some((Hole::new(root, None, ()).into(), 0)),
            "terraform" | "tofu" => {
                let workspace = Value::from(Hole::new("terraform.workspace", Some(Kind::String), ()));
                let known = convert::object(vec![("workspace".into(), workspace)]);
                return Some((known.with_rest(Some(Hole::new(root, None, ()).into())).into(), 0));
            }
            _ => {}
        }
        let (address, taken) = address_of(root, steps)?;
        let full_address = || format!("{}{address}", own.prefix);
        let value = match scope.find(&address) {
            Some(node) => {
                let known = run.values.borrow().get(&(self.instance, node)).cloned();
                known.or_else(|| run.outputs(self.instance, node, &full_address()))
            }
            None if !may_be_declared(root) => return None,
            None if own.caller.is_some() => None,
            None => address.strip_prefix("var.").and_then(|name| run.undeclared_variable(name)),
        };
        Some((value.unwrap_or_else(|| Hole::new(&full_address(), None, ()).into()), taken))
    }
}
