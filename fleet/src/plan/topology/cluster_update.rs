//! A Cluster that is on both sides of the change: what all of its entries share.

use model::Change;
use model::manifest::{AnyObject, ClusterSpec, text};
use model::rollout::upgrade::{self, Refusal};
use serde_json::{Value, json};

use super::cache::ComparisonCache;
use super::cluster::ResolvedCluster;
use super::missing;
use super::variables::StoredVariables;
use crate::plan::builder::{ChangeBuilder, Held};
use crate::plan::holds;
use crate::plan::outcome::Cause;
use crate::plan::outcome::cause::Blocker;
use crate::plan::planner::Planner;

pub(super) struct ClusterUpdate<'a> {
    pub planner: &'a Planner<'a>,
    pub cache: &'a ComparisonCache,
    pub variables: StoredVariables,
    /// Whether neither its class nor any template of that has changed.
    pub has_same_class: bool,
    /// Whether its manifest and its variables are as they were, so that only the class can change a template.
    pub is_untouched: bool,
    /// Why the new version is refused if the base's version is the one that runs, where no dump shows which does.
    pub possible_refusal: Option<Refusal>,
    /// The causes and holds that reach every entry.
    pub shared: ChangeBuilder,
}

impl<'a> ClusterUpdate<'a> {
    /// `None` if neither the Cluster nor its class has changed.
    pub(super) fn new(
        planner: &'a Planner<'a>,
        cache: &'a ComparisonCache,
        clusters: Change<&ResolvedCluster<'_>>,
    ) -> Option<Self> {
        let classes = cache.of_classes(planner, clusters.map(|cluster| cluster.class));
        let has_same_manifest = clusters.map(|cluster| cluster.declared.json).is_equal();
        if classes.is_same && has_same_manifest {
            return None;
        }
        let new = clusters.after;
        let mut shared = ChangeBuilder::default();
        holds::add_pause(Some(clusters.before.declared), new.declared, &mut shared);
        // A class reaches a Cluster whatever the GitOps tool does with the Cluster's own manifest.
        if classes.is_same {
            holds::add_gitops_mark(new.declared, &mut shared);
        }
        if clusters.map(|cluster| cluster.spec.has_topology()).differs() {
            let place = new.declared.place(new.spec.topology().pointer);
            shared.hold(Held::Everything, Blocker::TopologyComesOrGoes, place);
        }
        let mut possible_refusal = None;
        match refused_upgrade(planner, clusters) {
            Some(Refused::Surely(refusal)) => add_refusal(refusal, new, classes.is_same, &mut shared),
            Some(Refused::IfBaseRuns(refusal)) => possible_refusal = Some(refusal),
            None => {}
        }
        missing::add_what_is_lost(planner, clusters, &classes, &mut shared);
        missing::add_unknown_worker_class(new, &mut shared);

        let variables = StoredVariables::new(
            clusters.map(|cluster| cluster.spec.variables().by_name()),
            clusters.map(ResolvedCluster::schema),
            variables_in_dump(planner, new).as_ref(),
        );
        let is_untouched = has_same_manifest && variables.are_untouched();
        Some(Self {
            planner,
            cache,
            variables,
            has_same_class: classes.is_same,
            is_untouched,
            possible_refusal,
            shared,
        })
    }
}

enum Refused {
    Surely(Refusal),
    /// The base's version may have been refused too, and the step from the one that runs may be sound.
    IfBaseRuns(Refusal),
}

fn refused_upgrade(planner: &Planner<'_>, clusters: Change<&ResolvedCluster<'_>>) -> Option<Refused> {
    let new = clusters.after;
    let versions = clusters.map(|cluster| text(cluster.spec.version().value));
    if versions.is_equal() {
        return None;
    }
    let stored = planner.stored_text(new.declared.object, &["spec", "topology", "version"]);
    let step = Change { before: stored.unwrap_or(versions.before), ..versions };
    let refusal = upgrade::of_topology(step, new.declared.view, new.class.map(|class| class.declared.view))?;
    Some(match refusal {
        Refusal::Downgrade | Refusal::SkipsMinor if stored.is_none() => Refused::IfBaseRuns(refusal),
        _ => Refused::Surely(refusal),
    })
}

fn add_refusal(refusal: Refusal, new: &ResolvedCluster<'_>, has_same_class: bool, shared: &mut ChangeBuilder) {
    let (blocker, place) = (Blocker::UpgradeRefused(refusal), new.declared.place(new.spec.version().pointer));
    if has_same_class {
        shared.stall(Held::Everything, blocker, place);
    } else {
        // What has changed in the class reaches the Cluster all the same.
        shared.add(Cause::Blocked(blocker), place);
    }
}

/// A map from the names to the values. `None` unless a dump has the Cluster with its topology.
fn variables_in_dump(planner: &Planner<'_>, cluster: &ResolvedCluster<'_>) -> Option<Value> {
    let stored = json!({ "spec": planner.stored(cluster.declared.object)?.field(&["spec"]) });
    let spec = ClusterSpec::of(AnyObject { json: &stored });
    spec.topology().value.is_object().then(|| spec.variables().by_name())
}
