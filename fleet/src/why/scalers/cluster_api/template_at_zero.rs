//! The Node that cluster-autoscaler expects of an empty group, from what the group tells it.

use model::objects::node_pool::cloud::{ARCH, INSTANCE_TYPE, OS, REGION, ZONE};
use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, PODS};

use super::group::ClusterApiGroup;
use crate::AtZero;
use crate::scheduling::{HOSTNAME, LabelValue, Resources, Taint};
use crate::why::daemon_sets::{CountedRequests, DaemonSetLoad, Landing};
use crate::why::filters::{Allocatable, NodeInfo, NodeLabels};
use crate::why::reasons::{MissingInput, Overhead};

/// From this version on, it takes the platform from the infrastructure template, even where that has none.
const PLATFORM_FROM_TEMPLATE_SINCE: u32 = 35;

pub(super) struct TemplateAtZero<'c> {
    pub capacity: Resources,
    group: ClusterApiGroup<'c>,
    told: &'c AtZero,
    taints: Vec<Taint>,
    daemon_sets: DaemonSetLoad<'c>,
}

impl<'c> TemplateAtZero<'c> {
    pub(super) fn new(group: ClusterApiGroup<'c>) -> Self {
        let (cluster, told) = (group.cluster, &group.details.at_zero);
        let all_taints = told.shape.taints.iter().map(|taint| &taint.value);
        let taints =
            all_taints.filter(|taint| !cluster.autoscaler.options.ignores_taint(&taint.key)).cloned().collect();
        let bare = Self { capacity: told.resources(), group, told, taints, daemon_sets: DaemonSetLoad::default() };

        let mut daemon_sets =
            DaemonSetLoad::new(cluster, CountedRequests::AsWritten, |it| Landing::on(bare.info(), it, cluster));
        daemon_sets.add_unnamed(&assumed_kube_proxy());
        Self { daemon_sets, ..bare }
    }

    pub(super) fn info(&self) -> NodeInfo<'_> {
        let allocatable = if self.is_fully_known() {
            Allocatable::Exactly(&self.capacity)
        } else {
            Allocatable::AtLeast(&self.capacity)
        };
        self.daemon_sets.on_node(self, &self.taints, allocatable)
    }

    /// Whether the input has all that the autoscaler reads.
    pub(super) fn is_fully_known(&self) -> bool {
        self.told.platform.is_some() && !self.has_unreadable_part()
    }

    /// What to blame for a part of it that is not known.
    pub(super) fn missing_input(&self) -> MissingInput {
        if self.told.has_placeholder_amount {
            MissingInput::Placeholder
        } else if self.told.shape.is_partial {
            MissingInput::PlaceholderOrClass
        } else {
            MissingInput::InfrastructureStatus
        }
    }

    pub(super) fn overhead(&self, resource: &str) -> Overhead<'c> {
        let has_assumed_kube_proxy = assumed_kube_proxy().get(resource).is_some();
        Overhead { has_assumed_kube_proxy, ..self.daemon_sets.overhead(resource) }
    }

    fn has_unreadable_part(&self) -> bool {
        self.told.shape.is_partial || self.told.has_placeholder_amount
    }

    /// The architecture or the operating system, where the annotation does not give it.
    fn platform_label(&self, key: &str) -> LabelValue<'_> {
        let autoscaler = &self.group.cluster.autoscaler;
        if autoscaler.release.minor < PLATFORM_FROM_TEMPLATE_SINCE {
            return LabelValue::Is(if key == ARCH { autoscaler.default_architecture } else { "linux" });
        }
        match &self.told.platform {
            Some(platform) if key == ARCH => LabelValue::Is(&platform.architecture),
            Some(platform) => LabelValue::Is(&platform.operating_system),
            None if key == OS => self.group.cluster.assume_linux(),
            None => LabelValue::Unknown,
        }
    }
}

impl NodeLabels for TemplateAtZero<'_> {
    fn label(&self, key: &str) -> LabelValue<'_> {
        if key == HOSTNAME {
            return LabelValue::Unique;
        }
        let shape = &self.told.shape;
        let copied_from = successor_of(key).filter(|successor| shape.labels.contains_key(*successor));
        match shape.value_of(copied_from.unwrap_or(key)) {
            LabelValue::Absent if self.has_unreadable_part() && key == OS => self.group.cluster.assume_linux(),
            LabelValue::Absent if self.has_unreadable_part() => LabelValue::Unknown,
            LabelValue::Absent if key == ARCH || key == OS => self.platform_label(key),
            value => value,
        }
    }
}

/// The label whose value the autoscaler copies to this deprecated one.
fn successor_of(key: &str) -> Option<&'static str> {
    match key {
        "beta.kubernetes.io/instance-type" => Some(INSTANCE_TYPE),
        "failure-domain.beta.kubernetes.io/region" => Some(REGION),
        "failure-domain.beta.kubernetes.io/zone" => Some(ZONE),
        _ => None,
    }
}

/// The autoscaler puts this pod on the Node, whether or not the cluster has a kube-proxy.
fn assumed_kube_proxy() -> Resources {
    Resources::from_iter([(CPU, Quantity::thousandths(100)), (PODS, Quantity::ONE)])
}
