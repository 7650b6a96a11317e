//! How good or bad something shown is, which the page turns into a colour and an icon.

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
