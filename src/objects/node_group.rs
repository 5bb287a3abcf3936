//! MachineDeployments, MachineSets and MachinePools.

use super::infrastructure::InfrastructureKind;
use super::keys::{GroupKind, Keys};
use super::metadata::Metadata;
use super::providers::rancher;
use super::reference::{Answer, Reference, Relation};
use super::replicas::{Author, Count};
use super::scalable::Scalable;
use super::{Object, taints};
use crate::document::{ArenaVec, Field};

pub(crate) struct NodeGroup<'a> {
    /// The count as it arrived.
    pub sent_replicas: Option<i32>,
    pub author: Author,
    pub sorted_selector_keys: &'a [&'a str],
}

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
        author,
        sorted_selector_keys: selector_keys(&spec.get("selector")),
    }));
    scalable.taints = taints::read(&machine.get("taints"));
    // Only pools and predictions depend on the provider.
    let (is_pool, needs_predictions) = (kind == GroupKind::MachinePool, scalable.limits.scale_from_zero());
    if needs_predictions {
        object.references.extend(Reference::read(Relation::BootstrapConfig, &machine.at(&["bootstrap", "configRef"])));
    }
    if (is_pool || needs_predictions)
        && let Some(reference) = Reference::read(Relation::InfrastructurePool, &machine.get("infrastructureRef"))
    {
        scalable.infrastructure = InfrastructureKind::of(&reference);
        object.references.extend(is_pool.then_some(reference));
    }
    if needs_predictions && let Some(pool) = object.machines.as_ref().and_then(rancher::pool_behind) {
        object.pool = Answer::Found(Box::new(pool));
    }
    object.scalable = Some(scalable);
}

fn selector_keys<'a>(selector: &Field<'a, '_>) -> &'a [&'a str] {
    let mut keys = ArenaVec::new_in(selector.path.arena);
    keys.extend(selector.get("matchLabels").strings().map(|(key, _)| key));
    keys.extend(selector.get("matchExpressions").items().filter_map(|expression| expression.text("key")));
    keys.sort_unstable();
    keys.into_bump_slice()
}
