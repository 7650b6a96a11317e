//! .NET's standard and custom number formats, in the culture en-US.

use std::iter::repeat_n;

#[derive(Clone, Copy)]
pub enum Number {
    Int(i64),
    Float(f64),
}

/// .NET allows a billion digits; nothing real needs more than this.
const LARGEST_PRECISION: usize = 9999;

/// The shortest text that reads back as the same number.
pub fn shortest(number: f64) -> String {
    if !number.is_finite() {
        return if number.is_nan() {
            "NaN"
        } else if number < 0.0 {
            "-∞"
        } else {
            "∞"
        }
        .to_owned();
    }
    let decimal = Decimal::parse(&format!("{number:e}"));
    decimal.general(decimal.digits.len().max(15) as i32 + i32::from(decimal.point == 16), 'E')
}

/// None if the format is not valid for this number.
pub fn format(number: Number, pattern: &str) -> Option<String> {
    let Some(letter) = pattern.chars().next() else {
        return format(number, "G");
    };
    if let Number::Float(float) = number
        && !float.is_finite()
    {
        return Some(shortest(float));
    }
    if !letter.is_ascii_alphabetic() || !pattern[1..].bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(custom(Decimal::of(number, 14), pattern, matches!(number, Number::Float(_))));
    }
    let precision = match &pattern[1..] {
        "" => None,
        digits => Some(digits.parse().ok().filter(|&precision: &usize| precision <= LARGEST_PRECISION)?),
    };
    standard(number, letter, precision)
}

fn standard(number: Number, letter: char, precision: Option<usize>) -> Option<String> {
    let exact = Decimal { ties_to_even: matches!(number, Number::Float(_)), ..Decimal::of(number, 800) };
    let (sign, width) = (exact.sign(), precision.unwrap_or(0));
    let exponent_letter = if letter.is_ascii_lowercase() { 'e' } else { 'E' };
    Some(match (letter.to_ascii_uppercase(), number) {
        ('D', Number::Int(int)) => format!("{sign}{:0width$}", int.unsigned_abs()),
        ('B', Number::Int(int)) => format!("{int:0width$b}"),
        ('X', Number::Int(int)) if letter == 'x' => format!("{int:0width$x}"),
        ('X', Number::Int(int)) => format!("{int:0width$X}"),
        ('F', _) => format!("{sign}{}", exact.fixed(precision.unwrap_or(3), false)),
        ('N', _) => format!("{sign}{}", exact.fixed(precision.unwrap_or(3), true)),
        ('C', _) => format!("{sign}${}", exact.fixed(precision.unwrap_or(2), true)),
        ('P', _) => format!("{sign}{}%", exact.scaled(2).fixed(precision.unwrap_or(3), true)),
        ('E', _) => format!("{sign}{}", exact.scientific(precision.unwrap_or(6), exponent_letter, 3)),
        ('G' | 'R', Number::Int(int)) if width == 0 => int.to_string(),
        ('G' | 'R', Number::Float(float)) if width == 0 || letter.eq_ignore_ascii_case(&'R') => {
            shortest(float).replace('E', &exponent_letter.to_string())
        }
        ('G' | 'R', _) => exact.rounded(width as i32).general(width as i32, exponent_letter),
        _ => return None,
    })
}

/// 0.`digits` × 10^`point`, without trailing zeros. Zero has no digits.
#[derive(Clone)]
struct Decimal {
    is_negative: bool,
    digits: Vec<u8>,
    point: i32,
    /// Otherwise halves are rounded away from zero.
    ties_to_even: bool,
}

impl Decimal {
    fn of(number: Number, float_decimals: usize) -> Decimal {
        Decimal::parse(&match number {
            Number::Int(int) => format!("{int:e}"),
            Number::Float(float) => format!("{float:.float_decimals$e}"),
        })
    }

    fn parse(scientific: &str) -> Decimal {
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        Decimal {
            is_negative: mantissa.starts_with('-'),
            digits,
            ties_to_even: false,
            point: exponent.parse().unwrap_or(0) + 1,
        }
        .trimmed()
    }

