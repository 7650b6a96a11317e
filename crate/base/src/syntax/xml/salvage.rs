//! Reads on past an error, so that what is sound in a manifest still counts.

use std::ops::Range;

use roxmltree::{Document, Error};

use super::{CLOSE, OPEN, Xml};
use crate::diagnostic::Diagnostic;

/// Each costs another reading of the file.
const MOST_ERRORS: usize = 8;
/// What these hold means the same if they are cut short.
const LISTS: [&str; 6] = [
    "DefaultServices",
    "Services",
    "ServiceTypes",
    "ApplicationManifest",
    "StartupServicesManifest",
    "ServiceManifest",
];

impl Xml {
    /// Reports the errors. A invalid part is blanked out and an open list is closed, so that the rest may still parse.
    pub fn salvage(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let mut is_cut_short = false;
        for _ in 0..MOST_ERRORS {
            if let Err(refusal) = self.check_limits() {
                return diagnostics.push(*refusal);
            }
            let Err(error) = Document::parse(&self.wrapped).map(drop) else { return };
            diagnostics.extend((!is_cut_short).then(|| self.explain(&error)));
            let (at, end) = (self.offset_of(&error), self.wrapped.len() - CLOSE.len());
            match &error {
                Error::UnexpectedCloseTag(open, ..) if at >= end && LISTS.contains(&open.as_str()) => {
                    self.wrapped.insert_str(end, &format!("</{open}>"));
                    is_cut_short = true;
                }
                _ if at >= end => return,
                _ => {
                    let Some(invalid) = self.invalid_part(&error, at) else { return };
                    self.has_lost_parameter |= self.wrapped[invalid.clone()].starts_with("<Parameter ");
                    self.wrapped.replace_range(invalid.clone(), &" ".repeat(invalid.len()));
                }
            }
        }
    }

    /// Whether a part was blanked out or overwritten.
    pub fn is_salvaged(&self) -> bool {
        !self.wrapped[OPEN.len()..].starts_with(self.content.text())
    }

    pub fn has_lost_parameter(&self) -> bool {
        self.has_lost_parameter
    }

    fn invalid_part(&self, error: &Error, at: usize) -> Option<Range<usize>> {
        let is_stray = matches!(error, Error::UnexpectedCloseTag(open, ..) if open == "_");
        if is_stray || matches!(error, Error::UnexpectedDeclaration(_)) {
            return Some(at..at + self.body_from(at).find('>')? + 1);
        }
        self.dtd_at(at)
            .or_else(|| self.element_around(at, "<Service ", "</Service>"))
            .or_else(|| self.element_around(at, "<Parameter ", "/>"))
    }

    fn body_from(&self, start: usize) -> &str {
        &self.wrapped[start..self.wrapped.len() - CLOSE.len()]
    }

    pub(super) fn dtd_at(&self, at: usize) -> Option<Range<usize>> {
        let start = self.wrapped.find("<!DOCTYPE").filter(|start| start.abs_diff(at) <= 2)?;
        let text = self.body_from(start);
        let first = text.find(['[', '>'])?;
        let last = if text[first..].starts_with('[') { first + text[first..].find(']')? } else { first };
        Some(start..start + last + text[last..].find('>')? + 1)
    }

    /// From the opening tag before `at` to the element's end, or to the next such element if it has none.
    fn element_around(&self, at: usize, open: &str, close: &str) -> Option<Range<usize>> {
        let start = self.wrapped[..at].rfind(open)?;
        let inside = self.body_from(start + 1);
        let ends = [inside.find(close).map(|length| length + close.len()), inside.find(open)];
        Some(start..start + 1 + ends.into_iter().flatten().min()?).filter(|element| element.contains(&at))
    }
}
