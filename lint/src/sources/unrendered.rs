//! Finds the changed files from which Helm, kustomize or Flux make manifests with machines. The linter renders none
//! of them, so a plan that kept silent about one could say "no change" and be wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};

use fleet::Side;
use model::Change;

use super::file::read_file;
use super::paths::Paths;
use super::{kustomize, walk};
use crate::read::Source;
use crate::store::{Kustomization, Manifests, Store, Unrendered};

const WORDS_FOR_MACHINES: [&str; 9] = [
    "cluster.x-k8s.io/v1",
    "karpenter.sh/v1",
    "MachineDeployment",
    "MachinePool",
    "MachineTemplate",
    "ControlPlane",
    "ClusterClass",
    "NodePool",
    "NodeClass",
];
/// Their objects hold patches and values for other manifests.
const GITOPS_APIS: [&str; 3] = ["kustomize.toolkit.fluxcd.io/v1", "helm.toolkit.fluxcd.io/v2", "argoproj.io/v1"];
const TEMPLATE: &str = "template";

struct CheckedOutFile {
    path: PathBuf,
    hash: u64,
    names_machines: bool,
    is_for_gitops: bool,
    /// A JSON patch has none, and so could be for anything.
    has_kind: bool,
    kustomization: Option<(Kustomization, String)>,
}

/// By their paths from the folder that was given.
struct Checkout {
    files: BTreeMap<PathBuf, CheckedOutFile>,
    /// The files and the folders that lead to machines.
    relevant: BTreeSet<PathBuf>,
}

/// `store` has what was made of both sides.
pub fn changed_files(paths: Change<Paths<'_>>, store: &Store) -> Vec<Unrendered> {
    let trees = paths.map(|paths| Checkout::read(&paths));
    let hashes = |tree: &Checkout| {
        tree.files.values().filter(|it| it.kustomization.is_none()).map(|it| it.hash).collect::<BTreeSet<_>>()
    };
    let mut changed = BTreeMap::new();
    for side in [Side::Base, Side::Head] {
        let (tree, other, read) = match side {
            Side::Base => (&trees.before, &trees.after, &store.base),
            _ => (&trees.after, &trees.before, &store.head),
        };
        let (other_hashes, patches) = (hashes(other), tree.patches());
        for (path, file) in &tree.files {
            let is_same = match other.files.get(path) {
                Some(twin) if file.kustomization.is_some() => {
                    tree.lines(path, file, other) == other.lines(path, twin, tree)
                }
                Some(twin) => twin.hash == file.hash,
                // A file that only moved, or a kustomization that only lists what is new.
                None => {
                    other_hashes.contains(&file.hash)
                        || (file.kustomization.is_some() && tree.lines(path, file, other).is_empty())
                }
            };
            if let Some(what) = (!is_same).then(|| tree.role(path, file, &patches, read)).flatten() {
                let is_only_in_base = side == Side::Base && !other.files.contains_key(path);
                let file =
                    other.files.get(path).filter(|_| side == Side::Base).unwrap_or(file).path.display().to_string();
                changed.insert(path, Unrendered { file, what, is_only_in_base, may_hold_objects: what == TEMPLATE });
            }
        }
    }
    changed.into_values().collect()
}

impl Checkout {
    fn read(paths: &Paths<'_>) -> Self {
        let bounds = paths.bounds();
        let mut files = BTreeMap::new();
        for (position, folder) in paths.paths.iter().enumerate().filter(|(_, it)| it.is_dir()) {
            // What cannot be read is reported by the walk that reads the manifests.
            for path in walk::files_below(folder, &bounds, &mut Store::default().head)
                .into_iter()
                .filter(|it| walk::may_give_manifests(it))
            {
                let relative = Path::new(&position.to_string()).join(path.strip_prefix(folder).unwrap_or(&path));
                files.extend(read_file(&path).ok().map(|source| (relative, CheckedOutFile::new(path, source))));
            }
        }
        let relevant = files.iter().filter(|(_, it)| it.names_machines).map(|(path, _)| path.clone()).collect();
        let mut tree = Self { files, relevant };
        while tree.spread() {}
        tree
    }

    /// A kustomization leads to machines if something that it lists does. Returns whether it found another.
    fn spread(&mut self) -> bool {
        let known = self.relevant.len();
        for (path, file) in &self.files {
            let Some((lists, _)) = &file.kustomization else { continue };
            if file.names_machines
                || lists.resources.iter().chain(&lists.patches).any(|it| self.relevant.contains(&beside(path, it)))
            {
                self.relevant.extend([path.clone(), beside(path, ".")]);
            }
        }
        self.relevant.len() > known
    }

