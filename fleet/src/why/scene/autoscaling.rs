//! Which autoscaler serves the cluster, which groups it scales, and whether it runs at all.

use super::running_node::RunningNode;
use crate::autoscaler::{ASSUMED_MINOR, Autoscaler, Candidate};
use crate::cluster::ClusterState;
use crate::why::groups::{Group, Limit, Scalable};
use crate::why::reason::{Code, Findings, Reason};

/// A management cluster may run one for each of its Clusters.
pub(super) fn choose(
    input: &ClusterState,
    all_groups: &[Group],
    groups: &[&Group],
    assumptions: &mut Vec<String>,
) -> Autoscaler {
    let Some(example) = groups.iter().find(|group| group.scalable().is_some()) else { return Autoscaler::default() };
    // A Pod only repeats its workload, and a stored workload says more than its manifest of what runs.
    let rank = |it: &Autoscaler| (it.is_pod(), !it.is_stored);
    let mut candidates: Vec<_> = input.autoscalers.iter().filter(|it| it.other_provider().is_none()).collect();
    let watching = candidates.iter().copied().filter(|it| groups.iter().any(|group| watches(it, group)));
    match watching.collect::<Vec<_>>() {
        watching if watching.is_empty() => candidates.retain(|it| !all_groups.iter().any(|group| watches(it, group))),
        watching => candidates = watching,
    }
    // A Pod from before a bad flag was written keeps running, as the rollout cannot finish.
    if candidates.iter().any(|it| it.is_pod() && it.is_stored && it.faults.certain.is_empty()) {
        let fault = candidates.iter().find_map(|it| it.faults.certain.first());
        assumptions
            .extend(fault.map(|it| {
                format!("An older Pod of the autoscaler is taken to be at work. Without it: {}", it.message)
            }));
        candidates.retain(|it| it.faults.certain.is_empty());
    }
    let best = candidates.iter().map(|it| rank(it)).min();
    candidates.retain(|it| Some(rank(it)) == best);
    let doubt = match candidates[..] {
        [] if input.autoscalers.is_empty() => {
            let text = format!(
                "cluster-autoscaler is not in the input, so version 1.{ASSUMED_MINOR} with its default flags is assumed. \
                 Add its Deployment to be sure."
            );
            assumptions.push(text);
            return Autoscaler::default();
        }
        [] => format!("No autoscaler in the input watches the Cluster {}.", example.cluster),
        [first, ref others @ ..] => match others.iter().find(|other| !first.has_same_flags(other)) {
            Some(other) => format!("Both {} and {} may be the autoscaler of this cluster.", first.name, other.name),
            None => {
                let mut chosen = first.clone();
                assumptions.extend(chosen.faults.remarks.drain(..).map(|it| format!("{} {}", it.message, it.remedy)));
                return chosen;
            }
        },
    };
    let mut unknown = Autoscaler::default();
    let place = candidates.first().copied().or(input.autoscalers.first()).and_then(|it| it.place.clone());
    unknown.faults.add(Reason::unknown(doubt, "Give the Deployment of its own autoscaler, and no other.").at(place));
    unknown
}

fn watches(autoscaler: &Autoscaler, group: &Group) -> bool {
    group.scalable().is_some_and(|scalable| {
        // Cluster API adds this one to every group.
        let label = |key: &str| match key {
            "cluster.x-k8s.io/cluster-name" => Some(group.cluster.clone()),
            _ => scalable.labels.get(key).cloned(),
        };
        autoscaler.watches(&Candidate { namespace: &group.namespace, cluster: &group.cluster, label: &label })
    })
}

