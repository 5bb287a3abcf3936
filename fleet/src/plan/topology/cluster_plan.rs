//! Plans one Cluster: pairs its old entries with its new ones, and plans each pair as a group.

use std::collections::HashMap;

use model::Change;
use model::manifest::default_replicas;
use model::patches::TemplateHolder;
use node_autoscaling_policy::RequestError;

use super::cache::ComparisonCache;
use super::cluster::{ResolvedCluster, ResolvedEntry};
use super::cluster_update::ClusterUpdate;
use super::replica_cache::{ReplicaCache, ReplicaInputs};
use super::{entry_update, managed_control_plane, missing};
use crate::plan::builder::{ChangeBuilder, Held};
use crate::plan::declared::Declared;
use crate::plan::outcome::cause::{Blocker, Existence};
use crate::plan::outcome::{Cause, GroupChange};
use crate::plan::planned_group::PlannedGroup;
use crate::plan::planner::Planner;
use crate::plan::replicas::{AdmittedReplicas, CountField, ReplicaSpec};
use crate::plan::{existence, holds};

/// What happens to a Cluster as a whole.
enum Transition<'a> {
    Added {
        holds: ChangeBuilder,
    },
    Updated(ClusterUpdate<'a>),
    /// It has left the manifests, or its Namespace has.
    Removed,
}

/// The planning of one Cluster's entries.
pub(super) struct ClusterPlan<'a> {
    planner: &'a Planner<'a>,
    clusters: Change<Option<&'a ResolvedCluster<'a>>>,
    transition: Transition<'a>,
    replica_cache: &'a mut ReplicaCache,
    /// The counts of all its entries. They are read when the first entry is not in the cache.
    admitted: Option<AdmittedReplicas>,
}

impl<'a> ClusterPlan<'a> {
    /// `None` if neither the Cluster nor its class has changed, and its Namespace stays.
    pub(super) fn new(
        planner: &'a Planner<'a>,
        comparisons: &'a ComparisonCache,
        replica_cache: &'a mut ReplicaCache,
        clusters: Change<Option<&'a ResolvedCluster<'a>>>,
    ) -> Option<Self> {
        let transition = match clusters {
            Change { before: Some(before), after: Some(after) } => {
                match ClusterUpdate::new(planner, comparisons, Change { before, after }) {
                    Some(update) => Transition::Updated(update),
                    None => existence::of_namespace(planner, before.declared).map(|_| Transition::Removed)?,
                }
            }
            Change { before: None, after: Some(new) } => Transition::Added { holds: holds_of_new(new) },
            Change { after: None, .. } => Transition::Removed,
        };
        Some(Self { planner, clusters, transition, replica_cache, admitted: None })
    }

    /// The control plane's comes first.
    pub(super) fn changes(mut self) -> Result<Vec<GroupChange>, RequestError> {
        let changes = self.each_entry()?;
        let failed_patch = changes.iter().flat_map(|change| &change.causes).find_map(|cause| match &cause.value {
            Cause::Blocked(blocker @ Blocker::PatchFails { .. }) => Some((blocker.clone(), cause.place.clone())),
            _ => None,
        });
        let (Some((blocker, place)), Transition::Updated(update)) = (failed_patch, &mut self.transition) else {
            return Ok(changes);
        };
        // One entry's patch stops the work on all of them.
        update.shared.hold(Held::Everything, blocker, place);
        self.admitted = None;
        self.each_entry()
    }

    fn each_entry(&mut self) -> Result<Vec<GroupChange>, RequestError> {
        let mut changes = Vec::from_iter(self.control_plane());
        for holder in TemplateHolder::WORKERS {
            changes.extend(self.workers(holder)?);
        }
        Ok(changes)
    }

    /// `None` if nothing changes.
    fn control_plane(&self) -> Option<GroupChange> {
        let entries = self.clusters.map(|cluster| cluster?.control_plane());
        let entries = entries.each_ref();
        let latest = entries.latest()?;
        if !entries.any(|entry| entry.is_some_and(ResolvedEntry::has_machines)) {
            let Transition::Updated(update) = &self.transition else { return None };
            return managed_control_plane::change(update, entries.both()?);
        }
        let default = latest.class.and_then(|class| default_replicas(class.bootstrap.kind()));
        let replicas = entries.map_present(|entry| {
            ReplicaSpec::fixed(CountField::read(entry.cluster.declared, entry.view.replicas()), default)
        });
        let existence = match entries {
            Change { before: None, .. } => Some(Existence::NewTopology),
            Change { after: None, .. } => Some(Existence::RemovedTopology),
            _ => None,
        };
        self.finish(entries, existence, replicas)
    }

