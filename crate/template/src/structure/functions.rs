//! The form of the section `functions`.

use base::source::Span;
use base::tree::Node;
use base::value::fold_case;
use base::wording::quoted;
use rustc_hash::FxHashSet;

use super::Template;
use crate::stages::Diagnostics;
use crate::structure::shape;

impl Template {
    pub(super) fn check_functions(&self, diagnostics: &Diagnostics) {
        let check_name = |name: &str, span: &Span| {
            if let Some(character) = name.chars().find(|&next| !next.is_alphanumeric() && next != '_') {
                let message = format!("{} has {} in it", quoted(name), quoted(character));
                diagnostics.malformed(message, span, "a function and its namespace take only letters, digits and `_`");
            }
        };
        let mut declared = FxHashSet::default();
        for group in self.root.items_of("functions").iter().filter(|group| shape::NAMESPACE.check(group, diagnostics)) {
            let Some(written) = group.get("namespace") else { continue };
            let namespace = written.as_str().unwrap_or_default();
            check_name(namespace, &written.span);
            for function in group.members_of("members") {
                check_name(&function.key, &function.key_span);
                let name = format!("{namespace}.{}", function.key);
                let is_last = |all: &Node| all.member(&function.key).is_some_and(|last| last.key == function.key);
                if group.get("members").is_some_and(is_last) && !declared.insert(fold_case(&name)) {
                    let message = format!("there are two functions {}", quoted(name));
                    diagnostics.malformed(message, &function.key_span, "this is the second");
                }
                shape::FUNCTION.check(&function.value, diagnostics);
                let mut parameters = FxHashSet::default();
                for name in function.value.items_of("parameters").iter().filter_map(|parameter| parameter.get("name")) {
                    let Some(text) = name.as_str().filter(|text| !text.is_empty()) else { continue };
                    super::checks::check_name("a parameter", text, &name.span, diagnostics);
                    if !parameters.insert(fold_case(text)) {
                        let message = format!("there are two parameters {}", quoted(text));
                        diagnostics.malformed(message, &name.span, "this is the second");
                    }
                }
            }
        }
    }
}
