//! All that cluster-autoscaler knows of an empty group's Nodes: its annotations, and its infrastructure template.

use std::collections::BTreeMap;

use model::objects::keys::capacity;
use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, PODS};
use model::syntax::template::is_templated;
use serde_json::Value;

use super::group::Group;
use super::node_shape::NodeShape;
use super::prediction::{CapacityAnnotations, Prediction};
use crate::scheduling::{Resources, amount_as_written};
use crate::{Object, Place, Sourced};

const DEFAULT_MAX_PODS: Quantity = Quantity::whole(110);

/// What the autoscaler takes the first Node of an empty group to have.
#[derive(Default)]
pub struct AtZero {
    pub shape: NodeShape,
    /// Whether some of its labels or taints are there only once the policy has added them.
    pub rests_on_policy: bool,
    /// By resource.
    pub capacity: BTreeMap<String, Sourced<Quantity>>,
    /// Whether an amount is a placeholder, and so is left out of the capacity.
    pub has_placeholder_amount: bool,
    /// The last part of the key of a capacity annotation that the autoscaler cannot parse.
    pub unparsable_annotation: Option<Sourced<&'static str>>,
    /// `None` unless the stored infrastructure template is in the input. Its status may also add to the capacity.
    pub platform: Option<Platform>,
}

/// The `status.nodeInfo` of an infrastructure template. A part that it lacks is empty.
pub struct Platform {
    pub architecture: String,
    pub operating_system: String,
}

impl AtZero {
    pub(super) fn read(group: &Group, prediction: Prediction, infrastructure: Option<Object<'_>>) -> Self {
        let Prediction { as_written, with_policy, capacity: annotations } = prediction;
        let policy_adds_some = with_policy.label_items() != as_written.label_items()
            || with_policy.taint_items() != as_written.taint_items();
        // A manifest will pass the policy. A live group has done so, or will not until it is next written.
        let mut at_zero = if group.is_live() {
            Self { shape: as_written, ..Self::default() }
        } else {
            Self { shape: with_policy, rests_on_policy: policy_adds_some, ..Self::default() }
        };
        at_zero.add_annotations(&annotations);
        if let Some(template) = infrastructure {
            at_zero.add_status(group, template);
        }
        at_zero.add_default_max_pods(&annotations);
        at_zero
    }

    pub(crate) fn resources(&self) -> Resources {
        self.capacity.iter().map(|(resource, amount)| (resource.as_str(), amount.value)).collect()
    }

    fn add_annotations(&mut self, annotations: &CapacityAnnotations) {
        for (resource, name) in capacity::RESOURCES {
            if let Some(amount) = self.parse_annotation(annotations, name) {
                self.capacity.insert(resource.to_owned(), amount);
            }
        }
        // Neither of these two counts without the other.
        if let Some(count) = self.parse_annotation(annotations, "gpu-count")
            && let Some(gpu_type) = annotations.get("gpu-type")
        {
            self.capacity.insert(gpu_type.value.clone(), count);
        }
    }

    /// The amount, unless it is 0, which the autoscaler takes for none. Notes an annotation that is no amount.
    fn parse_annotation(&mut self, annotations: &CapacityAnnotations, name: &'static str) -> Option<Sourced<Quantity>> {
        let Sourced { value: text, place } = annotations.get(name)?;
        let amount = match name {
            "gpu-count" | "maxPods" => text.parse().ok().map(Quantity::whole),
            _ => Quantity::parse_as_go(text),
        };
        if is_templated(text) {
            self.has_placeholder_amount = true;
        } else if amount.is_none() {
            self.unparsable_annotation = Some(Sourced { value: name, place: place.clone() });
        }
        amount.filter(|amount| *amount != Quantity::ZERO).map(|value| Sourced { value, place: place.clone() })
    }

    /// The annotations win over what the provider has published, and so does the default for `pods`.
    fn add_status(&mut self, group: &Group, template: Object<'_>) {
        let status = template.field(&["status"]);
        let published = status["capacity"].as_object().into_iter().flatten();
        for (resource, written) in published.filter(|(resource, _)| *resource != PODS) {
            if self.capacity.contains_key(resource) {
                continue;
            }
            self.has_placeholder_amount |= written.as_str().is_some_and(is_templated);
            if let Some(value) = amount_as_written(written) {
                let place = template.place("/status/capacity").child(resource);
                self.capacity.insert(resource.clone(), Sourced { value, place });
            }
        }
        // A provider fills the status in. A pool entry gets a copy of its class's template, with a status of its own.
        let is_stored = !template.text(&["metadata", "uid"]).is_empty();
        if status.is_object() || (is_stored && !group.is_pool_entry()) {
            self.platform = Some(Platform::read(&status["nodeInfo"]));
        }
    }

    /// The default is written nowhere, so a reason about it points beside the CPUs.
    fn add_default_max_pods(&mut self, annotations: &CapacityAnnotations) {
        let annotated: Option<&Place> = annotations.get(CPU).map(|cpu| &cpu.place);
        if let Some(place) = annotated.or(self.capacity.get(CPU).map(|cpu| &cpu.place)).cloned() {
            self.capacity.entry(PODS.to_owned()).or_insert(Sourced { value: DEFAULT_MAX_PODS, place });
        }
    }
}

impl Platform {
    fn read(node_info: &Value) -> Self {
        let text = |field: &str| node_info[field].as_str().unwrap_or_default().to_owned();
        Self { architecture: text("architecture"), operating_system: text("operatingSystem") }
    }
}
