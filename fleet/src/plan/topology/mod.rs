//! Clusters with a topology: their pool entries and their control plane, through their class.

// Each module uses only those above it.

mod variables;

mod patches;

mod class;

mod part;
mod templates;

mod known_sizes;

mod classes;

mod both_sides;

mod patched;
mod update;

use std::collections::HashMap;
use std::rc::Rc;

use model::text::Quoted;
use node_autoscaling_policy::RequestError;
use serde_json::Value;

use self::both_sides::Topology;
use self::class::{Class, LISTS};
pub(super) use self::classes::Classes;
use self::known_sizes::Sizing;
use self::part::Part;
use self::patches::Holder;
use self::variables::Variables;
use super::change::{Change, Effect, Subject};
use super::documents::{Document, text};
use super::draft::{Draft, Held};
use super::gitops;
use super::planner::{Existence, Group, Planner};
use super::scales::{Key, Scales};
use super::sizes::{Number, Scale};
use crate::ScaledKind;
use crate::snapshot::CONTROL_PLANE;

impl Planner<'_> {
    pub(super) fn cluster(
        &self,
        clusters: &[Option<Document>; 2],
        classes: &Classes,
    ) -> Result<Vec<Change>, RequestError> {
        let Some(cluster) = clusters.iter().flatten().last() else { return Ok(Vec::new()) };
        let found = clusters.each_ref().map(|it| it.as_ref().and_then(|it| classes.of(it, self)));
        let mut whole = Draft::default();
        let topology = match clusters {
            [Some(old), Some(new)] => {
                let Some(topology) = self.compare_clusters([old, new], &found, classes, &mut whole) else {
                    return Ok(Vec::new());
                };
                Some(topology)
            }
            [None, Some(new)] => {
                self.add_pause([new, new], &mut whole);
                let found = [None, found[1].as_deref()];
                classes.add_what_is_missing([new, new], found, &classes.compare(found, self), self, &mut whole);
                None
            }
            _ => None,
        };
        let live = |kind: &str, name: &str| {
            self.live_for(cluster)?.running_count(kind, self.namespace(cluster), name, cluster.name())
        };
        let subject = |part: &Part<'_>, name: &str| Subject {
            name: name.to_owned(),
            is_control_plane: part.holder == Holder::ControlPlane,
            place: part.cluster.place(&*part.pointer),
            ..self.subject(cluster, Some(cluster.name()))
        };
        let draft = |parts: &[Option<Part<'_>>; 2], running| match (parts, &topology) {
            ([Some(old), Some(new)], Some(topology)) => topology.compare([old, new], running, whole.clone()),
            _ => Draft::held_like(&whole),
        };

        let mut changes = Vec::new();
        let planes = [0, 1].map(|side| Part::control_plane(clusters[side].as_ref()?, found[side].as_deref()));
        if let Some(plane) = planes.iter().flatten().last().filter(|_| planes.iter().flatten().any(Part::has_machines))
        {
            let default = plane.class.filter(|it| it.recipes[0].kind().starts_with("Kubeadm")).map(|_| 1);
            let scale = |it: &Part<'_>| Scale::fixed(Number::new(&it.json["replicas"], it.place("/replicas")), default);
            let group = Group {
                scales: planes.each_ref().map(|it| it.as_ref().map(scale)),
                live: live(CONTROL_PLANE, CONTROL_PLANE),
                subject: &|| subject(plane, CONTROL_PLANE),
            };
            let existence = self.existence(clusters).or_else(|| match &planes {
                [None, _] => Some((Effect::Create, plane.place(""), "the topology is new".to_owned())),
                [_, None] => Some((Effect::Delete, plane.place(""), "the topology was removed".to_owned())),
                _ => None,
            });
            changes.extend(self.finish(&group, existence, draft(&planes, group.live)));
        }
        let live = |(kind, name): Key<'_>| {
            live(if kind == ScaledKind::MachinePool { "MachinePool" } else { "MachineDeployment" }, name)
        };
        let mut read = None;
        let mut scales_of = |parts: &[Option<Part<'_>>; 2], key: Key<'_>| {
            let sizing = Sizing::of(parts, live(key));
            if let Some(known) = sizing.as_ref().and_then(|it| classes.sizes.get(it, parts)) {
                return Ok(known);
            }
            let all = match &mut read {
                Some(all) => all,
                None => read.insert(Scales::read(clusters, &self.documents, &live)?),
            };
            let scales = all.take(parts.each_ref().map(|it| Some(it.as_ref()?.place(""))));
            sizing.into_iter().for_each(|it| classes.sizes.add(it, parts, &scales, self.has_overrides));
            Ok::<_, RequestError>(scales)
        };
        for ((holder, list), kind) in LISTS.into_iter().zip([ScaledKind::MachineDeployment, ScaledKind::MachinePool]) {
            let pairs = pair_by_name([0, 1].map(|side| {
                clusters[side]
                    .as_ref()
                    .map_or_else(Vec::new, |it| Part::entries(it, found[side].as_deref(), holder, list))
            }));
            let renames = Renames::among(&pairs);
            for parts in &pairs {
                let Some(part) = parts.iter().flatten().last() else { continue };
                let key = (kind, part.name());
                let group =
                    Group { scales: scales_of(parts, key)?, live: live(key), subject: &|| subject(part, part.name()) };
                let existence = self.existence(clusters).or_else(|| renames.existence(parts));
                changes.extend(self.finish(&group, existence, draft(parts, group.live)));
            }
        }
        Ok(changes)
    }

    /// Adds to `whole` what reaches every part. `None` if neither the Cluster nor its class has changed.
    fn compare_clusters<'t>(
        &'t self,
        clusters: [&'t Document; 2],
        found: &'t [Option<Rc<Class>>; 2],
        classes: &'t Classes,
        whole: &mut Draft,
    ) -> Option<Topology<'t>> {
        let ([old, new], found) = (clusters, found.each_ref().map(Option::as_deref));
        let compared = classes.compare(found, self);
        let is_same = old.json == new.json;
        if compared.is_same && is_same {
            return None;
        }
        self.add_pause(clusters, whole);
        // A class reaches a Cluster whatever the GitOps tool does with the Cluster's own manifest.
        if compared.is_same {
            gitops::hold_updates(new, whole);
        }
        if old.spec()["topology"].is_null() != new.spec()["topology"].is_null() {
            let message = "Cluster API refuses to add a topology to a Cluster, or to take one away";
            whole.hold(Held::Everything, new.place("/spec/topology"), message);
        }
        classes.add_what_is_missing(clusters, found, &compared, self, whole);

        let schemas = found.map(|class| class.map_or(&Value::Null, |it| &it.schema));
        let stored = self.live_for(new).and_then(|it| it.stored("Cluster", self.namespace(new), new.name()));
        let topology = stored.map(|it| it.field(&["spec", "topology"])).filter(Value::is_object);
        let stored = topology.as_ref().map(|it| &it["variables"]);
        let variables = Variables::new(clusters.map(|it| it.at("/spec/topology/variables")), schemas, stored);
        let is_untouched = is_same && variables.values[0] == variables.values[1] && variables.kept_defaults.is_empty();
        Some(Topology { planner: self, classes, found, compared, variables, is_untouched, builtin: Default::default() })
    }
}

