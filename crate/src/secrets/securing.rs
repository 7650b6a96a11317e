//! Marks values as secure while they are evaluated.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::{names, shapes, written};
use crate::budget::Budget;
use crate::source::Span;
use crate::value::{Place, SharedStr, Value};

/// What keeping a text is charged, beside its length.
const RECORD: usize = 128;
/// The bytes of a value that are searched for one unit of the budget.
const SEARCHED_PER_STEP: usize = 2;

/// The texts of all values that one analysis has marked. By these a secret is known where it has lost its mark, as in
/// a message that quotes a part of it.
#[derive(Default)]
pub struct SecureTexts(RefCell<FxHashSet<SharedStr>>);

impl SecureTexts {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn all(&self) -> Vec<SharedStr> {
        self.0.borrow().iter().cloned().collect()
    }

    /// Whether all of the string is secret, unlike one that was put together from secure and plain parts.
    pub fn covers(&self, string: &Value) -> bool {
        let is_kept = |part: &str| self.0.borrow().contains(part);
        string.has_secret() && string.as_text().is_none_or(|text| text.known_parts().all(is_kept))
    }
}

pub struct Securing<'a> {
    pub texts: &'a SecureTexts,
    pub budget: &'a Budget,
    /// Is blamed if the budget runs out.
    pub place: &'a Span,
    /// Is told of each value and the secure one that takes its place.
    pub on_replacing: Option<&'a dyn Replacing>,
}

pub trait Replacing {
    fn replace(&self, plain: &Value, secure: &Value);
}

impl Securing<'_> {
    /// With every string and number in it secure. Keys stay as they are.
    pub fn whole(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.keep(text.clone()),
            Value::Partial(text) => text.known_parts().for_each(|part| self.keep(part.into())),
            _ => self.keep(value.spelled_number().unwrap_or_default().into()),
        }
        self.replaced(value, value.map_members(&mut |_, member| self.whole(member)).into_secure())
    }

    /// For a string that has secure values in it, which are known already.
    pub fn in_part(&self, string: &Value) -> Value {
        self.replaced(string, string.clone().into_secure())
    }

    /// An error may quote a stretch of such a string that runs into a secret.
    pub fn before_quoting(&self, string: &Value) {
        if string.has_secret() && !string.is_collection() {
            self.whole(string);
        }
    }

    /// With those strings secure that are named or shaped like a secret, although nothing declares them one.
    pub fn look_alikes(&self, name: &str, value: &Value) -> Value {
        // Members may be shared, so there can be far more of them than it took to make the value.
        if value.is_collection() && self.budget.spend(value.measure().weight / SEARCHED_PER_STEP, self.place).is_err() {
            return value.clone();
        }
        self.look_alikes_in(name, value)
    }

    fn look_alikes_in(&self, name: &str, value: &Value) -> Value {
        match value {
            _ if !has_look_alike(name, value) => value.clone(),
            Value::String(_) => self.whole(value),
            _ => self.replaced(
                value,
                value.map_members(&mut |place, member| self.look_alikes_in(name_at(place, name), member)),
            ),
        }
    }

    /// The `result` of a function. One that `keeps_members` only moves the members of collections about, and each
    /// keeps its own secrecy; all that any other makes of a secret is secure.
    pub fn result(&self, result: Value, arguments: &[Value], keeps_members: bool) -> Value {
        let counts = |argument: &Value| !keeps_members || !(argument.is_collection() || result.is_collection());
        if arguments.iter().any(|argument| argument.has_secret() && counts(argument)) {
            self.whole(&result)
        } else {
            result
        }
    }

    fn keep(&self, text: SharedStr) {
        let work = RECORD + 2 * text.len();
        if !text.is_empty() && self.texts.0.borrow_mut().insert(text) {
            // A refusal stands, and ends the evaluation at its next step.
            let _ = self.budget.spend(work, self.place);
        }
    }

    fn replaced(&self, plain: &Value, secure: Value) -> Value {
        self.on_replacing.inspect(|observer| observer.replace(plain, &secure));
        secure
    }
}

/// An item, or a member called `value`, goes by the name of what holds it.
fn name_at<'a>(place: Place<'a>, holder: &'a str) -> &'a str {
    match place {
        Place::Key(key) if !key.eq_ignore_ascii_case("value") => key,
        _ => holder,
    }
}

/// Whether a string in the value is named or shaped like a secret.
pub fn has_look_alike(name: &str, value: &Value) -> bool {
    match value {
        Value::String(text) => {
            names::is_secret(name, text)
                || text.len() > 16 && !shapes::in_text(text).is_empty()
                || may_be_connection_string(text) && written::has_secret_inside(text)
        }
        Value::Array(items) => items.iter().any(|item| has_look_alike(name, item)),
        Value::Object(object) => {
            object.iter().any(|(key, member)| has_look_alike(name_at(Place::Key(key), name), member))
        }
        _ => false,
    }
}

/// A script or a whole template with a secret in it is left to the search of the files, which masks just that secret.
fn may_be_connection_string(text: &str) -> bool {
    text.contains('=') && !text.contains(['\n', '{']) && names::may_have_secret_word(text)
}
