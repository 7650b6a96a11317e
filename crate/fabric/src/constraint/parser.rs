//! From a constraint's text to its steps.

use std::ops::Range;

use super::{OPERATORS, Operator, ParseError, Step};

/// A loose shunting-yard: it does not mind where an operand stood, so `== a (b)` and `a (b) ==` are `a == b`.
#[derive(Default)]
pub(super) struct Parser {
    pub steps: Vec<Step>,
    operators: Vec<(Operator, Range<usize>)>,
    /// For each, whether it is the blank that `!` brings as its left side, which no other operator takes.
    operands: Vec<bool>,
    /// The first thing that is out of place. It fails no parse by itself, but is the likeliest cause if one fails.
    pub oddity: Option<ParseError>,
}

impl Parser {
    fn push_word(&mut self, word: Range<usize>) {
        self.operands.push(word.is_empty());
        self.steps.push(Step::Word(word));
    }

    fn note_oddity(&mut self, place: &Range<usize>, reason: &'static str) {
        self.oddity.get_or_insert(ParseError { place: place.clone(), reason });
    }

    fn reduce_while(&mut self, goes_first: impl Fn(Operator) -> bool) -> Result<(), ParseError> {
        while let Some((operator, place)) = self.operators.pop_if(|(operator, _)| goes_first(*operator)) {
            let (right, left) = (self.operands.pop(), self.operands.pop());
            if right != Some(false) || left.is_none_or(|is_blank| is_blank && operator != Operator::Not) {
                let reason = match operator {
                    Operator::Open => "this bracket is never closed",
                    _ => "this operator lacks one of its sides",
                };
                return Err(ParseError { place, reason });
            }
            self.operands.push(false);
            self.steps.push(Step::Apply(operator));
        }
        Ok(())
    }

    pub fn read(&mut self, text: &str) -> Result<(), ParseError> {
        let operator_at =
            |at: usize| OPERATORS.into_iter().find(|(sign, _)| text.as_bytes()[at..].starts_with(sign.as_bytes()));
        let (mut at, mut follows_close) = (0, false);
        while at < text.len() {
            let (end, next) =
                (at..text.len()).find_map(|end| Some((end, Some(operator_at(end)?)))).unwrap_or((text.len(), None));
            // Only the plain space is trimmed; a tab or a line break stays in the word.
            let word = text[at..end].trim_matches(' ');
            let start = end - text[at..end].trim_start_matches(' ').len();
            let is_word =
                if follows_close { word.contains(|part| !" \t\r\n".contains(part)) } else { !word.is_empty() };
            if follows_close && (is_word || next.is_none()) {
                let reason = "an operator, such as `&&` or `||`, must follow `)`";
                return Err(ParseError { place: at..end, reason });
            } else if is_word {
                self.push_word(start..start + word.len());
            }
            let Some((sign, operator)) = next else { break };
            let place = end..end + sign.len();
            (at, follows_close) = (place.end, operator == Operator::Close);
            if operator == Operator::Close {
                self.reduce_while(|open| open != Operator::Open)?;
                self.operators.pop().ok_or(ParseError { place, reason: "this bracket closes nothing" })?;
                continue;
            } else if at == text.len() {
                self.note_oddity(&place, "something must follow this");
            } else if operator == Operator::Not && is_word {
                self.note_oddity(&place, "`!` goes before a bracket, as in `!(a == b)`");
            }
            match operator {
                Operator::Not => self.push_word(end..end),
                Operator::Open => {}
                _ => self.reduce_while(|open| open.precedence() >= operator.precedence())?,
            }
            self.operators.push((operator, place));
        }
        self.reduce_while(|_| true)?;
        let reason = "these parts are not joined by operators; a line break before `(` counts as a word";
        (self.operands.len() == 1 || text.is_empty()).then_some(()).ok_or(ParseError { place: 0..text.len(), reason })
    }
}
