//! One set of manifests that is rendered and applied together, and what can be said of it without rendering it.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use fleet::{Environment, Side};
use model::Change;

use super::deployers::{Definition, Identity};
use super::facts::{Document, Named, digest};
use super::files::Files;
use super::inputs::{Aim, Inputs, Role};
use super::kinds::{self, Deployer};
use super::path;
use super::recipe::Recipe;

pub(super) struct Build {
    pub id: BuildId,
    /// The build whose output holds its deployer.
    pub parent: Option<BuildId>,
    /// How many parents it has above it.
    pub depth: usize,
    /// What a report calls it: a path, which need not be a folder's.
    pub label: String,
    /// That of its starting point.
    pub root_label: String,
    pub environment: Option<Environment>,
    /// The file that holds its deployer, or else its own kustomization or Chart.yaml.
    pub defined_in: String,
    pub definition: Definition,
    /// The files with the sources and the ConfigMaps that its deployer reads.
    pub consulted: Vec<String>,
    /// The files from which its ApplicationSet makes Applications.
    pub parameter_files: Rc<[String]>,
    pub survey: Rc<Survey>,
    /// The changed files that it reads.
    pub changed: Vec<String>,
    pub job: Job,
}

/// The same on both sides, for a build that both have.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct BuildId {
    /// The file or the match that it was reached from.
    pub root: String,
    /// The environment that its deployer runs in.
    pub cluster: String,
    pub identity: Identity,
}

/// Builds with equal jobs have equal output.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Job {
    pub recipe: Recipe,
    /// A digest of the names of its inputs.
    inputs: u64,
    /// Set if one of them has changed.
    side: Option<Side>,
}

/// What the inputs of a recipe hold.
pub(super) struct Survey {
    pub inputs: Inputs,
    pub declares: BTreeSet<Named>,
    /// What it refers to, and does not hold itself.
    pub refers: BTreeSet<Named>,
    pub names_machines: bool,
    /// Its deployers and what they read, as they are written, each with its file.
    pub preview: Vec<(String, Arc<Document>)>,
    pub has_deployers: bool,
    /// Whether its deployers may come out otherwise than the preview has them.
    pub hides_deployers: bool,
}

impl Survey {
    pub(super) fn of(recipe: &Recipe, files: &Files<'_>) -> Self {
        let inputs = Inputs::of(recipe, files);
        let (mut declares, mut refers) = (BTreeSet::from_iter(inputs.generated.clone()), BTreeSet::new());
        let (mut preview, mut has_templated_deployer) = (Vec::new(), false);
        let mut names_machines = inputs.patches.iter().any(|it| it.aim == Aim::Machines);
        for (file, role) in inputs.files.iter().filter(|(_, role)| !matches!(role, Role::Patch | Role::Kustomization)) {
            let facts = files.facts(file);
            names_machines |= facts.names_machines;
            if *role == Role::Resource || files.is_chart_template(file) {
                declares.extend(facts.declares.iter().map(|it| it.object.clone()));
                refers.extend(facts.refers.iter().cloned());
                preview.extend(facts.gitops.iter().map(|document| (file.clone(), document.clone())));
                has_templated_deployer |= facts.has_templated_deployer;
            }
        }
        refers.retain(|wanted| !declares.iter().any(|it| it.may_be(wanted)));
        let has_deployers = has_templated_deployer || preview.iter().any(|(_, it)| Deployer::of(&it.value).is_some());
        let is_patched = inputs.has_replacements || inputs.patches.iter().any(|it| it.aim.may_be(Aim::Deployers));
        let hides_deployers = has_templated_deployer || (has_deployers && is_patched);
        Self { inputs, declares, refers, names_machines, preview, has_deployers, hides_deployers }
    }

    pub(super) fn has_groups(&self) -> bool {
        self.declares.iter().any(|it| kinds::is_group(&it.kind))
    }
}

impl Job {
    pub(super) fn new(recipe: &Recipe, survey: &Survey, changed_on: Option<Side>) -> Self {
        Self {
            recipe: recipe.clone(),
            inputs: digest(&survey.inputs.files.keys().collect::<Vec<_>>()),
            side: changed_on,
        }
    }
}

impl Build {
    /// Whether nothing says which cluster it is for.
    pub(super) fn is_loose(&self) -> bool {
        self.environment.as_ref().is_none_or(|it| it.name.is_empty())
    }

    /// The files that are a part of it, and so are not applied by themselves.
    pub(super) fn claims(&self) -> impl Iterator<Item = &String> {
        let inputs = self.survey.inputs.files.iter().filter(|(_, role)| **role != Role::Possible).map(|(file, _)| file);
        let is_command = matches!(self.definition.recipe, Recipe::Command { .. });
        inputs.chain(self.definition.also_reads.iter().filter(move |_| !is_command)).chain(&*self.parameter_files)
    }

    /// As in `HelmRelease "pools"`, or `the chart charts/pools`.
    pub(super) fn title(&self) -> String {
        self.title_by(str::to_owned)
    }

    /// `shown` gives a file's name in a report.
    pub(super) fn title_by(&self, shown: impl Fn(&str) -> String) -> String {
        let Identity { kind, name, .. } = &self.definition.identity;
        let folder = || path::shown(path::folder_of(&shown(&self.defined_in))).to_owned();
        match &self.definition.recipe {
            _ if self.definition.has_deployer() => format!("{kind} {name:?}"),
            Recipe::Helm(_) => format!("the chart {}", folder()),
            Recipe::Kustomize(_) => format!("the kustomization {}", folder()),
            _ => self.label.clone(),
        }
    }
}

/// A build on both sides, or on one.
#[derive(Clone, Copy)]
pub(super) struct Pair<'p>(pub Change<Option<&'p Build>>);

impl<'p> Pair<'p> {
    pub(super) fn latest(self) -> &'p Build {
        self.0.latest().expect("one side has it")
    }

    pub(super) fn builds(self) -> impl Iterator<Item = &'p Build> + Clone {
        self.0.after.into_iter().chain(self.0.before)
    }

    pub(super) fn with_sides(self) -> impl Iterator<Item = (&'p Build, Side)> {
        [Side::Base, Side::Head].into_iter().filter_map(move |side| Some(((*side.of(&self.0))?, side)))
    }

    pub(super) fn may_lead_to_machines(self) -> bool {
        self.builds().map(|it| &it.survey).any(|it| it.names_machines || it.has_deployers || it.inputs.is_open_ended)
    }

    pub(super) fn differs(self) -> bool {
        self.0
            .both()
            .is_none_or(|Change { before, after }| before.job != after.job || before.definition != after.definition)
    }
}
