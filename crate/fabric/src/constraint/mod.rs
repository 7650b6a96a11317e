//! Placement constraints, as Service Fabric 6.4 reads them: oddities included, since those are what people hit.

mod compare;
mod parser;

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

use self::parser::Parser;
pub use compare::{compare, number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Open,
    Close,
    Or,
    And,
    Equal,
    NotEqual,
    AtLeast,
    AtMost,
    Less,
    Greater,
    PrimaryIn,
    PrimaryNotIn,
    In,
    NotIn,
    Option,
    Not,
}

/// In the order in which they are tried, so `a ^Prod` is `^P` with `rod`.
const OPERATORS: [(&str, Operator); 16] = [
    ("(", Operator::Open),
    (")", Operator::Close),
    ("||", Operator::Or),
    ("&&", Operator::And),
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    (">=", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("^P", Operator::PrimaryIn),
    ("!^P", Operator::PrimaryNotIn),
    ("^", Operator::In),
    ("!^", Operator::NotIn),
    ("~", Operator::Option),
    ("!", Operator::Not),
];

/// Its steps in postfix order, so that neither evaluating nor dropping it recurses.
pub struct Constraint {
    pub text: String,
    steps: Vec<Step>,
}

enum Step {
    Word(Range<usize>),
    Apply(Operator),
}

/// `property operator value`
pub struct Comparison<'a> {
    pub property: &'a str,
    pub operator: Operator,
    pub value: &'a str,
    pub place: Range<usize>,
}

#[derive(Clone)]
pub struct ParseError {
    pub place: Range<usize>,
    pub reason: &'static str,
}

/// What a node has under a property's name.
pub enum Lookup<'a> {
    Value(&'a str),
    Missing,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Match,
    NoMatch,
    /// The node is excluded; there is no short circuit.
    Error,
    Unknown,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum MatchResult {
    Match,
    NoMatch,
    ParseError,
    EvalError,
}

pub fn match_constraint<'a>(text: &str, property: impl Fn(&str) -> Option<&'a str>, is_primary: bool) -> MatchResult {
    let lookup = |name: &str| property(name).map_or(Lookup::Missing, Lookup::Value);
    match Constraint::parse(text).map(|constraint| constraint.evaluate(&lookup, is_primary)) {
        Err(_) => MatchResult::ParseError,
        Ok(Verdict::Match) => MatchResult::Match,
        Ok(Verdict::Error) => MatchResult::EvalError,
        Ok(Verdict::NoMatch | Verdict::Unknown) => MatchResult::NoMatch,
    }
}

impl<'a> Lookup<'a> {
    pub fn value(&self) -> Option<&'a str> {
        if let Lookup::Value(value) = self { Some(value) } else { None }
    }

    pub fn compared(&self, operator: Operator, value: &str) -> Verdict {
        match self {
            Lookup::Value(own) => match compare(own, operator, value) {
                Some(true) => Verdict::Match,
                Some(false) => Verdict::NoMatch,
                None => Verdict::Error,
            },
            Lookup::Missing => Verdict::Error,
            Lookup::Unknown => Verdict::Unknown,
        }
    }
}

impl Operator {
    fn precedence(self) -> u8 {
        match self {
            Operator::Open | Operator::Close => 0,
            Operator::Or => 1,
            Operator::And => 2,
            Operator::Not => 4,
            _ => 3,
        }
    }

    /// Whether it stands between a name and a value.
    fn joins_words(self) -> bool {
        self.precedence() == Operator::Equal.precedence()
    }

    pub fn sign(self) -> &'static str {
        OPERATORS.iter().find(|(_, operator)| *operator == self).map_or("", |(sign, _)| sign)
    }

    pub fn is_ordering(self) -> bool {
        matches!(self, Operator::AtLeast | Operator::AtMost | Operator::Less | Operator::Greater)
    }

    /// The operator that is written so, if there is one.
    pub fn of(sign: &str) -> Option<Operator> {
        OPERATORS.iter().find(|(own, _)| *own == sign).map(|&(_, operator)| operator)
    }

    pub fn is_for_primary(self) -> bool {
        matches!(self, Operator::PrimaryIn | Operator::PrimaryNotIn)
    }
}

