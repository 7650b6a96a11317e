//! What a function is given, and the ways in which it can decline.

use std::ops::Index;
use std::rc::Rc;

use base::diagnostic::{Code, Diagnostic, Fix};
use base::limits;
use base::tree::{Expr, Form};
use base::value::{Kind, Object, SharedStr, Text, Value};
use base::wording::quoted;

use super::site::Site;
use crate::codes;

pub type CallResult<T = Value> = Result<T, Refusal>;

pub enum Refusal {
    /// The result hangs on an unknown.
    Unknown,
    /// The result would pass [`limits::VALUE_WEIGHT`].
    TooLarge,
    Error(Box<CallError>),
}

#[derive(Default)]
pub struct CallError {
    pub code: Code,
    pub message: String,
    /// The argument to blame; else the whole call.
    pub argument: Option<usize>,
    /// Whether other values of the same types would have worked.
    pub hangs_on_value: bool,
    /// A name that the argument is probably a typo of.
    pub suggestion: Option<String>,
    /// What to do about it, where the message leaves that open.
    pub advice: Option<String>,
    pub fix: Option<Box<Fix>>,
}

impl CallError {
    pub fn new(code: Code, message: impl Into<String>) -> CallError {
        CallError { code, message: message.into(), ..CallError::default() }
    }

    pub fn at(self, argument: usize) -> CallError {
        CallError { argument: Some(argument), ..self }
    }

    pub fn for_this_value(self) -> CallError {
        CallError { hangs_on_value: true, ..self }
    }

    pub fn advising(self, advice: impl Into<String>) -> CallError {
        CallError { advice: Some(advice.into()), ..self }
    }

    pub fn with_fix(self, fix: Option<Fix>) -> CallError {
        CallError { fix: fix.map(Box::new), ..self }
    }

    pub fn suggesting(self, name: Option<&str>) -> CallError {
        CallError { suggestion: name.map(str::to_owned), ..self }
    }

    /// It lies in `culprit`, whose value is `value`.
    #[cold]
    pub fn in_argument(self, culprit: &Expr, value: Option<&Value>) -> Diagnostic {
        let shown = value.filter(|_| !matches!(culprit.form, Form::Literal(_)));
        let parts = shown.map(|value| format!("this is {}", quoted(value))).into_iter().chain(self.advice);
        let label = parts.reduce(|shown, advice| format!("{shown}; {advice}"));
        let typo = culprit.as_literal_str().zip(self.suggestion.as_deref());
        Diagnostic::error(self.code, self.message)
            .with_suggestion(&culprit.span, self.suggestion.as_deref(), label.as_deref().unwrap_or("it fails here"))
            .with_fixes(typo.map(|(typed, meant)| Fix::rename(&culprit.span, typed, meant)))
            .with_fixes(self.fix.map(|fix| *fix))
    }
}

impl From<CallError> for Refusal {
    fn from(error: CallError) -> Refusal {
        Refusal::Error(Box::new(error))
    }
}

pub struct Arguments<'a> {
    pub site: &'a Site<'a>,
    pub values: &'a [Value],
}

impl Index<usize> for Arguments<'_> {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.values[index]
    }
}

