//! Random settings, and values at the edge of what is valid.

use std::sync::LazyLock;

use fastrand::Rng;
use node_autoscaling_policy::{Policy, settings_schema};
use serde_json::{Map, Value, json};

pub(super) static SCHEMA: LazyLock<Value> = LazyLock::new(settings_schema);

const RESOURCES: [&str; 11] = [
    "cpu",
    "memory",
    "ephemeral-storage",
    "pods",
    "nodes",
    "hugepages-2Mi",
    "nvidia.com/gpu",
    "nvidia.com/vgpu",
    "aws.amazon.com/neuron",
    "vpc.amazonaws.com/PrivateIPv4Address",
    "example.com/fpga",
];

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

/// A domain of this length.
fn domain(length: usize) -> String {
    format!("{}.io", "a".repeat(length - 3))
}

/// Each value is one that a user could sensibly write. Together they may be in conflict.
pub(super) fn settings(random: &mut Rng) -> Value {
    let mut settings = sensible(random, "settings", &SCHEMA);
    // The chart has `stage` for this.
    settings["enforce"] = true.into();
    settings
}

pub(super) fn valid_settings(random: &mut Rng) -> Value {
    std::iter::repeat_with(|| settings(random)).find(|it| Policy::new(it).is_ok()).unwrap()
}

/// It follows the schema, so that a new setting is tried too.
fn sensible(random: &mut Rng, name: &str, schema: &Value) -> Value {
    let has_type = |wanted: &str| schema["type"] == wanted || schema["type"][0] == wanted;
    if name == "require" && !has_type("array") {
        requirement(random)
    } else if name == "taints" && !has_type("array") {
        let value = pick(random, &[None, None, Some("a"), Some("true"), Some("")]);
        json!({ "key": pick(random, &["gpu", "a.io/b"]), "value": value, "effect": pick(random, &["NoSchedule", "NoExecute"]) })
    } else if let Some(keys) = schema["properties"].as_object() {
        let share = if name == "rules" { 0.03 } else { 0.7 };
        let mut section = Map::new();
        for (key, schema) in keys {
            if key == "match" || random.f32() < share {
                let may_be_null = name != "rules" && !["match", "apiGroup"].contains(&key.as_str());
                let is_null = may_be_null && schema["type"] != "boolean" && random.u8(..8) == 0;
                section.insert(key.clone(), if is_null { Value::Null } else { sensible(random, key, schema) });
            }
        }
        section.into()
    } else if let Some(choices) = schema["enum"].as_array() {
        pick(random, choices)
    } else if has_type("boolean") {
        random.bool().into()
    } else if has_type("array") {
        (0..random.usize(..4)).map(|_| sensible(random, name, &schema["items"])).collect()
    } else if matches!(name, "maxResources" | "total") {
        let amounts = json!([0, 256, 1_000_000_000_000_u64, 0.5, "8", "500m", "1.5Ti", "1e3", "+1k", ".5", null]);
        (0..random.usize(..4)).map(|_| (pick(random, &RESOURCES), pick(random, amounts.as_array().unwrap()))).collect()
    } else {
        pick(random, sensible_values(name).as_array().unwrap())
    }
}

