//! The two ways to give parameters: the legacy map of strings, and the inner object of a parameters file.

use base::diagnostic::{Diagnostic, Edit, Fix};
use base::source::Span;
use base::tree::{Content, Member, Node};
use base::value::{Kind, Value};
use base::wording::quoted;

use crate::arguments::Arguments;
use crate::codes;
use crate::convert::{self, type_name};
use crate::evaluate::Evaluator;
use crate::syntax::Dialect;

pub fn unknown(evaluator: &Evaluator, place: &Span) -> Node {
    Node { span: place.clone(), content: Content::Leaf(evaluator.unknown(place, None).into()) }
}

/// `given`, or its `parameters` if it is a whole file. `argument` is the expression that gives it as text.
pub fn inner_object(given: Node, dialect: Dialect, argument: Option<&Span>, diagnostics: &mut Vec<Diagnostic>) -> Node {
    let text_member = |key: &str| given.member(key).filter(|member| member.value.as_str().is_some());
    let header = text_member("$schema").or(text_member("contentVersion"));
    let Some((header, inner)) = header.zip(given.get("parameters")) else { return given };
    let expression = argument.filter(|argument| dialect == Dialect::Hcl2 && !argument.text().starts_with("<<"));
    let fix = expression.map(|given| {
        let inner = format!("jsonencode(jsondecode({}).parameters)", given.text());
        Fix::replace("Send only its `parameters`", given, inner)
    });
    let message = "a whole parameters file is sent where only its `parameters` object belongs";
    let mut error = Diagnostic::error(codes::PROVIDER_PARAMETERS_FILE, message);
    if let Some(argument) = argument {
        error = error.with_label(argument, "this must be of the form `{ \"name\": { \"value\": … } }`");
    }
    let error =
        error.with_label(&header.key_span, "Azure takes this for a parameter").with_azure_code("InvalidRequestContent");
    diagnostics.push(error.with_fixes(fix));
    inner.clone()
}

/// The legacy `parameters`, as the inner object that the provider makes of it.
pub fn from_string_map(evaluator: &Evaluator, map: &Value, place: &Span, diagnostics: &mut Vec<Diagnostic>) -> Node {
    let written = evaluator.state.origins.to_node(map, place);
    if !written.is_object() {
        return unknown(evaluator, place);
    }
    let entry = |member: &Member| {
        let (value, span) = (member.value.to_value(), &member.value.span);
        let text = convert::to_string(&value).unwrap_or_else(|| {
            let message =
                format!("`parameters` holds only strings, but {} is {}", quoted(&member.key), type_name(&value));
            let error = Diagnostic::error(codes::TERRAFORM_BLOCK, message);
            diagnostics.push(error.with_label(span, "use `parameters_body`, which keeps types"));
            evaluator.unknown(span, None).into()
        });
        let at = |content| Node { span: span.clone(), content };
        let value = Member::new("value".into(), span.clone(), at(Content::Leaf(text)));
        Member { value: at(Content::Object([value].into_iter().collect())), ..member.clone() }
    };
    let is_set = |member: &&Member| member.value.leaf().and_then(Value::kind) != Some(Kind::Null);
    let entries = written.members().iter().filter(is_set).map(entry).collect();
    Node { span: written.span, content: Content::Object(entries) }
}

/// Says why a value that looks right is refused.
pub fn explain_string_map(error: &mut Diagnostic, evaluator: &Evaluator, arguments: &Arguments) {
    let is_refusal = error.code == template::codes::INVALID_PARAMETER_VALUE;
    let Some((map, _)) = arguments.find("parameters").filter(|_| is_refusal) else { return };
    let cause = "The provider sends every value in `parameters` as a string. `parameters_body` keeps types.";
    error.notes.push(cause.to_owned());
    if evaluator.dialect == Dialect::Old {
        let rule =
            r#"Terraform 0.11 reads a bare `true` as `"1"` and `false` as `"0"`; in quotes they stay as they are."#;
        return error.notes.push(rule.to_owned());
    }
    let (text, end) = (&map.value.span, map.value.span.text().len());
    let edits = [
        (map.name.span.clone(), "parameters_body"),
        (text.slice(0..0), "jsonencode({ for name, value in "),
        (text.slice(end..end), " : name => { value = value } })"),
    ];
    let edits = edits.into_iter().map(|(span, text)| Edit { span, text: text.to_owned() });
    error.fixes.push(Fix::new("Send the values with their types", edits.collect()));
}
