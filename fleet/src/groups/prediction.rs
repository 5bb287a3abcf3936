//! What cluster-autoscaler reads from a group that has no Node.

use model::nodes::start_up_taints::is_dropped_by_autoscaler;
use model::objects::keys::{GroupKind, capacity};
use model::objects::marker::List;
use model::objects::scalable::Scalable;
use model::syntax::taint::Taint;
use model::syntax::{label, template};
use node_autoscaling_policy::Admitted;
use serde_json::Value;

use super::node_shape::{Capacity, NodeShape, Prediction};
use crate::{Fact, Key, Lookups, ObjectId, Place, Sourced};

pub(super) fn of(group: &Admitted<'_, '_>, lookups: &Lookups<'_>) -> Option<Prediction> {
    let (written, fixed) = (group.written.scalable.as_ref()?, group.fixed().scalable.as_ref()?);
    let capacity = capacity_of(group, lookups);
    // A group has been fixed by now, and an entry's group will be.
    let generated = |list| group.generated_later(list);
    Some(Prediction {
        as_written: NodeShape { capacity: capacity.clone(), ..shape(written, &|_| None, lookups) },
        with_policy: NodeShape { capacity, ..shape(fixed, &generated, lookups) },
    })
}

fn shape(group: &Scalable<'_>, generated: &dyn Fn(List) -> Option<String>, lookups: &Lookups<'_>) -> NodeShape {
    let annotations = group.annotations();
    let [labels, taints] = List::BOTH
        .map(|list| annotations.get(list.key()).map(str::to_owned).or_else(|| generated(list)).unwrap_or_default());
    let place = |list: List| lookups.place(&annotations.path_of(list.key()));
    let is_partial = !group.is_complete || template::is_templated(&labels) || template::is_templated(&taints);
    let mut shape = NodeShape { is_partial, ..NodeShape::default() };
    for (key, value) in labels.split(',').filter_map(|item| item.split_once('=')) {
        shape.add_label(key, Fact::Known(value), place(List::Labels));
    }
    // The autoscaler reads the template's taints by itself. The annotation's replace those of the same key and effect.
    let on_template = group.taints.iter().filter(|_| group.kind != GroupKind::MachinePool);
    let annotated = taints.split(',').filter_map(|item| Some((Taint::parse(item).ok()?, place(List::Taints))));
    for (taint, place) in on_template.map(|it| (it.taint, lookups.place(&it.path))).chain(annotated) {
        if !is_dropped_by_autoscaler(taint.key) {
            shape.add_taint(taint, place);
        }
    }
    shape
}

/// The annotations win over what the provider has published.
pub(super) fn capacity_of(group: &Admitted<'_, '_>, lookups: &Lookups<'_>) -> Capacity {
    let mut capacity = published(group, lookups).unwrap_or_default();
    let Some(annotations) = group.written.scalable.as_ref().map(Scalable::annotations) else { return capacity };
    for (key, value) in annotations.iter().filter(|(_, value)| !value.is_empty()) {
        let name = label::name_under(key, capacity::DOMAIN).filter(|name| capacity::NAMES.contains(name));
        if let Some(name) = name.filter(|name| !matches!(*name, "labels" | "taints")) {
            let place = lookups.place(&annotations.path_of(key));
            capacity.insert(name.to_owned(), Sourced { value: value.to_owned(), place });
        }
    }
    capacity
}

/// The infrastructure template, if it is found.
pub(super) fn infrastructure(group: &Admitted<'_, '_>, lookups: &Lookups<'_>) -> Option<(ObjectId, Value)> {
    let reference = group.infrastructure?;
    let namespace = reference.namespace.or(group.identity.namespace)?;
    let template = lookups.follow(Key::new(reference.group?, reference.kind, namespace, reference.name?))?;
    Some((template.id(), template.json()))
}

/// The `status.capacity` of the infrastructure template.
fn published(group: &Admitted<'_, '_>, lookups: &Lookups<'_>) -> Option<Capacity> {
    let (object, template) = infrastructure(group, lookups)?;
    let mut capacity = Capacity::new();
    let mut add = |name: &str, value: String, resource: &str| {
        let pointer = model::document::pointer::join("/status/capacity", resource);
        capacity.insert(name.to_owned(), Sourced { value, place: Place { object, pointer } });
    };
    for (resource, amount) in template["status"]["capacity"].as_object()? {
        let name = match capacity::name_for(resource) {
            Some(name) => name,
            None if resource.ends_with("/gpu") => {
                add("gpu-type", resource.clone(), resource);
                "gpu-count"
            }
            None => continue,
        };
        add(name, if let Value::String(text) = amount { text.clone() } else { amount.to_string() }, resource);
    }
    Some(capacity)
}
