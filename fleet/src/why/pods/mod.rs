//! Why a pod gets no Node.

mod at_zero;
mod daemons;
mod next_node;
mod node_group;
mod node_pool;
mod requirements;
mod running;
mod waiting;
mod wording;

use model::syntax::spelling;
use node_group::NodeGroup;
use node_pool::Launcher;
use waiting::Waiting;

use super::answer::{GroupAnswer, PodAnswer, PodVerdict};
use super::groups::Scaler;
use super::reason::{Code, Findings, Reason};
use super::scene::{Member, Scene};
use crate::scheduling::Operator;

/// The answer has an item for each pair of a row and a group.
const MAX_PAIRS: usize = 250_000;

enum Grower<'s> {
    Autoscaler(NodeGroup<'s>),
    Karpenter(Launcher<'s>),
}

pub(super) fn answers<'s>(scene: &'s Scene<'s>) -> Result<Vec<PodAnswer>, String> {
    let rows = waiting::all(scene);
    if rows.len().saturating_mul(scene.members.len()) > MAX_PAIRS {
        let (rows, groups) = (rows.len(), scene.members.len());
        return Err(format!(
            "{rows} kinds of waiting pod against {groups} groups are over {MAX_PAIRS} pairs; give fewer workloads at a time"
        ));
    }
    let grower = |member: &'s Member<'s>| match &member.group.scaler {
        Scaler::Autoscaler(scalable) => Grower::Autoscaler(NodeGroup::new(scene, member, scalable)),
        Scaler::Karpenter(pool) => Grower::Karpenter(Launcher::new(scene, member, pool)),
    };
    let growers: Vec<_> = scene.members.iter().filter(|_| !rows.is_empty()).map(grower).collect();
    let mut answers: Vec<_> = rows.iter().map(|waiting| answer(scene, &growers, waiting)).collect();
    answers.sort_by(|a, b| (a.verdict, &a.namespace, &a.name).cmp(&(b.verdict, &b.namespace, &b.name)));
    Ok(answers)
}

fn answer(scene: &Scene<'_>, growers: &[Grower<'_>], waiting: &Waiting<'_>) -> PodAnswer {
    let (kind, namespace, name) = waiting.owner;
    let mut answer = PodAnswer {
        kind: kind.to_owned(),
        namespace: namespace.to_owned(),
        name: name.to_owned(),
        place: crate::Place::new(waiting.editable.object, ""),
        count: waiting.count,
        verdict: PodVerdict::Unknown,
        node: None,
        reasons: Vec::new(),
        groups: Vec::new(),
    };
    if waiting.needs.has_placeholder() {
        let message = "The pod's requests, selector or tolerations hold a placeholder.";
        answer.reasons.push(Reason::unknown(message, "Render it.").at(waiting.place("")));
        return answer;
    }
    let (by_both, by_autoscaler) = (ignored(waiting), ignored_by_autoscaler(scene, waiting));
    for (grower, Member { group, .. }) in growers.iter().zip(&scene.members) {
        let mut findings = match grower {
            Grower::Autoscaler(group) => group.check(scene, waiting, &by_autoscaler),
            Grower::Karpenter(pool) => pool.check(scene, waiting),
        };
        if group.is_being_deleted {
            let remedy = "Create it again once it is gone.";
            findings.add(Reason::new(Code::Broken, "It is being deleted.", remedy).at(group.place.clone()));
        }
        findings.extend(by_both.iter().chain(&waiting.doubts).cloned());
        let (verdict, reasons) = findings.decide(PodVerdict::ALL);
        let (kind, namespace, name) = (group.kind.clone(), group.namespace.clone(), group.name.clone());
        answer.groups.push(GroupAnswer { kind, namespace, name, verdict, reasons });
    }
    answer.groups.sort_by_cached_key(|group| {
        let wrong_labels = group.reasons.iter().filter(|reason| reason.code == Code::Label).count();
        (std::cmp::Reverse(group.verdict), wrong_labels, group.reasons.len())
    });

    let mut shared = Findings::default();
    if !growers.is_empty() && growers.iter().all(|it| matches!(it, Grower::Autoscaler(_))) {
        shared.append(scene.stopped.clone());
        shared.append(by_autoscaler);
    }
    shared.extend(by_both);
    conclude(scene, waiting, shared, &mut answer);
    answer
}

