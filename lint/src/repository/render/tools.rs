//! The command lines of kustomize and Helm.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::Limits;
use super::process::run;
use super::stage::{self, Stage, cannot_write};
use crate::repository::path;
use crate::repository::recipe::{Helm, Values};
use crate::repository::tree::{Tree, limit_git};

/// A chart's schema may refer to any address or file, which Helm would then read.
const NO_SCHEMA: &str = "--skip-schema-validation";
/// Each core has a renderer of its own, which ends too soon to gain from collecting much garbage.
const GO_SETTINGS: [(&str, &str); 2] = [("GOMAXPROCS", "1"), ("GOGC", "400")];

/// Kustomize runs no plugin unless it is told to.
pub(super) fn kustomize(stage: &Stage, folder: &Path, inflates_charts: bool, limits: Limits) -> Result<String, String> {
    let is_on_path =
        |name| std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|it| it.join(name).is_file());
    let (program, verb) = match (is_on_path("kustomize"), is_on_path("kubectl")) {
        (false, true) => ("kubectl", "kustomize"),
        _ => ("kustomize", "build"),
    };
    let mut command = tool(program, stage, limits);
    command.args([verb, "--load-restrictor=LoadRestrictionsNone"]).arg(folder);
    if inflates_charts {
        let helm = stage.own("helm");
        stage::write(
            &helm,
            &format!("#!/bin/sh\n[ \"$1\" = template ] && set -- \"$@\" {NO_SCHEMA}\nexec helm \"$@\"\n"),
        )?;
        fs::set_permissions(&helm, Permissions::from_mode(0o755)).map_err(cannot_write)?;
        command.args(["--enable-helm", "--helm-command"]).arg(helm);
    }
    run(program, &mut command, limits.timeout)
}

/// `chart` is its folder on the stage, and `top` the folder that the values which come with it start from.
pub(super) fn helm(
    stage: &Stage,
    recipe: &Helm,
    [chart, top]: [&Path; 2],
    own_tree: &Tree,
    limits: Limits,
) -> Result<String, String> {
    let mut command = tool("helm", stage, limits);
    command.args(["template", NO_SCHEMA, "--skip-tests", "--namespace", &recipe.namespace]);
    for (position, values) in recipe.values.iter().enumerate() {
        // Helm splits this argument at commas, so it has no name of the user's in it.
        let file = stage.own(&format!("values-{position}.yaml"));
        match values {
            Values::File(path) => stage::copy(own_tree, path, &file)?,
            Values::Text(text) => stage::write(&file, text)?,
            Values::WithChart(path) => {
                fs::copy(top.join(path), &file).map_err(|_| format!("the chart has no {}", path::name_of(path)))?;
            }
        }
        command.arg("--values").arg(file);
    }
    for (position, (name, path)) in recipe.file_parameters.iter().enumerate() {
        let file = stage.own(&format!("parameter-{position}"));
        stage::copy(own_tree, path, &file)?;
        command.arg(format!("--set-file={name}={}", file.display()));
    }
    command.args(&recipe.flags).args(["--", &recipe.release]).arg(chart);
    let mut output = run("helm", &mut command, limits.timeout)?;

    for fields in &recipe.post_renderers {
        let (folder, mut kustomization): (PathBuf, _) = (stage.own("post-renderer"), fields.clone());
        kustomization["resources"] = json!(["output.yaml"]);
        stage::write(&folder.join("output.yaml"), &output)?;
        stage::write(&folder.join("kustomization.yaml"), &kustomization.to_string())?;
        output = kustomize(stage, &folder, false, limits)?;
    }
    Ok(output)
}

pub(super) fn tool(program: &str, stage: &Stage, limits: Limits) -> Command {
    let mut command = Command::new(program);
    // A chart's address could otherwise choose one of the user's plugins.
    command.current_dir(stage.own("")).env("HELM_PLUGINS", stage.own("no-plugins"));
    command.envs(GO_SETTINGS.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()));
    limit_git(&mut command, limits.may_fetch);
    command
}
