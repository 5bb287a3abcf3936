//! The sentences about the devices of dynamic resource allocation.

use super::Sentences;
use crate::why::reasons::DeviceReason;

pub(super) fn device(reason: &DeviceReason<'_>) -> Sentences {
    match *reason {
        DeviceReason::ComesFromClass { resource } => Sentences::unknown(
            format!(
                "The pod's {resource} comes from a DeviceClass, and only the scheduler can tell which devices suit."
            ),
            "Compare the class's selectors with the free devices: kubectl get resourceslices,resourceclaims -A",
        ),
        DeviceReason::NotShown { missing } => Sentences::unknown(
            "Its pods claim devices. The autoscaler goes by a Node's own devices alone, and the input does not show them.",
            format!("Add: kubectl get {missing} -A -o json"),
        ),
        DeviceReason::Overlap => Sentences::unknown(
            "The autoscaler goes by its devices alone, and those share counters, which are not added up here.",
            "Run the autoscaler with --v=4, and it logs how busy each Node is.",
        ),
    }
}
