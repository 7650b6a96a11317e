//! Resource ids, and how text in `dependsOn` or `reference()` is read as one.

use super::scope::Scope;
use crate::value::Text;

/// `{container}/providers/{path}`
#[derive(Clone, Debug)]
pub struct ResourceId {
    /// Empty for the tenant, and for a management group, which is a resource in it.
    container: Text,
    /// `Namespace/type/name/…`; for an extension, first that of the resource it extends, then `providers`.
    pub path: Vec<Text>,
    /// Where the resource's own namespace stands in `path`.
    own_start: usize,
}

/// What a `dependsOn` entry or the first argument of `reference()` names.
pub enum Target {
    /// No slash: a name, a loop or a symbol.
    Bare(Text),
    /// `Namespace/type/name`, in any scope.
    Short(ResourceId),
    Full(ResourceId),
    Malformed,
}

pub fn path_key(path: &[Text]) -> String {
    let mut key = String::new();
    for segment in path {
        key.push('/');
        segment.write_key(&mut key);
    }
    key
}

impl ResourceId {
    /// The place of resources deployed straight to `scope`. Its own path is still empty.
    pub fn of_scope(scope: &Scope) -> ResourceId {
        match scope {
            Scope::ManagementGroup(_) => ResourceId::within(Text::default(), scope.id().segments().split_off(1)),
            _ => ResourceId::within(scope.id(), Vec::new()),
        }
    }

    /// The place of extensions of the resource at `path`.
    fn within(container: Text, mut path: Vec<Text>) -> ResourceId {
        path.extend((!path.is_empty()).then(|| "providers".into()));
        ResourceId { container, own_start: path.len(), path }
    }

    /// The place that a resource's `scope` member names, seen from this place.
    pub fn extended(&self, scope: &Text) -> ResourceId {
        let segments = scope.segments();
        match Target::parse(scope) {
            _ if segments.is_empty() => ResourceId::of_scope(&Scope::Tenant),
            Target::Full(id) if segments.iter().any(|segment| segment.is("providers")) => {
                ResourceId::within(id.container, id.path)
            }
            Target::Short(id) if segments[0].is("providers") => ResourceId::within(id.container, id.path),
            _ => ResourceId::within(self.container.clone(), [&self.path[..self.own_start], &segments].concat()),
        }
    }

    /// The resource of this type and name in the same place.
    pub fn sibling(&self, resource_type: &str, names: &[Text]) -> ResourceId {
        let mut types = resource_type.split('/').filter(|segment| !segment.is_empty()).map(Text::from);
        let mut path = self.path[..self.own_start].to_vec();
        path.extend(types.next());
        path.extend(types.zip(names).flat_map(|(segment, name)| [segment, name.clone()]));
        ResourceId { container: self.container.clone(), path, own_start: self.own_start }
    }

    pub fn child(&self, type_segment: &Text, name: &Text) -> ResourceId {
        let mut child = self.clone();
        child.path.extend([type_segment.clone(), name.clone()]);
        child
    }

    pub fn text(&self) -> Text {
        let mut text = self.container.clone();
        text.push_str("/providers/");
        text.push(&Text::join(&self.path, "/"));
        text
    }

    pub fn container(&self) -> &Text {
        &self.container
    }

    pub fn key(&self) -> String {
        self.container.key() + "/PROVIDERS" + &path_key(&self.path)
    }

    /// `Namespace/type/name/…` without any scope.
    pub fn own_path(&self) -> &[Text] {
        &self.path[self.own_start..]
    }

    pub fn is_in_same_place(&self, other: &ResourceId) -> bool {
        self.container == other.container && self.path[..self.own_start] == other.path[..other.own_start]
    }

    /// The resources above this one, nearest first. With `crosses_extensions`, those that it extends count too.
    pub fn ancestors(&self, crosses_extensions: bool) -> impl Iterator<Item = ResourceId> {
        let last_extension =
            self.path.iter().rposition(|segment| segment.is("providers")).filter(|_| !crosses_extensions);
        let lengths = (last_extension.map_or(3, |at| at + 4)..self.path.len().saturating_sub(1)).rev();
        lengths.filter(|length| length % 2 == 1).map(|length| ResourceId {
            container: self.container.clone(),
            path: self.path[..length].to_vec(),
            own_start: 0,
        })
    }
}

impl Target {
    pub fn parse(text: &Text) -> Target {
        let segments = text.segments();
        let (container, path) = match segments.as_slice() {
            [name] => return Target::Bare(name.clone()),
            [subscriptions, id, groups, name] if subscriptions.is("subscriptions") && groups.is("resourceGroups") => {
                let place = ResourceId::of_scope(&Scope::Subscription(id.clone()));
                return Target::Full(place.sibling("Microsoft.Resources/resourceGroups", std::slice::from_ref(name)));
            }
            [subscriptions, id, groups, name, providers, path @ ..]
                if subscriptions.is("subscriptions") && groups.is("resourceGroups") && providers.is("providers") =>
            {
                (Some(Scope::Group { subscription: id.clone(), name: name.clone() }), path)
            }
            [subscriptions, id, providers, path @ ..]
                if subscriptions.is("subscriptions") && providers.is("providers") =>
            {
                (Some(Scope::Subscription(id.clone())), path)
            }
            [providers, path @ ..] if providers.is("providers") => (None, path),
            path => (None, path),
        };
        if path.len() < 3 || path.len().is_multiple_of(2) {
            return Target::Malformed;
        }
        let id = ResourceId {
            container: container.as_ref().map(Scope::id).unwrap_or_default(),
            path: path.to_vec(),
            own_start: 0,
        };
        if container.is_some() { Target::Full(id) } else { Target::Short(id) }
    }
}
