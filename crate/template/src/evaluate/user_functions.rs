//! The functions that a template declares.

use base::diagnostic::Diagnostic;
use base::graph::Graph;
use base::source::Span;
use base::tree::{Call, Expr, Member, Node};
use base::value::{Hole, Object, Value, fold_case};
use base::wording::{counted, quoted};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Evaluator, Loops};
use crate::codes;
use crate::frame::{Frame, Place};
use crate::job::{Evaluated, Failure};
use crate::stages::Diagnostics;
use crate::structure::Template;
use crate::structure::types::Type;
use crate::symbol_reads::exprs_in;

pub struct UserFunctions(IndexMap<String, UserFunction, FxBuildHasher>);

struct UserFunction {
    name: String,
    declaration: Member,
    /// Its error is reported already, and calling it might never end.
    is_broken: bool,
}

impl UserFunctions {
    pub fn declare(template: &Template, diagnostics: &Diagnostics) -> UserFunctions {
        let mut functions = IndexMap::default();
        for group in template.root.items_of("functions") {
            let namespace = group.get("namespace").and_then(Node::as_str).unwrap_or_default();
            for member in group.members_of("members") {
                let name = format!("{namespace}.{}", member.key);
                functions
                    .insert(fold_case(&name), UserFunction { name, declaration: member.clone(), is_broken: false });
            }
        }
        let mut functions = UserFunctions(functions);
        if !functions.0.is_empty() {
            functions.check(diagnostics);
        }
        functions
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|function| function.name.as_str())
    }

    fn check(&mut self, diagnostics: &Diagnostics) {
        let mut calls = Vec::new();
        let mut broken = Vec::new();
        for (caller, function) in self.0.values().enumerate() {
            let Some(body) = function.body() else {
                broken.push((caller, "has no `output` with a `value`".to_owned()));
                continue;
            };
            for call in exprs_in(body).filter_map(Expr::as_call) {
                if call.is_resource_read() {
                    broken.push((caller, format!("calls {}, which a user function may not", quoted(&call.name))));
                }
                calls.extend(self.0.get_index_of(&fold_case(&call.name)).map(|callee| (caller, callee)));
            }
        }
        let recursive = Graph::new(self.0.len(), calls).cycles().into_iter().flatten();
        broken.extend(recursive.map(|index| (index, "calls itself, and Azure allows no recursion".to_owned())));
        for (index, complaint) in broken {
            let function = &mut self.0[index];
            function.is_broken = true;
            let message = format!("the function {} {complaint}", quoted(&function.name));
            diagnostics.malformed(message, &function.declaration.key_span, "it is declared here");
        }
    }
}

impl UserFunction {
    fn body(&self) -> Option<&Node> {
        let output = self.declaration.value.get("output")?;
        let may_be_null = output.get("nullable").or(output.get("$ref")).is_some() || output.get("type").is_none();
        if may_be_null { Some(&output.member("value")?.value) } else { output.get("value") }
    }
}

impl Evaluator<'_> {
    pub fn function_bodies(&self) -> impl Iterator<Item = &Node> {
        self.user_functions.0.values().filter_map(UserFunction::body)
    }

    /// None if there is no such function.
    #[inline(never)]
    pub(super) fn call_user_function(&self, call: &Call, place: &Span, frame: Frame) -> Option<Evaluated> {
        let arguments =
            || call.arguments.iter().map(|argument| self.expr(argument, frame)).collect::<Result<Vec<_>, _>>();
        let Some(function) = self.user_functions.0.get(&fold_case(&call.name)) else {
            let may_be_elsewhere = self.job.template.is_fragment && call.name.contains('.');
            return may_be_elsewhere.then(|| Ok(Hole::call(&call.name, &arguments()?, None).into()));
        };
        let declaration = &function.declaration.value;
        let (Some(body), Some(output), false) = (function.body(), declaration.get("output"), function.is_broken) else {
            let reason = format!("{} is not a valid function", quoted(&function.name));
            return Some(Err(Failure::AlreadyReported(reason.into())));
        };
        let error = |code, place: &Span, complaint: String| {
            Diagnostic::error(code, format!("{} {complaint}", quoted(&function.name))).with_label(place, "in this call")
        };
        let check = |value: &Value, declaration: &Node, place: &Span, what: String| -> Result<(), Failure> {
            Type::of(declaration, self.job.template).check(value, &self.job.session.budget).map_err(|mismatch| {
                let error = error(codes::TYPE_MISMATCH, place, format!("{what} {}", mismatch.complaint));
                error.with_label(&mismatch.rule, "this is the rule").into()
            })
        };
        Some(arguments().and_then(|values| {
            let declared = declaration.items_of("parameters");
            if declared.len() != values.len() {
                let complaint = format!("takes {}, but gets {}", counted(declared.len(), "argument"), values.len());
                return Err(error(codes::INVALID_ARGUMENT, place, complaint).into());
            }
            let names =
                || declared.iter().map(|parameter| parameter.get("name").and_then(Node::as_str).unwrap_or_default());
            for (index, name) in names().enumerate() {
                let what = format!("is given a value for {} that", quoted(name));
                check(&values[index], &declared[index], &call.arguments[index].span, what)?;
            }
            let own = Object::of(names().zip(values));
            let inner = Frame {
                place: Place::Validating,
                loops: None,
                lambda_variables: None,
                function_arguments: Some(&own),
                ..frame
            };
            let result = match body.leaf() {
                None => self.with_large_frames(|| self.tree(body, Loops::AreData, inner)),
                Some(_) => self.with_large_frames(|| self.leaf(body, inner)).map_err(|failure| match failure {
                    Failure::Error(error) if error.labels.len() < 8 => {
                        error.with_label(place, "called from here").into()
                    }
                    other => other,
                })?,
            };
            check(&result, output, place, "gives a value that".to_owned())?;
            Ok(Type::of(output, self.job.template).narrow(result))
        }))
    }
}
