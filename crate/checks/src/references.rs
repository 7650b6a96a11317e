//! Ids in a resource's properties that Azure looks up when it deploys that resource.

use base::diagnostic::{Diagnostic, Fix};
use base::syntax::Node;
use base::value::{Text, Value};
use base::wording::{closest, listed, quoted};
use rustc_hash::FxHashSet;
use template::codes;
use template::expression::{self, is_expression};
use template::model::{Authoring, Resource};
use template::naming::{noun, titled};
use template::resource_id::{Key, ResourceId, Target};
use template::spelling::{expression_at, reads_index, spell_expression};

use crate::Findings;
use crate::tree::{Item, Tree};
use crate::waits::{self, Need};
use crate::written::Written;

const AZURE_CODE: &str = "InvalidResourceReference";
const OWNERS_OF_PARTS: [&str; 3] =
    ["Microsoft.Network/virtualNetworks", "Microsoft.Network/loadBalancers", "Microsoft.Network/applicationGateways"];

struct Reference<'t, 'a> {
    source: &'t Item<'a>,
    id: ResourceId,
    written: Written<'a>,
    /// The object around it, if that could be null in its place.
    optional: Option<Written<'a>>,
}

pub fn check(tree: &Tree, findings: &mut Findings) {
    let references: Vec<Reference> = tree.declared().flat_map(references_in).collect();
    let pairs: FxHashSet<(usize, Key)> = references.iter().map(|each| (each.source.position, each.id.key())).collect();
    for reference in &references {
        let ids = [reference.id.clone()].into_iter().chain(reference.id.ancestors(false));
        let Some(nearest) = ids.into_iter().find(|id| tree.with_id(id).next().is_some()) else { continue };
        let targets = tree.declarations_of(&nearest);
        if targets.is_empty() {
            reference.check_skipped(&nearest, tree, findings);
            continue;
        }
        reference.check_part(&targets, tree, findings);
        // Exported templates also list what uses a resource, and Azure ignores that.
        let is_used_by = |user: &&Item| {
            pairs.contains(&(user.position, reference.source.resource.id.key()))
                && tree.waits_for(user, reference.source)
        };
        if !targets.iter().any(is_used_by) {
            reference.check_wait(&nearest, &targets, tree, findings);
        }
    }
}

/// Elsewhere, many ids are mere labels.
fn references_in<'t, 'a>(source: &'t Item<'a>) -> Vec<Reference<'t, 'a>> {
    let Some(properties) = source.properties() else { return Vec::new() };
    let mut found = Vec::new();
    if let Some(plan) = properties.get("serverFarmId") {
        let id = match plan.text().map(|text| Target::parse(&text)) {
            Some(Target::Full(id)) => Some(id),
            Some(Target::Bare(name)) => Some(source.resource.id.sibling("Microsoft.Web/serverfarms", &[name])),
            _ => None,
        };
        found.extend(id.map(|id| Reference { source, id, written: plan, optional: None }));
    }
    if source.is_in_namespace("Microsoft.Network") || source.is_in_namespace("Microsoft.Compute") {
        properties.each_object(false, &mut |object, is_item| {
            if let Some(written) = object.get("id")
                && let Some(Target::Full(id)) = written.text().map(|text| Target::parse(&text))
            {
                // What has no subnet cannot be deployed either.
                let is_optional = !is_item
                    && !id.path.iter().any(|segment| segment.is("subnets"))
                    && object.own_node().is_some_and(|node| node.members().len() == 1);
                found.push(Reference { source, id, written, optional: is_optional.then_some(*object) });
            }
        });
    }
    found
}

