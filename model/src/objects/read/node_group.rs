//! MachineDeployments, MachineSets and MachinePools.

use crate::document::{ArenaVec, Field, Json};
use crate::objects::keys::{GroupKind, Keys};
use crate::objects::metadata::Metadata;
use crate::objects::node_group::NodeGroup;
use crate::objects::providers::{self, GroupManager};
use crate::objects::reference::{Answer, Reference, Relation};
use crate::objects::replicas::{Author, Count};
use crate::objects::scalable::Scalable;
use crate::objects::{Object, taints};

pub(super) fn read<'a>(kind: GroupKind, root: &Field<'a, '_>, keys: &'a Keys, object: &mut Object<'a>) {
    let spec = root.get("spec");
    let template = spec.get("template");
    let machine = template.get("spec");
    let replicas = Count::read(spec.get("replicas"));
    let mut scalable = Scalable::new(kind, Metadata::read(root), replicas, keys);
    let author = Author::read(root, &scalable.replicas);
    object.machines = Some(Metadata::read(&template));
    object.group = Some(root.path.arena.alloc(NodeGroup {
        sent_replicas: scalable.replicas.value,
        has_null_count: !scalable.replicas.is_set && has_count_key(&spec),
        author,
        managed_fields: root.at(&["metadata", "managedFields"]).json(),
        sorted_selector_keys: selector_keys(&spec.get("selector")),
    }));
    scalable.taints = taints::read(&machine.get("taints"));
    let needs_nodes = scalable.limits.scale_from_zero();
    object.scalable = Some(scalable);
    // Only pools and predictions depend on the provider.
    if needs_nodes || kind == GroupKind::MachinePool {
        read_provider(root, needs_nodes, object);
    }
}

/// The references to the provider's objects. The bootstrap config matters only for what the Nodes will have.
pub(super) fn read_provider<'a>(root: &Field<'a, '_>, needs_nodes: bool, object: &mut Object<'a>) {
    let machine = root.at(&["spec", "template", "spec"]);
    object.references.clear();
    if needs_nodes {
        object.references.extend(Reference::read(Relation::BootstrapConfig, &machine.at(&["bootstrap", "configRef"])));
    }
    let infrastructure = Reference::read(Relation::InfrastructurePool, &machine.get("infrastructureRef"));
    if let (Some(reference), Some(scalable)) = (infrastructure, &mut object.scalable) {
        scalable.infrastructure = providers::infrastructure_kind(&reference);
        scalable.infrastructure_reference = Some(root.path.arena.alloc(reference));
        object.references.extend((scalable.kind == GroupKind::MachinePool).then_some(reference));
    }
    if needs_nodes && let Some(pool) = GroupManager::pool_behind(object) {
        object.pool.set(Answer::Found(Box::new(pool)));
    }
}

pub(super) fn provider_references<'a>(root: &Field<'a, '_>) -> Vec<Reference<'a>> {
    let machine = root.at(&["spec", "template", "spec"]);
    let config = Reference::read(Relation::BootstrapConfig, &machine.at(&["bootstrap", "configRef"]));
    config.into_iter().chain(Reference::read(Relation::InfrastructurePool, &machine.get("infrastructureRef"))).collect()
}

fn selector_keys<'a>(selector: &Field<'a, '_>) -> &'a [&'a str] {
    let mut keys = ArenaVec::new_in(selector.path.arena);
    keys.extend(selector.get("matchLabels").strings().map(|(key, _)| key));
    keys.extend(selector.get("matchExpressions").items().filter_map(|expression| expression.text("key")));
    keys.sort_unstable();
    keys.into_bump_slice()
}

fn has_count_key(spec: &Field<'_, '_>) -> bool {
    matches!(spec.json(), Some(Json::Map(members)) if members.iter().any(|(key, _)| *key == "replicas"))
}
