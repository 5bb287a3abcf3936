//! The summary of a job in GitHub Actions. It comes from the same run as the annotations, since rendering is slow.

use std::fs::File;
use std::io::{Error, Result};

use super::markdown;
use crate::Report;

/// The runner names the file in this variable.
const VARIABLE: &str = "GITHUB_STEP_SUMMARY";

/// Does nothing outside a job.
pub(super) fn append(report: &Report) -> Result<()> {
    let Some(path) = std::env::var_os(VARIABLE).filter(|path| !path.is_empty()) else { return Ok(()) };
    let file = File::options().create(true).append(true).open(&path);
    file.and_then(|mut file| markdown::print(report, &mut file))
        .map_err(|error| Error::other(format!("{}, which {VARIABLE} names: {error}", path.display())))
}
