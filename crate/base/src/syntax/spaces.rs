//! Characters that look like a space, as web pages and word processors give them, but that XML and Terraform refuse.

use crate::diagnostic::Fix;
use crate::source::Span;

pub fn is_false_space(character: char) -> bool {
    character.is_whitespace() && !matches!(character, ' ' | '\t' | '\r' | '\n')
}

pub fn complaint(false_space: char, reader: &str) -> String {
    format!("U+{:04X} looks like a space, but {reader} does not take it for one", false_space as u32)
}

/// A web page that gives one false space gives many, so one fix replaces them all.
pub fn fix(file: &Span) -> Option<Fix> {
    fix_where(file, &|_| true)
}

/// As [`fix`], for the false spaces at some offsets.
pub fn fix_where(file: &Span, is_meant: &dyn Fn(usize) -> bool) -> Option<Fix> {
    let is_replaced = |&(at, character): &(usize, char)| is_false_space(character) && is_meant(at);
    let characters = file.text().char_indices();
    let ((first, _), (last, space)) = (characters.clone().find(is_replaced)?, characters.clone().rfind(is_replaced)?);
    let within = characters.filter(|(at, _)| (first..=last).contains(at));
    let text: String = within.map(|each| if is_replaced(&each) { ' ' } else { each.1 }).collect();
    Some(Fix::replace("Write plain spaces throughout", &file.slice(first..last + space.len_utf8()), text))
}