impl<'a> Reference<'_, 'a> {
    fn check_wait(&self, nearest: &ResourceId, targets: &[&Item<'a>], tree: &Tree<'a>, findings: &mut Findings) {
        let (own, key) = (&self.source.resource.id, nearest.key());
        let is_kin = key == own.key()
            || own.ancestors(true).any(|id| id.key() == key)
            || nearest.ancestors(true).any(|id| id.key() == own.key());
        let owners = tree.owners_of(nearest);
        let comes_with_owner =
            |owner: &&Item<'a>| may_list(owner, nearest).unwrap_or(false) && tree.may_wait_for(self.source, owner);
        if !is_kin && !owners.iter().any(comes_with_owner) {
            let need = Need {
                code: codes::MISSING_REFERENCE_DEPENDENCY,
                azure_code: AZURE_CODE,
                role: "what it uses, ",
                place: self.written.place(),
                label: "an id alone orders nothing, even one from `resourceId()`",
            };
            waits::require(self.source, targets, &need, tree, findings);
        }
    }

    fn check_skipped(&self, nearest: &ResourceId, tree: &Tree<'a>, findings: &mut Findings) {
        let is_meant_to_exist = |twin: &Item| {
            twin.resource.is_existing
                || twin.resource.node.get("condition").is_some_and(|node| chooses_new_or_existing(node, twin.authoring))
        };
        let owners = tree.owners_of(nearest);
        if tree.with_id(nearest).any(is_meant_to_exist)
            || owners.iter().any(|owner| may_list(owner, nearest) == Some(true))
        {
            return;
        }
        let Some(skipped) = tree.with_id(nearest).next() else { return };
        let Some(condition) = skipped.resource.node.get("condition") else { return };
        findings.add(codes::REFERENCE_TO_SKIPPED_RESOURCE, self.source, &self.written.place(), || {
            let message =
                format!("{} uses {}, which is not deployed", titled(self.source.resource), titled(skipped.resource));
            Diagnostic::note(codes::REFERENCE_TO_SKIPPED_RESOURCE, message)
                .with_label(&self.written.place(), "this id is sent whatever the condition is")
                .with_label(&condition.span, "this is false")
                .with_note("This works only if that resource exists already.")
                .with_azure_code(AZURE_CODE)
                .with_fixes(self.under_condition(condition).filter(|_| skipped.shares_template(self.source)))
        });
    }

    fn under_condition(&self, condition: &Node) -> Option<Fix> {
        let condition = expression_at(&condition.span).filter(|text| !reads_index(text))?;
        let (optional, id) = (self.optional.as_ref()?.own_node()?, self.written.expression()?);

        let text = spell_expression(&format!("if({condition}, createObject('id', {id}), null())"));
        Some(Fix::replace("Use it only under the same condition", &optional.span, text))
    }

    /// The id names a subnet, a probe or the like that `owners`, the declarations of one resource, do not have.
    fn check_part(&self, owners: &[&Item<'a>], tree: &Tree<'a>, findings: &mut Findings) {
        let owner = owners[0];
        let [list, name, ..] = &self.id.path[owner.resource.id.path.len()..] else { return };
        let part = owner.resource.id.child(list, name);
        let listings = || owners.iter().map(|owner| may_list(owner, &part));
        if !OWNERS_OF_PARTS.iter().any(|kind| owner.is_of_type(kind))
            || listings().any(|is_listed| is_listed == Some(true))
            || listings().all(|is_listed| is_listed.is_none())
        {
            return;
        }
        let place = self.written.place();
        if findings.is_told(codes::UNDECLARED_SUB_RESOURCE, &place) || self.may_be_added(&part, tree) {
            return;
        }
        let Some(parts) = owners.iter().find_map(|owner| owner.properties()?.get(list.as_str()?)) else { return };
        findings.add(codes::UNDECLARED_SUB_RESOURCE, self.source, &place, || {
            let names: Vec<Text> = parts.items().iter().flatten().filter_map(|each| each.get("name")?.text()).collect();
            let meant = name.as_str().and_then(|name| closest(name, names.iter().filter_map(Text::as_str)));
            let choices: Vec<&str> =
                meant.map_or_else(|| names.iter().filter_map(Text::as_str).take(3).collect(), |meant| vec![meant]);
            let message = format!("{} has no {} {}", titled(owner.resource), noun(&list.to_string()), quoted(name));
            let label = meant
                .map_or(format!("this asks for {}", quoted(name)), |meant| format!("did you mean {}?", quoted(meant)));
            let listing = if names.is_empty() { "none".to_owned() } else { listed(names.iter().map(quoted)) };
            Diagnostic::warning(codes::UNDECLARED_SUB_RESOURCE, message)
                .with_label(&place, label)
                .with_label(&parts.place(), format!("it has {listing}"))
                .with_note("Correct the name, or add the part to that list.")
                .with_azure_code(AZURE_CODE)
                .with_fixes(choices.into_iter().filter_map(|choice| self.rename_part(name.as_str()?, choice)))
        });
    }

    /// By a child whose name is unknown, or by an earlier deployment that we cannot see into.
    fn may_be_added(&self, part: &ResourceId, tree: &Tree<'a>) -> bool {
        let may_be_part = |path: &[Text]| {
            path.len() == part.path.len()
                && path.iter().zip(&part.path).all(|(left, right)| left.may_be_same_name(right))
        };
        let is_opaque = |resource: &Resource| {
            resource.is_deployment() && resource.nested.as_ref().is_none_or(|nested| nested.ok.is_none())
        };
        tree.declared().any(|other| {
            may_be_part(&other.resource.id.path) || is_opaque(other.resource) && tree.may_wait_for(self.source, other)
        })
    }

    /// Where the name stands as a literal at the id's end.
    fn rename_part(&self, name: &str, meant: &str) -> Option<Fix> {
        let span = self.written.origin()?.span;
        let at = span.text().rfind(name).filter(|_| !meant.contains(['\'', '"', '\\', '/']))?;
        let (before, after) = (&span.text()[..at], &span.text()[at + name.len()..]);
        let is_symbol = ["variables('", "parameters('"].iter().any(|read| before.to_ascii_lowercase().ends_with(read));
        let is_last = after.chars().all(|next| "')] \"".contains(next));
        (before.ends_with(['\'', '/']) && is_last && !is_symbol)
            .then(|| Fix::change_to(meant, &span.slice(at..at + name.len()), meant))
    }
}

/// Whether the owner's properties may list `part`. None if they have no such list.
fn may_list(owner: &Item, part: &ResourceId) -> Option<bool> {
    let [.., list, name] = part.path.as_slice() else { return None };
    let may_be_it =
        |item: &Value| item.get("name").and_then(Value::as_text).is_none_or(|own| own.may_be_same_name(name));
    match owner.resource.body_member("properties")?.get(list.as_str()?)? {
        Value::Array(items) => Some(items.iter().any(may_be_it)),
        Value::Null => None,
        _ => Some(true),
    }
}

/// A condition such as `equals(parameters('newOrExisting'), 'new')` is false just when the resource exists.
fn chooses_new_or_existing(condition: &Node, authoring: &Authoring) -> bool {
    let speaks_of_it = |text: &str| ["new", "exist"].iter().any(|word| text.to_ascii_lowercase().contains(word));
    let (mut waiting, mut seen) = (vec![condition], FxHashSet::default());
    while let Some(node) = waiting.pop() {
        let Some(text) = node.as_str().filter(|text| is_expression(text) && seen.insert(&node.span)) else { continue };
        for call in expression::parse(text).iter().flat_map(|expr| expr.calls()) {
            let Some(name) = call.arguments.first().and_then(|name| name.as_literal_str()) else { continue };
            let value = authoring.parameters.get(name).and_then(Value::as_str).unwrap_or_default();
            if call.is("parameters") && (speaks_of_it(name) || speaks_of_it(value)) {
                return true;
            }
            waiting
                .extend(authoring.root.get("variables").filter(|_| call.is("variables")).and_then(|all| all.get(name)));
        }
    }
    false
}
