//! Renews the keys in links and saved workspaces from before `ResourceKey`, which were paths of evaluated names.
//! Their spelling here must stay as those releases had it.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use template::ResourceKey;
use template::model::Deployment;
use tsify::Tsify;

use super::configuration::block_keys;
use super::items::{Items, items};
use crate::analysis::Analysis;

/// What the person has chosen in the picture.
#[derive(Deserialize, Serialize, Tsify)]
pub struct Choices {
    /// The key of a card or an arrow, or the name of a service.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub selected: Option<String>,
    pub toggled: Vec<String>,
}

struct Migration<'a> {
    analysis: &'a Analysis,
    old: &'a Choices,
    toggled: Vec<String>,
    /// The chosen card, or the ends of the chosen arrow, each with its new key once that is found.
    ends: Vec<(&'a str, Option<String>)>,
}

impl Choices {
    /// `shown` is the file of the order that the page shows. A toggle that names nothing is dropped.
    pub fn migrated(&self, analysis: &Analysis, shown: Option<&str>) -> Choices {
        let selected = self.selected.as_deref().unwrap_or_default();
        let mark = if selected.starts_with("missing ") && selected.contains(" → ") { "missing " } else { "" };
        let mut migration = Migration {
            analysis,
            old: self,
            toggled: self.toggled.iter().filter(|key| !key.contains('/')).cloned().collect(),
            ends: selected[mark.len()..].split(" → ").map(|end| (end, None)).collect(),
        };
        // Root modules could share a key, and the first that has it gets the selection.
        let (first, others): (Vec<_>, Vec<_>) = analysis.terraform.iter().partition(|root| Some(&*root.name) == shown);
        for configuration in first.into_iter().chain(others) {
            for (block, key) in configuration.blocks.iter().zip(block_keys(configuration)) {
                let mut old = format!("/{}", block.address);
                migration.renew(&old, &key.to_string());
                for (instance, index) in block.deployments.iter().zip(0..) {
                    if block.deployments.len() > 1 {
                        old = format!("/{}/", instance.address);
                        migration.renew(&old, &key.member(index).to_string());
                    }
                    migration.enter(&analysis.deployments[instance.deployment], &old, key.member(index));
                }
            }
        }
        for deployment in analysis.lone_deployments() {
            let file = deployment.span.file_name();
            migration.enter(deployment, file, ResourceKey::root(file));
        }
        let ends: Option<Vec<String>> = migration.ends.into_iter().map(|(_, new)| new).collect();
        let selected = ends.map(|ends| format!("{mark}{}", ends.join(" → "))).or_else(|| self.selected.clone());
        Choices { selected, toggled: migration.toggled }
    }
}

impl Migration<'_> {
    fn renew(&mut self, old: &String, new: &String) {
        if self.old.toggled.contains(old) && !self.toggled.contains(new) {
            self.toggled.push(new.clone());
        }
        let masked = self.masked(old);
        for (_, found) in self.ends.iter_mut().filter(|(end, _)| end == old || *end == masked) {
            found.get_or_insert_with(|| new.clone());
        }
    }

    /// As the page got it.
    fn masked(&self, old: &str) -> String {
        if old.contains('`') { self.analysis.masking.message(old) } else { self.analysis.masking.text(old) }
    }

    /// Closed cards are entered too, since they remember what is open inside them.
    fn enter(&mut self, deployment: &Deployment, prefix: &str, path: ResourceKey) {
        let masked = self.masked(prefix);
        let mut wanted = self.old.toggled.iter().map(String::as_str).chain(self.ends.iter().map(|(end, _)| *end));
        if !wanted.any(|key| key.starts_with(prefix) || key.starts_with(&masked)) {
            return;
        }
        let Items { items, item_of, keys } = items(deployment, path, &[]);
        let (mut taken, mut folded) = (FxHashSet::default(), Vec::new());
        let mut renew_resource = |migration: &mut Self, index: usize| {
            let resource = deployment.resource_at(index);
            let mut old = format!("{prefix}/{} {}", resource.resource_type, resource.name);
            if !taken.insert(old.clone()) {
                old = format!("{old} {index}");
            }
            migration.renew(&old, &keys[index].to_string());
            resource.nested.iter().for_each(|nested| migration.enter(nested, &old, keys[index]));
        };
        for (index, &item) in item_of.iter().enumerate() {
            let resource = deployment.resource_at(index);
            if let Some((new, member)) = items[item].loop_key.as_ref().zip(resource.member.as_ref()) {
                let old =
                    format!("{prefix}/loop {} {} {}", member.of.name, resource.resource_type, resource.is_skipped());
                self.renew(&old, new);
                if !self.old.toggled.contains(&old) {
                    folded.push(index);
                    continue;
                }
            }
            renew_resource(self, index);
        }
        // They took no name from a card that was shown.
        folded.into_iter().for_each(|index| renew_resource(self, index));
    }
}
