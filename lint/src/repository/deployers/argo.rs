//! Argo CD's Applications and ApplicationSets.

use serde_json::{Value, json};

use super::own::short_name;
use super::{Context, Definition, Identity, unknown};
use crate::gitops::argo::{self, Repository, Source};
use crate::gitops::json::text;
use crate::repository::kinds;
use crate::repository::path;
use crate::repository::recipe::{ArgoFolder, Chart, Helm, Package, Recipe, Remote, Unknown, Values};

const OWN_CLUSTER: [&str; 3] = ["", "in-cluster", "https://kubernetes.default.svc"];

impl Repository for Context<'_> {
    fn is_ours(&self, url: &str) -> bool {
        self.own.may_be(url)
    }

    fn files(&self) -> &[String] {
        self.files.tree.paths()
    }

    fn read(&self, path: &str) -> Option<Value> {
        self.parameter_files.borrow_mut().push(path.to_owned());
        self.files.value(path).as_deref().cloned()
    }
}

pub(super) fn application_set(set: &Value, context: &Context<'_>) -> Vec<Definition> {
    let why = match argo::applications(set, context) {
        Ok(applications) => return applications.iter().flat_map(|it| application(it, context)).collect(),
        Err(why) => why,
    };
    let template = &set["spec"]["template"]["spec"];
    let has_parameters = format!("{}{}", template["source"], template["sources"]).contains("{{");
    // Each cluster then gets the same, whichever clusters there are.
    if set["spec"]["templatePatch"].is_null() && !has_parameters {
        let destination = json!({ "namespace": fixed_namespace(template) });
        let spec = json!({ "source": template["source"], "sources": template["sources"], "destination": destination });
        let one = json!({ "kind": set["kind"], "metadata": set["metadata"], "spec": spec });
        let with_generators =
            |it: Definition| Definition { assumed: json!([it.assumed, set["spec"]["generators"]]), ..it };
        return application(&one, context).into_iter().map(with_generators).collect();
    }
    let sources = argo::template_sources(set);
    let is_here = |source: &&Source| source.chart.is_none() && context.own.may_be(&source.repo_url);
    let folders = sources.iter().filter(is_here).filter_map(|it| path::from_top(path::fixed_part(it.path.as_ref()?)));
    let value_files = sources.iter().flat_map(|source| {
        source.helm.value_files.iter().filter_map(|file| match file.strip_prefix('$') {
            Some(referred) => path::from_top(path::fixed_part(referred.split_once('/')?.1)),
            None if file.starts_with('/') => path::from_top(path::fixed_part(file)),
            None => path::join(path::fixed_part(source.path.as_ref()?), path::fixed_part(file)),
        })
    });
    let recipe = Recipe::Unknown(Unknown {
        why: format!("{}; use --each and --render", why.trim_end_matches('.')),
        definition: set["spec"].clone(),
        reads: folders.chain(value_files).collect(),
        is_remote: !sources.iter().all(|it| is_here(&it)),
    });
    vec![Definition::new(Identity::of(set), recipe)]
}

fn fixed_namespace(spec: &Value) -> Option<&str> {
    spec["destination"]["namespace"].as_str().filter(|it| !it.is_empty() && !it.contains("{{"))
}

pub(super) fn application(object: &Value, context: &Context<'_>) -> Vec<Definition> {
    let destination = &object["spec"]["destination"];
    let cluster = destination["name"].as_str().filter(|it| !it.is_empty()).unwrap_or(text(&destination["server"]));
    let sources = argo::sources(object);
    let rendered = (0..sources.len()).filter(|at| sources[*at].path.is_some() || sources[*at].chart.is_some());
    let define = |(position, index)| {
        let mut definition = SourceReader::new(object, index, context).definition();
        definition.identity.position = position;
        definition.namespace = fixed_namespace(&object["spec"]).map(str::to_owned);
        definition.destination = (!OWN_CLUSTER.contains(&cluster.trim_end_matches('/'))).then(|| cluster.to_owned());
        definition
    };
    rendered.enumerate().map(define).collect()
}

/// A tag or a commit does not move with the pull request, as a branch may.
fn is_fixed(revision: &str) -> bool {
    let is_commit = revision.len() >= 7 && revision.chars().all(|c| c.is_ascii_hexdigit());
    let is_version =
        revision.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) && revision.contains('.');
    is_commit || is_version || revision.starts_with("refs/tags/")
}

struct SourceReader<'r> {
    application: &'r Value,
    context: &'r Context<'r>,
    /// All of the Application's, since one may name another's files.
    sources: Vec<Source>,
    source: Source,
    /// Its folder in this repository, if it is here.
    own_folder: Option<String>,
    missing: Vec<String>,
    also_reads: Vec<String>,
    /// The repositories and the revisions that are taken to be this working tree.
    branches: Vec<String>,
}

