//! All that is printed of an analysis, in a log or a bug report. No secret is in it.

use base::source::Span;
use serde::Serialize;
use tsify::Tsify;

use super::{Detail, Report};
use crate::analysis::{Analysis, Coverage};
use crate::view::Verdict;

#[derive(Serialize, Tsify)]
pub struct Printable {
    /// Without values, and with what is secure in ids and names masked.
    report: Report,
    /// On what is checked; `coverage` has what is not.
    verdict: Verdict,
    coverage: Coverage,
    /// What an excerpt of the files must mask: in order for each file, and not overlapping.
    secrets: Vec<Span>,
}

impl Printable {
    pub fn json(analysis: &Analysis) -> serde_json::Result<String> {
        analysis.masking.to_json(&Printable {
            report: Report::of(analysis, Detail::MaskedNames),
            verdict: Verdict::on_what_is_checked(analysis),
            coverage: analysis.coverage.clone(),
            secrets: analysis.masking.places().to_vec(),
        })
    }
}
