//! Characters that look like a space, as web pages and word processors give them, but that XML and Terraform refuse.

use crate::diagnostic::Fix;
use crate::source::Span;

pub fn is_false_space(character: char) -> bool {
    character.is_whitespace() && !matches!(character, ' ' | '\t' | '\r' | '\n')
}

pub fn complaint(false_space: char, reader: &str) -> String {
    format!("U+{:04X} looks like a space, but {reader} does not take it for one", false_space as u32)
}

/// A web page that gives one false space gives many, so one fix mends them all.
pub fn fix(file: &Span) -> Option<Fix> {
    let first = file.text().find(is_false_space)?;
    let (last, space) = file.text().rmatch_indices(is_false_space).next()?;
    let part = file.slice(first..last + space.len());
    Some(Fix::replace("Write plain spaces throughout", &part, part.text().replace(is_false_space, " ")))
}

/// With a plain space for each byte of a false one, so that offsets still hold.
pub fn made_plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        if is_false_space(character) {
            plain.extend(std::iter::repeat_n(' ', character.len_utf8()));
        } else {
            plain.push(character);
        }
    }
    plain
}
