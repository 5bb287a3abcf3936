//! What the planted incidents share: ways to break a cluster, and the check that `kubectl why` names the cause.

use serde_json::{Value, json};

use super::plugin::Plugin;
use super::{list, reasons};
use crate::harness::api::{Api, EVENTS, PODS, Resource};
use crate::harness::imitation::set_status;
use crate::harness::objects::{items, name_of};
use crate::harness::{ApiServer, Kubectl};
use crate::wait_until;

const DEPLOYMENTS: Resource = Resource("apis/apps/v1", "deployments");
const SYSTEM: &str = "kube-system";

/// One miss stops no other incident, since each takes long to come about.
pub struct Inquiry {
    plugin: Plugin,
    namespace: &'static str,
    misses: Vec<String>,
}

impl Inquiry {
    pub fn open(cluster: &ApiServer, namespace: &'static str) -> Self {
        Self { plugin: Plugin::install(cluster), namespace, misses: Vec::new() }
    }

    /// The pod must not be said to fit, and a reason with this code must have these words.
    pub fn expect(&mut self, pod: &str, code: &str, words: &str) {
        let answer = self.ask(pod);
        let is_cause = |reason: &&Value| reason["code"] == code && reason["message"].to_string().contains(words);
        let is_named = items(&answer["reasons"]).iter().chain(reasons(&answer)).any(|reason| is_cause(&reason));
        if answer["verdict"] == "fits" || !is_named {
            self.misses.push(format!("{pod} should be {code}, with {words:?}: {answer:#}"));
        }
    }

    /// A machine that has only just been asked for is no incident. The pod has its group's name.
    pub fn expect_on_its_way(&mut self, pod: &str) {
        let answer = self.ask(pod);
        let is_coming = items(&answer["groups"]).iter().any(|group| group["name"] == pod && group["coming"] == 1);
        if answer["verdict"] == "blocked" || !is_coming {
            self.misses.push(format!("{pod} should have a machine on its way: {answer:#}"));
        }
    }

    fn ask(&self, pod: &str) -> Value {
        self.plugin.ask(&format!("pod/{pod} -n {}", self.namespace))["pods"][0].take()
    }

    #[track_caller]
    pub fn close(self) {
        assert!(self.misses.is_empty(), "kubectl why missed the cause:\n{}", self.misses.join("\n"));
    }
}

/// The Deployment that stands for an autoscaler, whose program runs beside the cluster.
pub struct Deployment<'a> {
    api: &'a Api,
    name: &'static str,
}

impl<'a> Deployment<'a> {
    /// Needs the controllers for Deployments and ReplicaSets, and a kubelet for the Node.
    pub fn create(api: &'a Api, name: &'static str, container: &Value, node: &str) -> Self {
        let labels = json!({ "app.kubernetes.io/name": name });
        let template =
            json!({ "metadata": { "labels": labels }, "spec": { "nodeName": node, "containers": [container] } });
        let spec = json!({ "selector": { "matchLabels": labels }, "template": template });
        let manifest = json!({ "metadata": { "name": name, "labels": labels }, "spec": spec });
        api.send("POST", &DEPLOYMENTS.within(SYSTEM), &manifest).unwrap();
        let deployment = Self { api, name };
        deployment.wait_until_ready_is(true);
        deployment
    }

    /// Reports what kubelet would of a program that keeps exiting.
    pub fn crash(&self) {
        self.report(false, &json!({ "waiting": { "reason": "CrashLoopBackOff" } }));
    }

    pub fn recover(&self) {
        self.report(true, &json!({ "running": {} }));
    }

    fn report(&self, is_ready: bool, state: &Value) {
        let pods = format!("{}?labelSelector=app.kubernetes.io/name%3D{}", PODS.within(SYSTEM), self.name);
        let pod = &self.api.list(&pods)[0];
        let container = &pod["spec"]["containers"][0];
        let status = json!({
            "conditions": [{ "type": "Ready", "status": if is_ready { "True" } else { "False" } }],
            "containerStatuses": [{
                "name": container["name"], "image": container["image"], "imageID": "",
                "ready": is_ready, "restartCount": 5, "state": state,
            }],
        });
        set_status(self.api, PODS, pod, &status).unwrap();
        self.wait_until_ready_is(is_ready);
    }

    fn wait_until_ready_is(&self, is_ready: bool) {
        wait_until(&format!("{} is ready: {is_ready}", self.name), || {
            let deployment = self.api.get(&DEPLOYMENTS.named(SYSTEM, self.name)).unwrap();
            (deployment["status"]["readyReplicas"] == 1) == is_ready
        });
    }
}

/// Has the API server refuse writes to the objects whose names start as this one's does, and waits until it does.
///
/// `resource` is as in RBAC, and `probe` is the kubectl verb of such a write.
pub fn refuse(admin: &Kubectl, resource: &str, probe: &str, object: &Value, message: &str) {
    let name = name_of(object);
    let rule = json!({ "apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": [resource] });
    let validation = json!({ "expression": format!("!object.metadata.name.startsWith('{name}')"), "message": message });
    let policy = json!({ "matchConstraints": { "resourceRules": [rule] }, "validations": [validation] });
    let binding = json!({ "policyName": name, "validationActions": ["Deny"] });
    let objects = [("ValidatingAdmissionPolicy", policy), ("ValidatingAdmissionPolicyBinding", binding)].map(|(kind, spec)| {
        json!({ "apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": { "name": name }, "spec": spec })
    });
    admin.write("create", &list(&objects));
    wait_until(&format!("{name} is refused"), || {
        admin.attempt(&format!("{probe} --dry-run=server"), Some(object)).stderr.contains(message)
    });
}

pub fn has_event(api: &Api, namespace: &str, name: &str, reason: &str) -> bool {
    let selector = format!("reason%3D{reason},involvedObject.name%3D{name}");
    !api.list(&format!("{}?fieldSelector={selector}", EVENTS.within(namespace))).is_empty()
}

pub fn wait_for_event(api: &Api, namespace: &str, name: &str, reason: &str) {
    wait_until(&format!("{name} has the Event {reason}"), || has_event(api, namespace, name, reason));
}

pub fn has_node(api: &Api, namespace: &str, pod: &str) -> bool {
    api.get(&PODS.named(namespace, pod)).unwrap()["spec"]["nodeName"].is_string()
}
