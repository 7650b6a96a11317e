//! Features that need a deploy api-version of some age.

use base::diagnostic::{Diagnostic, Fix};
use base::source::Span;
use base::wording::quoted;
use base::workspace::{Level, Options};

use crate::codes;
use crate::request::Request;

pub const CROSS_GROUP: &str = "2017-05-10";
pub const SUBSCRIPTION_SCOPE: &str = "2018-05-01";
pub const RESOURCE_SCOPE: &str = "2019-05-01";
pub const EMPTY_LOOPS: &str = "2019-05-10";
pub const SKIPPED_DUPLICATES: &str = "2019-05-10";
pub const SYMBOLIC_NAMES: &str = "2020-09-01";

pub const SETTINGS_CHOOSE: &str =
    "The deploy api-version is not in the template: the tool that sends it chooses. Here, the settings do.";

/// The api-versions that a nested deployment may have, oldest first.
#[rustfmt::skip]
pub const OF_DEPLOYMENTS: [&str; 53] = [
    "2013-03-01", "2014-01-01", "2014-02-26", "2014-04", "2014-04-01", "2014-04-01-preview", "2015-01-01",
    "2015-11-01", "2016-02-01", "2016-06-01", "2016-07-01", "2016-09-01", "2017-03-01", "2017-05-01", "2017-05-10",
    "2017-06-01", "2017-08-01", "2017-12-01", "2018-01-01", "2018-02-01", "2018-05-01", "2018-06-01", "2018-07-01",
    "2018-08-01", "2018-09-01", "2018-11-01", "2019-03-01", "2019-05-01", "2019-05-10", "2019-06-01", "2019-07-01",
    "2019-08-01", "2019-09-01", "2019-10-01", "2019-11-01", "2020-01-01", "2020-05-01", "2020-06-01", "2020-07-01",
    "2020-08-01", "2020-09-01", "2020-10-01", "2021-01-01", "2021-04-01", "2022-01-01", "2022-06-01", "2022-09-01",
    "2023-07-01", "2024-03-01", "2024-07-01", "2024-11-01", "2025-03-01", "2025-04-01",
];

pub fn for_level(level: Level) -> &'static str {
    match level {
        Level::Group => "",
        Level::Subscription => SUBSCRIPTION_SCOPE,
        Level::ManagementGroup => RESOURCE_SCOPE,
        Level::Tenant => "2019-07-01",
    }
}

impl Request {
    pub fn is_older_than(&self, needed: &str) -> bool {
        self.api_version.as_deref().is_some_and(|version| version < needed)
    }

    /// The error, if the deploy api-version is too old for `feature`, which stands at `span`.
    pub fn require(&self, needed: &str, feature: &str, span: &Span) -> Option<Diagnostic> {
        let version = self.api_version.as_deref().filter(|_| self.is_older_than(needed))?;
        let message = format!("the deploy api-version {} is too old for {feature}", quoted(version));
        let error = Diagnostic::error(codes::API_VERSION_TOO_OLD, message)
            .with_label(span, format!("this needs a deploy api-version of at least `{needed}`"));
        let Some(node) = &self.api_version_node else {
            let options = Options { api_version: Some(needed.to_owned()), ..Options::default() };
            let fix = Fix::set_options(format!("Deploy with `{needed}`"), options);
            return Some(error.with_note(SETTINGS_CHOOSE).with_fixes([fix]));
        };
        let fix = Fix::overwriting(format!("Change it to `{needed}`"), node, needed);
        let label = "a nested deployment's contents are deployed with its own api-version";
        Some(error.with_label(&node.span, label).with_fixes(fix))
    }
}
