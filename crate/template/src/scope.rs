//! The four scopes that a deployment can go to.

use base::value::Text;
use base::workspace::Level;

#[derive(Clone, Debug, Default)]
pub enum Scope {
    #[default]
    Tenant,
    ManagementGroup(Text),
    Subscription(Text),
    Group {
        subscription: Text,
        name: Text,
    },
}

impl Scope {
    pub fn level(&self) -> Level {
        match self {
            Scope::Tenant => Level::Tenant,
            Scope::ManagementGroup(_) => Level::ManagementGroup,
            Scope::Subscription(_) => Level::Subscription,
            Scope::Group { .. } => Level::Group,
        }
    }

    pub(crate) fn subscription(&self) -> Option<&Text> {
        match self {
            Scope::Subscription(subscription) | Scope::Group { subscription, .. } => Some(subscription),
            _ => None,
        }
    }

    /// Empty for the tenant.
    pub fn id(&self) -> Text {
        match self {
            Scope::Tenant => Text::default(),
            Scope::ManagementGroup(name) => {
                Text::join([&"/providers/Microsoft.Management/managementGroups".into(), name], "/")
            }
            Scope::Subscription(id) => Text::join([&"/subscriptions".into(), id], "/"),
            Scope::Group { subscription, name } => {
                let mut id = Text::with_room("/subscriptions/");
                id.push(subscription);
                id.push_str("/resourceGroups/");
                id.push(name);
                id
            }
        }
    }
}
