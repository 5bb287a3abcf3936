//! Claims, their volumes and their classes.

use serde_json::{Value, json};

use super::objects::*;
use super::{mentions, node_is, omits, pin_answers, pod_is};

fn claiming(pod: Value) -> Value {
    pod.spec(json!({ "volumes": [{ "name": "v", "persistentVolumeClaim": { "claimName": "data" } }] }))
}

fn claim(spec: Value) -> Value {
    stored("v1", "PersistentVolumeClaim", "data").spec(spec)
}

fn bound() -> Value {
    claim(json!({ "volumeName": "pv" }))
}

fn volume(name: &str, key: &str, value: &str) -> Value {
    let term = json!({ "matchExpressions": [{ "key": key, "operator": "In", "values": [value] }] });
    stored("v1", "PersistentVolume", name)
        .spec(json!({ "nodeAffinity": { "required": { "nodeSelectorTerms": [term] } } }))
}

fn class() -> Value {
    let class = stored("storage.k8s.io/v1", "StorageClass", "fast")
        .annotated("storageclass.kubernetes.io/is-default-class", "true");
    class.with(json!({ "provisioner": "disk.example", "volumeBindingMode": "WaitForFirstConsumer" }))
}

/// The Node `n` in zone `a`, and `m` in zone `b`.
fn two_zones(more: &[Value]) -> Vec<Value> {
    [&[group("a", 1), group("b", 1), node_in("n", "a"), node_in("m", "b")], more].concat()
}

#[track_caller]
fn with(expected: &str, storage: &[Value]) -> Value {
    pod_is(expected, &two_zones(&[storage, &[claiming(pod("1"))]].concat()))
}

#[test]
fn a_bound_claim_ties_its_pod_to_the_volumes_zone() {
    assert_eq!(with("fits", &[bound(), volume("pv", ZONE, "a")])["node"], "n");
    let stranded = with("blocked volume", &[bound(), volume("pv", ZONE, "c")]);
    mentions(&stranded, "The volume pv of the claim data is only for Nodes with topology.kubernetes.io/zone=c.");
    omits(&stranded, "elete");

    let labelled =
        |zones| stored("v1", "PersistentVolume", "pv").labelled("failure-domain.beta.kubernetes.io/zone", zones);
    assert_eq!(with("fits", &[bound(), labelled("c__a")])["node"], "n");
    with("blocked volume", &[bound(), labelled("c")]);
    assert_eq!(with("fits", &[bound(), labelled("c"), node("zoneless", "a")])["node"], "zoneless");
    with("fits", &[bound(), stored("v1", "PersistentVolume", "pv")]);
    pin_answers();
}

#[test]
fn what_the_input_lacks_of_a_claim_is_named() {
    with("unknown: the PersistentVolumeClaim data", &[]);
    with("unknown: the PersistentVolume pv", &[bound()]);
    with("unknown: the StorageClass slow", &[claim(json!({ "storageClassName": "slow" })), class()]);
    with("unknown: the default StorageClass", &[claim(json!({}))]);
    pin_answers();
}

#[test]
fn a_claim_that_waits_for_its_pod_goes_where_its_class_allows() {
    let only_in = |zone| {
        class().with(json!({ "allowedTopologies": [{ "matchLabelExpressions": [{ "key": ZONE, "values": [zone] }] }] }))
    };
    with("fits", &[claim(json!({})), class()]);
    assert_eq!(with("fits", &[claim(json!({})), only_in("a")])["node"], "n");
    mentions(&with("blocked volume", &[claim(json!({})), only_in("c")]), "The StorageClass fast");
    with("blocked volume", &[claim(json!({})).with(being_deleted()), class()]);
    pin_answers();
}

#[test]
fn a_claim_that_should_be_bound_by_now_holds_its_pod() {
    let at_once = class().with(json!({ "volumeBindingMode": "Immediate" }));
    with("unknown volume: has no volume yet", &[claim(json!({})), at_once.clone()]);
    let failure = event_about("PersistentVolumeClaim/default/data", "ProvisioningFailed", "quota exceeded", 1);
    mentions(&with("blocked volume", &[claim(json!({})), at_once.clone(), failure]), "quota exceeded");
    with("unknown: perhaps in a zone with no room", &[claim(json!({})).manifest(), at_once]);
    pin_answers();
}

