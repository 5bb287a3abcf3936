//! The flags that cluster-autoscaler has had from 1.28 to 1.36, and the values that it takes for them.

use model::syntax::{duration, spelling};

use super::discovery;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FlagType {
    Switch,
    Integer,
    Number,
    Duration,
    /// `min:max`
    Range,
    /// The value of `--node-group-auto-discovery`.
    Discovery,
    Text,
}

/// The value of a flag that is written as `min:max`.
pub(super) struct FlagRange {
    pub min: i64,
    pub max: i64,
}

/// Each type, with the names of the flags that take it.
const FLAGS: [(FlagType, &str); 7] = [
    (
        FlagType::Switch,
        "alsologtostderr async-node-groups aws-use-static-instance-list balance-similar-node-groups \
         bulk-mig-instances-listing-enabled capacity-buffer-controller-enabled capacity-buffer-pod-dry-run-enabled \
         capacity-buffer-pod-injection-enabled capacity-quotas-enabled check-capacity-batch-processing \
         clusterapi-cloud-config-authoritative cordon-node-before-terminating daemonset-eviction-for-empty-nodes \
         daemonset-eviction-for-occupied-nodes debugging-snapshot-enabled \
         dynamic-node-delete-delay-after-taint-enabled emit-per-nodegroup-metrics enable-csi-node-aware-scheduling \
         enable-dynamic-resource-allocation enable-proactive-scaleup enable-provisioning-requests \
         enforce-node-group-min-size fastpath-binpacking-enabled force-delete-failed-nodes \
         force-delete-unregistered-nodes force-ds frequent-loops-enabled gce-expander-ephemeral-storage-support \
         ignore-daemonsets-utilization ignore-mirror-pods-utilization leader-elect logtostderr \
         max-node-skip-eval-time-tracker-enabled node-autoprovisioning-enabled node-removal-latency-tracking-enabled \
         parallel-drain parallel-scale-up profiling record-duplicated-events regional salvo-scale-up \
         scale-down-delay-type-local scale-down-enabled scale-down-unready-enabled scale-from-unschedulable \
         scale-up-from-zero scaleup-simulation-for-skipped-node-groups-enabled \
         skip-nodes-with-custom-controller-pods skip-nodes-with-local-storage skip-nodes-with-system-pods \
         write-status-configmap",
    ),
    (
        FlagType::Integer,
        "check-capacity-provisioning-request-max-batch-size cluster-snapshot-parallelism \
         expendable-pods-priority-cutoff gce-concurrent-refreshes kube-client-burst \
         max-autoprovisioned-node-group-count max-bulk-soft-taint-count max-drain-parallelism max-empty-bulk-delete \
         max-graceful-termination-sec max-nodes-per-scaleup max-nodes-total max-scale-down-parallelism \
         min-replica-count ok-total-unready-count pod-injection-limit predicate-parallelism \
         provisioning-request-max-backoff-cache-size scale-down-candidates-pool-min-count \
         scale-down-non-empty-candidates-count v",
    ),
    (
        FlagType::Number,
        "kube-client-qps max-allocatable-difference-ratio max-free-difference-ratio max-total-unready-percentage \
         memory-difference-ratio scale-down-candidates-pool-ratio scale-down-gpu-utilization-threshold \
         scale-down-utilization-threshold",
    ),
    (
        FlagType::Duration,
        "blocking-system-pod-distruption-timeout check-capacity-provisioning-request-batch-timebox \
         gce-mig-instances-min-refresh-wait-time initial-node-group-backoff-duration leader-elect-lease-duration \
         leader-elect-renew-deadline leader-elect-retry-period max-binpacking-time max-bulk-soft-taint-time \
         max-failing-time max-inactivity max-node-group-backoff-duration max-node-provision-time \
         max-node-startup-time max-nodegroup-binpacking-duration max-pod-eviction-time max-startup-time \
         new-pod-scale-up-delay node-delete-delay-after-taint node-deletion-batcher-interval \
         node-deletion-candidate-ttl node-deletion-delay-timeout node-group-backoff-reset-timeout \
         node-info-cache-expire-time provisioning-request-initial-backoff-time provisioning-request-max-backoff-time \
         salvo-scale-up-budget scale-down-delay-after-add scale-down-delay-after-delete \
         scale-down-delay-after-failure scale-down-simulation-timeout scale-down-unneeded-time \
         scale-down-unready-time scan-interval unremovable-node-recheck-timeout",
    ),
    (FlagType::Range, "cores-total memory-total"),
    (FlagType::Discovery, discovery::FLAG),
    (
        FlagType::Text,
        "address allowed-scheduler-names balancing-ignore-label balancing-label bypassed-scheduler-names \
         check-capacity-processor-instance cloud-config cloud-provider cluster-name drain-priority-config estimator \
         expander feature-gates gpu-total grpc-expander-cert grpc-expander-url ignore-taint kube-api-content-type \
         kubeconfig kubernetes leader-elect-resource-lock leader-elect-resource-name leader-elect-resource-namespace \
         lease-resource-name logging-format namespace nodes scheduler-config-file \
         startup-taint startup-taint-prefix status-config-map-name status-taint stderrthreshold user-agent vmodule",
    ),
];

fn all() -> impl Iterator<Item = (FlagType, &'static str)> {
    FLAGS.into_iter().flat_map(|(flag_type, names)| names.split(' ').map(move |name| (flag_type, name)))
}

pub(super) fn type_of(name: &str) -> Option<FlagType> {
    all().find(|(_, known)| *known == name).map(|(flag_type, _)| flag_type)
}

/// The flag that an unknown one is a slip away from.
pub(super) fn meant_by(name: &str) -> Option<&'static str> {
    let long = all().filter(|(_, known)| known.len() > 1);
    long.filter_map(|(_, known)| Some((spelling::typo(name, known)?, known))).min().map(|(_, known)| known)
}

impl FlagType {
    pub(super) fn takes(self, value: &str) -> bool {
        match self {
            Self::Switch => switch(value).is_some(),
            Self::Integer => integer(value).is_some(),
            Self::Number => value.parse::<f64>().is_ok(),
            Self::Duration => duration::parse(value).is_some(),
            Self::Range => range(value).is_some(),
            // What a discovery flag may hold depends on the provider.
            Self::Discovery | Self::Text => true,
        }
    }
}

/// Go's `strconv.ParseBool`.
pub(super) fn switch(value: &str) -> Option<bool> {
    match value {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Go's `strconv.ParseInt` with base 0, so that `010` is 8.
pub(super) fn integer(value: &str) -> Option<i64> {
    let digits = value.strip_prefix(['-', '+']).unwrap_or(value).replace('_', "").to_ascii_lowercase();
    let prefixes = [("0x", 16), ("0b", 2), ("0o", 8)];
    let prefixed = prefixes.into_iter().find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((&digits, if digits.starts_with('0') { 8 } else { 10 }));
    let size = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['-', '+']))?;
    Some(if value.starts_with('-') { -size } else { size })
}

pub(super) fn range(value: &str) -> Option<FlagRange> {
    let (min, max) = value.split_once(':')?;
    let range = FlagRange { min: min.parse().ok()?, max: max.parse().ok()? };
    (0 <= range.min && range.min <= range.max).then_some(range)
}
