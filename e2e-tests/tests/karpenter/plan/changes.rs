//! What is done to a NodePool: the table of what Karpenter was first seen to do, and random changes on top of it.

use fastrand::Rng;
use serde_json::{Value, json};

pub(super) const ZONE: &str = "topology.kubernetes.io/zone";
pub(super) const ZONES: [&str; 3] = ["test-zone-a", "test-zone-b", "test-zone-c"];
pub(super) const START_UP_TAINT: &str = "example.com/starting";
const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const ARCH: &str = "kubernetes.io/arch";
const TEAM: &str = "example.com/team";

/// Changes a NodePool, given a number that nothing has yet. Null deletes it.
type Edit = fn(&mut Value, u32);

/// Replaces the requirements on a key. With no operator, it drops them.
pub(super) fn require(pool: &mut Value, key: &str, operator: &str, values: &[&str]) {
    let requirements = template(pool)["requirements"].as_array_mut().unwrap();
    requirements.retain(|it| it["key"] != key);
    requirements.extend((!operator.is_empty()).then(|| json!({ "key": key, "operator": operator, "values": values })));
}

fn template(pool: &mut Value) -> &mut Value {
    &mut pool["spec"]["template"]["spec"]
}

fn close_budget(pool: &mut Value) {
    pool["spec"]["disruption"]["budgets"] = json!([{ "nodes": "0" }]);
}

/// Changes that any static pool can take, again and again.
pub(super) const REPEATABLE: [(&str, Edit); 18] = [
    ("a template label", |it, number| {
        it["spec"]["template"]["metadata"]["labels"]["example.com/number"] = number.to_string().into()
    }),
    ("a template annotation", |it, number| {
        it["spec"]["template"]["metadata"]["annotations"]["number"] = number.to_string().into()
    }),
    ("a taint removed", |it, _| _ = template(it)["taints"].as_array_mut().unwrap().pop()),
    ("taints reordered", |it, _| template(it)["taints"].as_array_mut().unwrap().reverse()),
    ("a start-up taint", |it, _| {
        template(it)["startupTaints"] = json!([{ "key": START_UP_TAINT, "effect": "NoSchedule" }])
    }),
    ("an empty list of them", |it, _| template(it)["startupTaints"] = json!([])),
    ("an expiry", |it, number| template(it)["expireAfter"] = format!("{}h", 1000 + number).into()),
    ("the default expiry", |it, _| template(it)["expireAfter"] = "720h".into()),
    ("the default expiry in minutes", |it, _| template(it)["expireAfter"] = "43200m".into()),
    ("a grace period", |it, number| template(it)["terminationGracePeriod"] = format!("{}m", number + 1).into()),
    ("another NodeClass", |it, _| template(it)["nodeClassRef"]["name"] = "other".into()),
    ("another architecture", |it, _| {
        require(it, ARCH, "In", &["arm64"]);
        // For a static pool kwok takes any instance type that is listed, and the new Node would drift again.
        require(it, INSTANCE_TYPE, "In", &["c-4x-arm64-linux"]);
    }),
    ("zones narrowed", |it, _| require(it, ZONE, "In", &ZONES[..1])),
    ("zones widened", |it, _| require(it, ZONE, "In", &ZONES)),
    ("a requirement dropped", |it, _| require(it, ZONE, "", &[])),
    ("an In on a custom key", |it, _| require(it, TEAM, "In", &["3", "7"])),
    ("a NotIn on a custom key", |it, _| require(it, TEAM, "NotIn", &["3"])),
    ("its own labels", |it, number| it["metadata"]["labels"]["number"] = number.to_string().into()),
];

/// The pool takes no more changes after one of these.
pub(super) const ONCE: [(&str, Edit); 2] = [
    ("a lower count, under a budget of 0", |it, _| {
        it["spec"]["replicas"] = 1.into();
        close_budget(it);
    }),
    ("a template label, under a budget of 0", |it, number| {
        REPEATABLE[0].1(it, number);
        close_budget(it);
    }),
];

/// For pools that launch for pods, and have a budget of 0 only if they are deleted.
pub(super) const DYNAMIC: [(&str, Edit); 3] = [
    ("a weight", |it, _| it["spec"]["weight"] = 5.into()),
    ("a limit below what runs", |it, _| it["spec"]["limits"]["cpu"] = "1".into()),
    ("deleted", |it, _| *it = Value::Null),
];

/// Returns what was done.
pub(super) fn random(pool: &mut Value, number: u32, random: &mut Rng) -> String {
    let (key, operator, values): (_, _, &[&str]) = match random.u8(..6) {
        0 => {
            pool["spec"]["replicas"] = random.u8(1..4).into();
            return format!("replicas {}", pool["spec"]["replicas"]);
        }
        1 => (ZONE, if random.bool() { "In" } else { "NotIn" }, &ZONES[random.usize(..2)..][..random.usize(1..3)]),
        2 => {
            let choices: [(_, &[&str]); 5] =
                [("In", &["3"]), ("In", &["7", "9"]), ("Exists", &[]), ("DoesNotExist", &[]), ("Gt", &["5"])];
            let (operator, values) = random.choice(choices).unwrap();
            (TEAM, operator, values)
        }
        _ => {
            let (name, edit) = random.choice(REPEATABLE).unwrap();
            edit(pool, number);
            return name.to_owned();
        }
    };
    require(pool, key, operator, values);
    format!("{key} {operator} {values:?}")
}
