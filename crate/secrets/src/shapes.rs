//! Tells by its shape that a text is a secret, or plainly none.

use std::ops::Range;

use crate::names::{Hint, hint, is_among};

/// Stands in a link where a value cannot simply be removed. It is long enough for most rules on passwords.
pub const STAND_IN: &str = "left-out-of-link";

const SHORTEST_PASSWORD: usize = 8;
/// Longer Base64 is a script, a certificate or a picture.
const KEY_LENGTHS: Range<usize> = 32..129;
const LONGEST_PEM_LABEL: usize = 40;
const PASSWORD_MARKS: &[u8] = b"!@#$%^&*?~+";

/// The keys, tokens and signatures in a text, each with what it looks like.
pub fn in_text(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = text.as_bytes()[at..].iter().position(is_in_key).map(|skipped| at + skipped) {
        let (before, rest) = (&text[..start], &text[start..]);
        let word = &rest[..rest.bytes().position(|byte| !is_in_key(&byte)).unwrap_or(rest.len())];
        let (length, secret) = match word {
            _ if word.ends_with("-----BEGIN") => pem_block(rest),
            "sig" | "Sig" if rest[3..].starts_with('=') => value_after(word, rest, "a SAS signature"),
            "code" if rest[4..].starts_with('=') && before.ends_with(['?', '&']) => value_after(word, rest, "a key"),
            "Bearer" | "Basic" if rest[word.len()..].starts_with(' ') => credentials_after(word, rest),
            _ if word.starts_with("//") && before.ends_with(':') => password_in_address(rest, word),
            _ => (word.len(), token(word, before)),
        };
        found.extend(secret.map(|(part, kind)| (start + part.start..start + part.end, kind)));
        at = start + length;
    }
    found
}

