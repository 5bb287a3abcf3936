//! Cluster API's `MachineTemplateUpToDate`, and the fields of a pool entry that end up in it.

use serde_json::Value;

use super::content::{FieldDefaults, compare};
use super::difference::{Difference, doubt_all};
use super::doubt::Doubt;
use crate::Change;
use crate::manifest::{NodeGroupSpec, first_set, group_of, text};

/// The fields of a group's `spec` that never change in place, even where they replace nothing.
pub const NEVER_IN_PLACE: [&str; 5] =
    ["/replicas", "/clusterName", NodeGroupSpec::VERSION, NodeGroupSpec::INFRASTRUCTURE, NodeGroupSpec::BOOTSTRAP];
/// The same for a pool entry.
pub const NEVER_IN_PLACE_IN_ENTRY: [&str; 6] =
    ["/replicas", "/variables", "/class", FAILURE_DOMAIN, FAILURE_DOMAINS, "/rollout/after"];
/// The further ones of a worker class or a class's control plane: its templates and its metadata.
pub const NEVER_IN_PLACE_IN_CLASS: [&str; 7] =
    ["/metadata", "/template", "/bootstrap", "/infrastructure", "/machineInfrastructure", "/ref", "/templateRef"];

/// As a pointer from a pool entry.
pub const FAILURE_DOMAIN: &str = "/failureDomain";
const FAILURE_DOMAINS: &str = "/failureDomains";
const ROLLOUT_AFTER: [&str; 2] = ["/rollout/after", "/rolloutAfter"];

/// The differences that replace a MachineDeployment's machines.
pub fn of_deployment(specs: Change<&Value>) -> Vec<Difference> {
    let candidates = [
        version(NodeGroupSpec::VERSION, specs),
        reference(NodeGroupSpec::INFRASTRUCTURE, specs.at(NodeGroupSpec::INFRASTRUCTURE)),
        reference(NodeGroupSpec::BOOTSTRAP, specs.at(NodeGroupSpec::BOOTSTRAP)),
        optional_text("/template/spec/bootstrap/dataSecretName", specs),
        optional_text("/template/spec/failureDomain", specs),
        rollout_after(&ROLLOUT_AFTER, specs),
    ];
    let mut found = Vec::new();
    for candidate in candidates {
        found.extend(candidate);
    }
    found
}

/// The same for a MachinePool. Cluster API itself replaces none of its machines. Providers do for a new version, but
/// for [some pools](super::machine_pool).
pub fn of_pool(specs: Change<&Value>) -> Vec<Difference> {
    let mut found = of_deployment(specs);
    found.extend(compare(FAILURE_DOMAINS, specs.at(FAILURE_DOMAINS), FieldDefaults::Known));
    for difference in found.iter_mut().filter(|it| it.field != NodeGroupSpec::VERSION) {
        difference.doubt.get_or_insert(Doubt::PoolProviderDecides);
    }
    found
}

/// The same for a pool entry, with pointers from the entry. It takes the class to compare templates and variables.
pub fn of_entry(entries: Change<&Value>) -> Vec<Difference> {
    let mut found = Vec::from_iter(optional_text(FAILURE_DOMAIN, entries));
    let mut domains = compare(FAILURE_DOMAINS, entries.at(FAILURE_DOMAINS), FieldDefaults::Known);
    doubt_all(&mut domains, Some(Doubt::PoolProviderDecides));
    found.extend(domains);
    found.extend(rollout_after(&ROLLOUT_AFTER, entries));
    found
}

/// A new version of Kubernetes for a whole topology.
pub fn topology_version(cluster_specs: Change<&Value>) -> Option<Difference> {
    version("/topology/version", cluster_specs)
}

/// A new version of Kubernetes. The webhooks put a `v` before one that has none.
pub fn version(field: &'static str, specs: Change<&Value>) -> Option<Difference> {
    let versions = specs.at(field);
    let numbers = versions.map(|version| text(version).trim_start_matches('v'));
    numbers.differs().then(|| Difference::new(field, versions))
}

/// A change to a field for which an empty string is the same as none.
fn optional_text(field: &'static str, specs: Change<&Value>) -> Option<Difference> {
    let texts = specs.at(field).map(|text| if text == "" { &Value::Null } else { text });
    (!texts.is_same()).then(|| Difference::new(field, texts))
}

/// A reference that now names another object. Its API version is left out of the comparison.
pub fn reference(field: &'static str, references: Change<&Value>) -> Option<Difference> {
    name_or_kind(field, references).or_else(|| {
        let groups = references.map(group_of);
        groups.differs().then(|| Difference::new(field, groups.map(Value::from).as_ref()))
    })
}

/// A reference that now has another name, or else another kind.
pub(super) fn name_or_kind(field: &'static str, references: Change<&Value>) -> Option<Difference> {
    let differing = ["/name", "/kind"].into_iter().map(|part| references.at(part)).find(Change::differs)?;
    Some(Difference::new(field, differing))
}

/// A new time from which older machines are replaced. To remove the time asks for nothing.
pub fn rollout_after(spellings: &[&'static str], specs: Change<&Value>) -> Option<Difference> {
    let written = specs.map(|spec| first_set(spec, spellings));
    let times = Change { before: text(written.before.value), after: written.after.value.as_str()? };
    // Two times in UTC sort as their texts do.
    let is_earlier = times.all(|time| time.ends_with('Z')) && times.after < times.before;
    times.differs().then(|| {
        Difference::new(written.after.field, written.map(|it| it.value)).with_doubt_if(is_earlier, Doubt::ComesSooner)
    })
}
