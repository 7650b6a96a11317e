//! Lets code that reads plain strings, such as a parser, read text with holes.

use std::rc::Rc;

use super::{Hole, Piece, Text};

/// Spells each hole as one character of Unicode's two private planes.
#[derive(Default)]
pub struct StandIns(Vec<Rc<Hole>>);

const FIRST: u32 = 0xf_0000;

impl StandIns {
    /// The bytes that one takes.
    pub const WIDTH: usize = 4;

    /// The length of the text once it is spelled.
    pub fn length_of(text: &Text) -> usize {
        text.pieces().iter().map(|piece| if let Piece::Known(known) = piece { known.len() } else { Self::WIDTH }).sum()
    }

    pub fn add(&mut self, hole: Rc<Hole>) -> char {
        self.0.push(hole);
        char::from_u32(FIRST + self.0.len() as u32 - 1).unwrap_or(char::MAX)
    }

    pub fn spell(&mut self, text: &Text) -> String {
        let mut spelled = String::new();
        for piece in text.pieces() {
            match piece {
                Piece::Known(known) => spelled.push_str(known),
                Piece::Hole(hole) => spelled.push(self.add(hole.clone())),
            }
        }
        spelled
    }

    pub fn hole(&self, character: char) -> Option<&Rc<Hole>> {
        self.0.get((character as u32).checked_sub(FIRST)? as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn read(&self, spelled: &str) -> Text {
        let (mut text, mut start) = (Text::default(), 0);
        for (at, hole) in spelled.char_indices().filter_map(|(at, character)| Some((at, self.hole(character)?))) {
            text.push_str(&spelled[start..at]);
            text.push_hole(hole.clone());
            start = at + Self::WIDTH;
        }
        text.push_str(&spelled[start..]);
        text
    }
}
