//! Manifests that Flux applies. It takes any difference between a dry run and the stored object for drift, so a fix that
//! varies would have it write for ever, and one that mistakes a running count for an omitted one would delete machines.

use std::collections::BTreeMap;

use e2e_tests::wait_until;
use serde_json::{Value, json};

use crate::stage::{
    Kustomization, Management, POOL_LABEL, PREDICTED_LABELS, PREDICTED_TAINTS, Pool, VERSION, Workload, name_of,
};

const MARKER: &str = "node-autoscaling-policy/scale-from-zero";
const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";
const DISK: &str = "node.cluster.x-k8s.io/disk";

/// Sends what the autoscaler sends.
fn scale(management: &Management, workload: &Workload, pool: &str, count: usize) {
    let (namespace, group) = (workload.name, workload.group(pool));
    let name = name_of(&group);
    let scale = json!({
        "apiVersion": "autoscaling/v1",
        "kind": "Scale",
        "metadata": { "name": name, "namespace": namespace },
        "spec": { "replicas": count },
    });
    let path = format!("apis/cluster.x-k8s.io/v1beta2/namespaces/{namespace}/machinedeployments/{name}/scale");
    management.api.send("PUT", &path, &scale).expect("the group can be scaled");
}

fn count(workload: &Workload, pool: &str) -> Value {
    workload.group(pool)["spec"]["replicas"].take()
}

fn annotation(workload: &Workload, pool: &str, key: &str) -> Value {
    workload.group(pool)["metadata"]["annotations"][key].take()
}

/// The prediction for a pool that has other labels than its own.
fn labels_with(others: &str, workload: &Workload, pool: &str) -> String {
    format!("{others},{POOL_LABEL}={}.{pool}", workload.name)
}

const FORMS: [&str; 2] = ["group", "entry"];

/// The same pool twice: as a group, and as an entry of the topology.
fn in_both_forms(workload: &Workload, pool: impl Fn(&str) -> Pool) -> [Value; 2] {
    [pool("group").as_group(workload.name), workload.cluster(&[pool("entry")], VERSION)]
}

#[track_caller]
fn assert_predicted(label: &str, workload: &Workload) {
    for pool in FORMS {
        assert_eq!(annotation(workload, pool, PREDICTED_LABELS), labels_with(label, workload, pool));
    }
}

/// Once the topology controller has passed a commit on, Flux must find nothing to do, and each form have this count.
#[track_caller]
fn assert_steady_at(expected: usize, flux: &Kustomization, workload: &Workload) {
    wait_until("the topology is reconciled", || workload.is_topology_reconciled());
    flux.assert_no_drift();
    assert_eq!(FORMS.map(|pool| count(workload, pool)), [expected; 2]);
}

pub(crate) fn a_default_a_prediction_and_a_scale_are_no_drift(management: &Management) {
    let workload = Workload::create(management, "flux-steady");
    let mut log = workload.follow_writes();
    let mut flux = Kustomization::new(management);
    let pool = |name: &str| Pool::new(name).limits(0, 3).default_replicas(2).taint("gpu", "Always");
    flux.commit(in_both_forms(&workload, pool)).is_accepted();
    assert_steady_at(2, &flux, &workload);
    for pool in FORMS {
        assert_eq!(annotation(&workload, pool, PREDICTED_LABELS), format!("{POOL_LABEL}=flux-steady.{pool}"));
        assert_eq!(annotation(&workload, pool, PREDICTED_TAINTS), "gpu:NoSchedule");
    }

    // Min and 1 are the counts that Cluster API fills in, so they are the easiest to take for omitted ones.
    for size in [0, 1, 3] {
        FORMS.into_iter().for_each(|pool| scale(management, &workload, pool, size));
        assert_steady_at(size, &flux, &workload);
    }
    let machines = || {
        FORMS.map(|pool| {
            workload.wait_for_size(pool, 3);
            workload.machine_names(pool)
        })
    };
    let before = machines();
    flux.commit(in_both_forms(&workload, |name| pool(name).annotation("example.com/owner", "web"))).is_accepted();
    assert_steady_at(3, &flux, &workload);
    workload.assert_idle();
    assert_eq!(machines(), before);
    log.assert_nobody_was_refused();
}

pub(crate) fn a_group_without_limits_gets_its_default_only_once(management: &Management) {
    let workload = Workload::create(management, "flux-fixed");
    let mut flux = Kustomization::new(management);
    let with_default = |count| in_both_forms(&workload, |name| Pool::new(name).default_replicas(count));
    flux.commit(with_default(0)).is_accepted();
    assert_steady_at(0, &flux, &workload);
    flux.commit(with_default(2)).is_accepted();
    assert_steady_at(0, &flux, &workload);

    FORMS.into_iter().for_each(|pool| scale(management, &workload, pool, 1));
    assert_steady_at(1, &flux, &workload);
    flux.commit(with_default(0)).is_accepted();
    assert_steady_at(1, &flux, &workload);
}

