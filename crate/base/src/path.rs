//! The paths of files: how one is normalised, and how near two are.

use crate::source::Span;

/// Without `.`, and with `..` only at the start.
fn segments<'a>(folder: &'a str, path: &'a str) -> Vec<&'a str> {
    let mut segments = Vec::new();
    for segment in [folder, path].into_iter().flat_map(|part| part.split(['/', '\\'])) {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|&last| last != "..") => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments
}

/// `path` as seen from `folder`, with forward slashes.
pub fn join(folder: &str, path: &str) -> String {
    segments(folder, path).join("/")
}

/// Normalised, and empty at the top.
pub fn folder_of(file: &Span) -> String {
    join(file.file_name(), "..")
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A path to compare. Letter case does not count, as on Windows and macOS, and neither does a leading `..`.
#[derive(Clone, Debug, PartialEq)]
pub struct Path(Vec<String>);

impl Path {
    pub fn new(path: &str) -> Path {
        Path(segments(path, "").into_iter().filter(|&segment| segment != "..").map(str::to_lowercase).collect())
    }

    pub fn segments(&self) -> &[String] {
        &self.0
    }

    pub fn folder(&self) -> &[String] {
        &self.0[..self.0.len().saturating_sub(1)]
    }

    pub fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    /// `main.prod.parameters.json` gives `main.prod.parameters`.
    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    pub fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    /// The depth of the innermost folder that holds both.
    pub fn shared_depth(&self, other: &Path) -> usize {
        self.folder().iter().zip(other.folder()).take_while(|(one, other)| one == other).count()
    }

    /// Whether it is in the folder of `other`, or below it.
    pub fn is_beside_or_below(&self, other: &Path) -> bool {
        self.folder().starts_with(other.folder())
    }

    /// `main.prod.parameters.json` is named after `main.json`.
    pub fn is_named_after(&self, other: &Path) -> bool {
        self.stem().strip_prefix(other.stem()).is_some_and(|suffix| suffix.starts_with(['.', '-', '_']))
    }
}

/// All that share the highest rank. One without a rank is out.
pub fn best<T, Rank: Ord>(items: impl IntoIterator<Item = T>, rank: impl Fn(&T) -> Option<Rank>) -> Vec<T> {
    let (mut highest, mut best) = (None, Vec::new());
    for item in items {
        let own = rank(&item);
        if own > highest {
            (highest, best) = (own, vec![item]);
        } else if own.is_some() && own == highest {
            best.push(item);
        }
    }
    best
}
