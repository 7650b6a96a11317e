//! What each release of the azurerm provider does with a template.

use base::workspace::Level;

use super::Version;
use crate::syntax::Dialect;

/// A resource of azurerm that deploys a template.
#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    /// `azurerm_template_deployment`
    Legacy,
    Scoped(Level),
}

pub(crate) const PARAMETERS_BODY: Version = Version(1, 3, 0);
/// It moved to an SDK profile whose name is newer than the api-version that it stands for.
pub const PROFILE_RELEASE: Version = Version(1, 20, 0);
pub const FIRST_FOR_HCL2: Version = Version(1, 27, 0);
const NONE_FOR_OLD: Version = Version(2, 0, 0);
const SCOPED_RESOURCES: Version = Version(2, 30, 0);
/// With the management group and tenant resources.
pub(crate) const TEMPLATE_SPECS: Version = Version(2, 53, 0);
pub(crate) const EXACT_MODE: Version = Version(3, 0, 0);
pub(crate) const LEGACY_REMOVED: Version = Version(4, 0, 0);
pub(crate) const NEWEST: Version = Version(5, 2, 0);
pub(crate) const NEWEST_API_VERSION: &str = "2020-06-01";

/// The first and the last release of each range in which nothing above changes.
pub(crate) const ERAS: [(Version, Version); 11] = [
    (Version(0, 1, 0), Version(0, 2, 2)),
    (Version(0, 3, 0), Version(1, 2, 0)),
    (PARAMETERS_BODY, Version(1, 19, 0)),
    (PROFILE_RELEASE, PROFILE_RELEASE),
    (Version(1, 21, 0), Version(1, 26, 0)),
    (FIRST_FOR_HCL2, Version(1, 44, 0)),
    (NONE_FOR_OLD, Version(2, 29, 0)),
    (SCOPED_RESOURCES, Version(2, 52, 0)),
    (TEMPLATE_SPECS, Version(2, 99, 0)),
    (EXACT_MODE, Version(3, 117, 1)),
    (LEGACY_REMOVED, NEWEST),
];

pub(crate) const LAST_OF_EACH_MAJOR: [Version; 6] =
    [Version(0, 3, 3), Version(1, 44, 0), Version(2, 99, 0), Version(3, 117, 1), Version(4, 81, 0), NEWEST];

/// Each minor release. Patches change nothing here, so few are listed.
pub fn known() -> impl Iterator<Item = Version> {
    let minors =
        |last: Version| (u32::from(last.0 == 0)..=last.1).map(move |minor| Version(last.0, minor, 0)).chain([last]);
    LAST_OF_EACH_MAJOR.into_iter().flat_map(minors)
}

/// One that is newer than all known is taken to exist, and to behave as the newest does.
pub(crate) fn may_exist(version: Version) -> bool {
    let last = LAST_OF_EACH_MAJOR.get(version.0 as usize);
    version > NEWEST || (version >= ERAS[0].0 && last.is_some_and(|last| version.1 <= last.1))
}

/// The dialect that a release can be used with, if only one.
pub fn dialect(version: Version) -> Option<Dialect> {
    if version < FIRST_FOR_HCL2 { Some(Dialect::Old) } else { (version >= NONE_FOR_OLD).then_some(Dialect::Hcl2) }
}

impl Sender {
    pub fn of(resource_type: &str) -> Option<Sender> {
        Some(match resource_type.strip_prefix("azurerm_")?.strip_suffix("template_deployment")? {
            "" => Sender::Legacy,
            "resource_group_" => Sender::Scoped(Level::Group),
            "subscription_" => Sender::Scoped(Level::Subscription),
            "management_group_" => Sender::Scoped(Level::ManagementGroup),
            "tenant_" => Sender::Scoped(Level::Tenant),
            _ => return None,
        })
    }

    /// The release that first has it.
    pub fn since(self) -> Version {
        match self {
            Sender::Legacy => Version(0, 0, 0),
            Sender::Scoped(Level::Group | Level::Subscription) => SCOPED_RESOURCES,
            Sender::Scoped(_) => TEMPLATE_SPECS,
        }
    }

    /// The api-version that it deploys with; None if the release does not have it.
    pub fn api_version(self, release: Version) -> Option<&'static str> {
        match release {
            _ if release < self.since() || (self == Sender::Legacy && release >= LEGACY_REMOVED) => None,
            Version(0, ..=2, _) => Some("2016-09-01"),
            Version(0, ..) | Version(1, ..=19, _) => Some("2017-05-10"),
            Version(1, 20, _) => Some("2016-02-01"),
            _ if release < SCOPED_RESOURCES => Some("2018-05-01"),
            _ => Some(NEWEST_API_VERSION),
        }
    }

    /// Equal for two releases that treat it alike.
    pub fn behaviour(self, release: Version) -> (Option<&'static str>, [bool; 2]) {
        let steps = if self == Sender::Legacy { [PARAMETERS_BODY, EXACT_MODE] } else { [self.since(), TEMPLATE_SPECS] };
        (self.api_version(release), steps.map(|step| release >= step))
    }
}
