//! What a fleet's owner has asked for, and the random edits of it.

use std::collections::BTreeMap;

use corpus::{MAX, MIN};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::stage::{POOL_LABEL, Pool, Workload};

pub(super) const TAINT: &str = "example.com/dedicated";
pub(super) const DISKS: [&str; 2] = ["ssd", "nvme"];
const TEAM: &str = "node.cluster.x-k8s.io/team";
const TIER: &str = "node.cluster.x-k8s.io/tier";
const NOT_SYNCED: &str = "node.kubernetes.io/team";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Size {
    Declared(i32),
    Default(i32),
    Limits(i32, i32),
    /// The min size comes from the worker class `elastic`.
    Max(i32),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Member {
    pub name: &'static str,
    /// Otherwise it is a MachineDeployment of its own.
    pub is_entry: bool,
    pub size: Size,
    pub is_fast: bool,
    pub label: Option<(&'static str, &'static str)>,
    pub is_tainted: bool,
    pub pods: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fleet {
    pub members: Vec<Member>,
    patch_version: u32,
    /// Of the worker class `elastic`.
    pub class_min: i32,
    /// Of the worker class `fast`: a machine label, and one for kubelet.
    class_tier: &'static str,
    class_disk: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Edit {
    Resize(usize, Size),
    Relabel(usize, Option<(&'static str, &'static str)>),
    ToggleTaint(usize),
    SwitchClass(usize),
    Pods(usize, i32),
    ClassMin(i32),
    ClassLabels(&'static str, &'static str),
    Upgrade,
}

impl Fleet {
    pub(super) fn new() -> Self {
        let member = |name, is_entry, size, is_fast| Member {
            name,
            is_entry,
            size,
            is_fast,
            label: None,
            is_tainted: false,
            pods: 0,
        };
        let members = vec![
            member("web", true, Size::Declared(3), false),
            member("batch", true, Size::Limits(0, 3), true),
            member("solo", false, Size::Limits(0, 2), true),
            member("inherits", true, Size::Max(2), false),
        ];
        Self { members, patch_version: 1, class_min: 0, class_tier: "gold", class_disk: DISKS[0] }
    }

    pub(super) fn random_edit(&self, random: &mut Rng) -> Edit {
        std::iter::repeat_with(|| self.any_edit(random)).find(|edit| self.after(*edit) != *self).unwrap()
    }

    fn any_edit(&self, random: &mut Rng) -> Edit {
        let index = random.usize(..self.members.len());
        let inherits = matches!(self.members[index].size, Size::Max(_));
        match random.u8(..16) {
            0..5 if inherits => Edit::Resize(index, Size::Max(random.i32(1..=3))),
            0..3 => Edit::Resize(index, Size::Limits(random.choice([0, 0, 1, 2, 3]).unwrap(), random.i32(1..=3))),
            3 => Edit::Resize(index, Size::Declared(random.i32(1..=3))),
            4 => Edit::Resize(index, Size::Default(random.i32(1..=2))),
            5..7 => {
                let labels = [None, Some((TEAM, "a")), Some((TEAM, "b")), Some((NOT_SYNCED, "a"))];
                Edit::Relabel(index, random.choice(labels).unwrap())
            }
            7 => Edit::ToggleTaint(index),
            8 if !inherits => Edit::SwitchClass(index),
            8..10 => Edit::ClassMin(random.i32(0..=3)),
            10 => Edit::ClassLabels(random.choice(["gold", "silver"]).unwrap(), random.choice(DISKS).unwrap()),
            11 => Edit::Upgrade,
            _ => Edit::Pods(index, if self.members[index].pods == 0 { random.i32(1..=3) } else { 0 }),
        }
    }

    pub(super) fn after(&self, edit: Edit) -> Self {
        let mut fleet = self.clone();
        match edit {
            Edit::Resize(index, size) => fleet.members[index].size = size,
            Edit::Relabel(index, label) => fleet.members[index].label = label,
            Edit::ToggleTaint(index) => fleet.members[index].is_tainted ^= true,
            Edit::SwitchClass(index) => fleet.members[index].is_fast ^= true,
            Edit::Pods(index, count) => fleet.members[index].pods = count,
            Edit::ClassMin(min) => fleet.class_min = min,
            Edit::ClassLabels(tier, disk) => (fleet.class_tier, fleet.class_disk) = (tier, disk),
            Edit::Upgrade => fleet.patch_version += 1,
        }
        fleet
    }

    /// The rule that these wishes break.
    pub(super) fn fault(&self) -> Option<&'static str> {
        self.members.iter().find_map(|member| match (self.limits(member), member.label) {
            (Some((min, max)), _) if min > max => Some("limits-invalid"),
            (_, Some((NOT_SYNCED, _))) => Some("label-not-synced"),
            _ => None,
        })
    }

    pub(super) fn version(&self) -> String {
        format!("v1.34.{}", self.patch_version)
    }

    pub(super) fn limits(&self, member: &Member) -> Option<(i32, i32)> {
        match member.size {
            Size::Limits(min, max) => Some((min, max)),
            Size::Max(max) => Some((self.class_min, max)),
            Size::Declared(_) | Size::Default(_) => None,
        }
    }

    pub(super) fn disk(&self, member: &Member) -> Option<&'static str> {
        member.is_fast.then_some(if member.is_entry { self.class_disk } else { DISKS[0] })
    }

    /// The synced labels of a member's machines.
    pub(super) fn machine_labels(&self, member: &Member, cluster: &str) -> BTreeMap<String, String> {
        let pool = format!("{cluster}.{}", member.name);
        let tier = (member.is_fast && member.is_entry).then_some((TIER, self.class_tier));
        let labels = [Some((POOL_LABEL, pool.as_str())), member.label, tier];
        labels.into_iter().flatten().map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
    }

    pub(super) fn pool(&self, member: &Member) -> Pool {
        let mut pool = Pool { version: self.version(), ..Pool::new(member.name) };
        pool = match member.size {
            Size::Declared(count) => pool.replicas(count),
            Size::Default(count) => pool.default_replicas(count),
            Size::Limits(min, max) => pool.limits(min, max),
            Size::Max(max) => pool.class("elastic").annotation(MAX, max),
        };
        if member.is_fast {
            pool = pool.class(if member.is_entry { "fast" } else { DISKS[0] });
        }
        if let Some((key, value)) = member.label {
            pool = pool.label(key, value);
        }
        if member.is_tainted { pool.taint(TAINT, "Always") } else { pool }
    }

    /// The class, the Cluster and the group of its own, as they would stand in Git.
    pub(super) fn manifests(&self, workload: &Workload) -> Value {
        let mut class = workload.class(&[
            ("fast", json!({ "labels": { TIER: self.class_tier } })),
            ("elastic", json!({ "annotations": { MIN: self.class_min.to_string() } })),
            ("plain", Value::Null),
        ]);
        for (index, template) in [self.class_disk, "plain"].into_iter().enumerate() {
            class["spec"]["workers"]["machineDeployments"][index]["bootstrap"]["templateRef"]["name"] = template.into();
        }
        let pools = |is_entry| self.members.iter().filter(move |it| it.is_entry == is_entry).map(|it| self.pool(it));
        let mut items = vec![class, workload.cluster(&pools(true).collect::<Vec<_>>(), &self.version())];
        items.extend(pools(false).map(|pool| pool.as_group(workload.name)));
        json!({ "apiVersion": "v1", "kind": "List", "items": items })
    }
}
