//! The guide from install to removal, with Helm, a registry and an API server that serves only some providers.

use std::collections::BTreeSet;

use e2e_tests::harness::kubewarden_stand_in::{self, Server};
use e2e_tests::harness::{
    AUDIT_SCANNER, AUTOSCALER, ApiServer, CLUSTER_API, Helm, Kubectl, POLICY_SERVER, Registry, Run,
};
use e2e_tests::wait_until;
use serde_json::{Value, json};

use super::{Objects, notes};
use crate::copies::create_a_faulty_copy;
use crate::{DEFAULT, crds, example, group, limits, options};

const OF_PROVIDERS: [(&str, &str); 4] = [
    ("bootstrap.cluster.x-k8s.io/v1beta2", "EKSConfig"),
    ("bootstrap.cluster.x-k8s.io/v1beta2", "EKSConfigTemplate"),
    ("bootstrap.cluster.x-k8s.io/v1beta1", "TalosConfigTemplate"),
    ("infrastructure.cluster.x-k8s.io/v1beta2", "AWSManagedMachinePool"),
];
const CHANGE: &str = "Go through the stages";

struct Scene<'a> {
    cluster: &'a ApiServer,
    kubectl: &'a Kubectl,
    helm: Helm<'a>,
}

#[test]
fn from_install_to_removal() {
    let (cluster, registry) = (ApiServer::start(|_, _| {}), Registry::with_the_release());
    let kubectl = &cluster.admin;
    let scene = Scene { cluster: &cluster, kubectl, helm: Helm { kubectl, registry: &registry } };
    crds::install_some(kubectl, &[&crds::COMMON[..], &OF_PROVIDERS].concat());
    let served = served_resources(kubectl);
    crds::install_some(kubectl, &crds::KUBEWARDEN);
    kubewarden_stand_in::refuse_going_back_to_monitor(kubectl);
    let before = scene.everything();

    let said = scene.helm.follow("Install", &values("monitor"));
    assert!(said.contains("Stage: monitor") && said.contains("  aws: AWSManagedMachinePool\n"), "{said}");
    assert_eq!(scene.policies().covers(), ["cluster-api", "eks", "talos", "aws", "karpenter", "scale"].into());
    let sent: BTreeSet<_> = scene.policies().sent().iter().map(|it| it.trim_end_matches("/scale").to_owned()).collect();
    assert_eq!(sent, served);
    steps!(&scene;
        one_bad_group_passes_then_is_warned_of_then_denied,
        lookups_and_audits_need_only_the_charts_rights,
        a_bound_brings_what_it_needs,
        it_goes_back_to_monitor_and_rolls_back,
        the_match_conditions_follow_the_controllers,
        a_second_release_stands_beside_it,
    );
    steps!(&scene.helm; notes::they_name_what_is_served_and_not_covered);

    scene.helm.follow("Remove", &Value::Null);
    assert_eq!(scene.everything(), before);
    steps!(&scene; deploy_hands_over_with_no_gap);
}

fn values(stage: &str) -> Value {
    let lifted = json!({ "match": { "pools": ["large"] }, "limits": { "maxNodes": null }, "reason": stage });
    json!({ "stage": stage, "settings": { "lookups": true, "limits": { "maxNodes": 100 }, "overrides": [lifted] } })
}

/// Each as `group/version/resource`.
fn served_resources(kubectl: &Kubectl) -> BTreeSet<String> {
    let mut served = BTreeSet::new();
    for crd in kubectl.get("crds")["items"].as_array().unwrap() {
        let [group, plural] = [&crd["spec"]["group"], &crd["spec"]["names"]["plural"]].map(|it| it.as_str().unwrap());
        let versions = crd["spec"]["versions"].as_array().unwrap().iter().filter(|version| version["served"] == true);
        served.extend(versions.map(|version| format!("{group}/{}/{plural}", version["name"].as_str().unwrap())));
    }
    served
}

