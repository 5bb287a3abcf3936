//! Kubewarden's audit scanner, on objects that were stored before the policy.

use std::collections::BTreeMap;

use e2e_tests::harness::{AUDIT_SCANNER, Kubectl, minimal_crd};
use e2e_tests::stdout_of;
use serde_json::json;

use crate::stage::{Management, Pool, Workload, items};

pub(crate) fn store_faults(management: &Management) {
    let workload = Workload::create(management, "audited");
    workload.apply_group(&Pool::new("sound").limits(1, 3).default_replicas(2)).is_accepted();
    workload.apply_group(&Pool::new("bad-limits").replicas(0).limits(5, 3)).is_accepted();
    workload.apply_group(&Pool::new("bad-label").replicas(1).label("node.kubernetes.io/tier", "a")).is_accepted();
    let mut class = workload.class(&[("plain", json!({ "labels": { "node.kubernetes.io/tier": "a" } }))]);
    class["metadata"]["name"] = "bad-class".into();
    workload.apply(&class).is_accepted();
    workload.wait_for_size("bad-label", 1);
}

/// Gives the scanner what Kubewarden's charts give it, and runs it. The right to list Cluster API's objects must come
/// with the policy. `resource` is that of the `report_kind`.
pub(super) fn scan(management: &Management, namespace: &str, report_kind: &str, resource: &str) -> String {
    let kubectl = &management.cluster.admin;
    kubectl.run(&format!("wait --for=condition=Established crd/{resource}"));
    let policies = "admissionpolicies,admissionpolicygroups,clusteradmissionpolicies,clusteradmissionpolicygroups";
    for (role, rights) in [
        ("read-policies", format!("--verb=get,list --resource=namespaces,services,policyservers,{policies}")),
        ("write-reports", format!("--verb=* --resource={resource}")),
    ] {
        kubectl.run(&format!("create clusterrole {role} {rights}"));
        kubectl.run(&format!("create clusterrolebinding {role} --clusterrole={role} --user={AUDIT_SCANNER}"));
    }

    let mut scanner = management.cluster.client(AUDIT_SCANNER).with_this_user("audit-scanner");
    // The server's certificate names its Service, which nothing here resolves.
    scanner.args(["--insecure-ssl", "--policy-server-url", &management.policy_server_url()]);
    stdout_of(scanner.args(["--namespace", namespace, "--report-kind", report_kind, "--loglevel=error"]))
}

pub(super) fn install_report_crd(kubectl: &Kubectl, api_version: &str, kind: &str, plural: &str) {
    let mut reports = minimal_crd(api_version, kind, plural);
    reports["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["x-kubernetes-preserve-unknown-fields"] = true.into();
    kubectl.write("create", &reports);
}

pub(crate) fn the_scanner_reports_them(management: &Management) {
    let kubectl = &management.cluster.admin;
    install_report_crd(kubectl, "wgpolicyk8s.io/v1alpha2", "PolicyReport", "policyreports");
    let log = scan(management, "audited", "policyreport", "policyreports.wgpolicyk8s.io");

    let (mut failed, mut passed) = (BTreeMap::new(), Vec::new());
    for report in items(&kubectl.get("policyreports --namespace=audited")["items"]) {
        let object = ["kind", "name"].map(|key| report["scope"][key].as_str().unwrap()).join("/");
        for result in items(&report["results"]) {
            if result["result"] == "pass" {
                passed.push(object.clone());
            } else {
                assert_eq!(result["result"], "fail", "{result}");
                failed
                    .insert(object.clone(), result["message"].as_str().unwrap().split(':').next().unwrap().to_owned());
            }
        }
    }
    let expected = [
        ("ClusterClass/bad-class", "label-not-synced"),
        ("MachineDeployment/bad-label", "label-not-synced"),
        ("MachineDeployment/bad-limits", "limits-invalid"),
    ];
    assert_eq!(failed, expected.map(|(object, rule)| (object.to_owned(), rule.to_owned())).into(), "{log}");
    // A fault is reported once, and not again for each copy.
    for sound in ["MachineDeployment/sound", "Cluster/audited", "ClusterClass/standard", "Machine/bad-label"] {
        assert!(passed.iter().any(|object| object.starts_with(sound)), "{sound} is not among {passed:?}");
    }
}
