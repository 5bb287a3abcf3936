//! One autoscaler, found among the containers of a Pod or a workload.

use serde_json::Value;

use super::command::{self, Image};
use super::fault::AutoscalerFault;
use super::flags::{self, CommandLine};
use super::options::AutoscalerOptions;
use super::release::Release;
use super::start_up;
use crate::{Place, Sourced};

/// The version whose behaviour is assumed where the image does not tell.
pub(crate) const ASSUMED_MINOR: u32 = Release::LATEST.minor;

const DEFAULT_ARCHITECTURE: &str = "amd64";
const OTHER_ARCHITECTURES: [&str; 3] = ["arm64", "ppc64le", "s390x"];

#[derive(Clone)]
pub(crate) struct Autoscaler {
    /// `None` for one that is only assumed.
    pub runner: Option<Runner>,
    /// `None` for one that is only assumed.
    pub container: Option<Place>,
    pub release: Release,
    /// What it takes the Nodes of an empty group to have, where nothing else tells it.
    pub default_architecture: &'static str,
    pub options: AutoscalerOptions,
    /// Each keeps it from running.
    pub faults: Vec<Sourced<AutoscalerFault>>,
    /// Each would keep upstream's build from running, and its image may be a fork's.
    pub possible_faults: Vec<Sourced<AutoscalerFault>>,
    /// The words of its command that matter, and rest on a variable whose value is not in the input.
    pub unresolved_words: Vec<Sourced<String>>,
    /// The switches that are written as `--name false`, which it reads as true.
    pub misread_switches: Vec<String>,
    /// The flags that it takes, as they are written.
    written_flags: Vec<String>,
}

/// The Pod or the workload that runs an autoscaler.
#[derive(Clone)]
pub(crate) struct Runner {
    /// With its namespace.
    pub name: String,
    pub is_stored: bool,
    pub kind: RunnerKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RunnerKind {
    Pod,
    Workload { replicas: usize },
}

impl Autoscaler {
    /// One of the latest version, with no flags.
    pub(crate) fn assumed() -> Self {
        Self::with_command_line(CommandLine::default())
    }

    /// Looks among the containers of the pod spec that `spec` leads to in `object`.
    pub(crate) fn find(runner: Runner, spec: &Place, object: &Value) -> Option<Self> {
        let containers = object.pointer(&spec.pointer)?["containers"].as_array()?;
        let mut autoscaler = containers.iter().enumerate().find_map(|(at, container)| {
            Self::in_container(&runner, container, spec.child("containers").child(&at.to_string()))
        })?;
        if has_started(runner.kind, &object["status"]) {
            autoscaler.possible_faults.clear();
        }
        Some(autoscaler)
    }

    fn in_container(runner: &Runner, container: &Value, place: Place) -> Option<Self> {
        let image = Image::of(container);
        let mut line = flags::parse(command::words(container, &place)?);
        if let Some(release) = image.release() {
            line.faults.extend(start_up::faults_of_release(&line.flags, release));
        }
        let mut autoscaler = Self::with_command_line(line);
        autoscaler.release = image.release().unwrap_or(autoscaler.release);
        if autoscaler.lacks_a_provider() {
            autoscaler.faults.push(Sourced { value: AutoscalerFault::NoProvider, place: place.clone() });
        }
        if !image.is_a_known_build() {
            (autoscaler.possible_faults, autoscaler.faults) =
                autoscaler.faults.into_iter().partition(|fault| fault.value.depends_on_the_build());
        }
        let chosen = command::variable(container, "CAPI_SCALE_ZERO_DEFAULT_ARCH");
        if let Some(architecture) = OTHER_ARCHITECTURES.into_iter().find(|known| Some(*known) == chosen) {
            autoscaler.default_architecture = architecture;
        }
        if runner.kind == (RunnerKind::Workload { replicas: 0 }) {
            let fault = AutoscalerFault::NoReplicas { name: runner.name.clone() };
            autoscaler.faults.push(Sourced { value: fault, place: Place::new(place.object, "/spec/replicas") });
        }
        Some(Self { runner: Some(runner.clone()), container: Some(place), ..autoscaler })
    }

    fn with_command_line(mut line: CommandLine) -> Self {
        let options = AutoscalerOptions::read(&line.flags);
        line.faults.extend(start_up::bad_discovery(&line.flags, &options));
        Self {
            runner: None,
            container: None,
            release: Release::LATEST,
            default_architecture: DEFAULT_ARCHITECTURE,
            options,
            faults: line.faults,
            possible_faults: Vec::new(),
            unresolved_words: line.unresolved_words,
            misread_switches: line.misread_switches,
            written_flags: line.flags.into_iter().map(|flag| flag.written).collect(),
        }
    }

    /// A word that is not known may be the provider.
    fn lacks_a_provider(&self) -> bool {
        self.options.provider.is_none() && !self.options.has_other_provider && self.unresolved_words.is_empty()
    }

    /// Whether it judges how busy a Node is by the devices that drivers publish for it.
    pub(crate) fn counts_devices(&self) -> bool {
        self.release >= start_up::ALWAYS_HAS_DEVICES_SINCE || self.options.enable_dynamic_resource_allocation
    }

    /// With its namespace. Empty for one that is only assumed.
    pub(crate) fn name(&self) -> &str {
        self.runner.as_ref().map_or("", |runner| &runner.name)
    }

    /// Whether this is a Pod, and not the workload that makes it.
    pub(crate) fn is_pod(&self) -> bool {
        self.runner.as_ref().is_some_and(|runner| runner.kind == RunnerKind::Pod)
    }

    pub(crate) fn is_stored(&self) -> bool {
        self.runner.as_ref().is_some_and(|runner| runner.is_stored)
    }

    pub(crate) fn has_same_flags(&self, other: &Self) -> bool {
        self.written_flags == other.written_flags
    }
}

/// Whether the status shows a process at work with these very flags, and not one from before they were written.
fn has_started(kind: RunnerKind, status: &Value) -> bool {
    match kind {
        RunnerKind::Pod => {
            let mut conditions = status["conditions"].as_array().into_iter().flatten();
            conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "True")
        }
        RunnerKind::Workload { .. } => {
            status["readyReplicas"].as_u64() > Some(0) && status["updatedReplicas"] == status["replicas"]
        }
    }
}
