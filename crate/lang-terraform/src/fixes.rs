//! The analysis of a template writes its edits for plain JSON. This translates those that land in a heredoc, a template
//! file or a `jsonencode`.

use base::diagnostic::{Code, Edit, Fix};
use base::source::Span;
use base::tree::{Content, Node};
use base::value::Value;
use template::model::Deployment;

use crate::codes;
use crate::files::role_of;
use crate::model::Configuration;

/// Each edit is searched for each of them.
const MOST_COMPUTED: usize = 2000;

pub struct FixTranslator<'a> {
    /// Terraform's own, and its template files.
    files: Vec<&'a Span>,
    pins: Vec<&'a Span>,
    /// The templates' strings that Terraform computed: each as it came out, and as it is written.
    computed: Vec<(String, String)>,
}

impl<'a> FixTranslator<'a> {
    pub fn new(files: &'a [Span], configurations: &'a [Configuration], deployments: &[Deployment]) -> Self {
        let mut translator = FixTranslator { files: Vec::new(), pins: Vec::new(), computed: Vec::new() };
        if configurations.is_empty() {
            return translator;
        }
        let is_code =
            |file: &&Span| role_of(file).is_some() || file.text().contains("${") || file.text().contains("%{");
        translator.files.extend(files.iter().filter(is_code));
        let providers = configurations.iter().filter_map(|configuration| configuration.provider.as_ref());
        translator.pins.extend(providers.flat_map(|provider| &provider.constraints).map(|(_, span)| span));
        for template in deployments.iter().filter_map(|deployment| deployment.template.as_ref()) {
            find_computed(&template.root, &mut translator.computed);
        }
        translator
    }

    /// The survey of releases has tried what a pin's edit selects, and a syntax error hides all that follows it.
    pub fn is_beyond_doubt(&self, code: Code, fix: &Fix) -> bool {
        [codes::PROVIDER_NOT_PINNED, codes::TERRAFORM_SYNTAX].contains(&code)
            || fix.edits.iter().all(|edit| self.pins.contains(&&edit.span))
    }

    pub fn concerns(&self, fix: &Fix) -> bool {
        fix.edits.iter().any(|edit| self.files.iter().any(|file| file.contains(&edit.span)))
    }

    /// False if the fix would put a value where an expression stands.
    pub fn translate(&self, code: Code, fix: &mut Fix) -> bool {
        codes::is_own(code) || fix.edits.iter_mut().all(|edit| restore_interpolations(edit, &self.computed))
    }
}

fn find_computed(node: &Node, found: &mut Vec<(String, String)>) {
    match &node.content {
        _ if found.len() >= MOST_COMPUTED => {}
        Content::Array(items) => items.iter().for_each(|item| find_computed(item, found)),
        Content::Object(members) => members.iter().for_each(|member| find_computed(&member.value, found)),
        Content::Leaf(_) => {}
        _ => {
            let Some(value @ (Value::String(_) | Value::Partial(_))) = node.leaf() else { return };
            let (value, written) = (value.as_text().unwrap_or_default().spelled(), node.span.text());
            let Some(written) =
                written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|text| text.contains("${"))
            else {
                return;
            };
            let expression = |text: &str| Some(text.strip_prefix('[')?.strip_suffix(']')?.to_owned());
            match expression(&value).zip(expression(written)) {
                Some(pair) => found.push(pair),
                None => found.extend(
                    ['\'', '"'].map(|quote| (format!("{quote}{value}{quote}"), format!("{quote}{written}{quote}"))),
                ),
            }
        }
    }
}

/// Puts interpolations back where the edit quotes their results. False if it would still lose one.
fn restore_interpolations(edit: &mut Edit, computed: &[(String, String)]) -> bool {
    for (value, written) in computed.iter().filter(|(value, _)| value.len() > 2) {
        if edit.text.contains(value) {
            edit.text = edit.text.replace(value, written);
        }
    }
    let replaced = edit.span.text();
    let reads_values =
        ["${", "%{", "var.", "local.", "each.", "module.", "data."].iter().any(|sign| replaced.contains(sign));
    let has_stand_in = edit.text.chars().any(|character| character >= '\u{f0000}');
    let keeps = |sequence: &str| edit.text.contains(sequence.split_inclusive('}').next().unwrap_or(sequence));
    let keeps_all = match replaced.split_once("${") {
        Some((_, rest)) => rest.split("${").all(keeps),
        None => edit.text.contains(replaced),
    };
    !has_stand_in && (!reads_values || edit.text.is_empty() || keeps_all)
}
