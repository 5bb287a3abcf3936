//! Dumps of what runs now, beside a plan.

use std::path::PathBuf;

use fleet::plan::is_wanted_from_cluster;

use super::{ObjectSource, dump};
use crate::read::InputError;
use crate::store::Manifests;

pub struct LiveDumps<'p>(pub &'p [PathBuf]);

impl ObjectSource for LiveDumps<'_> {
    fn add_to(&self, side: &mut Manifests) {
        for path in self.0 {
            match dump::open(path, None).map(|dump| side.add_dump(dump, &is_wanted_from_cluster)) {
                Ok(0) if side.errors.is_empty() => {
                    let message = "this dump holds no node group, Cluster, NodePool, NodeClaim or Node. \
                                   Did the command that wrote it fail?";
                    side.errors.push(InputError::in_file(&path.display().to_string(), message));
                }
                Ok(_) => {}
                Err(error) => side.errors.push(error),
            }
        }
        side.complete_cluster(&is_wanted_from_cluster);
    }
}
