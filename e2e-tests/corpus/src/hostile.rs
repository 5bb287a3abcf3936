//! Payloads that are broken, huge or odd. They are too large or too malformed for a case file.

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use crate::{Answer, MAX, MIN, request};

const CAPACITY: &str = "capacity.cluster-autoscaler.kubernetes.io";
/// No answer may quote a payload that it could not read.
const SECRET: &str = "s3cret";

pub struct Hostile {
    pub name: &'static str,
    pub payload: Vec<u8>,
    /// The answer to every lookup.
    pub looked_up: Option<Value>,
    accepted: bool,
    /// A piece of the response's JSON text.
    says: String,
}

impl Hostile {
    pub fn check(&self, response: &[u8]) -> Result<()> {
        let answer = Answer::parse_shallow(response)?;
        answer.check_form()?;

        let text = str::from_utf8(response)?;
        let is_right = answer.accepted == self.accepted && text.contains(&self.says) && !text.contains(SECRET);
        ensure!(is_right, "{}: expected {:.200}, got {answer:?}", self.name, self.says);
        Ok(())
    }
}

fn accepted(name: &'static str, payload: impl Into<Vec<u8>>, says: &str) -> Hostile {
    Hostile { name, payload: payload.into(), looked_up: None, accepted: true, says: says.to_owned() }
}

fn denied(name: &'static str, payload: impl Into<Vec<u8>>, says: &str) -> Hostile {
    Hostile { accepted: false, ..accepted(name, payload, says) }
}

pub fn hostile_payloads() -> Vec<Hostile> {
    [unreadable(), deep_and_numeric(), large(), inherited(), providers(), node_pools()].into_iter().flatten().collect()
}

