//! Both sides from git: the working tree, and the merge base. Git only reads, and writes not even its index.

use std::io::{BufRead, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use model::Change;

use super::links::Listing;
use super::{Content, Sides};
use crate::repository::path;

const ABSENT: &str = "000000";
const EXECUTABLE: &str = "100755";
const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

pub(in crate::repository) struct Checkout {
    pub top: PathBuf,
    may_fetch: bool,
    /// Settings that switch off each filter. A repository's `.gitattributes` could otherwise choose one to run.
    without_filters: Vec<String>,
}

/// A path that may differ from the base.
struct Difference {
    path: String,
    modes: Change<String>,
    old_blob: String,
}

/// Git that runs no hook, within [`limit_git`].
pub(in crate::repository) fn git_command(folder: &Path, may_fetch: bool) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).args(["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"]);
    limit_git(&mut git, may_fetch);
    git
}

/// Any git that the command starts prompts for nothing, and reaches no other repository unless it may fetch.
pub(in crate::repository) fn limit_git(command: &mut Command, may_fetch: bool) {
    command.env("GIT_ALLOW_PROTOCOL", if may_fetch { "https:http:ssh:git" } else { "" });
    command.env("GIT_TERMINAL_PROMPT", "0").env("GIT_OPTIONAL_LOCKS", "0").env("GIT_LFS_SKIP_SMUDGE", "1");
}

impl Checkout {
    pub(in crate::repository) fn around(folder: &Path, may_fetch: bool) -> Result<Self, String> {
        let mut checkout = Self { top: folder.to_owned(), may_fetch, without_filters: Vec::new() };
        let top = checkout.text(&["rev-parse", "--show-toplevel"]);
        checkout.top =
            top.map_err(|error| format!("--base needs a git checkout. {error}"))?.trim_end_matches('\n').into();
        let filters = checkout.text(&["config", "--name-only", "--get-regexp", r"^filter\."]).unwrap_or_default();
        checkout.without_filters = filters.lines().flat_map(|key| ["-c".to_owned(), format!("{key}=")]).collect();
        Ok(checkout)
    }

    pub(in crate::repository) fn remote_urls(&self) -> Vec<String> {
        let settings = self.text(&["config", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
        settings.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect()
    }

    /// Also returns the submodules that differ, whose old files are not in this repository.
    pub(in crate::repository) fn sides(&self, revision: &str) -> Result<(Sides, Vec<String>), String> {
        let base = self.merge_base(revision)?;
        let tracked = self.text(&["ls-files", "-z", "--cached", "--recurse-submodules"])?;
        let untracked = self.text(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        let mut head = Listing::default();
        tracked.split_terminator('\0').for_each(|path| _ = head.add_from_disk(&self.top, path));
        let mut old = head.clone();
        untracked.split_terminator('\0').for_each(|path| _ = head.add_from_disk(&self.top, path));

        let is_submodule = |it: &Difference| it.modes.before == SUBMODULE || it.modes.after == SUBMODULE;
        let (submodules, differences): (Vec<_>, Vec<_>) = self.differences(&base)?.into_iter().partition(is_submodule);
        for Difference { path, modes, .. } in &differences {
            let was_listed = old.files.remove(path).is_some() | old.links.remove(path).is_some();
            if !was_listed && modes.after != ABSENT {
                return Err(format!("{path} has changed, and is not in the working tree. Is the checkout sparse?"));
            }
        }
        let in_base = differences.iter().filter(|it| it.modes.before != ABSENT);
        // Pictures are large, and a partial clone leaves them out first.
        let (pictures, in_base): (Vec<_>, Vec<_>) = in_base.partition(|it| path::is_picture(&it.path));
        let blank = Content::InMemory { bytes: Arc::default(), is_executable: false };
        old.files.extend(pictures.iter().map(|it| (it.path.clone(), blank.clone())));
        for (Difference { path, modes, .. }, bytes) in in_base.iter().zip(self.blobs(&in_base)?) {
            if modes.before == LINK {
                old.links.insert(path.clone(), String::from_utf8_lossy(&bytes).into_owned());
            } else {
                let content = Content::InMemory { bytes: bytes.into(), is_executable: modes.before == EXECUTABLE };
                old.files.insert(path.clone(), content);
            }
        }
        let sides = Sides::new(Change { before: old.into_tree(), after: head.into_tree() });
        Ok((sides, submodules.into_iter().map(|it| it.path).collect()))
    }

    fn merge_base(&self, revision: &str) -> Result<String, String> {
        let commit = self.text(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        let commit = commit.map_err(|_| format!("git knows no commit {revision:?}. Check the name, or fetch it"))?;
        let base = self.text(&["merge-base", commit.trim(), "HEAD"]).map_err(|_| {
            format!("{revision:?} and HEAD have no commit in common. In a shallow clone, run `git fetch --unshallow`")
        })?;
        Ok(base.trim().to_owned())
    }

    /// Git goes by the files' times, so some of these are equal after all.
    fn differences(&self, base: &str) -> Result<Vec<Difference>, String> {
        let raw = self.text(&["diff-index", "-z", "--raw", "--no-renames", "--ignore-submodules=dirty", base, "--"])?;
        let fields: Vec<_> = raw.split_terminator('\0').collect();
        let difference = |[summary, path]: &[&str; 2]| {
            let mut words = summary.trim_start_matches(':').split(' ').map(str::to_owned);
            let modes = Change { before: words.next()?, after: words.next()? };
            Some(Difference { path: (*path).to_owned(), modes, old_blob: words.next()? })
        };
        Ok(fields.as_chunks().0.iter().filter_map(difference).collect())
    }

    fn blobs(&self, wanted: &[&Difference]) -> Result<Vec<Vec<u8>>, String> {
        let write_names = || {
            let mut names = tempfile::tempfile()?;
            wanted.iter().try_for_each(|it| writeln!(names, "{}", it.old_blob))?;
            names.rewind().map(|()| names)
        };
        let names = write_names().map_err(|error| format!("cannot write a temporary file: {error}"))?;
        let batch = self.run(&["cat-file", "--batch"], names.into())?;
        let mut rest = batch.as_slice();
        let mut next_blob = || {
            let mut header = String::new();
            rest.read_line(&mut header).ok()?;
            let mut bytes = vec![0; header.split_whitespace().nth(2)?.parse().ok()?];
            rest.read_exact(&mut bytes).and_then(|()| rest.skip_until(b'\n')).ok().map(|_| bytes)
        };
        let lacks = |path| format!("this clone lacks the base's {path}. In a partial clone, pass --fetch");
        wanted.iter().map(|it| next_blob().ok_or_else(|| lacks(&it.path))).collect()
    }

    fn text(&self, arguments: &[&str]) -> Result<String, String> {
        Ok(String::from_utf8_lossy(&self.run(arguments, Stdio::null())?).into_owned())
    }

    fn run(&self, arguments: &[&str], input: Stdio) -> Result<Vec<u8>, String> {
        let mut git = git_command(&self.top, self.may_fetch);
        let output = git.args(&self.without_filters).args(arguments).stdin(input).output();
        match output.map_err(|error| format!("Cannot run git: {error}"))? {
            output if output.status.success() => Ok(output.stdout),
            output => Err(format!("git {} says: {}", arguments[0], String::from_utf8_lossy(&output.stderr).trim())),
        }
    }
}
