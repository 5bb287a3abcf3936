//! Whether a machine template's labels have a way to the Nodes.

use crate::objects::Object;
use crate::objects::infrastructure::{Machines, PoolKind};
use crate::objects::keys::GroupKind;

/// Whether the synced labels of a machine template get to the Nodes.
#[derive(Clone, Copy)]
pub enum TemplateLabels {
    ReachNodes,
    StayBehind(&'static PoolKind),
    Unknown,
}

pub fn template_labels(object: &Object<'_>) -> TemplateLabels {
    template_labels_given(object, || object.pool.found()?.has_machines)
}

/// `has_machines` is what the status of the provider's pool says.
pub fn template_labels_given(object: &Object<'_>, has_machines: impl Fn() -> Option<bool>) -> TemplateLabels {
    let Some(pool) = object.scalable.as_ref().filter(|it| it.kind == GroupKind::MachinePool) else {
        return TemplateLabels::ReachNodes;
    };
    let Some(kind) = pool.infrastructure.pool else { return TemplateLabels::Unknown };
    match (kind.machines, has_machines()) {
        (Machines::Always, _) | (Machines::Optional, Some(true)) => TemplateLabels::ReachNodes,
        (Machines::Never, _) | (Machines::Optional, Some(false)) => TemplateLabels::StayBehind(kind),
        (Machines::Optional, None) => TemplateLabels::Unknown,
    }
}

/// Where a pool without Machines takes its Nodes' labels from.
pub fn place_for_labels(kind: &PoolKind) -> String {
    match kind.labels_field {
        Some(field) => format!("the {}'s spec.{field}", kind.name),
        None => "kubelet's node-labels".to_owned(),
    }
}
