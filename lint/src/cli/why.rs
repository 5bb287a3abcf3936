//! `--why`, which reads large files as streams.

use std::path::Path;

use node_autoscaling_lint::{Kinds, Manifests, Report, Store, WHOLE_FILE_BYTES, is_wanted_for_why, kinds_for_why, why};
use node_autoscaling_policy::Policy;

use crate::arguments::{Arguments, is_stdin};
use crate::{dump, input};

pub(crate) fn run(policy: &Policy, arguments: &Arguments) -> Report {
    let (mut store, kinds) = (Store::in_namespace(&arguments.namespace), Kinds::of(policy));
    let mut stream = |path: &Path, manifests: &mut Manifests| {
        let is_small =
            !is_stdin(path) && path.metadata().is_ok_and(|it| it.is_file() && it.len() <= WHOLE_FILE_BYTES as u64);
        if !is_small {
            match dump::open(path, arguments.stdin_name.as_deref()) {
                Ok(dump) => {
                    _ = manifests.add_dump(dump, &|api_version, kind| is_wanted_for_why(&kinds, api_version, kind))
                }
                Err(error) => manifests.errors.push(error),
            }
        }
        !is_small
    };
    input::add_or_stream(&arguments.paths, &[], arguments, &kinds_for_why(policy), &mut store.head, &mut stream);
    why(policy, store, &arguments.user(), arguments.cluster.as_deref())
}
