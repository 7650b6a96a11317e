//! The names that a Terraform module declares.

use super::place::Place;
use crate::recognise::{Recognised, recognise};
use crate::source::{Source, Span};
use crate::terraform::files::{Role, folder_of};
use crate::terraform::syntax;
use crate::workspace::Workspace;

/// Each as an expression spells it, such as `var.size`, with its declaration. None unless the place is in Terraform.
pub fn names(workspace: &Workspace, place: &Place) -> Option<Vec<(String, Span)>> {
    let own = Source::open(&place.file, "");
    let files = workspace.files.iter().map(|file| Source::open(&file.name, &file.text));
    let module: Vec<Span> = files
        .filter(|file| folder_of(file) == folder_of(&own))
        .filter_map(|file| match recognise(&file) {
            Recognised::Terraform(Role::Configuration, code) => Some(code),
            _ => None,
        })
        .collect();
    module.iter().find(|code| code.file_name() == place.file)?;
    let mut names = Vec::new();
    for block in module.iter().flat_map(|code| syntax::parse(code, Role::Configuration).body.blocks) {
        let (first, second) = (block.label(0), block.label(1));
        let name = match &*block.kind.text {
            "variable" => format!("var.{first}"),
            "module" => format!("module.{first}"),
            "data" => format!("data.{first}.{second}"),
            "resource" => format!("{first}.{second}"),
            "locals" => {
                let locals = block.body.attributes.iter();
                names.extend(locals.map(|local| (format!("local.{}", local.name.text), local.name.span.clone())));
                continue;
            }
            _ => continue,
        };
        names.push((name, block.name_span().clone()));
    }
    Some(names)
}

/// The dotted name that `text` ends in.
pub fn last_reference(text: &str) -> &str {
    &text[text.trim_end_matches(|character: char| character.is_alphanumeric() || "_-.".contains(character)).len()..]
}

/// Whether `text` starts with the whole of `name`.
pub fn refers_to(text: &str, name: &str) -> bool {
    text.strip_prefix(name).is_some_and(|rest| !rest.starts_with(syntax::is_word_character))
}
