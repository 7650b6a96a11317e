//! Edits that make a name meet its rule.

use base::change::Draft;
use base::diagnostic::Fix;
use base::tree::Node;
use base::value::Value;
use base::wording::quoted;
use template::symbol_reads::calls;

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
    let (fixed, fix) = valid_name(name, rule, &origin)?;
    let new_id = resource.id.sibling(&resource.resource_type, &[fixed.as_str().into()]);
    if tree.with_id(&new_id).any(|other| other.position != item.position) {
        return None;
    }
    let lower = name.to_lowercase();
    let is_spelled_elsewhere = || {
        let others = item.template.root.descendants().filter(|node| node.span != origin.node.span);
        others.filter_map(Node::leaf).any(|leaf| mentions(leaf, &lower))
    };
    let is_named_in_template = || if origin.is_definition { is_spelled_elsewhere() } else { item.is_named_by_others() };
    let is_named_outside = || {
        let outside = tree.declared().filter(|other| !other.shares_template(item) && !other.resource.is_deployment());
        outside.map(|other| other.resource).any(|other| {
            other.id.path.iter().any(|segment| segment.is(name))
                || other.body.iter().any(|(_, value)| mentions(value, &lower))
        })
    };
    // Ids ignore letter case.
    (fixed.eq_ignore_ascii_case(name) || !is_named_in_template() && !is_named_outside()).then_some(fix)
}

fn mentions(value: &Value, name: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| mentions(item, name)),
        Value::Object(object) => object.iter().any(|(_, member)| mentions(member, name)),
        other => other.as_text().is_some_and(|text| text.spelled().to_lowercase().contains(name)),
    }
}

/// Of the `-web` in `shop-web`, or else of the `01` in `shop01`.
fn last_word_length(name: &[char]) -> Option<usize> {
    let word = name.iter().rev().position(|next| !next.is_alphanumeric()).map(|letters| letters + 1);
    word.or(name.iter().rev().position(|next| !next.is_ascii_digit())).filter(|&length| length > 0)
}

/// The nearest name that meets the rule, and the edit that gives it: to a literal, or around an expression.
pub fn valid_name(name: &str, rule: NameRule, origin: &Origin) -> Option<(String, Fix)> {
    let (original, is_computed) = (Draft::copy(origin.node), origin.node.expr().is_some());
    let (mut fixed, mut expression) = (name.to_owned(), original.clone());
    if !rule.allows('A') && fixed.contains(|next: char| next.is_ascii_uppercase()) {
        (fixed, expression) = (fixed.to_lowercase(), Draft::call("toLower", [expression]));
    }
    let replaced = |text: &str, expression, old: &str, new: &str| {
        (text.replace(old, new), Draft::call("replace", [expression, old.into(), new.into()]))
    };
    for _ in 0..4 {
        let Some(forbidden) = fixed.chars().find(|&next| !rule.allows(next)) else { break };
        let stand_in = if rule.allows('-') { "-" } else { "" };
        (fixed, expression) = replaced(&fixed, expression, &forbidden.to_string(), stand_in);
    }
    if fixed.contains("--") && !rule.allows_double_dash {
        (fixed, expression) = replaced(&fixed, expression, "--", "-");
    }
    if fixed.starts_with(|first| !rule.allows_first(first)) {
        (fixed, expression) = (format!("x{fixed}"), Draft::call("concat", ["x".into(), expression]));
    }
    let (mut title, characters) = (None, fixed.chars().collect::<Vec<_>>());
    if characters.len() > rule.longest {
        let keeps_hash = rule.longest > HASH_LENGTH + TAIL_LENGTH && calls(origin.node, "uniqueString");
        let tail = match last_word_length(&characters).filter(|&length| !is_computed && length <= rule.longest / 2) {
            Some(length) => length,
            None if keeps_hash => HASH_LENGTH,
            None => TAIL_LENGTH,
        };
        let head = rule.longest - tail;
        let hash = Draft::call("uniqueString", [original]);
        let hash = if keeps_hash { hash } else { Draft::call("take", [hash, tail.into()]) };
        expression = Draft::call("concat", [Draft::call("take", [expression, head.into()]), hash]);
        let (start, end) = (&characters[..head], &characters[characters.len() - tail..]);
        let is_doubled = !end[0].is_alphanumeric() && start.last() == end.first();
        fixed = start.iter().chain(&end[usize::from(is_doubled)..]).collect();
        title = is_computed.then(|| format!("Shorten it to {} characters, keeping it unique", rule.longest));
    }
    let with = if is_computed { Some(expression).filter(|_| origin.takes_expression)? } else { fixed.as_str().into() };
    let title = title.unwrap_or_else(|| format!("Make it {}", quoted(&fixed)));
    let fix = Fix::writing(title, &origin.node.span, with);
    (fixed != name && rule.breach(&fixed.as_str().into()).is_none()).then_some((fixed, fix))
}
