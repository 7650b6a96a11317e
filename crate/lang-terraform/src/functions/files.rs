//! Functions on files and paths. Files are those of the workspace; nothing else is ever read.

use base::diagnostic::{Diagnostic, Severity};
use base::path::{base_name, join};
use base::source::Span;
use base::value::{Hole, MASK, Text, Value};
use base::wording::quoted;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::conversions::unchanged;
use super::{ANY, Arguments, BOOL, CallResult, Function, LIST, STRING, Stop, function};
use crate::codes;
use crate::evaluate::Evaluator;

pub const FUNCTIONS: &[Function] = &[
    function("file", (1, 1), STRING, file).picking(),
    function("filebase64", (1, 1), STRING, file_base64),
    function("fileexists", (1, 1), BOOL, file_exists),
    function("fileset", (2, 2), LIST, file_set),
    function("templatefile", (2, 2), ANY, template_file).marking_secrets(),
    function("templatestring", (2, 2), ANY, |arguments| render(arguments, &arguments.values[0])).marking_secrets(),
    function("basename", (1, 1), STRING, base),
    function("dirname", (1, 1), STRING, directory),
    function("abspath", (1, 1), STRING, absolute),
    function("pathexpand", (1, 1), STRING, unchanged),
];

/// The text of the file at `path`, which is asked for at `place`.
/// None if the path is unknown, the file is not here, or the budget is spent.
pub fn read_file(evaluator: &Evaluator, path: &Text, place: &Span) -> Option<Value> {
    evaluator.file_text(find_file(evaluator, path, place)?).ok()
}

fn find_file<'a>(evaluator: &Evaluator<'a>, path: &Text, place: &Span) -> Option<&'a Span> {
    let (is_secure, path) = (path.is_secure(), workspace_path(evaluator, path)?);
    evaluator.state.reads.borrow_mut().insert(path.clone());
    if let Some(file) = evaluator.files.read(&path) {
        return Some(file);
    }
    // It may well be on the person's disk. A key or a script is seldom worth adding; a template is.
    let may_be_template = ["json", ".tpl", ".tftpl", ".tmpl"].iter().any(|mark| base_name(&path).contains(mark));
    let severity = match (evaluator.is_strict, may_be_template) {
        (true, _) => Severity::Error,
        (false, true) => Severity::Warning,
        (false, false) => Severity::Note,
    };
    let message = format!("{} is not among the files", quoted(if is_secure { MASK } else { &path }));
    let advice = Diagnostic::new(severity, codes::TERRAFORM_FILE_MISSING, message);
    evaluator.advise(advice.with_label(place, "add that file; until then its text is unknown"));
    None
}

const WORKING_FOLDER: &str = "path.cwd";

/// Where the working folder lies is unknown, but a path that starts with it leads into the workspace.
fn workspace_path(evaluator: &Evaluator, path: &Text) -> Option<String> {
    let spelled = path.spelled();
    let relative = spelled.strip_prefix(&format!("{{{WORKING_FOLDER}}}")).filter(|_| path.pieces().len() <= 2);
    Some(join(evaluator.folder, relative.or(path.as_str())?))
}

fn file(arguments: &Arguments) -> CallResult {
    read_file(arguments.evaluator, &arguments.text(0)?, arguments.span).ok_or(Stop::Unknown)
}

fn file_base64(arguments: &Arguments) -> CallResult {
    Ok(BASE64_STANDARD.encode(file(arguments)?.as_str().ok_or(Stop::Unknown)?).into())
}

fn template_file(arguments: &Arguments) -> CallResult {
    let file = find_file(arguments.evaluator, &arguments.text(0)?, arguments.span).ok_or(Stop::Unknown)?;
    render(arguments, &arguments.evaluator.template_text(file)?)
}

/// Unless the workspace is all there is, a file that is not here may yet be on the person's disk.
fn file_exists(arguments: &Arguments) -> CallResult {
    let path = workspace_path(arguments.evaluator, &arguments.text(0)?).ok_or(Stop::Unknown)?;
    arguments.evaluator.state.reads.borrow_mut().insert(path.clone());
    let is_here = arguments.evaluator.files.find(&path).is_some();
    if is_here || arguments.evaluator.is_strict { Ok(is_here.into()) } else { Err(Stop::Unknown) }
}

fn file_set(arguments: &Arguments) -> CallResult {
    let folder = workspace_path(arguments.evaluator, &arguments.text(0)?).ok_or(Stop::Unknown)?;
    let prefix = if folder.is_empty() { folder } else { folder + "/" };
    let pattern = glob_as_regex(&join("", &arguments.str(1)?));
    let mut found = Vec::new();
    let matcher = regex_lite::Regex::new(&pattern).map_err(|_| Stop::Unknown)?;
    for path in arguments.evaluator.files.paths() {
        arguments.evaluator.spend(pattern.len() * path.len(), arguments.span)?;
        found.extend(path.strip_prefix(&prefix).filter(|inside| matcher.is_match(inside)).map(Value::from));
    }
    if found.is_empty() && !arguments.evaluator.is_strict { Err(Stop::Unknown) } else { arguments.set_of(found) }
}

fn glob_as_regex(glob: &str) -> String {
    const TRANSLATIONS: [(&str, &str); 10] = [
        ("\\*\\*/", "(?:.+/){0,1}"),
        ("\\*\\*", ".+"),
        ("\\*", "[^/]*"),
        ("\\?", "[^/]"),
        ("\\{", "(?:"),
        ("\\}", ")"),
        ("\\[", "["),
        ("\\]", "]"),
        ("\\-", "-"),
        ("\\^", "^"),
    ];
    let escaped = regex_lite::escape(glob).replace(',', if glob.contains('{') { "|" } else { "," });
    format!("^{}$", TRANSLATIONS.iter().fold(escaped, |pattern, (from, to)| pattern.replace(from, to)))
}

fn render(arguments: &Arguments, template: &Value) -> CallResult {
    if let known @ (Value::Null | Value::String(_) | Value::Array(_)) = &arguments.values[1] {
        return Err(arguments.wrong(known, 1, "a map"));
    }
    let rendered = arguments.evaluator.render_text(template, &arguments.values[1], arguments.span);
    Ok(rendered.map_err(|error| match error.labels.len() {
        1 => Box::new(error.with_label(&arguments.call.name.span, "the template is rendered here")),
        _ => error,
    })?)
}

fn base(arguments: &Arguments) -> CallResult {
    let path = arguments.text(0)?;
    let known = path.known_end().trim_end_matches('/');
    if path.is_known() || known.contains('/') { Ok(base_name(known).into()) } else { Err(Stop::Unknown) }
}

fn directory(arguments: &Arguments) -> CallResult {
    let path = arguments.str(0)?;
    let folder = join("", &path[..path.rfind('/').unwrap_or(0)]);
    let root = if path.starts_with('/') { "/" } else { "" };
    Ok(if root.is_empty() && folder.is_empty() { ".".into() } else { format!("{root}{folder}").into() })
}

fn absolute(arguments: &Arguments) -> CallResult {
    let path = arguments.text(0)?;
    let Some(relative) = path.as_str().filter(|path| !path.starts_with('/')) else { return Ok(path.into()) };
    Ok(working_folder(&join("", relative)))
}

/// `path.cwd`, followed by the path `inside` it.
pub fn working_folder(inside: &str) -> Value {
    let mut path = Text::from(Hole::new(WORKING_FOLDER, STRING, ()));
    if !inside.is_empty() {
        path.push_str(&format!("/{inside}"));
    }
    path.into()
}
