//! Follows a recipe, with the user's own kustomize, Helm or command. Nothing runs in the user's checkout.

mod fetch;
mod process;
mod stage;
mod tools;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use fleet::Side;
use model::Change;

use self::fetch::Once;
use self::stage::Stage;
use super::facts::{Facts, Shape};
use super::files::Files;
use super::inputs::{Inputs, Role};
use super::recipe::{Chart, Package, Recipe, Remote};
use super::tree::Tree;
use crate::read::Source;

#[derive(Clone, Copy)]
pub struct Limits {
    pub may_fetch: bool,
    /// For each program that is run.
    pub timeout: Duration,
}

/// What a recipe gave.
pub(super) struct Output {
    /// Empty for plain files of this repository, which are read where they are.
    pub text: String,
    pub facts: Facts,
}

pub(super) struct Renderer<'r> {
    trees: Change<&'r Tree>,
    limits: Limits,
    packages: Once<Package, PathBuf>,
    repositories: Once<Remote, Tree>,
    /// The copies of each side that no command is using. Commands may write there, so no two share one at a time.
    free_copies: Change<Mutex<Vec<Stage>>>,
}

impl<'r> Renderer<'r> {
    pub(super) fn new(trees: Change<&'r Tree>, limits: Limits) -> Self {
        Self { trees, limits, packages: Once::default(), repositories: Once::default(), free_copies: Change::default() }
    }

    /// An error is a clause that says why there is no output.
    pub(super) fn render(&self, recipe: &Recipe, inputs: &Inputs, side: Side) -> Result<Output, String> {
        let tree = *side.of(&self.trees);
        let text = match recipe {
            Recipe::Command { command, source } => self.run_command(command, source, side)?,
            Recipe::Directory { .. } => {
                self.admit(inputs)?;
                let facts = Facts::of_yaml(Source::file("", joined(inputs, tree)), false);
                return Ok(Output { text: String::new(), facts });
            }
            _ => {
                self.admit(inputs)?;
                let stage = Stage::new()?;
                self.render_on(&stage, recipe, inputs, tree).map_err(|error| stage.tidy(&error))?
            }
        };
        let facts = Facts::of_yaml(Source::file("", &text).piped(Some("".into())), false);
        match (facts.broken_at, recipe) {
            (Some(line), _) => Err(format!("the output does not parse, from line {line}")),
            // A failure inside a script often leaves nothing else behind.
            (None, Recipe::Command { .. }) if facts.shape == Shape::Data => {
                Err("the command prints no Kubernetes object".to_owned())
            }
            _ => Ok(Output { text, facts }),
        }
    }

    fn admit(&self, inputs: &Inputs) -> Result<(), String> {
        match (&inputs.obstacle, inputs.remotes.first()) {
            (Some(obstacle), _) => Err(obstacle.clone()),
            (None, Some(remote)) if !self.limits.may_fetch => Err(format!("it needs {remote}; pass --fetch")),
            _ => Ok(()),
        }
    }

    fn render_on(&self, stage: &Stage, recipe: &Recipe, inputs: &Inputs, own_tree: &Tree) -> Result<String, String> {
        let Some(remote) = recipe.repository() else { return self.run_tool(stage, recipe, inputs, own_tree, own_tree) };
        let fetched = self.repositories.get(remote, |stage| fetch::repository(remote, stage, self.limits))?;
        let files = Files::new(&fetched.value);
        let recipe = if let Recipe::ArgoFolder(folder) = recipe { &folder.recipe(&files) } else { recipe };
        let inputs = Inputs::of_fetched(recipe, &files);
        self.admit(&inputs)?;
        self.run_tool(stage, recipe, &inputs, files.tree, own_tree)
    }

    /// `inputs` are in `tree`, which may have been fetched.
    fn run_tool(
        &self,
        stage: &Stage,
        recipe: &Recipe,
        inputs: &Inputs,
        tree: &Tree,
        own: &Tree,
    ) -> Result<String, String> {
        stage.add_inputs(inputs, tree)?;
        for (position, (package, folder)) in inputs.packages.iter().enumerate() {
            self.add_package(package, &stage.path(folder).join(format!("package-{position}")))?;
        }
        match recipe {
            Recipe::Kustomize(it) => {
                tools::kustomize(stage, &stage.path(&it.folder), inputs.inflates_charts, self.limits)
            }
            Recipe::Helm(helm) => match &helm.chart {
                Chart::Folder { folder, .. } => {
                    tools::helm(stage, helm, [&stage.path(folder), &stage.path("")], own, self.limits)
                }
                Chart::Packaged(package) => {
                    let chart = stage.own("chart");
                    self.add_package(package, &chart)?;
                    tools::helm(stage, helm, [&chart, &chart], own, self.limits)
                }
            },
            _ => Ok(joined(inputs, tree)),
        }
    }

    fn add_package(&self, package: &Package, to: &Path) -> Result<(), String> {
        let unpacked = self.packages.get(package, |stage| fetch::package(package, stage, self.limits))?;
        let tree = Tree::of_fetched(&unpacked.value);
        tree.paths().iter().try_for_each(|file| stage::copy(&tree, file, &to.join(file)))
    }

    fn run_command(&self, command: &str, source: &str, side: Side) -> Result<String, String> {
        let free_copies = || side.of(&self.free_copies).lock().expect("no thread panics while it has the lock");
        let (tree, free) = (*side.of(&self.trees), free_copies().pop());
        let stage = free.map_or_else(|| Stage::with_all_of(tree), Ok)?;
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-ec", command]).env("SOURCE", source).current_dir(stage.path(""));
        let output = process::run("the command", &mut shell, self.limits.timeout).map_err(|error| stage.tidy(&error));
        free_copies().push(stage);
        output
    }
}

fn joined(inputs: &Inputs, tree: &Tree) -> String {
    inputs.with_role(Role::Resource).map(|file| tree.text(file)).collect::<Vec<_>>().join("\n---\n")
}
