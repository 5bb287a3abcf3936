//! Flux's Kustomizations and HelmReleases.

use std::cell::RefCell;

use model::manifest::gitops::HELM_RELEASE;
use serde_json::{Map, Value, json};

use super::own::short_name;
use super::{Context, Definition, Identity, unknown};
use crate::gitops::flux::{self, Variables};
use crate::gitops::json::{items, text};
use crate::repository::facts::{Named, digest};
use crate::repository::kinds::{self, kind};
use crate::repository::path;
use crate::repository::recipe::{Chart, Helm, Kustomize, Overlay, Package, Recipe, Remote, Values};

/// The fields of a Kustomization that shape its build.
const BUILD_FIELDS: [&str; 10] = [
    "targetNamespace",
    "namePrefix",
    "nameSuffix",
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "images",
    "components",
    "ignoreMissingComponents",
    "commonMetadata",
];
/// These say only when and how the output is applied.
const TIMING_FIELDS: [&str; 8] =
    ["interval", "retryInterval", "timeout", "dependsOn", "wait", "healthChecks", "install", "upgrade"];
/// `flux bootstrap` gives this name to the repository that it writes to.
const OWN_SOURCE: &str = "flux-system";

/// A folder of a source.
struct Located {
    repository: Option<Remote>,
    folder: String,
    /// Of this repository, with the files that it leaves out.
    branch: Value,
}

pub(super) fn kustomization(object: &Value, context: &Context<'_>) -> Definition {
    let spec = &object["spec"];
    let mut definition = match locate(object, &spec["sourceRef"], text(&spec["path"]), context) {
        Ok(Located { repository, folder, branch }) => {
            let overlay = Overlay::Flux(json!({ "spec": only(spec, &BUILD_FIELDS) }));
            let recipe = Recipe::Kustomize(Kustomize { repository, folder, overlay });
            Definition { assumed: branch, ..Definition::new(Identity::of(object), recipe) }
        }
        Err(recipe) => Definition::new(Identity::of(object), *recipe),
    };
    let find = |kind: &str, name: &str| (context.find)(kind, kinds::namespace(object), name);
    definition.variables = Variables::of(object, &find);
    definition.needs = config_maps(&spec["postBuild"]["substituteFrom"]);
    definition.destination = destination(spec);
    if spec["prune"] == false && !matches!(text(&spec["deletionPolicy"]), "Delete" | "WaitForTermination") {
        definition.marks.push(("kustomize.toolkit.fluxcd.io/prune", "disabled".to_owned()));
    }
    if spec["force"] == true {
        definition.marks.push(("kustomize.toolkit.fluxcd.io/force", "enabled".to_owned()));
    }
    definition
}

pub(super) fn release(object: &Value, context: &Context<'_>) -> Definition {
    let spec = &object["spec"];
    // Helm could put a Secret's value in any field, and so in the report. It is watched, and not passed on.
    let secrets = RefCell::new(Vec::new());
    let find = |kind: &str, name: &str| match (context.find)(kind, kinds::namespace(object), name) {
        Some(secret) if kind == "Secret" => {
            secrets.borrow_mut().push(secret);
            None
        }
        other => other,
    };
    let mut values = flux::release_values(object, &find);
    let secrets = secrets.into_inner();
    values.missing.extend(secrets.iter().map(|secret| format!("Secret {:?}", kinds::name(secret))));
    let (release, namespace) = (flux::release_name(object), flux::release_namespace(object));
    let (recipe, branch) = match chart_of(object, context) {
        Ok((chart, branch)) => {
            let mut helm = Helm::new(chart, &release, &namespace);
            helm.values =
                value_files(&spec["chart"]["spec"]).chain([Values::Text(values.values.to_string())]).collect();
            helm.post_renderers = items(&spec["postRenderers"]).iter().map(post_renderer).collect();
            (Recipe::Helm(helm.into()), branch)
        }
        Err(recipe) => (*recipe, Value::Null),
    };
    Definition {
        namespace: Some(namespace),
        marks: vec![(HELM_RELEASE, release)],
        destination: destination(spec),
        needs: config_maps(&spec["valuesFrom"]),
        missing: values.missing,
        assumed: branch,
        secrets: digest(&secrets),
        ..Definition::new(Identity::of(object), recipe)
    }
}

/// Its patches are all inline. Flux has no other kind, and a path would have kustomize read a file.
fn post_renderer(entry: &Value) -> Value {
    let fields = &entry["kustomize"];
    let patch = |text: String, of: &Value| json!({ "patch": text, "target": of["target"] });
    let current = items(&fields["patches"]).iter().map(|it| patch(text(&it["patch"]).to_owned(), it));
    let merges = items(&fields["patchesStrategicMerge"]).iter().map(|it| patch(it.to_string(), &Value::Null));
    let operations = items(&fields["patchesJson6902"]).iter().map(|it| patch(it["patch"].to_string(), it));
    json!({ "patches": current.chain(merges).chain(operations).collect::<Vec<_>>(), "images": fields["images"] })
}

fn only(object: &Value, fields: &[&str]) -> Map<String, Value> {
    fields.iter().filter_map(|field| Some(((*field).to_owned(), object.get(field)?.clone()))).collect()
}

