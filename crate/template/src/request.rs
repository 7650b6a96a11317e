//! What is sent to Azure beside a template.

use base::source::Span;
use base::tree::Node;
use base::value::{Hole, SharedStr, Text, Value};

use crate::scope::Scope;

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
