//! The new versions of Kubernetes that Cluster API's webhooks refuse.

use serde_json::Value;

use crate::Change;
use crate::manifest::{AnyObject, at, items, text};
use crate::patches::builtin::stored_version;
use crate::syntax::placeholder;

/// On a Cluster, it lets the version go down, or skip a minor one.
const UNCHECKED_UPGRADE: &str = "unsafe.topology.cluster.x-k8s.io/disable-update-version-check";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// It lacks one of its three numbers.
    Incomplete,
    SkipsMinor,
    Downgrade,
    /// The class has `kubernetesVersions`, and this is not one of them.
    NotInClass,
}

/// For a KubeadmControlPlane, whose version may go down.
pub fn of_control_plane(versions: Change<&str>) -> Option<Refusal> {
    incomplete(versions.after).or_else(|| skips_minor(versions))
}

/// For a topology. `cluster` is the new one, and `class` is its class, if that is in sight.
pub fn of_topology(versions: Change<&str>, cluster: AnyObject<'_>, class: Option<AnyObject<'_>>) -> Option<Refusal> {
    let listed = class.map_or(&[][..], |class| items(&class.spec().value["kubernetesVersions"]));
    if let Some(refusal) = incomplete(versions.after).or_else(|| not_listed(versions.after, listed)) {
        return Some(refusal);
    }
    if !cluster.annotations().value[UNCHECKED_UPGRADE].is_null() {
        return None;
    }
    let releases = versions.map(Release::parse).both()?;
    if releases.after < releases.before {
        return Some(Refusal::Downgrade);
    }
    // With a list of versions, or an extension that makes one, Cluster API goes through each minor version in turn.
    let extension = text(at(class?.json, "/spec/upgrade/external/generateUpgradePlanExtension"));
    skips_minor(versions).filter(|_| listed.is_empty() && extension.is_empty())
}

fn incomplete(version: &str) -> Option<Refusal> {
    let is_short = version.split('.').count() < 3 && crate::syntax::version::parse(version).is_some();
    is_short.then_some(Refusal::Incomplete)
}

fn not_listed(version: &str, listed: &[Value]) -> Option<Refusal> {
    let stored = stored_version(version);
    let may_be_it = |item: &Value| *item == stored || placeholder::is_in(text(item));
    (!listed.is_empty() && !placeholder::is_in(version) && !listed.iter().any(may_be_it)).then_some(Refusal::NotInClass)
}

fn skips_minor(versions: Change<&str>) -> Option<Refusal> {
    let Change { before, after } = versions.map(Release::parse).both()?;
    (after >= Release { minor: before.minor.saturating_add(2), patch: 0, ..before }).then_some(Refusal::SkipsMinor)
}

/// A version without its pre-release and its build, which the webhooks leave out when they compare two.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Release {
    major: u32,
    minor: u32,
    patch: u32,
}

impl Release {
    fn parse(version: &str) -> Option<Self> {
        let mut numbers = version.trim_start_matches('v').split(['.', '-', '+']).map(|number| number.parse().ok());
        Some(Self { major: numbers.next()??, minor: numbers.next()??, patch: numbers.next()?? })
    }
}