    fn trimmed(mut self) -> Decimal {
        while self.digits.pop_if(|digit| *digit == b'0').is_some() {}
        self.point = if self.digits.is_empty() { 0 } else { self.point };
        self
    }

    fn sign(&self) -> &'static str {
        if self.is_negative { "-" } else { "" }
    }

    fn scaled(&self, power: i32) -> Decimal {
        Decimal { point: self.point.saturating_add(power), ..self.clone() }.trimmed()
    }

    /// To that many significant digits.
    fn rounded(&self, significant: i32) -> Decimal {
        let mut rounded = self.clone();
        rounded.digits.truncate(significant.max(0) as usize);
        let is_tie = self.digit(significant) == '5' && self.digits.len() as i32 == significant + 1;
        let stays = is_tie && self.ties_to_even && (self.digit(significant - 1) as u8).is_multiple_of(2);
        if self.digit(significant) >= '5' && !stays {
            while rounded.digits.pop_if(|digit| *digit == b'9').is_some() {}
            match rounded.digits.last_mut() {
                Some(last) => *last += 1,
                None => (rounded.digits, rounded.point) = (vec![b'1'], rounded.point + 1),
            }
        }
        rounded.trimmed()
    }

    fn digit(&self, index: i32) -> char {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index)).map_or('0', |&digit| digit as char)
    }

    fn whole_digits(&self, at_least: usize) -> String {
        (self.point.min(self.point - at_least as i32).min(0)..self.point).map(|index| self.digit(index)).collect()
    }

    fn decimals(&self, count: usize) -> String {
        (self.point..self.point + count as i32).map(|index| self.digit(index)).collect()
    }

    fn fixed(&self, decimals: usize, is_grouped: bool) -> String {
        let rounded = self.rounded(self.point + decimals as i32);
        let whole = rounded.whole_digits(1);
        let mut text: String = (0..whole.len()).map(|index| whole_digit(&whole, index, is_grouped)).collect();
        text.extend(repeat_n('.', decimals.min(1)));
        text + &rounded.decimals(decimals)
    }

    fn scientific(&self, decimals: usize, letter: char, exponent_width: usize) -> String {
        let rounded = self.rounded(decimals as i32 + 1);
        let exponent = if rounded.digits.is_empty() { 0 } else { rounded.point - 1 };
        let mantissa = rounded.scaled(-exponent).fixed(decimals, false);
        format!("{mantissa}{letter}{exponent:+0width$}", width = exponent_width + 1)
    }

    fn general(&self, precision: i32, letter: char) -> String {
        let significant = self.digits.len() as i32;
        let digits = match self.point > precision || self.point < -3 {
            true => self.scientific(self.digits.len() - 1, letter, 2),
            false => self.fixed((significant - self.point).max(0) as usize, false),
        };
        format!("{}{digits}", self.sign())
    }
}

