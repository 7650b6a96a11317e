//! The strings of values and keys.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use arcstr::Substr;
use serde::{Serialize, Serializer};

/// Cheap to clone, and may be a part of a larger string, such as its file. It compares and displays as its text does.
#[derive(Clone, Debug, Default)]
pub struct SharedStr {
    text: Substr,
    is_secure: bool,
}

impl SharedStr {
    pub fn is_secure(&self) -> bool {
        self.is_secure
    }

    /// The empty string has nothing to hide.
    pub(crate) fn into_secure(self) -> SharedStr {
        SharedStr { is_secure: !self.text.is_empty(), ..self }
    }

    /// `part` lies within this string.
    pub fn substr_from(&self, part: &str) -> SharedStr {
        self.text.substr_from(part).into()
    }
}

impl<T: Into<Substr>> From<T> for SharedStr {
    fn from(text: T) -> SharedStr {
        SharedStr { text: text.into(), is_secure: false }
    }
}

impl Deref for SharedStr {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Borrow<str> for SharedStr {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for SharedStr {
    fn eq(&self, other: &SharedStr) -> bool {
        self.text == other.text
    }
}

impl Eq for SharedStr {}

impl PartialEq<str> for SharedStr {
    fn eq(&self, other: &str) -> bool {
        **self == *other
    }
}

impl Ord for SharedStr {
    fn cmp(&self, other: &SharedStr) -> Ordering {
        str::cmp(self, other)
    }
}

impl PartialOrd for SharedStr {
    fn partial_cmp(&self, other: &SharedStr) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for SharedStr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        str::hash(self, state);
    }
}

impl fmt::Display for SharedStr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        str::fmt(self, formatter)
    }
}

impl Serialize for SharedStr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}
