//! Cluster API's `MachineTemplateUpToDate`, and the fields of a pool entry that end up in it.

use serde_json::Value;

use super::content::{Defaults, compare};
use super::difference::{Difference, at, doubt_all, first_set};
use crate::document::is_same;

pub const INFRASTRUCTURE: &str = "/template/spec/infrastructureRef";
pub const BOOTSTRAP: &str = "/template/spec/bootstrap/configRef";
pub const PROVIDER_DECIDES: &str = "a MachinePool's provider decides what replaces its machines";
pub const RANCHER_DECIDES: &str = "Rancher decides whether it does";
const COMES_SOONER: &str = "the rollout comes sooner, unless it is over";
const ROLLOUT_AFTER: [&str; 2] = ["/rollout/after", "/rolloutAfter"];

pub fn of_deployment(old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = Vec::from_iter(version("/template/spec/version", old, new));
    found.extend(
        [INFRASTRUCTURE, BOOTSTRAP].into_iter().filter_map(|field| reference(field, at(old, field), at(new, field))),
    );
    found.extend(text("/template/spec/bootstrap/dataSecretName", old, new));
    found.extend(text("/template/spec/failureDomain", old, new));
    found.extend(rollout_after(&ROLLOUT_AFTER, old, new));
    found
}

/// Cluster API itself replaces no machine of a pool. Providers all do so for a new version.
pub fn of_pool(old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = of_deployment(old, new);
    found.extend(compare("/failureDomains", &old["failureDomains"], &new["failureDomains"], Defaults::Known));
    let has_version = found.first().is_some_and(|it| it.field.ends_with("/version"));
    doubt_all(&mut found[usize::from(has_version)..], Some(PROVIDER_DECIDES));
    found
}

/// The fields are from the entry, and not from `spec`. Templates and variables take its class to compare.
pub fn of_entry(old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = Vec::from_iter(text("/failureDomain", old, new));
    let domains = compare("/failureDomains", &old["failureDomains"], &new["failureDomains"], Defaults::Known);
    found.extend(domains.into_iter().map(|it| it.doubted(Some(PROVIDER_DECIDES))));
    found.extend(rollout_after(&ROLLOUT_AFTER, old, new));
    found
}

/// For a pool of Rancher's own Cluster, which makes the group's machine template of that config.
pub fn machine_config(old: &Value, new: &Value) -> Option<Difference> {
    let [old, new] = [old, new].map(|pool| &pool["machineConfigRef"]);
    let part = ["name", "kind"].into_iter().find(|part| old[part] != new[part])?;
    Some(Difference::new("/machineConfigRef", &old[part], &new[part]).doubted(Some("the two configs may be alike")))
}

/// The webhooks put a `v` before a version that has none.
pub fn version(field: &'static str, old: &Value, new: &Value) -> Option<Difference> {
    let [old, new] = [old, new].map(|spec| at(spec, field));
    let [from, to] = [old, new].map(|it| it.as_str().unwrap_or_default().trim_start_matches('v'));
    (from != to).then(|| Difference::new(field, old, new))
}

/// An empty string is the same as none.
fn text(field: &'static str, old: &Value, new: &Value) -> Option<Difference> {
    let [old, new] = [old, new].map(|spec| at(spec, field)).map(|it| if it == "" { &Value::Null } else { it });
    (!is_same(old, new)).then(|| Difference::new(field, old, new))
}

/// A reference's API version is left out of the comparison.
pub fn reference(field: &'static str, old: &Value, new: &Value) -> Option<Difference> {
    if group_of(old) != group_of(new) && old["kind"] == new["kind"] && old["name"] == new["name"] {
        return Some(Difference::new(field, &group_of(old).into(), &group_of(new).into()));
    }
    let part = ["name", "kind"].into_iter().find(|part| old[part] != new[part])?;
    Some(Difference::new(field, &old[part], &new[part]))
}

/// The API group that a reference names, in the form of Cluster API's versions or of Karpenter's.
pub fn group_of(reference: &Value) -> &str {
    let group = first_set(reference, &["/apiGroup", "/group", "/apiVersion"]).1.as_str().unwrap_or_default();
    group.split('/').next().unwrap_or_default()
}

/// Machines made before this time are replaced from then on. No time asks for nothing new.
pub fn rollout_after(spellings: &[&'static str], old: &Value, new: &Value) -> Option<Difference> {
    let ((_, old), (field, new)) = (first_set(old, spellings), first_set(new, spellings));
    let (from, to) = (old.as_str().unwrap_or_default(), new.as_str()?);
    let is_earlier = [from, to].iter().all(|time| time.ends_with('Z')) && to < from;
    (from != to).then(|| Difference::new(field, old, new).doubted(is_earlier.then_some(COMES_SOONER)))
}

/// The rollout strategy of a group, an entry or a worker class.
pub fn strategy(spec: &Value) -> (&'static str, &Value) {
    first_set(spec, &["/rollout/strategy", "/strategy", "/rolloutStrategy"])
}
