//! The names that a Terraform module declares.

use base::path::folder_of;
use base::source::{Source, Span};
use base::workspace::Workspace;
use lang_terraform::module::{Declaration, Module};
use lang_terraform::syntax::{self, ParsedFile, Role};

use super::place::Place;
use crate::recognise::{Recognised, recognise};

/// The files of the module that the place is in. None unless it is in Terraform.
pub fn module_files(workspace: &Workspace, place: &Place) -> Option<Vec<Span>> {
    let folder = folder_of(&Source::open(&place.file, ""));
    let files = workspace.files.iter().map(|file| Source::open(&file.name, &file.text));
    let module: Vec<Span> = files
        .filter(|file| folder_of(file) == folder)
        .filter_map(|file| match recognise(&file) {
            Recognised::Terraform(Role::Configuration, code) => Some(code),
            _ => None,
        })
        .collect();
    module.iter().any(|code| code.file_name() == place.file).then_some(module)
}

/// Each as an expression spells it, such as `var.size`, with its declaration. None unless the place is in Terraform.
pub fn names(workspace: &Workspace, place: &Place) -> Option<Vec<(String, Span)>> {
    let files = module_files(workspace, place)?;
    let parsed = files.iter().map(|file| ParsedFile::new(Role::Configuration, file.clone())).collect();
    let declarations = Module::read(folder_of(&files[0]), parsed, &mut Vec::new()).declarations.into_iter();
    let readable = declarations.filter(|(_, declaration)| !matches!(declaration, Declaration::Output(_)));
    Some(readable.map(|(name, declaration)| (name, declaration.name_span().clone())).collect())
}

/// The dotted name that `text` ends in.
pub fn last_reference(text: &str) -> &str {
    &text[text.trim_end_matches(|character: char| character.is_alphanumeric() || "_-.".contains(character)).len()..]
}

/// Whether `text` starts with the whole of `name`.
pub fn refers_to(text: &str, name: &str) -> bool {
    text.strip_prefix(name).is_some_and(|rest| !rest.starts_with(syntax::is_word_character))
}
