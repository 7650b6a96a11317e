//! Records the values that the sub-expression at one place takes while an analysis runs.

use std::cell::RefCell;

use base::source::Span;
use base::value::Value;

const MOST_SIGHTINGS: usize = 800;

pub struct Watch {
    file: String,
    /// In bytes.
    offset: usize,
    seen: RefCell<Option<Watched>>,
}

/// The innermost call or member around the place that was evaluated at all.
pub struct Watched {
    pub span: Span,
    pub sightings: Vec<Sighting>,
}

pub struct Sighting {
    /// What tells it from the others: the nested deployment's name, each loop's index, each lambda's variables.
    pub circumstances: Vec<(String, Value)>,
    pub value: Value,
}

impl Watch {
    pub fn new(file: String, offset: usize) -> Watch {
        Watch { file, offset, seen: RefCell::new(None) }
    }

    pub fn nowhere() -> Watch {
        Watch::new(String::new(), usize::MAX)
    }

    pub fn take(&self) -> Option<Watched> {
        self.seen.take()
    }

    pub fn is_in(&self, span: &Span) -> bool {
        span.range().contains(&self.offset) && span.file_name() == self.file
    }

    pub fn record(&self, span: Span, sighting: Sighting) {
        let mut seen = self.seen.borrow_mut();
        seen.take_if(|outer| span.text().len() < outer.span.text().len());
        let seen = seen.get_or_insert_with(|| Watched { span: span.clone(), sightings: Vec::new() });
        let is_same = |other: &Sighting| {
            let same = |(left, right): (&(String, Value), &(String, Value))| left.1.equals(&right.1) == Some(true);
            other.circumstances.len() == sighting.circumstances.len()
                && other.circumstances.iter().zip(&sighting.circumstances).all(same)
        };
        match seen.sightings.iter().position(is_same) {
            _ if seen.span != span => {}
            // Deploying knows more than validation did.
            Some(earlier) => seen.sightings[earlier] = sighting,
            None if seen.sightings.len() < MOST_SIGHTINGS => seen.sightings.push(sighting),
            None => {}
        }
    }
}
