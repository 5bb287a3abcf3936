//! The DaemonSets that would take their share of a new Node.

use crate::cluster::{Pod, Workload};
use crate::scheduling::{Label, LabelFit, Resources, Taint};
use crate::why::scene::Scene;

const MAX_NAMED: usize = 3;

#[derive(Default)]
pub(super) struct Daemons<'s> {
    /// What those take that will land there.
    pub least: Resources,
    /// With those that may.
    pub most: Resources,
    landing: Vec<(&'s Workload, &'s Resources)>,
}

impl<'s> Daemons<'s> {
    /// `lands` gives `None` for one that may. `requests` picks which of its requests count.
    pub(super) fn new(
        scene: &Scene<'s>,
        lands: impl Fn(&'s Workload, &'s Pod) -> Option<bool>,
        requests: impl Fn(&'s Workload, &'s Pod) -> &'s Resources,
    ) -> Self {
        let mut daemons = Self::default();
        for &(workload, pod) in &scene.daemon_sets {
            let lands = if pod.needs.has_placeholder() { None } else { lands(workload, pod) };
            if lands != Some(false) {
                daemons.most.add(requests(workload, pod));
            }
            if lands == Some(true) {
                daemons.least.add(requests(workload, pod));
                daemons.landing.push((workload, requests(workload, pod)));
            }
        }
        daemons
    }

    pub(super) fn add_to_both(&mut self, requests: &Resources) {
        self.least.add(requests);
        self.most.add(requests);
    }

    /// Those that take some of a resource, the largest first.
    pub(super) fn named(&self, resource: &str) -> Option<String> {
        let mut takers: Vec<_> = self.landing.iter().filter(|(_, requests)| requests.of(resource) > 0).collect();
        takers.sort_by_key(|(_, requests)| -requests.of(resource));
        let names: Vec<_> = takers.iter().take(MAX_NAMED).map(|(workload, _)| workload.metadata.full_name()).collect();
        match takers.len() {
            0 => None,
            1 => Some(format!("the DaemonSet {}", names[0])),
            count => {
                Some(format!("DaemonSets ({}{})", names.join(", "), if count > MAX_NAMED { " and more" } else { "" }))
            }
        }
    }
}

pub(super) fn lands_on<'l, 't>(
    pod: &Pod,
    label: impl Fn(&str) -> Label<'l>,
    mut taints: impl Iterator<Item = &'t Taint>,
) -> Option<bool> {
    match pod.needs.affinity.fit(label) {
        _ if !taints.all(|taint| pod.needs.tolerates(taint)) => Some(false),
        LabelFit::Yes => Some(true),
        LabelFit::No(_) => Some(false),
        LabelFit::Unknown(_) => None,
    }
}
