//! Puts the errors of evaluation into words.

use base::change::Draft;
use base::diagnostic::{Diagnostic, Fix};
use base::source::Span;
use base::tree::{Call, Expr, Node, SyntaxError, SyntaxErrorKind};
use base::value::{Kind, Value};
use base::wording::{closest, quoted};

use super::Evaluator;
use crate::codes;
use crate::frame::Frame;
use crate::functions::{self, CallError};
use crate::job::{Failure, Job};

/// For a key that its container does not have.
#[cold]
pub fn missing_member(error: CallError, key: (&Expr, &Value), (place, container): (&Span, &Value)) -> Diagnostic {
    let label = match container.kind() {
        Some(Kind::Object) => "it is read from this object".to_owned(),
        Some(Kind::Array) => "it is read from this array".to_owned(),
        _ => format!("this is {}", quoted(container)),
    };
    error.in_argument(key.0, Some(key.1)).with_label(place, label)
}

/// The leaf at `node` is `value`, but `what` must be of this kind.
#[cold]
pub fn describe_kind(node: &Node, value: &Value, kind: Kind, what: &str) -> Diagnostic {
    let actual = value.kind().unwrap_or(Kind::Null);
    let unquoted = node.as_str().and_then(|text| match kind {
        Kind::Int => Some(Value::from(i64::from(text.parse::<u8>().ok()?))),
        Kind::Bool => Some(Value::from(text.parse::<bool>().ok()?)),
        _ => None,
    });
    let conversion = match (actual, kind) {
        (Kind::Int, Kind::String) => Some("string"),
        (Kind::String, Kind::Int) if value.as_str().is_none_or(|text| text.parse::<u8>().is_ok()) => Some("int"),
        _ => None,
    };
    let fix = match (unquoted, conversion.filter(|_| node.is_expression())) {
        (Some(bare), _) => Fix::overwriting("Remove the quotes", node, bare),
        (_, Some(function)) => {
            let converted = Draft::call(function, [Draft::copy(node)]);
            Some(Fix::writing(format!("Convert it with `{function}()`"), &node.span, converted))
        }
        _ => None,
    };
    Diagnostic::error(codes::TYPE_MISMATCH, format!("{what} must be {kind}, but is {actual}"))
        .with_label(&node.opening(), format!("this is {}", quoted(value)))
        .with_fixes(fix)
}

#[cold]
pub fn unknown_function(evaluator: &Evaluator, call: &Call, place: &Span, frame: Frame) -> Failure {
    let name = if *place == frame.node.span { place.clone() } else { place.slice(0..call.name.len()) };
    let known = functions::all().map(|function| function.name).chain(evaluator.user_functions.names());
    let meant = if evaluator.job.diagnostics.is_full() { None } else { closest(&call.name, known) };
    let takes_these = |meant: &&str| {
        functions::named(meant)
            .is_none_or(|own| (own.least_arguments..=own.most_arguments).contains(&call.arguments.len()))
    };
    Diagnostic::error(codes::UNKNOWN_FUNCTION, format!("there is no function {}", quoted(&call.name)))
        .with_suggestion(&name, meant, "this is neither built in nor declared")
        .with_fixes(meant.filter(takes_these).map(|meant| Fix::rename(&name, &call.name, meant)))
        .into()
}

#[cold]
pub fn syntax_failure(job: &Job, node: &Node, SyntaxError { span, message, kind }: &SyntaxError) -> Failure {
    let unreadable =
        |message| Diagnostic::error(codes::EXPRESSION_SYNTAX, message).with_label(span, "reading stops here");
    match *kind {
        SyntaxErrorKind::TooDeep => job.session.budget.refuse(message.clone(), span).into(),
        SyntaxErrorKind::TooLong => {
            Diagnostic::error(codes::TEMPLATE_LIMIT, message).with_label(span, "split this across variables").into()
        }
        SyntaxErrorKind::Malformed => unreadable(format!("this expression cannot be read: {message}")).into(),
        SyntaxErrorKind::Reread { was_escaped } => {
            let escape = |text: &str| Fix {
                title: "Add one more `[`".to_owned(),
                ..Fix::rename(span, &format!("[{text}"), &format!("[[{text}"))
            };
            unreadable(format!("{} is read as an expression once more, and is none", quoted(node.to_value())))
                .with_note("Azure evaluates the input of a `copy` loop twice, and so an outer-scope nested template. A literal `[` needs one more `[` for each pass.")
                .with_fixes(node.as_str().filter(|_| was_escaped).map(escape))
                .into()
        }
    }
}
