//! How a template's outputs come back to Terraform.

use std::rc::Rc;

use base::value::{Hole, Kind, SharedStr, Value};

use super::Sent;
use crate::evaluate::Evaluator;
use crate::provider::releases::Sender;
use crate::{convert, json};

/// The attribute that holds them. Azure respells some names, so a name that is not found is unknown and no error.
pub fn attribute(evaluator: &Evaluator, sender: Sender, sent: &Sent) -> Option<(&'static str, Value)> {
    let Sent { deployment, address, .. } = sent;
    let Value::Object(outputs) = &deployment.outputs else { return None };
    if deployment.ok != Some(true) || deployment.outputs.measure().has_failure {
        return None;
    }
    let open = |members, text: String| {
        Value::from(convert::object(members).with_rest(Some(Rc::new(Hole::new(&text, None, ())))))
    };
    if sender == Sender::Legacy {
        // The provider silently drops all but strings, integers and booleans.
        let is_kept = |value: &Value| matches!(value.kind(), Some(Kind::String | Kind::Int | Kind::Bool));
        let kept = outputs.iter().filter(|(_, value)| is_kept(value));
        let kept = kept.filter_map(|(name, value)| Some((name.clone(), convert::to_string(value)?)));
        return Some(("outputs", open(kept.collect(), format!("{address}.outputs"))));
    }
    let text = format!("jsondecode({address}.output_content)");
    let entry = |(name, value): (&SharedStr, &Value)| {
        (name.clone(), open(vec![("value".into(), convert::from_json(value))], format!("{text}.{name}")))
    };
    let entries = outputs.iter().map(entry).collect();
    Some(("output_content", json::encoded(evaluator, &open(entries, text), &deployment.span)))
}
