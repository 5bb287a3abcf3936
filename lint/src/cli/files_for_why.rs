//! The files that `--why` reads: manifests, folders of them, and dumps.

use std::path::{Path, PathBuf};

use globset::Glob;
use node_autoscaling_policy::Policy;

use crate::sources::{ObjectSource, Paths};
use crate::store::{Kinds, Manifests};
use crate::why::{is_wanted_for_why, kinds_for_why};

pub struct FilesForWhy<'f> {
    pub paths: &'f [PathBuf],
    pub exclude: &'f [Glob],
    pub stdin_name: Option<&'f Path>,
    pub policy: &'f Policy,
}

impl ObjectSource for FilesForWhy<'_> {
    fn add_to(&self, side: &mut Manifests) {
        let Self { paths, exclude, stdin_name, policy } = *self;
        let (of_policy, kinds) = (Kinds::of(policy), &kinds_for_why(policy));
        let wants = |api_version: &str, kind: &str| is_wanted_for_why(&of_policy, api_version, kind);
        side.is_for_why = true;
        Paths { paths, exclude, base: &[], stdin_name, kinds, keeps_templates: false, streams: Some(&wants) }
            .add_to(side);
    }
}
