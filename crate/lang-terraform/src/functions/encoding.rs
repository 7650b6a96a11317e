//! JSON, Base64 and other encodings.

use base::value::Value;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use uuid::Uuid;

use super::{ANY, Arguments, CallResult, Function, LIST, STRING, Stop, function};
use crate::convert;
use crate::json::{self, Document};

pub const FUNCTIONS: &[Function] = &[
    function("jsonencode", (1, 1), STRING, json_encode).marking_secrets(),
    function("jsondecode", (1, 1), ANY, json_decode).marking_secrets(),
    function("base64encode", (1, 1), STRING, |arguments| Ok(BASE64_STANDARD.encode(&*arguments.str(0)?).into())),
    function("base64decode", (1, 1), STRING, base64_decode),
    function("urlencode", (1, 1), STRING, url_encode),
    function("csvdecode", (1, 1), LIST, csv_decode),
    function("uuidv5", (2, 2), STRING, uuid_v5),
];

fn json_encode(arguments: &Arguments) -> CallResult {
    Ok(json::encoded(arguments.evaluator, &arguments.values[0], arguments.place(0)))
}

fn json_decode(arguments: &Arguments) -> CallResult {
    let (string, origins) = (&arguments.values[0], &arguments.evaluator.state.origins);
    if let Some((value, _)) = json::decoded(arguments.evaluator, string) {
        return Ok(value);
    }
    arguments.text(0)?;
    match Document::read(arguments.evaluator, string, arguments.place(0)) {
        Document { error: Some(error), .. } => {
            Err(Box::new(error.with_label(arguments.span, "it is decoded here")).into())
        }
        document if json::is_unknown(&document.root) => Err(Stop::Unknown),
        document => {
            // Its places are recorded anew, even if it is not parsed anew.
            let work = if document.is_reused { 8 * string.measure().weight } else { 0 };
            arguments.evaluator.spend(work, arguments.span)?;
            Ok(origins.to_value(&document.root))
        }
    }
}

fn base64_decode(arguments: &Arguments) -> CallResult {
    let bytes = BASE64_STANDARD.decode(arguments.str(0)?.replace(['\r', '\n'], "")).ok();
    let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    text.map(Value::from).ok_or_else(|| arguments.invalid(0, "needs UTF-8 text in Base64"))
}

fn url_encode(arguments: &Arguments) -> CallResult {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    Ok(utf8_percent_encode(&arguments.str(0)?, ESCAPED).to_string().replace("%20", "+").into())
}

/// Only of text without quotes; with them the result is unknown.
fn csv_decode(arguments: &Arguments) -> CallResult {
    let text = arguments.str(0)?;
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let header = lines.next().filter(|_| !text.contains('"')).ok_or(Stop::Unknown)?;
    let row = |line: &str| {
        arguments.reserve(16 * header.len())?;
        if line.split(',').count() != header.split(',').count() {
            return Err(arguments.invalid(0, "needs as many fields in each line as in the first"));
        }
        let fields = header.split(',').zip(line.split(',')).map(|(name, field)| (name.into(), field.into()));
        Ok(Value::from(convert::object(fields.collect())))
    };
    lines.map(row).collect()
}

fn uuid_v5(arguments: &Arguments) -> CallResult {
    let namespace = match &*arguments.str(0)? {
        "dns" => Uuid::NAMESPACE_DNS,
        "url" => Uuid::NAMESPACE_URL,
        "oid" => Uuid::NAMESPACE_OID,
        "x500" => Uuid::NAMESPACE_X500,
        other => {
            Uuid::try_parse(other).map_err(|_| arguments.invalid(0, "needs `dns`, `url`, `oid`, `x500` or a UUID"))?
        }
    };
    Ok(Uuid::new_v5(&namespace, arguments.str(1)?.as_bytes()).to_string().into())
}
