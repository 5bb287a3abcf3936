//! Clusters that answer badly, or not at all.

use serde_json::json;

use crate::server::{Reply, Request, Server, token_for};
use crate::{ALL_VERDICTS, ask, kubeconfig, objects, run, says, verdicts};

/// Gives the reply once, for the second page of Pods.
fn on_second_page(reply: Reply) -> Server {
    let mut reply = Some(reply);
    let is_later_page = |request: &Request| request.lists("pods") && request.parameter("continue").is_some();
    Server::with(&objects::all()).failing(move |request| reply.take_if(|_| is_later_page(request)))
}

#[test]
fn a_list_goes_on_after_an_expired_token_or_a_request_to_slow_down() {
    let offers = [(410, token_for(2), 4), (410, json!({}), 5), (429, json!({}), 4)];
    for (code, metadata, requests) in offers {
        let server = on_second_page(Reply::failure(code, "again", metadata));
        assert_eq!(verdicts(&ask(&server, "-o json").code(1)), ALL_VERDICTS);
        assert_eq!(server.requests().iter().filter(|request| request.lists("pods")).count(), requests);
    }
}

#[test]
fn a_list_that_starts_again_gives_no_group_twice() {
    let more = ["b", "c"].map(|name| objects::group(name, "KubeadmConfigTemplate"));
    let mut expiry = Some(Reply::failure(410, "expired", json!({})));
    let server = Server::with(&[&objects::all()[..], &more].concat()).failing(move |request| {
        expiry.take_if(|_| request.lists("machinedeployments") && request.parameter("continue").is_some())
    });
    assert_eq!(crate::json_of(&ask(&server, "-o json"))["pods"][0]["groups"].as_array().unwrap().len(), 3);
}

#[test]
fn a_list_that_breaks_off_is_named() {
    let text = |body: &str| Reply::Text { code: 200, body: body.to_owned() };
    let repeated = json!({ "metadata": token_for(2), "items": [] });
    for (reply, cause) in [
        (Reply::failure(500, "etcd is down", json!({})), "500 Internal Server Error: etcd is down"),
        (text(r#"{"metadata": {}, "items": [{"#), "not what a Kubernetes API server sends"),
        (text(&repeated.to_string()), "not what a Kubernetes API server sends"),
    ] {
        says(&ask(&on_second_page(reply), ""), cause);
    }
    let expiring = Server::with(&objects::all())
        .failing(|request| request.parameter("continue").map(|_| Reply::failure(410, "expired", json!({}))));
    says(&ask(&expiring, ""), "410 Gone: expired");
}

#[test]
fn what_rests_on_a_forbidden_kind_is_unknown() {
    for (plural, kind, subject, verdict) in [
        ("machinedeployments", "MachineDeployment", "pod/large -n web", "large unknown"),
        ("nodes", "Node", "pod/a", "a unknown"),
    ] {
        let server = Server::with(&objects::all()).failing(move |request| request.lists(plural).then(Reply::forbidden));
        let answer = ask(&server, &format!("-o json {subject}")).code(0);
        assert_eq!(verdicts(&answer), verdict);
        says(&answer, kind);
        says(&answer, "it is forbidden (context workload)");
    }
}

#[test]
fn an_object_that_cannot_be_read_is_named_and_the_rest_is_answered() {
    let mut odd = objects::pod("shop/odd", "1");
    odd["spec"]["tolerations"] = "all".into();
    let answer = ask(&Server::with(&[objects::all(), vec![odd]].concat()), "");
    says(&answer, "Pod/shop/odd: ");
    says(&answer, "Pod web/large: ");
}

#[test]
fn a_management_cluster_that_is_down_is_named() {
    let workload = Server::with(&objects::of_workload());
    let down = Server::with(&[]).failing(|_| Some(Reply::failure(503, "no server", json!({}))));
    let arguments = "-o json --management-context management pod/large -n web";
    let answer = run(&kubeconfig(&workload, &down), arguments, "").code(0);
    assert_eq!(verdicts(&answer), "large unknown");
    says(&answer, "503 Service Unavailable: no server (context management)");
}

#[test]
fn a_cluster_that_gives_nothing_is_an_error() {
    let silent = Server::with(&[]).failing(|_| Some(Reply::Silence));
    says(&ask(&silent, "--request-timeout 100ms").code(2), "did not answer within 100ms");

    let closed = Server::with(&objects::all()).failing(|request| request.resource().map(|_| Reply::forbidden()));
    says(&ask(&closed, "").code(2), "every list failed: it is forbidden");

    let website = Server::with(&[]).failing(|_| Some(Reply::Text { code: 200, body: "<html>".to_owned() }));
    says(&ask(&website, "-o json").code(2), "\"file\": \"context workload\"");
}

#[test]
fn a_context_that_is_not_there_is_an_error() {
    let server = Server::with(&[]);
    for flag in ["--context", "--management-context"] {
        says(&ask(&server, &format!("{flag} prod")).code(2), "no context \"prod\", only: workload, management");
    }
    says(&run(&"{}", "", "").code(2), "it has no context");
    assert!(server.requests().is_empty());
}
