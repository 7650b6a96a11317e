//! Strings with holes.

use std::fmt::{self, Write};
use std::hash::Hasher;
use std::rc::Rc;

use ecow::EcoString;
use smallvec::SmallVec;

use super::case::{fold_case, fold_character, hash_ignoring_case, same_ignoring_case};
use super::{Hole, MASK, SharedStr};

/// Known pieces are never empty and never adjacent, so equal texts have equal pieces.
/// Most texts are one short piece, which takes no allocation.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pieces: SmallVec<[Piece; 1]>,
    is_secure: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Known(EcoString),
    Hole(Rc<Hole>),
}

impl Text {
    /// Its start, with room to grow to the length of a resource id.
    pub fn with_room(start: &str) -> Text {
        let mut known = EcoString::with_capacity(192);
        known.push_str(start);
        Text::of(Piece::Known(known))
    }

    fn of(piece: Piece) -> Text {
        Text { pieces: SmallVec::from_buf([piece]), is_secure: false }
    }

    pub fn is_secure(&self) -> bool {
        self.is_secure
    }

    /// Holes alone have nothing to hide.
    pub fn into_secure(self) -> Text {
        Text { is_secure: self.has_known_part(), ..self }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The text, if it has no holes.
    pub fn as_str(&self) -> Option<&str> {
        match self.pieces() {
            [] => Some(""),
            [Piece::Known(known)] => Some(known),
            _ => None,
        }
    }

    /// With its holes in braces, as it is displayed, but never masked.
    pub fn spelled(&self) -> SharedStr {
        let spelled = self
            .as_str()
            .map_or_else(|| self.pieces.iter().map(Piece::to_string).collect::<String>().into(), SharedStr::from);
        if self.is_secure { spelled.into_secure() } else { spelled }
    }

    pub fn is_known(&self) -> bool {
        self.as_str().is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Whether it is non-empty whatever its holes hold.
    pub fn has_known_part(&self) -> bool {
        self.known_parts().next().is_some()
    }

    pub fn known_parts(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| if let Piece::Known(known) = piece { Some(known.as_str()) } else { None })
    }

    /// What stands before the first hole.
    pub fn known_start(&self) -> &str {
        if let Some(Piece::Known(known)) = self.pieces.first() { known } else { "" }
    }

    /// What stands after the last hole.
    pub fn known_end(&self) -> &str {
        if let Some(Piece::Known(known)) = self.pieces.last() { known } else { "" }
    }

    pub fn weight(&self) -> usize {
        let weight = |piece: &Piece| match piece {
            Piece::Known(known) => known.len(),
            Piece::Hole(hole) => 16 + hole.text.len(),
        };
        self.pieces.iter().map(weight).sum()
    }

    pub fn push_str(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Known(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.pieces.push(Piece::Known(text.into())),
        }
    }

    pub fn push_hole(&mut self, hole: Rc<Hole>) {
        self.pieces.push(Piece::Hole(hole));
    }

    pub fn push(&mut self, other: &Text) {
        self.is_secure |= other.is_secure;
        for piece in &other.pieces {
            match piece {
                Piece::Known(known) => self.push_str(known),
                Piece::Hole(hole) => self.push_hole(hole.clone()),
            }
        }
    }

    pub fn join<'a>(parts: impl IntoIterator<Item = &'a Text>, separator: &str) -> Text {
        let mut joined = Text::default();
        for (index, part) in parts.into_iter().enumerate() {
            joined.push_str(if index > 0 { separator } else { "" });
            joined.push(part);
        }
        joined
    }

    /// The non-empty parts between slashes, taking no hole to hold one.
    pub fn segments(&self) -> Vec<Text> {
        let mut segments = Vec::with_capacity(12);
        let mut current = Text::default();
        for piece in &self.pieces {
            match piece {
                Piece::Hole(hole) => current.push_hole(hole.clone()),
                Piece::Known(known) => {
                    let mut start = 0;
                    for slash in memchr::memchr_iter(b'/', known.as_bytes()) {
                        current.push_str(&known[start..slash]);
                        if !current.is_empty() {
                            segments.push(std::mem::take(&mut current));
                        }
                        start = slash + 1;
                    }
                    current.push_str(&known[start..]);
                }
            }
        }
        segments.extend((!current.is_empty()).then_some(current));
        if self.is_secure { segments.into_iter().map(Text::into_secure).collect() } else { segments }
    }

