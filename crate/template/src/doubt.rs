//! What turns an error into a warning: it holds only if an unknown turns out a certain way.

use base::diagnostic::{Diagnostic, Severity};
use base::value::Value;
use base::wording::quoted;

use crate::context::Context;

/// The unknown, if any, that decides whether a part of the template is deployed at all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Doubt(Option<String>);

impl Doubt {
    pub const NONE: Doubt = Doubt(None);

    pub fn condition(condition: &Value) -> Doubt {
        Doubt(Some(format!("{} is true", quoted(condition))))
    }

    pub fn count(count: &Value) -> Doubt {
        Doubt(Some(format!("{} is above 0", quoted(count))))
    }

    pub(crate) fn assumed_group(context: &Context) -> Doubt {
        let (group, location) = (quoted(&context.resource_group), quoted(&context.location));
        Doubt(Some(format!("the resource group is like the assumed one, {group} in {location}")))
    }

    pub(crate) fn link(file: &str) -> Doubt {
        Doubt(Some(format!("the link's address is that of {}", quoted(file))))
    }

    pub(crate) fn switched_on(linker: &str) -> Doubt {
        Doubt(Some(format!("{} links this file with other values", quoted(linker))))
    }

    pub fn or(&self, other: &Doubt) -> Doubt {
        Doubt(self.0.clone().or_else(|| other.0.clone()))
    }

    pub fn is_sure(&self) -> bool {
        self.0.is_none()
    }

    /// An error must hold whatever the unknowns turn out to be, so in doubt it is a warning.
    pub fn soften(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        match &self.0 {
            Some(doubt) if diagnostic.is_error() => {
                diagnostic.severity = Severity::Warning;
                diagnostic.with_note(format!("This fails only if {doubt}, which is not known here."))
            }
            _ => diagnostic,
        }
    }
}