pub(crate) fn a_v1beta1_group_is_no_drift_at_rest(management: &Management) {
    let workload = Workload::create(management, "flux-v1beta1");
    let mut flux = Kustomization::new(management);
    let assert_rests_at = |size: usize, flux: &Kustomization| {
        workload.wait_for_size("old", size);
        // Cluster API serves this version with the status in an annotation, so a change of status looks like drift.
        wait_until("Flux sees no drift", || flux.drifted().is_empty());
        assert_eq!(count(&workload, "old"), size);
        assert_eq!(annotation(&workload, "old", PREDICTED_LABELS), format!("{POOL_LABEL}=flux-v1beta1.old"));
    };
    flux.commit([Pool::new("old").limits(0, 3).default_replicas(1).as_v1beta1_group(workload.name)]).is_accepted();
    assert_rests_at(1, &flux);
    scale(management, &workload, "old", 0);
    assert_rests_at(0, &flux);
}

/// A MachineSet or a MachinePool, named for its kind, with a default of 2 and no selector.
fn of_kind(kind: &str, workload: &Workload) -> Value {
    let name = kind.to_lowercase();
    let pool = Pool::new(&name).limits(0, 3).annotation(&format!("{name}.cluster.x-k8s.io/default-replicas"), 2);
    let mut manifest = pool.label(CLUSTER_LABEL, workload.name).as_group(workload.name);
    manifest["kind"] = kind.into();
    manifest["spec"].as_object_mut().unwrap().remove("selector");
    manifest
}

/// Its controller adds the cluster's name to the selector, which an apply replaces whole.
pub(crate) fn without_the_policy_a_machine_sets_selector_drifts(management: &Management) {
    let workload = Workload::create(management, "flux-selector");
    let mut flux = Kustomization::new(management);
    let mut set = of_kind("MachineSet", &workload);
    set["spec"]["selector"] = json!({ "matchLabels": { POOL_LABEL: "flux-selector.machineset" } });
    flux.commit([set]).is_accepted();
    for _ in 0..2 {
        wait_until("the controller has rewritten the selector", || {
            workload
                .attempt("get machineset/machineset --output=jsonpath={.spec.selector}")
                .stdout
                .contains(CLUSTER_LABEL)
        });
        assert_eq!(flux.drifted(), ["machineset"]);
    }
}

pub(crate) fn machine_sets_and_pools_are_no_drift_either(management: &Management) {
    let workload = Workload::create(management, "flux-kinds");
    let mut flux = Kustomization::new(management);
    let [mut set, pool] = ["MachineSet", "MachinePool"].map(|kind| of_kind(kind, &workload));
    set["spec"]["selector"] = json!({ "matchLabels": set["spec"]["template"]["metadata"]["labels"] });
    let objects = "machineset/machineset machinepool/machinepool";
    let counts = || workload.attempt(&format!("get {objects} --output=jsonpath={{.items[*].spec.replicas}}")).stdout;
    flux.commit([set, pool]).is_accepted();
    // Sooner, Flux would be judged on objects that their controllers have yet to rewrite.
    workload
        .attempt(&format!("wait {objects} --timeout=5m --for=jsonpath={{.status.observedGeneration}}"))
        .is_accepted();
    flux.assert_no_drift();
    assert_eq!(counts(), "2 2");
    workload.attempt(&format!("scale {objects} --replicas=0")).is_accepted();
    flux.assert_no_drift();
    assert_eq!(counts(), "0 0");
}

pub(crate) fn limits_changed_in_git_move_the_count_once(management: &Management) {
    let workload = Workload::create(management, "flux-limits");
    let mut flux = Kustomization::new(management);
    let with_limits = |min, max| in_both_forms(&workload, |name| Pool::new(name).limits(min, max));
    flux.commit(with_limits(0, 3)).is_accepted();
    assert_steady_at(0, &flux, &workload);

    flux.commit(with_limits(1, 3)).is_accepted();
    assert_steady_at(1, &flux, &workload);
    assert_eq!(FORMS.map(|pool| annotation(&workload, pool, PREDICTED_LABELS)), [const { Value::Null }; 2]);

    // From here on the count has an owner, which is `/scale`.
    FORMS.into_iter().for_each(|pool| scale(management, &workload, pool, 0));
    assert_steady_at(0, &flux, &workload);
    flux.commit(with_limits(2, 3)).is_accepted();
    assert_steady_at(2, &flux, &workload);

    flux.commit(with_limits(0, 1)).warns("replicas-outside-limits");
    assert_steady_at(2, &flux, &workload);
    flux.commit(in_both_forms(&workload, Pool::new)).is_accepted();
    assert_steady_at(2, &flux, &workload);
}

