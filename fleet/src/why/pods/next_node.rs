//! The next Node of a Cluster API group, and whether it takes a pod.

use model::syntax::label;

use super::daemons::{Daemons, lands_on};
use super::waiting::Waiting;
use super::wording;
use crate::cluster::{Pod, Workload};
use crate::scheduling::{CPU, Expression, Label, LabelFit, MEMORY, PODS, Resources, Taint};
use crate::why::groups::{Group, Scalable};
use crate::why::reason::{Code, Findings, Reason};
use crate::why::scene::{RunningNode, Scene};
use crate::{Place, Sourced};

pub(super) const HOSTNAME: &str = "kubernetes.io/hostname";

/// Clouds, distributions and device plugins label Nodes under these.
const ADDED_DOMAINS: &str = "amazonaws.com amd.com azure.com cattle.io gke.io google.com hetzner.cloud intel.com \
                             k0sproject.io k3s.io k8s.aws metal3.io nvidia.com openshift.io openstack.org talos.dev \
                             vmware.com";

pub(super) struct NextNode<'s> {
    pub group: &'s Group,
    pub source: Source<'s>,
    pub taints: Vec<Sourced<&'s Taint>>,
    /// `None` if the input does not tell.
    pub allocatable: Option<Resources>,
    pub daemons: Daemons<'s>,
}

pub(super) enum Source<'s> {
    /// The autoscaler copies a Node that runs.
    Copy(&'s RunningNode<'s>),
    /// What the group and its templates declare.
    Declared,
}

impl<'s> NextNode<'s> {
    pub(super) fn copy_of(scene: &Scene<'s>, group: &'s Group, running: &'s RunningNode<'s>) -> Self {
        let node = running.node;
        let placed = |(at, taint): (usize, &'s Taint)| {
            let declared = group.node.taints.iter().find(|declared| declared.value == *taint);
            let on_node = || Place::new(node.object, format!("/spec/taints/{at}"));
            Sourced { value: taint, place: declared.map_or_else(on_node, |declared| declared.place.clone()) }
        };
        let lasting =
            node.spec.taints.iter().enumerate().filter(|(_, taint)| !scene.autoscaler.ignores_taint(&taint.key));
        let mut next = Self {
            group,
            source: Source::Copy(running),
            taints: lasting.map(placed).collect(),
            allocatable: Some(node.status.allocatable.clone()),
            daemons: Daemons::default(),
        };
        // The autoscaler counts one that is not on the Node yet only where it is told to, or where it would preempt.
        let forces = scene.autoscaler.switch("force-ds", false).value;
        let lands = |workload: &Workload, pod: &Pod| {
            let is_its_pod =
                |it: &&Pod| it.metadata.controller().is_some_and(|owner| owner.name == workload.metadata.name);
            let is_counted = forces || pod.priority_class == "system-node-critical";
            match next.takes_daemon(scene, pod) {
                Some(true) if running.pods.iter().any(|it| it.is_daemon() && is_its_pod(it)) => Some(false),
                Some(true) if !is_counted => None,
                lands => lands,
            }
        };
        let daemons = Daemons::new(scene, lands, |_, pod| &pod.needs.requests);
        next.daemons = daemons;
        next.daemons.add_to_both(&running.used_by_daemons);
        next
    }

    pub(super) fn declared(scene: &Scene<'s>, group: &'s Group, scalable: &Scalable) -> Self {
        let lasting = group.node.taints.iter().filter(|taint| !scene.autoscaler.ignores_taint(&taint.value.key));
        let capacity = scalable.at_zero.resources();
        let mut next = Self {
            group,
            source: Source::Declared,
            taints: lasting.map(|taint| Sourced { value: &taint.value, place: taint.place.clone() }).collect(),
            allocatable: capacity.get(CPU).and(capacity.get(MEMORY)).map(|_| capacity),
            daemons: Daemons::default(),
        };
        let daemons = Daemons::new(scene, |_, pod| next.takes_daemon(scene, pod), |_, pod| &pod.needs.requests);
        next.daemons = daemons;
        next
    }

    fn takes_daemon(&self, scene: &Scene<'_>, pod: &Pod) -> Option<bool> {
        lands_on(pod, |key| self.label(scene, key), self.taints.iter().map(|taint| taint.value))
    }

