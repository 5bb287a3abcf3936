//! What keeps cluster-autoscaler from removing a Node.

use super::eviction::{self, Eviction};
use super::room::Room;
use crate::Place;
use crate::autoscaler::TOTALS;
use crate::cluster::{Pod, SCALE_DOWN_DISABLED};
use crate::scheduling::{CPU, MEMORY};
use crate::why::groups::Scalable;
use crate::why::reason::{Code, Findings, Reason};
use crate::why::scene::{Member, RunningNode, Scene};

const GPUS: [&str; 5] =
    ["nvidia.com/gpu", "habana.ai/gaudi", "gpu.intel.com/xe", "amd.com/gpu", "microsoft.com/directx"];
const GPU_LABEL: &str = "cluster-api/accelerator";
/// From this version on, a Node that is exactly at the threshold may go.
const GOES_AT_THRESHOLD: u32 = 35;

pub(super) fn holds<'s>(
    scene: &Scene<'s>,
    member: &Member<'_>,
    scalable: &Scalable,
    at: usize,
    room: &Room<'s>,
) -> Findings {
    let (running, autoscaler) = (&scene.nodes[at], &scene.autoscaler);
    let mut findings = scene.stopped.clone();
    findings.append(member.unscaled.clone());
    if !member.unscaled.certain.is_empty() || scalable.is_scaled_elsewhere && !member.unscaled.is_clear() {
        return findings;
    }
    match (scene.size(member), scalable.min.count()) {
        (Some(size), Some(min)) if size <= min => {
            let remedy = format!("Lower {} to \"{}\".", scalable.keys[0], size.saturating_sub(1));
            findings.add(
                Reason::new(Code::AtMin, format!("Its group is at its min size of {min}."), remedy)
                    .at(scalable.min.place()),
            );
        }
        (None, Some(min)) if member.nodes.len() <= min => {
            let remedy = "Add: kubectl get machinedeployments,machinesets,machinepools -A -o json";
            findings.add(Reason::unknown("The input does not tell whether its group is at its min size.", remedy));
        }
        _ => {}
    }
    for (flag, resource, unit) in TOTALS {
        let total = autoscaler.range(flag);
        let after = scene.capacity.of(resource).saturating_sub(running.node.status.capacity.of(resource));
        if let Some((min, max)) = total.value.filter(|(min, _)| after < min.saturating_mul(unit)) {
            let message = format!("Without it the cluster would be below the autoscaler's --{flag}={min}:{max}.");
            findings.add(
                Reason::new(Code::AtMin, message, format!("Write --{flag}={}:{max}.", after / unit)).at(total.place),
            );
        }
    }
    findings.extend(turned_off(scene, "scale-down-enabled"));
    findings.extend(turned_off(scene, "scale-down-unready-enabled").filter(|_| running.node.is_unready()));
    if let Some(reason) = busy(scene, scalable, running) {
        findings.add_if_sure(autoscaler.is_known(), reason);
    }
    findings.append(holds_in_any_group(scene, running));
    if findings.certain.is_empty() {
        let moving = running.pods.iter().copied().filter(|pod| matches!(eviction::of(scene, pod), Eviction::Moves));
        findings.extend(room.for_pods(scene, at, moving));
    }
    findings
}

/// What holds a Node whatever its group's limits and options are.
pub(super) fn holds_in_any_group<'s>(scene: &Scene<'s>, running: &RunningNode<'s>) -> Findings {
    let (mut findings, node) = (Findings::default(), running.node);
    if node.metadata.annotations.scale_down_disabled == "true" {
        let remedy = format!("Run: kubectl annotate node {} {SCALE_DOWN_DISABLED}-", node.name());
        let place = Place::new(node.object, "/metadata/annotations").child(SCALE_DOWN_DISABLED);
        findings.add(
            Reason::new(Code::Disabled, format!("It has the annotation {SCALE_DOWN_DISABLED}."), remedy).at(place),
        );
    }
    for pod in &running.pods {
        if let Eviction::Refused(refusals) = eviction::of(scene, pod) {
            findings.append(refusals);
        }
    }
    findings
}

fn turned_off(scene: &Scene<'_>, flag: &str) -> Option<Reason> {
    let setting = scene.autoscaler.switch(flag, true);
    (!setting.value).then(|| {
        Reason::new(Code::Disabled, format!("The autoscaler has --{flag}=false."), "Remove that flag.")
            .at(setting.place)
    })
}

fn busy(scene: &Scene<'_>, scalable: &Scalable, running: &RunningNode<'_>) -> Option<Reason> {
    let (allocatable, autoscaler) = (&running.node.status.allocatable, &scene.autoscaler);
    let gpu = GPUS.into_iter().find(|gpu| allocatable.of(gpu) > 0);
    let gpu = gpu.or(running.node.metadata.label(GPU_LABEL).map(|_| GPUS[0]));
    let (resources, option, infix) = match &gpu {
        Some(gpu) => (std::slice::from_ref(gpu), &scalable.gpu_threshold, "gpu-"),
        None => (&[CPU, MEMORY][..], &scalable.threshold, ""),
    };
    let [skips_daemons, skips_mirrors] = ["ignore-daemonsets-utilization", "ignore-mirror-pods-utilization"]
        .map(|flag| autoscaler.switch(flag, false).value);
    let counted = running
        .pods
        .iter()
        .copied()
        .filter(|pod| !pod.metadata.is_being_deleted() && !eviction::is_expendable(scene, pod));
    let (skipped, counted): (Vec<&Pod>, Vec<&Pod>) =
        counted.partition(|pod| (skips_daemons && pod.is_daemon()) || (skips_mirrors && pod.is_mirror()));
    let sum = |pods: &[&Pod], resource| pods.iter().map(|pod| pod.needs.requests.of(resource) as f64).sum::<f64>();
    let share = |resource: &&'static str| {
        let has = allocatable.get(resource).filter(|has| *has > 0)? as f64;
        Some((sum(&counted, resource) / (has - sum(&skipped, resource)), *resource))
    };
    let (share, resource) =
        resources.iter().filter_map(share).filter(|it| it.0.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0))?;

    let flag_name = format!("scale-down-{infix}utilization-threshold");
    let flag = autoscaler.number(&flag_name, 0.5);
    let (threshold, place) = option.as_ref().map_or((flag.value, flag.place), |it| (it.value, Some(it.place.clone())));
    if !(share > threshold || (share == threshold && autoscaler.minor() < GOES_AT_THRESHOLD)) {
        return None;
    }
    let percent = |share: f64| (share * 1000.0).round() / 10.0;
    let message = format!(
        "Its pods request {}% of its {resource}, and the threshold is {}%.",
        percent(share),
        percent(threshold)
    );
    let domain = scalable.keys[0].split('/').next().unwrap_or_default();
    let (key, above) = (flag_name.replace('-', ""), ((share * 20.0).floor() + 1.0) / 20.0);
    let remedy =
        format!("Lower their requests, or annotate its group with {domain}/autoscaling-options-{key}: \"{above}\".");
    Some(Reason::new(Code::Busy, message, remedy).at(place.unwrap_or_else(|| scalable.annotations.clone())))
}
