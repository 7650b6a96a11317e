//! Tells the text that is written out in a value from the code that only says where to get it.

use std::ops::Range;

use base::outline::{Entry, Outline};

use super::certainty::Certainty;
use super::expression::Expression;
use crate::shapes::STAND_IN;

/// A shorter number under a name such as `maxTokens` is a setting.
pub const SHORTEST_NUMBER: usize = 6;

/// The scalars in a value. A call counts as one.
pub fn leaves(value: &Entry) -> Vec<&Entry> {
    if value.holds_entries() { value.children.iter().flat_map(leaves).collect() } else { vec![value] }
}

/// The secret parts of a leaf, each with its text. In a file that `is_data`, no string is an expression.
pub fn secrets_in(leaf: &Entry, outline: &Outline, certainty: Certainty, is_data: bool) -> Vec<(Range<usize>, String)> {
    let file = outline.file.text();
    if let Some(expression) =
        Expression::of(leaf, outline).filter(|_| !is_data || leaf.value.text().contains("sensitive("))
    {
        let parts = expression.secret_literals(file, certainty).into_iter();
        return parts.map(|part| (part.clone(), file[part].to_owned())).collect();
    }
    let (source, text) = (leaf.value.text(), leaf.text());
    let is_nothing = text.trim_matches(['{', '}', '[', ']', ' ', '\t', '\r', '\n']).is_empty()
        || text == STAND_IN
        || ["null", "true", "false"].contains(&source);
    let is_secret = match certainty {
        Certainty::Declared => true,
        Certainty::Named(hint) => hint.fits(&text) && (text.len() >= SHORTEST_NUMBER || source.parse::<f64>().is_err()),
    };
    Vec::from_iter((is_secret && !is_nothing).then(|| (leaf.content().range(), text)))
}

#[inline(always)]
pub fn is_in_name(character: char) -> bool {
    matches!(character, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-')
        || !character.is_ascii() && is_foreign_letter(character)
}

#[cold]
fn is_foreign_letter(character: char) -> bool {
    character.is_alphanumeric()
}
