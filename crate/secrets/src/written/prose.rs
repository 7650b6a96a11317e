//! The secrets in text that has no outline to go by: comments, the insides of strings, and files that are broken or of
//! another kind.

use std::ops::Range;

use base::outline::{Outline, holding};
use base::wording::quoted;

use super::Secret;
use super::assignments::{self, Assignment};
use super::declarations::Declarations;
use crate::names::{self, Hint};
use crate::search::range_in;
use crate::shapes::{self, STAND_IN, looks_like_password, may_be_password};

/// A value with one of these in it, or at its start, says where to get the secret.
const READS: [&str; 5] = ["${", "parameters(", "variables(", "reference(", "listKeys("];
const REFERENCES: [&str; 5] = ["var.", "local.", "data.", "module.", "random_"];

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Code,
    String,
    Prose,
}

/// `held` are the secrets that the outline shows.
pub fn secrets(outline: &Outline, declarations: &Declarations, held: &[Secret]) -> Vec<Secret> {
    let text = outline.file.text();
    let mut found = assigned(outline, declarations);
    found.extend(shapes::in_text(text).into_iter().map(|(part, kind)| look_alike(part, kind)));
    let is_loose =
        outline.is_broken || names::hint(outline.file.file_name().split('.').next().unwrap_or_default()) != Hint::None;
    let whole = 0..text.len();
    for region in if is_loose { std::slice::from_ref(&whole) } else { &outline.comments } {
        let passwords = words(text, region.clone()).filter(|word| looks_like_password(&text[word.clone()]));
        found.extend(passwords.map(|word| look_alike(word, "a password")));
    }
    found.extend(outline.comments.iter().flat_map(|comment| recalled_in(text, comment)));
    found.extend(held.iter().filter_map(|secret| comment_beside(secret, outline)));
    found
}

fn look_alike(part: Range<usize>, kind: &str) -> Secret {
    Secret::at(part, format!("what looks like {kind}"))
}

/// In a comment that speaks of a secret or of what a value was, a word need be less odd to count.
fn recalled_in(text: &str, comment: &Range<usize>) -> impl Iterator<Item = Secret> {
    let mut is_expected = false;
    let is_recalled = move |word: &Range<usize>| {
        let word = &text[word.clone()];
        let is_cue = names::is_among(word, "was old previous") || names::hint(word) != Hint::None;
        is_expected |= is_cue;
        is_expected && !is_cue && may_be_password(word) && !word.contains(['/', '.', '_', '=', '$'])
    };
    words(text, comment.clone()).filter(is_recalled).map(|word| look_alike(word, "a password"))
}

/// The values that are given to secure names, or to names like those of secrets.
fn assigned(outline: &Outline, declarations: &Declarations) -> Vec<Secret> {
    let (text, mut found, mut read) = (outline.file.text(), Vec::new(), 0);
    for assignment in assignments::in_text(text) {
        let is_within = |regions| {
            holding(regions, assignment.key_start)
                .is_some_and(|region: &Range<usize>| assignment.value_start < region.end)
        };
        let setting = match assignment.key_start {
            start if start < read => continue,
            _ if outline.is_prose || is_within(&outline.comments) => Setting::Prose,
            _ if is_within(&outline.strings) => Setting::String,
            _ if outline.is_broken || outline.is_data || outline.is_bicep() => Setting::Code,
            _ => continue,
        };
        let hint_of = |name: &str| {
            let is_typo =
                || setting == Setting::Code && assignment.subject == Some(name) && declarations.is_typo_of_secure(name);
            // A single letter stands before a `=` for many reasons.
            let is_telling = name.len() > 1 || text[assignment.value_start..].starts_with(['"', '\'']);
            match name {
                _ if declarations.is_secure(name) && is_telling || is_typo() => Hint::Strong,
                "-p" | "-P" if !text[assignment.value_start..].starts_with(['/', '.', '~']) => Hint::Weak,
                _ => declarations.hint(name),
            }
        };
        let mut names = assignment.subject.into_iter().chain([assignment.key]).map(|name| (name, hint_of(name)));
        let Some((name, hint)) = names.find(|(_, hint)| *hint != Hint::None) else { continue };
        let ends: &[char] = match (setting, assignment.separator) {
            (_, '>') => &['<'],
            (Setting::String, _) if text[..assignment.key_start].ends_with(['?', '&']) => &['&', '\\'],
            (Setting::String, _) => &[';', '\\'],
            _ => &[],
        };
        let (part, is_quoted) = assignment.value(text, ends);
        let is_secret = hint.fits(&text[part.clone()])
            && is_written_out(&text[part.clone()], is_quoted)
            && (is_quoted || is_bare_value(&assignment, text, &part, setting));
        read = if is_secret || !is_quoted { part.end } else { read };
        found.extend(is_secret.then(|| Secret::at(part, quoted(name.trim_start_matches('-')))));
    }
    found
}

fn is_written_out(value: &str, is_quoted: bool) -> bool {
    // In `concat('Password=', …)` the quote after the name ends a string.
    let is_after_string = value.trim_start().starts_with([',', ')', ']', '+']);
    let is_variable = value.starts_with('$') && !value.contains(|next: char| next.is_ascii_digit());
    let is_code = value.starts_with('[') && value.ends_with(']') || !is_quoted && value.contains(['(', '{']);
    let reads = READS.iter().any(|read| value.contains(read)) || REFERENCES.iter().any(|root| value.starts_with(root));
    !value.contains(STAND_IN) && !reads && (!(is_after_string || is_variable || is_code) || looks_like_password(value))
}

/// As opposed to the first word of a sentence, or a name in code.
fn is_bare_value(assignment: &Assignment, text: &str, part: &Range<usize>, setting: Setting) -> bool {
    let ends_line =
        text[part.end..].trim_start_matches([' ', '\t']).chars().next().is_none_or(|next| "\r\n".contains(next));
    let is_list = text[assignment.value_start..].starts_with('[') && part.start > assignment.value_start;
    is_list
        || may_be_password(&text[part.clone()])
        || setting != Setting::Code && (assignment.separator != ':' || ends_line)
}

fn words(text: &str, region: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let words = text[region].split(|next: char| next.is_whitespace() || "\"'`“”,;:()[]{}<>".contains(next));
    words.map(|word| range_in(text, word.trim_end_matches('.')))
}

/// What is noted after a secret on its line is often the one before it.
fn comment_beside(secret: &Secret, outline: &Outline) -> Option<Secret> {
    let (text, end) = (outline.file.text(), secret.parts.last()?.end);
    let comment = outline.comments.get(outline.comments.partition_point(|comment| comment.start < end))?;
    let words = outline.file.slice(comment.clone()).trimmed_of(|next| next.is_whitespace() || "/*#".contains(next));
    let is_beside = text[end..words.range().start.max(end)].chars().all(|next| " \t\"',}]/*#".contains(next));
    (is_beside && !["", STAND_IN].contains(&words.text()))
        .then(|| Secret::at(words.range(), format!("the comment beside {}", secret.what)))
}
