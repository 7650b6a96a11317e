//! Terraform's functions, a file for each family. One that is not here gives an unknown, with a note.

mod arguments;
mod assumptions;
mod conversions;
mod encoding;
mod files;
mod format;
mod lists;
mod maps;
mod networks;
mod numbers;
mod patterns;
mod strings;

use base::diagnostic::{Diagnostic, Fix};
use base::source::Span;
use base::value::{Hole, Kind, Value, total_weight};
use base::wording::{closest, counted, quoted};

use self::arguments::{Arguments, CallResult, Stop};
use crate::codes;
use crate::evaluate::{EvalResult, Evaluator, Scope, failure, mismatch};
use crate::syntax::{Call, Dialect};
pub use files::{read_file, working_folder};

struct Function {
    name: &'static str,
    /// The fewest and the most arguments.
    arity: (u8, u8),
    /// The type of its result, for when that is unknown.
    gives: Option<Kind>,
    body: fn(&Arguments) -> CallResult,
    /// It takes parts of a list or a map, or its size, and so is not charged for all of it. Each instance of a block
    /// may then look itself up in the collection that it comes from. `file` picks a text that all its readers share.
    only_picks: bool,
    /// A null for its first argument is its result.
    passes_null: bool,
    secrets: Secrets,
}

/// What becomes of the secrets in a function's arguments.
#[derive(Clone, Copy, PartialEq)]
enum Secrets {
    /// They make all of its result secure.
    Spread,
    /// It only moves, picks or counts the members of collections, so a secure member makes no other one secure.
    StayInMembers,
    /// It keeps the places of the text that it is given, and with them which stretches are secure.
    StayInPlace,
    /// It marks the secure parts of its result itself, so that one secret does not hide a whole template.
    AreMarked,
}

impl Secrets {
    fn pass_on(self, result: Value, arguments: &[Value], evaluator: &Evaluator, span: &Span) -> Value {
        let has_places =
            || !evaluator.secure_texts.covers(&arguments[0]) && evaluator.state.origins.of(&result).is_some();
        match self {
            _ if !arguments.iter().any(Value::has_secret) => result,
            Secrets::AreMarked => result,
            Secrets::StayInPlace if has_places() => evaluator.securing(span).in_part(&result),
            _ => evaluator.securing(span).result(result, arguments, self == Secrets::StayInMembers),
        }
    }
}

const fn function(
    name: &'static str,
    arity: (u8, u8),
    gives: Option<Kind>,
    body: fn(&Arguments) -> CallResult,
) -> Function {
    Function { name, arity, gives, body, only_picks: false, passes_null: false, secrets: Secrets::Spread }
}

impl Function {
    const fn picking(self) -> Function {
        Function { only_picks: true, ..self }
    }

    const fn passing_null(self) -> Function {
        Function { passes_null: true, ..self }
    }

    const fn keeping_members(self) -> Function {
        Function { secrets: Secrets::StayInMembers, ..self }
    }

    const fn keeping_places(self) -> Function {
        Function { secrets: Secrets::StayInPlace, ..self }
    }

    const fn marking_secrets(self) -> Function {
        Function { secrets: Secrets::AreMarked, ..self }
    }

    fn check_arity(&self, given: usize, place: &Span) -> EvalResult<()> {
        let (fewest, most) = self.arity;
        let expected = match most {
            _ if given >= fewest.into() && (most == MANY || given <= most.into()) => return Ok(()),
            MANY => format!("at least {}", counted(fewest.into(), "argument")),
            _ if most == fewest => counted(most.into(), "argument"),
            _ => format!("{fewest} to {most} arguments"),
        };
        Err(failure(format!("`{}` takes {expected}", self.name), place, format!("it is given {given}")))
    }
}

const MANY: u8 = u8::MAX;
const ANY: Option<Kind> = None;
const BOOL: Option<Kind> = Some(Kind::Bool);
const NUMBER: Option<Kind> = Some(Kind::Int);
const STRING: Option<Kind> = Some(Kind::String);
const LIST: Option<Kind> = Some(Kind::Array);
const MAP: Option<Kind> = Some(Kind::Object);

const FAMILIES: [&[Function]; 11] = [
    strings::FUNCTIONS,
    format::FUNCTIONS,
    lists::FUNCTIONS,
    maps::FUNCTIONS,
    conversions::FUNCTIONS,
    assumptions::FUNCTIONS,
    encoding::FUNCTIONS,
    files::FUNCTIONS,
    numbers::FUNCTIONS,
    patterns::FUNCTIONS,
    networks::FUNCTIONS,
];

/// Each call gives another string, at apply.
const IMPURE: [&str; 4] = ["timestamp", "plantimestamp", "uuid", "bcrypt"];

/// Real functions that give strings and that Rehearse does not compute. They are listed so as not to be taken for
/// typos.
const NOT_COMPUTED: &str = "base64gzip base64gunzip base64sha256 base64sha512 filebase64sha256 filebase64sha512 filemd5 \
    filesha1 filesha256 filesha512 formatdate md5 rsadecrypt sha1 sha256 sha512 textdecodebase64 textencodebase64 \
    timeadd urldecode yamlencode";

