//! The page's questions about placement.

use wasm_bindgen::prelude::*;

use super::{read_workspace, write};
use crate::view::grid::Account;

/// Why the service is where it is, and why it is or is not on the node.
#[wasm_bindgen(js_name = explainPlacement, unchecked_return_type = "Account | null")]
pub fn explain_placement(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
    service: &str,
    node: Option<String>,
) -> Result<JsValue, JsValue> {
    write(&Account::new(&crate::analyze(read_workspace(workspace)?), service, node.as_deref()))
}