impl Arguments<'_> {
    /// For work beyond what the function's kind of body is charged.
    pub fn charge(&self, work: usize) -> CallResult<()> {
        self.site.spend(work).map_err(|_| Refusal::TooLarge)
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// `read` applied to each argument. An error in any of them counts before an unknown does.
    pub fn each<'s, T>(&'s self, read: impl Fn(&'s Self, usize) -> CallResult<T>) -> CallResult<Vec<T>> {
        let (mut all, mut first_refusal) = (Vec::with_capacity(self.len()), None);
        for index in 0..self.len() {
            match read(self, index) {
                Ok(value) => all.push(value),
                Err(error @ Refusal::Error(_)) => return Err(error),
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        first_refusal.map_or(Ok(all), Err)
    }

    /// `read` applied to an argument that may be left out.
    pub fn optional<'s, T>(
        &'s self,
        index: usize,
        read: impl Fn(&'s Self, usize) -> CallResult<T>,
    ) -> CallResult<Option<T>> {
        (index < self.len()).then(|| read(self, index)).transpose()
    }

    pub fn str(&self, index: usize) -> CallResult<&str> {
        Ok(self.shared_str(index)?)
    }

    /// For a string that stays what it is, as one does that becomes a key.
    pub fn shared_str(&self, index: usize) -> CallResult<&SharedStr> {
        if let Value::String(text) = &self[index] { Ok(text) } else { Err(self.needs(index, &[Kind::String])) }
    }

    /// A string that may have holes.
    pub fn text(&self, index: usize) -> CallResult<Text> {
        self[index].as_text().ok_or_else(|| self.needs(index, &[Kind::String]))
    }

    pub fn int(&self, index: usize) -> CallResult<i64> {
        self[index].as_int().ok_or_else(|| self.needs(index, &[Kind::Int]))
    }

    /// Counts and positions have 32 bits.
    pub fn small_int(&self, index: usize) -> CallResult<i32> {
        self.int(index)?.try_into().map_err(|_| self.invalid(index, "takes integers of at most 32 bits"))
    }

    pub fn bool(&self, index: usize) -> CallResult<bool> {
        self[index].as_bool().ok_or_else(|| self.needs(index, &[Kind::Bool]))
    }

    pub fn array(&self, index: usize) -> CallResult<&[Value]> {
        if let Value::Array(items) = &self[index] { Ok(items) } else { Err(self.needs(index, &[Kind::Array])) }
    }

    /// An object whose keys are all known.
    pub fn object(&self, index: usize) -> CallResult<&Rc<Object>> {
        match &self[index] {
            Value::Object(object) if object.rest().is_none() => Ok(object),
            _ => Err(self.needs(index, &[Kind::Object])),
        }
    }

    /// An argument with no unknown anywhere in it.
    pub fn known(&self, index: usize) -> CallResult<&Value> {
        if self[index].is_known() { Ok(&self[index]) } else { Err(Refusal::Unknown) }
    }

    /// For an argument that is not a known value of one of these kinds: unknown if it may yet be one, else an error.
    pub fn needs(&self, index: usize, kinds: &[Kind]) -> Refusal {
        self.needs_of(index, &self[index], kinds, "")
    }

    /// As [`Arguments::needs`], for one `item` of an array.
    pub fn needs_item(&self, index: usize, item: &Value, kinds: &[Kind]) -> Refusal {
        self.needs_of(index, item, kinds, " for each item")
    }

    fn needs_of(&self, index: usize, value: &Value, kinds: &[Kind], role: &str) -> Refusal {
        match value.kind() {
            Some(Kind::Int) if matches!(value, Value::BigInt(_)) && kinds.contains(&Kind::Int) => {
                self.invalid(index, "takes integers of at most 64 bits")
            }
            Some(kind) if !kinds.contains(&kind) => {
                let wanted = kinds.iter().map(Kind::to_string).collect::<Vec<_>>().join(" or ");
                let message = format!("{} needs {wanted}{role}, but gets {kind}", quoted(&self.site.call.name));
                CallError::new(codes::TYPE_MISMATCH, message).at(index).into()
            }
            _ => Refusal::Unknown,
        }
    }

    /// The argument has the right type and a wrong value. `complaint` follows the function's name.
    pub fn invalid(&self, index: usize, complaint: &str) -> Refusal {
        self.site.complaint(complaint).at(index).for_this_value().into()
    }
}

/// Refuses before a result of this size is built.
pub fn within_limit(size: usize) -> CallResult<()> {
    if size > limits::VALUE_WEIGHT { Err(Refusal::TooLarge) } else { Ok(()) }
}
