//! What strings have been parsed into, since each of many instances may read the same one.

use std::cell::{Cell, RefCell};

use base::value::Value;
use rustc_hash::FxHashMap;

use super::origins::{Origins, address};

/// Of the strings whose readings are held at one time. A tree is several times as large as its text.
const MOST_BYTES: usize = 4 << 20;

/// Only a string with a lasting origin is taken, as that keeps its address from being used again.
pub struct Readings<T> {
    by_address: RefCell<FxHashMap<*const (), T>>,
    bytes: Cell<usize>,
}

impl<T> Default for Readings<T> {
    fn default() -> Self {
        Readings { by_address: RefCell::default(), bytes: Cell::new(0) }
    }
}

impl<T: Clone> Readings<T> {
    pub fn of(&self, string: &Value) -> Option<T> {
        self.by_address.borrow().get(&address(string)?).cloned()
    }

    pub fn keep(&self, string: &Value, reading: &T, origins: &Origins) {
        let Some(address) = address(string).filter(|_| origins.is_lasting(string)) else { return };
        if self.bytes.get() > MOST_BYTES {
            self.by_address.take();
            self.bytes.set(0);
        }
        self.bytes.set(self.bytes.get() + string.measure().weight);
        self.by_address.borrow_mut().insert(address, reading.clone());
    }
}
