//! The counts and limits of an object's groups, as the policy would admit them. Only this file reads a [`Group`].

use std::collections::HashMap;

use model::Change;
use model::patches::TemplateHolder;
use node_autoscaling_policy::RequestError;
use serde_json::Value;

use super::spec::{CountField, ReplicaSpec};
use crate::plan::declared::Declared;
use crate::plan::planner::Planner;
use crate::{Fact, Group, Object, Place, ScaledKind, Sourced};

/// The count that a dump shows for one of an object's groups, by its kind and name.
pub(in crate::plan) type CountInDump<'a> = &'a dyn Fn(TemplateHolder, &str) -> Option<i32>;

/// The groups of both sides, each by its place. A name will not do: a [`Group`]'s lacks a placeholder's default.
pub(in crate::plan) struct AdmittedReplicas(Change<HashMap<Place, ReplicaSpec>>);

/// A group among those of one object.
#[derive(PartialEq, Eq, Hash)]
struct NameInObject {
    kind: ScaledKind,
    name: String,
}

impl AdmittedReplicas {
    /// A controller's copy has no groups, and nor has an object that is being deleted.
    pub(in crate::plan) fn read(
        planner: &Planner<'_>,
        objects: Change<Option<Declared<'_>>>,
        in_dump: CountInDump<'_>,
    ) -> Result<Self, RequestError> {
        let mut specs = Change::<HashMap<_, _>>::default();
        let mut running = HashMap::new();
        if let Some(old) = objects.before {
            for group in old.object.groups_near(near(planner, old))? {
                let spec = replica_spec(planner, old, &group);
                let count = in_dump(holder_of(group.id.kind), &group.id.name);
                running.insert(NameInObject { kind: group.id.kind, name: group.id.name }, spec.running(count));
                specs.before.insert(group.place, spec);
            }
        }
        if let Some(new) = objects.after {
            let running = |kind, name: &str| running.get(&NameInObject { kind, name: name.to_owned() }).copied();
            let old = objects.before.map(|old| old.object);
            let near = Change { before: objects.before.unwrap_or(new), after: new }.map(|it| near(planner, it));
            for group in new.object.groups_after(old, near, &running)? {
                let spec = replica_spec(planner, new, &group);
                specs.after.insert(group.place, spec);
            }
        }
        Ok(Self(specs))
    }

    /// Those of the group that is written at these places.
    pub(in crate::plan) fn take(&mut self, places: Change<Option<Place>>) -> Change<Option<ReplicaSpec>> {
        let specs = Change { before: &mut self.0.before, after: &mut self.0.after };
        specs.zip_with(places, |specs, place| specs.remove(&place?))
    }
}

/// The object around which the policy finds a Cluster's class. One from the dump takes it from the manifests.
fn near<'a>(planner: &Planner<'a>, object: Declared<'a>) -> Object<'a> {
    let class = || planner.follow(object, &object.key_of_class(planner.api_group));
    object.is_from_dump().then(class).flatten().unwrap_or(object).object
}

fn holder_of(kind: ScaledKind) -> TemplateHolder {
    if kind == ScaledKind::MachinePool { TemplateHolder::MachinePool } else { TemplateHolder::MachineDeployment }
}

fn replica_spec(planner: &Planner<'_>, object: Declared<'_>, group: &Group) -> ReplicaSpec {
    let field = |count: &Sourced<Fact<i32>>| count_field(planner, object, count);
    let has_limits = group.limits.min.value != Fact::Unset && group.limits.max.value != Fact::Unset;
    ReplicaSpec {
        replicas: if group.declares_count { field(&group.count) } else { CountField::unset(group.count.place.clone()) },
        min: field(&group.limits.min),
        max: field(&group.limits.max),
        initial: group.count.value.known(),
        if_omitted: group.count_after,
        is_scaled_elsewhere: has_limits || group.is_autoscaled || group.is_managed_elsewhere,
    }
}

fn count_field(planner: &Planner<'_>, object: Declared<'_>, count: &Sourced<Fact<i32>>) -> CountField {
    let place = count.place.clone();
    let written = match count.value {
        Fact::Known(count) => count.into(),
        Fact::Unset => Value::Null,
        Fact::Invalid | Fact::Unknown => {
            // A pool entry may have the field from its class.
            let is_own = place.object == object.object.id();
            let holder = if is_own { object } else { planner.cache.read(planner.input.object(place.object)) };
            holder.json.pointer(&place.pointer).cloned().unwrap_or_default()
        }
    };
    CountField { written, value: count.value.known(), place }
}
