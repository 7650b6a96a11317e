//! Tuples, objects and `for`.

use std::rc::Rc;

use base::sorting::Sorting;
use base::source::Span;
use base::value::{Kind, SharedStr, Text, Value};
use base::wording::quoted;

use super::{Binding, EvalResult, Evaluator, Origin, RECORD, Scope, failure, mismatch};
use crate::syntax::{Dialect, Expr, For, Form, Iteration};
use crate::{convert, jsonencode};

type Visit<'a> = &'a mut dyn FnMut(Scope) -> EvalResult<()>;

impl Evaluator<'_> {
    pub(super) fn tuple(&self, written: &[Expr], span: &Span, scope: Scope) -> EvalResult {
        self.spend(RECORD, span)?;
        let (mut items, mut spans) = (Vec::new(), Vec::new());
        for item in written {
            // In 0.11, `["${list}"]` is the list itself.
            let is_spliced = self.dialect == Dialect::Old && matches!(item.form, Form::Template(_));
            match self.argument(item, scope)? {
                Value::Array(inner) if is_spliced => {
                    self.spend(inner.len() * 32, span)?;
                    items.extend_from_slice(&inner);
                }
                Value::Unknown(hole) if is_spliced && hole.kind == Some(Kind::Array) => {
                    return Ok(self.unknown(span, Some(Kind::Array)).into());
                }
                value => items.push(value),
            }
            spans.resize(items.len(), item.span.clone());
        }
        Ok(self.state.origins.record(items.into(), Origin::Collection { span: span.clone(), items: spans.into() }))
    }

    pub(super) fn object(&self, written: &[(Expr, Expr)], span: &Span, scope: Scope) -> EvalResult {
        self.spend(RECORD, span)?;
        let (mut members, mut is_open) = (Vec::new(), false);
        for (key, value) in written {
            let member = self.argument(value, scope)?;
            match self.key(key, value, scope)? {
                Some(key) => members.push((key, member)),
                None => is_open = true,
            }
        }
        let object = convert::object(members).with_rest(is_open.then(|| self.unknown(span, Some(Kind::Object)).into()));
        Ok(self.state.origins.record(object.into(), Origin::Collection { span: span.clone(), items: Rc::new([]) }))
    }

    /// None if unknown.
    fn key(&self, key: &Expr, value: &Expr, scope: Scope) -> EvalResult<Option<SharedStr>> {
        let name = self.evaluate(key, scope)?;
        self.spend(RECORD + name.measure().weight, &key.span)?;
        let name = convert::to_string(&name).ok_or_else(|| mismatch("a key", "a string", &name, &key.span))?;
        let Value::String(name) = &name else { return Ok(None) };
        Ok(Some(self.state.origins.key(name, &key.span, &value.span)))
    }

    /// Visits each member. False if they are unknown.
    pub(super) fn iterate(&self, each: &Iteration, scope: Scope, visit: Visit) -> EvalResult<bool> {
        let collection = self.evaluate(&each.collection, scope)?;
        let mut visit = |key: Value, value: &Value| {
            self.spend(16, &each.collection.span)?;
            let key = each.key.as_ref().map(|name| Binding { name, value: &key, outer: scope.bindings });
            let value = Binding { name: &each.value, value, outer: key.as_ref().or(scope.bindings) };
            visit(Scope { bindings: Some(&value), ..scope })
        };
        match &collection {
            Value::Array(items) => {
                let is_set = matches!(self.state.origins.of(&collection), Some(Origin::Set));
                for (index, item) in items.iter().enumerate() {
                    visit(if is_set { item.clone() } else { index.into() }, item)?;
                }
            }
            Value::Object(object) if object.rest().is_none() => {
                object.iter().try_for_each(|(key, value)| visit(Value::String(key.clone()), value))?;
            }
            Value::Object(_) | Value::Unknown(_) => return Ok(false),
            other => {
                return Err(mismatch("what `for` goes over", "a list, a set or a map", other, &each.collection.span));
            }
        }
        Ok(true)
    }

    pub(super) fn for_expression(&self, each: &For, span: &Span, scope: Scope) -> EvalResult {
        let (mut members, mut is_sure) = (Vec::new(), true);
        let is_known = self.iterate(&each.iteration, scope, &mut |scope| {
            match each.condition.as_ref().map_or(Ok(Value::Bool(true)), |condition| self.condition(condition, scope))? {
                Value::Bool(false) => {}
                Value::Bool(true) => {
                    match each.key.as_ref().map(|key| self.key(key, &each.value, scope)).transpose()? {
                        Some(None) => is_sure = false,
                        key => members.push((key.flatten().unwrap_or_default(), self.evaluate(&each.value, scope)?)),
                    }
                }
                _ => is_sure = false,
            }
            Ok(())
        })?;
        if !is_known || !is_sure {
            return Ok(self.unknown(span, Some(if each.key.is_some() { Kind::Object } else { Kind::Array })).into());
        }
        let Some(key) = &each.key else { return Ok(members.into_iter().map(|(_, value)| value).collect()) };
        convert::sort_by_key(&mut members);
        let gather = |group: &[(SharedStr, Value)]| match group {
            _ if each.is_grouped => Ok((group[0].0.clone(), group.iter().map(|(_, value)| value.clone()).collect())),
            [only] => Ok(only.clone()),
            _ => {
                let label = "make it differ, or gather the values with `...`";
                Err(failure(format!("two items give the key {}", quoted(Text::from(&group[0].0))), &key.span, label))
            }
        };
        let members = members.chunk_by(|(left, _), (right, _)| left == right).map(gather).collect::<EvalResult<_>>()?;
        Ok(convert::object(members).into())
    }

    /// The distinct items in a set's order. None if that hangs on an unknown.
    pub fn set(&self, mut items: Vec<Value>) -> Option<Value> {
        convert::unify(&mut items);
        if items.len() > 1 {
            let keyed = |item: Value| match &item {
                Value::String(text) => Some((text.clone(), item)),
                _ => Some((jsonencode::encode(&item).as_str()?.into(), item)),
            };
            let mut keyed: Vec<_> = items.into_iter().map(keyed).collect::<Option<_>>()?;
            convert::sort_by_key(&mut keyed);
            keyed.dedup_by(|(left, _), (right, _)| left == right);
            items = keyed.into_iter().map(|(_, item)| item).collect();
            let amount = |item: &Value| convert::as_f64(item).unwrap_or_default();
            items.order_by(|left, right| amount(left).total_cmp(&amount(right)));
        }
        Some(self.state.origins.record(items.into(), Origin::Set))
    }
}
