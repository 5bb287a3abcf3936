//! Flux's `postBuild` variables in plain files. They need no renderer, so `--previous` fills them in too.

use std::collections::{HashMap, HashSet};

use super::build::Build;
use super::files::Files;
use super::inputs::Role;
use crate::gitops::flux::{Variables, is_substituted};
use crate::read::Source;
use crate::store::Manifests;

/// Returns the files that are now as Flux applies them. One that several builds fill in differently stays as it is.
pub(super) fn fill_in(builds: &[Build], files: &Files<'_>, side: &mut Manifests) -> HashSet<String> {
    let mut by_file: HashMap<&String, HashSet<Option<&Variables>>> = HashMap::new();
    for build in builds.iter().filter(|build| build.survey.names_machines) {
        for file in build.survey.inputs.with_role(Role::Resource).filter(|file| files.facts(file).names_machines) {
            by_file.entry(file).or_default().insert(build.definition.variables.as_ref());
        }
    }
    let mut filled = HashSet::new();
    for (file, variables) in by_file.into_iter().filter(|(_, variables)| variables.len() == 1) {
        if let Some(variables) = variables.into_iter().flatten().next() {
            // The lines stay where they are, as no value has a line break.
            let Ok(text) = variables.substitute(&files.tree.text(file)) else { continue };
            side.replace_text(Source::file(files.tree.shown_name(file), text), is_substituted);
        }
        filled.insert(file.clone());
    }
    filled
}
