//! The devices that drivers hand out by dynamic resource allocation, which no Node's `allocatable` shows.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::parse::{FieldError, parse};

/// Each class can be requested as a resource of this prefix and its own name.
const IMPLICIT_PREFIX: &str = "deviceclass.resource.kubernetes.io/";

#[derive(Default)]
pub(crate) struct Devices {
    /// The resources that stand for a DeviceClass.
    resources: HashSet<String>,
    slices_by_node: HashMap<String, Vec<Slice>>,
    /// Whether some slice is for more than one Node.
    has_shared_slices: bool,
    /// `None` if the input has no ResourceClaim.
    allocated: Option<HashSet<DeviceId>>,
}

/// A DeviceClass or a ResourceSlice.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WithSpec<T> {
    spec: T,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Class {
    extended_resource_name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Slice {
    node_name: String,
    driver: String,
    pool: Pool,
    devices: Vec<Device>,
    shared_counters: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pool {
    name: String,
    generation: i64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Device {
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResourceClaim {
    status: ClaimStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClaimStatus {
    allocation: Allocation,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Allocation {
    devices: AllocatedDevices,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AllocatedDevices {
    results: Vec<AllocatedDevice>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AllocatedDevice {
    driver: String,
    pool: String,
    device: String,
    /// Such a claim only watches the device, and leaves it free.
    admin_access: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct DeviceId {
    driver: String,
    pool: String,
    name: String,
}

impl Devices {
    /// Adds a DeviceClass, a ResourceSlice or a ResourceClaim.
    pub(super) fn add(&mut self, kind: &str, json: &str) -> Result<(), FieldError> {
        match kind {
            "DeviceClass" => self.add_class(parse(json)?),
            "ResourceSlice" => self.add_slice(parse(json)?),
            _ => self.add_claim(parse(json)?),
        }
        Ok(())
    }

    fn add_class(&mut self, class: WithSpec<Class>) {
        self.resources.extend(class.spec.extended_resource_name);
    }

    fn add_slice(&mut self, WithSpec { spec: slice }: WithSpec<Slice>) {
        if slice.node_name.is_empty() {
            self.has_shared_slices = true;
        } else {
            self.slices_by_node.entry(slice.node_name.clone()).or_default().push(slice);
        }
    }

    fn add_claim(&mut self, claim: ResourceClaim) {
        let taken = claim.status.allocation.devices.results.into_iter().filter(|result| !result.admin_access);
        let ids = taken.map(|AllocatedDevice { driver, pool, device, .. }| DeviceId { driver, pool, name: device });
        self.allocated.get_or_insert_default().extend(ids);
    }

    /// Whether a request for the resource is one for a device of some class.
    pub(crate) fn stands_for_a_class(&self, resource: &str) -> bool {
        self.resources.contains(resource) || resource.starts_with(IMPLICIT_PREFIX)
    }

    pub(crate) fn has_slices(&self) -> bool {
        self.has_shared_slices || !self.slices_by_node.is_empty()
    }

    pub(crate) fn has_claims(&self) -> bool {
        self.allocated.is_some()
    }

    pub(crate) fn are_on(&self, node: &str) -> bool {
        self.slices_by_node.contains_key(node)
    }

    pub(crate) fn may_be_reached_from(&self, node: &str) -> bool {
        self.has_shared_slices || self.are_on(node)
    }

    /// The allocated part of the Node's fullest pool. `None` if devices that overlap make a count meaningless.
    pub(crate) fn share_allocated_on(&self, node: &str) -> Option<f64> {
        let mut pools = HashMap::<_, Vec<&Slice>>::new();
        for slice in self.slices_by_node.get(node).into_iter().flatten() {
            pools.entry((&slice.driver, &slice.pool.name)).or_default().push(slice);
        }
        pools.values().try_fold(0.0, |most, slices| Some(self.share_of_pool(slices)?.max(most)))
    }

    fn share_of_pool(&self, slices: &[&Slice]) -> Option<f64> {
        let generation = slices.iter().map(|slice| slice.pool.generation).max()?;
        let (mut all, mut taken) = (0_u32, 0_u32);
        let mut has_overlaps = false;
        for slice in slices.iter().filter(|slice| slice.pool.generation == generation) {
            has_overlaps |= !slice.shared_counters.is_empty();
            for Device { name } in &slice.devices {
                let id = DeviceId { driver: slice.driver.clone(), pool: slice.pool.name.clone(), name: name.clone() };
                all += 1;
                taken += u32::from(self.allocated.as_ref().is_some_and(|allocated| allocated.contains(&id)));
            }
        }
        (taken == 0 || !has_overlaps).then(|| f64::from(taken) / f64::from(all.max(1)))
    }
}
