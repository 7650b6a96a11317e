//! The lowered files of a workspace, as far as they concern templates.

use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::path::Path;
use base::tree::Node;
use secrets::SecureTexts;

use crate::context::Context;
use crate::links::Library;
use crate::model::Deployment;
use crate::request::Request;
use crate::structure::TemplateFile;
use crate::watch::Watch;

/// Judges a whole tree of deployments, once it is evaluated.
pub type Rules = fn(&mut Deployment, &Request, &Context) -> Vec<Diagnostic>;

#[derive(Clone, Default)]
pub struct Inputs {
    pub templates: Vec<TemplateFile>,
    /// Those that links may lead to.
    pub library: Rc<Library>,
    /// Each file's `parameters` object.
    pub parameter_files: Vec<Node>,
    /// Bicep files, and the templates that Terraform deploys. A parameter file may be for one of those.
    pub rivals: Vec<Path>,
    /// Leaves out the templates that the chosen parameter file does not serve.
    pub is_for_chosen_only: bool,
    pub rules: Option<Rules>,
    pub watch: Option<Rc<Watch>>,
    /// Gathers what every evaluation of these inputs finds to be secure.
    pub secure_texts: Rc<SecureTexts>,
}
