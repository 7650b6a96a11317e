mod secrets;
mod shrink;

use base::workspace::Workspace;

use crate::support::{Value, json};

fn workspace(files: &[(&str, &str)], options: Value) -> Workspace {
    let files: Vec<Value> = files.iter().map(|(name, text)| json!({ "name": name, "text": text })).collect();
    serde_json::from_value(json!({ "files": files, "options": options })).unwrap()
}
