//! Two rules of one network security group with the same priority and direction.

use base::diagnostic::{Diagnostic, Fix};
use base::value::Text;
use base::wording::quoted;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use template::resource_id::Key;

use crate::rule::{Check, Facts, Findings, Rule, WARNING};
use crate::tree::Item;
use crate::written::Written;

pub const RULES: &[Rule] = &[Rule {
    code: "security-rule-conflict",
    azure_code: Some("SecurityRuleConflict"),
    error_codes: &["SecurityRuleConflict"],
    error_words: &["cannot have the same Priority and Direction"],
    check: Check::Whole(check),
    ..WARNING
}];

const GROUP: &str = "Microsoft.Network/networkSecurityGroups";
const RULE: &str = "Microsoft.Network/networkSecurityGroups/securityRules";
const LAST_PRIORITY: i64 = 4096;

struct SecurityRule<'t, 'a> {
    /// The group if the rule is inline.
    item: &'t Item<'a>,
    name: Text,
    written: Written<'a>,
    priority: i64,
    direction: String,
}

fn check(Facts { tree, .. }: &Facts, findings: &mut Findings) {
    let mut groups: IndexMap<Key, Vec<SecurityRule>> = IndexMap::new();
    for item in tree.declared() {
        if item.is_of_type(GROUP) {
            let inline = item.property(&["securityRules"]).and_then(|list| list.items()).unwrap_or_default();
            let read = |rule: &_| SecurityRule::read_inline(item, rule);
            groups.entry(item.resource.id.key()).or_default().extend(inline.iter().filter_map(read));
        } else if let Some(group) = item.is_of_type(RULE).then(|| item.parent_id()).flatten() {
            let name = item.resource.short_name().clone();
            let rule = item.properties().and_then(|properties| SecurityRule::read(item, name, &properties));
            groups.entry(group.key()).or_default().extend(rule);
        }
    }
    for rules in groups.values() {
        let mut holders: FxHashMap<(i64, &str), &SecurityRule> = FxHashMap::default();
        for rule in rules {
            let holder = holders.insert((rule.priority, &rule.direction), rule);
            if let Some(earlier) = holder.filter(|earlier| rule.conflicts_with(earlier)) {
                findings.add(rule.item, &rule.written.place(), |row| rule.describe(row, earlier, rules));
            }
        }
    }
}

impl<'t, 'a> SecurityRule<'t, 'a> {
    fn read_inline(group: &'t Item<'a>, rule: &Written<'a>) -> Option<SecurityRule<'t, 'a>> {
        SecurityRule::read(group, rule.get("name")?.text()?, &rule.get("properties")?)
    }

    fn read(item: &'t Item<'a>, name: Text, properties: &Written<'a>) -> Option<SecurityRule<'t, 'a>> {
        let written = properties.get("priority")?;
        let priority = written.value.as_int().or_else(|| written.value.as_str()?.trim().parse().ok())?;
        let direction = properties.get("direction")?.value.as_str()?.to_ascii_lowercase();
        Some(SecurityRule { item, name, written, priority, direction })
    }

    fn conflicts_with(&self, other: &SecurityRule) -> bool {
        self.name.key() != other.name.key() && self.item.coexists_with(other.item, GROUP)
    }

    fn describe(&self, row: &Rule, earlier: &SecurityRule, all: &[SecurityRule]) -> Diagnostic {
        let (first, second) = (quoted(&earlier.name), quoted(&self.name));
        let message = format!("the security rules {first} and {second} both have priority {}", self.priority);
        let label = format!("each {} rule needs a priority of its own", quoted(&self.direction));
        let hazard = row.finding(message).with_label(&self.written.place(), label);
        let hazard = match earlier.written.place() == self.written.place() {
            true => hazard.with_note("Both priorities come from this one text: change the value that it reads, or in a loop add `copyIndex()`."),
            false => hazard.with_label(&earlier.written.place(), format!("{first} has it already")),
        };
        hazard.with_fixes(self.renumber(earlier, all))
    }

    fn renumber(&self, earlier: &SecurityRule, all: &[SecurityRule]) -> Option<Fix> {
        let taken: FxHashSet<i64> =
            all.iter().filter(|rule| rule.direction == self.direction).map(|rule| rule.priority).collect();
        let free = (self.priority.max(100)..=LAST_PRIORITY)
            .find(|next| !taken.contains(next))
            .filter(|_| !self.written.shares_origin(&earlier.written))?;
        let priority = if self.written.value.as_int().is_some() { free.into() } else { free.to_string().into() };
        self.written.replace_literal(format!("Give {} priority {free}", quoted(&self.name)), priority)
    }
}
