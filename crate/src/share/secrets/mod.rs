//! Finds the values of secure parameters and sensitive variables, and says how to leave them out.

mod copies;
mod escapes;
mod holders;
mod literals;
mod suspects;

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use self::copies::Originals;
use self::holders::{Holder, Holders, Role};
use self::literals::Written;
use super::outline::{Entry, Outline};
use crate::diagnostic::Edit;
use crate::sorting::Sorting;
use crate::source::{Source, Span};
use crate::syntax::json;
use crate::value::Value;
use crate::wording::quoted;
use crate::workspace::Workspace;

/// Stands where a value cannot simply be removed. It is long enough for most rules on passwords.
const STAND_IN: &str = "left-out-of-link";
const MARKED: &str = "a text in `sensitive()`";

#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Secrets {
    /// For each file: in order, and not overlapping.
    #[tsify(type = "(Span & { text: string })[][]")]
    pub edits: Vec<Vec<Edit>>,
    /// The names to drop from `options.parameters`.
    pub parameters: Vec<String>,
    /// The values themselves, for keeping them out of what the core does not see.
    pub texts: Vec<String>,
    pub left_out: Vec<Finding>,
    /// What stays in, but looks like a secret.
    pub suspects: Vec<Finding>,
}

#[derive(Serialize, Tsify)]
pub struct Finding {
    /// It names the value and never shows it.
    pub what: String,
    /// "main.json, line 4", or "the form".
    pub place: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

pub fn find_secrets(workspace: Workspace) -> Secrets {
    let outlines: Vec<Outline> =
        workspace.files.into_iter().map(|file| Outline::new(&Source::open(file.name, file.text))).collect();
    let mut holders = Holders::default();
    outlines.iter().for_each(|outline| holders.add_file(outline));
    let (names, holders) = holders.into_secure();
    let typed = workspace.options.parameters.unwrap_or_default();
    let (secure, plain): (Vec<_>, Vec<_>) = typed.iter().partition(|(name, _)| names.contains(&name.to_lowercase()));

    let mut search = Search::default();
    holders.iter().for_each(|holder| search.leave_out(holder));
    let marked: Vec<Vec<Span>> = outlines.iter().map(literals::marked_sensitive).collect();
    for string in marked.iter().flatten() {
        search.originals.add(MARKED, None, &json::string_at(string).unwrap_or_default());
    }
    for (name, value) in secure {
        search.note_typed(name, None, value);
        search.drop_typed(name, quoted(name));
    }
    outlines.iter().zip(&marked).for_each(|(outline, marked)| search.finish_file(outline, marked));
    plain.into_iter().for_each(|(name, value)| search.check_typed(name, value));
    Secrets { texts: search.originals.into_texts(), ..search.found }
}

impl Finding {
    fn at(span: &Span, what: String) -> Finding {
        Finding { what, place: format!("{}, line {}", span.file_name(), span.line()), span: Some(span.clone()) }
    }

    fn typed(what: String) -> Finding {
        Finding { what, place: "the form".to_owned(), span: None }
    }
}

#[derive(Default)]
struct Search {
    found: Secrets,
    originals: Originals,
    /// The spans of entries.
    removed: FxHashSet<Span>,
    replaced: FxHashSet<Span>,
}

impl Search {
    fn leave_out(&mut self, holder: &Holder) {
        let name = if holder.name.is_empty() { "a secure value".to_owned() } else { quoted(holder.name) };
        let leaves = literals::leaves(holder.value);
        let is_secret = |leaf: &&Entry| match holder.role {
            Role::Given => !literals::is_empty(leaf),
            Role::Default | Role::InnerDefault => literals::written(leaf) != Written::Nothing,
            Role::Passed => literals::written(leaf) == Written::Wholly,
        };
        let (secret, others): (Vec<&Entry>, Vec<&Entry>) = leaves.into_iter().partition(is_secret);
        for leaf in others.iter().filter(|leaf| literals::written(leaf) == Written::Partly) {
            self.found.suspects.push(Finding::at(&leaf.value, format!("text that goes into {name}")));
        }
        if secret.is_empty() {
            return;
        }
        for leaf in &secret {
            let member = (leaf.span != holder.value.span).then_some(leaf.name.as_str());
            self.originals.add(&name, member, &leaf.text());
        }
        match holder.role {
            Role::Passed | Role::InnerDefault => self.replaced.extend(secret.iter().map(|leaf| leaf.span.clone())),
            Role::Default | Role::Given => self.removed.extend([holder.entry.span.clone()]),
        }
        let is_default = matches!(holder.role, Role::Default | Role::InnerDefault);
        let what = if is_default { format!("the default of {name}") } else { name };
        self.found.left_out.push(Finding::at(&holder.value.value, what));
    }

