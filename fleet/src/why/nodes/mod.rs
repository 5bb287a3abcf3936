//! Why a Node stays.

mod autoscaler;
mod budgets;
mod eviction;
mod karpenter;
mod room;

use room::Room;

use super::answer::{NodeAnswer, NodeVerdict};
use super::groups::Scaler;
use super::reason::{Code, Findings, Reason};
use super::scene::{Membership, RunningNode, Scene};
use crate::Place;
use crate::scheduling::{CPU, MEMORY};

pub(super) fn answers<'s>(scene: &'s Scene<'s>) -> Vec<NodeAnswer> {
    let room = Room::new(scene);
    let answer = |(at, running): (usize, &'s RunningNode<'s>)| {
        let member = if let Membership::Group(group) = running.membership { Some(&scene.members[group]) } else { None };
        let findings = match member.map(|member| (member, &member.group.scaler)) {
            _ if running.node.is_leaving() || member.is_some_and(|it| it.group.is_being_deleted) => Findings::default(),
            Some((member, Scaler::Autoscaler(scalable))) => autoscaler::holds(scene, member, scalable, at, &room),
            Some((member, Scaler::Karpenter(pool))) => karpenter::holds(scene, member.group, pool, at, &room),
            None => without_group(scene, running),
        };
        let (verdict, reasons) = findings.decide(NodeVerdict::ALL);
        let group = match &running.membership {
            Membership::Missing(_, name) => Some(name.clone()),
            _ => member.map(|member| member.group.name.clone()),
        };
        NodeAnswer { name: running.node.name().to_owned(), group, used: percent_used(running), verdict, reasons }
    };
    scene.nodes.iter().enumerate().map(answer).collect()
}

fn percent_used(running: &RunningNode<'_>) -> Option<u32> {
    let share = |resource| {
        let has = running.node.status.allocatable.get(resource).filter(|has| *has > 0)?;
        Some((running.used.of(resource) as f64 * 100.0 / has as f64).round() as u32)
    };
    share(CPU).max(share(MEMORY))
}

fn without_group<'s>(scene: &Scene<'s>, running: &RunningNode<'s>) -> Findings {
    let mut findings = Findings::default();
    let has_other_autoscaler = scene.input.autoscalers.iter().any(|it| it.other_provider().is_some());
    let reason = match &running.membership {
        Membership::Missing("NodePool", name) => {
            findings = karpenter::holds_in_any_pool(scene, running);
            Reason::unknown(format!("Its NodePool {name} is not in the input."), "Add: kubectl get nodepools -o json")
        }
        Membership::Missing(kind, name) => {
            findings = autoscaler::holds_in_any_group(scene, running);
            let remedy = format!("Add: kubectl get {}s -A -o json, from the management cluster.", kind.to_lowercase());
            Reason::unknown(format!("Its {kind} {name} is not in the input."), remedy)
        }
        Membership::Unclear(owner) => {
            findings = autoscaler::holds_in_any_group(scene, running);
            let remedy =
                "Add: kubectl get machinedeployments,machinesets,machines -A -o json, from the management cluster.";
            Reason::unknown(
                format!("It names only {owner}, and nothing in the input says which group that is in."),
                remedy,
            )
        }
        Membership::ControlPlane => {
            Reason::new(Code::NotAutoscaled, "It is in the control plane.", "Lower the control plane's replicas.")
        }
        _ if scene.members.is_empty() || has_other_autoscaler => {
            let remedy = "Add the cluster's groups, with its MachineSets and Machines.";
            Reason::unknown("Nothing in the input ties it to a group of Cluster API's or Karpenter's.", remedy)
        }
        _ => Reason::new(
            Code::NotAutoscaled,
            "It is in no group of Cluster API's or Karpenter's.",
            "Drain it, and remove it as it was made.",
        ),
    };
    findings.add(reason.at(Place::new(running.node.object, "")));
    findings
}
