//! Who is never denied. The doc comments are published.

use model::objects::providers;
use serde::Deserialize;

use super::name_pattern::{NamePattern, any_matches, matches_pattern};
use super::readers::given;
use super::values::List;

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Exempt {
    /// Users whose denials become warnings. Here and in the other lists, `*` stands for any text.
    users: List<NamePattern>,
    /// Groups whose members' denials become warnings.
    groups: List<NamePattern>,
    /// Accounts that create objects from stored ones. Their denials become warnings, except `limits-invalid`. Setting this replaces the default list.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(extend("default" = providers::accounts().collect::<Vec<_>>())))]
    controllers: Option<List<NamePattern>>,
    /// Accounts to add to `exempt.controllers`, whether that is set or left at its default.
    extra_controllers: List<NamePattern>,
    /// Whether what claims to be a controller's copy, such as an owned Machine, passes unjudged whoever writes it. Unset means only until a bound, a list of domains or a freeze is set.
    pub copies: Option<bool>,
}

impl Exempt {
    pub(crate) fn covers(&self, user: &str, groups: &[&str]) -> bool {
        any_matches(&self.users, user) || groups.iter().any(|group| any_matches(&self.groups, group))
    }

    pub(crate) fn is_controller(&self, user: &str) -> bool {
        let is_listed = match &self.controllers {
            Some(controllers) => any_matches(controllers, user),
            None => providers::accounts().any(|account| matches_pattern(account, user)),
        };
        is_listed || any_matches(&self.extra_controllers, user)
    }
}
