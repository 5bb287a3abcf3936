//! The Cluster that an object belongs to. One that is deleted takes the object along, and one that is paused holds it.

use model::Change;

use crate::plan::builder::ChangeBuilder;
use crate::plan::declared::Declared;
use crate::plan::outcome::cause::Existence;
use crate::plan::planner::Planner;
use crate::plan::{existence, holds, recreation};
use crate::{Key, Sourced};

/// An object and its Cluster, each on the sides that have it.
pub(super) struct WithCluster<'a> {
    planner: &'a Planner<'a>,
    objects: Change<Option<Declared<'a>>>,
    clusters: Change<Option<Declared<'a>>>,
}

impl<'a> WithCluster<'a> {
    pub(super) fn find(planner: &'a Planner<'a>, objects: Change<Option<Declared<'a>>>, cluster: &str) -> Self {
        let cluster_of = |object: Declared<'a>| {
            planner.follow(object, &Key::new(planner.api_group, "Cluster", object.namespace(), cluster))
        };
        Self { planner, objects, clusters: objects.map(|object| cluster_of(object?)) }
    }

    /// Why the object comes or goes, by itself or with its Cluster.
    pub(super) fn existence(&self) -> Option<Sourced<Existence>> {
        let of_cluster = match self.clusters.both() {
            Some(clusters) => self.objects.before.and_then(|_| recreation::of_object(clusters, false)),
            None => self.removed_cluster().map(|cluster| existence::of_removed(self.planner, cluster)),
        };
        existence::gravest(existence::of_object(self.planner, self.objects), of_cluster)
    }

    /// A builder that has the Cluster's pause, or the end of it.
    pub(super) fn start_change(&self) -> ChangeBuilder {
        let mut change = ChangeBuilder::default();
        if let Some(cluster) = self.clusters.after {
            holds::add_pause(self.clusters.before, cluster, &mut change);
        }
        change
    }

    fn removed_cluster(&self) -> Option<Declared<'a>> {
        self.clusters.before.filter(|old| self.clusters.after.is_none() && self.planner.is_removed(old.object))
    }
}
