//! What a group tells cluster-autoscaler of its Nodes, for when it has none to copy.

use std::collections::BTreeMap;

use model::nodes::start_up_taints::is_dropped_by_autoscaler;
use model::objects::keys::{GroupKind, capacity};
use model::objects::marker::List;
use model::objects::scalable::Scalable;
use model::syntax::taint::Taint;
use model::syntax::{label, template};
use node_autoscaling_policy::Admitted;

use super::node_shape::NodeShape;
use crate::{Fact, Lookups, Sourced};

/// What cluster-autoscaler takes the first Node of an empty group to have.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub as_written: NodeShape,
    /// With the annotations that the policy generates.
    pub with_policy: NodeShape,
    pub capacity: CapacityAnnotations,
}

/// Values as they are written, by the last part of each key: `cpu`, `gpu-count` and so on.
pub type CapacityAnnotations = BTreeMap<String, Sourced<String>>;

/// `None` for a NodePool.
pub(super) fn of(admitted: &Admitted<'_, '_>, lookups: &Lookups<'_>) -> Option<Prediction> {
    let written = admitted.written.scalable.as_ref()?;
    let fixed = admitted.fixed().scalable.as_ref()?;
    // The policy has fixed a group by now. It fixes the group of a pool entry once that is made.
    let generated_later = |list| admitted.generated_later(list);
    Some(Prediction {
        as_written: shape(written, &|_| None, lookups),
        with_policy: shape(fixed, &generated_later, lookups),
        capacity: capacity_annotations(written, lookups),
    })
}

/// `generated` gives an annotation that the group does not have yet.
fn shape(group: &Scalable<'_>, generated: &dyn Fn(List) -> Option<String>, lookups: &Lookups<'_>) -> NodeShape {
    let annotations = group.annotations();
    let text_of = |list: List| annotations.get(list.key()).map(str::to_owned).or_else(|| generated(list));
    let place_of = |list: List| lookups.place(&annotations.path_of(list.key()));
    let labels = text_of(List::Labels).unwrap_or_default();
    let taints = text_of(List::Taints).unwrap_or_default();

    let is_partial = !group.is_complete || template::is_templated(&labels) || template::is_templated(&taints);
    let mut shape = NodeShape { is_partial, ..NodeShape::default() };
    for (key, value) in labels.split(',').filter_map(|item| item.split_once('=')) {
        shape.add_label(key, Fact::Known(value), place_of(List::Labels));
    }
    // The autoscaler reads the template's taints by itself. The annotation's replace those of the same key and effect.
    if group.kind != GroupKind::MachinePool {
        for listed in &group.taints {
            shape.add_taint(listed.taint, lookups.place(&listed.path));
        }
    }
    for taint in taints.split(',').filter_map(|item| Taint::parse(item).ok()) {
        shape.add_taint(taint, place_of(List::Taints));
    }
    shape.taints.retain(|taint| !is_dropped_by_autoscaler(&taint.value.key));
    shape
}

fn capacity_annotations(group: &Scalable<'_>, lookups: &Lookups<'_>) -> CapacityAnnotations {
    let is_capacity = |name: &&str| capacity::NAMES.contains(name) && !matches!(*name, "labels" | "taints");
    let annotations = group.annotations();
    let mut found = CapacityAnnotations::new();
    for (key, value) in annotations.iter().filter(|(_, value)| !value.is_empty()) {
        if let Some(name) = label::name_under(key, capacity::DOMAIN).filter(is_capacity) {
            let place = lookups.place(&annotations.path_of(key));
            found.insert(name.to_owned(), Sourced { value: value.to_owned(), place });
        }
    }
    found
}
