//! JSON, base64 and URIs.

use base::source::Source;
use base::syntax::json;
use base::value::{Hole, Piece, Text, Value};
use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::Body::Deep;
use super::{ANY, Arguments, CallResult, Function, OBJECT, Refusal, STRING, function};
use crate::dotnet;
use crate::dotnet::uri::Uri;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    function("uri(base, relative)", "An address resolved against a base.", (2, 2), STRING, Deep(uri)),
    function("json(text)", "The value that the JSON spells.",
        (1, 1), ANY, Deep(|arguments| parse_json(arguments, arguments.str(0)?))),
    function("base64(text)", "The text in Base64.",
        (1, 1), STRING, Deep(|arguments| Ok(BASE64.encode(arguments.str(0)?).into()))),
    function("base64ToString(base64)", "The text that is encoded.",
        (1, 1), STRING, Deep(|arguments| from_base64(arguments, arguments.str(0)?).map(Value::from))),
    function("base64ToJson(base64)", "The value whose JSON is encoded.",
        (1, 1), ANY, Deep(|arguments| parse_json(arguments, &from_base64(arguments, arguments.str(0)?)?))),
    function("uriComponent(text)", "The text escaped for an address.",
        (1, 1), STRING, Deep(|arguments| Ok(utf8_percent_encode(arguments.str(0)?, RESERVED).to_string().into()))),
    function("uriComponentToString(text)", "The text with an address's escapes undone.",
        (1, 1), STRING, Deep(|arguments| Ok(unescape(arguments.str(0)?)))),
    function("dataUri(text)", "The text as a data URI.", (1, 1), STRING, Deep(data_uri)),
    function("dataUriToString(uri)", "The text in a data URI.", (1, 1), STRING, Deep(data_uri_to_string)),
    function("parseUri(uri)", "The parts of an address.", (1, 1), OBJECT, Deep(parse_uri)),
    function("buildUri(parts)", "An address made of its parts.", (1, 1), STRING, Deep(build_uri)),
];

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

fn parse_json(arguments: &Arguments, text: &str) -> CallResult {
    let parsed = json::parse_first(&Source::open("", text));
    match parsed.error {
        None => Ok(parsed.root.to_value()),
        Some(error) => Err(arguments.invalid(0, &format!("cannot read this as JSON: {}", error.message))),
    }
}

fn from_base64(arguments: &Arguments, text: &str) -> CallResult<String> {
    let bytes = BASE64.decode(text.replace([' ', '\t', '\r', '\n'], ""));
    Ok(String::from_utf8_lossy(&bytes.map_err(|_| arguments.invalid(0, "cannot read this as base64"))?).into_owned())
}

fn unescape(text: &str) -> Value {
    Value::from(&*percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy())
}

fn data_uri(arguments: &Arguments) -> CallResult {
    let (media_type, content) = match arguments.known(0)? {
        Value::Null => return Err(arguments.invalid(0, "cannot encode null")),
        Value::String(text) => ("text/plain", text.to_string()),
        Value::Bool(truth) => ("application/json", dotnet::strings::of_bool(*truth).to_owned()),
        Value::Float(number, _) => ("application/json", dotnet::numbers::shortest(*number)),
        other => ("application/json", dotnet::json::write(other).ok_or(Refusal::Unknown)?),
    };
    Ok(format!("data:{media_type};charset=utf-8;base64,{}", BASE64.encode(content)).into())
}

fn data_uri_to_string(arguments: &Arguments) -> CallResult {
    let (header, content) = arguments.str(0)?.split_once(',').unwrap_or_default();
    let header = header.to_ascii_lowercase();
    let charset = header.split(';').find_map(|part| part.strip_prefix("charset="));
    if !header.starts_with("data:") || charset.is_some_and(|charset| !matches!(charset, "utf-8" | "utf8" | "us-ascii"))
    {
        return Err(arguments.invalid(0, "needs a `data:` URI in UTF-8"));
    }
    if header.ends_with(";base64") { from_base64(arguments, content).map(Value::from) } else { Ok(unescape(content)) }
}

fn absolute(arguments: &Arguments) -> CallResult<Uri> {
    Uri::parse(arguments.str(0)?)
        .ok_or_else(|| arguments.invalid(0, "needs an absolute URI first, such as `https://example.com/`"))
}

fn uri(arguments: &Arguments) -> CallResult {
    let reference = arguments.text(1)?;
    let base = match absolute(arguments) {
        Err(Refusal::Unknown) => None,
        base => Some(base?),
    };
    if let (Some(base), Some(reference)) = (&base, reference.as_str()) {
        let joined = base.join(reference).ok_or_else(|| arguments.invalid(1, "cannot make a URI of this"))?;
        return Ok(joined.to_string().into());
    }
    // A plain relative path keeps its text whatever the base is, and that tells which file a template links.
    let start = reference.known_start();
    let file = start.trim_start_matches(['.', '/']);
    let is_plain = |text: &str| {
        text.chars().all(|next| next.is_ascii_alphanumeric() || "-_./?=&".contains(next)) && !text.contains("/.")
    };
    let climb = &start[..start.len() - file.len()];
    if file.is_empty() || !is_plain(file) || !(climb.is_empty() || climb.ends_with('/')) || climb.starts_with("//") {
        return Err(Refusal::Unknown);
    }
    let folder = if climb.is_empty() { "./" } else { climb };
    let mut joined = match base.and_then(|base| base.join(folder)) {
        Some(known) => Text::from(known.to_string().as_str()),
        None => Hole::call("uri", &[arguments[0].clone(), folder.into()], STRING).into(),
    };
    joined.push_str(file);
    for piece in &reference.pieces()[1..] {
        match piece {
            Piece::Known(known) => joined.push_str(known),
            Piece::Hole(hole) => joined.push_hole(hole.clone()),
        }
    }
    Ok(joined.into())
}

/// What Azure gives for a part that the URI lacks is not confirmed, so such a member is unknown.
fn parse_uri(arguments: &Arguments) -> CallResult {
    let uri = absolute(arguments)?;
    let (host, port) = uri.host_and_port();
    let whole = Value::from(Hole::call("parseUri", arguments.values, OBJECT));
    let members = [
        ("scheme", Some(uri.scheme.as_str().into())),
        ("host", Some(host.into())),
        ("port", port.and_then(|port| port.parse::<i64>().ok()).map(Value::from)),
        ("path", Some(uri.path.as_str().into())),
        ("query", (!uri.query.is_empty()).then(|| uri.query.as_str().into())),
    ];
    Ok(Value::object(
        members.map(|(key, value)| (key, value.unwrap_or_else(|| Hole::member(&whole, &key.into()).into()))),
    ))
}

fn build_uri(arguments: &Arguments) -> CallResult {
    arguments.object(0)?;
    let parts = arguments.known(0)?;
    let text = |key: &str| parts.get(key).and_then(Value::as_str);
    let port = parts.get("port").and_then(Value::as_int).map_or(String::new(), |port| format!(":{port}"));
    let path = text("path").unwrap_or_default().trim_start_matches('/');
    let query = text("query")
        .filter(|query| !query.is_empty())
        .map_or(String::new(), |query| format!("?{}", query.trim_start_matches('?')));
    let uri = text("scheme")
        .zip(text("host"))
        .and_then(|(scheme, host)| Uri::parse(&format!("{scheme}://{host}{port}/{path}{query}")));
    Ok(uri.ok_or_else(|| arguments.invalid(0, "needs a `scheme` and a `host` that make a URI"))?.to_string().into())
}
