//! Arrays and objects that know their own size.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Hole, Measure, Value, all_true, fold_case};

pub type Members = IndexMap<Rc<str>, Value, FxBuildHasher>;

#[derive(Debug)]
pub struct Array {
    items: Vec<Value>,
    measure: Measure,
}

/// Members keep their order. Keys that differ in letter case are distinct, but a look-up falls back to any case.
#[derive(Debug)]
pub struct Object {
    members: Members,
    measure: Measure,
    /// Stands for whatever else the object holds, if a key is unknown or there may be more members than these.
    rest: Option<Rc<Hole>>,
    folded_keys: OnceCell<FxHashMap<String, usize>>,
}

fn measure_all<'a>(members: impl Iterator<Item = (usize, &'a Value)>) -> Measure {
    members.fold(Measure { weight: 16, depth: 1, ..Measure::default() }, |total, (key_length, value)| {
        let inner = value.measure();
        Measure {
            weight: total.weight.saturating_add(inner.weight).saturating_add(key_length),
            depth: total.depth.max(inner.depth + 1),
            has_unknown: total.has_unknown || inner.has_unknown,
            has_failure: total.has_failure || inner.has_failure,
        }
    })
}

impl Array {
    pub fn new(items: Vec<Value>) -> Self {
        Array { measure: measure_all(items.iter().map(|item| (0, item))), items }
    }

    pub fn measure(&self) -> Measure {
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
        let measure = measure_all(members.iter().map(|(key, value)| (key.len(), value)));
        Object { members, measure, rest: None, folded_keys: OnceCell::new() }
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

    pub fn measure(&self) -> Measure {
        self.measure
    }

    pub fn members(&self) -> &Members {
        &self.members
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Rc<str>, &Value)> {
        self.members.iter()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        if self.members.len() <= Self::SMALL && key.is_ascii() {
            let mut alike = self.iter().filter(|(own, _)| own.eq_ignore_ascii_case(key));
            let first = alike.next()?;
            return Some(alike.find(|(own, _)| ***own == *key).unwrap_or(first).1);
        }
        self.members.get(key).or_else(|| {
            let index = || self.members.keys().enumerate().rev().map(|(at, own)| (fold_case(own), at)).collect();
            self.folded_keys.get_or_init(index).get(&fold_case(key)).map(|&at| &self.members[at])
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
            self.iter().map(|(key, value)| other.members.get(key).map_or(Some(false), |theirs| value.equals(theirs))),
        )
    }
}
