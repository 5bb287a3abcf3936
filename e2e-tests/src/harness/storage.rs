//! Disks that lie in one zone, with an imitated driver that makes them.

use serde_json::{Value, json};

use super::api::{Api, NODES, Resource};
use super::imitation::{Outcome, set_status};
use super::objects::{name_of, namespace_of};
use crate::wait_until;

pub const ZONE: &str = "topology.kubernetes.io/zone";
/// As Karpenter's kwok provider names them. It has a fourth.
pub const ZONES: [&str; 3] = ["test-zone-a", "test-zone-b", "test-zone-c"];
/// The default class. It waits for the first consumer, as do the classes that allow one zone and have its name.
pub const ANY_ZONE: &str = "any-zone";
/// A class that binds at once. Its driver is down, so its claims stay unbound.
pub const IMMEDIATE: &str = "immediate";

const DRIVER: &str = "disk.example.com";
const BIND_COMPLETED: &str = "pv.kubernetes.io/bind-completed";
const CLASSES: Resource = Resource("apis/storage.k8s.io/v1", "storageclasses");
const CLAIMS: Resource = Resource("api/v1", "persistentvolumeclaims");
const VOLUMES: Resource = Resource("api/v1", "persistentvolumes");

/// Creates the classes, and runs the driver.
pub fn start(api: &Api) {
    let class = |name, mode| json!({ "metadata": { "name": name }, "provisioner": DRIVER, "volumeBindingMode": mode });
    let mut classes = vec![class(ANY_ZONE, "WaitForFirstConsumer"), class(IMMEDIATE, "Immediate")];
    classes[0]["metadata"]["annotations"] = json!({ "storageclass.kubernetes.io/is-default-class": "true" });
    for zone in ZONES {
        let mut class = class(zone, "WaitForFirstConsumer");
        class["allowedTopologies"] = json!([{ "matchLabelExpressions": [{ "key": ZONE, "values": [zone] }] }]);
        classes.push(class);
    }
    classes.iter().for_each(|class| _ = api.send("POST", &CLASSES.within(""), class).unwrap());
    api.watch(CLAIMS, provision);
}

pub fn wait_until_bound(api: &Api) {
    let is_settled = |claim: &Value| claim["spec"]["volumeName"].is_null() || claim["status"]["phase"] == "Bound";
    wait_until("each claim that has a volume is Bound", || api.list(&CLAIMS.within("")).iter().all(is_settled));
}

/// Gives the pod an unbound claim of its own name, and returns that.
pub fn add_claim(pod: &mut Value, class: &str) -> Value {
    pod["spec"]["volumes"] = json!([{ "name": "data", "persistentVolumeClaim": { "claimName": name_of(pod) } }]);
    json!({
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": { "name": name_of(pod), "namespace": namespace_of(pod) },
        "spec": { "accessModes": ["ReadWriteOnce"], "resources": { "requests": { "storage": "1Gi" } }, "storageClassName": class },
    })
}

/// Gives the pod a claim that is bound in a zone. Returns the volume and the claim.
pub fn add_disk(pod: &mut Value, zone: &str) -> [Value; 2] {
    let mut claim = add_claim(pod, ANY_ZONE);
    let volume = volume_for(&claim, Some(zone));
    json_patch::merge(&mut claim, &binding_to(&volume));
    [volume, claim]
}

fn volume_for(claim: &Value, zone: Option<&str>) -> Value {
    let name = format!("{}.{}", namespace_of(claim), name_of(claim));
    let in_zone = |zone| json!([{ "matchExpressions": [{ "key": ZONE, "operator": "In", "values": [zone] }] }]);
    let spec = json!({
        "accessModes": claim["spec"]["accessModes"],
        "capacity": claim["spec"]["resources"]["requests"],
        "claimRef": { "name": name_of(claim), "namespace": namespace_of(claim) },
        "csi": { "driver": DRIVER, "volumeHandle": name },
        "storageClassName": claim["spec"]["storageClassName"],
        "nodeAffinity": zone.map(|zone| json!({ "required": { "nodeSelectorTerms": in_zone(zone) } })),
    });
    json!({ "apiVersion": "v1", "kind": "PersistentVolume", "metadata": { "name": name }, "spec": spec })
}

fn binding_to(volume: &Value) -> Value {
    json!({ "metadata": { "annotations": { BIND_COMPLETED: "yes" } }, "spec": { "volumeName": name_of(volume) } })
}

/// Makes a disk in the zone of the Node that the scheduler chose, and binds it as the volume controller would.
fn provision(api: &Api, claim: &Value) -> Outcome {
    let bound = json!({ "phase": "Bound" });
    if let Some(volume) = claim["spec"]["volumeName"].as_str() {
        set_status(api, VOLUMES, &api.get(&VOLUMES.named("", volume))?, &bound)?;
        return set_status(api, CLAIMS, claim, &bound);
    }
    let Some(node) = claim["metadata"]["annotations"]["volume.kubernetes.io/selected-node"].as_str() else {
        return Ok(());
    };
    let volume = volume_for(claim, api.get(&NODES.named("", node))?["metadata"]["labels"][ZONE].as_str());
    match api.send("POST", &VOLUMES.within(""), &volume) {
        Ok(_) | Err(ureq::Error::StatusCode(409)) => {}
        Err(error) => return Err(error),
    }
    api.send("PATCH", &CLAIMS.named(namespace_of(claim), name_of(claim)), &binding_to(&volume)).map(drop)
}