pub(crate) fn a_count_leaves_git(management: &Management) {
    let workload = Workload::create(management, "flux-hand-over");
    let mut flux = Kustomization::new(management);
    let declared = || in_both_forms(&workload, |name| Pool::new(name).replicas(2));
    flux.commit(declared()).is_accepted();
    assert_steady_at(2, &flux, &workload);
    flux.commit(in_both_forms(&workload, |name| Pool::new(name).limits(0, 3).default_replicas(1))).is_accepted();
    assert_steady_at(2, &flux, &workload);

    flux.commit(declared()).is_accepted();
    assert_steady_at(2, &flux, &workload);
    flux.commit(in_both_forms(&workload, |name| Pool::new(name).default_replicas(0))).warns("replicas-shrunk");
    assert_steady_at(0, &flux, &workload);
}

pub(crate) fn a_count_in_git_undoes_a_scale_unless_it_is_ignored(management: &Management) {
    let workload = Workload::create(management, "flux-declared");
    let mut flux = Kustomization::new(management);
    let group = |max| [Pool::new("web").limits(0, max).replicas(0).as_group(workload.name)];
    flux.commit(group(3)).is_accepted();
    scale(management, &workload, "web", 1);
    flux.reconcile().warns("replicas-overwritten");
    assert_eq!(count(&workload, "web"), 0);

    let mut flux = flux.ignoring("/spec/replicas");
    scale(management, &workload, "web", 1);
    flux.assert_no_drift();
    // Flux's dry run still holds Git's count, so the rule speaks, and set to `deny` would stop the Kustomization.
    flux.commit(group(4)).warns("replicas-overwritten");
    flux.assert_no_drift();
    assert_eq!(count(&workload, "web"), 1);
}

/// Flux owns a null as it owns a number, so what Cluster API fills in looks declared.
pub(crate) fn a_null_count_gets_no_default(management: &Management) {
    let workload = Workload::create(management, "flux-null");
    let mut flux = Kustomization::new(management);
    let groups = [Pool::new("autoscaled").limits(0, 3), Pool::new("fixed")].map(|pool| {
        let mut group = pool.default_replicas(2).as_group(workload.name);
        group["spec"]["replicas"] = Value::Null;
        group
    });
    let counts = || ["autoscaled", "fixed"].map(|pool| count(&workload, pool));
    flux.commit(groups).is_accepted();
    flux.assert_no_drift();
    assert_eq!(counts(), [0, 1]);
    ["autoscaled", "fixed"].into_iter().for_each(|pool| scale(management, &workload, pool, 3));
    assert_eq!(flux.drifted(), ["fixed"]);
    assert_eq!(counts(), [3, 1]);
}