impl Constraint {
    pub fn parse(text: &str) -> Result<Constraint, ParseError> {
        let mut parser = Parser::default();
        match parser.read(text) {
            Ok(()) => Ok(Constraint { text: text.to_owned(), steps: parser.steps }),
            Err(error) => Err(parser.oddity.unwrap_or(error)),
        }
    }

    /// Those that read a property of the node, which `name ~ value` does not.
    pub fn comparisons(&self) -> impl Iterator<Item = Comparison<'_>> {
        self.comparisons_and_options().filter(|comparison| comparison.operator != Operator::Option)
    }

    fn comparisons_and_options(&self) -> impl Iterator<Item = Comparison<'_>> {
        self.steps.windows(3).filter_map(|steps| match steps {
            [Step::Word(property), Step::Word(value), Step::Apply(operator)] if operator.joins_words() => {
                Some(Comparison {
                    property: &self.text[property.clone()],
                    operator: *operator,
                    value: &self.text[value.clone()],
                    place: property.start..value.end,
                })
            }
            _ => None,
        })
    }

    /// The first letter of the value given as `name ~ value`; Service Fabric reads no more.
    pub fn option(&self, name: &str) -> Option<char> {
        let mut options = self.comparisons_and_options().filter(|comparison| comparison.operator == Operator::Option);
        options.find(|option| option.property == name)?.value.chars().next()
    }

    /// Whether it has neither a comparison nor an option.
    pub fn is_lone_word(&self) -> bool {
        self.comparisons_and_options().next().is_none()
    }

    pub fn restricts_primary(&self) -> bool {
        self.comparisons().any(|comparison| comparison.operator.is_for_primary())
    }

    /// The ordinary pass takes `^P` and `!^P` as true; the primary pass takes all other comparisons as true.
    pub fn evaluate<'a>(&self, lookup: &dyn Fn(&str) -> Lookup<'a>, is_primary: bool) -> Verdict {
        enum Operand<'t> {
            Word(&'t str),
            Truth(Verdict),
        }
        use Verdict::{Error, Match, NoMatch, Unknown};
        let mut stack = Vec::new();
        for step in &self.steps {
            let operator = match step {
                Step::Word(word) => {
                    stack.push(Operand::Word(&self.text[word.clone()]));
                    continue;
                }
                Step::Apply(operator) => *operator,
            };
            let (Some(right), Some(left)) = (stack.pop(), stack.pop()) else { return Error };
            stack.push(match (left, operator, right) {
                (_, Operator::Open, _) => Operand::Word("("),
                (Operand::Truth(Error), ..) | (.., Operand::Truth(Error)) => Operand::Truth(Error),
                (_, Operator::Not, Operand::Truth(truth)) => Operand::Truth(match truth {
                    Match => NoMatch,
                    NoMatch => Match,
                    other => other,
                }),
                (Operand::Truth(left), Operator::And | Operator::Or, Operand::Truth(right)) => {
                    let decisive = if operator == Operator::Or { Match } else { NoMatch };
                    let settled = [decisive, Unknown].into_iter().find(|truth| [left, right].contains(truth));
                    Operand::Truth(settled.unwrap_or(left))
                }
                (Operand::Word(property), _, Operand::Word(value)) if operator.joins_words() => {
                    Operand::Truth(match lookup(property) {
                        _ if operator == Operator::Option || operator.is_for_primary() != is_primary => Match,
                        own => own.compared(operator, value),
                    })
                }
                _ => Operand::Truth(Error),
            });
        }
        match stack.pop() {
            None | Some(Operand::Word("true")) => Match,
            Some(Operand::Word(_)) => NoMatch,
            Some(Operand::Truth(verdict)) => verdict,
        }
    }
}
