//! Names a resource by what is written, so that the name outlasts other values and edits elsewhere.

use std::fmt;
use std::rc::Rc;

use base::sorting::Sorting;
use base::tree::{Expr, Form, Node};
use base::value::Value;
use rustc_hash::FxHashMap;
use uuid::Uuid;

use crate::model::{Deployment, Resource};

/// No evaluated value goes into it. Links hold its text, so how that is worked out must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceKey {
    /// A digest of the declaration, and of the keys of all that hold it.
    declaration: Uuid,
    /// In a loop. The one member of a loop whose count is 0 or unknown has 0.
    index: Option<i64>,
}

/// For a leaf that another language has filled in, what stands for it in that language.
pub type Interpolation<'a> = &'a dyn Fn(&Node) -> Option<String>;

impl ResourceKey {
    /// That of an outermost deployment, which goes by its file.
    pub fn root(name: &str) -> ResourceKey {
        ResourceKey { declaration: Uuid::nil(), index: None }.child(name, 0)
    }

    /// `repeat` counts the earlier declarations in this that are spelled alike.
    pub fn child(self, declaration: &str, repeat: usize) -> ResourceKey {
        let spelled = format!("{} {repeat} {declaration}", self.index.unwrap_or(0));
        ResourceKey { declaration: Uuid::new_v5(&self.declaration, spelled.as_bytes()), index: None }
    }

    pub fn member(self, index: i64) -> ResourceKey {
        ResourceKey { index: Some(index), ..self }
    }

    /// What the members of a loop share.
    pub fn without_index(self) -> ResourceKey {
        ResourceKey { index: None, ..self }
    }

    /// For each position of [`Deployment::resource_at`], in the deployment that has this key.
    pub fn of_resources(self, deployment: &Deployment, interpolation: Interpolation) -> Vec<ResourceKey> {
        let mut resources = Vec::from_iter(deployment.resources.iter().chain(&deployment.empty_loops).enumerate());
        // Repeats are counted as they are written, since a loop's place in the listing hangs on its count.
        resources.order_by_key(|(_, own)| own.written_in.map_or(own.node.span.range().start, |_| usize::MAX));
        let (mut keys, mut repeats, mut loops) =
            (vec![self; resources.len()], FxHashMap::default(), FxHashMap::default());
        for (position, resource) in resources {
            let parent = resource.written_in.map_or(self, |parent| keys[parent].without_index());
            let mut declare = || {
                let declaration = declaration(resource, interpolation);
                let repeat = repeats.entry((resource.written_in, declaration.clone())).and_modify(|count| *count += 1);
                parent.child(&declaration, *repeat.or_insert(0))
            };
            let key = match (&resource.member, resource.written_in) {
                (Some(member), None) => *loops.entry(Rc::as_ptr(&member.of)).or_insert_with(declare),
                _ => declare(),
            };
            keys[position] = resource.member.as_ref().map_or(key, |own| key.member(own.index.as_int().unwrap_or(0)));
        }
        keys
    }
}

/// The symbolic name, or else the type and the name as written.
fn declaration(resource: &Resource, interpolation: Interpolation) -> String {
    let written = |key: &str| {
        let node = resource.node.get(key)?;
        let expression = || Some(node.expr()?.descendants().map(spelled_part).collect());
        interpolation(node).or_else(expression).or_else(|| node.leaf().filter(|_| node.is_written()).map(spelled))
    };
    let symbol = match &resource.member {
        Some(member) if resource.written_in.is_none() => member.of.symbol.as_deref().map(str::to_owned),
        _ => resource.symbol.as_ref().map(ToString::to_string),
    };
    symbol.unwrap_or_else(|| ["type", "name"].map(|key| written(key).unwrap_or_default()).join("\n"))
}

/// Without spacing, and unlike an expression's display, never abridged.
fn spelled_part(part: &Expr) -> String {
    match &part.form {
        Form::Literal(value) => format!("'{}'", spelled(value)),
        Form::Call(call) => format!("{}({})", call.name.to_ascii_lowercase(), call.arguments.len()),
        Form::Access { accesses, .. } => format!("[{}]", accesses.len()),
    }
}

/// A secure value gives the mask.
fn spelled(value: &Value) -> String {
    value.as_text().map_or_else(|| value.to_string(), |text| text.to_string())
}

/// 16 hexadecimal digits, and any index in brackets.
impl fmt::Display for ResourceKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.declaration.as_u64_pair().1)?;
        self.index.map_or(Ok(()), |index| write!(formatter, "[{index}]"))
    }
}
