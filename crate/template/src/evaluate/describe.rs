//! Puts the faults of evaluation into words, and gives them their places.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Fix};
use base::syntax::{Node, json};
use base::value::{Kind, Value};
use base::wording::{closest, quoted};

use super::{Evaluator, Failure, Frame};
use crate::codes;
use crate::expression::{self, Call, Expr, Form, SyntaxError, SyntaxErrorKind};
use crate::functions::{self, Fault};

/// The fault lies in `culprit`, whose value is `value`.
#[cold]
pub fn describe(fault: Fault, culprit: &Expr, value: Option<&Value>, frame: Frame) -> Diagnostic {
    let span = frame.node.span_within(culprit.place.clone());
    let shown =
        value.filter(|_| !matches!(culprit.form, Form::Literal(_))).map(|value| format!("this is {}", quoted(value)));
    let label = [shown, fault.advice].into_iter().flatten().reduce(|shown, advice| format!("{shown}; {advice}"));
    let spell = |meant: &str| {
        culprit.as_literal_str().filter(|_| span != frame.node.span)?;
        let is_quoted = span.text().ends_with('\'');
        let is_word = meant.chars().all(|next| next.is_alphanumeric() || next == '_');
        (is_quoted || is_word)
            .then(|| within_string(&if is_quoted { expression::literal(meant) } else { meant.to_owned() }))
    };
    Diagnostic::error(fault.code, fault.message)
        .with_slip(&span, fault.suggestion.as_deref(), label.as_deref().unwrap_or("it fails here"), spell)
        .with_fixes(fault.fix.map(|fix| *fix))
}

/// As [`describe`], for a `key` that `container`, which stands at `place`, does not have.
#[cold]
pub fn describe_access(
    fault: Fault,
    key: (&Expr, &Value),
    place: Range<usize>,
    container: &Value,
    frame: Frame,
) -> Diagnostic {
    let label = match container.kind() {
        Some(kind @ (Kind::Object | Kind::Array)) => format!("it is read from this, {kind}"),
        _ => format!("this is {}", quoted(container)),
    };
    describe(fault, key.0, Some(key.1), frame).with_label(&frame.node.span_within(place), label)
}

/// The leaf at `node` is `value`, but `what` must be of this kind.
#[cold]
pub fn describe_kind(node: &Node, value: &Value, kind: Kind, what: &str) -> Diagnostic {
    let actual = value.kind().unwrap_or(Kind::Null);
    let written = node.as_str().filter(|_| node.is_written_string());
    let fix = match (written, kind, actual) {
        (Some(text), Kind::Int, _) if text.parse::<u8>().is_ok() => {
            Some(Fix::replace("Remove the quotes", &node.span, text))
        }
        (Some(text @ ("true" | "false")), Kind::Bool, _) => Some(Fix::replace("Remove the quotes", &node.span, text)),
        (Some(text), Kind::String, Kind::Int) | (Some(text), Kind::Int, Kind::String)
            if expression::is_expression(text) =>
        {
            let function = if kind == Kind::Int { "int" } else { "string" };
            let converted = json::spell(&format!("[{function}({})]", &text[1..text.len() - 1]));
            let can_convert = value.as_str().is_none_or(|text| text.parse::<u8>().is_ok());
            can_convert.then(|| Fix::replace(format!("Convert it with `{function}()`"), &node.span, converted))
        }
        _ => None,
    };
    Diagnostic::error(codes::TYPE_MISMATCH, format!("{what} must be {kind}, but is {actual}"))
        .with_label(&node.opening(), format!("this is {}", quoted(value)))
        .with_fixes(fix)
}

/// A part of an expression as it is written inside a JSON string.
pub fn within_string(part: &str) -> String {
    let spelled = json::spell(part);
    spelled[1..spelled.len() - 1].to_owned()
}

impl Evaluator<'_> {
    #[cold]
    pub(super) fn unknown_function(&self, call: &Call, place: &Range<usize>, frame: Frame) -> Failure {
        let name = frame.node.span_within(place.start..place.start + call.name.len());
        let known = functions::all().map(|function| function.name).chain(self.user_functions.names());
        let meant = if self.faults.is_full() { None } else { closest(&call.name, known) };
        let takes_these = |meant: &str| {
            functions::find(meant)
                .is_none_or(|own| (own.least_arguments..=own.most_arguments).contains(&call.arguments.len()))
        };
        let spell = |meant: &str| (name.text() == &*call.name && takes_these(meant)).then(|| within_string(meant));
        Diagnostic::error(codes::UNKNOWN_FUNCTION, format!("there is no function {}", quoted(&call.name)))
            .with_slip(&name, meant, "this is neither built in nor declared", spell)
            .into()
    }

    #[cold]
    pub(super) fn syntax_failure(&self, node: &Node, error: &SyntaxError) -> Failure {
        let (place, written) = (node.span_within(error.place.clone()), node.span.text());
        // Such a string differs from its source too, but Azure reads it for the first time.
        let is_made_by_terraform = !written.starts_with("\"[[")
            && (written.contains("${") || written.contains("%{") || !written.starts_with(['"', '{', '[']));
        match error.kind {
            SyntaxErrorKind::TooDeep => self.session.budget.refuse(error.message.clone(), &place).into(),
            SyntaxErrorKind::TooLong => Diagnostic::error(codes::TEMPLATE_LIMIT, &error.message)
                .with_label(&place, "split this across variables")
                .into(),
            SyntaxErrorKind::Malformed
                if node.is_written_string() || node.as_str() == Some(written) || is_made_by_terraform =>
            {
                Diagnostic::error(
                    codes::EXPRESSION_SYNTAX,
                    format!("this expression cannot be read: {}", error.message),
                )
                .with_label(&place, "reading stops here")
                .into()
            }
            SyntaxErrorKind::Malformed => {
                let message = format!("{} is read as an expression once more, and is none", quoted(node.to_value()));
                let escape = node
                    .span
                    .text()
                    .starts_with("\"[[")
                    .then(|| Fix::replace("Add one more `[`", &node.span.slice(1..2), "[["));
                Diagnostic::error(codes::EXPRESSION_SYNTAX, message)
                    .with_label(&place, "reading stops here")
                    .with_note("Azure evaluates the input of a `copy` loop twice, and so an outer-scope nested template. A literal `[` needs one more `[` for each pass.")
                    .with_fixes(escape)
                    .into()
            }
        }
    }
}
