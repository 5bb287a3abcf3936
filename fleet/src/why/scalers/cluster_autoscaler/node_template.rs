//! The next Node of a group as it will really be, and why it does not take a pod.

use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, MEMORY};

use crate::cluster::Pod;
use crate::scheduling::{Expression, HOSTNAME, LabelValue, Resources, Taint};
use crate::why::daemon_sets::{CountedRequests, DaemonSetLoad, Landing};
use crate::why::filters::{Allocatable, Daemon, Misfit, NodeInfo, NodeLabels, Objection, Shortage};
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{FitReason, LabelFix, Reason};
use crate::why::scalers::added_labels::may_be_added;
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::{DaemonSet, RunningNode, WorkloadCluster};
use crate::{AtZero, NodeShape, Place};
use model::objects::node_pool::cloud::OS;

/// A group, as far as its next Node rests on it.
#[derive(Clone, Copy)]
pub(in crate::why::scalers) struct TemplateGroup<'c> {
    pub cluster: &'c WorkloadCluster<'c>,
    /// What the group and its templates say that its Nodes will have.
    pub declared: &'c NodeShape,
    /// `None` for a group that is no object.
    pub place: Option<&'c Place>,
}

pub(in crate::why::scalers) struct NodeTemplate<'c> {
    group: TemplateGroup<'c>,
    origin: TemplateOrigin<'c>,
    /// Without those that the autoscaler expects to pass.
    pub taints: Vec<Taint>,
    daemon_sets: DaemonSetLoad<'c>,
}

enum TemplateOrigin<'c> {
    /// The autoscaler copies a Node that runs.
    Copy(&'c RunningNode<'c>),
    /// The group and its templates declare it.
    Declared { capacity: Resources, operating_system: Option<&'c str> },
}

impl<'c> TemplateGroup<'c> {
    pub(super) fn doubt(self, reason: impl Into<Reason<'c>>) -> Obstacle<'c> {
        Obstacle::possible(reason).at(self.place.cloned())
    }
}

impl<'c> NodeTemplate<'c> {
    pub(in crate::why::scalers) fn copy_of(running: &'c RunningNode<'c>, group: TemplateGroup<'c>) -> Self {
        let mut copy = Self::new(group, TemplateOrigin::Copy(running), running.node.spec.taints.iter());
        copy.daemon_sets.add_unnamed(&running.used_by_daemons);
        let copied = running.pods.iter().filter(|pod| pod.is_daemon() || pod.is_mirror());
        let name_of = |pod: &'c Pod| {
            pod.metadata.controller().filter(|_| pod.is_daemon()).map_or(&pod.metadata.name, |owner| &owner.name)
        };
        copy.daemon_sets.pods.extend(copied.map(|pod| Daemon { name: name_of(pod), pod, is_sure: true }));
        copy
    }

    pub(in crate::why::scalers) fn declared_by(group: TemplateGroup<'c>, told: &'c AtZero) -> Self {
        let of_platform =
            told.platform.as_ref().map(|platform| &*platform.operating_system).filter(|it| !it.is_empty());
        let origin = TemplateOrigin::Declared {
            capacity: told.resources(),
            operating_system: told.shape.value_of(OS).known().or(of_platform),
        };
        Self::new(group, origin, group.declared.taints.iter().map(|taint| &taint.value))
    }

    fn new(group: TemplateGroup<'c>, origin: TemplateOrigin<'c>, taints: impl Iterator<Item = &'c Taint>) -> Self {
        let options = &group.cluster.autoscaler.options;
        let taints = taints.filter(|taint| !options.ignores_taint(&taint.key)).cloned().collect();
        let bare = Self { group, origin, taints, daemon_sets: DaemonSetLoad::default() };
        let daemon_sets = DaemonSetLoad::new(group.cluster, CountedRequests::OfItsPods, |it| bare.landing_of(it));
        Self { daemon_sets, ..bare }
    }

    fn landing_of(&self, daemon_set: DaemonSet<'_>) -> Landing {
        let landing = Landing::on(self.info(), daemon_set, self.group.cluster);
        let Some(original) = self.original().filter(|_| landing == Landing::Sure) else { return landing };
        let name = &daemon_set.workload.metadata.name;
        let mut controllers =
            original.pods.iter().filter(|pod| pod.is_daemon()).filter_map(|pod| pod.metadata.controller());
        if controllers.any(|controller| controller.name == *name) {
            // Its pod is copied with the Node, and must not count twice.
            return Landing::Never;
        }
        // The autoscaler counts one that is not on the Node yet only where it is told to, or where it would preempt.
        let is_counted = self.group.cluster.autoscaler.options.force_ds
            || daemon_set.template.priority_class == "system-node-critical";
        if is_counted { Landing::Sure } else { Landing::Possible }
    }

    /// The Node that this is a copy of.
    pub(in crate::why::scalers) fn original(&self) -> Option<&'c RunningNode<'c>> {
        if let TemplateOrigin::Copy(running) = self.origin { Some(running) } else { None }
    }

