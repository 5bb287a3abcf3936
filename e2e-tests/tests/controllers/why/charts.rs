//! Rendered charts, on a cluster with a group in each of three zones.

use e2e_tests::harness::programs::start_kubernetes;
use e2e_tests::harness::storage::ZONES;
use e2e_tests::harness::why::charts::{CONTROLLERS, few_are_unknown_and_the_rest_run};

use super::{CLUSTER, Play};
use crate::stage::kwok::{Cloud, Group};
use crate::stage::{MANAGEMENT_NODE, Management, Pool, autoscaler};

pub(crate) fn on_cluster_api(management: &Management) {
    let (play, cluster) = (Play::start(management), &management.cluster);
    let _controllers = start_kubernetes(cluster, "kube-controller-manager", &[&format!("--controllers={CONTROLLERS}")]);
    cluster.admin.run(&format!("cordon {MANAGEMENT_NODE}"));
    play.create_groups(&ZONES.map(|zone| Pool::new(zone).class(zone).replicas(1).limits(1, 10)));
    autoscaler::deploy(&management.api, "clusterapi", &[]);
    let _autoscaler = management.start_autoscaler();
    let group = format!("MachineDeployment/{CLUSTER}/{}", ZONES[0]);
    autoscaler::wait_for_status(&management.api, &group, "/health/status", "Healthy");
    few_are_unknown_and_the_rest_run(cluster, &management.api, "Cluster API");
}

pub(crate) fn on_kwok() {
    let cloud = Cloud::start(&ZONES.map(|zone| Group { zone, min: 1, max: 10, ..Group::new(zone) }));
    cloud.cluster.admin.run(&format!("cordon {MANAGEMENT_NODE}"));
    autoscaler::deploy(&cloud.api, "kwok", &[]);
    let _autoscaler = cloud.start_autoscaler(&[]);
    few_are_unknown_and_the_rest_run(&cloud.cluster, &cloud.api, "a cloud's groups");
}
