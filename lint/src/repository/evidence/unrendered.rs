//! With `--previous` nothing is rendered. A build's change is then known only if its plain manifests tell all of it.

use std::collections::{BTreeMap, HashSet};

use fleet::Side;
use serde_json::{Value, json};

use super::{Evidence, Holds};
use crate::gitops::json::{items, text};
use crate::repository::build::{Build, Pair};
use crate::repository::files::Files;
use crate::repository::inputs::{Aim, RESOURCE_LISTS, Role};
use crate::repository::path;
use crate::repository::recipe::Recipe;

/// The fields of a kustomization that reach no node group, or that are compared in another way.
const PASSED_OVER: [&str; 13] = [
    "apiVersion",
    "kind",
    "metadata",
    "buildMetadata",
    "sortOptions",
    "images",
    "replicas",
    "configMapGenerator",
    "secretGenerator",
    "generatorOptions",
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
];

type FileTest<'t> = &'t dyn Fn(&str) -> bool;

/// For each file, what it does to machines that no plain manifest shows.
#[derive(Default)]
struct Influences(BTreeMap<String, Vec<Value>>);

impl Influences {
    fn add(&mut self, file: &str, influence: impl Into<Value>) {
        self.0.entry(file.to_owned()).or_default().push(influence.into());
    }
}

impl Evidence<'_> {
    /// `is_filled_in` says whether both sides of a file were read with their variables.
    pub(in crate::repository) fn check_unrendered(&mut self, pair: Pair<'_>, is_filled_in: FileTest<'_>) {
        let blamed = if pair.builds().all(has_plain_manifests) {
            self.differing_influences(pair, is_filled_in)
        } else if pair.may_lead_to_machines() {
            self.change.causes(pair)
        } else {
            Vec::new()
        };
        let title = pair.latest().title_by(|path| self.shown(path).to_owned());
        let message = format!("this changes {title}, and --previous renders nothing; use --base");
        let change = self.change;
        for file in blamed.iter().filter(|it| !change.sides.changed.contains(*it) || change.says_something_new(it)) {
            let holds =
                if change.files.any(|it| it.is_chart_template(file)) { Holds::Objects } else { Holds::Settings };
            self.add(file, &message, holds);
        }
    }

    fn differing_influences(&self, pair: Pair<'_>, is_filled_in: FileTest<'_>) -> Vec<String> {
        let sides =
            pair.0.zip_with(Side::OF_CHANGE, |build, side| build.map(|it| self.influences(it, side, is_filled_in)));
        let sides = sides.map(|it| it.unwrap_or_default().0);
        let differs = |file: &&String| sides.before.get(*file) != sides.after.get(*file);
        let differing = sides.before.keys().chain(sides.after.keys()).filter(differs);
        let (changed, unchanged): (Vec<_>, Vec<_>) =
            differing.cloned().partition(|it| self.change.sides.changed.contains(it));
        if changed.is_empty() && !unchanged.is_empty() { self.change.causes(pair) } else { changed }
    }

    fn influences(&self, build: &Build, side: Side, is_filled_in: FileTest<'_>) -> Influences {
        let (files, survey, trees) = (*side.of(&self.change.files), &build.survey, &self.change.sides.trees);
        let (inputs, definition, mut influences) = (&survey.inputs, &build.definition, Influences::default());
        let may_have_machines = survey.names_machines || inputs.is_open_ended || inputs.obstacle.is_some();

        let reaches = |aim: Aim| {
            (may_have_machines && aim.may_be(Aim::Machines)) || (survey.has_deployers && aim.may_be(Aim::Deployers))
        };
        let patches: Vec<_> = inputs.patches.iter().filter(|it| reaches(it.aim)).collect();
        for patch in &patches {
            let substituted =
                definition.variables.as_ref().and_then(|it| it.substitute(&patch.content.to_string()).ok());
            influences.add(&patch.file, substituted.unwrap_or_else(|| patch.content.to_string()));
        }
        let copies_fields = inputs.has_replacements && (may_have_machines || survey.has_deployers);
        let is_patched = patches.iter().any(|it| it.aim.may_be(Aim::Machines));

        for (file, role) in &inputs.files {
            // A plain manifest that comes or goes is planned as it is. One that only joins or leaves a build is not.
            let is_lasting_manifest = *role == Role::Resource
                && files.facts(file).names_machines
                && trees.as_ref().all(|it| it.has_file(file));
            // It may end up in a ConfigMap that a deployer reads.
            let may_be_values = *role == Role::Setting && (survey.has_deployers || self.has_needed_generator(build));
            if copies_fields || may_be_values || (is_lasting_manifest && is_patched) {
                influences.add(file, files.tree.text(file).replace('\r', ""));
            }
            if is_lasting_manifest {
                // Of the same text on both sides, so that only the variables can make a difference.
                let substituted =
                    definition.variables.as_ref().and_then(|it| it.substitute(&trees.after.text(file)).ok());
                let substituted =
                    substituted.filter(|it| *it != trees.after.text(file) && (is_patched || !is_filled_in(file)));
                influences
                    .add(file, json!([substituted, definition.namespace, definition.destination, definition.assumed]));
            }
        }
        for (file, documents) in &inputs.as_parsed {
            for (field, value) in documents.iter().filter_map(Value::as_object).flatten() {
                if RESOURCE_LISTS.contains(&field.as_str()) {
                    let unseen = items(value).iter().filter(|entry| !is_seen(file, text(entry), files));
                    unseen.for_each(|entry| influences.add(file, entry.clone()));
                } else if (field == "configMapGenerator" && self.has_needed_generator(build))
                    || (!PASSED_OVER.contains(&field.as_str())
                        && may_have_machines
                        && leads_to_machines(file, build, files))
                {
                    influences.add(file, json!([field, value]));
                }
            }
        }
        influences
    }

    fn has_needed_generator(&self, build: &Build) -> bool {
        let generated = &build.survey.inputs.generated;
        let mut users = self.change.pairs.iter().filter(|pair| !generated.is_empty() && pair.may_lead_to_machines());
        users.any(|pair| pair.latest().definition.needs.iter().any(|it| generated.contains(it)))
    }
}

fn has_plain_manifests(build: &Build) -> bool {
    let recipe = &build.definition.recipe;
    recipe.folder().is_some() && !matches!(recipe, Recipe::Helm(_)) && !build.survey.inputs.inflates_charts
}

/// Whether an entry of a kustomization is among the files that were given.
fn is_seen(kustomization: &str, entry: &str, files: &Files<'_>) -> bool {
    path::join(path::folder_of(kustomization), entry).is_some_and(|it| !files.tree.at_or_below(&it).is_empty())
}

/// Whether what a kustomization sets may reach machines. A component's settings reach all of the build.
fn leads_to_machines(kustomization: &str, build: &Build, files: &Files<'_>) -> bool {
    let (mut waiting, mut seen) = (vec![kustomization.to_owned()], HashSet::new());
    while let Some(file) = waiting.pop() {
        let Some([fields]) = build.survey.inputs.as_parsed.get(&file).map(Vec::as_slice) else { return true };
        if fields["kind"] == "Component" {
            return true;
        }
        for entry in RESOURCE_LISTS.iter().flat_map(|list| items(&fields[list])).map(text) {
            let listed = path::join(path::folder_of(&file), entry).filter(|_| is_seen(&file, entry, files));
            let Some(listed) = listed.filter(|it| !files.facts(it).names_machines) else { return true };
            waiting.extend(files.kustomization_in(&listed).filter(|it| seen.insert(it.clone())));
        }
    }
    false
}
