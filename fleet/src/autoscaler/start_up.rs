//! What one release refuses as it starts, though each flag is well formed.

use super::discovery::{self, Discovery};
use super::fault::AutoscalerFault;
use super::flag_history;
use super::flags::GivenFlag;
use super::known_flags::{self, FlagType};
use super::options::{AutoscalerOptions, CLUSTER_API};
use super::release::Release;
use crate::Sourced;

/// From this release on, `--enable-dynamic-resource-allocation` is on, and cannot be turned off.
pub(super) const ALWAYS_HAS_DEVICES_SINCE: Release = Release::new(35, 0);
/// Earlier ones have the check too, but it does not see the flags that pflag has read.
const REFUSES_TWO_GRACE_PERIODS_SINCE: Release = Release::new(33, 0);

pub(super) fn faults_of_release(flags: &[GivenFlag], release: Release) -> Vec<Sourced<AutoscalerFault>> {
    let last = |name: &str| flags.iter().rfind(|flag| flag.name == name);
    let mut faults = Vec::new();
    let mut add = |flag: &GivenFlag, value| faults.push(Sourced { value, place: flag.place.clone() });
    for flag in flags {
        if let Some(absence) = flag_history::absence(&flag.name, release) {
            add(flag, AutoscalerFault::NotInRelease { name: flag.name.clone(), release, absence });
        }
    }
    if let Some(flag) = last("enable-dynamic-resource-allocation")
        && release >= ALWAYS_HAS_DEVICES_SINCE
        && known_flags::switch(&flag.value) == Some(false)
    {
        add(flag, AutoscalerFault::Locked { written: flag.written.clone(), since: ALWAYS_HAS_DEVICES_SINCE });
    }
    if let (Some(flag), Some(other)) = (last("max-graceful-termination-sec"), last("drain-priority-config"))
        && release >= REFUSES_TWO_GRACE_PERIODS_SINCE
    {
        add(flag, AutoscalerFault::RuledOut { name: flag.name.clone(), by: other.name.clone() });
    }
    faults
}

/// Each provider has its own form for the value, and only Cluster API's is known.
pub(super) fn bad_discovery(flags: &[GivenFlag], options: &AutoscalerOptions) -> Vec<Sourced<AutoscalerFault>> {
    let is_bad = |flag: &&GivenFlag| {
        let is_for_cluster_api =
            options.provider.as_deref() == Some(CLUSTER_API) || flag.value.starts_with(CLUSTER_API);
        flag.name == discovery::FLAG && is_for_cluster_api && !Discovery::takes(&flag.value)
    };
    let fault = |flag: &GivenFlag| Sourced {
        value: AutoscalerFault::UnparsableValue { written: flag.written.clone(), expected: FlagType::Discovery },
        place: flag.place.clone(),
    };
    flags.iter().filter(is_bad).map(fault).collect()
}