/// One digit of a whole number, with the comma that follows it if any.
fn whole_digit(whole: &str, index: usize, is_grouped: bool) -> String {
    let following = whole.len() - 1 - index;
    format!(
        "{}{}",
        &whole[index..=index],
        if is_grouped && following > 0 && following.is_multiple_of(3) { "," } else { "" }
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Digit { is_required: bool },
    Point,
    Comma,
    Percent,
    Section,
    Exponent { letter: char, shows_plus: bool, width: usize },
    Literal(char),
}

fn tokens(pattern: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = pattern.chars();
    while let Some(character) = rest.next() {
        let unsigned = rest.as_str().strip_prefix(['+', '-']).unwrap_or(rest.as_str());
        match character {
            '0' | '#' => tokens.push(Token::Digit { is_required: character == '0' }),
            '.' => tokens.push(Token::Point),
            ',' => tokens.push(Token::Comma),
            '%' => tokens.push(Token::Percent),
            ';' => tokens.push(Token::Section),
            '\\' => tokens.extend(rest.next().map(Token::Literal)),
            '\'' | '"' => tokens.extend(rest.by_ref().take_while(|&next| next != character).map(Token::Literal)),
            'e' | 'E' if unsigned.starts_with('0') => {
                let after = unsigned.trim_start_matches('0');
                let (shows_plus, width) = (rest.as_str().starts_with('+'), (unsigned.len() - after.len()).min(10));
                tokens.push(Token::Exponent { letter: character, shows_plus, width });
                rest = after.chars();
            }
            _ => tokens.push(Token::Literal(character)),
        }
    }
    tokens
}

/// Up to three sections: for positive numbers, negative ones and zero.
fn custom(number: Decimal, pattern: &str, has_negative_zero: bool) -> String {
    let tokens = tokens(pattern);
    let sections: Vec<&[Token]> = tokens.split(|&token| token == Token::Section).collect();
    let own = |index: usize| sections.get(index).copied().filter(|section| !section.is_empty());
    let negative_section = own(1).filter(|_| number.is_negative);
    let (text, is_zero) = section(&number, negative_section.unwrap_or(sections[0]));
    match (is_zero, own(2)) {
        (true, Some(zero_section)) => section(&Decimal::parse("0"), zero_section).0,
        (true, None) if sections.len() > 1 => section(&Decimal::parse("0"), sections[0]).0,
        _ if negative_section.is_some() || text.is_empty() || (is_zero && !has_negative_zero) => text,
        _ => format!("{}{text}", number.sign()),
    }
}

/// The text without a sign, and whether the number rounded to zero.
fn section(number: &Decimal, tokens: &[Token]) -> (String, bool) {
    let is_digit = |token: &Token| matches!(token, Token::Digit { .. });
    let (before, after) =
        tokens.split_at(tokens.iter().position(|&token| token == Token::Point).unwrap_or(tokens.len()));
    let [whole_slots, decimal_slots]: [Vec<Token>; 2] =
        [before, after].map(|part| part.iter().copied().filter(is_digit).collect());
    let is_required = |token: &Token| *token == Token::Digit { is_required: true };
    let least_whole = whole_slots.iter().position(is_required).map_or(0, |first| whole_slots.len() - first);
    let least_decimals = decimal_slots.iter().rposition(is_required).map_or(0, |last| last + 1);

    // A comma between digits groups them; one after the last whole digit divides by a thousand.
    let digit_run = before.iter().position(is_digit).zip(before.iter().rposition(is_digit));
    let count = |part: &[Token], wanted: Token| part.iter().filter(|&&token| token == wanted).count() as i32;
    let is_grouped = digit_run.is_some_and(|(first, last)| before[first..last].contains(&Token::Comma));
    let thousands = digit_run.map_or(0, |(_, last)| count(&before[last..], Token::Comma));
    let mut number = number.scaled(2 * count(tokens, Token::Percent) - 3 * thousands);

    let mut exponent = 0;
    if tokens.iter().any(|token| matches!(token, Token::Exponent { .. })) && !number.digits.is_empty() {
        number = number.rounded((whole_slots.len() + decimal_slots.len()) as i32);
        exponent = number.point - whole_slots.len() as i32;
        number = number.scaled(-exponent);
    }
    let number = number.rounded(number.point + decimal_slots.len() as i32);
    let whole = number.whole_digits(least_whole);
    let decimals = number.decimals(((number.digits.len() as i32 - number.point).max(0) as usize).max(least_decimals));

    let mut text = String::new();
    let (mut slots_left, mut written, mut decimal_digits) = (whole_slots.len(), 0, decimals.chars());
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            Token::Digit { .. } if index > before.len() => text.extend(decimal_digits.next()),
            Token::Digit { .. } | Token::Point if index <= before.len() => {
                // The first slot takes all the digits that have no slot of their own.
                slots_left = slots_left.saturating_sub(1);
                while written + slots_left < whole.len() {
                    text.push_str(&whole_digit(&whole, written, is_grouped));
                    written += 1;
                }
                text.extend((token == Token::Point && !decimals.is_empty()).then_some('.'));
            }
            Token::Exponent { letter, shows_plus, width } => {
                let sign = if exponent < 0 {
                    "-"
                } else if shows_plus {
                    "+"
                } else {
                    ""
                };
                text.push_str(&format!("{letter}{sign}{:0width$}", exponent.abs()));
            }
            Token::Percent => text.push('%'),
            Token::Literal(character) => text.push(character),
            _ => {}
        }
    }
    (text, number.digits.is_empty())
}
