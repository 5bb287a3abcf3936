//! Whether cluster-autoscaler grows a group for a pod.

use model::text::counted;

use super::at_zero::Imagined;
use super::next_node::{HOSTNAME, NextNode, Source};
use super::waiting::Waiting;
use crate::autoscaler::TOTALS;
use crate::scheduling::Resources;
use crate::why::groups::Scalable;
use crate::why::reason::{Code, Findings, Reason};
use crate::why::scene::{Member, RunningNode, Scene};

pub(super) struct NodeGroup<'s> {
    member: &'s Member<'s>,
    scalable: &'s Scalable,
    size: Option<usize>,
    /// One for each kind of Node that it has. The autoscaler may copy any of them.
    copies: Vec<NextNode<'s>>,
    declared: NextNode<'s>,
    imagined: Imagined<'s>,
    /// Why it cannot grow, whatever the pod.
    held: Findings,
}

impl<'s> NodeGroup<'s> {
    pub(super) fn new(scene: &'s Scene<'s>, member: &'s Member<'s>, scalable: &'s Scalable) -> Self {
        let mut kinds: Vec<&RunningNode<'_>> = Vec::new();
        for running in scene.nodes_of(member).filter(|it| !it.node.is_unready() && !it.node.spec.unschedulable) {
            // Only the last few are compared, which keeps a large group quick.
            if !kinds.iter().rev().take(16).any(|known| are_alike(known, running)) {
                kinds.push(running);
            }
        }
        let mut group = Self {
            member,
            scalable,
            size: scene.size(member),
            copies: kinds.into_iter().map(|running| NextNode::copy_of(scene, member.group, running)).collect(),
            declared: NextNode::declared(scene, member.group, scalable),
            imagined: Imagined::new(scene, scalable),
            held: scene.stopped.clone(),
        };
        group.held.append(member.unscaled.clone());
        if member.unscaled.certain.is_empty() {
            let limits = group.at_limits(scene);
            group.held.append(limits);
        }
        group
    }

    fn unknown(&self, message: &str, remedy: &str) -> Reason {
        Reason::unknown(message, remedy).at(self.member.group.place.clone())
    }

    fn at_limits(&self, scene: &Scene<'_>) -> Findings {
        let (mut findings, autoscaler) = (Findings::default(), &scene.autoscaler);
        match (self.size, self.scalable.max.count()) {
            (Some(size), Some(max)) if size >= max && max > 0 => {
                let remedy = format!("Raise {} to \"{}\", or more.", self.scalable.keys[1], size + 1);
                findings.add(
                    Reason::new(Code::AtMax, format!("It is at its max size of {max}."), remedy)
                        .at(self.scalable.max.place()),
                );
            }
            (None, _) => {
                let remedy = "Add: kubectl get machinedeployments,machinesets,machinepools -A -o json";
                findings.add(self.unknown("The input does not tell how many Nodes it has.", remedy));
            }
            _ => {}
        }
        let (most, nodes) = (autoscaler.integer("max-nodes-total", 0), scene.nodes.len());
        if most.value > 0 && nodes as i64 >= most.value {
            let message = format!(
                "The cluster has {}, and the autoscaler has --max-nodes-total={}.",
                counted(nodes, "Node"),
                most.value
            );
            findings
                .add(Reason::new(Code::AtMax, message, format!("Raise it to {}, or more.", nodes + 1)).at(most.place));
        }
        for (flag, resource, unit) in TOTALS {
            let total = autoscaler.range(flag);
            let after = scene.capacity.of(resource).saturating_add(self.least_capacity(resource));
            if let Some((min, max)) = total.value.filter(|(_, max)| after > max.saturating_mul(unit)) {
                let message =
                    format!("Another of its Nodes would take the cluster past the autoscaler's --{flag}={min}:{max}.");
                let remedy = format!("Write --{flag}={min}:{}, or more.", (after as u64).div_ceil(unit as u64));
                findings.add(Reason::new(Code::AtMax, message, remedy).at(total.place));
            }
        }
        findings
    }