/// How much of a text has been read, and the secret in that.
type Reading = (usize, Option<(Range<usize>, &'static str)>);

#[inline(always)]
fn is_in_key(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-' | b'~' | b'.')
}

/// A certificate is read too, so that its lines are not taken for keys.
fn pem_block(text: &str) -> Reading {
    let label = text.find("BEGIN").unwrap_or_default();
    let length = text.as_bytes()[label..].windows(5).take(LONGEST_PEM_LABEL).position(|dashes| dashes == b"-----");
    let Some(start) = length.map(|length| label + length + 5) else { return (label, None) };
    let body =
        text[start..].split("-----").next().and_then(|body| body.split(['"', '\'', '<']).next()).unwrap_or_default();
    let lines = start + body.len() - body.trim_start().len()..start + body.trim_end().len();
    let is_private = text[..start].contains("PRIVATE") && !lines.is_empty() && &text[lines.clone()] != STAND_IN;
    (start + body.len(), is_private.then_some((lines, "a private key")))
}

/// `text` starts with `word` and one separator.
fn value_after(word: &str, text: &str, kind: &'static str) -> Reading {
    let start = word.len() + 1;
    let end = start + text[start..].bytes().take_while(|byte| is_in_key(byte) || b"%=".contains(byte)).count();
    (end, (end - start >= SHORTEST_PASSWORD && &text[start..end] != STAND_IN).then_some((start..end, kind)))
}

/// As in an `Authorization` header. Else the word is that of a sentence, or of a SKU.
fn credentials_after(scheme: &str, text: &str) -> Reading {
    match value_after(scheme, text, "a token") {
        (end, Some((part, kind))) if may_be_password(&text[part.clone()]) => (end, Some((part, kind))),
        _ => (scheme.len(), None),
    }
}

/// Of `//name:password@host`. `word` is the start of that, up to the colon.
fn password_in_address(text: &str, word: &str) -> Reading {
    let after = text[word.len()..].strip_prefix(':').filter(|_| !word[2..].contains('/')).unwrap_or_default();
    let authority = after.split(|next: char| next.is_whitespace() || "/\"'{".contains(next)).next().unwrap_or_default();
    let password = authority.rsplit_once('@').map(|(password, _)| password).filter(|text| !is_plainly_public(text));
    (word.len(), password.map(|password| (word.len() + 1..word.len() + 1 + password.len(), "a password")))
}

fn token(word: &str, before: &str) -> Option<(Range<usize>, &'static str)> {
    // The letter of an escape such as `\n` is no part of what follows it.
    let start = usize::from(before.ends_with('\\'));
    let word = word[start..].trim_end_matches('.');
    let count = |mark: u8| word.bytes().filter(|&byte| byte == mark).count();
    let kind = match word.as_bytes() {
        _ if word.len() < KEY_LENGTHS.start => return None,
        [b'e', b'y', b'J', ..] if count(b'.') >= 2 => "a JSON web token",
        // In Base64, the version number with which a private key or a PFX file starts, and a certificate does not.
        [b'M', b'I', b'I', _, _, _, b'B', b'A', ..] => "a private key",
        // The public half of an SSH key.
        [b'A', b'A', b'A', b'A', ..] if before.ends_with(' ') => return None,
        _ if word.len() == 86 && count(b'.') + count(b'-') + count(b'_') == 0 => "a storage key",
        _ if KEY_LENGTHS.contains(&word.len())
            && 12 * (count(b'/') + count(b'.')) <= word.len()
            && looks_random(word) =>
        {
            "a key"
        }
        _ => return None,
    };
    Some((start..start + word.len(), kind))
}

/// Random text changes between capitals, small letters and digits at two characters of three, and a name at few.
pub fn looks_random(word: &str) -> bool {
    let (bytes, classes) = (word.as_bytes(), [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit]);
    let class = |byte: &u8| classes.iter().position(|is_of| is_of(byte));
    let is_change = |pair: &&[u8]| class(&pair[0]).zip(class(&pair[1])).is_some_and(|(one, next)| one != next);
    bytes.len() >= KEY_LENGTHS.start
        && classes.iter().all(|is_of| bytes.iter().any(is_of))
        && bytes.windows(2).filter(is_change).count() * 20 >= bytes.len() * 9
}

/// Enough where a name hints at a secret: one word with a digit or a mark, in mixed case or as long as a key.
pub fn may_be_password(text: &str) -> bool {
    let has = |is_of: fn(&u8) -> bool| text.as_bytes().iter().any(is_of);
    let has_mark = has(|byte| PASSWORD_MARKS.contains(byte));
    let is_mixed = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    let is_long = text.len() >= 20 && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    text.len() >= SHORTEST_PASSWORD
        && !text.contains(char::is_whitespace)
        && (has(u8::is_ascii_digit) && (has_mark || is_mixed || is_long) || has_mark && is_mixed)
}

/// Enough by itself: letters, a digit and a mark, and no sign of an address or of code.
pub fn looks_like_password(word: &str) -> bool {
    let has = |is_of: fn(&u8) -> bool| word.as_bytes().iter().any(is_of);
    word.len() >= SHORTEST_PASSWORD
        && has(u8::is_ascii_alphabetic)
        && has(u8::is_ascii_digit)
        && has(|byte| PASSWORD_MARKS.contains(byte))
        && !word.contains(['/', '.', '\\', '='])
        && !word.starts_with(['$', '%', '#', '&', '~', '*'])
}

/// A switch, a public key, a pointer to a secret, or a gap that something else fills in.
pub fn is_plainly_public(text: &str) -> bool {
    const PUBLIC_KEYS: [&str; 5] = ["ssh-rsa ", "ssh-ed25519 ", "ssh-dss ", "ecdsa-sha2-", "-----BEGIN "];
    /// An id, a reference to a key vault, and one to the protected settings of a DSC extension.
    const POINTERS: [&str; 4] =
        ["/subscriptions/", "@Microsoft.KeyVault(", "PrivateSettingsRef:", "privateSettingsRef:"];
    const SETTINGS: &str =
        "true false null none yes no enabled disabled auto managedidentity systemassigned userassigned";
    const GAPS: [(&str, &str); 7] =
        [("#{", "}#"), ("$(", ")"), ("${", "}"), ("{", "}"), ("__", "__"), ("<", ">"), ("%", "%")];
    let text = text.trim();
    let call = text.strip_prefix('@').and_then(|code| code.trim_start_matches('{').split_once('('));
    let is_workflow_expression =
        call.is_some_and(|(name, rest)| name.chars().all(char::is_alphabetic) && rest.starts_with(['\'', ')']));
    let is_gap = |(start, end): &(&str, &str)| {
        let name = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
        // A password may happen to stand in brackets, but hardly in those of a pipeline.
        let is_name = |name: &str| start.contains(['#', '$']) || !may_be_password(name) || hint(name) != Hint::None;
        name.is_some_and(|name| {
            name.chars().all(|next| next.is_alphanumeric() || " ._-'{}<>".contains(next)) && is_name(name)
        })
    };
    !text.contains(char::is_alphanumeric)
        || text == STAND_IN
        || text.len() < 16 && is_among(&text.to_ascii_lowercase(), SETTINGS)
        || PUBLIC_KEYS.iter().any(|start| text.starts_with(start)) && !text.contains("PRIVATE")
        || POINTERS.iter().any(|start| text.starts_with(start))
        || is_workflow_expression
        || text.starts_with("https://") && text.contains(".vault.") && !text.contains(['?', '@'])
        || GAPS.iter().any(is_gap)
}