impl Scene<'_> {
    fn policies(&self) -> Objects {
        Objects(self.kubectl.get("clusteradmissionpolicies")["items"].as_array().unwrap().clone())
    }

    /// Helm keeps its own records in Secrets.
    fn everything(&self) -> String {
        self.kubectl.run("get clusteradmissionpolicies,clusterroles,clusterrolebindings,secrets -A -o name").stdout
    }

    fn create(&self, object: &Value) -> Run {
        self.kubectl.attempt("create --dry-run=server --output=json", Some(object))
    }

    fn create_a_bad_group(&self) -> Run {
        self.create(&example("invalid-limits"))
    }

    fn replicas_of_a_new_group(&self) -> Value {
        self.create(&group("probe", json!({ DEFAULT: "3" }), None)).replicas()
    }

    /// Puts the stored policies in force. The last server must have stopped, so that an answer is this one's.
    fn serve(&self) -> Server {
        let server = kubewarden_stand_in::serve(self.cluster);
        wait_until("the policy answers", || {
            self.create(&group("probe", limits(2, 6), Some(9))).stderr.contains("replicas-outside-limits")
        });
        server
    }

    fn change_to(&self, values: &Value) -> Server {
        self.helm.follow(CHANGE, values);
        self.serve()
    }
}

fn one_bad_group_passes_then_is_warned_of_then_denied(scene: &Scene<'_>) {
    let server = scene.serve();
    scene.create_a_bad_group().is_accepted_in_silence();
    assert_eq!(scene.replicas_of_a_new_group(), Value::Null);
    drop(server);

    let server = scene.change_to(&values("warn"));
    scene.create_a_bad_group().warns("would be denied");
    assert_eq!(scene.replicas_of_a_new_group(), 3);
    let warning = scene.policies();
    drop(server);

    let _server = scene.change_to(&values("enforce"));
    scene.create_a_bad_group().is_denied("limits-invalid");
    assert_eq!(scene.policies().names(), warning.names(), "a new name would leave a gap");
    // The null that lifts a bound has outlived two upgrades.
    scene.create(&group("small", limits(1, 500), None)).is_denied("limits-ceiling");
    scene.create(&group("large", limits(1, 500), None)).is_accepted();
}

fn lookups_and_audits_need_only_the_charts_rights(scene: &Scene<'_>) {
    let _server = scene.serve();
    options::the_bootstrap_config_is_read(scene.kubectl);
    options::the_class_is_read(scene.kubectl);
    options::the_policy_server_may_only_get(&scene.cluster.client(POLICY_SERVER));
    assert!(!scene.cluster.client(POLICY_SERVER).attempt("auth can-i get clusters", None).succeeded);
    let resources = crds::COMMON.iter().chain(&OF_PROVIDERS).map(|(_, kind)| *kind).collect::<Vec<_>>().join(",");
    scene.cluster.client(AUDIT_SCANNER).run(&format!("get {resources} --all-namespaces"));
}

/// Neither `lookups` nor `covers` is given. It leaves the release as it found it.
fn a_bound_brings_what_it_needs(scene: &Scene<'_>) {
    let server = scene.change_to(&json!({ "stage": "enforce", "settings": { "limits": { "maxNodes": 3 } } }));
    scene.cluster.client(POLICY_SERVER).run("get clusterclass/base --namespace=classes");
    assert!(!scene.cluster.client(POLICY_SERVER).attempt("auth can-i get kubeadmconfigtemplates", None).succeeded);

    scene.kubectl.write("create", &group("bounded", limits(2, 3), None));
    let scale = |count| scene.kubectl.attempt(&format!("scale machinedeployment/bounded --replicas={count}"), None);
    scale(4).is_denied("replicas-ceiling");
    scale(1).warns("replicas-outside-limits");
    create_a_faulty_copy(scene.kubectl).is_denied("label-not-synced");

    // The policy passes over what is being deleted, which a new object can only pretend to be.
    let mut pretending = group("pretending", json!({}), Some(500));
    pretending["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    for verb in ["create", "apply --server-side"] {
        scene.kubectl.attempt(verb, Some(&pretending)).is_denied("replicas-ceiling");
    }
    scene.kubectl.run("delete machinedeployment/bounded");
    drop(server);
    scene.helm.follow("Roll back", &Value::Null);
}

