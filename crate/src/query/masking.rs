//! Knows the values of the secure parameters and sensitive variables, and where they stand in a text.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::arm::model::Deployment;
use crate::text_search::TextSearch;
use crate::value::Value;
use crate::wording::quoted;

/// A shorter secret is masked only where it is a whole value, since it would match inside any word.
const SHORTEST_EMBEDDED: usize = 4;

#[derive(Default)]
pub struct Masking {
    secrets: FxHashSet<String>,
    embedded: TextSearch,
}

impl Masking {
    pub fn new(analysis: &Analysis) -> Masking {
        let mut masking = Masking::default();
        let sensitive = analysis.terraform.iter().flat_map(|configuration| &configuration.sensitive_values);
        sensitive.for_each(|value| masking.learn(value));
        analysis.deployments.iter().for_each(|deployment| masking.learn_from(deployment));
        let long = masking.secrets.iter().map(String::as_str).filter(|secret| secret.len() >= SHORTEST_EMBEDDED);
        Masking { embedded: TextSearch::new(long), ..masking }
    }

    fn learn_from(&mut self, deployment: &Deployment) {
        let secure = super::root_of(deployment)
            .into_iter()
            .flat_map(super::form::declarations)
            .filter(|declared| declared.is_secure());
        secure.filter_map(|declared| deployment.parameters.get(declared.name())).for_each(|value| self.learn(value));
        let nested = deployment.resources.iter().filter_map(|resource| resource.nested.as_ref());
        nested.for_each(|nested| self.learn_from(nested));
    }

    fn learn(&mut self, value: &Value) {
        match value {
            // A message quotes it escaped, and perhaps cut short.
            Value::String(text) if !text.is_empty() && !self.secrets.contains(&**text) => {
                self.secrets.extend([text.to_string(), quoted(text).trim_matches('`').to_owned()]);
            }
            Value::Int(_) | Value::Float(_) => self.secrets.extend([value.to_string()]),
            Value::Array(items) => items.iter().for_each(|item| self.learn(item)),
            Value::Object(object) => object.iter().for_each(|(_, member)| self.learn(member)),
            _ => {}
        }
    }

    pub fn is_secret(&self, whole: &str) -> bool {
        self.secrets.contains(whole)
    }

    /// In order and not overlapping.
    pub fn places_in(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let whole = self.is_secret(text).then_some(0..text.len());
        let parts = whole.is_none().then(|| self.embedded.places_in(text));
        whole.into_iter().chain(parts.into_iter().flatten())
    }

    /// For a message, which has no runs for the page to mask.
    pub fn hidden_in(&self, message: &str) -> String {
        let (mut hidden, mut written) = (String::new(), 0);
        for place in self.places_in(message) {
            hidden.extend([&message[written..place.start], "••••••••"]);
            written = place.end;
        }
        hidden + &message[written..]
    }
}
