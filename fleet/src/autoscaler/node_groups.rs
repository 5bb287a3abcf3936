//! `--nodes`, which names a group and its limits.

use crate::Place;

pub(super) const FLAG: &str = "nodes";

#[derive(Clone)]
pub(crate) struct FlagGroup {
    pub min: usize,
    pub max: usize,
    /// Without the URL that GCE writes before it, and without Hetzner's server type and region.
    pub name: String,
    pub place: Place,
}

impl FlagGroup {
    /// Reads `min:max:name`. `None` for any other form, which some providers have.
    pub(super) fn parse(value: &str, provider: Option<&str>, place: &Place) -> Option<Self> {
        let (min, rest) = value.split_once(':')?;
        let (max, target) = rest.split_once(':')?;
        let name = match provider {
            Some("hetzner") => target.splitn(3, ':').nth(2)?,
            _ => target.rsplit_once("/instanceGroups/").map_or(target, |(_, name)| name),
        };
        let group =
            Self { min: min.parse().ok()?, max: max.parse().ok()?, name: name.to_owned(), place: place.clone() };
        (group.min <= group.max && !name.is_empty()).then_some(group)
    }
}
