//! ARM templates: evaluate, expand, resolve edges, order, check.

mod api_version;
mod assumptions;
mod blanks;
mod brackets;
pub mod codes;
pub mod context;
pub mod dependencies;
mod deploy;
pub mod dotnet;
pub mod doubt;
pub mod embedded;
mod entries;
pub mod evaluate;
mod expand;
pub mod expression;
mod faults;
pub mod functions;
pub mod holes;
mod links;
pub mod model;
pub mod naming;
mod nested;
mod outputs;
pub mod pairing;
pub mod request;
pub mod resource_id;
pub mod scope;
mod session;
mod shape;
mod size;
pub mod spelling;
mod stand_ins;
pub mod structure;
mod supplied;
pub mod types;
pub mod watch;

use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::path::Path;
use base::source::Source;
use base::syntax::{Content, Node, json};
use base::value::Value;
use base::workspace::{Level, Options};
use secrets::SecureTexts;

use self::assumptions::rehearse_fairly;
use self::context::Context;
use self::request::{Request, Supplied};
use self::session::Session;
use self::watch::Watch;
pub use api_version::SETTINGS_CHOOSE;
pub use doubt::Doubt;
pub use entries::{analyze, may_link};
pub use links::Library;
pub use naming::{explain_edge, noun, titled};
pub use nested::has_inner_scope;
pub use structure::TemplateFile;

/// Judges a whole tree of deployments, once it is evaluated.
pub type Rules = fn(&mut model::Deployment, &Request, &Context) -> Vec<Diagnostic>;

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

/// `text` as if it were an output of the first template.
pub fn evaluate(text: &str, inputs: &Inputs, options: &Options) -> Result<Value, Box<Diagnostic>> {
    const EMPTY: &str = r#"{ "$schema": "2019-04-01", "contentVersion": "1.0.0.0", "resources": [] }"#;
    let empty = TemplateFile { root: json::parse(&Source::open("", EMPTY)).root, is_fragment: false, error: None };
    let file = inputs.templates.first().unwrap_or(&empty);
    let mut found = Vec::new();
    let session = Session::new(Context::new(options, &mut found), inputs);
    let parameters = pairing::Pairing::new(inputs, options).parameters_for(file);
    if let Some(error) = found.into_iter().chain(file.error.clone()).find(Diagnostic::is_error) {
        return Err(Box::new(error));
    }
    let request = top_request(file, parameters, inputs, options, &session, &mut Vec::new());
    let probe = Node { span: Source::open("expression", text), content: Content::Leaf(text.into()) };
    let rehearsal = deploy::rehearse(&session, file, &request, Vec::new(), Some(&probe));
    match (session.budget.refusal(), rehearsal.probed) {
        (Some(refusal), _) => Err(Box::new(refusal.clone())),
        (None, probed) => probed.unwrap_or(Ok(Value::Null)),
    }
}

fn top_request(
    file: &TemplateFile,
    parameter_file: Option<&Node>,
    inputs: &Inputs,
    options: &Options,
    session: &Session,
    faults: &mut Vec<Diagnostic>,
) -> Request {
    let context = &session.context;
    let mut parameters = parameter_file
        .map_or(Vec::new(), |node| request::read_parameters(&node.to_value(), node, |fault| faults.push(fault)));
    // A typed value is for the templates that declare it. If none does, each says so.
    let declares =
        |file: &TemplateFile, name: &str| file.root.get("parameters").is_some_and(|all| all.member(name).is_some());
    let is_meant = |name: &str| declares(file, name) || !inputs.templates.iter().any(|other| declares(other, name));
    let typed = options.parameters.iter().flatten().filter(|(name, _)| is_meant(name));
    parameters.extend(typed.map(|(name, value)| Supplied {
        name: name.into(),
        value: if options.is_secure(name) { session.securing(&file.root.span).whole(value) } else { value.clone() },
        name_span: None,
        value_span: None,
    }));
    let level = options.scope.unwrap_or_else(|| structure::level(&file.root));
    Request {
        name: context.deployment_name.as_str().into(),
        scope: context.scope(level),
        location: (level != Level::Group).then(|| context.location.as_str().into()),
        api_version: Some(context.api_version.clone()),
        api_version_node: None,
        parameters,
        has_all_parameters: context.is_strict,
        has_hidden_parameters: false,
        template_link: None,
        callers: Vec::new(),
        is_pre_evaluated: false,
        rests_on_assumption: false,
    }
}
