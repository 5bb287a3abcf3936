//! The flags that bear on an answer, each with its default.

use std::time::Duration;

use model::nodes::start_up_taints::is_dropped_by_autoscaler;
use model::syntax::duration;
use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, MEMORY};

use super::discovery::{self, Discovery};
use super::flags::GivenFlag;
use super::known_flags::{self, FlagRange};
use super::node_groups::{self, FlagGroup};
use crate::Place;

pub(crate) const CLUSTER_API: &str = "clusterapi";

/// The ConfigMap that the autoscaler writes its status to, unless a flag renames it.
pub const STATUS_CONFIG_MAP: &str = "cluster-autoscaler-status";

/// Each field has the name of its flag.
#[derive(Clone)]
pub(crate) struct AutoscalerOptions {
    /// Whether `--cloud-provider` names any other than Cluster API, or it has none and its groups are not of that kind.
    pub has_other_provider: bool,
    /// `--cloud-provider`. `None` if it is not given.
    pub provider: Option<String>,
    pub discovery: Discovery,
    /// Each `--nodes`.
    pub node_groups: Vec<FlagGroup>,

    /// `None` if it writes no status, or the flag holds no name.
    pub status_config_map_name: Option<String>,

    pub max_node_provision_time: Duration,
    pub new_pod_scale_up_delay: Duration,

    /// 0 for no limit.
    pub max_nodes_total: FlagSetting<i64>,
    /// `--cores-total` and `--memory-total`, where they are given.
    pub totals: Vec<ClusterTotal>,
    pub has_gpu_total: bool,
    pub ok_total_unready_count: i64,
    pub max_total_unready_percentage: f64,

    /// Pods below this priority cause no scale-up, and hold no Node.
    pub expendable_pods_priority_cutoff: i64,
    pub force_ds: bool,
    /// The keys of `--startup-taint`, `--status-taint` and `--ignore-taint`.
    ignored_taints: Vec<String>,
    startup_taint_prefixes: Vec<String>,

    pub scale_down_enabled: FlagSetting<bool>,
    pub scale_down_unready_enabled: FlagSetting<bool>,
    pub scale_down_utilization_threshold: FlagSetting<f64>,
    pub scale_down_gpu_utilization_threshold: FlagSetting<f64>,
    pub ignore_daemonsets_utilization: bool,
    pub ignore_mirror_pods_utilization: bool,
    pub(super) enable_dynamic_resource_allocation: bool,

    pub min_replica_count: FlagSetting<i64>,
    pub skip_nodes_with_custom_controller_pods: bool,
    pub skip_nodes_with_system_pods: bool,
    pub skip_nodes_with_local_storage: bool,
    pub blocking_system_pod_disruption_timeout: Duration,
}

/// A flag's value or its default, for a flag that a reason may point at.
#[derive(Clone)]
pub(crate) struct FlagSetting<T> {
    pub flag: &'static str,
    pub value: T,
    /// `None` if the flag is not given.
    pub place: Option<Place>,
}

/// The least and the most of a resource that the whole cluster is to have.
#[derive(Clone)]
pub(crate) struct ClusterTotal {
    pub flag: &'static str,
    pub resource: &'static str,
    /// What `min` and `max` count.
    pub unit: Quantity,
    pub min: i64,
    pub max: i64,
    pub place: Place,
}

impl AutoscalerOptions {
    pub(super) fn read(flags: &[GivenFlag]) -> Self {
        let given = GivenFlags(flags);
        let totals = [
            given.total("cores-total", CPU, Quantity::ONE),
            given.total("memory-total", MEMORY, Quantity::whole(1 << 30)),
        ];
        let provider = given.last("cloud-provider").map(|flag| flag.value.as_str());
        Self {
            has_other_provider: provider.map_or_else(|| given.names_cloud_groups(), |provider| provider != CLUSTER_API),
            provider: provider.map(str::to_owned),
            discovery: given.discovery(),
            node_groups: given.node_groups(provider),

            status_config_map_name: given.status_name().map(str::to_owned),

            max_node_provision_time: given.duration("max-node-provision-time", Duration::from_secs(15 * 60)),
            new_pod_scale_up_delay: given.duration("new-pod-scale-up-delay", Duration::ZERO),

            max_nodes_total: given.integer("max-nodes-total", 0),
            totals: totals.into_iter().flatten().collect(),
            has_gpu_total: given.last("gpu-total").is_some(),
            ok_total_unready_count: given.integer("ok-total-unready-count", 3).value,
            max_total_unready_percentage: given.number("max-total-unready-percentage", 45.0).value,

            expendable_pods_priority_cutoff: given.integer("expendable-pods-priority-cutoff", -10).value,
            force_ds: given.switch("force-ds", false).value,
            ignored_taints: given.values_of(&["startup-taint", "status-taint", "ignore-taint"]),
            startup_taint_prefixes: given.values_of(&["startup-taint-prefix"]),

            scale_down_enabled: given.switch("scale-down-enabled", true),
            scale_down_unready_enabled: given.switch("scale-down-unready-enabled", true),
            scale_down_utilization_threshold: given.number("scale-down-utilization-threshold", 0.5),
            scale_down_gpu_utilization_threshold: given.number("scale-down-gpu-utilization-threshold", 0.5),
            ignore_daemonsets_utilization: given.switch("ignore-daemonsets-utilization", false).value,
            ignore_mirror_pods_utilization: given.switch("ignore-mirror-pods-utilization", false).value,
            enable_dynamic_resource_allocation: given.switch("enable-dynamic-resource-allocation", false).value,

            min_replica_count: given.integer("min-replica-count", 0),
            skip_nodes_with_custom_controller_pods: given.switch("skip-nodes-with-custom-controller-pods", true).value,
            skip_nodes_with_system_pods: given.switch("skip-nodes-with-system-pods", true).value,
            skip_nodes_with_local_storage: given.switch("skip-nodes-with-local-storage", true).value,
            // The flag is misspelled upstream.
            blocking_system_pod_disruption_timeout: given
                .duration("blocking-system-pod-distruption-timeout", Duration::from_secs(3600)),
        }
    }

