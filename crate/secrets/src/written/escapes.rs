//! Text with its escapes undone, since one secret can be spelled in many ways.

use std::ops::Range;

use base::syntax::json;

/// Reads the escape at the start of a text: the character that it stands for, and its length.
type Unescape = fn(&str) -> Option<(char, usize)>;

/// Of JSON and HCL, of XML, and of a string in an ARM expression; each with its first character.
const KINDS: [(char, Unescape); 3] =
    [('\\', json::unescape), ('&', entity), ('\'', |text| text.starts_with("''").then_some(('\'', 2)))];

pub struct Reading {
    pub text: String,
    /// The end of each escape, in this text and in the written one.
    ends: Vec<(usize, usize)>,
}

/// The text as it is, and as each kind of escape that it holds would have it.
pub fn readings(written: &str) -> impl Iterator<Item = Reading> {
    let unescaped = KINDS.into_iter().map(|kind| Reading::new(written, kind));
    let plain = Reading { text: written.to_owned(), ends: Vec::new() };
    std::iter::once(plain).chain(unescaped.filter(|reading| !reading.ends.is_empty()))
}

impl Reading {
    fn new(written: &str, (first, unescape): (char, Unescape)) -> Reading {
        let (mut text, mut ends, mut read) = (String::new(), Vec::new(), 0);
        for (at, _) in written.match_indices(first) {
            let Some((character, length)) = unescape(&written[at..]).filter(|_| at >= read) else { continue };
            text.push_str(&written[read..at]);
            text.push(character);
            read = at + length;
            ends.push((text.len(), read));
        }
        Reading { text: text + &written[read..], ends }
    }

    pub fn as_written(&self, part: Range<usize>) -> Range<usize> {
        let offset = |at: usize| {
            let before = &self.ends[..self.ends.partition_point(|&(end, _)| end <= at)];
            before.last().map_or(at, |&(end, written_end)| written_end + at - end)
        };
        offset(part.start)..offset(part.end)
    }
}

fn entity(text: &str) -> Option<(char, usize)> {
    let end = text.bytes().take("&#x10FFFF;".len()).position(|byte| byte == b';')?;
    let character = match &text[1..end] {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        name => char::from_u32(match name.strip_prefix("#x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        })?,
    };
    Some((character, end + 1))
}