    fn note_typed(&mut self, name: &str, member: Option<&str>, value: &Value) {
        match value {
            Value::String(text) => self.originals.add(&quoted(name), member, text),
            Value::Array(items) => items.iter().for_each(|item| self.note_typed(name, member, item)),
            Value::Object(object) => object.iter().for_each(|(key, part)| self.note_typed(name, Some(key), part)),
            _ => {}
        }
    }

    fn drop_typed(&mut self, name: &str, what: String) {
        self.found.parameters.push(name.to_owned());
        self.found.left_out.push(Finding::typed(what));
    }

    fn check_typed(&mut self, name: &str, value: &Value) {
        let text = serde_json::to_string(value).unwrap_or_default();
        let copied = self.originals.copies_in(&text).into_iter().find(|(_, original)| original.is_distinctive);
        if let Some((_, original)) = copied {
            self.drop_typed(name, format!("{}, which holds a copy of {}", quoted(name), original.name));
        } else if suspects::is_secretive(name) || !suspects::in_text(&text).is_empty() {
            self.found.suspects.push(Finding::typed(format!("{}, which is not declared secure", quoted(name))));
        }
    }

    /// Makes the file's edits, and looks through what they leave.
    fn finish_file(&mut self, outline: &Outline, marked: &[Span]) {
        let file = &outline.file;
        let entries = || outline.entries.iter().flat_map(Entry::descendants);
        let cuts =
            outline.cuts(&|entry| self.removed.contains(&entry.span)).into_iter().map(|cut| (cut, String::new()));
        let replaced = entries().filter(|entry| self.replaced.contains(&entry.span));
        let mut edits =
            without_overlaps(cuts.chain(replaced.map(|leaf| (leaf.value.range(), stand_in(leaf)))).collect());

        let marked: Vec<&Span> = marked.iter().filter(|string| !is_edited(&edits, &string.range())).collect();
        self.found.left_out.extend(marked.iter().map(|string| Finding::at(string, MARKED.to_owned())));
        edits.extend(marked.iter().map(|string| (string.range(), json::spell(STAND_IN))));
        edits = without_overlaps(edits);

        let mut suspects: Vec<(Range<usize>, String)> = Vec::new();
        let (mut copies, mut already_named) = (Vec::new(), FxHashSet::default());
        for (range, original) in self.originals.copies_in(file.text()) {
            if is_edited(&edits, &range) {
                continue;
            } else if original.is_distinctive {
                self.found
                    .left_out
                    .push(Finding::at(&file.slice(range.clone()), format!("a copy of {}", original.name)));
                copies.push((range, STAND_IN.to_owned()));
            } else if already_named.insert(&original.name) {
                suspects.push((range, format!("the same text as in {}", original.name)));
            }
        }
        edits.extend(copies);
        let edits = without_overlaps(edits);

        let named = entries().filter_map(|entry| Some((suspects::named_value(entry)?.value.range(), &entry.name)));
        suspects.extend(named.map(|(range, name)| (range, format!("{}, which is not declared secure", quoted(name)))));
        let shaped = suspects::in_text(file.text()).into_iter();
        suspects.extend(shaped.map(|(range, kind)| (range, format!("what looks like {kind}"))));
        suspects.retain(|(range, _)| !is_edited(&edits, range));
        let suspects = without_overlaps(suspects).into_iter();
        self.found.suspects.extend(suspects.map(|(range, what)| Finding::at(&file.slice(range), what)));
        self.found.edits.push(edits.into_iter().map(|(range, text)| Edit { span: file.slice(range), text }).collect());
    }
}

/// Of the leaf's own type.
fn stand_in(leaf: &Entry) -> String {
    match leaf.value.text() {
        "true" | "false" => "false".to_owned(),
        number if number.parse::<f64>().is_ok() => "0".to_owned(),
        _ => json::spell(STAND_IN),
    }
}

/// In order. Of two that overlap, the one that starts first stays, and reaches as far as either did.
fn without_overlaps(mut places: Vec<(Range<usize>, String)>) -> Vec<(Range<usize>, String)> {
    places.order_by_key(|(range, _)| range.start);
    places.dedup_by(|(later, _), (earlier, _)| {
        let overlaps = later.start < earlier.end;
        earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
        overlaps
    });
    places
}

fn is_edited(edits: &[(Range<usize>, String)], range: &Range<usize>) -> bool {
    edits
        .get(edits.partition_point(|(edit, _)| edit.end <= range.start))
        .is_some_and(|(edit, _)| edit.start < range.end)
}