/// Flux takes over what kubectl wrote other than through `/scale`, and then removes it.
pub(crate) fn edits_by_kubectl_are_undone_once(management: &Management) {
    let workload = Workload::create(management, "flux-kubectl");
    let mut flux = Kustomization::new(management);
    let pools = [Pool::new("autoscaled").limits(0, 3), Pool::new("fixed").default_replicas(0)];
    flux.commit(pools.map(|pool| pool.as_group(workload.name))).is_accepted();
    let predicted = annotation(&workload, "autoscaled", PREDICTED_LABELS);
    let both = "machinedeployment autoscaled fixed";
    workload.attempt(&format!("scale {both} --replicas=1")).is_accepted();
    flux.assert_no_drift();

    workload.attempt(&format!(r#"patch {both} --type=merge --patch={{"spec":{{"replicas":2}}}}"#)).is_accepted();
    workload
        .attempt(&format!("annotate machinedeployment/autoscaled --overwrite {PREDICTED_LABELS}=a=b"))
        .is_accepted();
    flux.reconcile().warns("replicas-shrunk");
    flux.assert_no_drift();
    assert_eq!(["autoscaled", "fixed"].map(|pool| count(&workload, pool)), [2, 0]);
    assert_eq!(annotation(&workload, "autoscaled", PREDICTED_LABELS), predicted);
}

pub(crate) fn a_prediction_follows_git(management: &Management) {
    let workload = Workload::create(management, "flux-labels");
    let mut flux = Kustomization::new(management);
    let pool = |name: &str, disk| Pool::new(name).limits(0, 3).label(DISK, disk);
    for disk in ["hdd", "ssd"] {
        flux.commit(in_both_forms(&workload, |name| pool(name, disk))).is_accepted();
        assert_steady_at(0, &flux, &workload);
        assert_predicted(&format!("{DISK}={disk}"), &workload);
    }

    flux.commit(in_both_forms(&workload, |name| pool(name, "ssd").annotation(PREDICTED_LABELS, "a=b"))).is_accepted();
    assert_steady_at(0, &flux, &workload);
    assert_eq!(FORMS.map(|pool| annotation(&workload, pool, PREDICTED_LABELS)), ["a=b"; 2]);
    flux.commit(in_both_forms(&workload, |name| pool(name, "ssd"))).is_accepted();
    assert_steady_at(0, &flux, &workload);
    assert_predicted(&format!("{DISK}=ssd"), &workload);
}

/// Someone pastes stored annotations into Git, and later changes a label there.
fn copy_into_git(workload: &Workload, flux: &mut Kustomization, keys: &[&str]) {
    let pool = |name: &str, disk| Pool::new(name).limits(0, 3).label(DISK, disk);
    flux.commit(in_both_forms(workload, |name| pool(name, "hdd"))).is_accepted();
    assert_steady_at(0, flux, workload);
    let copies = BTreeMap::from(FORMS.map(|name| {
        let copy = |pool: Pool, key: &&str| pool.annotation(key, annotation(workload, name, key).as_str().unwrap());
        (name, keys.iter().fold(pool(name, "hdd"), copy))
    }));
    for disk in ["hdd", "ssd"] {
        flux.commit(in_both_forms(workload, |name| copies[name].clone().label(DISK, disk))).is_accepted();
        assert_steady_at(0, flux, workload);
    }
    workload.assert_idle();
}

pub(crate) fn a_prediction_copied_into_git_is_the_users(management: &Management) {
    let workload = Workload::create(management, "flux-copied");
    let mut flux = Kustomization::new(management);
    copy_into_git(&workload, &mut flux, &[PREDICTED_LABELS]);
    assert_predicted(&format!("{DISK}=hdd"), &workload);
    flux.reconcile().warns("scale-from-zero-stale");
}

pub(crate) fn a_prediction_copied_with_its_marker_stays_current(management: &Management) {
    let workload = Workload::create(management, "flux-marked");
    copy_into_git(&workload, &mut Kustomization::new(management), &[PREDICTED_LABELS, MARKER]);
    assert_predicted(&format!("{DISK}=ssd"), &workload);
}

/// The second has a fault, and the third a count that is neither its default nor within its limits.
fn stored_groups(workload: &Workload) -> [Value; 3] {
    let pools = [
        Pool::new("empty").limits(0, 3).default_replicas(2),
        Pool::new("faulty").limits(5, 3).replicas(0),
        Pool::new("running").limits(2, 3).default_replicas(3),
    ];
    pools.map(|pool| pool.as_group(workload.name))
}

pub(crate) fn store_groups(management: &Management) {
    let workload = Workload::create(management, "flux-stored");
    Kustomization::new(management).commit(stored_groups(&workload)).is_accepted();
    scale(management, &workload, "running", 1);
}

pub(crate) fn stored_groups_get_a_prediction_and_only_a_new_fault_stops_flux(management: &Management) {
    let workload = Workload::existing(management, "flux-stored");
    let mut flux = Kustomization::new(management);
    flux.commit(stored_groups(&workload)).warns("limits-invalid");
    flux.assert_no_drift();
    assert_eq!(annotation(&workload, "empty", PREDICTED_LABELS), format!("{POOL_LABEL}=flux-stored.empty"));
    assert_eq!(["empty", "faulty", "running"].map(|pool| count(&workload, pool)), [0, 0, 1]);

    let new = [Pool::new("sound").replicas(0), Pool::new("unsound").limits(5, 3)];
    flux.commit(new.map(|pool| pool.as_group(workload.name))).is_denied("limits-invalid");
    assert_eq!(workload.group("sound"), Value::Null);
}

/// Flux tries every object before it applies one, so a group sees its new bootstrap config at the next reconcile.
pub(crate) fn a_changed_bootstrap_config_reaches_the_prediction(management: &Management) {
    let workload = Workload::create(management, "flux-lookups");
    let mut flux = Kustomization::new(management);
    let group = Pool::new("web").class("disks").limits(0, 3).as_group(workload.name);
    for labels in ["disk=hdd", "disk=ssd"] {
        flux.commit([group.clone(), workload.bootstrap_template("disks", Some(labels))]).is_accepted();
        // policy-server also keeps what it looked up for some seconds.
        wait_until("the prediction has the config's label", || {
            flux.reconcile().is_accepted();
            annotation(&workload, "web", PREDICTED_LABELS) == labels_with(labels, &workload, "web")
        });
        flux.assert_no_drift();
        assert_eq!(count(&workload, "web"), 0);
    }
}
