//! A request that a Node may meet with a device of some class, though its `allocatable` has none of the resource.

use model::syntax::quantity::Quantity;

use super::filter::{Misfit, Objection, Shortage};
use super::node_info::NodeInfo;
use crate::cluster::ClusterState;
use crate::why::reasons::DeviceReason;

/// What takes the place of the shortage. Only the scheduler runs a class's selectors, so it is never certain.
pub(super) fn doubt<'a>(
    state: &ClusterState,
    resource: &'a str,
    shortage: Shortage,
    node: &NodeInfo<'_>,
) -> Option<Objection<'a>> {
    let devices = &state.devices;
    let has_none = matches!(shortage, Shortage::NoneAtAll | Shortage::TooLittle { has: Quantity::ZERO });
    if !has_none || !devices.stands_for_a_class(resource) {
        return None;
    }
    let shows_slices = devices.has_slices() || state.sight.is_listed("ResourceSlice");
    let lacks_devices = shows_slices && node.running.is_some_and(|it| !devices.may_be_reached_from(it.name()));
    (!lacks_devices).then(|| Objection::unknown(Misfit::Other(DeviceReason::ComesFromClass { resource }.into())))
}
