//! Infrastructure providers none of whose kinds are read, and what is known of them by name.

use super::provider::Provider;
use crate::objects::infrastructure::{Machines, PoolKind};

const fn with_machines(name: &'static str) -> PoolKind {
    PoolKind { name, machines: Machines::Always, labels_field: None }
}

pub(super) const PROVIDER: Provider = Provider {
    pools: &[
        with_machines("DockerMachinePool"),
        with_machines("DevMachinePool"),
        with_machines("OCIMachinePool"),
        with_machines("OCIManagedMachinePool"),
        with_machines("OCIVirtualMachinePool"),
    ],
    capacity_publishers: &[
        "DockerMachineTemplate",
        "DevMachineTemplate",
        "HCloudMachineTemplate",
        "IBMPowerVSMachineTemplate",
        "IBMVPCMachineTemplate",
        "NutanixMachineTemplate",
        "OpenStackMachineTemplate",
        // Only in supervisor mode, which has an API group of its own.
        "VSphereMachineTemplate.vmware",
    ],
    ..Provider::NONE
};
