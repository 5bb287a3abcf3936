//! Gets remote charts and repositories, each once in a run.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::Limits;
use super::process::run;
use super::stage::Stage;
use super::tools::tool;
use crate::repository::recipe::{Package, Remote};
use crate::repository::tree::{Tree, git_command};

/// It lasts as long as its stage.
pub(super) struct Fetched<T> {
    pub value: T,
    _stage: Stage,
}

type Outcome<T> = Result<Arc<Fetched<T>>, String>;

/// A thread that asks for what another is fetching waits for it.
pub(super) struct Once<K, T>(Mutex<HashMap<K, Arc<OnceLock<Outcome<T>>>>>);

impl<K, T> Default for Once<K, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, T> Once<K, T> {
    pub(super) fn get(&self, key: &K, fetch: impl FnOnce(&Stage) -> Result<T, String>) -> Outcome<T> {
        let cell =
            self.0.lock().expect("no thread panics while it has the lock").entry(key.clone()).or_default().clone();
        let on_new_stage = || {
            let stage = Stage::new()?;
            let value = fetch(&stage).map_err(|error| stage.tidy(&error))?;
            Ok(Fetched { value, _stage: stage }.into())
        };
        cell.get_or_init(on_new_stage).clone()
    }
}

/// The folder that it is unpacked in.
pub(super) fn package(
    Package { url, name, version }: &Package,
    stage: &Stage,
    limits: Limits,
) -> Result<PathBuf, String> {
    let mut helm = tool("helm", stage, limits);
    helm.args(["pull", "--untar", "--version", version, "--untardir"]).arg(stage.path(""));
    match url.split_once("://") {
        Some(("oci", _)) => helm.args(["--", &format!("{}/{name}", url.trim_end_matches('/'))]),
        Some(("https" | "http", _)) => helm.args(["--repo", url, "--", name]),
        _ => return Err(format!("the address of the chart {name:?} is not of https, http or oci")),
    };
    run("helm pull", &mut helm, limits.timeout)?;
    let unpacked = stage.path("").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    unpacked.into_iter().find(|it| it.join("Chart.yaml").is_file()).ok_or_else(|| format!("{name:?} is no chart"))
}

pub(super) fn repository(Remote { url, revision }: &Remote, stage: &Stage, limits: Limits) -> Result<Tree, String> {
    let revision = if revision.is_empty() { "HEAD" } else { revision };
    let fetch = ["fetch", "--quiet", "--depth=1", "--", url, revision];
    for arguments in [&["init", "--quiet"][..], &fetch, &["checkout", "--quiet", "FETCH_HEAD"]] {
        let mut git = git_command(&stage.path(""), true);
        // In a hook these name the user's own repository. The attributes would choose among the user's filters.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        run(&format!("git {}", arguments[0]), git.args(arguments), limits.timeout)?;
        super::stage::write(&stage.path(".git/info/attributes"), "* -filter\n")?;
    }
    Ok(Tree::of_fetched(&stage.path("")))
}