/// Few keys and values, so that some requirements rule each other out.
pub(super) fn requirement(random: &mut Rng) -> Value {
    let (key, texts) =
        pick(random, &[("kubernetes.io/os", ["linux", "windows", "Linux"]), ("a.io/b", ["1", "02", "on"])]);
    let operator = pick(random, &["In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]);
    let values: Vec<_> = match operator {
        "In" | "NotIn" => (0..random.usize(1..4)).map(|_| pick(random, &texts)).collect(),
        "Gt" | "Lt" => vec![pick(random, &["0", "1", "2", "3", "010"])],
        _ => Vec::new(),
    };
    json!({ "key": key, "operator": operator, "values": values })
}

fn sensible_values(name: &str) -> Value {
    let longest_key = format!("{}/{}", domain(253), "N".repeat(63));
    match name {
        "apiGroup" => json!(["cluster.x-k8s.io", "capi.example.com"]),
        "karpenterVersion" => json!(["1.8", "1.10", "v1.8.3"]),
        "minNodes" => json!([0, 3, 10, 200]),
        "default" | "maxNodes" => json!([1, 3, 10, 100, i32::MAX]),
        "maxNodeAge" => json!(["720h", "1h30m", "0h1s"]),
        "maxDisruption" => json!([0, 3, "3", 1_000_000, "0%", "20%", "100%"]),
        "allowedDomains" => json!(["a.io", "ml.a.io", "b-c.example.com", "k8s.io", "no", "1e3", domain(253)]),
        "deniedDomains" => json!(["a.io", "ml.a.io", "k8s.io", "null", "007"]),
        "machineOnly" => json!(["a.io", "a.io/A_b.c", "Team", domain(253), longest_key]),
        "ignoreTaints" => json!(["gpu", "node.cilium.io/agent-not-ready", "0x1F", longest_key]),
        "additionalSyncMachineLabels" => json!([
            ".*",
            r"(?i)^team\.example\.com\/.+?$",
            r"^(?:[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\.){1,5}io/[\w.-]{1,63}\z",
            r"^(?P<team>[[:alpha:]_-]+)\.io/(tier|zone|)\b[^/\-][a-z0-9-_.]\d{2,}",
        ]),
        "reason" => {
            json!(["", "a: b # c", " Two\nlines\n\n", "{{ .Values }}", "Caf\u{e9} \u{1f680}", "a b ".repeat(60)])
        }
        "users" | "groups" | "controllers" | "extraControllers" | "namespaces" | "clusters" | "pools"
        | "userGroups" => {
            json!(["*", "team-*", "system:serviceaccount:a:b", "y", "off", "~", "1e3", "0o7", "1_0", "2001-01-01"])
        }
        _ => panic!("no values are listed for {name}"),
    }
}

/// Values just inside or outside of what the module takes, each with its setting as a JSON pointer.
pub(super) fn doubtful() -> Vec<(&'static str, Value)> {
    let (long_name, long_domain) = ("N".repeat(64), domain(254));
    let long_keys = json!([long_name, long_domain, format!("{long_domain}/a"), format!("a.io/{long_name}")]);
    let nested = |depth| format!("{}a{}", "(a|b".repeat(depth), ")*".repeat(depth));
    let repeated = |length| format!("({}){{0,1000}}", ".".repeat(length));
    let lists = [
        ("/apiGroup", json!([long_domain, "a.io\n", null])),
        ("/karpenterVersion", json!([1.8, "1.4294967296", "1.8.4294967296", "1.8\n", "\u{661}.8"])),
        ("/limits/minNodes", json!([-0.0, -1, i32::MAX])),
        ("/limits/maxNodes", json!([5.0, 1e3, 5.5, "5", 0, 2_147_483_648_u32, 1e21])),
        ("/limits/maxDisruption", json!([3.0, 0.2, 1e20, 1e21, u64::MAX, "99999999999999999999", "101%", "020%"])),
        ("/limits/maxResources/cpu", json!([1e30, 1e-9, -0.0, -1, "1e999", "1e9223372036854775808", "Gi", "1.", true])),
        ("/limits/maxResources/cpus", json!([8, null])),
        ("/limits/maxResources/requests.nvidia.com~1gpu", json!([8])),
        ("/limits/total/cpus", json!([8])),
        ("/limits/maxNodeAge", json!(["30d", "0h", "1.5h", "1h\n", "1234567890s", 720])),
        (
            "/nodes/require/0",
            json!([
                { "key": "a", "operator": "In" },
                { "key": "a", "operator": "In", "values": [1] },
                { "key": "a", "operator": "Exists", "values": ["a"] },
                { "key": "a", "operator": "Gt", "values": ["1", "2"] },
                { "key": "a", "operator": "Lt", "values": ["1234567890123456789"] },
                { "key": "a", "operator": "Gte", "values": ["1"] },
                { "key": long_name, "operator": "Exists" },
                null,
            ]),
        ),
        ("/nodes/taints/0", json!([{ "key": "a" }, { "key": "a", "value": true, "effect": "NoSchedule" }])),
        ("/nodeLabels/allowedDomains/0", json!([long_domain, "A.io", "a..io", null])),
        ("/nodeLabels/deniedDomains/0", json!([long_domain, "*.a.io"])),
        ("/nodeLabels/machineOnly/0", long_keys.clone()),
        ("/scaleFromZero/ignoreTaints/0", long_keys),
        ("/scaleFromZero/ignoreTaints/0", json!([domain(64)])),
        ("/nodeLabels/additionalSyncMachineLabels/0", json!([nested(10), nested(13), repeated(45), repeated(400)])),
        ("/exempt/users/0", json!(["<no value>", "a\u{7f}", "\u{ffff}", "\u{feff}a", "", 5])),
        ("/match", json!([{}, null, { "pools": [], "clusters": null }, { "pools": [""] }])),
        ("/reason", json!(["a\n\u{2028}b: c", "a\u{85}b", "\ta\r\n---\n", 5])),
        ("/rules/limits-zero", json!([null, false, "fix"])),
    ];
    let pairs =
        |(pointer, values): (_, Value)| values.as_array().unwrap().clone().into_iter().map(move |it| (pointer, it));
    lists.into_iter().flat_map(pairs).collect()
}

pub(super) fn of_any_type(random: &mut Rng) -> Value {
    let values = json!([null, true, false, 0, 7, -1, 2.0, 0.5, 1e25, "", "7", "true", "a", [], [null], ["a"], {}]);
    pick(random, values.as_array().unwrap())
}

/// The text with a character added, dropped or changed.
pub(super) fn slip(random: &mut Rng, text: &str) -> String {
    let mut characters: Vec<_> = text.chars().collect();
    let start = random.usize(..=characters.len());
    let end = characters.len().min(start + random.usize(..2));
    let new = random.choice("asSE09/./-_%+ \n\u{e9}".chars().collect::<Vec<_>>()).filter(|_| random.u8(..4) > 0);
    characters.splice(start..end, new);
    characters.into_iter().collect()
}

pub(super) fn resource_name(random: &mut Rng) -> String {
    let misspelled = ["gpu", "nvidia/gpu", "aws.amazon/neuron", "neuron/core", "max/pods", "vcpu", "c/u", "memor/y"];
    let long = [format!("{}/a", domain(253)), format!("a.io/{}", "N".repeat(63))];
    let name = match random.u8(..10) {
        0 => pick(random, &long),
        1..4 => pick(random, &misspelled).to_owned(),
        _ => pick(random, &RESOURCES).to_owned(),
    };
    let name = (0..random.usize(..3)).fold(name, |name, _| slip(random, &name));
    match random.u8(..8) {
        0 => format!("{}{name}", pick(random, &["requests.", "limits.", "count/"])),
        1 => format!("{name}s"),
        _ => name,
    }
}

/// Made of the pieces on which Go and the module's library differ, and of their neighbours.
pub(super) fn regex(random: &mut Rng) -> String {
    let pieces = |random: &mut Rng, choices: &str| -> String {
        let choices: Vec<_> = choices.split_whitespace().collect();
        (0..random.usize(1..4)).map(|_| pick(random, &choices)).collect()
    };
    let escapes = r"\d \W \. \- \] \\ \_ \< \b \z \n \0 \12 \x41 \x{41} \x{D800} \pL \p{Greek} \Qa.\E";
    let in_class = r"a a-z ! - - ^ [ ] & && ~ ~~ : { \w \- \< \pL \0 \x41-z !-\x{7a} \x00-\x7f [:alpha:] [:^word:]";
    let part = |random: &mut Rng| match random.u8(..10) {
        0..3 => format!("{}[{}]", pick(random, &["", "(?i)"]), pieces(random, in_class)),
        3 => pieces(random, escapes),
        4 => format!("a{}", pieces(random, "* ? {2} {0} {2,} {1,63} {,3} {01} { } (?i) (?) (?s-i) (?i-i)")),
        5 | 6 => {
            let opening = pick(random, &["(", "(?:", "(?i:", "(?ii:", "(?P<a>", "(?<a>", "(?P<1>"]);
            format!("{opening}{}){}", regex(random), pick(random, &["", "*", "+?", "{30}"]))
        }
        _ => pieces(random, "a / . - ^ $ | ] } > , : # \u{e9}"),
    };
    (0..random.usize(1..4)).map(|_| part(random)).collect()
}