    pub(crate) fn renamed_status(&self) -> Option<&str> {
        self.status_config_map_name.as_deref().filter(|name| *name != STATUS_CONFIG_MAP)
    }

    /// Whether it expects a new Node to be without this taint.
    pub(crate) fn ignores_taint(&self, key: &str) -> bool {
        is_dropped_by_autoscaler(key)
            || self.ignored_taints.iter().any(|ignored| ignored == key)
            || self.startup_taint_prefixes.iter().any(|prefix| key.starts_with(prefix))
    }

    /// Whether a pod of this priority causes no scale-up, and holds no Node.
    pub(crate) fn is_expendable(&self, priority: Option<i32>) -> bool {
        priority.is_some_and(|priority| i64::from(priority) < self.expendable_pods_priority_cutoff)
    }
}

/// Where a flag that takes one value is given twice, the last counts.
struct GivenFlags<'f>(&'f [GivenFlag]);

impl GivenFlags<'_> {
    fn last(&self, name: &str) -> Option<&GivenFlag> {
        self.0.iter().rfind(|flag| flag.name == name)
    }

    fn values_of(&self, names: &[&str]) -> Vec<String> {
        self.0.iter().filter(|flag| names.contains(&&*flag.name)).map(|flag| flag.value.clone()).collect()
    }

    fn setting<T>(&self, flag: &'static str, default: T, parse: impl Fn(&str) -> Option<T>) -> FlagSetting<T> {
        let given = self.last(flag);
        let value = given.and_then(|given| parse(&given.value)).unwrap_or(default);
        FlagSetting { flag, value, place: given.map(|given| given.place.clone()) }
    }

    fn switch(&self, flag: &'static str, default: bool) -> FlagSetting<bool> {
        self.setting(flag, default, known_flags::switch)
    }

    fn integer(&self, flag: &'static str, default: i64) -> FlagSetting<i64> {
        self.setting(flag, default, known_flags::integer)
    }

    fn number(&self, flag: &'static str, default: f64) -> FlagSetting<f64> {
        self.setting(flag, default, |text| text.parse().ok())
    }

    fn duration(&self, flag: &'static str, default: Duration) -> Duration {
        let nanoseconds = self.last(flag).and_then(|given| duration::parse(&given.value));
        nanoseconds.map_or(default, |nanoseconds| Duration::from_nanos(nanoseconds.max(0) as u64))
    }

    fn total(&self, flag: &'static str, resource: &'static str, unit: Quantity) -> Option<ClusterTotal> {
        let given = self.last(flag)?;
        let FlagRange { min, max } = known_flags::range(&given.value)?;
        Some(ClusterTotal { flag, resource, unit, min, max, place: given.place.clone() })
    }

    fn status_name(&self) -> Option<&str> {
        let name = self.last("status-config-map-name").map_or(STATUS_CONFIG_MAP, |flag| &flag.value);
        let is_in_a_name = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || matches!(it, '-' | '.');
        (self.switch("write-status-configmap", true).value && !name.is_empty() && name.chars().all(is_in_a_name))
            .then_some(name)
    }

    fn names_cloud_groups(&self) -> bool {
        let discovers_them = |flag: &GivenFlag| flag.name == discovery::FLAG && !flag.value.starts_with(CLUSTER_API);
        self.0.iter().any(|flag| flag.name == node_groups::FLAG || discovers_them(flag))
    }

    fn node_groups(&self, provider: Option<&str>) -> Vec<FlagGroup> {
        let flags = self.0.iter().filter(|flag| flag.name == node_groups::FLAG);
        flags.filter_map(|flag| FlagGroup::parse(&flag.value, provider, &flag.place)).collect()
    }

    fn discovery(&self) -> Discovery {
        let mut discovery = Discovery::default();
        for flag in self.0.iter().filter(|flag| flag.name == discovery::FLAG) {
            discovery.add(&flag.value, &flag.written, &flag.place);
        }
        discovery
    }
}