fn unreadable() -> Vec<Hostile> {
    let with = |patch: Value| {
        let mut request = request(&group(json!({ "metadata": { "name": SECRET } })), None);
        json_patch::merge(&mut request, &patch);
        json!({ "request": request }).to_string()
    };
    let whole = with(json!({}));
    vec![
        denied("empty", "", "cannot read the admission request: it is not a JSON object"),
        denied("a string", format!("\"{SECRET}\""), "it is not a JSON object"),
        denied("truncated", &whole[..whole.len() - 9], "EOF while parsing"),
        denied("not UTF-8", b"{\"request\":\"\xff\"}".as_slice(), "invalid utf-8"),
        denied("no request", "{}", "missing field `request`"),
        denied("a string for the request", json!({ "request": SECRET }).to_string(), ": request must be a map"),
        denied("no operation", with(json!({ "operation": null })), "request.operation is missing"),
        denied("no kind", with(json!({ "kind": null })), "request.kind.kind is missing"),
        denied("no object", with(json!({ "object": null })), "request.object is missing"),
        denied("a string for the object", with(json!({ "object": SECRET })), "request.object must be a map"),
        denied("no old object", with(json!({ "operation": "UPDATE" })), "request.oldObject is missing"),
        denied(
            "bad settings",
            whole.replacen('{', r#"{"settings":{"lookup":1},"#, 1),
            "settings.lookup: no such setting",
        ),
        accepted("null options and no settings", whole.replacen(r#""object""#, r#""options":null,"object""#, 1), ""),
    ]
}

fn deep_and_numeric() -> Vec<Hostile> {
    let with = |patch: Value, text: &str| create(&group(patch)).replace("\"@\"", text);
    let unknown = |text: &str| with(json!({ "spec": { "replicas": null, "unknown": "@" } }), text);
    let replicas = |text: &str| with(json!({ "spec": { "replicas": "@" } }), text);
    let lists = "[".repeat(10_000) + &"]".repeat(10_000);
    let maps = r#"{"spec":"#.repeat(10_000) + "1" + &"}".repeat(10_000);
    let numbers = "[18446744073709551616,-9223372036854775809,1.0,0.10000000000000000001,1e999,-0.0,5e-324]";
    vec![
        accepted("deep lists survive a fix", unknown(&lists), &lists),
        accepted("deep maps of known names", with(json!({ "spec": { "template": "@" } }), &maps), ""),
        denied("deep lists in a field that is read", replicas(&lists), "but is a list"),
        denied("deep settings", replicas("1").replacen('{', &format!(r#"{{"settings":{maps},"#), 1), "recursion limit"),
        accepted("edge numbers survive a fix", unknown(numbers), numbers),
        denied("the largest integer", replicas("18446744073709551615"), "the number 18446744073709551615"),
        denied("the smallest integer", replicas("-9223372036854775808"), "the number -9223372036854775808"),
        denied("the largest float", replicas("1.7e308"), "must be a 32-bit integer"),
        denied("past the largest float", replicas("1e999"), "number out of range"),
        accepted("the smallest count", replicas("-2147483648"), ""),
        accepted(
            "escapes in a name",
            create(&group(json!({}))).replace("replicas", r"replic\u0061s"),
            r#"{"accepted":true}"#,
        ),
    ]
}

fn large() -> Vec<Hostile> {
    let labelled = |domain: &str| {
        let labels: Map<_, _> = (0..50_000).map(|n| (format!("{domain}/{n}"), "".into())).collect();
        group(json!({ "spec": { "template": { "metadata": { "labels": labels } } } }))
    };
    let annotated = |key: &str, value: &str| group(json!({ "metadata": { "annotations": { key: value } } }));
    let kubelet = |labels: String| {
        let args = json!({ "nodeRegistration": { "kubeletExtraArgs": { "node-labels": labels } } });
        json!({ "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1", "kind": "KubeadmConfig", "spec": { "joinConfiguration": args } })
    };
    let cluster = |entries: Vec<Value>| {
        let spec = json!({ "topology": { "workers": { "machinePools": entries } } });
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "spec": spec })
    };
    let mut from_zero = labelled("node.cluster.x-k8s.io");
    from_zero["metadata"]["annotations"] = json!({ MAX: "1", MIN: "0" });
    let odd_text = "\0\u{1b}[31m\r\n\u{85}\u{202e}\u{1f600}\"".repeat(50);
    let odd_entry =
        json!({ "name": odd_text.repeat(100), "metadata": { "labels": { format!("k8s.io/{odd_text}"): "" } } });
    let megabyte = |piece: &str| piece.repeat((1 << 20) / piece.len());
    vec![
        accepted("50,000 sound labels", create(&labelled("example.com")), ""),
        denied("50,000 faulty labels", create(&labelled("k8s.io")), "50000 problems: (1) "),
        denied("the count of the rest", create(&labelled("k8s.io")), "And 49986 more.\""),
        accepted("50,000 old faults", update(&labelled("k8s.io")), "And 49986 more warnings."),
        accepted("too many labels to predict", create(&from_zero), "would be over 16 KiB and is not generated"),
        denied("a 1 MB limit", create(&annotated(MAX, &megabyte("9"))), "9...\\\" is too large"),
        accepted("a 1 MB key", create(&annotated(&megabyte("cluster."), "")), ""),
        accepted(
            "1 MB of old bad items",
            update(&annotated(&format!("{CAPACITY}/labels"), &megabyte("a,"))),
            "more warnings",
        ),
        denied("1 MB of open placeholders", create(&kubelet(megabyte("{{${"))), "malformed label key"),
        denied("1 MB of words", create(&kubelet(megabyte("a "))), "whitespace cuts"),
        denied("odd text in a value", create(&annotated(MAX, &odd_text)), r"\\u{0}\\u{1b}[31m\\r\\n\\u{85}\\u{202e}"),
        accepted("odd text in a path", update(&cluster(vec![odd_entry])), "label-not-synced: ..."),
        accepted("as many list items as allowed", create(&cluster(vec![json!({}); 50_000])), ""),
        denied("one more", create(&cluster(vec![json!({}); 50_001])), "its lists hold more than 50000 items"),
        denied("many wrong types", create(&cluster(vec![json!(0); 50_000])), "1000 problems"),
        accepted("4 MiB", padded(4 << 20), ""),
        denied("one byte more", padded((4 << 20) + 1), "it is larger than 4 MiB"),
    ]
}

fn inherited() -> Vec<Hostile> {
    let with_class = |name, keys: usize, domain: &str, says| {
        let entries: Value = (0..2_000).map(|n| json!({ "name": format!("n{n}"), "class": "a" })).collect();
        let topology = json!({ "classRef": { "name": "a" }, "workers": { "machinePools": entries } });
        let cluster =
            json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "spec": { "topology": topology } });
        let payload = json!({ "request": request(&cluster, Some(&cluster)), "settings": { "lookups": true } });
        let keys: Map<_, _> = (0..keys).map(|n| (format!("{domain}{n}"), "".into())).collect();
        let entry =
            json!({ "class": "a", "metadata": { if domain.is_empty() { "annotations" } else { "labels" }: keys } });
        let class = json!({ "kind": "ClusterClass", "spec": { "workers": { "machinePools": [entry] } } });
        Hostile { looked_up: Some(class), ..accepted(name, payload.to_string(), says) }
    };
    vec![
        with_class("as many inherited keys as allowed", 50, "", r#"{"accepted":true}"#),
        with_class("as many inherited old faults", 50, "k8s.io/", "And 99986 more warnings."),
        with_class("one inherited key more", 51, "", "would inherit over 100,000 keys"),
    ]
}

fn providers() -> Vec<Hostile> {
    let config = |kind: &str, spec: Value| {
        update(&json!({ "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta2", "kind": kind, "spec": spec }))
    };
    let talos = |patches: Vec<String>| config("TalosConfig", json!({ "strategicPatches": patches }));
    let level = |n: usize| format!("l{}: &l{} [{}]\n", n + 1, n + 1, format!("*l{n},").repeat(9));
    let laughs = format!("l0: &l0 ha\n{}", (0..12).map(level).collect::<String>());
    let bad_labels: String = (0..9_000).map(|n| format!("  a{n}: b c\n")).collect();
    let long_key = json!({ "op": "add", "path": "/machine/nodeLabels", "value": { "a".repeat(50_000): vec!["a"; 4_000], "b c": "" } });
    let budgets: Value =
        (0..50).map(|n| json!({ "schedule": format!("{n} 0 1-31 * *"), "duration": "23h11m" })).collect();
    let pool = json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "spec": { "disruption": { "budgets": budgets } } });
    vec![
        accepted("YAML that expands", talos(vec![laughs; 1_000]), "is too large or too deep to read"),
        accepted("YAML that nests", talos(vec!["[".repeat(100_000), "- ".repeat(100_000)]), "config-unreadable"),
        accepted("1 MB of YAML nodes", talos(vec![format!("[{}]", "a,".repeat(500_000))]), "is too large"),
        accepted(
            "1 MB of YAML text",
            talos(vec![format!("a: |\n{}", " a line of text\n".repeat(50_000))]),
            r#"{"accepted":true}"#,
        ),
        accepted(
            "many old faults in YAML",
            talos(vec![format!("machine:\n nodeLabels:\n{bad_labels}")]),
            "And 8986 more",
        ),
        accepted(
            "1 MB of shell words",
            config("K0sWorkerConfig", json!({ "args": ["a ".repeat(500_000)] })),
            r#"{"accepted":true}"#,
        ),
        accepted(
            "1 MB of repeated flags",
            config("K0sWorkerConfig", json!({ "args": ["--labels=a ".repeat(90_000)] })),
            r#"{"accepted":true}"#,
        ),
        denied(
            "a huge key with a long list",
            create(
                &json!({ "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1", "kind": "TalosConfig", "spec": { "configPatches": [long_key] } }),
            ),
            "malformed label key",
        ),
        accepted(
            "many files",
            config("KubeadmConfig", json!({ "files": vec![json!({ "path": "a", "content": "b" }); 20_000] })),
            r#"{"accepted":true}"#,
        ),
        denied(
            "too many fields",
            config(
                "KubeadmConfig",
                json!({ "files": vec![json!({ "a": { "a": { "a": { "a": { "a": { "a": 0 } } } } } }); 20_000] }),
            ),
            "more than 200000 fields",
        ),
        accepted("as many budgets as allowed", create(&pool), r#"{"accepted":true}"#),
    ]
}

fn group(patch: Value) -> Value {
    let mut group =
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "spec": { "replicas": 1 } });
    json_patch::merge(&mut group, &patch);
    group
}

