//! Makes a [`Group`] of what the engine has read.

use std::collections::BTreeMap;

use model::document::{Json, Path};
use model::objects::keys;
use model::objects::limits::{Limit, Limits};
use model::objects::node_pool::{NodePool, ResourceLimit};
use model::objects::providers::GroupManager;
use model::objects::reference::Answer;
use model::objects::replicas::Count;
use model::objects::scalable::Scalable;
use model::syntax::template;
use node_autoscaling_policy::{Admitted, Subject};

use super::group::{CountLimits, CountRange, Group, GroupId, Made, ScaledKind};
use super::{details, prediction, true_nodes};
use crate::{Fact, Lookups, Sourced};

/// The fewest and the most machines that may be running in the group of this kind and name.
pub type RunningCounts<'r> = &'r dyn Fn(ScaledKind, &str) -> Option<CountRange>;

pub(super) struct Describer<'d, 'a, 's> {
    pub group: &'d Admitted<'d, 'a>,
    pub lookups: &'d Lookups<'s>,
    pub environment: &'d str,
    pub reads_nodes: bool,
    pub running: RunningCounts<'d>,
}

impl Describer<'_, '_, '_> {
    pub(super) fn describe(&self) -> Option<Group> {
        let object = self.group.fixed();
        match (&object.scalable, &object.node_pool) {
            (Some(scalable), _) => Some(self.node_group(scalable)),
            (_, pool) => pool.as_deref().map(|pool| self.node_pool(pool)),
        }
    }

    fn node_group(&self, scalable: &Scalable<'_>) -> Group {
        let kind = match scalable.kind {
            keys::GroupKind::MachineDeployment => ScaledKind::MachineDeployment,
            keys::GroupKind::MachineSet => ScaledKind::MachineSet,
            keys::GroupKind::MachinePool => ScaledKind::MachinePool,
        };
        let limits = &scalable.limits;
        // Cluster API refuses a count beside a class's limits, so an entry with only a count has none.
        let may_inherit = !scalable.is_complete && (limits.is_either_set() || !scalable.replicas.is_set);
        let sizes = self.sizes(limits, if may_inherit { Fact::Unknown } else { Fact::Unset });
        let count = self.sourced(self.count(scalable), &scalable.replicas.path);
        let has_prediction = limits.scale_from_zero() || self.reads_nodes;
        let group = self.group_with(kind, count, sizes, &scalable.replicas.path);
        let after = |running| self.group.count_after(running);
        Group {
            declares_count: scalable.replicas.is_set,
            count_after: (self.running)(kind, &group.id.name)
                .and_then(|now| Some(CountRange { fewest: after(now.fewest)?, most: after(now.most)? })),
            is_managed_elsewhere: scalable.is_managed_elsewhere(),
            is_autoscaled: limits.usable().is_some()
                || (group.limits.min.value == Fact::Unset && limits.max.count > Some(0)),
            pool_limits: self.pool_limits(scalable),
            prediction: has_prediction.then(|| prediction::of(self.group, self.lookups)).flatten(),
            details: self.reads_nodes.then(|| details::of_group(self.group, scalable, self.lookups)),
            nodes: self.reads_nodes.then(|| true_nodes::of_group(self.group, self.lookups)),
            ..group
        }
    }

    fn node_pool(&self, pool: &NodePool<'_>) -> Group {
        let amount = |limit: &ResourceLimit<'_>| match limit.amount {
            Some(amount) => Fact::Known(amount),
            None => self.unusable(&limit.path, limit.text),
        };
        let max = match pool.limit("nodes") {
            Some(limit) => {
                self.sourced(amount(limit).map(|it| it.as_count().try_into().unwrap_or(i32::MAX)), &limit.path)
            }
            None => self.sourced(self.absent(&pool.limits_path, Fact::Unset), &pool.limits_path),
        };
        let sizes = CountLimits { min: self.sourced(Fact::Unset, &pool.limits_path), max };
        let count = self.sourced(self.declared(&pool.replicas).unwrap_or(Fact::Unset), &pool.replicas.path);
        let as_written = |limit: &ResourceLimit<'_>| {
            let text = amount(limit).map(|_| limit.text.unwrap_or_default().to_owned());
            (limit.resource.to_owned(), self.sourced(text, &limit.path))
        };
        Group {
            declares_count: pool.is_static(),
            is_autoscaled: !pool.is_static(),
            resource_limits: pool.limits.iter().map(as_written).collect(),
            details: self.reads_nodes.then(|| details::of_node_pool(pool, self.lookups)),
            nodes: self.reads_nodes.then(|| true_nodes::of_node_pool(pool, self.lookups)),
            ..self.group_with(ScaledKind::NodePool, count, sizes, &pool.replicas.path)
        }
    }

    /// `field` is any field of the group.
    fn group_with(&self, kind: ScaledKind, count: Sourced<Fact<i32>>, limits: CountLimits, field: &Path<'_>) -> Group {
        let (object, subject) = (self.group.fixed(), Subject::from(self.group.identity));
        let name = if object.entry.is_some() { subject.pool.clone().unwrap_or_default() } else { subject.name.clone() };
        let (namespace, cluster) = (subject.namespace.clone(), subject.cluster.clone());
        Group {
            id: GroupId { environment: self.environment.to_owned(), namespace, cluster, kind, name },
            place: self.lookups.place(&object.entry.map_or(Path::root(field.arena), |entry| entry.path)),
            made: self.made(),
            class_entry: object.class_entry.map(|path| self.lookups.place(&path)),
            is_stored: self.group.is_stored(),
            subject,
            count,
            limits,
            declares_count: false,
            count_after: None,
            is_managed_elsewhere: false,
            is_autoscaled: false,
            pool_limits: None,
            resource_limits: BTreeMap::new(),
            details: None,
            nodes: None,
            prediction: None,
        }
    }

    fn made(&self) -> Made {
        let (object, identity, metadata) = (self.group.fixed(), self.group.identity, self.group.json.get("metadata"));
        let uid = |holder: &Json<'_>| holder.get("uid").as_str().map(str::to_owned);
        let is_from_entry = identity.pool.is_some_and(|pool| pool != identity.name)
            || GroupManager::of(object) == Some(GroupManager::Rancher)
            || object
                .scalable
                .as_ref()
                .is_some_and(|it| it.metadata.labels.contains("topology.cluster.x-k8s.io/owned"));
        match metadata.get("ownerReferences") {
            _ if object.entry.is_some() => Made::Later { cluster_uid: uid(metadata) },
            _ if !is_from_entry => Made::Directly,
            Json::List(owners) => Made::FromEntry { owner_uids: owners.iter().filter_map(uid).collect() },
            _ => Made::FromEntry { owner_uids: Vec::new() },
        }
    }

    fn count(&self, scalable: &Scalable<'_>) -> Fact<i32> {
        let default = || self.group.first_count().map_or(Fact::Unknown, Fact::Known);
        self.declared(&scalable.replicas).unwrap_or_else(default)
    }

    /// `None` if neither the author nor a fix gave a count.
    fn declared(&self, count: &Count<'_>) -> Option<Fact<i32>> {
        count.value.map(Fact::Known).or_else(|| count.is_set.then(|| self.unusable(&count.path, None)))
    }

    fn pool_limits(&self, scalable: &Scalable<'_>) -> Option<CountLimits> {
        match self.group.written.pool.as_ref() {
            Answer::Found(pool) => {
                pool.limits.as_ref().filter(|it| it.is_either_set()).map(|limits| self.sizes(limits, Fact::Unset))
            }
            Answer::Missing | Answer::Failed => {
                let unknown = self.sourced(Fact::Unknown, &scalable.replicas.path.parent());
                Some(CountLimits { min: unknown.clone(), max: unknown })
            }
            Answer::NotAsked => None,
        }
    }

    fn sizes(&self, limits: &Limits<'_>, if_absent: Fact<i32>) -> CountLimits {
        let size = |limit: &Limit<'_>| {
            let fact = match limit.count {
                Some(count) => Fact::Known(count),
                None if limit.is_set => self.unusable(&limit.path, limit.text),
                None => self.absent(&limit.path, if_absent),
            };
            self.sourced(fact, &limit.path)
        };
        CountLimits { min: size(&limits.min), max: size(&limits.max) }
    }

    /// For a value that is written, and is not what its field takes. `text` is `None` if it has the wrong type.
    fn unusable<T>(&self, path: &Path<'_>, text: Option<&str>) -> Fact<T> {
        if text.or_else(|| self.wrong_type_at(path)?.as_str()).is_some_and(template::is_templated) {
            Fact::Unknown
        } else {
            Fact::Invalid
        }
    }

    /// A map that cannot be read may hold the value.
    fn absent<T>(&self, map: &Path<'_>, otherwise: Fact<T>) -> Fact<T> {
        if self.wrong_type_at(map).or_else(|| self.wrong_type_at(&map.parent())).is_some() {
            Fact::Unknown
        } else {
            otherwise
        }
    }

    fn wrong_type_at(&self, path: &Path<'_>) -> Option<&Json<'_>> {
        self.group.wrong_types.iter().find(|it| it.path.pointer() == path.pointer()).map(|it| it.found)
    }

    fn sourced<T>(&self, value: T, path: &Path<'_>) -> Sourced<T> {
        Sourced { value, place: self.lookups.place(path) }
    }
}
