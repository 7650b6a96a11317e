//! One comparison: as numbers if both sides are numbers, else as URIs if both are, else as exact text.

use super::Operator;

/// None if the operator cannot compare such values.
pub fn compare(own: &str, operator: Operator, value: &str) -> Option<bool> {
    if let Some((own, value)) = number(own).zip(number(value)) {
        return match operator {
            Operator::Equal => Some(own == value),
            Operator::NotEqual => Some(own != value),
            Operator::AtLeast => Some(own >= value),
            Operator::AtMost => Some(own <= value),
            Operator::Less => Some(own < value),
            Operator::Greater => Some(own > value),
            _ => None,
        };
    }
    let (is_equal, is_within) = match Uri::parse(own).zip(Uri::parse(value)) {
        Some((own, value)) => {
            let is_same_place =
                own.scheme.eq_ignore_ascii_case(value.scheme) && own.authority.eq_ignore_ascii_case(value.authority);
            (is_same_place && own.path == value.path, is_same_place && own.segments().starts_with(&value.segments()))
        }
        None => (own == value, own.starts_with(value)),
    };
    match operator {
        Operator::Equal => Some(is_equal),
        Operator::NotEqual => Some(!is_equal),
        Operator::In | Operator::PrimaryIn => Some(is_within),
        Operator::NotIn | Operator::PrimaryNotIn => Some(!is_within),
        _ => None,
    }
}

/// As C's `wcstod` reads it, if it reads all of it: white space may lead, and nothing at all is zero.
pub fn number(text: &str) -> Option<f64> {
    let digits = text.trim_ascii_start();
    let is_decimal = digits.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    if text.is_empty() { Some(0.0) } else { digits.parse().ok().filter(|_| is_decimal) }
}

struct Uri<'a> {
    scheme: &'a str,
    authority: &'a str,
    path: &'a str,
}

impl<'a> Uri<'a> {
    fn parse(text: &'a str) -> Option<Uri<'a>> {
        let (scheme, rest) = text.split_once(':')?;
        let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme.chars().all(|next| next.is_ascii_alphanumeric() || matches!(next, '+' | '-' | '.'));
        let (authority, path) =
            rest.strip_prefix("//").map_or(("", rest), |rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
        let path = if path.is_empty() && !authority.is_empty() { "/" } else { path };
        is_scheme.then_some(Uri { scheme, authority, path })
    }

    /// A trailing slash adds an empty segment.
    fn segments(&self) -> Vec<&'a str> {
        let path = self.path.strip_prefix('/').unwrap_or(self.path);
        if path.is_empty() { Vec::new() } else { path.split('/').collect() }
    }
}
