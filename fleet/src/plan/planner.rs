//! What the planning of every kind of object shares.

use std::collections::{HashMap, HashSet};

use super::declared::{Declared, JsonCache};
use super::extension::InPlaceExtension;
use super::input::PlanInput;
use crate::{Key, Object, ObjectId, Snapshot};

/// The input, with what is looked up in it for many objects.
pub(super) struct Planner<'a> {
    pub input: PlanInput<'a>,
    pub cache: &'a JsonCache,
    /// That of Cluster API's own kinds.
    pub api_group: &'a str,
    pub in_place_extension: InPlaceExtension,
    /// The old objects that have no successor.
    removed: HashSet<ObjectId>,
    /// The names that several environments use. A dump is of one of them, and does not say which.
    repeated_names: HashSet<NameInDump<'a>>,
    /// The name of the Cluster that refers to each control plane, since that seldom names its Cluster.
    clusters_of_control_planes: HashMap<NameInNamespace<'a>, &'a str>,
}

/// What an object is found by in a dump, whose items may lack an API group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NameInDump<'a> {
    kind: &'a str,
    name: NameInNamespace<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NameInNamespace<'a> {
    namespace: &'a str,
    name: &'a str,
}

impl<'a> Planner<'a> {
    pub(super) fn new(input: PlanInput<'a>, cache: &'a JsonCache) -> Self {
        let removed = input.pairs.iter().filter(|pair| pair.after.is_none()).filter_map(|pair| pair.before);
        Self {
            input,
            cache,
            api_group: input.snapshots.after.policy.api_group(),
            in_place_extension: InPlaceExtension::find(input),
            removed: removed.map(|object| object.id()).collect(),
            repeated_names: repeated_names(input),
            clusters_of_control_planes: clusters_of_control_planes(input),
        }
    }

    /// An object that `holder` needs, from the same side of the change.
    pub(super) fn follow(&self, holder: Object<'a>, key: &Key) -> Option<Declared<'a>> {
        holder.follow(key).map(|found| self.cache.read(found))
    }

    /// Whether an object of the base has no successor.
    pub(super) fn is_removed(&self, old: Object<'_>) -> bool {
        self.removed.contains(&old.id())
    }

    /// Whether an object that the new manifests lack may be in a file that was not read.
    pub(super) fn may_miss_new_objects(&self) -> bool {
        self.input.snapshots.after.gaps.may_hide_objects()
    }

    /// The dump, unless it might be of another environment's object of the same name.
    pub(super) fn live_for(&self, object: Object<'a>) -> Option<&'a Snapshot<'a>> {
        (!self.repeated_names.contains(&NameInDump::of(object))).then_some(self.input.live)
    }

    /// The object as the dump has it.
    pub(super) fn stored(&self, object: Object<'a>) -> Option<Object<'a>> {
        self.live_for(object)?.stored(object.key())
    }

    /// Empty if it is not known.
    pub(super) fn cluster_of_control_plane(&self, control_plane: Declared<'a>) -> &'a str {
        let referring = self.clusters_of_control_planes.get(&NameInNamespace::of(control_plane.object));
        referring.copied().or(control_plane.cluster_label()).unwrap_or_default()
    }
}

impl<'a> NameInDump<'a> {
    fn of(object: Object<'a>) -> Self {
        Self { kind: &object.key().kind, name: NameInNamespace::of(object) }
    }
}

impl<'a> NameInNamespace<'a> {
    fn of(object: Object<'a>) -> Self {
        Self { namespace: &object.key().namespace, name: &object.key().name }
    }
}

fn repeated_names(input: PlanInput<'_>) -> HashSet<NameInDump<'_>> {
    if input.live.is_empty() {
        return HashSet::new();
    }
    let mut seen = HashSet::new();
    let names = input.pairs.iter().filter_map(|pair| pair.latest()).map(NameInDump::of);
    names.filter(|name| !seen.insert(*name)).collect()
}

fn clusters_of_control_planes(input: PlanInput<'_>) -> HashMap<NameInNamespace<'_>, &str> {
    let mut clusters = HashMap::new();
    for object in input.pairs.iter().flat_map(|pair| pair.before.into_iter().chain(pair.after)) {
        // This reads one field of every object, where a view would copy all of each.
        let control_plane = object.text(&["spec", "controlPlaneRef", "name"]);
        if !control_plane.is_empty() {
            let cluster = NameInNamespace::of(object);
            clusters.insert(NameInNamespace { name: control_plane, ..cluster }, cluster.name);
        }
    }
    clusters
}
