//! What is sent to Azure beside a template.

use super::codes;
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Fix};
use crate::source::Span;
use crate::syntax::Node;
use crate::value::{Hole, Kind, SharedStr, Text, Value};
use crate::wording::quoted;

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

/// A value for a parameter. It has no spans if it came from the options.
#[derive(Clone)]
pub struct Supplied {
    pub name: SharedStr,
    pub value: Value,
    pub name_span: Option<Span>,
    pub value_span: Option<Span>,
}

/// Reads `{ "name": { "value": … } }`, as evaluated from `written`.
pub fn read_parameters(entries: &Value, written: &Node, mut report: impl FnMut(Diagnostic)) -> Vec<Supplied> {
    let Value::Object(entries) = entries else { return Vec::new() };
    let read = |(index, (name, entry)): (usize, (&SharedStr, &Value))| {
        let member = written.members().get(index).filter(|member| member.key == *name);
        let (name_span, node) = member.map_or((&written.span, written), |member| (&member.key_span, &member.value));
        let value = match entry {
            Value::Object(object) if object.rest().is_none() => match (object.get("value"), object.get("reference")) {
                (_, Some(secret @ Value::Object(_))) => {
                    Hole::derived(&format!("secret({name})"), std::slice::from_ref(secret), None).into()
                }
                (None, _) if object.get("expression").is_some() => Hole::new(name, None, ()).into(),
                (value, _) => value.cloned().unwrap_or(Value::Null),
            },
            Value::Null | Value::Failed(_) => entry.clone(),
            _ if entry.may_be(Kind::Object) => Hole::member(entry, &"value".into()).into(),
            _ => {
                let wrap = member.map(|_| {
                    Fix::replace("Wrap it in `value`", &node.span, format!("{{ \"value\": {} }}", node.span.text()))
                });
                let message = format!("the value of {} must be written `{{ \"value\": … }}`", quoted(name));
                let fault = Diagnostic::error(codes::PARAMETER_FILE_STRUCTURE, message)
                    .with_label(&node.span, "this is a bare value");
                report(fault.with_fixes(wrap));
                entry.clone()
            }
        };
        if entry.get("type").is_some() {
            let message = format!("a supplied value has no `type`, but that of {} does", quoted(name));
            let fault = Diagnostic::error(codes::PARAMETER_FILE_STRUCTURE, message)
                .with_azure_code("InvalidDeploymentParameterType");
            report(fault.with_label(&node.get("type").unwrap_or(node).span, "only the template declares types"));
        }
        let value_span = node.get("value").unwrap_or(node).span.clone();
        Supplied { name: name.clone(), value, name_span: Some(name_span.clone()), value_span: Some(value_span) }
    };
    entries.iter().enumerate().map(read).collect()
}
