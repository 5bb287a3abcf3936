//! What rendering has left open.

use std::collections::HashSet;

use model::Change;

use super::{Evidence, Holds, cluster_queries, values};
use crate::read::{self, Source};
use crate::repository::build::{Build, Pair};
use crate::repository::facts::{Facts, Shape};
use crate::repository::inputs::{Aim, Role};
use crate::repository::outputs::Outputs;
use crate::repository::path;
use crate::repository::recipe::Recipe;
use crate::repository::render::Output;
use crate::repository::selection::Need;

type Rendered<'r> = Change<Option<&'r Output>>;

impl Evidence<'_> {
    pub(in crate::repository) fn check_rendered(&mut self, pair: Pair<'_>, need: Need, outputs: &Outputs) {
        if need == Need::Context {
            return;
        }
        let title = pair.latest().title();
        let failures = pair.0.map(|build| outputs.get(build?)?.err());
        if let Some(why) = failures.latest() {
            if pair.may_lead_to_machines() {
                let side = if failures.after.is_none() && pair.0.after.is_some() { " as the base has it" } else { "" };
                let holds = if failures.after.is_some() { Holds::UncheckedObjects } else { Holds::Objects };
                self.add_for(pair, &format!("{title} was not rendered{side}: {why}"), holds);
            }
        } else if let Some(why) = self.doubt(pair, pair.0.map(|build| outputs.usable(build?))) {
            self.add_for(pair, &format!("{title} {why}"), Holds::Settings);
        }
    }

    /// Why the output may not be what is applied.
    fn doubt(&self, pair: Pair<'_>, rendered: Rendered<'_>) -> Option<String> {
        let has_machines = gives_machines(rendered) || pair.builds().any(|it| it.survey.names_machines);
        let missing = pair.builds().find_map(|it| it.definition.missing.first());
        let definitions = pair.0.both().map(|both| both.map(|it| &it.definition));
        let unseen =
            definitions.map(|both| both.map(|it| it.variables.as_ref().map_or(&[][..], |it| it.unseen_sources())));
        let has_placeholder = rendered.any(|output| output.is_some_and(|it| it.text.contains("${")));
        if let Some(missing) = missing.filter(|_| has_machines) {
            Some(format!("was rendered without {missing}, which is not read"))
        } else if definitions.is_some_and(|it| it.map(|it| &it.assumed).differs()) && pair.may_lead_to_machines() {
            Some("takes another repository, another branch, other files or other clusters than before".to_owned())
        } else if has_machines && has_placeholder && unseen.is_some_and(|it| it.differs()) {
            Some("takes its variables from another source, which is not in the repository".to_owned())
        } else if pair.0.zip_with(rendered, overridable_lines).both().is_some_and(|it| it.differs()) {
            Some("changes where it uses a variable that a source outside the repository may override".to_owned())
        } else if let Some(query) =
            pair.0.zip_with(self.change.files, |build, files| cluster_queries::find(build?, files)).latest()
        {
            Some(format!(
                "was rendered with no cluster, but {} uses {}. Use --each and --render",
                query.file, query.word
            ))
        } else if rendered.map(|output| output.map_or(&[][..], |it| &it.facts.wrappers)).differs() {
            Some(
                "changes an object that holds a node group, its class or a deployer, for another program to apply"
                    .to_owned(),
            )
        } else {
            let build = pair.0.after.filter(|it| !it.definition.has_deployer())?;
            if let Some(values) = self.other_values(build).filter(|_| has_machines) {
                return Some(format!(
                    "was rendered with its own values alone, and not with {values}. Use --each and --render"
                ));
            }
            let file = self.silent_file(build, rendered)?;
            Some(format!("gives nothing of {file} by itself. Say how it is deployed, with --each and --render"))
        }
    }

    /// A file that nothing names, and that seems to hold values for a chart that nothing names.
    fn other_values(&self, build: &Build) -> Option<&String> {
        let files = self.change.files.after;
        let keys = values::chart_keys(files, build.definition.recipe.folder().into_iter());
        let claimed: HashSet<_> = self.change.pairs.iter().flat_map(|pair| pair.latest().claims()).collect();
        let candidates =
            files.tree.paths().iter().filter(|it| !keys.is_empty() && !claimed.contains(it) && self.counts(it));
        candidates.filter(|it| path::ends_in(it, &["yaml", "yml"]) && !path::is_hidden(it)).find(|file| {
            let fields = files.value(file).filter(|_| files.facts(file).shape == Shape::Data);
            let fields = fields.as_deref().and_then(|it| it.as_object());
            fields.is_some_and(|it| 2 * it.keys().filter(|key| keys.contains_key(*key)).count() > it.len())
        })
    }

    /// A template or a patch for machines that has come to nothing, since what turns it on is out of sight.
    fn silent_file<'b>(&self, build: &'b Build, rendered: Rendered<'_>) -> Option<&'b String> {
        let (inputs, files) = (&build.survey.inputs, self.change.files.after);
        if !matches!(build.definition.recipe, Recipe::Helm(_)) {
            return inputs
                .patches
                .iter()
                .find(|it| it.aim == Aim::Machines && !gives_machines(rendered))
                .map(|it| &it.file);
        }
        let makes_machines = |file: &&String| {
            files.is_chart_template(file) && files.facts(file).declares.iter().any(|it| it.object.is_of_machines())
        };
        inputs.with_role(Role::Chart).filter(makes_machines).find(|file| {
            // Helm names the source of each document, but not a helper that the source includes.
            if path::name_of(file).starts_with('_') {
                return !gives_machines(rendered);
            }
            let source_line = format!("/templates/{}\n", file.rsplit("templates/").next().unwrap_or(file));
            !rendered.any(|output| output.is_some_and(|it| it.text.contains(&source_line)))
        })
    }
}

/// The lines of machines whose value in the cluster may not be the one that the repository gives.
fn overridable_lines(build: Option<&Build>, output: Option<&Output>) -> Option<Vec<String>> {
    let (text, mut lines) = (&output?.text, Vec::new());
    if let Some(variables) = build?.definition.variables.as_ref().filter(|it| it.may_be_overridden_in(text)) {
        for document in read::documents(Source::file("", text)) {
            let written = document.location.text();
            if Facts::of_text(written).names_machines {
                lines.extend(written.lines().filter(|line| variables.may_be_overridden_in(line)).map(str::to_owned));
            }
        }
    }
    Some(lines)
}

fn gives_machines(rendered: Rendered<'_>) -> bool {
    rendered.any(|output| output.is_some_and(|it| it.facts.names_machines))
}
