//! Random claims, pod affinity, spread constraints and host ports, with the objects that they depend on.
//!
//! Each selector names its own case, so cases can share a cluster, its zones and its Nodes.

use fastrand::Rng;
use serde_json::{Value, json};

use super::random::{self, one_in, pick, some};
use crate::harness::objects::{name_of, namespace_of};
use crate::harness::storage::{self, ANY_ZONE, IMMEDIATE, ZONE, ZONES};

pub const HOSTNAME: &str = "kubernetes.io/hostname";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
/// Every cluster has it, and no case's own pod is in it.
const OTHER_NAMESPACE: &str = "kube-public";

/// Where a pod would run.
pub struct Site<'a> {
    pub zone: &'a str,
    /// The Nodes that other pods may be put on.
    pub nodes: &'a [&'a str],
    /// Whether the pod waits for a new Node, where only a DaemonSet can be in its way.
    pub may_get_daemon_set: bool,
}

/// Gives the pod one or two constraints. Returns the other objects to create, in their order.
pub fn add(rng: &mut Rng, pod: &mut Value, site: &Site<'_>) -> Vec<Value> {
    pod["metadata"]["labels"] = json!({ "app": name_of(pod) });
    let mut filters = [volume, volume, affinity, anti_affinity, anti_affinity_of_a_peer, spread, host_port];
    rng.shuffle(&mut filters);
    let mut objects = filters[0](rng, pod, site);
    // A pod has one claim at most.
    if one_in(rng, 4) && pod["spec"]["volumes"].is_null() {
        objects.extend(filters[1](rng, pod, site));
    }
    objects
}

fn volume(rng: &mut Rng, pod: &mut Value, site: &Site<'_>) -> Vec<Value> {
    let zone = if rng.bool() { site.zone } else { pick(rng, &ZONES) };
    match rng.u8(..8) {
        0..4 => storage::add_disk(pod, zone).into(),
        4 | 5 => vec![storage::add_claim(pod, zone)],
        6 => vec![storage::add_claim(pod, ANY_ZONE)],
        _ => vec![storage::add_claim(pod, IMMEDIATE)],
    }
}

/// The value of `app` that a rule is about: the pod's own, or its peers'.
fn own_or_other_app(rng: &mut Rng, pod: &Value) -> String {
    if rng.bool() { name_of(pod).to_owned() } else { format!("{}-peer", name_of(pod)) }
}

fn peer(rng: &mut Rng, pod: &Value, site: &Site<'_>, app: &str) -> Value {
    let namespace = if one_in(rng, 6) { OTHER_NAMESPACE } else { namespace_of(pod) };
    let name = format!("peer-{:08x}-of-{}", rng.u32(..), name_of(pod));
    let mut peer = random::resident(namespace, &name, pick(rng, site.nodes), "0");
    peer["metadata"]["labels"]["app"] = app.into();
    peer
}

fn selector(rng: &mut Rng, app: &str) -> Value {
    match rng.bool() {
        true => json!({ "matchLabels": { "app": app } }),
        false => json!({ "matchExpressions": [{ "key": "app", "operator": "In", "values": [app] }] }),
    }
}

fn term(rng: &mut Rng, app: &str) -> Value {
    let mut term = json!({ "labelSelector": selector(rng, app), "topologyKey": pick(rng, &[HOSTNAME, ZONE, ZONE]) });
    match rng.u8(..12) {
        0 => term["namespaces"] = json!([OTHER_NAMESPACE]),
        1 => term["namespaceSelector"] = json!({}),
        2 => term["namespaceSelector"] = json!({ "matchLabels": { "kubernetes.io/metadata.name": OTHER_NAMESPACE } }),
        _ => {}
    }
    term
}

fn with_peers(rng: &mut Rng, pod: &mut Value, site: &Site<'_>, rule: &str) -> Vec<Value> {
    let app = own_or_other_app(rng, pod);
    pod["spec"]["affinity"][rule][REQUIRED] = json!([term(rng, &app)]);
    some(rng, &[0, 1, 1, 2, 3], |rng| peer(rng, pod, site, &app))
}

fn affinity(rng: &mut Rng, pod: &mut Value, site: &Site<'_>) -> Vec<Value> {
    with_peers(rng, pod, site, "podAffinity")
}

fn anti_affinity(rng: &mut Rng, pod: &mut Value, site: &Site<'_>) -> Vec<Value> {
    with_peers(rng, pod, site, "podAntiAffinity")
}

fn anti_affinity_of_a_peer(rng: &mut Rng, pod: &mut Value, site: &Site<'_>) -> Vec<Value> {
    some(rng, &[1, 2], |rng| {
        let mut peer = peer(rng, pod, site, "any");
        peer["spec"]["affinity"]["podAntiAffinity"][REQUIRED] = json!([term(rng, name_of(pod))]);
        peer
    })
}

fn spread(rng: &mut Rng, pod: &mut Value, site: &Site<'_>) -> Vec<Value> {
    let app = if one_in(rng, 3) { own_or_other_app(rng, pod) } else { name_of(pod).to_owned() };
    let is_hard = !one_in(rng, 8);
    pod["spec"]["topologySpreadConstraints"] = json!([{
        "labelSelector": selector(rng, &app),
        "topologyKey": pick(rng, &[HOSTNAME, ZONE, ZONE]),
        "maxSkew": pick(rng, &[1, 1, 1, 2]),
        "whenUnsatisfiable": if is_hard { "DoNotSchedule" } else { "ScheduleAnyway" },
        "minDomains": (is_hard && one_in(rng, 4)).then(|| rng.u8(2..=5)),
        "nodeAffinityPolicy": pick(rng, &[None, Some("Ignore")]),
        "nodeTaintsPolicy": pick(rng, &[None, None, Some("Honor")]),
    }]);
    some(rng, &[1, 2, 3, 4], |rng| peer(rng, pod, site, &app))
}

fn host_port(rng: &mut Rng, pod: &mut Value, site: &Site<'_>) -> Vec<Value> {
    let ports = |rng: &mut Rng| {
        let (number, protocol) = (pick(rng, &[80, 80, 80, 80, 443]), pick(rng, &["TCP", "TCP", "TCP", "TCP", "UDP"]));
        let address = pick(rng, &[None, None, Some("0.0.0.0"), Some("192.0.2.1"), Some("192.0.2.2")]);
        json!([{ "containerPort": number, "hostPort": number, "protocol": protocol, "hostIP": address }])
    };
    pod["spec"]["containers"][0]["ports"] = ports(rng);
    if site.may_get_daemon_set {
        let name = format!("port-of-{}", name_of(pod));
        let mut daemon_set = random::daemon_set(namespace_of(pod), &name, pod["spec"]["nodeSelector"].clone());
        let container = &mut daemon_set["spec"]["template"]["spec"]["containers"][0];
        (container["ports"], container["resources"]) = (ports(rng), Value::Null);
        return vec![daemon_set];
    }
    let mut peer = peer(rng, pod, site, "any");
    peer["spec"]["containers"][0]["ports"] = ports(rng);
    vec![peer]
}
