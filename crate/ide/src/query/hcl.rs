//! The names that a Terraform module declares.

use base::path::folder_of;
use base::source::Span;
use lang_terraform::module::{Declaration, Module};
use lang_terraform::syntax::{self, ParsedFile, Role};

use super::place::Place;
use crate::Host;
use crate::files::File;

/// The files of the module that the place is in. None unless it is in Terraform.
pub fn module_files(host: &Host, place: &Place) -> Option<Vec<ParsedFile>> {
    let configuration = |file: &File| file.kind().terraform().filter(|own| own.role() == Role::Configuration).cloned();
    let folder = folder_of(configuration(host.file(&place.file)?)?.content());
    let neighbours = host.files.iter().filter(|file| folder_of(&file.span) == folder);
    Some(neighbours.filter_map(|file| configuration(file)).collect())
}

/// Each as an expression spells it, such as `var.size`, with its declaration. None unless the place is in Terraform.
pub fn names(host: &Host, place: &Place) -> Option<Vec<(String, Span)>> {
    let files = module_files(host, place)?;
    let declarations = Module::read(folder_of(files[0].content()), files, &mut Vec::new()).declarations.into_iter();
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
