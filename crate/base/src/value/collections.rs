//! Arrays and objects that know their own size.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{AnyCase, Caseless, Hole, Measure, SharedStr, Value, all_true};

pub type Members = IndexMap<SharedStr, Value, FxBuildHasher>;

#[derive(Debug)]
pub struct Array {
    items: Vec<Value>,
    measure: Measure,
}

/// Members keep their order. Keys that differ in letter case are distinct, but a look-up falls back to any case.
#[derive(Debug)]
pub struct Object {
    members: Vec<(SharedStr, Value)>,
    measure: Measure,
    /// Stands for whatever else the object holds, if a key is unknown or there may be more members than these.
    rest: Option<Rc<Hole>>,
    index: OnceCell<Box<Index>>,
}

/// Where each key stands in a large object.
#[derive(Debug)]
struct Index {
    exact: FxHashMap<SharedStr, usize>,
    caseless: IndexMap<Caseless, usize, FxBuildHasher>,
}

fn measure_all<'a>(members: impl Iterator<Item = (Option<&'a SharedStr>, &'a Value)>) -> Measure {
    members.fold(Measure { weight: 16, depth: 1, ..Measure::default() }, |total, (key, value)| {
        let inner = value.measure();
        Measure {
            weight: total.weight.saturating_add(inner.weight).saturating_add(key.map_or(0, |key| key.len())),
            depth: total.depth.max(inner.depth + 1),
            has_unknown: total.has_unknown || inner.has_unknown,
            has_failure: total.has_failure || inner.has_failure,
            has_secret: total.has_secret || inner.has_secret || key.is_some_and(SharedStr::is_secure),
        }
    })
}

impl Array {
    pub(crate) fn new(items: Vec<Value>) -> Self {
        Array { measure: measure_all(items.iter().map(|item| (None, item))), items }
    }

    pub(crate) fn measure(&self) -> Measure {
        self.measure
    }
}

impl Deref for Array {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl Object {
    /// Up to this many members, a scan is quicker than building an index.
    const SMALL: usize = 32;

    pub fn new(members: Members) -> Self {
        Object::of_distinct(members.into_iter().collect())
    }

    /// No two of the keys may be spelled alike.
    pub fn of_distinct(members: Vec<(SharedStr, Value)>) -> Self {
        let measure = measure_all(members.iter().map(|(key, value)| (Some(key), value)));
        Object { members, measure, rest: None, index: OnceCell::new() }
    }

    pub fn of<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Object::new(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn with_rest(mut self, rest: Option<Rc<Hole>>) -> Self {
        self.measure.has_unknown |= rest.is_some();
        self.rest = rest;
        self
    }

    pub fn rest(&self) -> Option<&Rc<Hole>> {
        self.rest.as_ref()
    }

    pub(crate) fn measure(&self) -> Measure {
        self.measure
    }

    pub fn members(&self) -> &[(SharedStr, Value)] {
        &self.members
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&SharedStr, &Value)> {
        self.members.iter().map(|(key, value)| (key, value))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        if self.members.len() <= Self::SMALL && key.is_ascii() {
            let mut alike = self.iter().filter(|(own, _)| own.eq_ignore_ascii_case(key));
            let first = alike.next()?;
            return Some(alike.find(|(own, _)| ***own == *key).unwrap_or(first).1);
        }
        self.get_exactly(key).or_else(|| Some(&self.members[*self.index().caseless.get(&AnyCase(key))?].1))
    }

    /// In this letter case only.
    pub fn get_exactly(&self, key: &str) -> Option<&Value> {
        self.entry(key).map(|(_, value)| value)
    }

    /// As [`Object::get_exactly`], with the object's own key.
    pub fn entry(&self, key: &str) -> Option<&(SharedStr, Value)> {
        match self.members.len() <= Self::SMALL {
            true => self.members.iter().find(|(own, _)| own == key),
            false => Some(&self.members[*self.index().exact.get(key)?]),
        }
    }

    fn index(&self) -> &Index {
        let places = self.members.iter().enumerate().rev().map(|(at, (key, _))| (key.clone(), at));
        self.index.get_or_init(|| {
            let caseless = places.clone().map(|(key, at)| (Caseless(key), at)).collect();
            Box::new(Index { exact: places.collect(), caseless })
        })
    }

    pub(super) fn equals(&self, other: &Object) -> Option<bool> {
        if self.rest.is_some() || other.rest.is_some() {
            return None;
        }
        if self.members.len() != other.members.len() {
            return Some(false);
        }
        all_true(
            self.iter().map(|(key, value)| other.get_exactly(key).map_or(Some(false), |theirs| value.equals(theirs))),
        )
    }
}