    pub(in crate::why::scalers) fn info(&self) -> NodeInfo<'_> {
        let allocatable = match &self.origin {
            TemplateOrigin::Copy(running) => Allocatable::Exactly(&running.node.status.allocatable),
            TemplateOrigin::Declared { capacity, .. }
                if capacity.get(CPU).is_some() && capacity.get(MEMORY).is_some() =>
            {
                Allocatable::AtLeast(capacity)
            }
            TemplateOrigin::Declared { .. } => Allocatable::Unknown,
        };
        self.daemon_sets.on_node(self, &self.taints, allocatable)
    }

    pub(in crate::why::scalers) fn obstacles<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        let explain = |Objection { misfit, is_certain }| match misfit {
            Misfit::Label(asked) if is_certain => self.wrong_label(waiting, asked),
            Misfit::Label(asked) => self.unknown_label(waiting, asked),
            Misfit::Taint(taint) => self.untolerated(taint, is_certain),
            Misfit::Resource { name, shortage } => self.short_of(waiting, name, shortage),
            Misfit::Other(reason) => waiting.obstacle(reason, is_certain),
        };
        waiting.filters.objections(&self.info()).into_iter().map(explain).collect()
    }

    pub(in crate::why::scalers) fn wrong_label<'a>(
        &'a self,
        waiting: &WaitingPod<'_>,
        asked: &'a Expression,
    ) -> Obstacle<'a> {
        let has = self.label(&asked.key).known();
        let wrong_label = |fix| Obstacle::certain(FitReason::WrongLabel { asked, has, fix });
        let is_synced = self.group.cluster.syncs_label(&asked.key);
        let usual_fix = match self.group.place {
            None => LabelFix::InTheCloud,
            Some(_) if is_synced => LabelFix::MachineTemplate,
            Some(_) => LabelFix::KubeletFlag,
        };

        if let Some(declared) = self.group.declared.labels.get(&asked.key) {
            // The label is there, even where its value is not known.
            let value = declared.value.as_ref().known().map_or(LabelValue::Unique, |value| LabelValue::Is(value));
            if has.is_some() && value.known() == has {
                return wrong_label(usual_fix).at(declared.place.clone());
            }
            if asked.matches(value) == Some(true) {
                return wrong_label(LabelFix::ReplaceNodes).at(declared.place.clone());
            }
        }
        wrong_label(usual_fix).at(waiting.place_of(asked))
    }

    fn unknown_label<'a>(&self, waiting: &WaitingPod<'_>, asked: &'a Expression) -> Obstacle<'a> {
        let reason = if self.group.declared.is_partial && !may_be_added(self.group.cluster, &asked.key) {
            FitReason::LabelInMissingObject { asked }
        } else {
            FitReason::LabelSetAtRunTime { asked }
        };
        Obstacle::possible(reason).at(waiting.place_of(asked))
    }

    fn untolerated<'a>(&self, taint: &'a Taint, is_certain: bool) -> Obstacle<'a> {
        // A flag that is not known may tell the autoscaler to ignore the taint.
        let holds = is_certain && self.group.cluster.autoscaler.has_known_flags();
        let reason = FitReason::Untolerated { taint, may_come_to_tolerate: !is_certain };
        Obstacle::certain_if(holds, reason).at(self.place_of(taint))
    }

    /// In the group's manifests, or else on the Node that is copied.
    fn place_of(&self, taint: &Taint) -> Option<Place> {
        self.group.declared.place_of(taint).or_else(|| {
            let original = self.original()?;
            let at = original.node.spec.taints.iter().position(|own| own == taint)?;
            Some(original.place(&format!("/spec/taints/{at}")))
        })
    }

    fn short_of<'a>(&'a self, waiting: &WaitingPod<'_>, resource: &'a str, shortage: Shortage) -> Obstacle<'a> {
        let has = match shortage {
            Shortage::TooLittle { has } => has,
            Shortage::NoneAtAll => Quantity::ZERO,
            Shortage::AmountUnknown => return self.group.doubt(FitReason::SizeUnknown { resource }),
            Shortage::UsageUnknown => return self.group.doubt(FitReason::DependsOnDaemonSets { resource }),
        };
        let mut overhead = self.daemon_sets.overhead(resource);
        if self.original().is_some() {
            // The pods that are copied with the Node have no DaemonSet to their name, so a list would be partial.
            overhead.daemon_sets.clear();
        }
        let wanted = waiting.constraints.requests.of(resource);
        Obstacle::certain(FitReason::TooSmall { resource, wanted, has, overhead }).at(waiting.place_of_requests())
    }
}

impl NodeLabels for NodeTemplate<'_> {
    fn label(&self, key: &str) -> LabelValue<'_> {
        if key == HOSTNAME {
            return LabelValue::Unique;
        }
        let operating_system = match self.origin {
            TemplateOrigin::Copy(original) => return original.node.label(key),
            TemplateOrigin::Declared { operating_system, .. } => operating_system,
        };
        let declared = self.group.declared;
        match declared.value_of(key) {
            LabelValue::Absent if key == OS => {
                operating_system.map_or_else(|| self.group.cluster.assume_linux(), LabelValue::Is)
            }
            LabelValue::Absent if declared.is_partial || may_be_added(self.group.cluster, key) => LabelValue::Unknown,
            value => value,
        }
    }
}
