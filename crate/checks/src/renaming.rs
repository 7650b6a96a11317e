//! Edits that make a name meet its rule.

use base::diagnostic::Fix;
use base::syntax::json;
use base::value::Value;
use base::wording::quoted;
use template::expression::{is_expression, literal};
use template::spelling::{expression_at, spell_expression};

use crate::name_rules::NameRule;
use crate::tree::{Item, Tree};
use crate::written::{Origin, Written};

const HASH_LENGTH: usize = 13;
/// What is kept of a name's end, or of its hash, so that names which differ only there stay apart.
const TAIL_LENGTH: usize = 4;

/// Offered only where all that names the resource follows the change.
pub fn rename(item: &Item, written: &Written, rule: NameRule, tree: &Tree) -> Option<Fix> {
    let (resource, name) = (item.resource, item.resource.name.as_str()?);
    let origin =
        written.origin().filter(|_| resource.member.is_none() && !name.contains('/') && !resource.name.is_secure())?;
    let (mended, fix) = mend(name, rule, &origin)?;
    let new_id = resource.id.sibling(&resource.resource_type, &[mended.as_str().into()]);
    if tree.with_id(&new_id).any(|other| other.position != item.position) {
        return None;
    }
    let (root, lower) = (&item.authoring.root.span, name.to_lowercase());
    let spellings = |text: &str| text.to_lowercase().matches(&lower).count();
    let is_spelled_elsewhere =
        || spellings(root.text()) > if root.contains(&origin.span) { spellings(origin.span.text()) } else { 0 };
    let is_named_in_template = || if origin.is_definition { is_spelled_elsewhere() } else { item.is_named_by_others() };
    let is_named_outside = || {
        let outside = tree.declared().filter(|other| !other.shares_template(item) && !other.resource.is_deployment());
        outside.map(|other| other.resource).any(|other| {
            other.id.path.iter().any(|segment| segment.is(name))
                || other.body.iter().any(|(_, value)| mentions(value, &lower))
        })
    };
    // Ids ignore letter case.
    (mended.eq_ignore_ascii_case(name) || !is_named_in_template() && !is_named_outside()).then_some(fix)
}

fn mentions(value: &Value, name: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| mentions(item, name)),
        Value::Object(object) => object.iter().any(|(_, member)| mentions(member, name)),
        other => other.as_text().is_some_and(|text| text.spelled().to_lowercase().contains(name)),
    }
}

/// The nearest name that meets the rule, and the edit that gives it: to a literal, or around an expression.
pub fn mend(name: &str, rule: NameRule, origin: &Origin) -> Option<(String, Fix)> {
    let original = expression_at(&origin.span)?;
    let is_computed = json::string_at(&origin.span).is_some_and(|written| is_expression(&written));
    let (mut mended, mut expression) = (name.to_owned(), original.clone());
    if !rule.allows('A') && mended.contains(|next: char| next.is_ascii_uppercase()) {
        (mended, expression) = (mended.to_lowercase(), format!("toLower({expression})"));
    }
    let stand_in = if rule.allows('-') { "-" } else { "" };
    for _ in 0..4 {
        let Some(forbidden) = mended.chars().find(|&next| !rule.allows(next)) else { break };
        mended = mended.replace(forbidden, stand_in);
        expression = format!("replace({expression}, {}, '{stand_in}')", literal(&forbidden.to_string()));
    }
    if mended.contains("--") && !rule.allows_double_dash {
        (mended, expression) = (mended.replace("--", "-"), format!("replace({expression}, '--', '-')"));
    }
    if mended.starts_with(|first| !rule.allows_first(first)) {
        (mended, expression) = (format!("x{mended}"), format!("concat('x', {expression})"));
    }
    let (mut title, characters) = (None, mended.chars().collect::<Vec<_>>());
    if characters.len() > rule.longest {
        let keeps_hash =
            rule.longest > HASH_LENGTH + TAIL_LENGTH && original.to_ascii_lowercase().contains("uniquestring(");
        let tail = if keeps_hash { HASH_LENGTH } else { TAIL_LENGTH };
        let head = rule.longest - tail;
        let hash = if keeps_hash {
            format!("uniqueString({original})")
        } else {
            format!("take(uniqueString({original}), {tail})")
        };
        expression = format!("concat(take({expression}, {head}), {hash})");
        mended = characters[..head].iter().chain(&characters[characters.len() - tail..]).collect();
        title = is_computed.then(|| format!("Shorten it to {} characters, keeping it unique", rule.longest));
    }
    let text = match is_computed {
        true => spell_expression(&Some(expression).filter(|_| origin.takes_expression)?),
        false => json::spell(&mended),
    };
    let fix = Fix::replace(title.unwrap_or_else(|| format!("Make it {}", quoted(&mended))), &origin.span, text);
    (mended != name && rule.breach(&mended.as_str().into()).is_none()).then_some((mended, fix))
}
