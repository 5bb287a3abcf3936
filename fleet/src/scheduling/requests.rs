//! A pod's requests, as `PodRequests` in k8s.io/component-helpers adds them up.

use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, HUGE_PAGES_PREFIX, MEMORY, PODS};
use serde::Deserialize;

use super::ports::ContainerPort;
use super::resources::Resources;
use super::variables::VariableDigests;

/// No real pod has more containers, and a search among more would be slow.
const MAX_STATUSES: usize = 256;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Container {
    pub name: String,
    pub image: String,
    pub(super) env: VariableDigests,
    pub(super) ports: Vec<ContainerPort>,
    resources: ResourceRequirements,
    restart_policy: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ResourceRequirements {
    requests: Resources,
    limits: Resources,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ContainerStatus {
    name: String,
    resources: Option<ResourceRequirements>,
    allocated_resources: Resources,
}

/// What a Pod's status says of a resize in place. Meanwhile a container holds the larger of its old and new requests.
pub(crate) struct InPlaceResize<'p> {
    pub statuses: &'p [ContainerStatus],
    /// Whether the new requests will never be granted.
    pub is_infeasible: bool,
}

/// The fields of a pod's `spec` that ask for resources.
pub(super) struct PodResources<'p> {
    pub containers: &'p [Container],
    pub init_containers: &'p [Container],
    pub pod_level: &'p ResourceRequirements,
    pub overhead: &'p Resources,
}

impl Container {
    /// Whether it has a request or a limit for the resource.
    pub(crate) fn sets(&self, resource: &str) -> bool {
        self.resources.requests.get(resource).or(self.resources.limits.get(resource)).is_some()
    }

    /// For an init container: whether it goes on running beside the others.
    pub(super) fn is_sidecar(&self) -> bool {
        self.restart_policy == "Always"
    }

    fn requests_in_pod(&self, resize: &InPlaceResize<'_>) -> Resources {
        let mut requests = self.resources.requests.clone();
        requests.fill_from(&self.resources.limits);
        let status = resize.statuses.iter().take(MAX_STATUSES).find(|status| status.name == self.name);
        if let Some(ContainerStatus { resources: Some(running), allocated_resources, .. }) = status {
            if resize.is_infeasible {
                requests = Resources::default();
            }
            requests.raise_to(&running.requests);
            requests.raise_to(allocated_resources);
        }
        requests
    }
}

impl PodResources<'_> {
    /// The requests of a Pod, for which the API server takes a limit in place of a missing request.
    pub(super) fn requests_of_pod(&self, resize: &InPlaceResize<'_>) -> Resources {
        let mut total = self.of_containers(|container| container.requests_in_pod(resize));
        for (name, limit) in self.pod_level.limits.iter() {
            if is_huge_pages(name) || (matches!(name, CPU | MEMORY) && total.get(name).is_none()) {
                total.set(name, limit);
            }
        }
        self.with_pod_level(total)
    }

    pub(super) fn written_requests(&self) -> Resources {
        self.with_pod_level(self.of_containers(|container| container.resources.requests.clone()))
    }

    /// The most that the containers ask for at one time. Each init container runs beside the sidecars before it.
    fn of_containers(&self, requests_of: impl Fn(&Container) -> Resources) -> Resources {
        let mut sidecars = Resources::default();
        let mut while_starting = Resources::default();
        for container in self.init_containers {
            let mut with_sidecars = requests_of(container);
            with_sidecars.add(&sidecars);
            while_starting.raise_to(&with_sidecars);
            if container.is_sidecar() {
                sidecars = with_sidecars;
            }
        }
        let mut total = sidecars;
        for container in self.containers {
            total.add(&requests_of(container));
        }
        total.raise_to(&while_starting);
        total
    }

    /// The pod's own requests replace its containers'. Its overhead comes on top, and it is one of the Node's `pods`.
    fn with_pod_level(&self, mut total: Resources) -> Resources {
        let ResourceRequirements { requests, limits } = self.pod_level;
        for (name, request) in requests.iter() {
            if matches!(name, CPU | MEMORY) || is_huge_pages(name) {
                total.set(name, request);
            }
        }
        total.is_partial |= requests.is_partial || limits.is_partial;
        total.add(self.overhead);
        total.set(PODS, Quantity::ONE);
        total
    }
}

fn is_huge_pages(resource: &str) -> bool {
    resource.starts_with(HUGE_PAGES_PREFIX)
}
