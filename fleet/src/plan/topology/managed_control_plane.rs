//! What a class's patches do to a control plane that a cloud runs, which has settings for the cluster's Nodes.

use model::Change;
use model::patches::TemplateHolder;

use super::cluster::ResolvedEntry;
use super::cluster_update::ClusterUpdate;
use super::patch_data;
use super::template_comparison::TemplateComparison;
use crate::plan::builder::{ChangeBuilder, Resize};
use crate::plan::cloud_control_plane::TEMPLATE_ENDING;
use crate::plan::outcome::GroupChange;

/// `None` for any other control plane, and if nothing changes that may reach a Node.
pub(super) fn change(update: &ClusterUpdate<'_>, entries: Change<&ResolvedEntry<'_>>) -> Option<GroupChange> {
    let templates = entries.map(|entry| entry.class.map(|class| &class.bootstrap)).both()?;
    if !templates.after.kind().ends_with(TEMPLATE_ENDING) {
        return None;
    }
    let data = entries.zip_with(update.variables.values.as_ref(), patch_data::with_builtin);
    let comparison = TemplateComparison {
        templates,
        data: data.as_ref(),
        holder: TemplateHolder::ControlPlane,
        read_yaml: update.planner.input.read_yaml,
    };
    let mut change = ChangeBuilder::default();
    change.extend(comparison.causes_in_cloud_control_plane());
    change.build(|| entries.after.group_name(), Resize::default())
}
