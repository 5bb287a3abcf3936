//! Kinds that make pods, and that `--why` does not understand.

use serde_json::{Value, json};

use super::input::padded;
use super::objects::*;
use super::{items, list};
use crate::{lint, report, says};

fn custom(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    stored(api_version, kind, name).spec(spec).manifest()
}

fn notes(report: &Value) -> Vec<&str> {
    let messages = items(&report["notes"]).iter().map(|note| note["message"].as_str().unwrap());
    messages.filter_map(|it| it.strip_prefix("the kind ")?.split(" would run").next()).collect()
}

#[test]
fn each_is_named_however_it_is_given() {
    let template = json!({ "template": { "spec": { "containers": [container("64")] } } });
    let objects = [
        workload("Deployment", "d", &pod("1")).manifest(),
        custom("example.com/v1", "Trainer", "t", json!({ "workers": [template] })),
        custom("example.com/v1", "Trainer", "u", template),
        custom("monitoring.coreos.com/v1", "Prometheus", "p", json!({ "replicas": 2 })),
        custom("postgresql.cnpg.io/v1", "Cluster", "db", json!({ "instances": 3 })),
        custom("monitoring.coreos.com/v1", "ServiceMonitor", "m", json!({})),
        custom("example.com/v1", "Bucket", "b", json!({ "containers": ["logs"] })),
        custom("kyverno.io/v1", "ClusterPolicy", "c", json!({ "pattern": { "containers": [{ "name": "*" }] } })),
    ];
    let unknown = "is not understood, so it is unknown whether the pods of";
    let expected = [
        format!("Cluster.postgresql.cnpg.io {unknown} default/db"),
        format!("Prometheus.monitoring.coreos.com {unknown} default/p"),
        format!("Trainer.example.com {unknown} default/t, default/u"),
    ];
    for text in [list(&objects), list(&padded(&objects))] {
        for (argument, name) in [("a.json", "a.json"), ("apps", "apps/a.json"), ("-", "-")] {
            assert_eq!(notes(&report(&format!("--why {argument}"), &[(name, &text)])), expected, "{argument}");
        }
    }
    says(&lint("--why a.json", &[("a.json", &list(&objects))]).code(0), &expected[1]);
}
