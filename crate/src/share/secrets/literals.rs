//! Tells a value that is written out from one that only says where to get it.

use regex_lite::Regex;

use crate::share::outline::{Entry, Outline};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    /// Empty, or read from elsewhere: `[newGuid()]`, `[listKeys(…)]`, `var.password`.
    Nothing,
    /// Joins text of its own to what it reads.
    Partly,
    Wholly,
}

/// The scalars in a value. A call counts as one.
pub fn leaves(value: &Entry) -> Vec<&Entry> {
    let text = value.value.text();
    let holds_entries =
        text.starts_with(['{', '[', '<']) || ["jsonencode(", "sensitive("].iter().any(|call| text.starts_with(call));
    if holds_entries && !value.children.is_empty() {
        value.children.iter().flat_map(leaves).collect()
    } else {
        vec![value]
    }
}

/// The plain strings that `sensitive()` is called with. A call may stand anywhere, even inside another string.
pub fn marked_sensitive(outline: &Outline) -> Vec<Span> {
    let (text, pattern) = (outline.file.text(), r#"\bsensitive\(\s*("(?:[^"\\\n]|\\.)+")"#);
    let Some(call) = (outline.is_hcl && text.contains("sensitive(")).then(|| Regex::new(pattern).ok()).flatten() else {
        return Vec::new();
    };
    let strings = call.captures_iter(text).filter_map(|found| found.get(1));
    strings.filter(|string| !string.as_str().contains("${")).map(|string| outline.file.slice(string.range())).collect()
}

pub fn is_empty(leaf: &Entry) -> bool {
    let is_empty_brackets = leaf.value.text().trim_matches(['{', '}', '[', ']', ' ', '\t', '\r', '\n']).is_empty();
    is_empty_brackets || leaf.text().is_empty() || leaf.value.text() == "null"
}

pub fn written(leaf: &Entry) -> Written {
    let (source, text) = (leaf.value.text(), leaf.text());
    let is_text = source.starts_with(['"', '\'', '“', '<']);
    let is_call = |inside: &str| inside.split_once('(').is_some_and(|(name, _)| is_path(name.trim()));
    match text.strip_prefix('[').and_then(|inside| inside.strip_suffix(']')) {
        _ if is_empty(leaf) => Written::Nothing,
        Some(expression) if is_text && is_call(expression) => in_expression(&expression.to_lowercase()),
        _ if is_text => match text.find("${").zip(text.rfind('}')).filter(|_| !text.contains("$${")) {
            None => Written::Wholly,
            Some((0, end)) if end + 1 == text.len() => in_hcl(&text),
            Some(_) => Written::Partly,
        },
        _ if source.contains(['(', '.']) && source.parse::<f64>().is_err() => in_hcl(source),
        _ => Written::Wholly,
    }
}

fn is_path(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|character| character.is_ascii_alphanumeric() || "._".contains(character))
}

fn in_expression(expression: &str) -> Written {
    let pieces: Vec<&str> = expression.split('\'').collect();
    let calls = |function: &str| pieces.iter().step_by(2).any(|code| code.contains(function));
    let is_name = |before: &str| ["parameters(", "variables("].iter().any(|call| before.trim_end().ends_with(call));
    let has_text = pieces.chunks_exact(2).any(|pair| !is_name(pair[0]) && !pair[1].is_empty());
    if !has_text || calls("reference(") || calls("list") {
        Written::Nothing
    } else if calls("parameters(") || calls("variables(") {
        Written::Partly
    } else {
        Written::Wholly
    }
}

fn in_hcl(expression: &str) -> Written {
    let reads = expression.split('"').step_by(2).any(|code| code.contains('.') || code.contains("file("));
    match (expression.contains('"'), reads) {
        (false, _) => Written::Nothing,
        (true, true) => Written::Partly,
        (true, false) => Written::Wholly,
    }
}
