//! A mask in an edit would end up in the file. So a fix edits around a secret, or is not offered.

use base::diagnostic::{Edit, Fix};
use base::value::MASK;

use crate::masking::Masking;

pub fn without_secrets(fix: Fix, masking: &Masking) -> Option<Fix> {
    let edits: Vec<Edit> = fix.edits.iter().cloned().flat_map(|edit| around_secrets(edit, masking)).collect();
    let is_titled = |text: &str| masking.secret_quotes(&fix.title).any(|quote| text.contains(&fix.title[quote]));
    let tells_secret = |edit @ Edit { text, .. }: &Edit| {
        let rewrites_secret = text.contains(char::is_alphanumeric) && !masking.places_to_keep(edit).is_empty();
        rewrites_secret || text.contains(MASK) || !masking.copies_in(text).is_empty() || is_titled(text)
    };
    (!edits.iter().any(tells_secret)).then(|| Fix { title: masking.message(&fix.title), edits, ..fix })
}

/// The same change, in edits that leave standing each secret that `edit` would write again.
fn around_secrets(edit: Edit, masking: &Masking) -> Vec<Edit> {
    let (mut edits, mut span, mut text) = (Vec::new(), edit.span.clone(), edit.text.as_str());
    for place in masking.places_to_keep(&edit) {
        let (outer, inner) = (span.range(), place.range());
        let secret = inner.start.saturating_sub(outer.start)..inner.end.min(outer.end).saturating_sub(outer.start);
        let Some((before, after)) = text.split_once(span.slice(secret.clone()).text()).filter(|_| !secret.is_empty())
        else {
            continue;
        };
        edits.push(Edit { span: span.slice(0..secret.start), text: before.to_owned() });
        (span, text) = (span.slice(secret.end..usize::MAX), after);
    }
    edits.push(Edit { span, text: text.to_owned() });
    let is_split = edits.len() > 1;
    edits.retain(|edit| !is_split || edit.span.text() != edit.text);
    edits
}
