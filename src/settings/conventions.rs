//! The settings that say what a Node will have.

use model::nodes::Conventions;

use super::Settings;

impl Conventions for Settings {
    fn syncs_label(&self, key: &str) -> bool {
        self.node_labels.is_additionally_synced(key)
    }

    fn ignores_taint(&self, key: &str) -> bool {
        self.scale_from_zero.ignore_taints.iter().any(|ignored| ignored.0 == key)
    }

    fn keeps_bootstrap_taints(&self) -> bool {
        self.scale_from_zero.bootstrap_taints
    }
}
