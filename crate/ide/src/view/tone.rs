//! How good or bad something shown is, which the page turns into a colour and an icon, and a verdict in that tone.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Pass,
    Warning,
    Error,
    Unknown,
}

#[derive(Clone, Deserialize, Serialize, Tsify)]
pub struct Verdict {
    pub tone: Tone,
    pub headline: String,
    pub detail: String,
}

impl Tone {
    pub fn verdict(self, headline: impl Into<String>, detail: impl Into<String>) -> Verdict {
        Verdict { tone: self, headline: headline.into(), detail: detail.into() }
    }
}