    fn workers(&mut self, holder: TemplateHolder) -> Result<Vec<GroupChange>, RequestError> {
        let lists = self.clusters.map(|cluster| cluster.into_iter().flat_map(|it| it.workers(holder)).collect());
        let pairs = pair_by_name(lists);
        let successors = first_new_entry_by_class(&pairs);
        let mut changes = Vec::new();
        for entries in pairs.iter().map(Change::each_ref) {
            let existence = match entries {
                Change { before: None, .. } => Some(Existence::NewEntry),
                Change { before: Some(old), after: None } => {
                    let successor = successors.get(old.worker_class()).map(|name| (*name).to_owned());
                    Some(Existence::RemovedEntry { successor })
                }
                _ => None,
            };
            let replicas = self.replicas(entries)?;
            changes.extend(self.finish(entries, existence, replicas));
        }
        Ok(changes)
    }

    /// The change to one entry. `existence` is set if it comes or goes, and gives way to that of the whole Cluster.
    fn finish(
        &self,
        entries: Change<Option<&ResolvedEntry<'_>>>,
        existence: Option<Existence>,
        replicas: Change<Option<ReplicaSpec>>,
    ) -> Option<GroupChange> {
        let latest = entries.latest()?;
        let count_in_dump = self.count_in_dump(latest.view.holder, latest.name());
        let change = match &self.transition {
            Transition::Added { holds } => holds.clone(),
            Transition::Updated(update) => match entries.both() {
                Some(entries) => entry_update::compare(update, entries, count_in_dump),
                None => update.shared.only_holds(),
            },
            Transition::Removed => ChangeBuilder::default(),
        };
        let existence =
            existence::of_object(self.planner, self.objects()).or_else(|| Some(existence?.at(latest.whole())));
        PlannedGroup { existence, replicas, count_in_dump, change }.finish(|| latest.group_name())
    }

    /// A pool entry's count and limits, from the cache if an earlier entry was sized alike.
    fn replicas(
        &mut self,
        entries: Change<Option<&ResolvedEntry<'_>>>,
    ) -> Result<Change<Option<ReplicaSpec>>, RequestError> {
        let Some(both) = entries.both() else { return self.admitted_replicas(entries) };
        let count_in_dump = self.count_in_dump(both.after.view.holder, both.after.name());
        let Some(inputs) = ReplicaInputs::of(both, count_in_dump) else { return self.admitted_replicas(entries) };
        if let Some(cached) = self.replica_cache.get(&inputs, both) {
            return Ok(cached.map(Some));
        }
        let replicas = self.admitted_replicas(entries)?;
        if let Some(specs) = replicas.each_ref().both() {
            self.replica_cache.insert(inputs, both, specs);
        }
        Ok(replicas)
    }

    /// The same, from the policy.
    fn admitted_replicas(
        &mut self,
        entries: Change<Option<&ResolvedEntry<'_>>>,
    ) -> Result<Change<Option<ReplicaSpec>>, RequestError> {
        let admitted = match self.admitted.take() {
            Some(admitted) => admitted,
            None => {
                AdmittedReplicas::read(self.planner, self.objects(), &|holder, name| self.count_in_dump(holder, name))?
            }
        };
        Ok(self.admitted.insert(admitted).take(entries.map_present(ResolvedEntry::whole)))
    }

    fn objects(&self) -> Change<Option<Declared<'_>>> {
        self.clusters.map_present(|cluster| cluster.declared)
    }

    fn count_in_dump(&self, holder: TemplateHolder, name: &str) -> Option<i32> {
        let cluster = self.objects().latest()?.object;
        self.planner.live_for(cluster)?.running_count_of_entry(cluster.key(), holder, name)
    }
}

/// What keeps a new Cluster from getting its machines.
fn holds_of_new(cluster: &ResolvedCluster<'_>) -> ChangeBuilder {
    let mut change = ChangeBuilder::default();
    holds::add_pause(None, cluster.declared, &mut change);
    missing::add_unknown_worker_class(cluster, &mut change);
    change
}

/// The new entries in their order, each with its old version, and then those that are only in the old list.
fn pair_by_name<'a>(lists: Change<Vec<ResolvedEntry<'a>>>) -> Vec<Change<Option<ResolvedEntry<'a>>>> {
    let positions: HashMap<_, _> =
        lists.before.iter().enumerate().map(|(position, old)| (old.name(), position)).collect();
    let mut unpaired: Vec<_> = lists.before.into_iter().map(Some).collect();
    let mut pairs = Vec::new();
    for new in lists.after {
        let before = positions.get(new.name()).and_then(|position| unpaired[*position].take());
        pairs.push(Change { before, after: Some(new) });
    }
    pairs.extend(unpaired.into_iter().flatten().map(|old| Change { before: Some(old), after: None }));
    pairs
}

/// For each worker class, the name of its first new entry. A removed entry of that class was most likely renamed.
fn first_new_entry_by_class<'a>(pairs: &[Change<Option<ResolvedEntry<'a>>>]) -> HashMap<&'a str, &'a str> {
    let mut names = HashMap::new();
    for pair in pairs {
        if let Change { before: None, after: Some(new) } = pair {
            names.entry(new.worker_class()).or_insert(new.name());
        }
    }
    names
}
