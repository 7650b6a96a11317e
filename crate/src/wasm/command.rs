//! What the command and the bug report need of the core.

use wasm_bindgen::prelude::*;

use super::{parse, read_workspace, write};
use crate::analysis::analyze_for_values;
use crate::report::Printable;

#[wasm_bindgen(unchecked_return_type = "Printable")]
pub fn printable(#[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue) -> Result<JsValue, JsValue> {
    parse(Printable::json(&crate::analyze_for_print(read_workspace(workspace)?)))
}

/// The files that Terraform asks for, be they in the workspace or not.
#[wasm_bindgen(js_name = terraformReads, unchecked_return_type = "FileRead[]")]
pub fn terraform_reads(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
) -> Result<JsValue, JsValue> {
    let configurations = analyze_for_values(read_workspace(workspace)?).terraform;
    write(&Vec::from_iter(configurations.iter().flat_map(|configuration| &configuration.reads)))
}
