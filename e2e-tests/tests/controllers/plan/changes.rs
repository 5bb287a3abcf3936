//! What is done to a pool: the table of what Cluster API was first seen to do, and random changes on top of it.

use std::process::Command;

use fastrand::Rng;
use serde_json::json;

use super::repository::{CONFIG, MACHINES, Pool};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum On {
    Group,
    Entry,
    Both,
}

type Edit = fn(&mut Pool<'_>);

/// It starts with one machine, unless `given` says otherwise.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub name: &'static str,
    pub on: On,
    pub given: Edit,
    /// Whether the autoscaler has scaled it to 3.
    pub is_scaled: bool,
    pub change: Edit,
    /// Whether it is gone or stuck afterwards, and so takes no more changes.
    pub is_last: bool,
}

const fn row(name: &'static str, on: On, change: Edit) -> Row {
    Row { name, on, given: |_| {}, is_scaled: false, change, is_last: false }
}

const fn scaled(name: &'static str, on: On, change: Edit) -> Row {
    Row { given: |it| it.size(None, Some([1, 6])), is_scaled: true, ..row(name, on, change) }
}

const fn last(name: &'static str, on: On, given: Edit, change: Edit) -> Row {
    Row { given, is_last: true, ..row(name, on, change) }
}

/// Changes that any sound pool can take, again and again.
const REPEATABLE: [Row; 16] = [
    row("another infrastructure template", On::Both, |it| {
        _ = it.copy_template(MACHINES).edit_template(MACHINES, "image")
    }),
    row("a bootstrap template with the same content", On::Both, |it| _ = it.copy_template(CONFIG)),
    row("a bootstrap template edited in place", On::Both, |it| _ = it.edit_template(CONFIG, "preKubeadmCommands")),
    row("a failure domain", On::Both, |it| it.machine()["failureDomain"] = format!("zone-{}", it.fresh()).into()),
    row("a version", On::Group, |it| it.machine()["version"] = format!("v1.33.{}", it.fresh()).into()),
    row("labels, taints and timeouts", On::Group, |it| {
        let number = it.fresh();
        it.spec()["template"]["metadata"]["labels"]["node.cluster.x-k8s.io/number"] = number.to_string().into();
        it.machine()["taints"] =
            json!([{ "key": format!("taint-{number}"), "effect": "NoSchedule", "propagation": "Always" }]);
        it.machine()["deletion"]["nodeDrainTimeoutSeconds"] = number.into();
    }),
    row("a worker class with another template", On::Entry, |it| {
        _ = it.copy_worker_class().copy_template(MACHINES).edit_template(MACHINES, "image")
    }),
    row("a worker class with the same content", On::Entry, |it| _ = it.copy_worker_class()),
    row("a class's labels", On::Entry, |it| {
        it.worker_class()["metadata"]["labels"]["node.cluster.x-k8s.io/number"] = it.fresh().to_string().into()
    }),
    row("a variable that a patch uses", On::Entry, |it| {
        let size = format!("big-{}", it.fresh());
        it.set_variable("size", size.into());
    }),
    row("a variable that a template reads in one branch", On::Entry, |it| {
        let disk = it.fresh() + 10;
        it.set_variable("disk", disk.into());
    }),
    row("a variable that no patch uses", On::Entry, |it| {
        let value = it.fresh().to_string();
        it.repository.set_variable("unused", value.into());
    }),
    row("a variable for another worker class", On::Entry, |it| {
        let value = it.fresh().to_string();
        it.repository.set_variable("spare_size", value.into());
    }),
    row("a variable's default", On::Entry, |it| {
        let disk = it.fresh() + 10;
        it.set_default_disk(disk);
    }),
    row("a field that a patch overwrites", On::Entry, |it| _ = it.edit_template(MACHINES, "size")),
    row("a provider's field that is new", On::Entry, |it| _ = it.edit_template(MACHINES, "tenancy")),
];

