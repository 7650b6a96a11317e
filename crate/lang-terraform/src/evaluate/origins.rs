//! Where values were written.
//!
//! Strings and collections are shared, not copied, as they pass through locals, modules and functions. So a value's
//! address tells its origin, and no function has to carry places along.

use std::cell::RefCell;
use std::rc::Rc;

use base::sorting::Sorting;
use base::source::Span;
use base::tree::{Content, Member, Node};
use base::value::{Hole, Kind, SharedStr, Text, Value};
use rustc_hash::FxHashMap;
use secrets::Replacing;

use crate::convert;
use crate::syntax::SourceMap;

#[derive(Clone)]
pub enum Origin {
    /// Offsets count each hole as one stand-in.
    Text(Rc<SourceMap>),
    /// A string that `jsonencode` made of `value`.
    Encoded {
        value: Value,
        argument: Span,
    },
    Collection {
        span: Span,
        items: Rc<[Span]>,
    },
    Key {
        span: Span,
        value_span: Span,
    },
    /// A list that is a set, which `for` treats differently.
    Set,
}

/// Each entry holds its value, so that no other can come to have that address.
#[derive(Default)]
pub struct Origins {
    lasting: RefCell<Records>,
    /// Those made for the deployment at hand, if there is one. They go with it, or thousands would fill the memory.
    passing: RefCell<Option<Records>>,
}

type Records = FxHashMap<*const (), (Value, Origin)>;

/// Equal only for one and the same string or collection, as long as that lives.
pub(super) fn address(value: &Value) -> Option<*const ()> {
    match value {
        // All empty strings are one and the same.
        Value::String(text) => (!text.is_empty()).then(|| text.as_ptr().cast()),
        Value::Partial(text) => Some(Rc::as_ptr(text).cast()),
        Value::Array(items) => Some(Rc::as_ptr(items).cast()),
        Value::Object(object) => Some(Rc::as_ptr(object).cast()),
        _ => None,
    }
}

impl Replacing for Origins {
    fn replace(&self, plain: &Value, secure: &Value) {
        self.of(plain).into_iter().for_each(|origin| drop(self.record(secure.clone(), origin)));
    }
}

impl Origins {
    /// `value` must be new.
    pub fn record(&self, value: Value, origin: Origin) -> Value {
        if let Some(address) = address(&value) {
            let (mut passing, mut lasting) = (self.passing.borrow_mut(), self.lasting.borrow_mut());
            passing.as_mut().unwrap_or(&mut lasting).insert(address, (value.clone(), origin));
        }
        value
    }

    /// Records from now on last only until [`Origins::end_passing`].
    pub fn begin_passing(&self) {
        self.passing.replace(Some(Records::default()));
    }

    pub fn end_passing(&self, keeps_all: bool) {
        self.lasting.borrow_mut().extend(self.passing.take().filter(|_| keeps_all).into_iter().flatten());
    }

    pub fn make_lasting(&self, value: &Value) {
        let record = address(value).and_then(|address| self.passing.borrow_mut().as_mut()?.remove_entry(&address));
        self.lasting.borrow_mut().extend(record);
    }

    pub fn is_lasting(&self, value: &Value) -> bool {
        address(value).is_some_and(|address| self.lasting.borrow().contains_key(&address))
    }

    pub fn of(&self, value: &Value) -> Option<Origin> {
        let (address, passing, lasting) = (address(value)?, self.passing.borrow(), self.lasting.borrow());
        let record = passing.as_ref().and_then(|passing| passing.get(&address)).or_else(|| lasting.get(&address));
        record.map(|(_, origin)| origin.clone())
    }

    pub fn text(&self, value: Value, map: SourceMap) -> Value {
        self.record(value, Origin::Text(Rc::new(map)))
    }

    pub fn key(&self, name: &SharedStr, span: &Span, value_span: &Span) -> SharedStr {
        // A copy, so that it has an address of its own.
        let key = Text::from(name).spelled();
        self.record(Value::String(key.clone()), Origin::Key { span: span.clone(), value_span: value_span.clone() });
        key
    }

    /// Of a string. One whose origin is lost is placed at `fallback` as a whole.
    pub fn source_map(&self, value: &Value, fallback: &Span) -> Rc<SourceMap> {
        if let Some(Origin::Text(map)) = self.of(value) {
            return map;
        }
        let mut map = SourceMap::empty(fallback);
        map.push_computed(value.measure().weight, fallback, value.has_secret());
        Rc::new(map)
    }

    /// The value as a JSON tree, each part placed where it was written, or else where its container was.
    pub fn to_node(&self, value: &Value, fallback: &Span) -> Node {
        let (span, item_spans) = match self.of(value) {
            Some(Origin::Text(map)) => (map.whole.clone(), None),
            Some(Origin::Collection { span, items }) => (span, Some(items)),
            Some(Origin::Key { span, .. }) => (span, None),
            _ => (fallback.clone(), None),
        };
        let content = match value {
            Value::Array(items) => {
                let place = |index: usize| item_spans.as_ref().and_then(|spans| spans.get(index)).unwrap_or(&span);
                Content::Array(items.iter().enumerate().map(|(index, item)| self.to_node(item, place(index))).collect())
            }
            Value::Object(object) => match object.rest() {
                Some(rest) => {
                    Content::Leaf(Hole::derived(&rest.text, std::slice::from_ref(value), Some(Kind::Object)).into())
                }
                None => {
                    let mut members = Vec::from_iter(object.iter().map(|(key, value)| self.member(key, value, &span)));
                    // Edits take the last member for the last one written.
                    members.order_by_key(|member| member.key_span.range().start);
                    Content::Object(members.into_iter().collect())
                }
            },
            leaf => Content::Leaf(leaf.clone()),
        };
        Node { span, content }
    }

    fn member(&self, key: &SharedStr, value: &Value, container: &Span) -> Member {
        let (key_span, value_span) = match self.of(&Value::String(key.clone())) {
            Some(Origin::Key { span, value_span }) => (span, value_span),
            _ => (container.clone(), container.clone()),
        };
        Member::new(key.clone(), key_span, self.to_node(value, &value_span))
    }

    /// The reverse of [`Origins::to_node`].
    pub fn to_value(&self, node: &Node) -> Value {
        let collection = |value: Value, items: &[Node]| {
            let items = items.iter().map(|item| item.span.clone()).collect();
            self.record(value, Origin::Collection { span: node.span.clone(), items })
        };
        match &node.content {
            Content::Array(items) => collection(items.iter().map(|item| self.to_value(item)).collect(), items),
            Content::Object(members) => {
                let pair = |member: &Member| {
                    (self.key(&member.key, &member.key_span, &member.value.span), self.to_value(&member.value))
                };
                collection(convert::object(members.iter().map(pair).collect()).into(), &[])
            }
            _ => self.text(node.to_value(), SourceMap::empty(&node.span)),
        }
    }
}
