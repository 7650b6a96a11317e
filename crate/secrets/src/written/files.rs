//! Files that are secret as a whole: one that is read into a secure value, and one that is named like a key.

use base::outline::{Entry, Outline};
use base::path::base_name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Secret;
use super::declarations::Declarations;
use super::expression::{is_terraform, sensitive_calls};
use super::holders::{Holder, Role};
use super::literals::{self, is_in_name};
use crate::names::{self, Hint, is_among};
use crate::shapes::{STAND_IN, is_plainly_public};

const READING_CALLS: [&str; 6] =
    ["file(", "filebase64(", "filename", "loadTextContent(", "loadFileAsBase64(", "loadJsonContent("];
const KEY_FILES: &str = "env key pem pfx p12 ppk id_rsa id_dsa id_ecdsa id_ed25519 netrc pgpass npmrc";

/// The ends of the paths that are read into secrets, in lower case.
#[derive(Default)]
pub struct SecretReads {
    file_names: FxHashSet<String>,
    /// Of paths such as `"${var.stage}.txt"`, with their dot.
    extensions: FxHashSet<String>,
}

/// A member that is picked from what is read, as in `local.settings.word`, makes that name secure and not the whole file.
pub fn secret_reads(outlines: &[Outline], holders: &[Holder], declarations: &mut Declarations) -> SecretReads {
    let mut reads = SecretReads::default();
    let is_code = |outline: &Outline| is_terraform(outline) || outline.is_bicep();
    if outlines.len() < 2 || !outlines.iter().any(is_code) {
        return reads;
    }
    let mut definitions: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for holder in holders.iter().filter(|holder| holder.role != Role::Member) {
        definitions.entry(holder.name).or_default().push(holder.value.value.text());
    }
    let secure = holders.iter().filter(|holder| holder.certainty.is_some() && is_code(&outlines[holder.file]));
    let mut pending: Vec<(&str, bool)> = secure.map(|holder| (holder.value.value.text(), false)).collect();
    for outline in outlines.iter().filter(|outline| is_code(outline)) {
        pending.extend(sensitive_calls(outline).into_iter().map(|call| (&outline.file.text()[call.range], false)));
        for block in outline.entries.iter().filter(|block| block.key == "data" && block.header().contains("\"local_")) {
            definitions.entry(&block.name).or_default().push(block.value.text());
            pending.extend(block.header().contains("sensitive").then_some((block.value.text(), false)));
        }
    }
    let mut followed = FxHashSet::default();
    while let Some((code, is_path)) = pending.pop() {
        let is_path = is_path || READING_CALLS.iter().any(|call| code.contains(call));
        code.split(['"', '\'', '(', ')', '\n']).filter(|_| is_path).for_each(|text| reads.add(text));
        for reference in code.split(|next| !is_in_name(next) && next != '.') {
            let name = match reference.splitn(5, '.').collect::<Vec<_>>()[..] {
                ["var" | "local", _, .., member] if !is_path => {
                    declarations.make_secure(member);
                    continue;
                }
                ["var" | "local", name, ..] | ["data", _, name, ..] | [name] => name,
                _ => continue,
            };
            if let Some(values) = definitions.get(name).filter(|_| followed.insert((name, is_path))) {
                pending.extend(values.iter().map(|&value| (value, is_path)));
            }
        }
    }
    reads
}

impl SecretReads {
    fn add(&mut self, path: &str) {
        match base_name(path).to_lowercase().rsplit_once('}') {
            Some((_, end)) => self.extensions.extend(end.rfind('.').map(|dot| end[dot..].to_owned())),
            None => self.file_names.extend([base_name(path).to_lowercase()]),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.file_names.contains(name) || name.rfind('.').is_some_and(|dot| self.extensions.contains(&name[dot..]))
    }
}

/// JSON keeps its shape, so that what reads it still can. A template is never taken for a secret.
pub fn whole(outline: &Outline, reads: &SecretReads) -> Option<Secret> {
    let (name, content) = (base_name(outline.file.file_name()).to_lowercase(), outline.file.trimmed());
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, &name));
    let is_key_file = (outline.is_prose && !outline.is_xml() || outline.is_data && !name.contains(".tf"))
        && (is_among(extension, KEY_FILES) || name.starts_with(".env") || names::hint(stem) != Hint::None);
    let what = if reads.has(&name) {
        "a file that is read into a secret"
    } else {
        Some("a file that is named like a secret").filter(|_| is_key_file)?
    };
    let is_secret = |leaf: &&Entry| {
        !["", "null", "true", "false", "{}", "[]", STAND_IN].contains(&leaf.content().text())
            && !is_among(&leaf.key, "$schema contentversion")
    };
    let parts: Vec<_> = match outline.entries.as_slice() {
        [root] if outline.is_json() && root.child("resources").is_some() => Vec::new(),
        [root] if outline.is_json() && !outline.is_broken => {
            literals::leaves(root).into_iter().filter(is_secret).map(|leaf| leaf.content().range()).collect()
        }
        _ if outline.is_prose || outline.is_json() => {
            Vec::from_iter((!is_plainly_public(content.text())).then(|| content.range()))
        }
        _ => Vec::new(),
    };
    Secret::of(parts, what)
}
