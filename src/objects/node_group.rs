//! MachineDeployments, MachineSets and MachinePools.

use super::bootstrap::{self, Kubelet};
use super::keys::{GroupKind, Keys};
use super::limits::Scalable;
use super::metadata::Metadata;
use super::replicas::{Author, Count};
use crate::document::Field;
use crate::syntax::taint::Taint;

pub(crate) struct NodeGroup<'a> {
    pub scalable: Scalable<'a>,
    /// The count once fixes have run.
    pub replicas: Count<'a>,
    /// The count as it arrived.
    pub sent_replicas: Option<i32>,
    pub author: Author,
    pub template: Metadata<'a>,
    pub sorted_selector_keys: Vec<&'a str>,
    /// The machine template's taints, less those that last only while a Node starts.
    pub lasting_taints: Vec<Taint<'a>>,
    pub bootstrap_ref: Option<BootstrapRef<'a>>,
    pub bootstrap: Bootstrap<'a>,
}

pub(crate) struct BootstrapRef<'a> {
    pub group: &'a str,
    /// Only `v1beta1` objects name the version.
    pub version: Option<&'a str>,
    pub kind: &'a str,
    pub name: &'a str,
}

/// What is known of a group's bootstrap config.
pub(crate) enum Bootstrap<'a> {
    NotAsked,
    /// It was asked for, but is missing or could not be read.
    Unavailable,
    Joining(Kubelet<'a>),
}

impl<'a> NodeGroup<'a> {
    pub(super) fn read(kind: GroupKind, root: &Field<'a, '_>, keys: &Keys) -> Self {
        let spec = root.get("spec");
        let template = spec.get("template");
        let machine = template.get("spec");
        let replicas = Count::read(&spec);
        let is_lasting = |taint: &Field<'a, '_>| taint.get("propagation").string() != Some("OnInitialization");
        Self {
            scalable: Scalable::new(kind, Metadata::read(root), keys, true),
            sent_replicas: replicas.value,
            author: Author::read(root, &replicas),
            replicas,
            template: Metadata::read(&template),
            sorted_selector_keys: selector_keys(&spec.get("selector")),
            lasting_taints: machine
                .get("taints")
                .items()
                .filter(is_lasting)
                .filter_map(|it| bootstrap::taint(&it))
                .collect(),
            bootstrap_ref: BootstrapRef::read(&machine.at(&["bootstrap", "configRef"])),
            bootstrap: Bootstrap::NotAsked,
        }
    }

    /// Whether the group is paused, or something other than Cluster API manages its count.
    pub(crate) fn is_count_frozen(&self) -> bool {
        let annotations = self.scalable.annotations();
        annotations.contains("cluster.x-k8s.io/paused")
            || annotations.get("cluster.x-k8s.io/replicas-managed-by").is_some_and(|manager| manager != "false")
    }
}

fn selector_keys<'a>(selector: &Field<'a, '_>) -> Vec<&'a str> {
    let mut keys: Vec<_> = selector.get("matchLabels").strings().map(|(key, _)| key).collect();
    keys.extend(selector.get("matchExpressions").items().filter_map(|expression| expression.get("key").string()));
    keys.sort();
    keys
}

impl<'a> BootstrapRef<'a> {
    fn read(reference: &Field<'a, '_>) -> Option<Self> {
        let (group, version) = match reference.get("apiVersion").string().and_then(|it| it.split_once('/')) {
            Some((group, version)) => (group, Some(version)),
            None => (reference.get("apiGroup").string()?, None),
        };
        Some(Self { group, version, kind: reference.get("kind").string()?, name: reference.get("name").string()? })
    }
}
