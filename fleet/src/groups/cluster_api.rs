//! What cluster-autoscaler reads from a group of Cluster API's. A pool entry is merged with its class.

use std::collections::BTreeMap;

use model::nodes::template_labels::{TemplateLabels, template_labels};
use model::objects::keys::{Keys, capacity};
use model::objects::marker::UserWritten;
use model::objects::scalable::Scalable;
use node_autoscaling_policy::Admitted;

use super::at_zero::AtZero;
use super::group::Group;
use super::prediction;
use crate::{Fact, Key, Lookups, Object, Place, Sourced};

const PAUSED: &str = "cluster.x-k8s.io/paused";

pub struct ClusterApiDetails {
    pub min: LimitAnnotation,
    pub max: LimitAnnotation,
    /// The group's own labels, which a discovery flag may select.
    pub labels: BTreeMap<String, String>,
    /// Where its annotations are, or would go.
    pub annotations: Place,
    pub pause: Option<Sourced<PausedBy>>,
    /// Whether a cloud's own autoscaler sets its count, or may.
    pub is_scaled_by_cloud: bool,
    /// Whether it is a MachinePool whose provider is known to make no Machines.
    pub is_pool_without_machines: bool,
    /// Whether the policy generates its capacity annotation for labels. It never rewrites a value of the author's own.
    pub policy_writes_labels: bool,
    pub threshold: ThresholdAnnotation,
    pub gpu_threshold: ThresholdAnnotation,
    pub at_zero: AtZero,
}

/// The min or the max size, as the autoscaler reads it.
pub struct LimitAnnotation {
    pub key: String,
    pub value: Fact<usize>,
    /// `None` if it is not set.
    pub place: Option<Place>,
}

/// The group's own bound on how busy a Node may be and still be removed.
pub struct ThresholdAnnotation {
    pub key: String,
    /// `None` unless it is set to a number.
    pub share: Option<Sourced<f64>>,
}

/// What has paused a group.
#[derive(Clone, Copy)]
pub enum PausedBy {
    /// Its own annotation `cluster.x-k8s.io/paused`.
    Annotation,
    /// Its Cluster's `spec.paused`.
    Cluster,
}

impl ClusterApiDetails {
    /// `holder` is the object that is the group, or has it as an entry. `None` for a NodePool.
    pub(super) fn read(
        group: &Group,
        admitted: &Admitted<'_, '_>,
        holder: Object<'_>,
        lookups: &Lookups<'_>,
    ) -> Option<Self> {
        let scalable: &Scalable<'_> = admitted.fixed().scalable.as_ref()?;
        let annotations = scalable.annotations();
        let api_group = holder.snapshot.policy.api_group();

        let limit = |key: String, limit| {
            let text = annotations.get(&key);
            LimitAnnotation::new(key, limit, text)
        };
        let threshold = |option: &str| {
            let key = format!("{api_group}/autoscaling-options-{option}");
            let share = annotations.get(&key).and_then(|text| text.parse().ok());
            let share = share.map(|value| Sourced { value, place: lookups.place(&annotations.path_of(&key)) });
            ThresholdAnnotation { key, share }
        };
        let paused_by_annotation = annotations
            .get(PAUSED)
            .map(|_| Sourced { value: PausedBy::Annotation, place: lookups.place(&annotations.path_of(PAUSED)) });

        let keys = Keys::new(api_group);
        Some(Self {
            min: limit(keys.min, &group.limits.min),
            max: limit(keys.max, &group.limits.max),
            labels: scalable.metadata.labels.iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
            annotations: lookups.place(&annotations.path),
            pause: paused_by_annotation.or_else(|| paused_by_cluster(group, holder)),
            is_scaled_by_cloud: group.is_managed_elsewhere || cloud_pool_may_scale(group),
            is_pool_without_machines: matches!(template_labels(admitted.written), TemplateLabels::StayBehind(_)),
            policy_writes_labels: scalable.limits.scale_from_zero()
                && !UserWritten::read(annotations).contains(capacity::LABELS),
            threshold: threshold("scaledownutilizationthreshold"),
            gpu_threshold: threshold("scaledowngpuutilizationthreshold"),
            at_zero: AtZero::read(group, prediction::of(admitted, lookups)?, infrastructure(admitted, lookups)),
        })
    }
}

impl LimitAnnotation {
    fn new(key: String, limit: &Sourced<Fact<i32>>, text: Option<&str>) -> Self {
        // The autoscaler's integers have 64 bits, and Cluster API's only 32.
        let is_positive_in_64_bits = text.is_some_and(|text| text.parse::<i64>().is_ok_and(|count| count > 0));
        let value = match limit.value {
            Fact::Invalid if is_positive_in_64_bits => Fact::Known(i32::MAX),
            value => value,
        };
        Self { key, value: value.map(|count| count as usize), place: (!value.is_unset()).then(|| limit.place.clone()) }
    }

    /// The autoscaler takes a missing limit for 0.
    pub(crate) fn count(&self) -> Option<usize> {
        if self.value.is_unset() { Some(0) } else { self.value.known() }
    }
}

fn paused_by_cluster(group: &Group, holder: Object<'_>) -> Option<Sourced<PausedBy>> {
    let key = Key::new("cluster.x-k8s.io", "Cluster", &group.id.namespace, group.id.cluster.as_deref()?);
    let cluster = holder.find(&key)?;
    let is_paused = cluster.field(&["spec", "paused"]) == true;
    is_paused.then(|| Sourced { value: PausedBy::Cluster, place: cluster.place("/spec/paused") })
}

fn cloud_pool_may_scale(group: &Group) -> bool {
    group.pool_limits.as_ref().is_some_and(|pool| pool.min.value != pool.max.value || pool.max.value == Fact::Unknown)
}

fn infrastructure<'s>(admitted: &Admitted<'_, '_>, lookups: &Lookups<'s>) -> Option<Object<'s>> {
    let reference = admitted.infrastructure?;
    let namespace = reference.namespace.or(admitted.identity.namespace)?;
    lookups.follow(Key::new(reference.group?, reference.kind, namespace, reference.name?))
}
