//! Random values of `nodes.require` and `nodes.taints`, and what they say of a real Node.
//!
//! A Node is matched here as node affinity is defined, with none of the policy's own code.

use fastrand::Rng;
use node_autoscaling_policy::Policy;
use serde_json::{Value, json};

use super::objects::items;

/// A label's key, and the values that are tried for it.
pub type Label = (&'static str, &'static [&'static str]);

pub const TAINT_KEYS: [&str; 2] = ["example.com/gpu", "dedicated"];
const TAINT_VALUES: [&str; 2] = ["ml", "web"];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn requirement(rng: &mut Rng, (key, values): Label) -> Value {
    let is_numeric = values[0].parse::<u32>().is_ok();
    let operators = ["In", "In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
    let operator = pick(rng, if is_numeric { &operators } else { &operators[..7] });
    let count = match operator {
        "In" => rng.usize(1..=2),
        "Exists" | "DoesNotExist" => 0,
        _ => 1,
    };
    json!({ "key": key, "operator": operator, "values": (0..count).map(|_| pick(rng, values)).collect::<Value>() })
}

pub fn taint(rng: &mut Rng, key: &str) -> Value {
    json!({ "key": key, "value": pick(rng, &TAINT_VALUES), "effect": pick(rng, &["NoSchedule", "NoSchedule", "NoExecute"]) })
}

/// The section `nodes` of settings that the policy accepts.
pub fn nodes(rng: &mut Rng, labels: &[Label]) -> Value {
    let one = || {
        let mut require = Vec::new();
        for _ in 0..rng.usize(1..=2) {
            let label = pick(rng, labels);
            require.push(requirement(rng, label));
        }
        let mut taints = Vec::new();
        for key in TAINT_KEYS {
            if rng.u8(..4) == 0 {
                let mut wanted = taint(rng, key);
                if rng.bool() {
                    wanted["value"] = Value::Null;
                }
                taints.push(wanted);
            }
        }
        json!({ "require": require, "taints": taints })
    };
    std::iter::repeat_with(one).find(|nodes| Policy::new(&json!({ "nodes": nodes })).is_ok()).unwrap()
}

/// The requirements and taints that a Node does not meet.
pub fn unmet<'n>(nodes: &'n Value, node: &Value) -> Vec<&'n Value> {
    let has = |wanted: &Value| {
        items(&node["spec"]["taints"]).iter().any(|taint| {
            let has_value = wanted["value"].is_null() || wanted["value"] == taint["value"];
            taint["key"] == wanted["key"] && taint["effect"] == wanted["effect"] && has_value
        })
    };
    let requirements = items(&nodes["require"]).iter().filter(|it| !matches(it, &node["metadata"]["labels"]));
    requirements.chain(items(&nodes["taints"]).iter().filter(|it| !has(it))).collect()
}

fn matches(requirement: &Value, labels: &Value) -> bool {
    let (label, values) = (&labels[requirement["key"].as_str().unwrap()], items(&requirement["values"]));
    let number = |value: &Value| value.as_str()?.parse::<i64>().ok();
    match requirement["operator"].as_str().unwrap() {
        "In" => values.contains(label),
        "NotIn" => !values.contains(label),
        "Exists" => !label.is_null(),
        "DoesNotExist" => label.is_null(),
        "Gt" => number(label).is_some_and(|it| Some(it) > number(&values[0])),
        _ => number(label).is_some_and(|it| Some(it) < number(&values[0])),
    }
}
