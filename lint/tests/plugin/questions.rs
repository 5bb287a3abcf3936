//! What can be asked, of clusters that answer.

use serde_json::json;

use crate::objects::{self, deployment, pod, pod_spec};
use crate::server::Server;
use crate::{ALL_VERDICTS, ask, json_of, kubeconfig, run, says, verdicts, words};

#[test]
fn with_no_argument_it_reads_every_page_of_every_namespace() {
    let server = Server::with(&objects::all());
    assert_eq!(verdicts(&ask(&server, "-o json").code(1)), ALL_VERDICTS);
    assert_eq!(server.requests().iter().filter(|request| request.lists("pods")).count(), 3);
    says(&ask(&server, "-A").code(1), "Pod web/large: blocked");
}

#[test]
fn a_reason_is_placed_at_its_object() {
    let run = ask(&Server::with(&objects::all()), "-o json");
    let reasons = json_of(&run)["pods"][0]["groups"][0]["reasons"].take();
    let places: Vec<_> =
        reasons.as_array().unwrap().iter().map(|it| json!([it["code"], it["file"], it["line"]])).collect();
    let expected = json!([["too-small", "Pod/web/large", null], ["at-max", "MachineDeployment/fleet/workers", null]]);
    assert_eq!(json!(places), expected);
}

#[test]
fn a_namespace_narrows_the_question_and_not_the_evidence() {
    let mut filler = pod("other/filler", "4");
    filler["spec"]["nodeName"] = "n".into();
    let server = Server::with(
        &[objects::of_management(), vec![objects::node(), filler, pod("shop/a", "1"), pod("web/b", "1")]].concat(),
    );
    assert_eq!(verdicts(&ask(&server, "-o json -n shop").code(1)), "a blocked");
}

#[test]
fn a_subject_is_in_the_contexts_namespace_unless_one_is_given() {
    let server = Server::with(&objects::all());
    assert_eq!(verdicts(&ask(&server, "-o json pod/a").code(0)), "a fits");
    assert_eq!(verdicts(&ask(&server, "-o json pod/large -n web").code(1)), "large blocked");
    assert_eq!(verdicts(&ask(&server, "-o json node/n").code(0)), "n stays");
    says(&ask(&server, "pod/large").code(2), "large");
    says(&ask(&server, "large").code(2), "TYPE/NAME");
}

#[test]
fn manifests_are_asked_about_against_the_running_cluster() {
    let server = Server::with(&objects::all());
    let manifest = |metadata, cpu| {
        let mut manifest = deployment("", &pod_spec(cpu));
        manifest["metadata"] = metadata;
        format!("{manifest:#}\n")
    };
    let manifests =
        manifest(json!({ "name": "api" }), "1") + &manifest(json!({ "name": "train", "namespace": "ml" }), "8");
    let answer = run(&kubeconfig(&server, &server), "-o json -f -", &manifests).code(1);
    assert_eq!(verdicts(&answer), "train blocked, api fits");
    let pods = &json_of(&answer)["pods"];
    assert_eq!(
        (&pods[1]["namespace"], &pods[1]["file"], &pods[1]["node"]),
        (&json!("shop"), &json!("<stdin>"), &json!("n"))
    );
}

#[test]
fn faulty_manifests_are_refused_before_any_request() {
    let server = Server::with(&objects::all());
    for (input, cause) in [("", "holds no document"), ("Error: chart not found\n", "a command's message")] {
        says(&run(&kubeconfig(&server, &server), "-f -", input).code(2), cause);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn the_management_cluster_gives_groups_and_the_autoscaler_but_no_workloads() {
    let container = json!({ "image": "registry.example/cluster-autoscaler:v1.36.1", "args": ["--cloud-provider=clusterapi", "--max-nodes-total=many"] });
    let others = vec![deployment("fleet/scaler", &json!({ "containers": [container] })), pod("fleet/waiting", "1")];
    let (workload, management) =
        (Server::with(&objects::of_workload()), Server::with(&[objects::of_management(), others].concat()));
    let answer = run(&kubeconfig(&workload, &management), "-o json --management-context management", "").code(1);
    assert_eq!(verdicts(&answer), ALL_VERDICTS);
    says(&answer, "\"Deployment/fleet/scaler\"");
    assert!(!management.requests().iter().any(|request| request.lists("nodes")));
}

#[test]
fn groups_that_are_in_another_cluster_are_not_taken_for_none() {
    let answer = ask(&Server::with(&objects::of_workload()), "-o json pod/large -n web").code(0);
    assert_eq!(verdicts(&answer), "large unknown");
    says(&answer, "Name that with --management-context");
}

#[test]
fn a_management_clusters_own_pods_are_not_given_to_the_groups_of_its_clusters() {
    let mut own_node = objects::node();
    own_node["metadata"]["annotations"] = json!({});
    let joined = json!({ "status": { "nodeRef": { "name": "elsewhere" } } });
    let machine = objects::stored("cluster.x-k8s.io/v1beta2", "Machine", "fleet/m", joined);
    let server = Server::with(&[objects::of_management(), vec![own_node, machine, pod("shop/large", "9")]].concat());
    assert_eq!(json_of(&ask(&server, "-o json pod/large"))["pods"][0]["groups"], json!([]));
}

#[test]
fn the_groups_of_a_topology_are_read_without_its_class() {
    let entry = json!({ "name": "workers", "class": "default" });
    let topology = json!({ "classRef": { "name": "base" }, "workers": { "machineDeployments": [entry] } });
    let cluster =
        objects::stored("cluster.x-k8s.io/v1beta2", "Cluster", "fleet/c", json!({ "spec": { "topology": topology } }));
    let mut all = [objects::of_management(), objects::of_workload(), vec![cluster]].concat();
    all[0]["metadata"]["labels"] = json!({
        "cluster.x-k8s.io/cluster-name": "c",
        "topology.cluster.x-k8s.io/owned": "",
        "topology.cluster.x-k8s.io/deployment-name": "workers",
    });
    let answer = ask(&Server::with_every_kind(&all), "-o json");
    assert_eq!(verdicts(&answer), ALL_VERDICTS);
    assert!(!words(&answer).contains("ClusterClass"), "{}", words(&answer));
}

#[test]
fn flags_pick_the_kubeconfig_the_context_and_the_cluster() {
    let (empty, full) = (Server::with(&[]), Server::with(&objects::all()));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, kubeconfig(&empty, &full).to_string()).unwrap();
    let flags = format!("--kubeconfig {} --context management", file.path().display());
    let ask = |more: &str| run(&kubeconfig(&empty, &empty), &format!("{flags} {more}"), "");
    assert_eq!(verdicts(&ask("-o json --cluster fleet/c")), ALL_VERDICTS);
    says(&ask("--cluster other").code(2), "fleet/c");
    assert!(empty.requests().is_empty(), "{}", words(&ask("")));
}
