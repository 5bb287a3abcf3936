//! Writes to standard output, and gives the exit status.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};
use std::process::ExitCode;

use fleet::why::PodVerdict;

use crate::{Level, Report};

/// The exit statuses. A worse one is greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    /// An object is denied, or a pod is blocked.
    Failed = 1,
    Unreadable = 2,
}

impl Status {
    pub fn of(report: &Report) -> Self {
        let has_blocked_pod = report.why.iter().flat_map(|it| &it.pods).any(|pod| pod.verdict == PodVerdict::Blocked);
        if !report.errors.is_empty() {
            Self::Unreadable
        } else if has_blocked_pod || report.count(Level::Deny) > 0 {
            Self::Failed
        } else {
            Self::Passed
        }
    }
}

/// Gives `status`, unless the writing fails.
pub fn finish(status: Status, write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader that stops early, such as head, changes nothing about the verdict.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("error: cannot write the report: {error}");
            ExitCode::from(Status::Unreadable as u8)
        }
        _ => ExitCode::from(status as u8),
    }
}
