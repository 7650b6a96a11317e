//! Which file a path means.

use std::cell::RefCell;

use base::path::{base_name, join};
use base::sorting::Sorting;
use base::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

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

    pub fn names_read(&self) -> Vec<String> {
        let mut names: Vec<String> = self.read.borrow().iter().cloned().collect();
        names.order();
        names
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.by_path.values().flatten().map(|file| join(file.file_name(), ""))
    }
}
