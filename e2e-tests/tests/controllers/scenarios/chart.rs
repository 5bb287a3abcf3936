//! The chart from a registry, behind Kubewarden's own controller and policy-server, which pulls the module from there.

use e2e_tests::harness::{Helm, Registry, guide};
use e2e_tests::{stdout_of, wait_until};
use serde_json::{Value, json};

use super::audit;
use crate::stage::{Management, PREDICTED_LABELS, Pool, items, kubewarden};

pub(crate) fn one_bad_group_is_logged_then_warned_of_then_denied(management: &Management) {
    let (cluster, kubectl, registry) = (&management.cluster, &management.cluster.admin, Registry::with_the_release());
    let helm = Helm { kubectl, registry: &registry };
    kubewarden::allow_plain_http(cluster, registry.repository.split('/').next().unwrap());
    let digest = registry.digest_of(concat!("node-autoscaling-policy:v", env!("CARGO_PKG_VERSION")));
    let create = |pool: Pool| kubectl.attempt("create --dry-run=server --output=json", Some(&pool.as_group("default")));
    let go_to = |heading: &str, values: Value| {
        helm.follow(heading, &values);
        let server = kubewarden::serve(cluster);
        // A warning arrives in every stage.
        wait_until("the policy answers", || {
            create(Pool::new("a").limits(1, 3).replicas(9)).stderr.contains("replicas-outside-limits")
        });
        server
    };
    let bad_group = || create(Pool::new("bad").limits(5, 3));
    let stages = "Go through the stages";

    let server = go_to("Install", json!({}));
    kubectl.run_script(guide::example("Install", "sh").lines().last().unwrap());
    bad_group().is_accepted_in_silence();
    let log = kubewarden::server_log(cluster);
    let is_the_denial =
        |line: &str| ["-cluster-api-monitor", "allowed: false", "limits-invalid"].iter().all(|it| line.contains(it));
    assert!(log.lines().any(is_the_denial), "{log}");
    the_guides_command_lists_a_stored_fault(management);
    drop(server);

    let server = go_to(stages, json!({ "stage": "warn", "digest": digest }));
    bad_group().warns("would be denied");
    drop(server);

    let everything = json!({ "stage": "enforce", "covers": ["cluster-api", "scale"], "settings": { "lookups": true } });
    let server = go_to(stages, everything);
    bad_group().is_denied("limits-invalid");
    the_readme_shows_what_kubectl_prints(management);
    let mut config = corpus::read_yaml("examples/kubelet-label.yaml");
    config["metadata"]["name"] = "plain".into();
    let flag = "/spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/0/value";
    *config.pointer_mut(flag).unwrap() = "disk=ssd".into();
    kubectl.write("create", &config);
    let empty = create(Pool::new("empty").limits(0, 3));
    empty.is_accepted_in_silence();
    let predicted = "disk=ssd,node.cluster.x-k8s.io/pool=default.empty";
    assert_eq!(empty.object()["metadata"]["annotations"][PREDICTED_LABELS], predicted);
    kubectl.write("create", &Pool::new("guarded").limits(1, 3).as_group("default"));
    kubectl.attempt("scale machinedeployment/guarded --replicas=9", None).is_denied("replicas-outside-limits");
    drop(server);

    let edit = r#"patch --type=merge -p {"spec":{"mode":"monitor"}}"#;
    let enforcing = kubectl.get("clusteradmissionpolicies")["items"][0].take();
    assert!(kubectl.attempt(edit, Some(&enforcing)).stderr.contains("cannot transition from protect to monitor"));
    let _server = go_to(stages, json!({ "stage": "monitor" }));
    bad_group().is_accepted_in_silence();

    helm.follow("Remove", &Value::Null);
    wait_until("the policies and their webhooks are gone", || {
        let webhooks = kubectl.run("get mutatingwebhookconfigurations,validatingwebhookconfigurations -o name").stdout;
        items(&kubectl.get("clusteradmissionpolicies")["items"]).is_empty() && !webhooks.contains("node-autoscaling")
    });
}

fn the_guides_command_lists_a_stored_fault(management: &Management) {
    let kubectl = &management.cluster.admin;
    kubectl.write("create", &Pool::new("stored").replicas(0).limits(5, 3).as_group("default"));
    audit::install_report_crd(kubectl, "openreports.io/v1alpha1", "Report", "reports");
    let log = audit::scan(management, "default", "openreports", "reports.openreports.io");
    let command = guide::example("Stored objects", "sh");
    let listed = stdout_of(kubectl.with_this_user("bash").args(["-o", "pipefail", "-c", &command]));
    assert!(listed.starts_with("MachineDeployment default/stored: limits-invalid"), "{listed}{log}");
}

fn the_readme_shows_what_kubectl_prints(management: &Management) {
    let readme = corpus::read_text("README.md");
    let sessions: Vec<_> = readme.split("```console\n$ kubectl ").skip(1).collect();
    assert_eq!(sessions.len(), 2);
    for session in sessions {
        let (arguments, shown) = session.split("\n```").next().unwrap().split_once('\n').unwrap();
        let run = management.cluster.admin.attempt(&arguments.replace('\'', ""), None);
        assert_eq!((run.stderr + &run.stdout).trim_end(), shown);
    }
}