impl<'r> SourceReader<'r> {
    fn new(application: &'r Value, index: usize, context: &'r Context<'r>) -> Self {
        let sources = argo::sources(application);
        let source = &sources[index];
        let own_folder = source.path.as_ref().filter(|_| source.chart.is_none() && !is_fixed(&source.revision));
        let own_folder = own_folder.and_then(|it| context.own.locate(&source.repo_url, it, context.defined_in));
        let names = [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", kinds::name(application))];
        let overrides = own_folder.iter().flat_map(|folder| names.iter().map(|name| path::child(folder, name)));
        let also_reads: Vec<_> = overrides.filter(|file| context.files.tree.has_file(file)).collect();
        let overrides = also_reads.iter().filter_map(|file| context.files.value(file));
        let merged = overrides.fold(application.clone(), |merged, file| argo::with_overrides(&merged, &file));
        let source = argo::sources(&merged).swap_remove(index);
        let branches =
            own_folder.iter().flat_map(|_| [short_name(&source.repo_url), source.revision.clone()]).collect();
        Self { application, context, sources, source, own_folder, missing: Vec::new(), also_reads, branches }
    }

    fn definition(mut self) -> Definition {
        let recipe = self.recipe();
        let Self { missing, also_reads, branches, .. } = self;
        let is_default = |branch: &String| matches!(&**branch, "" | "HEAD" | "main" | "master");
        let assumed = branches.into_iter().filter(|it| !is_default(it)).collect();
        Definition { missing, also_reads, assumed, ..Definition::new(Identity::of(self.application), recipe) }
    }

    fn recipe(&mut self) -> Recipe {
        let Source { repo_url, revision, path: written, chart, plugin, .. } = self.source.clone();
        if plugin {
            let why = "it needs a plugin of Argo CD's, and none is run; use --each and --render".to_owned();
            let reads = self.own_folder.iter().cloned().collect();
            return Recipe::Unknown(Unknown {
                why,
                definition: self.application["spec"].clone(),
                reads,
                is_remote: true,
            });
        } else if let Some(name) = chart {
            // Argo CD writes an OCI registry without its scheme.
            let url = if repo_url.contains("://") { repo_url } else { format!("oci://{repo_url}") };
            return Recipe::Helm(self.helm(Chart::Packaged(Package { url, name, version: revision }), "").into());
        }
        let repository = self.own_folder.is_none().then_some(Remote { url: repo_url, revision });
        let Some(folder) = self.own_folder.clone().or_else(|| path::from_top(&written?)) else {
            return unknown("its path lies outside its repository".to_owned(), &self.application["spec"]);
        };
        let as_chart = self.helm(Chart::Folder { repository: repository.clone(), folder: folder.clone() }, &folder);
        // What only says where it is must not make two recipes differ.
        let mut source = self.source.clone();
        (source.repo_url, source.revision, source.path) = Default::default();
        let folder = ArgoFolder { repository, folder, source, as_chart };
        if self.own_folder.is_some() { folder.recipe(self.context.files) } else { Recipe::ArgoFolder(folder.into()) }
    }

    fn helm(&mut self, chart: Chart, folder: &str) -> Helm {
        let options = self.source.helm.clone();
        let mut helm = Helm::new(chart, &options.release_name, &options.namespace);
        for written in &options.value_files {
            helm.values.extend(self.value_files(written, folder));
        }
        helm.values.extend(options.values.map(Values::Text));
        for (name, written) in options.file_parameters {
            match self.value_files(&written, folder).pop() {
                Some(Values::File(file)) => helm.file_parameters.push((name, file)),
                _ => self.missing.push(format!("the file parameter {name:?}")),
            }
        }
        helm.flags = options.set_flags;
        helm.flags.extend(options.kube_version.map(|it| format!("--kube-version={it}")));
        helm.flags.extend(options.api_versions.iter().map(|it| format!("--api-versions={it}")));
        helm
    }

    /// What cannot be had is noted as missing.
    fn value_files(&mut self, written: &str, folder: &str) -> Vec<Values> {
        let (scheme, rest) = written.split_once("://").unwrap_or(("", written));
        // The plugin helm-secrets decrypts the file that is named last.
        let rest = if scheme.starts_with("secrets") { rest.rsplit('?').next().unwrap_or(rest) } else { rest };
        let located = self.locate(rest, folder).filter(|_| scheme.is_empty() || scheme.starts_with("secrets"));
        let file = match located {
            Some(Values::File(file)) => file,
            Some(other) if scheme.is_empty() => return vec![other],
            _ => {
                self.missing.push(format!("the values {:?}", path::name_of(rest.split('?').next().unwrap_or(rest))));
                return Vec::new();
            }
        };
        let files = self.context.files;
        let mut found = argo::without_globs(&[file], files.tree.paths());
        found.retain(|file| !self.source.helm.ignores_missing_value_files || files.tree.has_file(file));
        let is_encrypted = |file: &String| files.value(file).is_some_and(|it| it["sops"].is_object());
        let (encrypted, plain): (Vec<_>, Vec<_>) = found.into_iter().partition(is_encrypted);
        self.missing.extend(encrypted.iter().map(|file| format!("the encrypted {file}")));
        self.also_reads.extend(encrypted);
        plain.into_iter().map(Values::File).collect()
    }

    fn locate(&mut self, written: &str, folder: &str) -> Option<Values> {
        let Some((name, rest)) = written.strip_prefix('$').and_then(|it| it.split_once('/')) else {
            let file = if written.starts_with('/') { path::from_top(written) } else { path::join(folder, written) };
            return file.map(if self.own_folder.is_some() { Values::File } else { Values::WithChart });
        };
        let referred = self.sources.iter().find(|it| it.reference.as_deref() == Some(name))?;
        self.branches.extend([short_name(&referred.repo_url), referred.revision.clone()]);
        self.context.own.may_be(&referred.repo_url).then(|| path::from_top(rest).map(Values::File))?
    }
}
