//! The page's questions. The package exports none of them.

use ide::query;
use ide::view::Verdict;
use wasm_bindgen::prelude::*;

use crate::{parse, with_host, write};

#[wasm_bindgen(js_name = fileKind, unchecked_return_type = "FileKind | null")]
pub fn file_kind(text: &str) -> Result<JsValue, JsValue> {
    write(&query::kind(text))
}

#[wasm_bindgen(unchecked_return_type = "Hover | null")]
pub fn hover(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
    file: String,
    offset: usize,
) -> Result<JsValue, JsValue> {
    with_host(workspace, |host| write(&query::hover(host, &query::Place { file, offset })))
}

#[wasm_bindgen(unchecked_return_type = "Span | null")]
pub fn definition(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
    file: String,
    offset: usize,
) -> Result<JsValue, JsValue> {
    with_host(workspace, |host| write(&query::definition(host, &query::Place { file, offset })))
}

#[wasm_bindgen(unchecked_return_type = "Completions | null")]
pub fn complete(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
    file: String,
    offset: usize,
    console: Option<String>,
) -> Result<JsValue, JsValue> {
    with_host(workspace, |host| write(&query::complete(host, &query::Place { file, offset }, console.as_deref())))
}

#[wasm_bindgen(js_name = evaluateInConsole, unchecked_return_type = "Evaluation[]")]
pub fn evaluate_in_console(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
    file: &str,
    texts: Vec<String>,
) -> Result<JsValue, JsValue> {
    with_host(workspace, |host| write(&query::evaluate(host, file, &texts)))
}

#[wasm_bindgen(js_name = readTyped, unchecked_return_type = "TypedValue")]
pub fn read_typed(text: &str) -> Result<JsValue, JsValue> {
    write(&query::read_typed(text))
}

#[wasm_bindgen(unchecked_return_type = "Verdict")]
pub fn verdict(#[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue) -> Result<JsValue, JsValue> {
    with_host(workspace, |host| parse(host.analysis().masking.to_json(&Verdict::new(host.analysis()))))
}

#[wasm_bindgen(unchecked_return_type = "Values[]")]
pub fn values(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
    opened: Vec<String>,
) -> Result<JsValue, JsValue> {
    with_host(workspace, |host| write(&query::values(host, &opened)))
}
