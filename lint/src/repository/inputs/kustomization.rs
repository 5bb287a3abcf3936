//! Follows a kustomization to every file that kustomize would read.
//!
//! Flux builds with no limit on where a file may lie, so kustomize's own limit is off, and this is the limit.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Aim, Inputs, Patch, Role, chart};
use crate::gitops::flux;
use crate::gitops::json::{items, text};
use crate::read::without_credentials;
use crate::repository::facts::{Named, Shape, values_in};
use crate::repository::files::Files;
use crate::repository::kinds::kind;
use crate::repository::path;
use crate::repository::recipe::{Kustomize, Overlay};
use crate::sources::KUSTOMIZATIONS;

pub(in crate::repository) const RESOURCE_LISTS: [&str; 3] = ["resources", "bases", "components"];
const MOST_DEPTH: usize = 100;

struct Walk<'w> {
    inputs: &'w mut Inputs,
    files: &'w Files<'w>,
    /// The folders that were entered, each with whether it held settings of transformers.
    entered: HashSet<(String, bool)>,
    depth: usize,
    has_remote_base: bool,
}

/// A kustomization's file, whose folder its paths start from.
#[derive(Clone, Copy)]
struct Holder<'h>(&'h str);

pub(super) fn add_top(inputs: &mut Inputs, recipe: &Kustomize, files: &Files<'_>) {
    let Kustomize { folder, overlay, .. } = recipe;
    let mut walk = Walk { inputs, files, entered: HashSet::new(), depth: 0, has_remote_base: false };
    let (file, own) = match files.kustomization_in(folder) {
        Some(file) => (file.clone(), walk.read_kustomization(&file)),
        None if files.tree.has_folder(folder) => {
            (path::child(folder, KUSTOMIZATIONS[0]), Some(json!({ "resources": all_in(folder, files) })))
        }
        None => return inputs.stop(format!("the folder {} is not in the repository", path::shown(folder))),
    };
    let Some(mut kustomization) = own else { return };
    let exists = |relative: &str| path::join(folder, relative).is_some_and(|it| files.tree.has_folder(&it));
    match overlay {
        Overlay::None => {}
        Overlay::Flux(object) => {
            kustomization = flux::kustomization_for(&flux::without_missing_components(object, &exists), kustomization);
        }
        Overlay::Argo(source) => kustomization = source.kustomization_for(kustomization, &exists),
    }
    kustomization["buildMetadata"] = json!(["originAnnotations"]);
    walk.entered.insert((folder.clone(), false));
    walk.add_kustomization(Holder(&file), kustomization);
    // What is fetched was not looked into, and could name a folder of Helm plugins.
    if walk.has_remote_base && inputs.inflates_charts {
        inputs.refuse("it has both helmCharts and a remote base, which needs --each and --render".to_owned());
    }
}

/// What Flux lists for a folder that has no kustomization.
fn all_in(folder: &str, files: &Files<'_>) -> Vec<String> {
    let mut listed: Vec<String> = Vec::new();
    for file in files.tree.below(folder) {
        let inner_folders = path::ancestors(file).take_while(|it| *it != folder);
        let entry = match inner_folders.filter(|it| files.kustomization_in(it).is_some()).last() {
            Some(built) => built,
            None if path::ends_in(file, &["yaml", "yml"]) && is_meant_as_manifest(file, files) => file,
            None => continue,
        };
        let entry = path::below(folder, entry).unwrap_or(entry);
        // The dot keeps a name such as `a@b` from passing for an address.
        let listing = format!("./{entry}");
        if !path::is_hidden(entry) && listed.last() != Some(&listing) {
            listed.push(listing);
        }
    }
    listed
}

/// Flux would fail at any other file, unless its source leaves that out.
fn is_meant_as_manifest(file: &str, files: &Files<'_>) -> bool {
    let has_type = |it: &Value| !it["kind"].is_null() || !it["apiVersion"].is_null();
    files.facts(file).shape != Shape::Data || files.value(file).is_some_and(|it| has_type(&it))
}

/// Go matches a field's name in any case.
fn fields<'v>(map: &'v Value, name: &'v str) -> impl Iterator<Item = &'v Value> {
    let is_named = move |key: &str| key.to_lowercase().to_uppercase() == name.to_uppercase();
    map.as_object().into_iter().flatten().filter(move |(key, _)| is_named(key)).map(|(_, value)| value)
}

/// The items of these fields. One that is no list counts as one item.
fn entries<'v>(map: &'v Value, names: &'v [&str]) -> impl Iterator<Item = &'v Value> {
    let as_list = |value: &'v Value| if value.is_array() { items(value) } else { std::slice::from_ref(value) };
    names.iter().flat_map(move |name| fields(map, name)).flat_map(as_list).filter(|it| !it.is_null())
}

fn texts<'v>(map: &'v Value, names: &'v [&str]) -> impl Iterator<Item = &'v str> {
    entries(map, names).map(text).filter(|it| !it.is_empty())
}