    /// Whether it is exactly this word, in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.as_str().is_some_and(|own| same_ignoring_case(own, word))
    }

    /// Equal for two texts exactly when they are sure to be the same name.
    pub fn key(&self) -> String {
        let mut key = String::new();
        self.write_key(&mut key);
        key
    }

    fn write_key(&self, key: &mut String) {
        for piece in &self.pieces {
            match piece {
                Piece::Known(known) if known.is_ascii() => {
                    let start = key.len();
                    key.push_str(known);
                    key[start..].make_ascii_uppercase();
                }
                Piece::Known(known) => key.push_str(&fold_case(known)),
                // Folded text has no lower-case letter, so this cannot be mistaken for any.
                Piece::Hole(hole) => drop(write!(key, "h{:016x}", hole.caseless_fingerprint())),
            }
        }
    }

    /// Feeds the state with what [`Text::key`] would hold, without building it.
    pub fn hash_key(&self, state: &mut impl Hasher) {
        for piece in &self.pieces {
            match piece {
                Piece::Known(known) => hash_ignoring_case(known, state),
                Piece::Hole(hole) => state.write_u64(hole.caseless_fingerprint()),
            }
        }
    }

    /// None if it depends on what the holes hold.
    pub fn equals(&self, other: &Text) -> Option<bool> {
        if self == other { Some(true) } else { (!self.may_equal(other, |same| same)).then_some(false) }
    }

    /// Whether some values of the holes make the two the same name.
    pub fn may_be_same_name(&self, other: &Text) -> bool {
        self.may_equal(other, fold_character)
    }

    fn may_equal(&self, other: &Text, fold: fn(char) -> char) -> bool {
        let is_alike = |(own, theirs): (char, char)| own == theirs || fold(own) == fold(theirs);
        let ends_agree = self.known_end().chars().rev().zip(other.known_end().chars().rev()).all(is_alike)
            && self.known_start().chars().zip(other.known_start().chars()).all(is_alike);
        let (pattern, known) = match (self.as_str(), other.as_str()) {
            _ if !ends_agree => return false,
            (Some(own), Some(theirs)) => return own.chars().count() == theirs.chars().count(),
            (None, None) => return true,
            (None, Some(known)) => (self, known),
            (Some(known), None) => (other, known),
        };
        let folded = |text: &str| text.chars().map(fold).collect::<String>();
        let known = folded(known);
        let mut parts = pattern.known_parts().map(folded);
        parts.try_fold(known.as_str(), |rest, part| rest.split_once(&part).map(|(_, after)| after)).is_some()
    }
}

impl From<&str> for Text {
    fn from(known: &str) -> Self {
        if known.is_empty() { Text::default() } else { Text::of(Piece::Known(known.into())) }
    }
}

impl From<&SharedStr> for Text {
    fn from(known: &SharedStr) -> Self {
        Text { is_secure: known.is_secure(), ..Text::from(&**known) }
    }
}

impl From<Rc<Hole>> for Text {
    fn from(hole: Rc<Hole>) -> Self {
        Text::of(Piece::Hole(hole))
    }
}

impl From<Hole> for Text {
    fn from(hole: Hole) -> Self {
        Rc::new(hole).into()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.pieces == other.pieces
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.is_secure {
            true => formatter.write_str(MASK),
            false => self.pieces.iter().try_for_each(|piece| write!(formatter, "{piece}")),
        }
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Piece::Known(known) => formatter.write_str(known),
            Piece::Hole(hole) => write!(formatter, "{{{}}}", hole.text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a{x}b` has the hole `x`.
    fn text(spelled: &str) -> Text {
        let mut text = Text::default();
        for (index, part) in spelled.split(['{', '}']).enumerate() {
            if index % 2 == 0 { text.push_str(part) } else { text.push_hole(Rc::new(Hole::new(part, None, ()))) }
        }
        text
    }

    #[test]
    fn equality_is_decided_only_where_the_holes_cannot_change_it() {
        assert_eq!(text("a-{x}").equals(&text("a-{x}")), Some(true));
        assert_eq!(text("a-{x}").equals(&text("a-{y}")), None);
        assert_eq!(text("a-{x}-z").equals(&text("a-b-z")), None);
        assert_eq!(text("a-{x}").equals(&text("b-{x}")), Some(false));
        assert_eq!(text("{x}-nic").equals(&text("")), Some(false));
        assert_eq!(text("ab{x}ba").equals(&text("aba")), Some(false));
    }

    #[test]
    fn empty_segments_are_dropped() {
        assert_eq!(text("/a{x}//{y}/").segments(), [text("a{x}"), text("{y}")]);
    }

    #[test]
    fn a_name_keeps_its_key_when_its_letter_case_changes() {
        let hole = Rc::new(Hole::new("x", None, ()));
        assert_eq!(Text::from(hole.recased("toLower")).key(), Text::from(hole).key());
        assert_eq!(text("École").key(), text("éCOLE").key());
    }
}
