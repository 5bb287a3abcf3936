//! cluster-autoscaler as it is deployed: its version, and what its flags make it do.

mod command;
mod discovery;
mod flags;
mod known_flags;

use std::time::Duration;

pub(crate) use discovery::Candidate;
use discovery::Discovery;
use flags::{DISCOVERY, Flag};
use model::syntax::duration;
use serde_json::Value;

use crate::Place;
use crate::scheduling::{CPU, MEMORY};
use crate::why::reason::{Code, Findings, Reason};

/// The version whose behaviour is assumed where the image does not tell.
pub(crate) const ASSUMED_MINOR: u32 = 36;

/// The flags on the cluster's size, each with its resource, and its unit in thousandths.
pub(crate) const TOTALS: [(&str, &str, i64); 2] = [("cores-total", CPU, 1000), ("memory-total", MEMORY, 1000 << 30)];

/// It takes these off the Node that it copies, as it does its own marks.
const PASSING_TAINTS: [&str; 13] = [
    "ToBeDeletedByClusterAutoscaler",
    "DeletionCandidateOfClusterAutoscaler",
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/unreachable",
    "node.kubernetes.io/unschedulable",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/disk-pressure",
    "node.kubernetes.io/network-unavailable",
    "node.kubernetes.io/pid-pressure",
    "node.cloudprovider.kubernetes.io/uninitialized",
    "node.cloudprovider.kubernetes.io/shutdown",
    "cloud.google.com/impending-node-termination",
    "NodeWithImpairedVolumes",
];
const PASSING_PREFIXES: [&str; 3] = [
    "ignore-taint.cluster-autoscaler.kubernetes.io/",
    "startup-taint.cluster-autoscaler.kubernetes.io/",
    "status-taint.cluster-autoscaler.kubernetes.io/",
];

/// The default is one with no flags.
#[derive(Clone, Default)]
pub(crate) struct Autoscaler {
    /// With its namespace.
    pub name: String,
    /// Its container.
    pub place: Option<Place>,
    pub is_stored: bool,
    /// What stops it, or may.
    pub faults: Findings,
    minor: Option<u32>,
    default_architecture: Option<String>,
    flags: Vec<Flag>,
    discoveries: Vec<Discovery>,
}

/// A flag's value, and where it is given if it is.
pub(crate) struct Setting<T> {
    pub value: T,
    pub place: Option<Place>,
}

impl Autoscaler {
    /// Looks among the containers of the pod spec that `spec` leads to in `object`.
    pub(crate) fn find(spec: Place, name: String, is_stored: bool, object: &Value) -> Option<Self> {
        let containers = object.pointer(&spec.pointer)?["containers"].as_array()?;
        let (container, place, words) = containers.iter().enumerate().find_map(|(at, container)| {
            let place = spec.child("containers").child(&at.to_string());
            command::words(container, &place).map(|words| (container, place, words))
        })?;
        let (flags, faults) = flags::parse(words);
        let tag = command::image(container).1.trim_start_matches('v');
        let architecture = command::variable(container, "CAPI_SCALE_ZERO_DEFAULT_ARCH").flatten();
        Some(Self {
            name,
            place: Some(place),
            is_stored,
            faults,
            minor: tag.strip_prefix("1.").and_then(|rest| rest.split('.').next()?.parse().ok()),
            default_architecture: architecture
                .filter(|it| ["arm64", "ppc64le", "s390x"].contains(it))
                .map(str::to_owned),
            discoveries: flags
                .iter()
                .filter(|it| it.name == DISCOVERY)
                .filter_map(|it| Discovery::parse(&it.value))
                .collect(),
            flags,
        })
    }

    pub(crate) fn with_replicas(mut self, count: usize) -> Self {
        if let Some(Place { object, .. }) = self.place.clone().filter(|_| count == 0) {
            let message = format!("The autoscaler {} has 0 replicas, so nothing is scaled.", self.name);
            let place = Place { object, pointer: "/spec/replicas".to_owned() };
            self.faults.add(Reason::new(Code::Broken, message, "Set its replicas to 1.").at(place));
        }
        self
    }

