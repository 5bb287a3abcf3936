//! What the planning of every kind of object shares.

use std::collections::{HashMap, HashSet};

use model::Change;

use super::declared::{Declared, JsonCache};
use super::extension::InPlaceExtension;
use super::input::PlanInput;
use crate::{Key, Object, ObjectId, Side, Snapshot};

/// The input, with what is looked up in it for many objects.
pub(super) struct Planner<'a> {
    pub input: PlanInput<'a>,
    pub cache: &'a JsonCache,
    /// That of Cluster API's own kinds.
    pub api_group: &'a str,
    pub in_place_extension: InPlaceExtension,
    /// The old objects that have no successor.
    removed: HashSet<ObjectId>,
    /// The manifests' objects, by the names that a dump knows them by. Empty without a dump.
    by_name_in_dump: HashMap<NameInDump<'a>, Namesakes<'a>>,
    /// By the name of each Namespace that has left some environment and come to none, all that have that name.
    leaving_namespaces: HashMap<&'a str, Namesakes<'a>>,
    /// The name of the Cluster that refers to each control plane, since that seldom names its Cluster.
    clusters_of_control_planes: HashMap<NameInNamespace<'a>, &'a str>,
}

/// The objects of one name, each on both sides. There are several where environments repeat it.
type Namesakes<'a> = Vec<Change<Option<Object<'a>>>>;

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
            by_name_in_dump: by_name_in_dump(input),
            leaving_namespaces: leaving_namespaces(input),
            clusters_of_control_planes: clusters_of_control_planes(input),
        }
    }

    /// An object that `holder` needs, from the same side of the change.
    pub(super) fn follow(&self, holder: Declared<'_>, key: &Key) -> Option<Declared<'a>> {
        let id = if holder.is_from_dump() {
            let [only] = self.namesakes(key) else { return None };
            if holder.side == Side::Base { only.before } else { only.after }?.id()
        } else {
            holder.object.follow(key)?.id()
        };
        Some(self.cache.read(self.input.object(id)))
    }

    /// Whether the manifests have an object that the dump names, on either side.
    pub(super) fn declares(&self, key: &Key) -> bool {
        !self.namesakes(key).is_empty()
    }

    /// The Namespaces of this name, if one of them leaves the manifests.
    pub(super) fn leaving_namespaces(&self, name: &str) -> &[Change<Option<Object<'a>>>] {
        self.leaving_namespaces.get(name).map_or(&[], Vec::as_slice)
    }

    fn namesakes<'s>(&'s self, key: &'s Key) -> &'s [Change<Option<Object<'a>>>] {
        let by_name: &HashMap<NameInDump<'s>, _> = &self.by_name_in_dump;
        by_name.get(&NameInDump::of(key)).map_or(&[], Vec::as_slice)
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
        (self.namesakes(object.key()).len() <= 1).then_some(self.input.live)
    }

    /// The object as the dump has it.
    pub(super) fn stored(&self, object: Object<'a>) -> Option<Object<'a>> {
        self.live_for(object)?.stored(object.key())
    }

    /// A field of the object as the dump has it. It differs from the base's after an update that was refused.
    pub(super) fn stored_text(&self, object: Object<'a>, names: &[&str]) -> Option<&'a str> {
        Some(self.stored(object)?.text(names)).filter(|text| !text.is_empty())
    }

    /// Empty if it is not known.
    pub(super) fn cluster_of_control_plane(&self, control_plane: Declared<'a>) -> &'a str {
        let referring = self.clusters_of_control_planes.get(&NameInNamespace::of(control_plane.object.key()));
        referring.copied().or(control_plane.cluster_label()).unwrap_or_default()
    }
}

impl<'a> NameInDump<'a> {
    fn of(key: &'a Key) -> Self {
        Self { kind: &key.kind, name: NameInNamespace::of(key) }
    }
}

impl<'a> NameInNamespace<'a> {
    fn of(key: &'a Key) -> Self {
        Self { namespace: &key.namespace, name: &key.name }
    }
}

fn by_name_in_dump(input: PlanInput<'_>) -> HashMap<NameInDump<'_>, Namesakes<'_>> {
    let mut by_name: HashMap<_, Namesakes<'_>> = HashMap::new();
    if !input.live.is_empty() {
        for (object, pair) in input.pairs.iter().filter_map(|pair| pair.latest().zip(Some(pair))) {
            by_name.entry(NameInDump::of(object.key())).or_default().push(*pair);
        }
    }
    by_name
}

fn leaving_namespaces(input: PlanInput<'_>) -> HashMap<&str, Namesakes<'_>> {
    /// The API server refuses to delete these.
    const IMMORTAL: [&str; 3] = ["default", "kube-system", "kube-public"];
    let mut by_name: HashMap<_, Namesakes<'_>> = HashMap::new();
    for (object, pair) in input.pairs.iter().filter_map(|pair| pair.latest().zip(Some(pair))) {
        let key = object.key();
        if key.kind == "Namespace" && key.group.is_empty() && !IMMORTAL.contains(&&*key.name) {
            by_name.entry(&*key.name).or_default().push(*pair);
        }
    }
    by_name.retain(|_, all| all.iter().any(|it| it.after.is_none()) && all.iter().all(|it| it.before.is_some()));
    by_name
}

fn clusters_of_control_planes(input: PlanInput<'_>) -> HashMap<NameInNamespace<'_>, &str> {
    let mut clusters = HashMap::new();
    let declared = input.pairs.iter().flat_map(|pair| pair.before.into_iter().chain(pair.after));
    for object in declared.chain(input.live.objects()) {
        // This reads one field of every object, where a view would copy all of each.
        let control_plane = object.text(&["spec", "controlPlaneRef", "name"]);
        if !control_plane.is_empty() {
            let cluster = NameInNamespace::of(object.key());
            clusters.insert(NameInNamespace { name: control_plane, ..cluster }, cluster.name);
        }
    }
    clusters
}
