//! Finds the file in the workspace that a `templateLink` means. Nothing is ever fetched.

mod address;
mod library;

use std::cell::RefCell;
use std::rc::Rc;

use base::path::{Path, best};
use base::source::Span;
use base::value::Value;
use indexmap::IndexSet;

use self::address::Address;
pub use self::library::{Candidate, Library};
use crate::request::Request;
use crate::structure::TemplateFile;
use crate::structure::types::is_required;

pub struct Links {
    library: Rc<Library>,
    followed: RefCell<IndexSet<Span>>,
    /// Followed, but perhaps mistaken for someone else's.
    doubted: RefCell<IndexSet<Span>>,
}

pub enum Link {
    Found(Box<TemplateFile>, Certainty),
    /// With the path of the file to add, if the link tells it.
    Missing(Option<String>),
}

/// Whether the address is that of the file.
#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    Sure,
    /// Unless the file refuses a value that is passed.
    Likely,
    Doubtful,
}

/// How well the values that a deployment passes suit a template.
#[derive(PartialEq)]
enum Fit {
    None,
    Partial,
    Exact,
}

impl Links {
    pub fn new(library: Rc<Library>) -> Links {
        Links { library, followed: RefCell::default(), doubted: RefCell::default() }
    }

    pub fn followed(&self) -> Vec<Span> {
        self.followed.borrow().iter().cloned().collect()
    }

    pub fn is_doubted(&self, file: &Span) -> bool {
        self.doubted.borrow().contains(file)
    }

    /// `link` and `parameters` are evaluated. They are written in the file of `from`, which `request` deploys.
    pub fn follow(&self, link: &Value, parameters: Option<&Value>, from: &Span, request: &Request) -> Link {
        let Some(address) = Address::of(link) else { return Link::Missing(None) };
        let missing = || {
            let has_namesake = !self.library.named(Path::new(&address.path).name()).is_empty();
            Link::Missing(Some(address.file_to_add(has_namesake)))
        };
        let Some((candidate, is_near)) = self.find(&address, from, request) else { return missing() };
        let file = (candidate.open)();
        // A web address may be anyone's, and so may one that leaves the deployment's folders. The values tell.
        let certainty = match fit(&file, parameters) {
            _ if is_near && !address.is_on_the_web => Certainty::Sure,
            Fit::Exact if is_near => Certainty::Sure,
            Fit::Exact => Certainty::Likely,
            Fit::Partial if is_near => Certainty::Doubtful,
            _ => return missing(),
        };
        self.followed.borrow_mut().insert(file.root.span.clone());
        self.doubted.borrow_mut().extend((certainty == Certainty::Doubtful).then(|| file.root.span.clone()));
        Link::Found(Box::new(file), certainty)
    }

    /// The one file that the address ends in, and whether it is where a file of this deployment would be.
    fn find(&self, address: &Address, from: &Span, request: &Request) -> Option<(&Candidate, bool)> {
        let (own, wanted) = (Path::new(from.file_name()), Path::new(&address.path));
        let beside = Path::new(&format!("{}/../{}", from.file_name(), address.path));
        let callers: Vec<Path> = request.callers.iter().map(|caller| Path::new(caller.template.file_name())).collect();
        let is_neighbour = request.template_link.as_ref().and_then(Address::of).is_some_and(|own| {
            own.is_on_the_web && address.is_on_the_web && Path::new(&own.path).folder() == wanted.folder()
        });
        let is_exact = |path: &Path| *path == beside && !address.is_on_the_web;
        let is_near =
            |path: &Path| is_exact(path) || callers.iter().chain([&own]).any(|at| path.is_beside_or_below(at));
        let rank = |Candidate { path, .. }: &&Candidate| {
            let ends = path.segments().iter().rev().zip(wanted.segments().iter().rev());
            let shared = ends.take_while(|(one, other)| one == other).count();
            let depth = callers.iter().chain([&own]).map(|at| path.shared_depth(at)).max().unwrap_or(0);
            let fits = shared >= wanted.segments().len().min(path.segments().len() - depth);
            // Many templates share one file name, so only a link within one folder leads back to where it came from.
            let leads_back = *path == own || !is_neighbour && callers.contains(path);
            (is_exact(path) || fits && !leads_back).then_some((is_exact(path), is_near(path), shared, depth))
        };
        match best(self.library.named(wanted.name()), rank)[..] {
            [only] => Some((only, is_near(&only.path))),
            _ => None,
        }
    }
}

fn fit(file: &TemplateFile, parameters: Option<&Value>) -> Fit {
    let passed: Vec<&str> = match parameters {
        Some(Value::Object(entries)) => entries.iter().map(|(name, _)| &**name).collect(),
        Some(_) => return Fit::Partial,
        None => Vec::new(),
    };
    let declared = file.root.get("parameters");
    let shared = passed.iter().filter(|name| declared.is_some_and(|all| all.member(name).is_some())).count();
    let lacks_one = declared.iter().flat_map(|all| all.members()).any(|member| {
        is_required(&member.value, &file.root) && parameters.and_then(|entries| entries.get(&member.key)).is_none()
    });
    match shared {
        _ if shared == passed.len() && !lacks_one => Fit::Exact,
        0 if !passed.is_empty() => Fit::None,
        _ => Fit::Partial,
    }
}