    /// Whether this is a Pod, and not the workload that makes it.
    pub(crate) fn is_pod(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.pointer.starts_with("/spec/containers"))
    }

    pub(crate) fn has_same_flags(&self, other: &Self) -> bool {
        self.flags.iter().map(|it| &it.written).eq(other.flags.iter().map(|it| &it.written))
    }

    /// Whether a reason that rests on its flags is certain.
    pub(crate) fn is_known(&self) -> bool {
        self.faults.possible.is_empty()
    }

    pub(crate) fn minor(&self) -> u32 {
        self.minor.unwrap_or(ASSUMED_MINOR)
    }

    pub(crate) fn default_architecture(&self) -> &str {
        self.default_architecture.as_deref().unwrap_or("amd64")
    }

    /// Its cloud provider, unless that is Cluster API.
    pub(crate) fn other_provider(&self) -> Option<&str> {
        self.last("cloud-provider").map(|flag| &*flag.value).filter(|provider| *provider != "clusterapi")
    }

    pub(crate) fn watches(&self, group: &Candidate<'_>) -> bool {
        // It reads only the first namespace that any of the flags names.
        let namespace = self.discoveries.iter().map(|it| &it.namespace).find(|namespace| !namespace.is_empty());
        namespace.is_none_or(|namespace| namespace == group.namespace)
            && (self.discoveries.is_empty() || self.discoveries.iter().any(|it| it.selects(group)))
    }

    /// Its discovery flags as they are written, and the first one's place.
    pub(crate) fn discovery(&self) -> Setting<String> {
        let written: Vec<_> = self.all(DISCOVERY).map(|flag| &*flag.written).collect();
        Setting { value: written.join(" "), place: self.all(DISCOVERY).next().map(|flag| flag.place.clone()) }
    }

    /// Whether it expects a new Node to be without this taint.
    pub(crate) fn ignores_taint(&self, key: &str) -> bool {
        let is_named = |flag: &Flag| match &*flag.name {
            "startup-taint" | "status-taint" | "ignore-taint" => flag.value == key,
            "startup-taint-prefix" => key.starts_with(&flag.value),
            _ => false,
        };
        PASSING_TAINTS.contains(&key)
            || PASSING_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
            || self.flags.iter().any(is_named)
    }

    pub(crate) fn switch(&self, name: &str, default: bool) -> Setting<bool> {
        self.setting(name, default, known_flags::switch)
    }

    pub(crate) fn integer(&self, name: &str, default: i64) -> Setting<i64> {
        self.setting(name, default, known_flags::integer)
    }

    pub(crate) fn number(&self, name: &str, default: f64) -> Setting<f64> {
        self.setting(name, default, |value| value.parse().ok())
    }

    pub(crate) fn duration(&self, name: &str, default: Duration) -> Setting<Duration> {
        self.setting(name, default, |value| Some(Duration::from_nanos(duration::parse(value)?.max(0) as u64)))
    }

    pub(crate) fn range(&self, name: &str) -> Setting<Option<(i64, i64)>> {
        self.setting(name, None, |value| Some(known_flags::range(value)))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.last(name).is_some()
    }

    /// Pods below this priority cause no scale-up, and hold no Node.
    pub(crate) fn priority_cutoff(&self) -> Setting<i64> {
        self.integer("expendable-pods-priority-cutoff", -10)
    }

    fn setting<T>(&self, name: &str, default: T, parse: impl Fn(&str) -> Option<T>) -> Setting<T> {
        let flag = self.last(name);
        Setting {
            value: flag.and_then(|it| parse(&it.value)).unwrap_or(default),
            place: flag.map(|it| it.place.clone()),
        }
    }

    fn last(&self, name: &str) -> Option<&Flag> {
        self.flags.iter().rfind(|flag| flag.name == name)
    }

    fn all(&self, name: &str) -> impl Iterator<Item = &Flag> {
        self.flags.iter().filter(move |flag| flag.name == name)
    }
}
