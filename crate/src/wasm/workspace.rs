//! Takes a workspace in. wasm-bindgen copies a string one character at a time, which for files takes a tenth of an
//! analysis, so their texts go through the platform's encoder.

use js_sys::JsString;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::workspace::{File, Options, Workspace};

#[wasm_bindgen]
extern "C" {
    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;

    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsString) -> Vec<u8>;
}

#[derive(Deserialize)]
#[serde(rename = "Workspace")]
struct GivenWorkspace {
    files: Vec<GivenFile>,
    options: Option<Options>,
}

#[derive(Deserialize)]
#[serde(rename = "WorkspaceFile")]
struct GivenFile {
    name: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    text: JsString,
}

pub fn read_workspace(value: JsValue) -> Result<Workspace, JsValue> {
    let (GivenWorkspace { files, options }, encoder) = (super::read(value, "workspace")?, TextEncoder::new());
    let file =
        |GivenFile { name, text }| File { name, text: String::from_utf8(encoder.encode(&text)).unwrap_or_default() };
    Ok(Workspace { files: files.into_iter().map(file).collect(), options: options.unwrap_or_default() })
}
