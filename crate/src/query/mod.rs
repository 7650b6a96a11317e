//! Questions that the page asks about a place or a part of the workspace, when the person looks there.
//! Like the view, they are no part of the public API.

mod completion;
mod console;
mod definition;
mod form;
mod hcl;
mod hover;
mod kind;
mod manual;
mod masking;
mod place;
mod printed;
mod values;

pub use completion::{Completions, complete};
pub use console::{Evaluation, evaluate};
pub use definition::definition;
pub use form::{Form, TypedValue, form, read_typed};
pub use hover::{Hover, hover};
pub use kind::{FileKind, kind};
pub use place::Place;
pub use values::{Values, values};

use std::rc::Rc;

use crate::analysis::{Analysis, analyze_watching};
use crate::arm::model::Deployment;
use crate::arm::watch::Watch;
use crate::syntax::Node;
use crate::workspace::Workspace;

/// Watching nothing, since a watched analysis spends no time on trying fixes and other releases.
fn analyze(workspace: Workspace) -> Analysis {
    analyze_watching(workspace, Some(Rc::new(Watch::nowhere())))
}

/// The template as it was read, unless it could not be.
fn root_of(deployment: &Deployment) -> Option<&Node> {
    deployment.authoring.as_ref().map(|authoring| &authoring.root)
}
