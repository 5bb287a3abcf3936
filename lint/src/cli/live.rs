//! `--live`.

use fleet::plan::is_wanted_from_cluster;
use node_autoscaling_lint::{InputError, Manifests};

use crate::arguments::Arguments;
use crate::dump;

/// A dump that is cut off would give wrong counts, so any fault in one ends the run.
pub(crate) fn add(arguments: &Arguments, live: &mut Manifests) -> Result<(), InputError> {
    for path in &arguments.live {
        let wanted = live.add_dump(dump::open(path, None)?, &is_wanted_from_cluster);
        if wanted == 0 && live.errors.is_empty() {
            let message = "this dump holds no node group, Cluster, NodePool, NodeClaim or Node. Did the command that wrote it fail?";
            return Err(InputError::in_file(&path.display().to_string(), message));
        }
    }
    live.complete_cluster(&is_wanted_from_cluster);
    live.errors.first().cloned().map_or(Ok(()), Err)
}
