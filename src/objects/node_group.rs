//! MachineDeployments, MachineSets and MachinePools.

use super::keys::{GroupKind, Keys};
use super::kubelet::Kubelet;
use super::metadata::Metadata;
use super::reference::{Answer, Reference, Relation};
use super::replicas::{Author, Count};
use super::scalable::Scalable;
use super::{Object, taints};
use crate::document::Field;

pub(crate) struct NodeGroup<'a> {
    /// The count as it arrived.
    pub sent_replicas: Option<i32>,
    pub author: Author,
    pub sorted_selector_keys: Vec<&'a str>,
    /// The kubelet of a joining machine.
    pub bootstrap: Answer<Kubelet<'a>>,
}

pub(super) fn read<'a>(kind: GroupKind, root: &Field<'a, '_>, keys: &'a Keys, object: &mut Object<'a>) {
    let spec = root.get("spec");
    let template = spec.get("template");
    let machine = template.get("spec");
    let replicas = Count::read(spec.get("replicas"));
    let mut scalable = Scalable::new(kind, Metadata::read(root), replicas, keys);
    let author = Author::read(root, &scalable.replicas);
    object.machines = Some(Metadata::read(&template));
    object.group = Some(Box::new(NodeGroup {
        sent_replicas: scalable.replicas.value,
        author,
        sorted_selector_keys: selector_keys(&spec.get("selector")),
        bootstrap: Answer::NotAsked,
    }));
    scalable.taints = taints::read(&machine.get("taints"));
    // Only predictions use the config.
    let config = Reference::read(Relation::BootstrapConfig, &machine.at(&["bootstrap", "configRef"]));
    object.references.extend(config.filter(|_| scalable.limits.scale_from_zero()));
    object.scalable = Some(scalable);
}

fn selector_keys<'a>(selector: &Field<'a, '_>) -> Vec<&'a str> {
    let mut keys: Vec<_> = selector.get("matchLabels").strings().map(|(key, _)| key).collect();
    keys.extend(selector.get("matchExpressions").items().filter_map(|expression| expression.get("key").string()));
    keys.sort();
    keys
}
