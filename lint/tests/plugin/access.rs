//! What it reads, what the roles allow, and what it never prints.

use std::collections::BTreeSet;

use corpus::read_text;
use model::objects::providers::{self, PROVIDERS, Role};
use serde_json::{Value, json};

use crate::server::{Reply, Request, Server, plural};
use crate::{TOKEN, ask, kubeconfig, objects, run, says, words};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Permission {
    group: String,
    resource: String,
    name: Option<String>,
}

fn allowed_by(file: &str) -> BTreeSet<Permission> {
    let role: Value = serde_saphyr::from_str(&read_text(format!("kubectl-why/{file}"))).unwrap();
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let mut allowed = BTreeSet::new();
    for rule in role["rules"].as_array().unwrap() {
        assert_eq!(rule["verbs"], json!(["list"]));
        for resource in rule["resources"].as_array().unwrap() {
            let (group, name) = (text(&rule["apiGroups"][0]).unwrap(), text(&rule["resourceNames"][0]));
            allowed.insert(Permission { group, resource: text(resource).unwrap(), name });
        }
    }
    allowed
}

fn used_on(server: &Server) -> BTreeSet<Permission> {
    let mut used = BTreeSet::new();
    for request in server.requests() {
        assert_eq!(request.method, "GET");
        let name =
            request.parameter("fieldSelector").and_then(|it| Some(it.strip_prefix("metadata.name=")?.to_owned()));
        used.extend(request.resource().map(|(group, resource)| Permission {
            group: group.into(),
            resource: resource.into(),
            name,
        }));
    }
    used
}

#[test]
fn the_roles_allow_what_is_read_and_no_more() {
    let [alone, workload, management] = [(); 3].map(|()| Server::with_every_kind(&objects::all()));
    ask(&alone, "").code(1);
    run(&kubeconfig(&workload, &management), "--management-context management", "").code(1);
    assert!(used_on(&workload).is_subset(&allowed_by("role.yaml")));

    for (server, file) in [(alone, "role.yaml"), (management, "management-role.yaml")] {
        let (used, allowed) = (used_on(&server), allowed_by(file));
        assert_eq!(used.difference(&allowed).next(), None, "kubectl-why/{file} lacks this");
        let mut unused = allowed.difference(&used).filter(|it| !it.group.ends_with(".cluster.x-k8s.io"));
        assert_eq!(unused.next(), None, "kubectl-why/{file} need not have this");
        assert!(
            allowed.iter().all(|it| it.resource != "secrets" && (it.resource != "configmaps" || it.name.is_some()))
        );
    }
}

#[test]
fn the_roles_have_the_templates_of_every_known_provider() {
    let is_template = |kind: &&providers::ProvidedKind| kind.role == Role::Bootstrap && kind.has_template;
    let templates = providers::kinds().filter(is_template).map(|kind| format!("{}Template", kind.name));
    let pools = PROVIDERS.iter().flat_map(|provider| provider.pools).map(|pool| pool.name);
    let machines =
        PROVIDERS.iter().flat_map(|provider| provider.capacity_publishers).filter_map(|it| it.split('.').next());
    for kind in templates.chain(pools.chain(machines).map(str::to_owned)) {
        for file in ["role.yaml", "management-role.yaml"] {
            assert!(allowed_by(file).iter().any(|it| it.resource == plural(&kind)), "kubectl-why/{file} lacks {kind}");
        }
    }
}

#[test]
fn no_reference_leads_it_to_a_secret_or_to_a_machines_bootstrap_config() {
    let mut group = objects::group("workers", "KubeadmConfig");
    group["spec"]["template"]["spec"]["infrastructureRef"] = json!({ "apiGroup": "", "kind": "Secret", "name": "t" });
    let server = Server::with_every_kind(&[objects::of_workload(), vec![group]].concat());
    ask(&server, "").code(1);
    assert!(!server.requests().iter().any(|request| request.lists("secrets") || request.lists("kubeadmconfigs")));
}

#[test]
fn it_leaves_the_kubelets_events_on_the_server_and_asks_loopback_for_no_compression() {
    let server = Server::with(&objects::all());
    ask(&server, "").code(1);
    let events = server.requests().into_iter().find(|request| request.lists("events")).unwrap();
    assert!(events.parameter("fieldSelector").unwrap().contains("source!=kubelet"));
    assert!(events.headers.contains(&format!("Bearer {TOKEN}")) && !events.headers.contains("gzip"));
}

/// Each run also checks that the token is not printed.
#[test]
fn no_error_holds_a_credential() {
    let echo =
        |code| Server::with(&[]).failing(move |request| Some(Reply::Text { code, body: request.headers.clone() }));
    says(&ask(&echo(401), "").code(2), "rejected the credentials");
    let server = echo(502);
    says(&ask(&server, "").code(2), "502 Bad Gateway");

    let changed = |pointer: &str, value: Value| {
        let mut config = kubeconfig(&server, &server);
        *config.pointer_mut(pointer).unwrap() = value;
        run(&config, "", "").code(2)
    };
    let with_password = |scheme: &str| server.url.replace("http://", &format!("{scheme}://me:{TOKEN}@"));
    changed("/clusters/0/cluster/server", with_password("http").into());
    says(
        &changed("/clusters/0/cluster", json!({ "server": server.url, "proxy-url": with_password("ftp") })),
        "its proxy",
    );
    for (ending, cause) in [("exit 3", "login plugin failed, with exit status: 3"), ("exit 0", "cannot be used")] {
        let script = format!("echo 'status: [{TOKEN}'; echo {TOKEN} >&2; {ending}");
        let plugin =
            json!({ "apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": ["-c", script] });
        says(&changed("/users/0/user", json!({ "exec": plugin })), cause);
    }
    let broken = format!("users:\n- name: u\n  user: {{token: {TOKEN}]\n");
    says(&run(&broken, "", "").code(2), "not a valid kubeconfig, at line 3");
}

#[test]
fn a_renamed_status_is_asked_for_by_its_name() {
    let command = ["/cluster-autoscaler", "--cloud-provider=clusterapi", "--status-config-map-name=ca-status"];
    let spec = json!({ "containers": [{ "image": "cluster-autoscaler:v1.36.1", "command": command }] });
    let status = json!({ "data": { "status": "autoscalerStatus: Running" } });
    let cluster = [objects::all(), vec![objects::deployment("kube-system/autoscaler", &spec)]].concat();
    let is_for_it =
        |request: &Request| request.parameter("fieldSelector").is_some_and(|it| it == "metadata.name=ca-status");

    let status = objects::stored("v1", "ConfigMap", "kube-system/ca-status", status);
    let allowing = Server::with_every_kind(&[&cluster[..], &[status]].concat());
    assert!(!words(&ask(&allowing, "").code(1)).contains("not seen"));
    assert!(allowing.requests().iter().any(is_for_it));

    let refusing = Server::with_every_kind(&cluster).failing(move |request| is_for_it(request).then(Reply::forbidden));
    says(&ask(&refusing, "").code(1), "status was not seen");
}
