//! Which files are Terraform's, and which file a path means.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::is_word_character;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Configuration,
    /// Values for variables: `.tfvars`.
    Values,
    Lock,
}

/// A file's role, by its name; for pasted text, whose name says nothing, by its content.
pub fn role_of(content: &Span) -> Option<Role> {
    let name = base_name(content.file_name()).to_ascii_lowercase();
    let native = name.strip_suffix(".json").unwrap_or(&name);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let text = content.trimmed();
    let mut lines =
        text.text().lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '/', '*']));
    if native.ends_with(".tf") || native.ends_with(".tofu") {
        Some(Role::Configuration)
    } else if native.ends_with(".tfvars") {
        Some(Role::Values)
    } else if name.ends_with("terraform.lock.hcl") {
        Some(Role::Lock)
    } else if !["", "json", "txt", "xml"].contains(&extension) || text.text().starts_with(['{', '[', '<']) {
        None
    } else {
        let is_assignment =
            |line: &str| line.split_once(" = ").is_some_and(|(name, _)| name.trim_end().chars().all(is_word_character));
        let Some(header) = lines.clone().find(|line| starts_block(line)) else {
            return lines.next().is_some_and(is_assignment).then_some(Role::Values);
        };
        Some(if header.starts_with("provider") && header.matches('/').count() == 2 {
            Role::Lock
        } else {
            Role::Configuration
        })
    }
}

/// Whether the text starts as a top-level block does.
pub fn starts_block(text: &str) -> bool {
    let (keyword, rest) = text.split_at(text.find(|next: char| !next.is_ascii_lowercase()).unwrap_or(text.len()));
    let is_in_header = |next: char| next.is_alphanumeric() || " \t\"_-./".contains(next);
    let after_labels = rest.trim_start_matches(is_in_header);
    let has_labels = !rest[..rest.len() - after_labels.len()].trim().is_empty();
    after_labels.starts_with('{')
        && match keyword {
            "terraform" | "locals" | "moved" | "import" | "removed" => !has_labels,
            "resource" | "data" | "variable" | "output" | "module" | "provider" | "check" | "ephemeral" => has_labels,
            _ => false,
        }
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Normalised, and empty at the top.
pub fn folder_of(file: &Span) -> String {
    join(file.file_name(), "..")
}

/// `path` as seen from `folder`, with forward slashes and without `.` and inner `..`.
pub fn join(folder: &str, path: &str) -> String {
    let mut segments = Vec::new();
    for segment in [folder, path].into_iter().flat_map(|part| part.split(['/', '\\'])) {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|&last| last != "..") => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}

/// The workspace's files, as `file()` sees them.
#[derive(Default)]
pub struct Files {
    /// By their paths in lower case, as Windows and macOS find them.
    by_path: FxHashMap<String, Vec<Span>>,
    /// Files that were picked one by one have lost their folders.
    is_flat: bool,
    read: RefCell<FxHashSet<String>>,
}

impl Files {
    pub fn new<'a>(files: impl Iterator<Item = &'a Span>) -> Files {
        let mut by_path: FxHashMap<String, Vec<Span>> = FxHashMap::default();
        files.for_each(|file| by_path.entry(join(file.file_name(), "").to_lowercase()).or_default().push(file.clone()));
        Files { is_flat: by_path.keys().all(|path| !path.contains('/')), by_path, read: RefCell::default() }
    }

    pub fn find(&self, path: &str) -> Option<&Span> {
        let path = if self.is_flat { base_name(path) } else { path };
        let namesakes = self.by_path.get(&path.to_lowercase())?;
        namesakes.iter().find(|file| join(file.file_name(), "") == path).or(namesakes.first())
    }

    pub fn read(&self, path: &str) -> Option<&Span> {
        self.find(path).inspect(|file| self.mark_read(file))
    }

    pub fn mark_read(&self, file: &Span) {
        self.read.borrow_mut().insert(file.file_name().to_owned());
    }

    pub fn is_read(&self, name: &str) -> bool {
        self.read.borrow().contains(name)
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.by_path.values().flatten().map(|file| join(file.file_name(), ""))
    }
}
