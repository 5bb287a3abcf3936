//! The overlays and the opt-in policies, through kubectl.

use std::collections::BTreeSet;

use e2e_tests::harness::{ApiServer, CLUSTER_API, Kubectl, deploy_folders};
use e2e_tests::{policy, wait_until};
use serde_json::{Value, json};

use crate::{DEFAULT, MAX, MIN, example, group, limits, scale};

const DRY_RUN: &str = "create --dry-run=server";

pub(crate) fn every_kustomization_is_accepted(kubectl: &Kubectl) {
    let mut checked = BTreeSet::new();
    for folder in deploy_folders::kustomizations() {
        let list =
            kubectl.run(&format!("apply --dry-run=server --validate=strict -o json --kustomize {folder}")).object();
        let objects = list["items"].as_array().cloned().unwrap_or(vec![list]);
        for object in objects.iter().filter(|object| object["kind"] == "ClusterAdmissionPolicy") {
            let answer = policy().validate_settings(object["spec"]["settings"].to_string().as_bytes()).unwrap();
            assert_eq!(answer, json!({ "valid": true }), "{folder}");
            checked.insert(object["metadata"]["name"].as_str().unwrap().to_owned());
        }
    }
    assert_eq!(checked, deploy_folders::policy_names());
}

pub(crate) fn monitor_mode_only_warns(kubectl: &Kubectl) {
    let outside = group("probe", limits(2, 6), Some(9));
    wait_until("warnings arrive", || kubectl.write(DRY_RUN, &outside).stderr.contains("replicas-outside-limits"));
    kubectl.write(DRY_RUN, &example("invalid-limits"));
    assert_eq!(kubectl.write(DRY_RUN, &group("probe", json!({ DEFAULT: "3" }), None)).replicas(), 1);
}

pub(crate) fn the_warn_stage_fixes_and_says_what_would_be_denied(kubectl: &Kubectl) {
    wait_until("fixes arrive", || {
        kubectl.write(DRY_RUN, &group("probe", json!({ DEFAULT: "3" }), None)).replicas() == 3
    });
    let faulty = kubectl.write(DRY_RUN, &example("invalid-limits"));
    faulty.warns("limits-invalid");
    faulty.warns("would be denied");
}

fn gains_counterpart(kubectl: &Kubectl, verb: &str) -> bool {
    kubectl.write(verb, &example("pod-protection")).object()["metadata"]["annotations"]["karpenter.sh/do-not-disrupt"]
        == "true"
}

pub(crate) fn a_pod_gains_its_counterpart(kubectl: &Kubectl) {
    assert!(gains_counterpart(kubectl, "create"));
    kubectl.run("delete pod/trainer");
    assert!(!gains_counterpart(kubectl, "create --dry-run=server --namespace=kube-system"));

    let calls = || {
        let metrics = kubectl.run("get --raw /metrics").stdout;
        let is_call =
            |line: &&str| line.starts_with("apiserver_admission_webhook_request_total") && line.contains("-workloads.");
        metrics
            .lines()
            .filter(is_call)
            .map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap())
            .sum::<u32>()
    };
    let before = calls();
    kubectl.run("run plain --image=plain --annotations=other=a --dry-run=server");
    kubectl.run("create cronjob plain --image=plain --schedule=@daily --dry-run=server");
    assert_eq!(calls(), before, "workloads with no relevant key called the policy");
    kubectl
        .run("run labelled --image=plain --labels=karpenter.sh/do-not-disrupt=true --dry-run=server")
        .warns("disruption-ineffective");
    assert_eq!(calls(), before + 1);
    kubectl
        .run(
            "run typo --image=plain --annotations=cluster-autoscaler.kubernetes.io/safe-to-evic=false --dry-run=server",
        )
        .warns("cluster-autoscaler.kubernetes.io/safe-to-evict");

    let mut job =
        kubectl.run("create cronjob nested --image=plain --schedule=@daily --dry-run=client -o json").object();
    job["spec"]["jobTemplate"]["spec"]["template"]["metadata"] =
        json!({ "annotations": { "karpenter.sh/do-not-disrupt": "yes" } });
    kubectl.write(DRY_RUN, &job).warns("no autoscaler reads the value \"yes\"");
}

