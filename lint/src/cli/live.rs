//! `--live`.

use node_autoscaling_lint::InputError;
use node_autoscaling_policy::plan::Live;

use crate::arguments::Arguments;
use crate::dump;

/// A dump that is cut off would give wrong counts, so any fault in one ends the run.
pub(crate) fn read(arguments: &Arguments) -> Result<Live, InputError> {
    let mut live = Live::default();
    for path in &arguments.live {
        let mut is_of_use = false;
        let errors = dump::open(path, None)?.objects(Live::wants, |object| {
            is_of_use = true;
            live.add(&object);
        });
        if let Some(error) = errors.into_iter().next() {
            return Err(error);
        } else if !is_of_use {
            let message = "this dump holds no node group, Cluster, NodePool, NodeClaim or Node. Did the command that wrote it fail?";
            return Err(InputError::in_file(&path.display().to_string(), message));
        }
    }
    Ok(live)
}