fn it_goes_back_to_monitor_and_rolls_back(scene: &Scene<'_>) {
    let enforcing = scene.policies();
    let name = enforcing.names().pop_first().unwrap();
    let edit = format!(r#"patch clusteradmissionpolicy/{name} --type=merge -p {{"spec":{{"mode":"monitor"}}}}"#);
    assert!(scene.kubectl.attempt(&edit, None).stderr.contains("cannot go back to monitor"));

    let server = scene.change_to(&values("monitor"));
    scene.create_a_bad_group().is_accepted_in_silence();
    assert!(scene.policies().policies().all(|policy| policy["spec"]["mode"] == "monitor"));
    drop(server);

    scene.helm.follow("Roll back", &Value::Null);
    let _server = scene.serve();
    scene.create_a_bad_group().is_denied("limits-invalid");
    assert_eq!(scene.policies().names(), enforcing.names());
}

/// With the server down, only a write that is not sent to it can succeed.
fn the_match_conditions_follow_the_controllers(scene: &Scene<'_>) {
    let patterns = ["it's \"odd\" \\ <a>", "a\\*(", "adm.*", "system:*:kube-system:cluster-*"];
    let exempt = |exempt: Value| json!({ "exempt": exempt });
    for (settings, expected) in [
        (json!({}), [true, true, true]),
        (json!({ "limits": { "minNodes": 0 } }), [false, true, false]),
        (json!({ "limits": { "minNodes": 0 }, "exempt": { "copies": true } }), [true, true, true]),
        (exempt(json!({ "copies": false })), [false, true, false]),
        (exempt(json!({ "copies": false, "controllers": patterns })), [false, false, true]),
        (exempt(json!({ "copies": false, "controllers": [] })), [false, false, false]),
        (exempt(json!({ "copies": false, "extraControllers": [AUTOSCALER] })), [false, true, true]),
    ] {
        let values = json!({ "stage": "enforce", "covers": ["cluster-api"], "settings": settings });
        let writers = [scene.kubectl.clone(), scene.cluster.client(CLUSTER_API), scene.cluster.client(AUTOSCALER)];
        let succeed = || writers.each_ref().map(|writer| create_a_faulty_copy(writer).succeeded);
        let server = scene.change_to(&values);
        assert_eq!(succeed(), expected, "with the server up, and {settings}");
        drop(server);
        assert_eq!(succeed(), expected, "with the server down, and {settings}");
    }
}

fn a_second_release_stands_beside_it(scene: &Scene<'_>) {
    scene.kubectl.run("create namespace strict");
    let before = scene.everything();
    let selector = json!({ "matchLabels": { "kubernetes.io/metadata.name": "strict" } });
    let values =
        json!({ "stage": "enforce", "namespaceSelector": selector, "settings": { "limits": { "maxNodes": 5 } } });
    let chart = "oci://host/org/charts/node-autoscaling-policy --set repository=host/org -f values.yaml";
    scene.helm.run(&format!("install node-autoscaling --namespace=strict {chart}"), &values);

    let _server = scene.serve();
    let mut large = group("large", limits(1, 50), None);
    scene.create(&large).is_accepted();
    large["metadata"]["namespace"] = "strict".into();
    wait_until("the second release is in force", || !scene.create(&large).succeeded);
    scene.create(&large).is_denied("limits-ceiling");

    scene.helm.run("uninstall node-autoscaling --namespace=strict", &Value::Null);
    assert_eq!(scene.everything(), before);
}

fn deploy_hands_over_with_no_gap(scene: &Scene<'_>) {
    let is_enforced = || {
        let _server = scene.serve();
        scene.create_a_bad_group().is_denied("limits-invalid");
        assert_eq!(scene.replicas_of_a_new_group(), 3);
        scene.cluster.client(POLICY_SERVER).run("get clusterclass/base --namespace=classes");
    };
    scene.kubectl.run("apply --server-side --kustomize deploy/overlays/lookups");
    is_enforced();
    scene.helm.follow("Move from deploy/ to the chart", &values("enforce"));
    is_enforced();
    scene.kubectl.run("delete --kustomize deploy/overlays/lookups");
    is_enforced();
}
