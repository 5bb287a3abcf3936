//! The pools of Rancher's own Cluster.

use super::fields::Located;
use super::object::AnyObject;
use super::reference::ObjectReference;

const MACHINE_CONFIG_GROUP: &str = "rke-machine-config.cattle.io";

/// An item of `machinePools`. Rancher makes a MachineDeployment of it.
pub struct RancherPool<'v> {
    pub name: &'v str,
    pub written: Located<'v>,
}

impl<'v> RancherPool<'v> {
    /// The list, as a pointer from the Cluster's `spec`.
    pub const LIST: &'static str = "/rkeConfig/machinePools";

    /// Those that have a name.
    pub fn all_of(cluster: AnyObject<'v>) -> Vec<Self> {
        let named = |written: Located<'v>| Some(Self { name: written.value["name"].as_str()?, written });
        cluster.spec().at(Self::LIST).items().filter_map(named).collect()
    }

    pub fn machine_config(&self) -> ObjectReference<'v> {
        let mut reference = ObjectReference::new(self.written.at("/machineConfigRef"));
        if reference.group.is_empty() {
            reference.group = MACHINE_CONFIG_GROUP;
        }
        reference
    }
}
