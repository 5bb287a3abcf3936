//! Makes a [`Group`] of what the policy's engine has read.

use std::collections::BTreeMap;

use model::document::{Json, Path};
use model::objects::keys::GroupKind;
use model::objects::limits::{Limit, Limits};
use model::objects::node_pool::{NodePool, ResourceLimit};
use model::objects::providers::GroupManager;
use model::objects::reference::Answer;
use model::objects::replicas::Count;
use model::objects::scalable::Scalable;
use model::syntax::resource::NODES;
use model::syntax::template;
use node_autoscaling_policy::{Admitted, Subject};

use super::group::{CountLimits, CountRange, Group, GroupId, Made, ScaledKind};
use super::prediction;
use crate::{Fact, Lookups, Sourced};

/// Gives the machines that may be running in the group of this kind and name.
pub type RunningCounts<'r> = &'r dyn Fn(ScaledKind, &str) -> Option<CountRange>;

pub(super) struct Describer<'d, 'a, 's> {
    pub admitted: &'d Admitted<'d, 'a>,
    pub lookups: &'d Lookups<'s>,
    pub environment: &'d str,
    pub running: RunningCounts<'d>,
}

impl Describer<'_, '_, '_> {
    pub(super) fn describe(&self) -> Option<Group> {
        let object = self.admitted.fixed();
        match &object.scalable {
            Some(scalable) => Some(self.node_group(scalable)),
            None => object.node_pool.as_deref().map(|pool| self.node_pool(pool)),
        }
    }

    fn node_group(&self, scalable: &Scalable<'_>) -> Group {
        let kind = match scalable.kind {
            GroupKind::MachineDeployment => ScaledKind::MachineDeployment,
            GroupKind::MachineSet => ScaledKind::MachineSet,
            GroupKind::MachinePool => ScaledKind::MachinePool,
        };
        let written = &scalable.limits;
        // Cluster API refuses a count beside a class's limits, so an entry with only a count has none.
        let may_inherit = !scalable.is_complete && (written.is_either_set() || !scalable.replicas.is_set);
        let limits = self.count_limits(written, if may_inherit { Fact::Unknown } else { Fact::Unset });
        let has_only_a_max = limits.min.value.is_unset() && written.max.count > Some(0);

        let first_count = || self.admitted.first_count().map_or(Fact::Unknown, Fact::Known);
        let count = self.declared(&scalable.replicas).unwrap_or_else(first_count);
        let group = self.group(kind, count, &scalable.replicas, limits);
        Group {
            count_after: self.count_after(&group.id),
            is_managed_elsewhere: scalable.is_managed_elsewhere(),
            is_autoscaled: written.usable().is_some() || has_only_a_max,
            pool_limits: self.pool_limits(scalable),
            prediction: written.scale_from_zero().then(|| prediction::of(self.admitted, self.lookups)).flatten(),
            ..group
        }
    }

    fn node_pool(&self, pool: &NodePool<'_>) -> Group {
        let amount = |limit: &ResourceLimit<'_>| match limit.amount {
            Some(amount) => Fact::Known(amount),
            None => self.unusable(&limit.path, limit.text),
        };
        let as_written = |limit: &ResourceLimit<'_>| {
            let text = amount(limit).map(|_| limit.text.unwrap_or_default().to_owned());
            (limit.resource.to_owned(), self.sourced(text, &limit.path))
        };
        let max = match pool.limit(NODES) {
            Some(limit) => {
                let count = amount(limit).map(|nodes| nodes.as_count().try_into().unwrap_or(i32::MAX));
                self.sourced(count, &limit.path)
            }
            None => self.sourced(self.absent(&pool.limits_path, Fact::Unset), &pool.limits_path),
        };
        let limits = CountLimits { min: self.sourced(Fact::Unset, &pool.limits_path), max };
        let count = self.declared(&pool.replicas).unwrap_or(Fact::Unset);
        Group {
            is_autoscaled: !pool.is_static(),
            resource_limits: pool.limits.iter().map(as_written).collect(),
            ..self.group(ScaledKind::NodePool, count, &pool.replicas, limits)
        }
    }

    /// What every kind of group has.
    fn group(&self, kind: ScaledKind, count: Fact<i32>, replicas: &Count<'_>, limits: CountLimits) -> Group {
        let object = self.admitted.fixed();
        let subject = Subject::from(self.admitted.identity);
        let name = if object.entry.is_some() { subject.pool.clone().unwrap_or_default() } else { subject.name.clone() };
        let path = object.entry.map_or(Path::root(replicas.path.arena), |entry| entry.path);
        Group {
            id: GroupId {
                environment: self.environment.to_owned(),
                namespace: subject.namespace.clone(),
                cluster: subject.cluster.clone(),
                kind,
                name,
            },
            subject,
            place: self.lookups.place(&path),
            made: self.made(),
            class_entry: object.class_entry.map(|path| self.lookups.place(&path)),
            is_stored: self.admitted.is_stored(),
            count: self.sourced(count, &replicas.path),
            declares_count: replicas.is_set,
            count_after: None,
            is_managed_elsewhere: false,
            limits,
            is_autoscaled: false,
            pool_limits: None,
            resource_limits: BTreeMap::new(),
            prediction: None,
            details: (),
        }
    }

    fn made(&self) -> Made {
        let (object, identity) = (self.admitted.fixed(), self.admitted.identity);
        let metadata = self.admitted.json.get("metadata");
        let uid = |holder: &Json<'_>| holder.get("uid").as_str().map(str::to_owned);
        if object.entry.is_some() {
            return Made::Later { cluster_uid: uid(metadata) };
        }
        let is_owned_by_topology =
            |group: &Scalable<'_>| group.metadata.labels.contains("topology.cluster.x-k8s.io/owned");
        let is_from_entry = identity.pool.is_some_and(|pool| pool != identity.name)
            || GroupManager::of(object) == Some(GroupManager::Rancher)
            || object.scalable.as_ref().is_some_and(is_owned_by_topology);
        if !is_from_entry {
            return Made::Directly;
        }
        Made::FromEntry { owner_uids: metadata.get("ownerReferences").items().iter().filter_map(uid).collect() }
    }

    /// `None` if neither the author nor a fix gave a count.
    fn declared(&self, count: &Count<'_>) -> Option<Fact<i32>> {
        count.value.map(Fact::Known).or_else(|| count.is_set.then(|| self.unusable(&count.path, None)))
    }

    fn count_after(&self, id: &GroupId) -> Option<CountRange> {
        let now = (self.running)(id.kind, &id.name)?;
        Some(CountRange { fewest: self.admitted.count_after(now.fewest)?, most: self.admitted.count_after(now.most)? })
    }

    fn pool_limits(&self, scalable: &Scalable<'_>) -> Option<CountLimits> {
        match self.admitted.written.pool.as_ref() {
            Answer::Found(pool) => {
                let limits = pool.limits.as_ref().filter(|limits| limits.is_either_set())?;
                Some(self.count_limits(limits, Fact::Unset))
            }
            Answer::Missing | Answer::Failed => {
                let unknown = self.sourced(Fact::Unknown, &scalable.replicas.path.parent());
                Some(CountLimits { min: unknown.clone(), max: unknown })
            }
            Answer::NotAsked => None,
        }
    }

    fn count_limits(&self, limits: &Limits<'_>, if_absent: Fact<i32>) -> CountLimits {
        let one = |limit: &Limit<'_>| {
            let fact = match limit.count {
                Some(count) => Fact::Known(count),
                None if limit.is_set => self.unusable(&limit.path, limit.text),
                None => self.absent(&limit.path, if_absent),
            };
            self.sourced(fact, &limit.path)
        };
        CountLimits { min: one(&limits.min), max: one(&limits.max) }
    }

    /// A value that is written, and is not what its field takes. `text` is `None` if it has the wrong type.
    fn unusable<T>(&self, path: &Path<'_>, text: Option<&str>) -> Fact<T> {
        let text = text.or_else(|| self.wrong_type_at(path)?.as_str());
        if text.is_some_and(template::is_templated) { Fact::Unknown } else { Fact::Invalid }
    }

    /// A value that was not found in a map. If the map cannot be read, it may yet hold the value.
    fn absent<T>(&self, map: &Path<'_>, otherwise: Fact<T>) -> Fact<T> {
        let is_unreadable = self.wrong_type_at(map).is_some() || self.wrong_type_at(&map.parent()).is_some();
        if is_unreadable { Fact::Unknown } else { otherwise }
    }

    fn wrong_type_at(&self, path: &Path<'_>) -> Option<&Json<'_>> {
        self.admitted.wrong_types.iter().find(|it| it.path.pointer() == path.pointer()).map(|it| it.found)
    }

    fn sourced<T>(&self, value: T, path: &Path<'_>) -> Sourced<T> {
        Sourced { value, place: self.lookups.place(path) }
    }
}
