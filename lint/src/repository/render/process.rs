//! Runs a renderer, within limits.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use wait_timeout::ChildExt;

use crate::read::{MAX_FILE_BYTES, Source, without_credentials};

const SIZE_CHECKED_EVERY: Duration = Duration::from_millis(100);
const LONGEST_MESSAGE: usize = 400;
/// Where a renderer starts to quote an object, a patch or a value.
const QUOTATIONS: [&str; 11] = [
    "{",
    "map[",
    "[patch",
    "patch: ",
    "`",
    "\\n",
    "parse SM or JSON",
    "literal source",
    "unknown anchor",
    "invalid value",
    "env source",
];
/// Its standard output. An error is a clause that starts with `name`.
pub(super) fn run(name: &str, command: &mut Command, timeout: Duration) -> Result<String, String> {
    try_run(command, timeout)
        .unwrap_or_else(|error| match error.kind() {
            ErrorKind::NotFound => Err("is not on PATH".to_owned()),
            _ => Err(format!("cannot be run: {error}")),
        })
        .map_err(|what| format!("{name} {what}"))
}

fn try_run(command: &mut Command, timeout: Duration) -> io::Result<Result<String, String>> {
    let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    // In a group of its own, so that what it has started ends with it.
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?).process_group(0);
    let (mut child, start) = (command.spawn()?, Instant::now());
    let ended = loop {
        let status = child.wait_timeout(SIZE_CHECKED_EVERY)?;
        if output.metadata()?.len().max(errors.metadata()?.len()) > MAX_FILE_BYTES as u64 {
            break Err(format!("prints more than {} MiB", MAX_FILE_BYTES >> 20));
        } else if let Some(status) = status {
            break Ok(status);
        } else if start.elapsed() > timeout {
            break Err(format!("did not end within {} s, which --render-timeout sets", timeout.as_secs()));
        }
    };
    Ok(match ended {
        Ok(status) if status.success() => Ok(text_of(&mut output)?),
        Ok(status) => Err(format!("fails: {}", message(&text_of(&mut errors)?).unwrap_or_else(|| status.to_string()))),
        Err(why) => {
            // It may have ended by now.
            _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
            child.wait()?;
            Err(why)
        }
    })
}

fn text_of(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
    Ok(Source::decode("", &bytes).text)
}

/// The line that says what went wrong, up to where it starts to quote the input, which may hold secrets.
fn message(errors: &str) -> Option<String> {
    let mut lines = errors.lines().map(str::trim).filter(|line| !line.is_empty());
    let first_with = |is_wanted: fn(&str) -> bool| lines.clone().find(|line| is_wanted(&line.to_lowercase()));
    // What follows the error is often a listing of the input.
    let line = first_with(|line| line.starts_with("error") || line.starts_with("fatal"))
        .or_else(|| first_with(|line| line.contains("error") || line.contains("fail")))
        .or_else(|| lines.next())?;
    let line = line.strip_prefix("Error: ").or_else(|| line.strip_prefix("error: ")).unwrap_or(line);
    let quotation = QUOTATIONS.iter().filter_map(|start| line.find(start)).min();
    let words: Vec<_> = line[..quotation.unwrap_or(line.len())].split(' ').map(without_credentials).collect();
    let kept = words.join(" ");
    // Each cause is added at the end.
    let start = kept.ceil_char_boundary(kept.len().saturating_sub(LONGEST_MESSAGE));
    let cut = |is_cut| if is_cut { "…" } else { "" };
    Some(format!("{}{}{}", cut(start > 0), &kept[start..], cut(quotation.is_some())))
}
