//! Tells each file's kind from its content.

mod foreign;
mod json_kinds;

use base::diagnostic::Diagnostic;
use base::outline::Outline;
use base::source::{Span, is_blank};
use base::syntax::spaces::is_false_space;
use base::syntax::{Node, json};
use lang_terraform::files::Role;
use template::TemplateFile;

use self::foreign::foreign;
pub use self::foreign::is_bicep;
use self::json_kinds::json_file;
pub use self::json_kinds::{is_resource, schema};
use crate::azure_error::PastedError;

pub enum Recognised {
    /// Nothing typed yet.
    Empty,
    Template(Box<TemplateFile>),
    /// The object of values by name.
    Parameters(Node),
    ClusterConfig(Node),
    Xml(Span),
    Terraform(Role, Span),
    AzureError(Box<PastedError>),
    /// Why it cannot be read, or plays no part. The latter is a mere note beside files that do.
    Other {
        diagnostic: Box<Diagnostic>,
        is_unrelated: bool,
    },
}

const NEVER_READ: [&str; 13] =
    ["md", "ps1", "psm1", "sh", "cmd", "bat", "py", "js", "yml", "yaml", "html", "ini", "toml"];

pub fn recognise(file: &Span) -> Recognised {
    recognise_with_tokens(file, &mut Vec::new())
}

/// `tokens` gets the places of the values that a pipeline fills in.
pub fn recognise_with_tokens(file: &Span, tokens: &mut Vec<Span>) -> Recognised {
    let trimmed = file.trimmed();
    let content = without_fence(&trimmed);
    // A fence that comes after Terraform's first block is in one of its strings.
    let is_fence_inside = file.text()[..content.range().start].lines().any(lang_terraform::files::starts_block);
    // Terraform refuses a false space at either end too.
    let bare = file.trimmed_of(|character| is_blank(character) && !is_false_space(character));
    let code = if is_fence_inside {
        file
    } else if content == trimmed {
        &bare
    } else {
        &content
    };
    if let Some(role) = lang_terraform::files::role_of(code).filter(|_| !code.trimmed().text().is_empty()) {
        return Recognised::Terraform(role, code.clone());
    }
    let Some(start) =
        json::first_token(&content).or_else(|| content.text().find("/*").filter(|_| !content.text().contains("*/")))
    else {
        return Recognised::Empty;
    };
    if let Some(error) = PastedError::read(&content) {
        return Recognised::AzureError(Box::new(error));
    }
    let text = &content.text()[start..];
    // A script or a README may start as JSON or XML does.
    let extension =
        file.file_name().rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_ascii_lowercase());
    match text.as_bytes()[0] {
        _ if NEVER_READ.contains(&extension.as_str()) => foreign(&content),
        b'<' if text.starts_with(json::MERGE_MARKER) && extension != "xml" => json_file(&content, tokens),
        b'<' => Recognised::Xml(content),
        b'{' | b'[' | b'"' | b'\'' | b',' | b'/' => {
            json_file(&content.slice(usize::from(text.starts_with(',')) * (start + 1)..usize::MAX), tokens)
        }
        _ if text.starts_with(['“', '”']) => json_file(&content, tokens),
        _ => foreign(&content.slice(start..usize::MAX)),
    }
}

/// The inside of the first Markdown code fence, if the text starts with one or with prose before one.
fn without_fence(span: &Span) -> Span {
    let text = span.text();
    let is_prose =
        !text.starts_with(['{', '[', '"', '<', '/']) && !span.file_name().to_ascii_lowercase().ends_with(".md");
    if !is_prose && !text.starts_with(['`', '~']) {
        return span.clone();
    }
    let is_line_start =
        |&at: &usize| text[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|before| before == '\n');
    let mut fences =
        ["```", "~~~"].into_iter().flat_map(|fence| text.match_indices(fence)).map(|(at, _)| at).filter(is_line_start);
    let Some(open) = fences.next().filter(|&open| open == 0 || is_prose) else { return span.clone() };
    let start = text[open..].find(['\n', '{', '[', '<', '"']).map_or(text.len(), |length| open + length);
    span.slice(start..fences.find(|&close| close > start).unwrap_or(text.trim_end_matches('`').len().max(start)))
        .trimmed()
}

pub fn outline(file: &Span) -> Outline {
    let first = file.trimmed();
    match json::first_token(&first).and_then(|at| first.text()[at..].chars().next()) {
        Some('<') => Outline::of_xml(file),
        Some('{' | '[' | '"' | '\'' | ',' | '“') => Outline::of_json(file),
        _ if lang_terraform::files::role_of(file).is_some() => Outline::of_hcl(file),
        _ if is_bicep(&first) => Outline::of_bicep(file),
        _ => {
            let mut prose = Outline::of_hcl(file);
            prose.is_prose = true;
            prose
        }
    }
}