pub(crate) fn scale_is_guarded(kubectl: &Kubectl) {
    kubectl.write("create", &group("guarded", limits(2, 6), Some(9)));
    wait_until("/scale is guarded", || {
        !kubectl.attempt("scale machinedeployment/guarded --replicas=0 --dry-run=server", None).succeeded
    });
    scale(kubectl, "guarded", 10).is_denied("10 is outside the autoscaler's limits, 2 to 6");
    assert!(scale(kubectl, "guarded", 8).succeeded && scale(kubectl, "guarded", 4).succeeded);
    scale(kubectl, "guarded", 0).is_denied("replicas-outside-limits");
}

pub(crate) fn the_bootstrap_config_is_read(kubectl: &Kubectl) {
    let predicted = || {
        let run = kubectl.write(DRY_RUN, &example("scale-from-zero"));
        assert_eq!(run.stderr, "");
        run.object()["metadata"]["annotations"]["capacity.cluster-autoscaler.kubernetes.io/labels"].take()
    };
    assert_eq!(predicted(), "node.cluster.x-k8s.io/pool=gpu");

    let mut config = example("kubelet-label");
    config["metadata"]["name"] = "gpu".into();
    config["spec"]["template"]["spec"]["joinConfiguration"]["nodeRegistration"]["kubeletExtraArgs"][0]["value"] =
        "disk=ssd".into();
    kubectl.write("create", &config);
    assert_eq!(predicted(), "disk=ssd,node.cluster.x-k8s.io/pool=gpu");
}

pub(crate) fn the_class_is_read(kubectl: &Kubectl) {
    let template = json!({ "templateRef": { "apiVersion": "example.com/v1", "kind": "AnyTemplate", "name": "any" } });
    let entry = json!({ "class": "web", "metadata": { "annotations": { MAX: "6" } }, "bootstrap": template, "infrastructure": template });
    let class =
        json!({ "infrastructure": template, "controlPlane": template, "workers": { "machineDeployments": [entry] } });
    kubectl.run("create namespace classes");
    kubectl.write("create --namespace=classes", &object("ClusterClass", "base", class));

    let cluster = |min: &str| {
        let entry = json!({ "name": "a", "class": "web", "metadata": { "annotations": { MIN: min } } });
        let class = json!({ "name": "base", "namespace": "classes" });
        let topology = json!({ "classRef": class, "version": "v1.34.1", "workers": { "machineDeployments": [entry] } });
        kubectl.attempt(DRY_RUN, Some(&object("Cluster", "prod", json!({ "topology": topology }))))
    };
    cluster("9").is_denied("min size 9 is above max size 6");
    assert!(cluster("2").succeeded);
}

fn object(kind: &str, name: &str, spec: Value) -> Value {
    json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": kind, "metadata": { "name": name }, "spec": spec })
}

pub(crate) fn the_policy_server_may_only_get(kubectl: &Kubectl) {
    let may = |verb: &str| kubectl.attempt(&format!("auth can-i {verb} clusterclasses"), None).succeeded;
    assert_eq!(["get", "list", "watch", "update"].map(may), [true, false, false, false]);
}

pub(crate) fn what_must_go_on_without_the_server_does(cluster: &ApiServer) {
    let kubectl = &cluster.admin;
    let refused = kubectl.attempt(DRY_RUN, Some(&group("probe", json!({}), None)));
    assert!(refused.stderr.contains("failed calling webhook"), "the server should be down: {}", refused.stderr);

    assert!(!gains_counterpart(kubectl, "create"));
    assert!(scale(kubectl, "guarded", 5).succeeded);
    kubectl.run(r#"patch machinedeployment/guarded --subresource=status --type=merge -p {"status":{"replicas":5}}"#);

    let spec = group("any", json!({}), None)["spec"].take();
    for (kind, spec, owner) in
        [("Machine", spec["template"]["spec"].clone(), "MachineSet"), ("MachineSet", spec, "MachineDeployment")]
    {
        let mut copy = object(kind, "copy", spec);
        let owner = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": owner, "name": "a", "uid": "1", "controller": true });
        copy["metadata"]["ownerReferences"] = json!([owner]);
        cluster.client(CLUSTER_API).write("create", &copy);
    }
}
