//! The classes and templates that an object names.

use model::manifest::{ClusterClassSpec, ControlPlaneSpec, NodeGroupSpec, RancherPool, TemplateRole};

use super::declared::Declared;
use super::kinds::PlannedKind;
use super::references::HeldReference;
use crate::Key;

/// What its machines are made from. `api_group` is that of Cluster API's own kinds.
pub(super) fn needed_by(holder: Declared<'_>, api_group: &str) -> Vec<Key> {
    // A dump's items may lack their API group.
    let key = holder.object.key();
    let references = match PlannedKind::of(key, if key.group.is_empty() { "" } else { api_group }) {
        Some(PlannedKind::Cluster) => {
            return Vec::from_iter(Some(holder.key_of_class(api_group)).filter(|class| !class.name.is_empty()));
        }
        Some(PlannedKind::NodeGroup(_)) => {
            TemplateRole::BOTH.map(|role| NodeGroupSpec::of(holder.view).template(role)).into()
        }
        Some(PlannedKind::RancherCluster) => {
            RancherPool::all_of(holder.view).iter().map(RancherPool::machine_config).collect()
        }
        _ if key.kind == "ClusterClass" => {
            let entries = ClusterClassSpec::of(holder.view).entries();
            entries.iter().flat_map(|entry| TemplateRole::BOTH.map(|role| entry.template(role))).collect()
        }
        _ if key.kind.ends_with("ControlPlane") => vec![ControlPlaneSpec::of(holder.view).infrastructure()],
        _ => Vec::new(),
    };
    references.into_iter().filter(|to| to.is_set()).map(|to| HeldReference { holder, to }.key()).collect()
}
