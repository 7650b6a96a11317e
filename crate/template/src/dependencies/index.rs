//! Looks resources up by every spelling that Azure accepts.

use base::sorting::Sorting;
use base::value::Text;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::model::{MatchedBy, Resource};
use crate::resource_id::{Key, ResourceId, Target};

type Table = FxHashMap<Key, SmallVec<[usize; 2]>>;

#[derive(Default)]
pub struct Index {
    is_symbolic: bool,
    /// For each resource, the key of its id.
    keys: Vec<Key>,
    /// For each listed resource, the key of its id without any scope.
    path_keys: Vec<Key>,
    /// The listed resources that a known text may match without being sure to.
    pub partly_unknown: Vec<usize>,
    by_id: Table,
    by_path: Table,
    by_name: Table,
    by_loop: Table,
    /// The only spelling in which letter case counts.
    by_symbol: FxHashMap<String, Vec<usize>>,
}

impl Index {
    /// Resources from `listed` on stand for empty loops, and go by their loop's name alone.
    pub fn new(resources: &[Resource], listed: usize, is_symbolic: bool) -> Index {
        let mut index = Index { is_symbolic, ..Index::default() };
        for (position, resource) in resources.iter().enumerate() {
            let add = |table: &mut Table, key: Key| table.entry(key).or_default().push(position);
            if let Some(member) = &resource.member {
                add(&mut index.by_loop, Key::of([&member.of.name]));
                if let Some(symbol) = &member.of.symbol {
                    index.by_symbol.entry(symbol.to_string()).or_default().push(position);
                }
            }
            let own_key = || Key::of([&Text::from(position.to_string().as_str())]);
            index.keys.push(if position < listed { resource.id.key() } else { own_key() });
            add(&mut index.by_id, index.keys[position]);
            if position < listed {
                if let Some(symbol) = &resource.symbol {
                    index.by_symbol.entry(symbol.spelled().to_string()).or_default().push(position);
                }
                add(&mut index.by_name, Key::of([resource.short_name()]));
                index.path_keys.push(Key::of(resource.id.own_path()));
                add(&mut index.by_path, index.path_keys[position]);
                let mut texts =
                    resource.id.path.iter().chain([resource.id.container(), &resource.name]).chain(&resource.symbol);
                index
                    .partly_unknown
                    .extend((!texts.all(Text::is_known) && !resource.is_nameless()).then_some(position));
                if resource.id.own_path().len() < resource.id.path.len() {
                    add(&mut index.by_path, Key::of(&resource.id.path));
                }
            }
        }
        index
    }

    /// All resources with this one's id, itself included.
    pub fn twins(&self, position: usize) -> &[usize] {
        &self.by_id[&self.keys[position]]
    }

    /// Whether this id has no place in Azure's graph. A deployed twin saves a skipped resource only if it is spelled
    /// alike; in another letter case, it loses its own place too.
    pub fn is_stepped_over(&self, position: usize, resources: &[Resource]) -> bool {
        let twins = || self.twins(position).iter().map(|&twin| &resources[twin]);
        let deployed = twins().find(|twin| !twin.is_skipped());
        deployed.is_none_or(|deployed| twins().any(|twin| twin.is_skipped() && twin.id.path != deployed.id.path))
    }

    pub fn with_id(&self, id: &ResourceId) -> &[usize] {
        self.by_id.get(&id.key()).map_or(&[], SmallVec::as_slice)
    }

    pub fn loop_members(&self, name: &Text) -> &[usize] {
        self.by_loop.get(&Key::of([name])).map_or(&[], SmallVec::as_slice)
    }

    pub fn count_ids(&self, positions: &[usize]) -> usize {
        positions.iter().map(|&position| &self.keys[position]).collect::<FxHashSet<_>>().len()
    }

    /// What `target` is sure to match, and by which rule. Only `dependsOn` can name a loop.
    pub fn find(&self, target: &Target, with_loops: bool, resources: &[Resource]) -> Option<(MatchedBy, Vec<usize>)> {
        let (rule, found) = match target {
            Target::Malformed => return None,
            Target::Full(id) => (MatchedBy::Id, self.with_id(id).to_vec()),
            Target::Short(id) => (MatchedBy::Id, self.by_path.get(&Key::of(&id.path))?.to_vec()),
            Target::Bare(name) => self.find_bare(name, with_loops, resources),
        };
        // Of resources with one id, a skipped one counts only if all are.
        let mut seen = FxHashSet::default();
        let expand = |&position: &usize| {
            let twins = if found.len() == 1 || seen.insert(&self.keys[position]) { self.twins(position) } else { &[] };
            let is_stepped_over = twins.is_empty() || self.is_stepped_over(position, resources);
            twins.iter().copied().filter(move |&twin| is_stepped_over || !resources[twin].is_skipped())
        };
        let found: Vec<usize> = found.iter().flat_map(expand).collect();
        (!found.is_empty()).then_some((rule, found))
    }

    fn find_bare(&self, name: &Text, with_loops: bool, resources: &[Resource]) -> (MatchedBy, Vec<usize>) {
        let key = Key::of([name]);
        let symbols = self.is_symbolic.then(|| self.by_symbol.get(&*name.spelled())).flatten();
        let members = self.by_loop.get(&key).filter(|_| with_loops).map_or(&[][..], SmallVec::as_slice);
        let (rule, named, members) = match (self.is_symbolic, symbols, self.by_name.get(&key)) {
            (true, Some(found), _) => (MatchedBy::Symbol, found.as_slice(), &[][..]),
            (false, _, Some(found)) => (MatchedBy::Name, found.as_slice(), members),
            _ => (MatchedBy::Loop, &[][..], members),
        };
        // Resources that differ only in scope count as one, and the first of them gets the edge.
        let mut seen = FxHashSet::default();
        let is_first = |&position: &usize| match resources[position].id.own_path() {
            [] => with_loops,
            _ => named.len() + members.len() == 1 || seen.insert(self.path_keys[position]),
        };
        let mut found: Vec<usize> = named.iter().chain(members).copied().filter(is_first).collect();
        found.order();
        (rule, found)
    }
}
