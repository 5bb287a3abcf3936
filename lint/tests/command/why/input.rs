//! What `--why` reads, and how it reports.

use std::fs::File;

use corpus::{MAX, read_text};
use serde_json::{Value, json};

use super::objects::*;
use super::{answer, items, list, mentions, pod_verdict};
use crate::{folder_with, json_of, lint, lint_in, never_says, report, says, stdout};

const SECRET: &str = "hunter2";

/// Enough to have a file read as a stream.
pub(super) fn padded(objects: &[Value]) -> Vec<Value> {
    [objects, &[stored("v1", "ConfigMap", "padding").with(json!({ "data": { "a": "a".repeat(2 << 20) } }))]].concat()
}

pub(super) fn as_yaml(objects: &[Value]) -> String {
    serde_saphyr::to_string(&json!({ "apiVersion": "v1", "items": objects, "kind": "List" })).unwrap()
}

/// Without the places.
fn verdicts(report: &Value) -> Value {
    match report {
        Value::Array(items) => items.iter().map(verdicts).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, _)| !["file", "line", "column", "passedOver"].contains(&&***key));
            kept.map(|(key, value)| (key.clone(), verdicts(value))).collect()
        }
        other => other.clone(),
    }
}

#[test]
fn a_streamed_dump_gives_the_same_answer_and_the_same_lines() {
    let dump = |name| read_text(format!("lint/tests/files/why/{name}.json")).parse::<Value>().unwrap();
    let objects = [items(&dump("workload")["items"]), items(&dump("management")["items"])].concat();
    let whole = report("--why all", &[("all", &list(&objects))]);
    let (json, yaml) = (list(&padded(&objects)), as_yaml(&padded(&objects)));
    let streamed = report("--why all", &[("all", &json)]);
    assert_eq!(streamed["pods"], whole["pods"]);
    assert_eq!(verdicts(&streamed), verdicts(&whole));
    assert_eq!(verdicts(&report("--why -", &[("-", &json)])), verdicts(&whole));

    let in_folder = report("--why dumps", &[("dumps/all.yaml", &yaml)]);
    assert_eq!(verdicts(&in_folder), verdicts(&whole));
    let typo = items(&in_folder["pods"]).iter().find(|pod| pod["name"] == "typo").unwrap();
    assert!(yaml.lines().nth(typo["reasons"][0]["line"].as_u64().unwrap() as usize - 1).unwrap().contains("tpyo"));
}

#[test]
fn no_report_quotes_a_pods_environment() {
    let with_secret = |cpu: Value| {
        let container = json!({ "env": [{ "name": "A", "value": SECRET }], "args": [SECRET], "resources": { "requests": { "cpu": cpu } } });
        [group("a", 0), pod("1").spec(json!({ "containers": [container] })).annotated("last-applied", SECRET)]
    };
    let one_line = |objects: &[Value]| json!({ "items": objects, "kind": "List" }).to_string();
    let broken = format!("kind: Pod\napiVersion: v1\nspec: {{env: [{{value: {SECRET}}}] x}}\n");
    for (text, status) in [
        (one_line(&with_secret(json!("9"))), 1),
        (one_line(&with_secret(json!("many"))), 2),
        (one_line(&padded(&with_secret(json!("many")))), 2),
        (broken, 2),
    ] {
        for format in ["text", "json"] {
            never_says(&lint(&format!("--why all --format {format}"), &[("all", &text)]).code(status), SECRET);
        }
    }
}

#[test]
fn a_field_of_the_wrong_type_is_an_error_at_its_line_and_null_is_none() {
    let manifest = |selector| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\nspec:\n  tolerations:\n  nodeSelector:\n    spot: {selector}\n"
        )
    };
    let run = lint("--why p.yaml --format json", &[("p.yaml", &manifest("true"))]).code(2);
    let report = json_of(&run);
    assert_eq!((&report["errors"][0]["line"], &report["pods"]), (&json!(8), &Value::Null));
    mentions(&report["errors"], "spec.nodeSelector.spot");
    lint("--why p.yaml", &[("p.yaml", &manifest("'true'"))]).code(0);
}

#[test]
fn several_clusters_need_a_choice() {
    let of_other = group("b", 0).spec(json!({ "clusterName": "other" })).annotated(MAX, "0");
    let all = list(&[group("a", 0), of_other.clone(), pod("1")]);
    let files = [("all", &*all)];
    says(&lint("--why all", &files).code(2), "pick one with --cluster: default/c, default/other");
    lint("--why all --cluster c", &files).code(0);
    lint("--why all --cluster default/other", &files).code(1);
    says(&lint("--why all --cluster third", &files).code(2), "no group of the Cluster third");
    assert_eq!(
        answer(&[group("a", 1), of_other, node("n", "a"), pod("9")])["pods"][0]["groups"].as_array().unwrap().len(),
        1
    );

    let manifest = group("a", 0).manifest().to_string();
    says(&lint("--why .", &[("dev/a.json", &manifest), ("prod/a.json", &manifest)]).code(2), "only one environment");
}

