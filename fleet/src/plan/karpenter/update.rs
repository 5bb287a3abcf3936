//! What an update does to a NodePool's Nodes, apart from its count.

use model::Change;
use model::document::pointer;
use model::manifest::as_count;
use model::objects::node_pool::fields::Version;
use model::rollout::{self, node_pool};

use super::pool::DeclaredPool;
use super::requirements::PresentNodes;
use super::{budgets, node_class, requirements};
use crate::Sourced;
use crate::plan::builder::{ChangeBuilder, Held};
use crate::plan::outcome::cause::{Blocker, InPlaceEdit};
use crate::plan::outcome::node_pool_cause::{NodePoolBlocker, NodePoolCause};
use crate::plan::outcome::{Cause, Effect, Pace};
use crate::plan::planner::Planner;
use crate::plan::{holds, in_place};
use crate::snapshot::PoolNode;

/// `nodes` and `count_in_dump` are set where a dump shows them.
pub(super) fn compare(
    planner: &Planner<'_>,
    pools: Change<&DeclaredPool<'_>>,
    nodes: Option<&[PoolNode]>,
    count_in_dump: Option<i32>,
) -> ChangeBuilder {
    let objects = pools.map(|pool| pool.declared);
    let specs = objects.map(|object| object.spec().value);
    let mut change = ChangeBuilder::default();

    // What drifts every Node.
    for difference in node_pool::hashed(specs) {
        let values = specs.at(&difference.pointer());
        let difference = difference.with_items(values);
        change.add(Cause::of_difference(&difference), objects.after.place_in_spec(&difference));
    }
    node_class::add(planner, objects, &mut change);
    if change.is_caused(Effect::Replace) {
        change.drifting = nodes.unwrap_or_default().iter().map(|node| node.name.clone()).collect();
    }

    // What may take some of them.
    let operating_system = node_class::operating_system(planner, objects.before);
    requirements::add(pools, PresentNodes { in_dump: nodes, operating_system }, &mut change);
    if pools.after.view.consolidation > pools.before.view.consolidation {
        change.add(Cause::NodePool(NodePoolCause::MoreConsolidation), objects.after.place("/spec/disruption"));
    }

    // What takes none.
    add_limits(pools, &mut change);
    let compared = [&node_pool::NEVER_IN_PLACE[..], &[rollout::requirements::FIELD]].concat();
    let version = Version::of(objects.after.api_version());
    change.extend(in_place::of_object(objects, &compared).into_iter().map(|edit| mark_unknown_field(edit, version)));

    // What holds it up, and how fast it goes.
    if pools.map(|pool| pool.view.is_static()).differs() {
        let place = pools.after.place(&pools.after.view.replicas.path);
        change.stall(Held::Everything, Blocker::NodePool(NodePoolBlocker::StaticOrDynamic), place);
    }
    holds::add_gitops_mark(objects.after, &mut change);
    budgets::add(planner, pools, nodes, &mut change);
    let running = count_in_dump.or(as_count(objects.before.replicas().value));
    change.pace = Some(Pace::of_budgets(&pools.after.view.budgets, running));
    change
}

fn mark_unknown_field(Sourced { value, place }: Sourced<Cause>, version: Option<Version>) -> Sourced<Cause> {
    match value {
        Cause::InPlace(InPlaceEdit::Field(edit)) if version.is_some_and(|version| version.lacks(&place.pointer)) => {
            Cause::NodePool(NodePoolCause::NoSuchField(edit)).at(place)
        }
        other => other.at(place),
    }
}

/// Adds each of `limits` that is another amount, and is not only spelled differently.
fn add_limits(pools: Change<&DeclaredPool<'_>>, change: &mut ChangeBuilder) {
    for difference in node_pool::limits(pools.map(|pool| pool.declared.spec().value)) {
        let resource = pointer::steps(&difference.inside).next().unwrap_or_default();
        let amounts = pools.map(|pool| pool.limit(&resource));
        if amounts.before.is_none() || amounts.differs() {
            let place = pools.after.declared.place_in_spec(&difference);
            change.add(Cause::NodePool(NodePoolCause::Limit((&difference).into())), place);
        }
    }
}
