//! The page's questions about placement.

use ide::view::grid::Account;
use wasm_bindgen::prelude::*;

use crate::{parse, with_host};

/// Why the service is where it is, and why it is or is not on the node.
#[wasm_bindgen(js_name = explainPlacement, unchecked_return_type = "Account | null")]
pub fn explain_placement(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
    service: &str,
    node: Option<String>,
) -> Result<JsValue, JsValue> {
    with_host(workspace, |host| {
        parse(host.analysis().masking.to_json(&Account::new(host.analysis(), service, node.as_deref())))
    })
}