const ONCE: [Row; 16] = [
    scaled("max below the running count", On::Both, |it| it.size(None, Some([1, 2]))),
    scaled("both limits dropped", On::Both, |it| it.size(None, None)),
    scaled("a count over the autoscaler's", On::Group, |it| it.size(Some(1), Some([1, 6]))),
    Row {
        given: |it| it.size(Some(2), None),
        ..row("handed over within the limits", On::Group, |it| it.size(None, Some([1, 6])))
    },
    Row {
        given: |it| it.size(Some(3), None),
        ..row("handed over with a lower max", On::Group, |it| it.size(None, Some([1, 2])))
    },
    Row { given: |it| it.size(Some(2), None), ..row("a count omitted", On::Group, |it| it.size(None, None)) },
    row("a count lowered", On::Group, |it| it.size(Some(0), None)),
    last(
        "OnDelete",
        On::Group,
        |it| it.spec()["rollout"]["strategy"]["type"] = "OnDelete".into(),
        |it| _ = it.copy_template(MACHINES),
    ),
    last("paused", On::Group, |_| {}, |it| it.copy_template(MACHINES).spec()["paused"] = true.into()),
    last("paused from the start", On::Group, |it| it.spec()["paused"] = true.into(), |it| _ = it.copy_template(CONFIG)),
    last(
        "a rollout that comes sooner",
        On::Group,
        |it| it.spec()["rollout"]["after"] = "2999-01-01T00:00:00Z".into(),
        |it| it.spec()["rollout"]["after"] = now().into(),
    ),
    last(
        "an earlier time for a rollout that is over",
        On::Group,
        |it| it.spec()["rollout"]["after"] = "2020-02-01T00:00:00Z".into(),
        |it| it.spec()["rollout"]["after"] = "2020-01-01T00:00:00Z".into(),
    ),
    last(
        "a template that does not exist",
        On::Group,
        |_| {},
        |it| it.reference(MACHINES)["name"] = "misspelled".into(),
    ),
    last(
        "removed",
        On::Both,
        |_| {},
        |it| {
            let name = it.name;
            it.repository.groups.remove(name);
            it.repository.entries().retain(|entry| entry["name"] != name);
        },
    ),
    last("renamed", On::Entry, |_| {}, |it| it.whole()["name"] = "renamed".into()),
    last(
        "only the API version",
        On::Group,
        |_| {},
        |it| {
            it.whole()["apiVersion"] = "cluster.x-k8s.io/v1beta1".into();
            for kind in [CONFIG, MACHINES] {
                let group = it.reference(kind).as_object_mut().unwrap().remove("apiGroup").unwrap();
                it.reference(kind)["apiVersion"] = format!("{}/v1beta2", group.as_str().unwrap()).into();
            }
        },
    ),
];

/// As Kubernetes writes a time.
fn now() -> String {
    let date = Command::new("date").args(["-u", "+%Y-%m-%dT%H:%M:%SZ"]).output().unwrap();
    String::from_utf8(date.stdout).unwrap().trim().to_owned()
}

pub(super) fn table() -> impl Iterator<Item = Row> {
    REPEATABLE.into_iter().chain(ONCE)
}

/// One edit, a new size, or both. Returns what was done.
pub(super) fn random(pool: &mut Pool<'_>, random: &mut Rng) -> String {
    let (mut done, choice) = (Vec::new(), random.u8(..4));
    if choice < 3 {
        let other_kind = if pool.is_entry() { On::Group } else { On::Entry };
        let row = random.choice(REPEATABLE.into_iter().filter(|it| it.on != other_kind).collect::<Vec<_>>()).unwrap();
        (row.change)(pool);
        done.push(row.name.to_owned());
    }
    if choice > 1 {
        let min = random.i32(1..3);
        let sizes = [(Some(random.i32(0..3)), None), (None, Some([min, min + random.i32(1..3)])), (None, None)];
        let (count, limits) = random.choice(sizes).unwrap();
        pool.size(count, limits);
        done.push(format!("count {count:?}, limits {limits:?}"));
    }
    done.join("; ")
}