fn config_maps(references: &Value) -> Vec<Named> {
    let config_maps = items(references).iter().filter(|it| kind(it) == "ConfigMap");
    config_maps.map(|it| Named::new("ConfigMap", text(&it["name"]))).collect()
}

fn destination(spec: &Value) -> Option<String> {
    ["secretRef", "configMapRef"].iter().find_map(|it| spec["kubeConfig"][it]["name"].as_str()).map(str::to_owned)
}

fn value_files(chart: &Value) -> impl Iterator<Item = Values> {
    let files = items(&chart["valuesFiles"]).iter().chain(chart.get("valuesFile"));
    files.filter_map(|file| path::from_top(text(file))).map(Values::WithChart)
}

fn source_of(object: &Value, reference: &Value, context: &Context<'_>) -> Option<Value> {
    let namespace = reference["namespace"].as_str().unwrap_or(kinds::namespace(object));
    (context.find)(kind(reference), namespace, text(&reference["name"]))
}

/// The recipe that stands for a source which cannot be had.
fn out_of_sight(object: &Value, reference: &Value, source: Option<&Value>) -> Box<Recipe> {
    let label = format!("{} {:?}", kind(reference), text(&reference["name"]));
    let why = match source {
        Some(_) => format!("its source, {label}, cannot be fetched here; use --each and --render"),
        None => format!("its source, {label}, is not in the repository"),
    };
    let mut spec = object["spec"].as_object().cloned().unwrap_or_default();
    spec.retain(|field, _| !TIMING_FIELDS.contains(&field.as_str()));
    unknown(why, &json!([spec, source.map(|it| only(&it["spec"], &["url", "ref"]))])).into()
}

fn locate(object: &Value, reference: &Value, written: &str, context: &Context<'_>) -> Result<Located, Box<Recipe>> {
    let source = source_of(object, reference, context);
    let git = source.as_ref().filter(|it| kind(it) == "GitRepository");
    let spec = git.map_or(&Value::Null, |it| &it["spec"]);
    let fixed = ["commit", "name", "semver", "tag"].iter().find_map(|field| spec["ref"][field].as_str());
    let fixed = fixed.filter(|it| !it.starts_with("refs/heads/"));
    let is_own = reference["name"] == OWN_SOURCE || reference.is_null();
    // An artifact is taken to be made of this repository only if that has the same folder.
    let is_top = path::from_top(written).is_some_and(|it| it.is_empty());
    let may_be_here = fixed.is_none() && (is_own || git.is_some() || !is_top);
    let url = if is_own { "" } else { text(&spec["url"]) };
    if let Some(folder) = context.own.locate(url, written, context.defined_in).filter(|_| may_be_here) {
        let artifact = source.as_ref().filter(|_| git.is_none()).map_or(&Value::Null, |it| &it["spec"]["ref"]);
        return Ok(Located {
            repository: None,
            folder,
            branch: json!([only(spec, &["ref", "ignore", "include"]), short_name(text(&spec["url"])), artifact]),
        });
    }
    match path::from_top(written).filter(|_| git.is_some() && spec["ref"]["semver"].is_null()) {
        Some(folder) => {
            let revision = fixed.or(spec["ref"]["branch"].as_str()).unwrap_or("master").to_owned();
            let repository = Some(Remote { url: text(&spec["url"]).to_owned(), revision });
            Ok(Located { repository, folder, branch: Value::Null })
        }
        None => Err(out_of_sight(object, reference, source.as_ref())),
    }
}

/// With the branch that it follows.
fn chart_of(object: &Value, context: &Context<'_>) -> Result<(Chart, Value), Box<Recipe>> {
    let (by_reference, template) = (&object["spec"]["chartRef"], &object["spec"]["chart"]["spec"]);
    let reference = if by_reference.is_object() { by_reference } else { &template["sourceRef"] };
    let source = source_of(object, reference, context);
    let package = match (kind(reference), source.as_ref().map(|it| &it["spec"])) {
        ("HelmRepository", Some(spec)) => {
            let version = &template["version"];
            let version = if version.is_number() { version.to_string() } else { text(version).to_owned() };
            Package { url: text(&spec["url"]).to_owned(), name: text(&template["chart"]).to_owned(), version }
        }
        ("OCIRepository", Some(spec)) => {
            let (url, name) = text(&spec["url"]).rsplit_once('/').unwrap_or_default();
            let name = spec["ref"]["digest"].as_str().map_or_else(|| name.to_owned(), |it| format!("{name}@{it}"));
            let version = spec["ref"]["semver"].as_str().unwrap_or(text(&spec["ref"]["tag"]));
            Package { url: url.to_owned(), name, version: version.to_owned() }
        }
        ("GitRepository" | "Bucket", _) => {
            let Located { repository, folder, branch } = locate(object, reference, text(&template["chart"]), context)?;
            return Ok((Chart::Folder { repository, folder }, branch));
        }
        _ => return Err(out_of_sight(object, reference, source.as_ref())),
    };
    Ok((Chart::Packaged(package), Value::Null))
}
