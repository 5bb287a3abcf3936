//! The flags that only some releases from 1.28 on have.

use super::release::Release;

/// The releases that brought flags, as [`Release::has_change_of`] takes them, with the names of those flags.
const ADDED: [(&[Release], &str); 11] = [
    (
        &[Release::new(29, 0)],
        "bypassed-scheduler-names drain-priority-config dynamic-node-delete-delay-after-taint-enabled \
         kube-api-content-type startup-taint status-taint",
    ),
    (&[Release::new(29, 2)], "scale-down-delay-type-local"),
    (&[Release::new(30, 0)], "frequent-loops-enabled"),
    (&[Release::new(30, 1)], "enable-provisioning-requests"),
    (
        &[Release::new(31, 0)],
        "async-node-groups bulk-mig-instances-listing-enabled enable-proactive-scaleup max-binpacking-time \
         pod-injection-limit",
    ),
    (
        &[Release::new(32, 0)],
        "check-capacity-batch-processing check-capacity-provisioning-request-batch-timebox \
         check-capacity-provisioning-request-max-batch-size enable-dynamic-resource-allocation \
         force-delete-unregistered-nodes lease-resource-name provisioning-request-initial-backoff-time \
         provisioning-request-max-backoff-cache-size provisioning-request-max-backoff-time",
    ),
    (
        &[Release::new(33, 0)],
        "blocking-system-pod-distruption-timeout check-capacity-processor-instance cluster-snapshot-parallelism",
    ),
    (&[Release::new(31, 5), Release::new(32, 3), Release::new(33, 1)], "force-delete-failed-nodes"),
    (
        &[Release::new(34, 0)],
        "capacity-buffer-controller-enabled capacity-buffer-pod-injection-enabled node-deletion-candidate-ttl",
    ),
    (
        &[Release::new(35, 0)],
        "allowed-scheduler-names enable-csi-node-aware-scheduling max-node-skip-eval-time-tracker-enabled \
         max-node-startup-time node-removal-latency-tracking-enabled predicate-parallelism scale-from-unschedulable",
    ),
    (
        &[Release::new(36, 0)],
        "capacity-buffer-pod-dry-run-enabled capacity-quotas-enabled fastpath-binpacking-enabled max-startup-time \
         salvo-scale-up salvo-scale-up-budget scaleup-simulation-for-skipped-node-groups-enabled startup-taint-prefix",
    ),
];

/// The first release that is without them.
const REMOVED: [(Release, &str); 3] = [
    (Release::new(32, 0), "parallel-drain"),
    (Release::new(32, 1), "lease-resource-name"),
    (
        Release::new(33, 0),
        "gce-expander-ephemeral-storage-support max-autoprovisioned-node-group-count max-empty-bulk-delete \
         node-autoprovisioning-enabled",
    ),
];

/// Why a release lacks a flag.
#[derive(Clone, Copy)]
pub(crate) enum Absence {
    ComesWith(Release),
    WentWith(Release),
}

/// `None` if the release has the flag, which must be a known one.
pub(super) fn absence(name: &str, release: Release) -> Option<Absence> {
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    if let Some((gone, _)) = REMOVED.iter().find(|(gone, names)| *gone <= release && is_among(names)) {
        return Some(Absence::WentWith(*gone));
    }
    let (brought_by, _) = ADDED.iter().find(|(first, names)| !release.has_change_of(first) && is_among(names))?;
    brought_by.iter().copied().find(|first| *first > release).map(Absence::ComesWith)
}
