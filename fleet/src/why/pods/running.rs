//! Whether a Node that already runs has room for a pod.

use super::waiting::Waiting;
use crate::cluster::Pod;
use crate::scheduling::{Resources, Taint, amount_text};
use crate::why::reason::{Code, Findings, Reason};
use crate::why::scene::{Membership, RunningNode, Scene};

/// Cluster API and Karpenter remove these once a new Node is set up.
const FIRST_TAINTS: [&str; 2] = ["node.cluster.x-k8s.io/uninitialized", "karpenter.sh/unregistered"];

#[derive(Default)]
pub(super) struct Room {
    pub node: Option<String>,
    /// For how many of the pods.
    pub count: usize,
    /// If no Node has room: a certain reason says why one that might have has not.
    pub findings: Findings,
}

pub(super) fn room(scene: &Scene<'_>, waiting: &Waiting<'_>) -> Room {
    let (mut room, needs) = (Room::default(), &*waiting.needs);
    let (mut doubt, mut near_miss) = (None, None);
    for running in scene.nodes.iter().filter(|it| !it.node.is_leaving() && it.has_labels_for(needs)) {
        let has_room = running.has_room(needs, &running.used);
        if has_room && running.admits(needs) {
            room.node.get_or_insert_with(|| running.node.name().to_owned());
            room.count += times_it_fits(&needs.requests, running);
            if room.count >= waiting.count {
                break;
            }
        } else if doubt.is_none() {
            doubt = may_take(scene, waiting, running, has_room);
            near_miss = near_miss.or_else(|| cannot_take(waiting, running, has_room));
        }
    }
    if let Some(node) = room.node.take_if(|_| waiting.pod.is_unschedulable) {
        let message = format!(
            "The Node {node} seems to have room, yet the scheduler found none. The dump may lack some pods, or be out of date."
        );
        doubt = Some(Reason::unknown(message, format!("Dump pods with -A. {}", waiting.see_events())));
    } else if !waiting.pod.nominated_node.is_empty() {
        let message =
            format!("The scheduler is evicting pods from {} to make room for it.", waiting.pod.nominated_node);
        doubt = Some(Reason::unknown(message, "Wait for them to end."));
    }
    room.findings.extend(doubt.into_iter().chain(near_miss));
    room
}

fn times_it_fits(requests: &Resources, running: &RunningNode<'_>) -> usize {
    let left = |name| running.node.status.allocatable.of(name).saturating_sub(running.used.of(name));
    let times = requests.iter().filter(|(_, wanted)| *wanted > 0).map(|(name, wanted)| left(name) / wanted);
    times.min().map_or(1, |times| times.clamp(1, 1 << 16) as usize)
}

/// For a Node with the right labels that does not take the pod as things are.
fn may_take(scene: &Scene<'_>, waiting: &Waiting<'_>, running: &RunningNode<'_>, has_room: bool) -> Option<Reason> {
    let (needs, node, name) = (&*waiting.needs, running.node, running.node.name());
    let is_passing = |taint: &Taint| {
        let is_starting = node.metadata.label("karpenter.sh/registered").is_some()
            && node.metadata.label("karpenter.sh/initialized").is_none();
        is_starting || scene.autoscaler.ignores_taint(&taint.key) || FIRST_TAINTS.contains(&&*taint.key)
    };
    let mut untolerated = node.spec.taints.iter().filter(|taint| !needs.tolerates(taint));
    if running.is_cordoned_for(needs)
        || !untolerated.clone().all(|it| is_passing(it) || waiting.may_come_to_tolerate(it))
    {
        return None;
    }
    if let Some(taint) = untolerated.next().filter(|_| has_room) {
        let message = format!("The Node {name} has room, and its taint {taint} may not hold the pod off for long.");
        return Some(Reason::unknown(message, format!("See: kubectl describe node {name}")));
    }
    // The scheduler has tried preemption before it calls a Pod unschedulable.
    let may_preempt = !waiting.never_preempts && !waiting.pod.is_unschedulable;
    let goes = |pod: &&Pod| {
        pod.metadata.is_being_deleted()
            || (may_preempt && waiting.priority.is_none_or(|own| pod.priority.unwrap_or(0) < own))
    };
    let staying = || running.pods.iter().copied().filter(|pod| !goes(pod)).map(|pod| &pod.needs.requests).collect();
    if running.pods.iter().any(goes) && running.has_room(needs, &staying()) {
        let message =
            format!("The Node {name} has room once pods that are ending, or of lower priority, have left it.");
        return Some(Reason::unknown(message, waiting.see_events()));
    }
    let group = match &running.membership {
        _ if !running.has_room(needs, &running.used_by_daemons) || waiting.pod.is_owned_by("DaemonSet") => return None,
        Membership::Missing(kind, group) => format!("its {kind} {group} is not in the input"),
        Membership::Unclear(_) => "its group is not known".to_owned(),
        Membership::Foreign if scene.input.autoscalers.iter().any(|it| it.other_provider().is_some()) => {
            "another provider's autoscaler may add one".to_owned()
        }
        _ => return None,
    };
    let remedy = "Add the groups: kubectl get machinedeployments,machinesets,machinepools -A -o json, or nodepools.";
    Some(Reason::unknown(format!("A Node like {name} would take the pod, and {group}."), remedy))
}

/// What no group's own reasons would say.
fn cannot_take(waiting: &Waiting<'_>, running: &RunningNode<'_>, has_room: bool) -> Option<Reason> {
    let (needs, node, name) = (&*waiting.needs, running.node, running.node.name());
    let is_tainted =
        node.spec.taints.iter().any(|it| !needs.tolerates(it) && it.key != "node.kubernetes.io/unschedulable");
    if has_room && !is_tainted && running.is_cordoned_for(needs) {
        let message = format!("The Node {name} has room, but is cordoned.");
        return Some(Reason::new(Code::Taint, message, format!("Run: kubectl uncordon {name}")));
    }
    let allocatable = &node.status.allocatable;
    let resource =
        needs.requests.exceeding(allocatable, &running.used).next().filter(|_| waiting.pod.is_owned_by("DaemonSet"))?;
    let left = allocatable.of(resource).saturating_sub(running.used.of(resource)).max(0);
    let [wanted, left] = [needs.requests.of(resource), left].map(|amount| amount_text(resource, amount));
    let message = format!("The pod asks for {wanted} {resource}, and its Node {name} has {left} left.");
    let remedy = "Give the DaemonSet priorityClassName: system-node-critical, so that other pods make way.";
    Some(Reason::new(Code::TooSmall, message, remedy).at(waiting.place("")))
}