#[test]
fn each_replica_takes_one_of_the_volumes_that_were_made_beforehand() {
    let local = class().with(json!({ "provisioner": "kubernetes.io/no-provisioner" }));
    let disk = |name, node| volume(name, HOSTNAME, node).spec(json!({ "storageClassName": "fast" }));
    let set = |replicas| {
        web("StatefulSet", replicas, &pod("1"))
            .spec(json!({ "volumeClaimTemplates": [{ "metadata": { "name": "v" } }] }))
    };
    let disks = [local.clone(), disk("1", "n"), disk("2", "m")];
    pod_is("fits", &two_zones(&[&disks[..], &[set(2)]].concat()));
    mentions(&pod_is("blocked volume", &two_zones(&[&disks[..], &[set(3)]].concat())), "2 free volumes");
    let taken = disk("1", "n").spec(json!({ "claimRef": { "name": "other", "uid": "1" } }));
    mentions(&with("blocked volume", &[claim(json!({})), local, taken]), "no free one suits it");
    pin_answers();
}

#[test]
fn a_stateful_sets_replica_goes_to_the_claim_that_it_had() {
    let set =
        web("StatefulSet", 3, &pod("1")).spec(json!({ "volumeClaimTemplates": [{ "metadata": { "name": "v" } }] }));
    let report = super::answer(&two_zones(&[class(), set, bound().with(named("v-web-1")), volume("pv", ZONE, "c")]));
    let rows: Vec<_> =
        super::items(&report["pods"]).iter().map(|it| format!("{} {}", it["count"], super::pod_verdict(it))).collect();
    assert_eq!(rows, ["1 blocked volume", "2 fits"]);
    pin_answers();
}

#[test]
fn only_one_pod_may_have_a_claim_that_says_so() {
    let claim = |mode| bound().spec(json!({ "accessModes": [mode] }));
    let user = claiming(running("x", "n", "1"));
    with("fits", &[claim("ReadWriteOnce"), volume("pv", ZONE, "a"), user.clone()]);
    mentions(
        &with("blocked volume", &[claim("ReadWriteOncePod"), volume("pv", ZONE, "a"), user]),
        "Pod default/x has it",
    );
    pin_answers();
}

#[test]
fn karpenter_launches_in_the_zone_of_the_volume() {
    let with = |expected, zone| {
        let requirement = json!({ "key": ZONE, "operator": "In", "values": ["a", "b"] });
        let pool = node_pool("a").spec(json!({ "template": { "spec": { "requirements": [requirement] } } }));
        let cluster = full(pool, pool_node("n", "a").labelled(ZONE, "a"), claiming(pod("1")));
        pod_is(expected, &[&cluster[..], &[bound(), volume("pv", "topology.ebs.csi.aws.com/zone", zone)]].concat());
    };
    with("fits", "a");
    with("unknown: Karpenter's catalogue", "b");
    with("blocked volume", "c");
    pin_answers();
}

#[test]
fn a_pod_holds_its_node_if_no_other_reaches_its_volume() {
    let resident = claiming(running("x", "n", "1"));
    node_is("stays volume", &two_zones(&[resident.clone(), bound(), volume("pv", ZONE, "a")]));
    node_is("stays volume", &two_zones(&[resident.clone(), bound(), volume("pv", HOSTNAME, "n")]));
    node_is("free", &two_zones(&[resident, bound(), volume("pv", ZONE, "a"), node_in("o", "a")]));
    pin_answers();
}

#[test]
fn a_volume_must_be_open_to_the_claim() {
    let released = volume("pv", ZONE, "a").with(json!({ "status": { "phase": "Released" } }));
    mentions(&with("blocked volume", &[bound(), released]), "another claim's");

    let local = class().with(json!({ "provisioner": "kubernetes.io/no-provisioner" }));
    let disk = volume("pv", HOSTNAME, "n").spec(json!({ "storageClassName": "fast" }));
    with("blocked volume", &[claim(json!({})), local.clone(), disk.clone().spec(json!({ "volumeMode": "Block" }))]);
    let set = |names: &[&str]| {
        let templates: Vec<_> = names.iter().map(|name| json!({ "metadata": { "name": name } })).collect();
        web("StatefulSet", 1, &pod("1")).spec(json!({ "volumeClaimTemplates": templates }))
    };
    pod_is("unknown volume: may want the same", &two_zones(&[local.clone(), disk.clone(), set(&["v", "w"])]));
    let kept = disk.spec(json!({ "claimRef": { "namespace": "default", "name": "v-web-0" } }));
    pod_is("fits", &two_zones(&[local, kept, set(&["v"])]));
    pin_answers();
}

#[test]
fn replicas_that_share_a_claim_are_bound_by_it() {
    let with = |expected, mode, pod: Value| {
        let shared = claim(json!({ "accessModes": [mode] }));
        pod_is(expected, &two_zones(&[class(), shared, web("Deployment", 2, &claiming(pod))]));
    };
    let apart = pod("1").spec(requiring_pods("podAntiAffinity", term("web", ZONE)));
    with("blocked volume", "ReadWriteOncePod", pod("1"));
    with("unknown: may tie all to one zone", "ReadWriteOnce", apart.clone());
    with("fits", "ReadWriteMany", apart);
    pin_answers();
}