    /// The patches that may be for machines.
    fn patches(&self) -> BTreeSet<PathBuf> {
        let listed = self.files.iter().filter(|(path, _)| self.relevant.contains(*path)).flat_map(|(path, file)| {
            file.kustomization
                .iter()
                .flat_map(|(lists, _)| &lists.patches)
                .map(move |patch| (beside(path, patch), file))
        });
        let is_for_machines = |(patch, holder): &(PathBuf, &CheckedOutFile)| {
            self.files.get(patch).is_some_and(|it| {
                it.names_machines || (!it.has_kind && holder.kustomization.iter().any(|it| targets_machines(&it.1)))
            })
        };
        listed.filter(is_for_machines).map(|(patch, _)| patch).collect()
    }

    /// A kustomization's lines, without those that list something unrelated, or something that comes or goes itself.
    fn lines<'f>(&self, path: &Path, file: &'f CheckedOutFile, other: &Self) -> Vec<&'f str> {
        let Some((lists, text)) = &file.kustomization else { return Vec::new() };
        let is_planned_anyway = |listed: &&String| {
            let listed = beside(path, listed);
            !self.relevant.contains(&listed)
                || !other.files.range(listed.clone()..).next().is_some_and(|it| it.0.starts_with(&listed))
        };
        let unrelated_patches =
            lists.patches.iter().filter(|it| !self.relevant.contains(&beside(path, it)) && !targets_machines(text));
        let skipped: BTreeSet<_> =
            lists.resources.iter().filter(is_planned_anyway).chain(unrelated_patches).map(String::as_str).collect();
        let says_something = |line: &&str| {
            let item = line.trim_start_matches(['-', ' ']).trim_start_matches("path: ").trim_matches(['"', '\'']);
            let is_frame = ["apiVersion: kustomize", "kind: Kustomization", "resources:", "#"]
                .iter()
                .any(|it| item.starts_with(it));
            !item.is_empty() && !is_frame && !skipped.contains(item)
        };
        text.lines().map(|line| line.trim_matches(['\u{feff}', ' ', '\r'])).filter(says_something).collect()
    }

    /// `None` for a plain manifest, and for whatever has nothing to do with machines.
    fn role(
        &self,
        path: &Path,
        file: &CheckedOutFile,
        patches: &BTreeSet<PathBuf>,
        read: &Manifests,
    ) -> Option<&'static str> {
        let chart = path.ancestors().find(|folder| self.files.contains_key(&folder.join("Chart.yaml")));
        let makes_machines =
            |chart: &Path| self.relevant.range(chart.to_owned()..).next().is_some_and(|it| it.starts_with(chart));
        if file.kustomization.is_some() {
            return self.relevant.contains(path).then_some("kustomization");
        } else if patches.contains(path) {
            return Some("kustomize patch");
        } else if !file.names_machines {
            return chart.filter(|it| makes_machines(it)).map(|_| "part of a chart");
        }
        let has_actions = read.unrendered_files.contains(&file.path.display().to_string());
        if has_actions || walk::has_template_ending(path) || (chart.is_some() && !file.has_kind) {
            return Some(TEMPLATE);
        }
        file.is_for_gitops.then_some("GitOps tool's object")
    }
}

impl CheckedOutFile {
    fn new(path: PathBuf, source: Source) -> Self {
        let (text, mut hasher) = (source.text(), DefaultHasher::new());
        text.lines().for_each(|line| line.hash(&mut hasher));
        let names_machines = WORDS_FOR_MACHINES.iter().any(|word| text.contains(word));
        let is_for_gitops = names_machines && GITOPS_APIS.iter().any(|api| text.contains(api));
        let has_kind = text.contains("kind:") || text.contains("\"kind\"");
        let text = kustomize::is_kustomization(&path).then(|| text.to_owned());
        Self {
            path,
            hash: hasher.finish(),
            names_machines,
            is_for_gitops,
            has_kind,
            kustomization: text.map(|text| (Kustomization::read(source), text)),
        }
    }
}

fn targets_machines(kustomization: &str) -> bool {
    WORDS_FOR_MACHINES.iter().chain(&["kind: Cluster\n", "ConfigTemplate"]).any(|word| kustomization.contains(word))
}

/// A path that a file lists, with its `..` worked out.
fn beside(file: &Path, listed: &str) -> PathBuf {
    let mut path = file.parent().unwrap_or(file).to_owned();
    for component in Path::new(listed).components() {
        match component {
            Component::ParentDir => _ = path.pop(),
            Component::CurDir => {}
            other => path.push(other),
        }
    }
    path
}
