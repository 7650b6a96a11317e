//! The page's questions about placement.

use ide::view::grid::Account;
use wasm_bindgen::prelude::*;

use crate::{parse, read_workspace};

/// Why the service is where it is, and why it is or is not on the node.
#[wasm_bindgen(js_name = explainPlacement, unchecked_return_type = "Account | null")]
pub fn explain_placement(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
    service: &str,
    node: Option<String>,
) -> Result<JsValue, JsValue> {
    let analysis = ide::analyze(read_workspace(workspace)?);
    parse(analysis.masking.to_json(&Account::new(&analysis, service, node.as_deref())))
}
