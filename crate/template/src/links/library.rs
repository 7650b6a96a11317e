//! The templates that a link may lead to.

use base::path::Path;
use base::source::Span;
use indexmap::IndexMap;

use super::possible::possible_paths;
use crate::TemplateFile;

#[derive(Default)]
pub struct Library {
    /// By the file's name without its folders.
    by_name: IndexMap<String, Vec<Candidate>>,
    count: usize,
}

pub(super) struct Candidate {
    pub path: Path,
    open: Box<dyn Fn() -> TemplateFile>,
}

impl Library {
    pub fn of(templates: &[TemplateFile]) -> Library {
        let mut library = Library::default();
        for template in templates.iter().cloned() {
            library.add(&template.root.span.clone(), move || template.clone());
        }
        library
    }

    /// A repository's templates are too many to hold, so `open` may read the file only when it is linked.
    pub fn add(&mut self, file: &Span, open: impl Fn() -> TemplateFile + 'static) {
        let path = Path::new(file.file_name());
        self.count += 1;
        self.by_name.entry(path.name().to_owned()).or_default().push(Candidate { path, open: Box::new(open) });
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub(super) fn named(&self, name: &str) -> &[Candidate] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn open(&self, candidate: &Candidate) -> TemplateFile {
        (candidate.open)()
    }

    /// Those that `file` links with some values of its parameters, whatever its conditions are.
    pub fn possibly_linked_by(&self, file: &TemplateFile) -> Vec<TemplateFile> {
        let own = Path::new(file.root.span.file_name());
        let mut found: Vec<&Candidate> = Vec::new();
        for pattern in possible_paths(&file.root) {
            let namesakes: Vec<&Candidate> = match pattern.name() {
                Some(name) => self.named(name).iter().collect(),
                None => self.by_name.values().flatten().collect(),
            };
            let is_meant = |candidate: &&Candidate| candidate.path != own && pattern.matches(&candidate.path, &own);
            found.extend(namesakes.into_iter().filter(is_meant));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|candidate| seen.insert(std::ptr::from_ref(*candidate)));
        found.into_iter().map(|candidate| self.open(candidate)).collect()
    }
}
