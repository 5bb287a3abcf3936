//! The case corpus in `e2e-tests/cases`, which every host of the policy must agree with.

mod answer;
mod case;
mod examples;
mod hostile;
pub mod large_cluster;
mod load;
mod recipes;
pub mod remedy;
pub mod wapc;

use std::path::{Path, PathBuf};

pub use answer::Answer;
pub use case::{Case, Exchange, Expected, Replay, not_found, request};
pub use examples::{Example, examples};
pub use hostile::{Hostile, hostile_payloads};
pub use load::{CaseFile, case_files, cases, read_with_anchors};
pub use recipes::{Recipe, recipes};

// Spelled out here and not taken from the policy, so that a wrong key there fails the tests.
pub const MIN: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";
pub const MAX: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";

/// Parts the base, the change and the dump in an input of the plan's fuzz target.
pub const NEXT_FILE: &str = "\n# next file\n";

/// A path below the top of the repository.
pub fn project_path(relative: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is two levels down").join(relative)
}

/// Runs every case, and panics with all the failures at once.
pub fn check_all(cases: &[Case], mut run: impl FnMut(&Case) -> anyhow::Result<()>) {
    assert!(!cases.is_empty(), "there are no cases to run");
    let failures: Vec<_> =
        cases.iter().filter_map(|case| Some(format!("{}: {:#}", case.name, run(case).err()?))).collect();
    assert!(failures.is_empty(), "{} of {} cases failed:\n\n{}", failures.len(), cases.len(), failures.join("\n\n"));
    println!("{} cases agree", cases.len());
}

/// Every file below a folder of the project, sorted, and relative to the top of the repository.
pub fn files_below(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let folder = folder.as_ref();
    let entries = project_path(folder).read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let paths = entries.map(|entry| folder.join(entry.expect("the folder is readable").file_name()));
    let mut files: Vec<_> =
        paths.flat_map(|path| if project_path(&path).is_dir() { files_below(path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// One of the project's own files.
pub fn read_text(relative: impl AsRef<Path>) -> String {
    let path = project_path(relative);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// One of the project's own YAML or JSON files.
pub fn read_yaml(relative: impl AsRef<Path>) -> serde_json::Value {
    let path = relative.as_ref();
    serde_saphyr::from_str(&read_text(path)).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
