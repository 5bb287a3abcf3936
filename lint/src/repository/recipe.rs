//! How one set of manifests is made. Equal recipes over equal files give equal output.

use serde_json::Value;

use super::files::Files;
use super::path;
use crate::gitops::argo::{Source, Tool};

const ARGO_SKIP_MARK: &str = "+argocd:skip-file-rendering";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Recipe {
    Kustomize(Kustomize),
    Helm(Box<Helm>),
    /// Plain files, as Argo CD reads a folder.
    Directory {
        folder: String,
        files: Vec<String>,
    },
    /// The user's own command, for one match of `--each`.
    Command {
        command: String,
        source: String,
    },
    /// An Argo CD source in another repository, whose tool is known only once that is fetched.
    ArgoFolder(Box<ArgoFolder>),
    Unknown(Unknown),
}

/// Another git repository, or a fixed revision of this one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Remote {
    pub url: String,
    pub revision: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Kustomize {
    pub repository: Option<Remote>,
    pub folder: String,
    pub overlay: Overlay,
}

/// What a GitOps tool adds to the folder's own kustomization.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Overlay {
    None,
    /// Flux's Kustomization, with only the fields that shape the build.
    Flux(Value),
    Argo(Box<Source>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Helm {
    pub chart: Chart,
    pub release: String,
    pub namespace: String,
    /// The later ones win.
    pub values: Vec<Values>,
    pub flags: Vec<String>,
    /// Each value's name, and the file of this repository that gives it.
    pub file_parameters: Vec<(String, String)>,
    /// Kustomizations that are applied to the output, one after the other.
    pub post_renderers: Vec<Value>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Chart {
    Folder { repository: Option<Remote>, folder: String },
    Packaged(Package),
}

/// A chart in a Helm repository or an OCI registry.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Package {
    pub url: String,
    pub name: String,
    pub version: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Values {
    /// A file of this repository.
    File(String),
    /// A file of the chart's own repository, from its top, or of a packaged chart.
    WithChart(String),
    Text(String),
}

/// A folder that an Application names.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ArgoFolder {
    pub repository: Option<Remote>,
    pub folder: String,
    pub source: Source,
    pub as_chart: Helm,
}

/// A deployer that cannot be followed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Unknown {
    pub why: String,
    /// Only to tell whether it has changed.
    pub definition: Value,
    /// The files and the folders that it may read.
    pub reads: Vec<String>,
    /// Whether it may also read what is not in this repository.
    pub is_remote: bool,
}

impl Helm {
    pub(super) fn new(chart: Chart, release: &str, namespace: &str) -> Self {
        Self {
            chart,
            release: release.to_owned(),
            namespace: if namespace.is_empty() { "default" } else { namespace }.to_owned(),
            values: Vec::new(),
            flags: Vec::new(),
            file_parameters: Vec::new(),
            post_renderers: Vec::new(),
        }
    }
}

impl ArgoFolder {
    /// Unless its options choose one, Argo CD chooses the tool by what is in the folder.
    pub(super) fn recipe(&self, files: &Files<'_>) -> Recipe {
        let Self { repository, folder, source, as_chart } = self.clone();
        let by_content = || match (files.is_chart(&folder), files.kustomization_in(&folder)) {
            (true, _) => Tool::Helm,
            (false, Some(_)) => Tool::Kustomize,
            (false, None) => Tool::Directory,
        };
        match source.tool.unwrap_or_else(by_content) {
            Tool::Helm => Recipe::Helm(as_chart.into()),
            Tool::Kustomize => {
                Recipe::Kustomize(Kustomize { repository, folder, overlay: Overlay::Argo(source.into()) })
            }
            Tool::Directory => {
                let is_taken = |file: &&String| path::below(&folder, file).is_some_and(|it| source.directory.takes(it));
                let files = files
                    .tree
                    .below(&folder)
                    .iter()
                    .filter(is_taken)
                    .filter(|it| !files.tree.text(it).contains(ARGO_SKIP_MARK))
                    .cloned()
                    .collect();
                Recipe::Directory { folder, files }
            }
        }
    }
}

impl Recipe {
    /// With its own values, and the name that `helm template` gives a release.
    pub(super) fn of_chart(folder: &str) -> Self {
        let chart = Chart::Folder { repository: None, folder: folder.to_owned() };
        Self::Helm(Helm::new(chart, "release-name", "").into())
    }

    /// The other repository that it renders.
    pub(super) fn repository(&self) -> Option<&Remote> {
        match self {
            Self::Kustomize(kustomize) => kustomize.repository.as_ref(),
            Self::ArgoFolder(folder) => folder.repository.as_ref(),
            Self::Helm(helm) => match &helm.chart {
                Chart::Folder { repository, .. } => repository.as_ref(),
                Chart::Packaged(_) => None,
            },
            _ => None,
        }
    }

    /// The folder of this repository that it renders.
    pub(super) fn folder(&self) -> Option<&str> {
        match self {
            Self::Kustomize(Kustomize { repository: None, folder, .. }) | Self::Directory { folder, .. } => {
                Some(folder)
            }
            Self::Helm(helm) => match &helm.chart {
                Chart::Folder { repository: None, folder } => Some(folder),
                _ => None,
            },
            _ => None,
        }
    }
}
