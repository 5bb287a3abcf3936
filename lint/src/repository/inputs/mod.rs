//! All that a recipe reads. A renderer is given these files and no others, so one that was missed here makes it fail,
//! and cannot make it say "no change".

mod chart;
mod kustomization;
mod patch;

use std::collections::BTreeMap;

pub(super) use kustomization::RESOURCE_LISTS;
pub(super) use patch::{Aim, Patch};
use serde_json::Value;

use super::facts::Named;
use super::files::Files;
use super::path;
use super::recipe::{Chart, Helm, Package, Recipe, Values};
use crate::read::without_credentials;

#[derive(Default)]
pub(super) struct Inputs {
    pub files: BTreeMap<String, Role>,
    /// The files that say what else is read. The renderer gets them as they were parsed here, so that it cannot
    /// understand them otherwise.
    pub as_parsed: BTreeMap<String, Vec<Value>>,
    /// Each file of a chart's local dependency, with the place where Helm expects it.
    pub copies: Vec<(String, String)>,
    /// Each remote dependency of a chart, with the folder where Helm expects it.
    pub packages: Vec<(Package, String)>,
    /// What it needs from elsewhere, as in `the chart "a"`.
    pub remotes: Vec<String>,
    /// Why it may not be rendered, or cannot be.
    pub obstacle: Option<String>,
    /// Whether a part of it cannot be seen from here, and so may hold anything.
    pub is_open_ended: bool,
    pub patches: Vec<Patch>,
    /// Whether a field of one object is copied into another.
    pub has_replacements: bool,
    pub inflates_charts: bool,
    /// The ConfigMaps that kustomize makes.
    pub generated: Vec<Named>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// It may be read, as a file beside a chart's templates may. Others may use it too.
    Possible,
    /// A generator's data, a transformer's settings, or values.
    Setting,
    Patch,
    Kustomization,
    /// A part of a chart.
    Chart,
    /// Its objects are among the output.
    Resource,
}

impl Inputs {
    /// What it reads of this repository.
    pub(super) fn of(recipe: &Recipe, files: &Files<'_>) -> Self {
        let mut inputs = Self::default();
        match recipe.repository() {
            Some(remote) => inputs.add_remote(format!("the repository {}", without_credentials(&remote.url))),
            None => inputs.add_folder(recipe, files),
        }
        match recipe {
            Recipe::Helm(helm) => inputs.add_values(helm, files),
            Recipe::ArgoFolder(folder) => inputs.add_values(&folder.as_chart, files),
            _ => {}
        }
        inputs
    }

    /// What it reads of its own repository, once that is fetched.
    pub(super) fn of_fetched(recipe: &Recipe, files: &Files<'_>) -> Self {
        let mut inputs = Self::default();
        inputs.add_folder(recipe, files);
        inputs
    }

    fn add_folder(&mut self, recipe: &Recipe, files: &Files<'_>) {
        match recipe {
            Recipe::Kustomize(kustomize) => kustomization::add_top(self, kustomize, files),
            Recipe::Helm(helm) => match &helm.chart {
                Chart::Folder { folder, .. } => {
                    chart::add(self, folder, files);
                    for values in &helm.values {
                        if let Values::WithChart(file) = values {
                            self.add_file(file, Role::Setting, files);
                        }
                    }
                }
                Chart::Packaged(package) => self.add_remote(format!("the chart {:?}", package.name)),
            },
            Recipe::Directory { folder, files: listed } => {
                if !files.tree.has_folder(folder) {
                    self.stop(format!("the folder {} is not in the repository", path::shown(folder)));
                }
                for file in listed {
                    if path::is_yaml_or_json(file) {
                        self.add_file(file, Role::Resource, files);
                    } else {
                        self.add_file(file, Role::Setting, files);
                        self.refuse(format!("{file} is Jsonnet, which needs --each and --render"));
                    }
                }
            }
            Recipe::Command { source, .. } => {
                self.is_open_ended = true;
                files.tree.at_or_below(source).iter().for_each(|file| self.add(file, Role::Setting));
            }
            Recipe::Unknown(unknown) => {
                let read = unknown.reads.iter().flat_map(|path| files.tree.at_or_below(path));
                read.for_each(|file| self.add(file, Role::Possible));
                self.is_open_ended = unknown.is_remote;
                self.stop(unknown.why.clone());
            }
            Recipe::ArgoFolder(folder) => self.add_folder(&folder.recipe(files), files),
        }
    }

    fn add_values(&mut self, helm: &Helm, files: &Files<'_>) {
        for values in &helm.values {
            if let Values::File(file) = values {
                self.add_file(file, Role::Setting, files);
            }
        }
        for (name, file) in &helm.file_parameters {
            // Helm would take the rest for a second parameter, with a path of its own.
            if name.contains([',', '=']) {
                self.refuse("the name of a file parameter holds a comma or an equals sign".to_owned());
            }
            self.add_file(file, Role::Setting, files);
        }
    }

    fn add(&mut self, file: &str, role: Role) {
        let known = self.files.entry(file.to_owned()).or_insert(role);
        *known = role.max(*known);
    }

    fn add_file(&mut self, file: &str, role: Role, files: &Files<'_>) {
        if files.tree.is_broken_link(file) {
            self.refuse(format!("{file} is a link that leads out of the repository, or nowhere"));
        } else if !files.tree.has_file(file) {
            self.stop(format!("{file} is not in the repository"));
        }
        self.add(file, role);
    }

    fn add_remote(&mut self, what: String) {
        self.is_open_ended = true;
        self.remotes.push(what);
    }

    fn stop(&mut self, why: String) {
        self.obstacle.get_or_insert(why);
    }

    /// For a part that is not looked into.
    fn refuse(&mut self, why: String) {
        self.is_open_ended = true;
        self.stop(why);
    }

    pub(super) fn with_role(&self, role: Role) -> impl Iterator<Item = &String> {
        self.files.iter().filter(move |(_, it)| **it == role).map(|(file, _)| file)
    }
}
