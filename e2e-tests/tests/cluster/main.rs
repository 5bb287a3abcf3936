//! `make test-cluster`: the policy as `deploy/` installs it, behind a real API server.

macro_rules! steps {
    ($argument:expr; $($step:path),+ $(,)?) => {$(
        $step($argument);
        println!("ok: {}", stringify!($step));
    )+};
}

mod chart;
mod cluster_api_stand_in;
mod copies;
mod crds;
mod node_groups;
mod options;
mod oracles;
mod own_kustomization;
mod providers;
mod released;

use corpus::{MAX, MIN, read_yaml};
use e2e_tests::harness::{ApiServer, Kubectl, POLICY_SERVER, Run, kubewarden_stand_in};
use e2e_tests::wait_until;
use serde_json::{Value, json};

const DEFAULT: &str = "machinedeployment.cluster.x-k8s.io/default-replicas";
const SERVER_SIDE: &str = "apply --server-side --field-manager=gitops";

/// One test, so that one cluster serves every step and is stopped however they end.
#[test]
fn the_deployed_policy_behaves() {
    let cluster = ApiServer::start(|_, _| {});
    let kubectl = &cluster.admin;
    crds::install(kubectl);
    let _cluster_api = cluster_api_stand_in::start(&cluster);
    wait_until("replicas are filled in", || {
        kubectl.write("create --dry-run=server", &group("probe", json!({}), None)).replicas() == 1
    });
    steps!(kubectl; options::every_kustomization_is_accepted, node_groups::store_a_faulty_group);
    steps!(&cluster;
        own_kustomization::the_registry_is_set_with_no_file_edited,
        own_kustomization::settings_reach_every_policy,
    );

    let monitoring = kubewarden_stand_in::deploy(&cluster, &["deploy/overlays/monitor"]);
    steps!(kubectl; options::monitor_mode_only_warns);

    let warning = kubewarden_stand_in::deploy(&cluster, &["deploy/overlays/warn"]);
    steps!(kubectl; options::the_warn_stage_fixes_and_says_what_would_be_denied);

    let families = providers::folders();
    let folders: Vec<_> =
        ["deploy", "deploy/workloads"].into_iter().chain(families.iter().map(String::as_str)).collect();
    let enforcing = kubewarden_stand_in::deploy(&cluster, &folders);
    wait_until("the policy is enforced", || {
        !kubectl.attempt("create --dry-run=server", Some(&example("invalid-limits"))).succeeded
    });
    drop((monitoring, warning));
    steps!(kubectl;
        node_groups::omitted_replicas_get_the_default,
        node_groups::a_hand_over_keeps_the_count_and_later_edits_respect_it,
        node_groups::dropping_replicas_warns,
        node_groups::faults_are_refused_readably,
        node_groups::a_stored_fault_never_blocks,
        node_groups::the_topology_controller_is_not_blocked,
        node_groups::applying_again_changes_nothing,
        options::a_pod_gains_its_counterpart,
        own_kustomization::only_a_server_side_apply_keeps_a_null,
        providers::each_family_refuses_and_accepts,
        copies::an_owned_machine_is_not_judged,
    );

    let looking_up = kubewarden_stand_in::deploy(&cluster, &["deploy/overlays/lookups", "deploy/overlays/scale"]);
    steps!(kubectl; options::scale_is_guarded, options::the_bootstrap_config_is_read, options::the_class_is_read);
    steps!(&cluster.client(POLICY_SERVER); options::the_policy_server_may_only_get);

    let looking_further = kubewarden_stand_in::deploy(&cluster, &[&providers::lookups_kustomization(&cluster)]);
    drop((enforcing, looking_up));
    wait_until("the new server answers", || {
        kubectl.attempt("create --dry-run=server", Some(&group("probe", json!({}), None))).succeeded
    });
    steps!(&cluster; providers::each_familys_objects_can_be_looked_up);

    drop(looking_further);
    steps!(&cluster; options::what_must_go_on_without_the_server_does);

    let judging_copies = kubewarden_stand_in::deploy(&cluster, &[&copies::kustomization(&cluster)]);
    steps!(&cluster; copies::with_the_component_only_controllers_are_excused);
    drop(judging_copies);
    steps!(&cluster; copies::controllers_go_on_without_the_server);
}

fn example(name: &str) -> Value {
    read_yaml(format!("examples/{name}.yaml"))
}

/// A MachineDeployment that upstream's schema accepts.
fn group(name: &str, annotations: Value, replicas: Option<i32>) -> Value {
    let mut group = example("default-replicas");
    group["metadata"] = json!({ "name": name, "annotations": annotations });
    if let Some(count) = replicas {
        group["spec"]["replicas"] = count.into();
    }
    group
}

fn limits(min: i32, max: i32) -> Value {
    json!({ MIN: min.to_string(), MAX: max.to_string() })
}

fn scale(kubectl: &Kubectl, name: &str, count: i32) -> Run {
    kubectl.attempt(&format!("scale machinedeployment/{name} --replicas={count}"), None)
}