    fn least_capacity(&self, resource: &str) -> i64 {
        let of_copy = |copy: &NextNode<'_>| match copy.source {
            Source::Copy(running) => running.node.status.capacity.of(resource),
            Source::Declared => 0,
        };
        self.copies.iter().map(of_copy).min().unwrap_or_else(|| self.imagined.capacity.of(resource))
    }

    /// `ignored` says why the autoscaler passes over the pod.
    pub(super) fn check(&self, scene: &Scene<'_>, waiting: &Waiting<'_>, ignored: &Findings) -> Findings {
        let mut findings = self.check_node(scene, waiting);
        let mut held = self.held.clone();
        held.append(ignored.clone());
        if scene.autoscaler.has("gpu-total") && asks_for_devices(&waiting.needs.requests) {
            let message = "The autoscaler has --gpu-total, and the input does not tell its GPUs' types.";
            held.add(Reason::unknown(message, "Compare that flag with the GPUs that the cluster has."));
        }
        if let Some(doubt) =
            self.other_nodes(scene, waiting).filter(|_| findings.certain.is_empty() && !held.certain.is_empty())
        {
            held.cast_doubt(doubt);
        }
        findings.append(held);
        findings
    }

    /// A group that cannot grow may have Nodes that the input does not show.
    fn other_nodes(&self, scene: &Scene<'_>, waiting: &Waiting<'_>) -> Option<Reason> {
        let running = self.member.nodes.len();
        let (message, remedy) = match self.size {
            Some(size) if size <= running => return None,
            _ if scene.nodes.is_empty() || scene.has_stray_nodes => (
                Some("One of its Nodes may have room, and the input does not show them.".to_owned())
                    .filter(|_| !waiting.pod.is_unschedulable)?,
                "Add: kubectl get nodes,pods -A -o json",
            ),
            size => (
                format!(
                    "It is to have {} and has {running}, so one may be on its way.",
                    counted(size.unwrap_or(1), "Node")
                ),
                "If none comes, see: kubectl get machines -A",
            ),
        };
        Some(self.unknown(&message, remedy))
    }

    fn check_node(&self, scene: &Scene<'_>, waiting: &Waiting<'_>) -> Findings {
        if let [first, others @ ..] = &self.copies[..] {
            let (taking, refusing): (Vec<_>, Vec<_>) =
                self.copies.iter().partition(|it| it.surely_takes(scene, waiting));
            let mut findings = refusing.first().unwrap_or(&first).check(scene, waiting);
            let is_agreed = || taking.is_empty() && others.iter().all(|it| it.surely_refuses(scene, waiting));
            if !findings.certain.is_empty() && !is_agreed() {
                let message =
                    "Its Nodes differ, and the autoscaler may copy one that takes the pod or one that does not.";
                findings.cast_doubt(self.unknown(message, "Make one group for each kind of Node."));
            }
            return findings;
        }
        let is_scaled = self.member.unscaled.certain.is_empty();
        if is_scaled && self.size == Some(0) {
            return self.imagined.check(scene, waiting, &self.declared);
        }
        let mut findings = self.declared.check(scene, waiting);
        if !self.member.nodes.is_empty() {
            let message = "None of its Nodes is Ready and schedulable, so the autoscaler has none to copy.";
            findings.cast_doubt(self.unknown(message, "See: kubectl get nodes"));
        } else if is_scaled && findings.certain.is_empty() && self.scalable.min.count() == Some(0) {
            // It starts with Nodes. Where the dump has none of them, it may since have shrunk to 0.
            let once_empty = self.imagined.check(scene, waiting, &self.declared).certain.into_iter().map(|reason| {
                Reason { message: reason.message.replacen("It is at 0, and", "Once it is at 0,", 1), ..reason }
            });
            if scene.nodes.is_empty() {
                findings.remarks.extend(once_empty)
            } else {
                findings.possible.extend(once_empty)
            }
        }
        findings
    }
}

fn are_alike(a: &RunningNode<'_>, b: &RunningNode<'_>) -> bool {
    let [a_labels, b_labels] = [a, b].map(|it| it.node.metadata.labels.iter().filter(|(key, _)| *key != HOSTNAME));
    a.node.spec.taints == b.node.spec.taints
        && a.node.status.allocatable == b.node.status.allocatable
        && a.used_by_daemons == b.used_by_daemons
        && a_labels.eq(b_labels)
}

fn asks_for_devices(requests: &Resources) -> bool {
    requests.iter().any(|(resource, amount)| resource.contains('/') && amount > 0)
}
