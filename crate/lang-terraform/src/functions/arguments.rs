//! A call's arguments, converted as Terraform converts them. Asking for an unknown one makes the call unknown.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::value::{Object, SharedStr, Text, Value};

use crate::convert::{self, is_unknown};
use crate::evaluate::{Evaluator, failure, mismatch};
use crate::syntax::Call;

pub enum Stop {
    Unknown,
    /// Today's Terraform refuses an argument.
    Refused(Box<Diagnostic>),
    /// It fails in every version.
    Failed(Box<Diagnostic>),
}

impl From<Box<Diagnostic>> for Stop {
    fn from(error: Box<Diagnostic>) -> Stop {
        Stop::Failed(error)
    }
}

pub type CallResult<T = Value> = Result<T, Stop>;

pub struct Arguments<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub call: &'a Call,
    pub span: &'a Span,
    pub values: &'a [Value],
}

impl Arguments<'_> {
    pub fn place(&self, index: usize) -> &Span {
        self.call.arguments.get(index).or(self.call.arguments.last()).map_or(self.span, |argument| &argument.span)
    }

    pub fn indexes(&self) -> std::ops::Range<usize> {
        0..self.values.len()
    }

    /// `complaint` follows the function's name.
    pub fn invalid(&self, index: usize, complaint: &str) -> Stop {
        let label =
            self.values.get(index).map_or(String::new(), |value| format!("this is {}", convert::describe(value)));
        Stop::Refused(failure(format!("`{}` {complaint}", self.call.name.text), self.place(index), label))
    }

    /// `value` is the argument at `index`, or a part of it.
    pub fn wrong(&self, value: &Value, index: usize, expected: &str) -> Stop {
        if is_unknown(value) {
            return Stop::Unknown;
        }
        let part =
            if std::ptr::eq(value, &self.values[index]) { "this argument" } else { "each item in this argument" };
        Stop::Refused(mismatch(&format!("{part} of `{}`", self.call.name.text), expected, value, self.place(index)))
    }

    pub fn reserve(&self, size: usize) -> CallResult<()> {
        Ok(self.evaluator.reserve(size, self.span)?)
    }

    pub fn text_in(&self, value: &Value, index: usize) -> CallResult<Text> {
        convert::to_text(value).ok_or_else(|| self.wrong(value, index, "a string"))
    }

    pub fn text(&self, index: usize) -> CallResult<Text> {
        self.text_in(&self.values[index], index)
    }

    pub fn str_in(&self, value: &Value, index: usize) -> CallResult<SharedStr> {
        match convert::to_string(value) {
            Some(Value::String(text)) => Ok(text),
            _ => Err(self.wrong(value, index, "a string")),
        }
    }

    pub fn str(&self, index: usize) -> CallResult<SharedStr> {
        self.str_in(&self.values[index], index)
    }

    pub fn number_in(&self, value: &Value, index: usize) -> CallResult<f64> {
        convert::to_number(value).as_ref().and_then(convert::as_f64).ok_or_else(|| self.wrong(value, index, "a number"))
    }

    pub fn number(&self, index: usize) -> CallResult<f64> {
        self.number_in(&self.values[index], index)
    }

    pub fn int_in(&self, value: &Value, index: usize) -> CallResult<i64> {
        let whole = convert::to_number(value).as_ref().and_then(Value::as_int);
        whole.ok_or_else(|| self.wrong(value, index, "a whole number"))
    }

    pub fn int(&self, index: usize) -> CallResult<i64> {
        self.int_in(&self.values[index], index)
    }

    pub fn size(&self, index: usize) -> CallResult<usize> {
        let size = u64::try_from(self.int(index)?).map_err(|_| self.invalid(index, "takes no negative number"))?;
        Ok(size.try_into().unwrap_or(usize::MAX))
    }

    pub fn list(&self, index: usize) -> CallResult<&[Value]> {
        match &self.values[index] {
            Value::Array(items) => Ok(items),
            other => Err(self.wrong(other, index, "a list")),
        }
    }

    /// One of which every item is known.
    pub fn known_list(&self, index: usize) -> CallResult<&[Value]> {
        if self.values[index].is_known() { self.list(index) } else { Err(Stop::Unknown) }
    }

    /// One of which every key is known.
    pub fn map(&self, index: usize) -> CallResult<&Object> {
        match &self.values[index] {
            Value::Object(object) if object.rest().is_none() => Ok(object),
            Value::Object(_) => Err(Stop::Unknown),
            other => Err(self.wrong(other, index, "a map")),
        }
    }

    pub fn set_of(&self, items: Vec<Value>) -> CallResult {
        self.evaluator.set(items).ok_or(Stop::Unknown)
    }
}
