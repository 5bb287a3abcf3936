//! Annotations that protect a pod from an autoscaler, in every spelling.

use model::objects::edit::Edit;
use model::objects::metadata::StringMap;
use model::syntax::duration;

use crate::rules::{Context, Observation, Report, rule};

pub(crate) const SAFE_TO_EVICT: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
pub(crate) const DO_NOT_DISRUPT: &str = "karpenter.sh/do-not-disrupt";
const RETIRED_DO_NOT_EVICT: &str = "karpenter.sh/do-not-evict";
const PROPOSED_DO_NOT_DISRUPT: &str = "node-autoscaling.kubernetes.io/do-not-disrupt";
const PROPOSED_SAFE_TO_EVICT: &str = "node-autoscaling.kubernetes.io/safe-to-evict";
pub(crate) const KEYS: [&str; 5] =
    [SAFE_TO_EVICT, DO_NOT_DISRUPT, RETIRED_DO_NOT_EVICT, PROPOSED_DO_NOT_DISRUPT, PROPOSED_SAFE_TO_EVICT];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meaning {
    Forbids,
    Allows,
    /// Understood, but with no counterpart.
    Other,
}

/// `None` for a value that nothing reads.
pub(crate) fn meaning(key: &str, value: &str) -> Option<Meaning> {
    match (key, value) {
        (SAFE_TO_EVICT | PROPOSED_SAFE_TO_EVICT, "false") => Some(Meaning::Forbids),
        (SAFE_TO_EVICT | PROPOSED_SAFE_TO_EVICT, "true") => Some(Meaning::Allows),
        (_, "true") => Some(Meaning::Forbids),
        (RETIRED_DO_NOT_EVICT, "false") | (SAFE_TO_EVICT, "on-completion") => Some(Meaning::Other),
        (_, "false") => Some(Meaning::Allows),
        (DO_NOT_DISRUPT, _) if duration::parse(value).is_some_and(|length| length > 0) => Some(Meaning::Other),
        _ => None,
    }
}

/// The first of `keys` whose value has this meaning.
fn first(annotations: &StringMap<'_>, keys: &[&'static str], wanted: Meaning) -> Option<&'static str> {
    keys.iter().copied().find(|key| annotations.get(key).and_then(|value| meaning(key, value)) == Some(wanted))
}

rule! {
    /// Protects a Pod from both autoscalers when it asks one of them.
    ///
    /// Each autoscaler reads only its own annotation, so a pod protected from one is evicted by the other. When a Pod
    /// is created, this rule adds the counterpart:
    ///
    /// | a Pod is created with | it gains |
    /// | --- | --- |
    /// | `cluster-autoscaler.kubernetes.io/safe-to-evict: "false"`, `karpenter.sh/do-not-disrupt: "true"`, `karpenter.sh/do-not-evict: "true"`, `node-autoscaling.kubernetes.io/do-not-disrupt: "true"` or `node-autoscaling.kubernetes.io/safe-to-evict: "false"` | whichever of the first two it lacks |
    /// | `node-autoscaling.kubernetes.io/do-not-disrupt: "false"` or `node-autoscaling.kubernetes.io/safe-to-evict: "true"` | `cluster-autoscaler.kubernetes.io/safe-to-evict: "true"` |
    ///
    /// It never overwrites a key or acts on a conflict. It skips DaemonSet and mirror pods, which would pin every node.
    /// Durations and `on-completion` have no counterpart. A pod template is never changed; the linter says what its
    /// Pods will gain.
    ALIGN = align { id: "disruption-align", default: Fix, judges: [Workload] }
}

fn align(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(workload) = &cx.object.workload else { return };
    let makes_new_pod = if workload.is_pod() { cx.old.is_none() } else { cx.is_manifest };
    // Protecting a pod that runs on every node would pin them all.
    if !makes_new_pod || workload.is_tied_to_node {
        return;
    }
    let annotations = &workload.pod.annotations;
    let proposal_allows = first(annotations, &[PROPOSED_DO_NOT_DISRUPT, PROPOSED_SAFE_TO_EVICT], Meaning::Allows);
    let (source, counterparts): (_, &[_]) = match (first(annotations, &KEYS, Meaning::Forbids), proposal_allows) {
        (Some(_), _) if first(annotations, &KEYS, Meaning::Allows).is_some() => return,
        (Some(source), _) => (source, &[(SAFE_TO_EVICT, "false"), (DO_NOT_DISRUPT, "true")]),
        (None, Some(source)) => (source, &[(SAFE_TO_EVICT, "true")]),
        (None, None) => return,
    };
    for (key, value) in counterparts.iter().filter(|(key, _)| !annotations.contains(key)) {
        let reader = if *key == SAFE_TO_EVICT { "cluster-autoscaler" } else { "Karpenter" };
        report.add(Observation {
            edit: Some(&Edit::Annotation(key, Some((*value).to_owned()))),
            ..Observation::new(
                &annotations.path_of(key),
                &[source],
                format_args!("{reader} reads only this key, not {source}."),
                format_args!("Add it with the value \"{value}\"."),
            )
        });
    }
}

rule! {
    /// A pod both forbids and allows eviction.
    ///
    /// A pod or pod template that both forbids and allows eviction is protected or not depending on the autoscaler.
    /// `karpenter.sh/do-not-disrupt: "false"` counts as allowing it.
    CONFLICT = conflict { id: "disruption-conflict", default: Warn, judges: [Workload] }
}

fn conflict(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(annotations) = cx.object.workload.as_ref().map(|workload| &workload.pod.annotations) else { return };
    if let Some(forbids) = first(annotations, &KEYS, Meaning::Forbids)
        && let Some(allows) = first(annotations, &KEYS, Meaning::Allows)
    {
        report.fault(
            &annotations.path_of(allows),
            &[allows, forbids],
            format_args!("this allows eviction while {forbids} forbids it, so the autoscalers disagree."),
            format_args!("Remove one of the two."),
        );
    }
}

rule! {
    /// A pod template relies on `karpenter.sh/do-not-evict`.
    ///
    /// Karpenter has not read this key since 1.0. Where `disruption-align` runs, the Pods gain the current key, so this
    /// rule is for manifests only, which may be applied to any cluster.
    RETIRED = retired { id: "disruption-retired", default: Warn, judges: [Workload], is: FOR_MANIFESTS_ONLY }
}

fn retired(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(workload) = cx.object.workload.as_ref().filter(|workload| !workload.is_pod()) else { return };
    let annotations = &workload.pod.annotations;
    let is_still_read = cx.settings.karpenter_version.as_ref().is_some_and(|version| version.is_before(1, 0));
    if annotations.get(RETIRED_DO_NOT_EVICT) == Some("true") && !annotations.contains(DO_NOT_DISRUPT) && !is_still_read
    {
        report.fault(
            &annotations.path_of(RETIRED_DO_NOT_EVICT),
            &[],
            format_args!("Karpenter has not read this key since 1.0, so it protects nothing by itself."),
            format_args!("Rename it to {DO_NOT_DISRUPT}."),
        );
    }
}