/// The new entries in their order, and then those that are only in the old list.
fn pair_by_name<'p>([old, new]: [Vec<Part<'p>>; 2]) -> Vec<[Option<Part<'p>>; 2]> {
    let positions: HashMap<_, _> = old.iter().enumerate().map(|(at, part)| (part.name(), at)).collect();
    let mut old: Vec<_> = old.into_iter().map(Some).collect();
    let mut pairs: Vec<_> =
        new.into_iter().map(|part| [positions.get(part.name()).and_then(|at| old[*at].take()), Some(part)]).collect();
    pairs.extend(old.into_iter().flatten().map(|part| [Some(part), None]));
    pairs
}

/// For each worker class, the first entry that is new.
struct Renames<'r>(HashMap<&'r str, &'r str>);

impl<'r> Renames<'r> {
    fn among(pairs: &[[Option<Part<'r>>; 2]]) -> Self {
        let new = pairs.iter().rev().filter_map(|[old, new]| new.as_ref().filter(|_| old.is_none()));
        Self(new.map(|part| (text(&part.json["class"]), part.name())).collect())
    }

    fn existence(&self, parts: &[Option<Part<'_>>; 2]) -> Option<Existence> {
        match parts {
            [None, Some(new)] => Some((Effect::Create, new.place(""), "the entry is new".to_owned())),
            [Some(old), None] => {
                let successor = self.0.get(text(&old.json["class"]));
                let remark = successor.map(|name| format!("; {} is new, so this looks like a rename", Quoted(name)));
                Some((Effect::Delete, old.place(""), format!("the entry was removed{}", remark.unwrap_or_default())))
            }
            _ => None,
        }
    }
}
