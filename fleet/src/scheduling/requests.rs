//! A pod's requests, as `PodRequests` in k8s.io/component-helpers adds them up.

use serde::Deserialize;

use super::resources::{CPU, MEMORY, PODS, Resources};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Container {
    pub name: String,
    pub image: String,
    pub resources: Requirements,
    pub ports: Vec<Port>,
    restart_policy: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Requirements {
    requests: Resources,
    limits: Resources,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Port {
    pub host_port: serde_json::Value,
}

/// While a container is resized in place, it holds the larger of its old and its new requests.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ContainerStatus {
    name: String,
    resources: Option<Requirements>,
    allocated_resources: Resources,
}

/// The API server takes a Pod's limit for its missing request. It leaves a template alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Defaults {
    Applied,
    LeftOut,
}

pub(super) struct Parts<'p> {
    pub containers: &'p [Container],
    pub init_containers: &'p [Container],
    pub pod_level: &'p Requirements,
    pub overhead: &'p Resources,
    pub statuses: &'p [ContainerStatus],
    /// The new requests will never be granted.
    pub is_resize_infeasible: bool,
}

impl Container {
    pub(crate) fn sets(&self, resource: &str) -> bool {
        self.resources.requests.get(resource).or(self.resources.limits.get(resource)).is_some()
    }
}

impl Parts<'_> {
    /// With the pod itself, as one of the Node's `pods`.
    pub(super) fn total(&self, defaults: Defaults) -> Resources {
        let (mut sidecars, mut while_starting) = (Resources::default(), Resources::default());
        for container in self.init_containers {
            let mut requests = self.of_container(container, defaults);
            requests.add(&sidecars);
            while_starting.raise_to(&requests);
            if container.restart_policy == "Always" {
                sidecars = requests;
            }
        }
        let mut total = sidecars;
        self.containers.iter().for_each(|container| total.add(&self.of_container(container, defaults)));
        total.raise_to(&while_starting);

        let Requirements { requests, limits } = self.pod_level;
        let is_huge = |name: &str| name.starts_with("hugepages-");
        for (name, limit) in limits.iter().filter(|_| defaults == Defaults::Applied) {
            if is_huge(name) || (matches!(name, CPU | MEMORY) && total.get(name).is_none()) {
                total.set(name, limit);
            }
        }
        for (name, request) in requests.iter().filter(|(name, _)| matches!(*name, CPU | MEMORY) || is_huge(name)) {
            total.set(name, request);
        }
        total.is_partial |= requests.is_partial || limits.is_partial;
        total.add(self.overhead);
        total.set(PODS, 1000);
        total
    }

    fn of_container(&self, container: &Container, defaults: Defaults) -> Resources {
        let mut requests = container.resources.requests.clone();
        if defaults == Defaults::Applied {
            requests.fill_from(&container.resources.limits);
        }
        let status = self.statuses.iter().take(MAX_STATUSES).find(|status| status.name == container.name);
        if let Some(ContainerStatus { resources: Some(running), allocated_resources, .. }) = status {
            if self.is_resize_infeasible {
                requests = Resources::default();
            }
            requests.raise_to(&running.requests);
            requests.raise_to(allocated_resources);
        }
        requests
    }
}

/// No real pod has more containers, and a search among more would be slow.
const MAX_STATUSES: usize = 256;