/// Kustomize tries an entry as an address first, whatever folders there are.
fn is_address(entry: &str) -> bool {
    let first = entry.split('/').next().unwrap_or(entry);
    first.contains([':', '@']) || first.eq_ignore_ascii_case("github.com")
}

/// Some lists take a document in place of a path.
fn inline_documents(entry: &str) -> Option<Vec<Value>> {
    values_in(entry).filter(|documents| !documents.is_empty() && documents.iter().all(Value::is_object))
}

impl Walk<'_> {
    fn read_kustomization(&mut self, file: &str) -> Option<Value> {
        self.inputs.add_file(file, Role::Kustomization, self.files);
        match self.files.value(file).as_deref() {
            Some(Value::Null) => Some(json!({ "resources": [] })),
            Some(value @ Value::Object(_)) => Some(value.clone()),
            _ => {
                self.inputs.refuse(format!("{file} does not parse as a kustomization"));
                None
            }
        }
    }

    fn add_kustomization(&mut self, holder: Holder<'_>, kustomization: Value) {
        let it = &kustomization;
        texts(it, &RESOURCE_LISTS).for_each(|entry| self.add_resource(holder, entry));
        texts(it, &["crds", "configurations"]).for_each(|entry| _ = self.add_path(holder, entry, Role::Setting));
        texts(it, &["patchesStrategicMerge"]).for_each(|entry| self.add_merge_patch(holder, entry));
        entries(it, &["patches", "patchesJson6902"]).for_each(|patch| self.add_patch(holder, patch));
        entries(it, &["openapi", "replacements", "configMapGenerator", "secretGenerator"])
            .for_each(|part| self.add_data(holder, part));
        texts(it, &["generators", "transformers", "validators"])
            .for_each(|entry| self.add_plugins(holder, holder, entry));
        self.add_charts(holder, it);
        let generated = entries(it, &["configMapGenerator"]).map(|it| Named::new("ConfigMap", text(&it["name"])));
        self.inputs.generated.extend(generated);
        self.inputs.has_replacements |= entries(it, &["replacements", "vars"]).next().is_some();
        self.inputs.as_parsed.insert(holder.0.to_owned(), vec![kustomization]);
    }

    /// The path in the repository, if the entry is one.
    fn locate(&mut self, Holder(holder): Holder<'_>, entry: &str) -> Option<String> {
        let is_address = is_address(entry);
        let located = path::join(path::folder_of(holder), entry).filter(|_| !is_address);
        if is_address && !entry.to_lowercase().contains("file:") {
            self.inputs.add_remote(without_credentials(entry));
        } else if located.is_none() {
            self.inputs.refuse(format!("{holder} names a path outside the repository"));
        }
        located
    }

    fn add_path(&mut self, holder: Holder<'_>, entry: &str, role: Role) -> Option<String> {
        let file = self.locate(holder, entry)?;
        self.inputs.add_file(&file, role, self.files);
        Some(file)
    }

    /// The kustomization in a folder, unless it was followed already.
    fn enter(&mut self, folder: &str, holds_plugins: bool) -> Option<(String, Value)> {
        let Some(file) = self.files.kustomization_in(folder) else {
            self.inputs.refuse(format!("the folder {} has no kustomization", path::shown(folder)));
            return None;
        };
        if self.depth >= MOST_DEPTH {
            self.inputs.refuse(format!("kustomizations are nested more than {MOST_DEPTH} deep"));
            return None;
        }
        self.entered.insert((folder.to_owned(), holds_plugins)).then_some(())?;
        Some((file.clone(), self.read_kustomization(&file)?))
    }

    fn add_resource(&mut self, holder: Holder<'_>, entry: &str) {
        self.has_remote_base |= is_address(entry);
        let Some(located) = self.locate(holder, entry) else { return };
        if self.files.tree.has_file(&located) || !self.files.tree.has_folder(&located) {
            self.inputs.add_file(&located, Role::Resource, self.files);
        } else if let Some((file, kustomization)) = self.enter(&located, false) {
            self.depth += 1;
            self.add_kustomization(Holder(&file), kustomization);
            self.depth -= 1;
        }
    }

    fn add_merge_patch(&mut self, holder: Holder<'_>, entry: &str) {
        let field = if inline_documents(entry).is_some() { "patch" } else { "path" };
        self.add_patch(holder, &json!({ field: entry }));
    }

    fn add_patch(&mut self, holder: Holder<'_>, patch: &Value) {
        if let Some(entry) = patch.as_str() {
            return self.add_merge_patch(holder, entry);
        }
        let own_files = texts(patch, &["path"]).filter_map(|entry| self.add_path(holder, entry, Role::Patch));
        let own_file = own_files.last();
        let written =
            own_file.as_ref().map_or_else(|| texts(patch, &["patch"]).collect(), |it| self.files.tree.text(it));
        let (documents, target) = (values_in(&written), &patch["target"]);
        let aim = Aim::of(target, documents.as_deref());
        let content = json!([target, documents.map_or_else(|| written.into(), Value::Array)]);
        self.inputs.patches.push(Patch { file: own_file.unwrap_or_else(|| holder.0.to_owned()), aim, content });
    }

    /// For a generator, or any other part that reads whole files.
    fn add_data(&mut self, holder: Holder<'_>, part: &Value) {
        let keyed = texts(part, &["files"]).map(|entry| entry.split_once('=').map_or(entry, |(_, path)| path));
        for entry in keyed.chain(texts(part, &["envs", "env", "path", "targetFilePath"])) {
            self.add_path(holder, entry, Role::Setting);
        }
    }

    /// `holder` is the kustomization that runs them, and `lister` the one that has this entry.
    fn add_plugins(&mut self, holder: Holder<'_>, lister: Holder<'_>, entry: &str) {
        if let Some(documents) = inline_documents(entry) {
            // It cannot be handed over as it was parsed, so it must have nothing that a parser could take otherwise.
            if ["path", "file", "env", "helm", "\\"].iter().any(|word| entry.to_lowercase().contains(word)) {
                self.inputs.refuse(format!("{} has an inline transformer that may read files", lister.0));
            }
            return documents.iter().for_each(|it| self.add_plugin(holder, lister.0, it));
        } else if is_address(entry) {
            return self.inputs.refuse(format!("{} has a remote transformer or generator", lister.0));
        }
        let Some(located) = self.locate(lister, entry) else { return };
        if self.files.tree.has_file(&located) || !self.files.tree.has_folder(&located) {
            self.inputs.add_file(&located, Role::Setting, self.files);
            match values_in(&self.files.tree.text(&located)) {
                Some(documents) => {
                    documents.iter().for_each(|it| self.add_plugin(holder, &located, it));
                    self.inputs.as_parsed.insert(located, documents);
                }
                None => self.inputs.refuse(format!("{located} does not parse")),
            }
        } else if let Some((file, listing)) = self.enter(&located, true) {
            // Any other field could rewrite the paths in the settings.
            let is_plain = |key: &String| matches!(&**key, "apiVersion" | "kind" | "resources");
            if !listing.as_object().is_some_and(|fields| fields.keys().all(is_plain)) {
                self.inputs.refuse(format!("{file} changes transformers, which needs --each and --render"));
            }
            self.depth += 1;
            texts(&listing, &["resources"]).for_each(|entry| self.add_plugins(holder, Holder(&file), entry));
            self.depth -= 1;
            self.entered.remove(&(located, true));
            self.inputs.as_parsed.insert(file, vec![listing]);
        }
    }

    fn add_plugin(&mut self, holder: Holder<'_>, file: &str, settings: &Value) {
        if settings["apiVersion"] != "builtin" || kind(settings).starts_with("Helm") {
            return self.inputs.refuse(format!("{file} asks for a plugin, and none is run; use --each and --render"));
        }
        self.add_data(holder, settings);
        entries(settings, &["replacements"]).for_each(|part| self.add_data(holder, part));
        texts(settings, &["paths"]).for_each(|entry| self.add_merge_patch(holder, entry));
        // A transformer's settings may be for any object, as a replacement's are.
        self.inputs.has_replacements = true;
    }

    fn add_charts(&mut self, holder: Holder<'_>, kustomization: &Value) {
        let globals = || entries(kustomization, &["helmGlobals"]);
        let homes: Vec<_> = globals().flat_map(|it| texts(it, &["chartHome"])).collect();
        let is_unusual = globals().any(|it| texts(it, &["configHome"]).next().is_some())
            || entries(kustomization, &["helmChartInflationGenerator"]).next().is_some();
        if is_unusual || homes.len() > 1 {
            return self.inputs.refuse(format!("{} sets Helm up itself, which needs --each and --render", holder.0));
        }
        for listed in entries(kustomization, &["helmCharts"]) {
            self.inputs.inflates_charts = true;
            for entry in texts(listed, &["valuesFile", "additionalValuesFiles"]) {
                self.add_path(holder, entry, Role::Setting);
            }
            // These become Helm's arguments, or a part of a path.
            let is_odd = |it: &str| it.starts_with(['-', '/']) || it.contains("..") || it.starts_with("file:");
            if texts(listed, &["name", "version", "repo", "releaseName", "nameTemplate"]).any(is_odd) {
                return self.inputs.refuse(format!("{} gives a chart a name that Helm could misread", holder.0));
            }
            if ["name", "version", "repo"].iter().any(|field| fields(listed, field).count() > 1) {
                return self.inputs.refuse(format!("{} repeats a field of a chart", holder.0));
            }
            let [name, version, repository] =
                ["name", "version", "repo"].map(|field| fields(listed, field).next().map_or("", text));
            let is_versioned = !version.is_empty() && !repository.is_empty();
            let inside = if is_versioned { format!("{name}-{version}/{name}") } else { name.to_owned() };
            match self.locate(holder, &format!("{}/{inside}", homes.first().unwrap_or(&"charts"))) {
                Some(folder) if self.files.is_chart(&folder) => chart::add(self.inputs, &folder, self.files),
                _ => self.inputs.add_remote(format!("the chart {name:?}")),
            }
        }
    }
}