fn all() -> impl Iterator<Item = &'static Function> {
    FAMILIES.into_iter().flatten()
}

pub fn call(evaluator: &Evaluator, call: &Call, span: &Span, scope: Scope) -> EvalResult {
    let name = call.name.text.trim_start_matches("core::");
    if matches!(name, "try" | "can") {
        return attempt(evaluator, call, name == "can", span, scope);
    }
    if name == "convert" {
        return conversions::to_type(evaluator, call, span, scope);
    }
    let mut values =
        call.arguments.iter().map(|argument| evaluator.evaluate(argument, scope)).collect::<Result<Vec<_>, _>>()?;
    let function = all().find(|function| function.name == name);
    let only_picks = function.is_some_and(|function| function.only_picks) && !call.is_spread;
    let is_read = |value: &&Value| !only_picks || !matches!(value, Value::Array(_) | Value::Object(_));
    evaluator.spend(total_weight(values.iter().filter(is_read)), span)?;
    let Some(function) = function else {
        return Ok(not_computed(evaluator, call, &values, span));
    };
    if let Some((last, written)) = values.last().cloned().zip(call.arguments.last()).filter(|_| call.is_spread) {
        match &last {
            Value::Array(items) => drop(values.splice(values.len() - 1.., items.iter().cloned())),
            Value::Unknown(_) => return Ok(Hole::call(name, &values, function.gives).into()),
            _ => return Err(mismatch("what `...` spreads", "a list", &last, &written.span)),
        }
    }
    function.check_arity(values.len(), &call.name.span)?;
    if function.passes_null && matches!(values[0], Value::Null) {
        return Ok(Value::Null);
    }
    // A hole is made from all that its arguments hold.
    let unknown = |kind: Option<Kind>| {
        evaluator.spend(if only_picks { total_weight(&values) } else { 0 }, span)?;
        Ok(Hole::call(name, &values, kind).into())
    };
    match (function.body)(&Arguments { evaluator, call, span, values: &values }) {
        Ok(value) => {
            evaluator.spend(if only_picks { 0 } else { value.measure().weight }, span)?;
            Ok(function.secrets.pass_on(value, &values, evaluator, span))
        }
        Err(Stop::Unknown) => unknown(function.gives),
        // The functions of 0.11 took much that today's refuse, and it is today's that are modelled.
        Err(Stop::Refused(_)) if evaluator.dialect == Dialect::Old => unknown(None),
        Err(Stop::Refused(error) | Stop::Failed(error)) => {
            values.iter().for_each(|value| evaluator.securing(span).before_quoting(value));
            Err(error)
        }
    }
}

/// `try` and `can`.
fn attempt(evaluator: &Evaluator, call: &Call, asks_whether: bool, span: &Span, scope: Scope) -> EvalResult {
    let mut result = Err(failure("an argument is missing", &call.name.span, "this needs one"));
    for argument in &call.arguments {
        result = evaluator.tentatively(argument, scope);
        if result.is_ok() {
            break;
        }
    }
    match result {
        Ok(Value::Unknown(_)) if asks_whether => Ok(evaluator.unknown(span, BOOL).into()),
        _ if asks_whether => Ok(result.is_ok().into()),
        // It may yet fail, and then the next argument counts.
        Ok(Value::Unknown(hole)) if call.arguments.len() > 1 => Ok(hole.of_any_kind().into()),
        _ => result.map_err(|error| Box::new(error.with_label(&call.name.span, "all its arguments fail"))),
    }
}

fn not_computed(evaluator: &Evaluator, call: &Call, values: &[Value], span: &Span) -> Value {
    let (name, place) = (&*call.name.text, &call.name.span);
    if IMPURE.contains(&name) {
        return evaluator.unknown(span, STRING).into();
    }
    let is_listed = NOT_COMPUTED.split(' ').any(|listed| listed == name);
    let is_real = is_listed || ["yamldecode", "timecmp", "issensitive", "cidrcontains"].contains(&name);
    let code = codes::TERRAFORM_FUNCTION_UNKNOWN;
    let names = all().map(|function| function.name).chain(["try", "can", "convert"]);
    evaluator.advise(match closest(name, names).filter(|_| !is_real) {
        Some(meant) => Diagnostic::warning(code, format!("Terraform seems to have no function {}", quoted(name)))
            .with_suggestion(place, Some(meant), "")
            .with_fixes([Fix::change_to(meant, place, meant)]),
        None => Diagnostic::note(code, format!("Rehearse does not compute {}", quoted(name)))
            .with_label(place, "its result is taken as unknown"),
    });
    if name == "yamldecode" {
        // Any member of the document may be a secret.
        return Hole::derived("yamldecode(…)", values, None).into();
    }
    Hole::call(name, values, STRING.filter(|_| is_listed)).into()
}
