//! Where the linter comes from.

use std::fs;
use std::path::Path;

use super::job::{Job, LINTER};
use super::{PullRequest, scaling};
use crate::delivery::pack_into;

/// A job that is given no linter, and has none on PATH unless it is in `first_folder`.
fn job(pull_request: &PullRequest, first_folder: Option<&Path>) -> Job {
    let inherited = std::env::var_os("PATH").unwrap();
    let others = std::env::split_paths(&inherited).filter(|folder| !folder.join("node-autoscaling-lint").exists());
    let path = std::env::join_paths(first_folder.map(Path::to_owned).into_iter().chain(others)).unwrap();
    let mut job = pull_request.job("opened").with("linter", "");
    job.env.insert("PATH", path.into_string().unwrap());
    job
}

#[test]
fn the_release_is_downloaded_and_must_match_its_checksum() {
    let pull_request = scaling(3, 5);
    let job = job(&pull_request, None);
    job.run().expect(2, concat!("org/policy has no release v", env!("CARGO_PKG_VERSION")));

    let dist = tempfile::tempdir().unwrap();
    pack_into(dist.path());
    for file in fs::read_dir(dist.path()).unwrap().flatten() {
        let name = file.file_name().into_string().unwrap();
        pull_request.github.state().assets.insert(name, fs::read(file.path()).unwrap());
    }
    job.run().expect(0, "Plan: 2 to add");

    // The archive sorts before its checksum.
    pull_request.github.state().assets.first_entry().unwrap().get_mut().push(0);
    job.run().expect(2, "does not match its checksum");
    pull_request.github.state().assets.pop_last();
    job.run().expect(2, ".tar.gz.sha256. Put node-autoscaling-lint on PATH");
}

#[test]
fn a_linter_on_path_needs_no_release() {
    let pull_request = scaling(3, 5);
    job(&pull_request, Path::new(LINTER).parent()).run().expect(0, "Plan: 2 to add");
}
