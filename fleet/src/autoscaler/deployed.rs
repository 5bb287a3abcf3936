//! One autoscaler, found among the containers of a Pod or a workload.

use serde_json::Value;

use super::command::{self, Image};
use super::fault::AutoscalerFault;
use super::flags::{self, CommandLine};
use super::options::AutoscalerOptions;
use crate::{Place, Sourced};

/// The version whose behaviour is assumed where the image does not tell.
pub(crate) const ASSUMED_MINOR: u32 = 36;

const DEFAULT_ARCHITECTURE: &str = "amd64";
const OTHER_ARCHITECTURES: [&str; 3] = ["arm64", "ppc64le", "s390x"];

#[derive(Clone)]
pub(crate) struct Autoscaler {
    /// `None` for one that is only assumed.
    pub runner: Option<Runner>,
    /// `None` for one that is only assumed.
    pub container: Option<Place>,
    /// 36 for version 1.36.
    pub minor: u32,
    /// What it takes the Nodes of an empty group to have, where nothing else tells it.
    pub default_architecture: &'static str,
    pub options: AutoscalerOptions,
    /// Each keeps it from running.
    pub faults: Vec<Sourced<AutoscalerFault>>,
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
        containers.iter().enumerate().find_map(|(at, container)| {
            Self::in_container(&runner, container, spec.child("containers").child(&at.to_string()))
        })
    }

    fn in_container(runner: &Runner, container: &Value, place: Place) -> Option<Self> {
        let mut autoscaler = Self::with_command_line(flags::parse(command::words(container, &place)?));
        if let Some(minor) = Image::of(container).minor_version() {
            autoscaler.minor = minor;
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

    fn with_command_line(line: CommandLine) -> Self {
        Self {
            runner: None,
            container: None,
            minor: ASSUMED_MINOR,
            default_architecture: DEFAULT_ARCHITECTURE,
            options: AutoscalerOptions::read(&line.flags),
            faults: line.faults,
            unresolved_words: line.unresolved_words,
            misread_switches: line.misread_switches,
            written_flags: line.flags.into_iter().map(|flag| flag.written).collect(),
        }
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
