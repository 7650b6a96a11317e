//! The secrets among the values that the options give, as the form and `--parameters` do.

use base::outline::Outline;
use base::source::Source;
use base::value::Value;
use base::wording::quoted;
use base::workspace::Options;

use super::copies::Originals;
use super::declarations::Declarations;
use super::prose;
use crate::names::Hint;
use crate::shapes::looks_like_password;

pub struct TypedSecret {
    pub name: String,
    pub what: String,
    /// Its declaration is gone, and nothing else says that it is a secret. It may well have been one.
    pub is_only_undeclared: bool,
}

pub fn secrets(
    options: &Options,
    declarations: &Declarations,
    outlines: &[Outline],
    originals: &mut Originals,
) -> Vec<TypedSecret> {
    let (mut found, mut others) = (Vec::new(), Vec::new());
    for (name, value) in options.parameters.iter().flatten() {
        let mut texts = Vec::new();
        texts_in(value, None, &mut texts);
        let is_secure = options.is_secure(name) || declarations.is_secure(name);
        let looks_secret = |(member, text): &(Option<&str>, String)| {
            let hint = declarations.hint(member.unwrap_or(name));
            hint != Hint::None && hint.fits(text) || looks_like_password(text) || has_secret_inside(text, declarations)
        };
        let is_text = |(_, text): &(Option<&str>, String)| value.spelled_number().is_none() || text.len() > 5;
        let secret: Vec<_> = texts.iter().filter(|text| is_secure || is_text(text) && looks_secret(text)).collect();
        secret.iter().for_each(|(member, text)| originals.add(&quoted(name), *member, text));
        match secret.is_empty() {
            true => others.push((name, value, texts)),
            false => found.push(TypedSecret { name: name.clone(), what: quoted(name), is_only_undeclared: false }),
        }
    }
    for (name, value, texts) in others {
        let copied = texts.iter().find_map(|(_, text)| originals.copied_in(text));
        let may_have_been_secure = !texts.is_empty() && value.spelled_number().is_none();
        let what = match copied {
            Some(original) => format!("{}, which holds a copy of {original}", quoted(name)),
            None if may_have_been_secure && !is_declared(name, declarations, outlines) => {
                format!("{}, which nothing declares", quoted(name))
            }
            None => continue,
        };
        found.push(TypedSecret { name: name.clone(), what, is_only_undeclared: copied.is_none() });
    }
    found
}

/// Each string and number, with the key under which it stands.
fn texts_in<'a>(value: &'a Value, member: Option<&'a str>, texts: &mut Vec<(Option<&'a str>, String)>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| texts_in(item, member, texts)),
        Value::Object(object) => {
            let subject = object.get("name").and_then(Value::as_str).or(member);
            for (key, part) in object.iter() {
                texts_in(part, if key == "value" { subject } else { Some(key) }, texts);
            }
        }
        _ => {
            let text = value.as_str().map(str::to_owned).or(value.spelled_number());
            texts.extend(text.filter(|text| !text.is_empty()).map(|text| (member, text)));
        }
    }
}

pub fn has_secret_inside(text: &str, declarations: &Declarations) -> bool {
    !prose::secrets(&Outline::of_prose(&Source::open("", text)), declarations, &[]).is_empty()
}

/// A Service Fabric manifest takes typed values too, and so does a piece of Terraform that only reads the variable.
fn is_declared(name: &str, declarations: &Declarations, outlines: &[Outline]) -> bool {
    let (quoted, reference) = (format!("\"{name}\""), format!("var.{name}"));
    let reads = |text: &str| text.split(&reference).skip(1).any(|rest| !rest.starts_with(super::literals::is_in_name));
    let mentions = |outline: &Outline| match outline.is_xml() {
        true => outline.file.text().contains(&quoted),
        false => outline.is_hcl() && reads(outline.file.text()),
    };
    declarations.has(name) || outlines.iter().any(mentions)
}
