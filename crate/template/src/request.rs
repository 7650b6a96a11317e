//! What is sent to Azure beside a template.

use base::source::Span;
use base::tree::Node;
use base::value::{Hole, SharedStr, Text, Value};
use base::workspace::Level;

use crate::context::Context;
use crate::scope::Scope;

#[derive(Default)]
pub struct Request {
    pub name: Text,
    pub scope: Scope,
    pub location: Option<Value>,
    /// None if unknown.
    pub api_version: Option<String>,
    /// Where a nested deployment's api-version is written. The top one's comes from the options.
    pub api_version_node: Option<Node>,
    pub parameters: Vec<Supplied>,
    /// Whether a parameter without a value here has none, rather than one that we do not know.
    pub has_all_parameters: bool,
    /// Whether values that we cannot see may replace the defaults.
    pub has_hidden_parameters: bool,
    pub template_link: Option<Value>,
    /// The templates that hold or link this one, outermost first.
    pub callers: Vec<Caller>,
    /// Whether the parent has evaluated this template once already, so that its text is the parent's.
    pub is_pre_evaluated: bool,
    /// Whether the values were worked out from the assumed resource group or subscription.
    pub rests_on_assumption: bool,
}

impl Request {
    /// One that no template holds, with no parameters yet.
    pub(crate) fn top(name: Text, scope: Scope, context: &Context) -> Request {
        let location = (scope.level() != Level::Group).then(|| context.location.as_str().into());
        Request { name, scope, location, ..Request::default() }
    }
}

#[derive(Clone)]
pub struct Caller {
    pub template: Span,
    /// Equal for equal parameter values.
    pub inputs: Hole,
}

/// A value for a parameter. It has no place if it came from the options.
#[derive(Clone)]
pub struct Supplied {
    pub name: SharedStr,
    pub value: Value,
    pub name_span: Option<Span>,
    pub node: Option<Node>,
}

impl Supplied {
    pub(crate) fn unwritten(name: SharedStr, value: Value) -> Supplied {
        Supplied { name, value, name_span: None, node: None }
    }

    /// Where its value stands, or else the parameter's declaration.
    pub(crate) fn place(&self, declaration: &Node) -> Span {
        self.node.as_ref().map_or_else(|| declaration.opening(), |node| node.span.clone())
    }
}
