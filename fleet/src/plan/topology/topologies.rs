//! Finds each Cluster's class, and keeps what Clusters share.

use std::collections::HashMap;
use std::rc::Rc;

use model::Change;
use node_autoscaling_policy::RequestError;

use super::cache::ComparisonCache;
use super::class::ResolvedClass;
use super::cluster::ResolvedCluster;
use super::cluster_plan::ClusterPlan;
use super::replica_cache::ReplicaCache;
use crate::ObjectId;
use crate::plan::declared::Declared;
use crate::plan::outcome::GroupChange;
use crate::plan::planner::Planner;

/// Plans Clusters, one after another.
pub(in crate::plan) struct Topologies<'a> {
    planner: &'a Planner<'a>,
    classes: HashMap<ObjectId, Rc<ResolvedClass<'a>>>,
    comparisons: ComparisonCache,
    replicas: ReplicaCache,
}

impl<'a> Topologies<'a> {
    pub(in crate::plan) fn new(planner: &'a Planner<'a>) -> Self {
        Self {
            planner,
            classes: HashMap::new(),
            comparisons: ComparisonCache::default(),
            replicas: ReplicaCache::new(planner.input.snapshots.after.policy.has_overrides()),
        }
    }

    /// The changes to its control plane and its pool entries.
    pub(in crate::plan) fn plan_cluster(
        &mut self,
        objects: Change<Option<Declared<'_>>>,
    ) -> Result<Vec<GroupChange>, RequestError> {
        let classes = objects.map(|cluster| self.class_of(cluster?));
        let clusters =
            objects.zip_with(classes.as_ref(), |cluster, class| Some(ResolvedCluster::new(cluster?, class.as_deref())));
        match ClusterPlan::new(self.planner, &self.comparisons, &mut self.replicas, clusters.each_ref()) {
            Some(plan) => plan.changes(),
            None => Ok(Vec::new()),
        }
    }

    /// The class that a Cluster names, which is read when the first Cluster asks for it.
    fn class_of(&mut self, cluster: Declared<'_>) -> Option<Rc<ResolvedClass<'a>>> {
        let planner = self.planner;
        let class = planner.follow(cluster, &cluster.key_of_class(planner.api_group))?;
        let read = || Rc::new(ResolvedClass::read(planner, class));
        Some(Rc::clone(self.classes.entry(class.object.id()).or_insert_with(read)))
    }
}
