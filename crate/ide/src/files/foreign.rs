//! Says what a file is that Rehearse does not read, and what to paste instead.

use base::codes;
use base::diagnostic::Diagnostic;
use base::source::Span;
use base::wording::quoted;

use super::Kind;

pub fn is_bicep(content: &Span) -> bool {
    let name = content.file_name().to_ascii_lowercase();
    let is_declaration = |(keyword, rest): (&str, &str)| {
        ["resource", "module"].contains(&keyword) && rest.contains(" '") || keyword == "targetScope"
    };
    let starts = ["param ", "var ", "using '", "@description(", "@secure(", "metadata "];
    name.contains(".bicep")
        || content.text().lines().filter_map(|line| line.trim().split_once(' ')).any(is_declaration)
        || !name.ends_with(".js") && starts.iter().any(|start| content.text().starts_with(start))
}

/// Neither JSON nor XML nor Terraform.
pub fn foreign(content: &Span) -> Kind {
    let name = content.file_name().to_ascii_lowercase();
    let (title, is_bicep) = (quoted(content.file_name()), is_bicep(content));
    let (message, label) = if is_bicep {
        let command = if name.ends_with(".bicepparam") {
            "compile it with `az bicep build-params --file main.bicepparam`, and paste the JSON"
        } else {
            "compile it with `az bicep build --file main.bicep`, and paste the JSON"
        };
        ("this is Bicep source, and Rehearse reads the JSON that it compiles to".to_owned(), command)
    } else if content.text().contains('\0') {
        (format!("{title} is not text, or is UTF-16 without a byte order mark"), "save it as UTF-8")
    } else {
        let label =
            "paste an ARM template, a parameter file, Terraform, a ClusterConfig.json or a Service Fabric manifest";
        (format!("{title} is no JSON, XML or Terraform file"), label)
    };
    let first_line = content.slice(0..content.text().find(['\r', '\n']).unwrap_or(usize::MAX).min(200));
    let diagnostic = Diagnostic::error(codes::UNSUPPORTED_INPUT, message).with_label(&first_line, label);
    match () {
        () if name.ends_with(".json") || name.ends_with(".xml") => Kind::Unreadable(diagnostic),
        () if is_bicep => Kind::Bicep(diagnostic),
        () => Kind::Unrelated(diagnostic),
    }
}