/// Adds the running Nodes to what the groups have said. `shared` is what holds for every group.
fn conclude(scene: &Scene<'_>, waiting: &Waiting<'_>, mut shared: Findings, answer: &mut PodAnswer) {
    let room = if waiting.pod.gate.is_some() { running::Room::default() } else { running::room(scene, waiting) };
    let best = answer.groups.first().map(|group| group.verdict);
    let is_absolute = waiting.pod.gate.is_some() || (waiting.pod.is_owned_by("DaemonSet") && !scene.nodes.is_empty());
    if best.is_none() && !is_absolute {
        let remedy = "Add the cluster's MachineDeployments, MachinePools, Clusters or NodePools.";
        shared.add(Reason::unknown("The input holds no node group.", remedy));
    }
    answer.verdict = match (&room.node, best) {
        (Some(_), _) if waiting.doubts.is_empty() => PodVerdict::Fits,
        (_, Some(PodVerdict::Fits)) => PodVerdict::Fits,
        (None, Some(PodVerdict::Blocked)) if room.findings.possible.is_empty() => PodVerdict::Blocked,
        (None, None) if is_absolute && room.findings.possible.is_empty() => PodVerdict::Blocked,
        _ => PodVerdict::Unknown,
    };
    answer.reasons = match answer.verdict {
        PodVerdict::Blocked => {
            [shared.certain, room.findings.certain, selects_nothing(scene, waiting, answer)].concat()
        }
        PodVerdict::Unknown if room.node.is_some() => waiting.doubts.clone(),
        PodVerdict::Unknown => {
            [waiting.doubts.clone(), room.findings.possible, shared.certain, shared.possible].concat()
        }
        PodVerdict::Fits if room.node.is_some() && room.count < waiting.count && best != Some(PodVerdict::Fits) => {
            let message = format!(
                "The running Nodes have room for {} of its {} pods, and no group is sure to grow.",
                room.count, waiting.count
            );
            vec![Reason::unknown(message, "See what holds each group back.")]
        }
        PodVerdict::Fits => Vec::new(),
    };
    answer.node = room.node.filter(|_| waiting.doubts.is_empty());
}

/// Why neither autoscaler acts on the pod.
fn ignored(waiting: &Waiting<'_>) -> Vec<Reason> {
    let gate = waiting.pod.gate.as_ref().map(|gate| {
        let message = format!("The pod has the scheduling gate {gate}, so nothing tries to place it.");
        let remedy = "Remove the gate, or see to the controller that is to remove it.";
        Reason::new(Code::Ignored, message, remedy).at(waiting.pod.place_in_spec("/schedulingGates"))
    });
    let daemon = waiting.pod.is_owned_by("DaemonSet").then(|| {
        Reason::new(
            Code::Ignored,
            "No autoscaler adds a Node for a DaemonSet's pod.",
            "Make room on the Node that it is meant for.",
        )
    });
    gate.into_iter().chain(daemon).collect()
}

fn ignored_by_autoscaler(scene: &Scene<'_>, waiting: &Waiting<'_>) -> Findings {
    let (mut findings, cutoff) = (Findings::default(), scene.autoscaler.priority_cutoff().value);
    let place = waiting.place("/priorityClassName");
    match waiting.priority {
        Some(priority) if i64::from(priority) < cutoff => {
            let message =
                format!("The pod's priority is {priority}, and the autoscaler adds no Node for one below {cutoff}.");
            let remedy =
                format!("Give it a class of {cutoff} or more, or write --expendable-pods-priority-cutoff={priority}.");
            findings.add_if_sure(scene.autoscaler.is_known(), Reason::new(Code::Ignored, message, remedy).at(place));
        }
        Some(_) => {}
        None => {
            let message = format!(
                "The PriorityClass {} is not in the input, and may be below the autoscaler's cutoff.",
                waiting.pod.priority_class
            );
            findings.add(Reason::unknown(message, "Add priorityclasses to the dump.").at(place));
        }
    }
    findings
}

/// Where every group fails on its labels, the fault is likely the pod's.
fn selects_nothing(scene: &Scene<'_>, waiting: &Waiting<'_>, answer: &PodAnswer) -> Vec<Reason> {
    let declared =
        scene.members.iter().flat_map(|it| &it.group.node.labels).map(|(key, label)| (&**key, &*label.value));
    let pools = scene
        .members
        .iter()
        .filter(|it| it.group.scalable().is_none())
        .map(|it| (crate::cluster::POOL_LABEL, &*it.group.name));
    let on_nodes =
        scene.members.iter().filter_map(|it| scene.nodes_of(it).next()).flat_map(|it| &it.node.metadata.labels);
    let known = declared.chain(pools).chain(on_nodes.map(|(key, value)| (&**key, &**value)));
    let fails_everywhere = |key: &String| {
        let fails = |group: &GroupAnswer| group.reasons.iter().any(|reason| reason.label.as_ref() == Some(key));
        !answer.groups.is_empty() && answer.groups.iter().all(fails)
    };
    let Some(asked) = waiting
        .needs
        .affinity
        .expressions()
        .find(|it| it.operator == Operator::In && !it.is_field && fails_everywhere(&it.key))
    else {
        return Vec::new();
    };
    let slip = |(key, value): (&str, &str)| match (key == asked.key, asked.values.iter().any(|it| it == value)) {
        (true, false) => asked.values.iter().find_map(|written| spelling::typo(written, value)),
        (false, true) => spelling::typo(&asked.key, key),
        _ => None,
    };
    let remedy = match known.filter_map(|label| Some((slip(label)?, label))).min() {
        Some((_, (key, value))) => format!("Is {key}={value} meant?"),
        None => "Correct it, or give a group that label.".to_owned(),
    };
    vec![
        Reason::new(Code::Label, format!("The pod asks for {asked}, which no group offers."), remedy)
            .at(waiting.place_of(asked)),
    ]
}
