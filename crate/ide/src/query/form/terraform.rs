//! A root module's variables as fields.

use base::value::Kind;
use base::workspace::Options;
use lang_terraform::model::Variable;
use secrets::has_look_alike;

use super::{Fallback, Field, as_typed, is_taken_for_secret, typed_for};

pub fn field(variable: &Variable, options: &Options) -> Field {
    let given =
        variable.given_at.as_ref().map(|span| Fallback::new(span.text().trim_matches('"'), span.file_name(), span));
    let default = variable.default.as_ref().map(|value| Fallback::new(&as_typed(value), "default", &variable.span));
    let choices: &[&str] = if variable.kind == Some(Kind::Bool) { &["true", "false"] } else { &[] };
    let typed = typed_for(&variable.name, options);
    let is_text = variable.kind.is_none_or(|kind| kind == Kind::String);
    Field {
        name: variable.name.to_string(),
        name_span: variable.span.clone(),
        declaration: variable.span.clone(),
        declared_type: format!("{:.40}", variable.type_text.lines().next().unwrap_or_default()),
        bounds: String::new(),
        description: variable.description.clone().unwrap_or_default(),
        is_secure: variable.is_sensitive
            || variable.default.as_ref().is_some_and(|default| has_look_alike(&variable.name, default))
            || variable.given_at.is_some() && typed.is_none() && variable.value.has_secret()
            || is_taken_for_secret(&variable.name, is_text, options),
        is_text,
        is_collection: matches!(variable.kind, Some(Kind::Array | Kind::Object)),
        allowed: choices.iter().map(|&choice| choice.to_owned()).collect(),
        typed,
        fallback: given.or(default),
    }
}
