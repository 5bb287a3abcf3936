//! `--why`, which reads large files as streams.

use std::path::Path;

use node_autoscaling_lint::{Dumps, Kinds, Manifests, Report, WHOLE_FILE_BYTES, kinds_for_why, why};
use node_autoscaling_policy::Policy;

use crate::arguments::{Arguments, is_stdin};
use crate::{dump, input};

pub(crate) fn run(policy: &Policy, arguments: &Arguments) -> Report {
    let (mut dumps, kinds) = (Dumps::in_namespace(&arguments.namespace), Kinds::of(policy));
    let mut stream = |path: &Path, manifests: &mut Manifests| {
        let is_small =
            !is_stdin(path) && path.metadata().is_ok_and(|it| it.is_file() && it.len() <= WHOLE_FILE_BYTES as u64);
        if !is_small {
            match dump::open(path, arguments.stdin_name.as_deref()) {
                Ok(dump) => dumps.add(dump, manifests, &kinds),
                Err(error) => manifests.errors.push(error),
            }
        }
        !is_small
    };
    let manifests = input::manifests_or_streams(&arguments.paths, &[], arguments, &kinds_for_why(policy), &mut stream);
    why(policy, manifests, dumps, &arguments.user(), arguments.cluster.as_deref())
}