#[test]
fn only_narrows_the_answer_to_one_workload_or_node() {
    let in_namespace = |name| json!({ "metadata": { "namespace": name } });
    let api = |cpu, namespace| workload("Deployment", "api", &pod(cpu)).with(in_namespace(namespace));
    let all = list(&[group("a", 1), node("n", "a"), api("1", "shop"), api("9", "web"), pod("9")]);
    let asked = |arguments: &str, status| {
        let report =
            json_of(&lint(&format!("--why all --format json --only {arguments}"), &[("all", &all)]).code(status));
        json!([Vec::from_iter(items(&report["pods"]).iter().map(|it| &it["namespace"])), items(&report["nodes"]).len()])
    };
    assert_eq!(asked("deploy/api", 1), json!([["web", "shop"], 0]));
    assert_eq!(asked("deploy/api -n shop", 0), json!([["shop"], 0]));
    assert_eq!(asked("node/n", 0), json!([[], 1]));
    says(&lint("--why all --only sts/api", &[("all", &all)]).code(2), "StatefulSet api");
    lint("all --only deploy/api", &[("all", &all)]).code(2);
}

#[test]
fn a_folder_gives_workloads_nodes_and_groups() {
    let objects = [
        group("a", 1).annotated(MAX, "1").manifest(),
        node("n", "a"),
        workload("Deployment", "d", &pod("9")).manifest(),
    ];
    let texts = objects.map(|it| serde_saphyr::to_string(&it).unwrap());
    let report = report("--why .", &[("group.yaml", &texts[0]), ("node.yaml", &texts[1]), ("app.yaml", &texts[2])]);
    assert_eq!(pod_verdict(&report["pods"][0]), "blocked too-small at-max");
    let at_max = &report["pods"][0]["groups"][0]["reasons"][1];
    assert_eq!(at_max["file"], "./group.yaml");
    assert!(texts[0].lines().nth(at_max["line"].as_u64().unwrap() as usize - 1).unwrap().contains(MAX));
}

#[test]
fn nothing_to_ask_is_not_all_is_well() {
    says(&lint("--why all", &[("all", &list(&[group("a", 0)]))]).code(0), "Nothing was checked");
    lint("--why -", &[]).code(2);
}

#[test]
fn a_dump_past_the_limit_is_refused_unread() {
    let folder = folder_with(&[]);
    File::create(folder.path().join("huge.json")).and_then(|file| file.set_len((8 << 30) + 1)).unwrap();
    says(&lint_in(folder.path(), "--why huge.json", "").code(2), "larger than 8 GiB");
}

#[test]
fn too_many_pairs_of_workload_and_group_are_refused() {
    let groups = (0..500).map(|n| group(&format!("g{n}"), 0));
    let workloads = (0..501).map(|n| workload("Deployment", &format!("d{n}"), &pod("1")));
    let all = list(&Vec::from_iter(groups.chain(workloads)));
    says(&lint("--why all", &[("all", &all)]).code(2), "501 kinds of waiting pod against 500 groups are over 250000");
}

#[test]
fn a_missing_separator_and_another_clusters_nodes_are_noted() {
    let joined = [group("a", 0), pod("1")].map(|it| serde_saphyr::to_string(&it).unwrap()).concat();
    says(&lint("--why all", &[("all", &joined)]), "--- is probably missing");
    let all = list(&[group("a", 0), node("n", "a").annotated("cluster.x-k8s.io/cluster-name", "other")]);
    says(&lint("--why all --cluster c", &[("all", &all)]), "leaves out 1 Node");
}

#[test]
fn the_guide_shows_what_the_example_gives() {
    let run = lint_in(&corpus::project_path(""), "--why examples/why/waiting.yaml", "").code(1);
    let (answer, _notes) = stdout(&run).split_once("\nnote: ").unwrap();
    let readme = read_text("README.md");
    let shown = readme.split("--why examples/why/waiting.yaml\n").nth(1).unwrap().split('…').next().unwrap();
    assert!(answer.contains(shown), "the README should show the start of:\n{answer}");
    assert!(read_text("docs/why.md").contains(answer), "docs/why.md should show:\n{answer}");
}
