//! Finds the file in the workspace that a `templateLink` means. Nothing is ever fetched.

use std::cell::{Cell, RefCell};

use super::TemplateFile;
use super::request::Request;
use crate::source::Span;
use crate::value::{Piece, Text, Value};

pub struct Links {
    files: Vec<TemplateFile>,
    followed: RefCell<Vec<bool>>,
    /// The template being rehearsed. A link back to it does not make it a part of another.
    top: Cell<Option<usize>>,
}

pub enum Link<'a> {
    Found(&'a TemplateFile),
    /// With the path of the file to add, if the link tells it.
    Missing(Option<String>),
}

impl Links {
    pub fn new(files: &[TemplateFile]) -> Links {
        Links { files: files.to_vec(), followed: RefCell::new(vec![false; files.len()]), top: Cell::new(None) }
    }

    fn index_of(&self, file: &TemplateFile) -> Option<usize> {
        self.files.iter().position(|own| own.root.span == file.root.span)
    }

    pub fn enter_from(&self, top: &TemplateFile) {
        self.top.set(self.index_of(top));
    }

    pub fn is_followed(&self, file: &TemplateFile) -> bool {
        self.index_of(file).is_some_and(|index| self.followed.borrow()[index])
    }

    pub fn followed(&self) -> Vec<Span> {
        let followed = self.followed.borrow();
        self.files
            .iter()
            .zip(followed.iter())
            .filter(|(_, is_followed)| **is_followed)
            .map(|(file, _)| file.root.span.clone())
            .collect()
    }

    /// `link` is the evaluated `templateLink`, written in the file of `from`, which `request` deploys.
    pub fn follow(&self, link: &Value, from: &Span, request: &Request) -> Link<'_> {
        let text = |key: &str| link.get(key).and_then(Value::as_text);
        let Some((address, path)) =
            text("relativePath").or(text("uri")).and_then(|address| Some((address.clone(), path_in(&address)?)))
        else {
            return Link::Missing(None);
        };
        let own = segments(from.file_name());
        let beside = segments(&format!("{}/../{path}", from.file_name()));
        let wanted = segments(&path);
        let folder = |address: &Text| path_in(address).map(|path| segments(&format!("{path}/..")));
        let own_address = request.template_link.as_ref().and_then(|link| link.get("uri")?.as_text());
        let is_neighbour = own_address.is_some_and(|own| own.is_known() && folder(&own) == folder(&address));
        let rank = |file: &TemplateFile| {
            let is_caller = request.callers.iter().any(|caller| caller.template == file.root.span);
            let name = segments(file.root.span.file_name());
            let shared = name.iter().rev().zip(wanted.iter().rev()).take_while(|(left, right)| left == right).count();
            // A dropped folder's own name is no part of any link. And many templates share one file name, so only
            // a link within one folder is taken to lead back to a file that it came from.
            let fits = shared == name.len().min(wanted.len()) || (shared > 1 && shared + 1 == name.len());
            if name == beside && !address.known_start().contains("://") {
                usize::MAX
            } else {
                usize::from(fits && name != own && (is_neighbour || !is_caller)) * shared
            }
        };
        let ranks: Vec<usize> = self.files.iter().map(rank).collect();
        let best = ranks
            .iter()
            .copied()
            .max()
            .filter(|&best| best > 0 && ranks.iter().filter(|&&rank| rank == best).count() == 1);
        match ranks.iter().position(|&rank| Some(rank) == best) {
            Some(index) => {
                self.followed.borrow_mut()[index] |= self.top.get() != Some(index);
                Link::Found(&self.files[index])
            }
            None if address.known_start().contains("://") => Link::Missing(path.rsplit('/').next().map(str::to_owned)),
            None => Link::Missing(Some(path.trim_start_matches('/').to_owned())),
        }
    }
}

/// The known end of an address's path. A hole after the file's name is taken for its access token.
fn path_in(address: &Text) -> Option<String> {
    let mut path = None;
    for piece in address.pieces() {
        match piece {
            Piece::Known(known) => {
                let (before_query, query) = known.split_at(known.find(['?', '#']).unwrap_or(known.len()));
                path = Some(before_query).filter(|part| !part.is_empty()).or(path);
                if !query.is_empty() {
                    break;
                }
            }
            Piece::Hole(_) => path = path.filter(|part| part.rsplit('/').next().is_some_and(|name| name.contains('.'))),
        }
    }
    let is_file = |path: &&str| path.rsplit('/').next().is_some_and(|name| !name.is_empty() && !name.starts_with('.'));
    path.filter(is_file).map(|path| percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned())
}

fn segments(path: &str) -> Vec<String> {
    let mut segments = Vec::new();
    for segment in path.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment.to_lowercase()),
        }
    }
    segments
}
