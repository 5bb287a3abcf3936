//! Protection from eviction that nothing will read, for its place, its spelling or its value.

use model::objects::metadata::StringMap;
use model::objects::node_pool::NodePool;
use model::objects::workload::Workload;
use model::syntax::{label, spelling};
use model::text::Quoted;

use super::protection::{DO_NOT_DISRUPT, KEYS, Meaning, SAFE_TO_EVICT, meaning};
use crate::rules::{Context, Report, rule};

rule! {
    /// A protection from eviction has no effect.
    ///
    /// A protection has no effect when it is a label, is on a workload's or a NodePool's own metadata instead of its
    /// template, has a misspelled key, or has a value that nothing reads, such as `"True"` or `"yes"`.
    /// Karpenter reads a duration only on a pod,
    /// and only since 1.12. This covers Pods, Deployments, StatefulSets, DaemonSets, ReplicaSets, Jobs, CronJobs and
    /// NodePools.
    INEFFECTIVE = ineffective { id: "disruption-ineffective", default: Warn, judges: [NodePool, Workload] }
}

fn ineffective(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if let Some(workload) = &cx.object.workload {
        let reads_durations = cx.settings.karpenter_version.as_ref().is_none_or(|version| !version.is_before(1, 12));
        of_workload(workload, reads_durations, report);
    }
    if let Some(pool) = &cx.object.node_pool {
        of_node_pool(pool, report);
    }
}

fn of_workload(workload: &Workload<'_>, reads_durations: bool, report: &mut Report<'_>) {
    let annotations = &workload.pod.annotations;
    let wrappers = workload.wrappers.iter().flat_map(|metadata| [&metadata.labels, &metadata.annotations]);
    for key in KEYS {
        match annotations.get(key).map(|value| (value, meaning(key, value))) {
            Some((value, None)) => unread_value(annotations, key, value, "no autoscaler", report),
            Some((value, Some(Meaning::Other))) if key == DO_NOT_DISRUPT && !reads_durations => {
                unread_value(annotations, key, value, "no Karpenter before 1.12", report);
            }
            _ => {}
        }
        misplaced(
            key,
            wrappers.clone().chain([&workload.pod.labels]),
            annotations,
            "autoscalers read only a pod's",
            report,
        );
    }
    misspelled(annotations, &[SAFE_TO_EVICT, DO_NOT_DISRUPT], report);
}

fn of_node_pool(pool: &NodePool<'_>, report: &mut Report<'_>) {
    let annotations = &pool.template.annotations;
    if let Some(value) = annotations.get(DO_NOT_DISRUPT).filter(|value| !matches!(*value, "true" | "false")) {
        unread_value(annotations, DO_NOT_DISRUPT, value, "on a Node, nothing", report);
    }
    let own = [&pool.metadata.labels, &pool.metadata.annotations].into_iter();
    misplaced(DO_NOT_DISRUPT, own, annotations, "Karpenter reads only a Node's", report);
    misspelled(annotations, &[DO_NOT_DISRUPT], report);
}

fn unread_value(annotations: &StringMap<'_>, key: &str, value: &str, nobody: &str, report: &mut Report<'_>) {
    report.fault(
        &annotations.path_of(key),
        &[value],
        format_args!("{nobody} reads the value {}, so it has no effect.", Quoted(value)),
        format_args!("Write \"true\" or \"false\", in lower case."),
    );
}

fn misplaced<'m, 'a: 'm>(
    key: &str,
    unread: impl Iterator<Item = &'m StringMap<'a>>,
    annotations: &StringMap<'_>,
    readers: &str,
    report: &mut Report<'_>,
) {
    for map in unread.filter(|map| map.contains(key) && !annotations.contains(key)) {
        report.fault(
            &map.path_of(key),
            &[key],
            format_args!("this key has no effect here, as {readers} annotations."),
            format_args!("Move it to {}.", annotations.path),
        );
    }
}

fn misspelled(annotations: &StringMap<'_>, right_keys: &[&str], report: &mut Report<'_>) {
    for key in annotations.keys().filter(|key| !KEYS.contains(key)) {
        if let Some(right) = right_keys.iter().find(|right| is_near_miss(key, right) && !annotations.contains(right)) {
            report.fault(
                &annotations.path_of(key),
                &[key],
                format_args!("no autoscaler reads this key, so it has no effect."),
                format_args!("Rename it to {right}."),
            );
        }
    }
}

/// The name must be near, and the domain absent, or one that an autoscaler has or nearly has.
fn is_near_miss(key: &str, right: &str) -> bool {
    let (domain, name) = label::split(key);
    let is_autoscalers = |domain: &str| {
        domain.starts_with("karpenter.")
            || KEYS.iter().any(|known| spelling::slip(domain, label::prefix(known), 1).is_some())
    };
    spelling::typo(name, label::name(right)).is_some() && domain.is_none_or(is_autoscalers)
}