    pub(super) fn label(&self, scene: &Scene<'_>, key: &str) -> Label<'s> {
        match (&self.source, self.group.node.labels.get(key)) {
            _ if key == HOSTNAME => Label::Unique,
            (Source::Copy(running), _) => running.node.metadata.labels.get(key).into(),
            (Source::Declared, Some(label)) if !model::syntax::template::is_templated(&label.value) => {
                Label::Is(&label.value)
            }
            (Source::Declared, None) if self.group.node.missing.is_none() && !may_be_added(scene, key) => Label::Absent,
            (Source::Declared, _) => Label::Unknown,
        }
    }

    /// Without the words, which cost far more.
    pub(super) fn surely_takes(&self, scene: &Scene<'_>, waiting: &Waiting<'_>) -> bool {
        let needs = &*waiting.needs;
        self.taints.iter().all(|taint| needs.tolerates(taint.value))
            && self
                .allocatable
                .as_ref()
                .is_some_and(|it| needs.requests.exceeding(it, &self.daemons.most).next().is_none())
            && matches!(needs.affinity.fit(|key| self.label(scene, key)), LabelFit::Yes)
    }

    /// For a copy, whose labels and size are all known.
    pub(super) fn surely_refuses(&self, scene: &Scene<'_>, waiting: &Waiting<'_>) -> bool {
        let needs = &*waiting.needs;
        self.taints.iter().any(|taint| !needs.tolerates(taint.value) && !waiting.may_come_to_tolerate(taint.value))
            || self
                .allocatable
                .as_ref()
                .is_some_and(|it| needs.requests.exceeding(it, &self.daemons.least).next().is_some())
            || matches!(needs.affinity.fit(|key| self.label(scene, key)), LabelFit::No(_))
    }

    pub(super) fn check(&self, scene: &Scene<'_>, waiting: &Waiting<'_>) -> Findings {
        let mut findings = Findings::default();
        match waiting.needs.affinity.fit(|key| self.label(scene, key)) {
            LabelFit::Yes => {}
            LabelFit::No(failed) => {
                findings.extend(failed.into_iter().map(|asked| self.wrong_label(scene, waiting, asked)))
            }
            LabelFit::Unknown(asked) => {
                let cause = match &self.group.node.missing {
                    Some(missing) if !may_be_added(scene, &asked.key) => format!("it may come from {missing}"),
                    _ => "kubelet, the cloud or an agent sets it".to_owned(),
                };
                let message = format!("The pod asks for {asked}. Nothing in the input gives that label: {cause}.");
                findings.add(Reason::unknown(message, "Add a dump of the group's Nodes.").at(waiting.place_of(asked)));
            }
        }
        for taint in self.taints.iter().filter(|taint| !waiting.needs.tolerates(taint.value)) {
            findings.add_if_sure(
                scene.autoscaler.is_known() && !waiting.may_come_to_tolerate(taint.value),
                wording::taint(waiting, taint.value, taint.place.clone()),
            );
        }
        findings.extend(self.check_size(waiting));
        findings
    }

    pub(super) fn wrong_label(&self, scene: &Scene<'_>, waiting: &Waiting<'_>, asked: &Expression) -> Reason {
        let has = if let Label::Is(value) = self.label(scene, &asked.key) { Some(value) } else { None };
        let how = |example: &str| match scene.is_synced(&asked.key) {
            true => format!("Add {example} to the labels of its machine template"),
            false => format!("Add {example} to kubelet's node-labels in its bootstrap template"),
        };
        let mut reason = wording::label(waiting, asked, has, how);
        match self.group.node.labels.get(&asked.key) {
            Some(declared) if Some(&*declared.value) == has => reason.place = Some(declared.place.clone()),
            Some(declared) if asked.matches(Label::Is(&declared.value)) == Some(true) => {
                reason.remedy =
                    "The group declares that label, so these Nodes predate it. Replace them, or label them.".to_owned();
                reason.place = Some(declared.place.clone());
            }
            _ => {}
        }
        reason
    }

    fn check_size(&self, waiting: &Waiting<'_>) -> Vec<Reason> {
        let requests = &waiting.needs.requests;
        let is_declared = matches!(self.source, Source::Declared);
        let unknown_size = |resource: &str| {
            let remedy = format!(
                "Add a dump of the group's Nodes, or annotate it with {}.",
                wording::capacity_annotation(resource, "N")
            );
            Reason::unknown(format!("Nothing in the input says how much {resource} its Nodes have."), remedy)
                .at(self.group.place.clone())
        };
        let Some(allocatable) = &self.allocatable else {
            let asked = requests.iter().find(|(resource, amount)| *resource != PODS && *amount > 0);
            return asked.map(|(resource, _)| unknown_size(resource)).into_iter().collect();
        };
        let reason = |resource: &str| {
            let (has, taken) = (allocatable.of(resource), self.daemons.least.of(resource));
            if is_declared && allocatable.get(resource).is_none() {
                unknown_size(resource)
            } else if requests.of(resource) > has.saturating_sub(taken) {
                let named = self.daemons.named(resource).filter(|_| is_declared);
                wording::too_small(waiting, resource, has, taken, &named.unwrap_or_else(|| "DaemonSets".to_owned()))
            } else {
                let message = format!(
                    "Whether a Node has enough {resource} left depends on DaemonSets that may or may not run there."
                );
                Reason::new(Code::Unknown, message, "Add a dump of the group's Nodes and their pods.")
                    .at(self.group.place.clone())
            }
        };
        requests.exceeding(allocatable, &self.daemons.most).map(reason).collect()
    }
}

/// Whether something other than a group's manifests may give a Node this label.
pub(super) fn may_be_added(scene: &Scene<'_>, key: &str) -> bool {
    let is_kubernetes = label::is_reserved(key) && !label::prefix(key).ends_with("node-restriction.kubernetes.io");
    is_kubernetes
        || key == "agentpool"
        || label::domain(key).is_some_and(is_vendors)
        || scene.added_labels.contains(key)
}

pub(super) fn is_vendors(domain: &str) -> bool {
    ADDED_DOMAINS.split(' ').any(|vendor| label::is_under(domain, vendor))
        || domain.split('.').any(|part| matches!(part, "topology" | "csi"))
}
