//! The templates that a link may lead to.

use base::path::Path;
use base::source::Span;
use indexmap::IndexMap;

use crate::structure::TemplateFile;

#[derive(Default)]
pub struct Library {
    /// By the file's name without its folders.
    by_name: IndexMap<String, Vec<Candidate>>,
}

pub struct Candidate {
    pub path: Path,
    pub(crate) open: Box<dyn Fn() -> TemplateFile>,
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
        self.by_name.entry(path.name().to_owned()).or_default().push(Candidate { path, open: Box::new(open) });
    }

    pub(crate) fn named(&self, name: &str) -> &[Candidate] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Candidate> {
        self.by_name.values().flatten()
    }
}