pub(super) fn stopped(
    autoscaler: &Autoscaler,
    all_groups: &[Group],
    groups: &[&Group],
    nodes: &[RunningNode<'_>],
) -> Findings {
    let mut findings = autoscaler.faults.clone();
    let scalable = || groups.iter().copied().filter(|group| group.scalable().is_some());
    if scalable().next().is_some() && !scalable().any(|group| watches(autoscaler, group)) {
        findings.add(left_out(autoscaler, "matches no group of this cluster", scalable().next()));
    }
    // Without its flags, nothing says that it watches other Clusters.
    let watched: Vec<_> = match autoscaler.place {
        Some(_) if autoscaler.is_known() => all_groups.iter().filter(|group| watches(autoscaler, group)).collect(),
        _ => scalable().collect(),
    };
    findings.extend(watched.into_iter().find_map(|group| bad_limit(group, group.scalable()?)));

    let unready = nodes.iter().filter(|it| it.node.is_unready()).count();
    let is_unhealthy = unready as i64 > autoscaler.integer("ok-total-unready-count", 3).value
        && unready as f64 > autoscaler.number("max-total-unready-percentage", 45.0).value / 100.0 * nodes.len() as f64;
    if is_unhealthy {
        let message = format!(
            "{unready} of {} Nodes are not Ready. Unless they are new, that stops the autoscaler.",
            nodes.len()
        );
        findings.add(Reason::unknown(message, "Mend or delete those Nodes, or raise --max-total-unready-percentage."));
    }
    findings
}

fn bad_limit(group: &Group, scalable: &Scalable) -> Option<Reason> {
    let Scalable { min, max, keys: [_, max_key], .. } = scalable;
    let (fault, remedy, limit) = match (min, max, min.count().zip(max.count())) {
        (Limit::Invalid(_), ..) => {
            ("a min size that is not a count".to_owned(), "Write a whole number in quotes.".to_owned(), min)
        }
        (_, Limit::Invalid(_), _) => {
            ("a max size that is not a count".to_owned(), "Write a whole number in quotes.".to_owned(), max)
        }
        (_, Limit::Unset, Some((least @ 1.., _))) => (
            format!("a min size of {least} and no max"),
            format!("Annotate it with {max_key}: \"{least}\", or more."),
            min,
        ),
        (.., Some((least, most))) if least > most => (
            format!("a min size of {least}, above its max of {most}"),
            format!("Lower min to {most}, or raise max to {least}."),
            min,
        ),
        _ => return None,
    };
    let message = format!(
        "The group {}/{} has {fault}, which stops the autoscaler for every group.",
        group.namespace, group.name
    );
    Some(Reason::new(Code::Broken, message, remedy).at(limit.place()))
}

fn left_out(autoscaler: &Autoscaler, effect: &str, group: Option<&Group>) -> Reason {
    let flag = autoscaler.discovery();
    let spec = group.map(|it| format!("clusterapi:namespace={},clusterName={}", it.namespace, it.cluster));
    let remedy = format!("Write --node-group-auto-discovery={}.", spec.unwrap_or_default());
    Reason::new(Code::NotAutoscaled, format!("The autoscaler's {} {effect}.", flag.value), remedy).at(flag.place)
}

/// Why cluster-autoscaler neither grows nor shrinks a group.
pub(super) fn unscaled(group: &Group, autoscaler: &Autoscaler) -> Findings {
    let mut findings = Findings::default();
    let Some(scalable) = group.scalable() else { return findings };
    let Scalable { min, max, keys: [min_key, max_key], .. } = scalable;
    if let Some(paused) = &scalable.paused {
        let reason = Reason::new(Code::NotAutoscaled, "It is paused.", format!("Remove {}.", paused.value));
        findings.add(reason.at(paused.place.clone()));
    }
    if let (Limit::Unknown(place), _) | (_, Limit::Unknown(place)) = (min, max) {
        let message = "Its limits rest on a placeholder, or on a class or a patch that the input does not give.";
        findings.add(Reason::unknown(message, "Render it, and add its ClusterClass.").at(place.clone()));
    } else if scalable.is_scaled_elsewhere && max.count() == Some(0) {
        let message = "Its cloud's own autoscaler scales it, and the input does not hold that one's settings.";
        findings.add(Reason::unknown(message, "See the pool in the cloud's console.").at(group.place.clone()));
    } else if let (Limit::Unset, Some(0)) = (max, min.count()) {
        let least = group.count.unwrap_or(0).min(1);
        let remedy =
            format!("Annotate it with {min_key}: \"{least}\" and {max_key}: \"{}\".", group.count.unwrap_or(0) + 3);
        let reason = Reason::new(Code::NotAutoscaled, "It has no max size, so the autoscaler leaves it alone.", remedy);
        findings.add(reason.at(scalable.annotations.clone()));
    } else if max.count() == Some(0) {
        let message = "Its max size is 0, so the autoscaler leaves it alone.";
        findings.add(Reason::new(Code::NotAutoscaled, message, format!("Raise {max_key}.")).at(max.place()));
    }
    if !watches(autoscaler, group) {
        findings.add_if_sure(autoscaler.is_known(), left_out(autoscaler, "leaves it out", Some(group)));
    }
    findings
}
