//! What a Cluster lacks. The topology controller does nothing for it until it has the class and all of its templates.

use model::Change;
use model::patches::TemplateHolder;
use model::syntax::placeholder;

use super::class_comparison::ClassComparison;
use super::cluster::{ResolvedCluster, ResolvedEntry};
use crate::Sourced;
use crate::plan::builder::{ChangeBuilder, Held};
use crate::plan::existence;
use crate::plan::outcome::cause::{Blocker, KindAndName};
use crate::plan::planner::Planner;

/// Adds the class, or one of its templates, if the change has taken it from the Cluster.
pub(super) fn add_what_is_lost(
    planner: &Planner<'_>,
    clusters: Change<&ResolvedCluster<'_>>,
    classes: &ClassComparison,
    change: &mut ChangeBuilder,
) {
    if has_lost_class(planner, clusters) {
        let class = KindAndName::new("ClusterClass", clusters.after.spec.class().name);
        change.stall(Held::Everything, Blocker::MissingClass(class), clusters.after.place_of_class_name());
    }
    if let Some(Sourced { value: template, place }) = classes.lost_template.clone() {
        change.stall(Held::Everything, Blocker::MissingTemplateOfClass(template), place);
    }
}

/// Whether the manifests had the Cluster's class, and the one that it names now is nowhere.
fn has_lost_class(planner: &Planner<'_>, clusters: Change<&ResolvedCluster<'_>>) -> bool {
    let Change { before: Some(old_class), after: None } = clusters.map(|cluster| cluster.class) else { return false };
    let keys = clusters.map(|cluster| cluster.declared.key_of_class(planner.api_group));
    if keys.after.name.is_empty() || placeholder::is_in(&keys.after.name) || planner.may_miss_new_objects() {
        return false;
    }
    if keys.differs() {
        planner.input.live.stored(&keys.after).is_none()
    } else {
        existence::is_pruned(planner, old_class.declared)
    }
}

/// Adds the first entry whose worker class is missing. The webhook then refuses the whole Cluster.
pub(super) fn add_unknown_worker_class(cluster: &ResolvedCluster<'_>, change: &mut ChangeBuilder) {
    for entry in TemplateHolder::WORKERS.into_iter().flat_map(|holder| cluster.workers(holder)) {
        if let Some(blocker) = unknown_worker_class(&entry) {
            return change.hold(Held::Everything, blocker, entry.place_of_worker_class());
        }
    }
}

/// Set if the manifests have the class, and that is certain to lack the entry's worker class.
pub(super) fn unknown_worker_class(entry: &ResolvedEntry<'_>) -> Option<Blocker> {
    let class = entry.cluster.class?.declared;
    let name = entry.worker_class();
    let is_missing = entry.class.is_none() && !placeholder::is_in(name);
    is_missing.then(|| Blocker::MissingWorkerClass { class: class.kind_and_name(), name: name.to_owned() })
}
