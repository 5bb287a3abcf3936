//! Classes and templates that have changed, and that no group in sight uses. Groups that are out of sight may.

use std::cell::LazyCell;
use std::collections::HashSet;

use model::Change;
use model::manifest::{ClusterSpec, at, text};
use model::rollout::rancher;

use super::declared::Declared;
use super::needs::needed_by;
use super::outcome::Effect;
use super::outcome::cause::Unforeseeable;
use super::planner::Planner;
use super::{existence, only_in_dump};
use crate::{Key, ObjectId};

/// The classes and templates of the groups that were planned.
#[derive(Default)]
pub(super) struct Usage(HashSet<ObjectId>);

#[derive(Clone, Copy, PartialEq)]
enum SourceKind {
    Class,
    /// Or a cloud's pool, which a MachinePool refers to in a template's stead.
    Template,
    RancherConfig,
}

impl Usage {
    /// Adds all that the object's machines are made from.
    pub(super) fn add(&mut self, planner: &Planner<'_>, user: Declared<'_>) {
        for key in needed_by(user, planner.api_group) {
            if let Some(used) = planner.follow(user, &key)
                && self.0.insert(used.object.id())
                && key.kind == "ClusterClass"
            {
                self.add(planner, used);
            }
        }
    }

    pub(super) fn has(&self, object: ObjectId) -> bool {
        self.0.contains(&object)
    }

    /// Each class or template whose change may reach groups that were not planned. A new one reaches none.
    pub(super) fn unused<'a>(&self, planner: &'a Planner<'a>) -> Vec<(Declared<'a>, Unforeseeable)> {
        let dump = LazyCell::new(|| UsersInDump::read(planner));
        let mut found = Vec::new();
        for pair in planner.input.pairs {
            let Some(old) = pair.before else { continue };
            let Some(kind) = SourceKind::of(old.key(), planner.api_group) else { continue };
            if pair.any(|object| object.is_some_and(|object| self.has(object.id()))) {
                continue;
            }
            let before = planner.cache.read(old);
            let (latest, why): (_, fn(_) -> _) = match pair.after.map(|new| planner.cache.read(new)) {
                Some(after) if kind.differs(Change { before, after }) => (after, Unforeseeable::UnusedChanges),
                None if existence::of_removed(planner, before).value.effect() != Effect::InPlace => {
                    (before, Unforeseeable::UnusedLeaves)
                }
                _ => continue,
            };
            if !latest.is_made_by_topology() && !dump.shows_none(planner, kind, latest) {
                found.push((latest, why(latest.kind_and_name())));
            }
        }
        found
    }
}

impl SourceKind {
    fn of(key: &Key, api_group: &str) -> Option<Self> {
        let endings =
            ["MachineTemplate", "ConfigTemplate", "ControlPlaneTemplate", "MachinePoolTemplate", "MachinePool"];
        match key.group.split('.').next().unwrap_or_default() {
            _ if key.group == api_group => (key.kind == "ClusterClass").then_some(Self::Class),
            "infrastructure" | "bootstrap" | "controlplane" => {
                endings.iter().any(|ending| key.kind.ends_with(ending)).then_some(Self::Template)
            }
            "rke-machine-config" => Some(Self::RancherConfig),
            _ => None,
        }
    }

    /// Whether they differ in what can reach a machine.
    fn differs(self, objects: Change<Declared<'_>>) -> bool {
        match self {
            Self::Class | Self::Template => !objects.map(|object| object.spec().value).is_same(),
            Self::RancherConfig => !rancher::in_machine_config(objects.map(|object| object.json)).is_empty(),
        }
    }
}

/// What the dump shows of who uses what.
#[derive(Default)]
struct UsersInDump {
    /// What the objects that only the dump has refer to.
    needed: HashSet<Key>,
    /// Where some Cluster has a class or a control plane that is nowhere in sight, and so may use any template.
    namespaces_not_shown: HashSet<String>,
}

impl UsersInDump {
    fn read(planner: &Planner<'_>) -> Self {
        let mut users = Self::default();
        for object in only_in_dump::objects(planner) {
            let json = object.as_written();
            let user = Declared::new(object, &json);
            if !only_in_dump::is_part_of_a_group(user) {
                users.needed.extend(needed_by(user, planner.api_group).iter().map(in_any_group));
            }
        }
        let live = planner.input.live;
        for object in live.objects().filter(|object| object.key().kind == "Cluster") {
            let json = object.as_written();
            let source = class_or_control_plane(Declared::new(object, &json), planner.api_group);
            if !source.name.is_empty() && !planner.declares(&source) && live.stored(&source).is_none() {
                users.namespaces_not_shown.insert(source.namespace);
            }
        }
        users
    }

    /// Whether the dump has every kind of object that could use this one, and none of them does.
    fn shows_none(&self, planner: &Planner<'_>, kind: SourceKind, source: Declared<'_>) -> bool {
        let Some(live) = planner.live_for(source.object) else { return false };
        let has = |kind| !live.gaps.lacks_kind(kind);
        let shows_all_users = match kind {
            SourceKind::Class => has("Cluster"),
            SourceKind::Template => {
                let group = if source.is_template() { "MachineDeployment" } else { "MachinePool" };
                has("Cluster") && has(group) && !self.namespaces_not_shown.contains(source.namespace())
            }
            // Rancher's Clusters cannot be told from Cluster API's by their kind.
            SourceKind::RancherConfig => false,
        };
        shows_all_users && !self.needed.contains(&in_any_group(source.object.key()))
    }
}

/// The object through which a Cluster's control plane gets its template.
fn class_or_control_plane(cluster: Declared<'_>, api_group: &str) -> Key {
    if ClusterSpec::of(cluster.view).has_topology() {
        return cluster.key_of_class(api_group);
    }
    let reference = at(cluster.json, "/spec/controlPlaneRef");
    Key::new("", text(&reference["kind"]), cluster.namespace(), text(&reference["name"]))
}

fn in_any_group(key: &Key) -> Key {
    Key { group: String::new(), ..key.clone() }
}