fn create(object: &Value) -> String {
    json!({ "request": request(object, None) }).to_string()
}

fn update(object: &Value) -> String {
    json!({ "request": request(object, Some(object)) }).to_string()
}

fn padded(length: usize) -> Vec<u8> {
    let mut payload = create(&group(json!({}))).into_bytes();
    payload.resize(length, b' ');
    payload
}

fn node_pools() -> Vec<Hostile> {
    let pool = |spec: Value| json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "spec": spec });
    let requiring = |requirements: Value| pool(json!({ "template": { "spec": { "requirements": requirements } } }));
    let not_in = |n: usize| json!({ "key": "a", "operator": "NotIn", "values": [n.to_string()] });
    let long_list =
        json!({ "key": "a", "operator": "In", "values": (0..15_000).map(|n| n.to_string()).collect::<Value>() });
    let limits: Map<_, _> = (0..20_000).map(|n| (format!("example.com/{n}"), "-1".into())).collect();
    let budget = |n: usize| json!({ "nodes": format!("{}%", n + 1), "schedule": format!("{n} 0 1-31 * *"), "duration": "23h11m" });
    let budgeted = pool(json!({ "disruption": { "budgets": (0..50).map(budget).collect::<Value>() } }));
    let settings = json!({ "limits": { "maxDisruption": "1%" }, "rules": { "karpenter-budget-gap": "ignore" } });
    let under_a_ceiling = json!({ "request": request(&budgeted, Some(&budgeted)), "settings": settings });
    vec![
        accepted(
            "15,000 requirements that empty one list",
            create(&requiring([long_list].into_iter().chain((0..15_000).map(not_in)).collect())),
            "lack the label",
        ),
        accepted("20,000 old negative limits", update(&pool(json!({ "limits": limits }))), "more warnings"),
        accepted("50 budgets of as many sizes", under_a_ceiling.to_string(), "the strictest budget is 50%"),
    ]
}
