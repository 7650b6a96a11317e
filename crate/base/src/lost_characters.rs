//! Characters that were lost when a file was decoded as UTF-8 although it is not, as one in Windows-1252 is.
//!
//! The decoder leaves U+FFFD for each. What stood there is unknown, so each becomes a hole, and no value is judged by it.

use std::hash::Hash;

use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::value::{Hole, Kind, Text};
use crate::wording::{counted, quoted};

pub const LOST: &str = "\u{fffd}";
const MOST_LABELS: usize = 5;

pub fn has_lost(text: &str) -> bool {
    // The last of its bytes in UTF-8 is rare, and quick to look for.
    memchr::memchr(0xbd, text.as_bytes()).is_some() && text.contains(LOST)
}

/// A file with a zero in it is no text in any encoding.
pub fn warning(file: &Span) -> Option<Diagnostic> {
    let text = Some(file.text()).filter(|text| has_lost(text) && !text.contains('\0'))?;
    let count = counted(text.matches(LOST).count(), "character");
    let message = format!("{count} in {} could not be read; save the file as UTF-8", quoted(file.file_name()));
    let warning = Diagnostic::warning(codes::LOST_CHARACTER, message).with_note(
        "It was probably saved in another encoding, such as Windows-1252. A value with such a character is taken as unknown, and is not judged.",
    );
    let mut places: Vec<Span> =
        text.match_indices(LOST).take(1000).map(|(at, _)| file.part(at..at + LOST.len())).collect();
    places.dedup_by_key(|place| place.line());
    Some(places.iter().take(MOST_LABELS).fold(warning, |warning, place| warning.with_label(place, "this is not UTF-8")))
}

/// `place` tells its holes from those of another text that reads the same, as `Müller` and `Möller` now do.
pub fn with_holes(text: &str, place: impl Hash) -> Text {
    let mut holed = Text::default();
    for (index, part) in text.split(LOST).enumerate() {
        if index > 0 {
            holed.push_hole(Hole::new(LOST, Some(Kind::String), (&place, index)).into());
        }
        holed.push_str(part);
    }
    holed
}

/// Whether two names differ only where one of them has lost characters.
pub fn may_be_same(one: &str, other: &str) -> bool {
    let plain =
        |name: &str| name.chars().filter(char::is_ascii).map(|letter| letter.to_ascii_lowercase()).collect::<String>();
    !one.is_ascii() && !other.is_ascii() && (has_lost(one) || has_lost(other)) && plain(one) == plain(other)
}
