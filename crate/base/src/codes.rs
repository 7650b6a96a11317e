//! Diagnostic codes for errors that any kind of file can have.

use crate::diagnostic::Code;

/// A file is not well-formed JSON, even by Azure's lenient rules.
pub const JSON_SYNTAX: Code = "json-syntax";
/// A file is of a kind that Rehearse does not read.
pub const UNSUPPORTED_INPUT: Code = "unsupported-input";
/// A file plays no part in the answer.
pub const FILE_PASSED_OVER: Code = "file-passed-over";
/// The input is past one of Rehearse's own limits.
pub const INPUT_LIMIT: Code = "input-limit";
/// An option has a value that cannot be used.
pub const INVALID_OPTION: Code = "invalid-option";
/// A file is not well-formed XML.
pub const XML_SYNTAX: Code = "xml-syntax";
/// What the files say about an error that Azure gave.
pub const PASTED_ERROR: Code = "pasted-error";
/// A file was not saved as UTF-8, and characters of it are lost.
pub(crate) const LOST_CHARACTER: Code = "lost-character";
/// A value is one that a pipeline replaces.
pub(crate) const PIPELINE_TOKEN: Code = "pipeline-token";
