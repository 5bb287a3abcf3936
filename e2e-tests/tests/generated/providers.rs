//! The providers' reference, and its agreement with the code and with the providers' own CRDs.

use std::collections::BTreeSet;

use corpus::{project_path, read_yaml};
use node_autoscaling_policy::{ObjectRef, Policy, provider_facts};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{NOTICE, keep_current};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Provider {
    pub folder: String,
    pub accounts: Vec<String>,
    pub kinds: Vec<Kind>,
    not_read: Vec<(String, String)>,
    pools: Vec<Pool>,
    capacity_publishers: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Kind {
    pub role: Role,
    pub group: String,
    /// The kind, and then its template kind if it has one.
    pub names: Vec<String>,
    pub versions: Vec<String>,
    fields: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub(crate) enum Role {
    Bootstrap,
    ControlPlane,
    InfrastructurePool,
    Cluster,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pool {
    name: String,
    machines: String,
    labels_field: Option<String>,
}

impl Provider {
    /// Its name in the chart's `covers`.
    pub(crate) fn cover(&self) -> &str {
        if self.folder == "base" { "cluster-api" } else { &self.folder }
    }
}

pub(crate) fn providers() -> Vec<Provider> {
    serde_json::from_value(provider_facts()).unwrap()
}

fn root_of(name: &str) -> &'static str {
    if name.ends_with("Template") { "spec.template.spec." } else { "spec." }
}

#[test]
fn the_provider_reference_is_current() {
    let code = |items: &[String]| items.iter().map(|it| format!("`{it}`")).collect::<Vec<_>>().join(", ");
    let [mut kinds, mut not_read, mut pools, mut accounts] = [const { String::new() }; 4];
    let mut publishers = Vec::new();
    for provider in providers() {
        let folder = format!("`{}`", provider.cover());
        for kind in &provider.kinds {
            kinds += &format!(
                "| {folder} | {} | {} | {} |\n",
                kind.names.join(", "),
                kind.versions.join(", "),
                code(&kind.fields)
            );
        }
        let unread: Vec<_> = provider.not_read.iter().map(|(field, reason)| format!("`{field}` ({reason})")).collect();
        if !unread.is_empty() {
            not_read += &format!("| {folder} | {} |\n", unread.join(", "));
        }
        for pool in &provider.pools {
            let field =
                pool.labels_field.as_ref().map_or("Its bootstrap config".to_owned(), |it| format!("Its `spec.{it}`"));
            let or_template = if pool.machines == "never" { "" } else { ", or the machine template" };
            pools += &format!("| {} | {} | {field}{or_template} |\n", pool.name, pool.machines);
        }
        let names: Vec<_> = provider.accounts.iter().map(|it| it.replace("system:serviceaccount:", "")).collect();
        if !names.is_empty() {
            accounts += &format!("| {folder} | {} |\n", code(&names));
        }
        publishers.extend(provider.capacity_publishers.iter().map(|it| it.replace(".vmware", " in supervisor mode")));
    }
    let page = include_str!("providers.md")
        .replace("{kinds}\n", &kinds)
        .replace("{not_read}\n", &not_read)
        .replace("{pools}\n", &pools)
        .replace("{accounts}\n", &accounts)
        .replace("{publishers}", &publishers.join(", "));
    keep_current("docs/providers.md", &format!("<!-- {NOTICE} -->\n{page}"));
}

/// A field is read if a value of the wrong type in it is reported.
#[test]
fn every_listed_field_is_read() {
    let policy = Policy::new(&Value::Null).unwrap();
    for kind in providers().iter().flat_map(|provider| &provider.kinds) {
        for (name, field) in kind.names.iter().flat_map(|name| kind.fields.iter().map(move |field| (name, field))) {
            let path = format!("{}{field}", root_of(name));
            let mut object = path.rsplit('.').fold(json!(1.5), |inner, step| match step.strip_suffix("[]") {
                Some(list) => json!({ list: [inner] }),
                None => json!({ step: inner }),
            });
            json_patch::merge(
                &mut object,
                &json!({ "apiVersion": format!("{}/{}", kind.group, kind.versions[0]), "kind": name }),
            );
            let decision =
                policy.evaluate(&corpus::request(&object, None).to_string(), &|_: ObjectRef<'_>| Ok(None)).unwrap();
            let is_reported =
                decision.findings().any(|it| it.rule == "field-invalid" && it.path == path.replace("[]", "[0]"));
            assert!(is_reported, "{name} does not read {path}");
        }
    }
}

#[test]
#[ignore = "needs the providers' CRDs; run `make test-crds`"]
fn no_field_of_a_providers_crd_is_missed() {
    let folders = ["PROVIDER_CRD_DIR", "CRD_DIR"].map(|name| std::env::var_os(name).filter(|it| !it.is_empty()));
    assert!(folders[0].is_some(), "set PROVIDER_CRD_DIR to a folder of the providers' CRDs");
    let files = folders.iter().flatten().flat_map(|folder| project_path(folder).read_dir().unwrap());
    let files = files.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("yaml".as_ref()));
    let (providers, mut missed, mut walked) = (providers(), BTreeSet::new(), 0);
    for crd in files.map(|path| read_yaml(path)["spec"].take()) {
        let name = crd["names"]["kind"].as_str().unwrap();
        let mut kinds = providers.iter().flat_map(|provider| provider.kinds.iter().map(move |kind| (provider, kind)));
        let Some((provider, kind)) =
            kinds.find(|(_, it)| crd["group"] == it.group && it.names.iter().any(|it| it == name))
        else {
            // Cluster API's own kinds, Karpenter's and Kubewarden's are in groups of their own.
            let group = crd["group"].as_str().unwrap();
            missed.extend(group.ends_with(".cluster.x-k8s.io").then(|| format!("{name}: no provider reads this kind")));
            continue;
        };
        walked += 1;
        for version in crd["versions"].as_array().unwrap().iter().filter(|version| version["served"] == true) {
            missed.extend(
                (!kind.versions.iter().any(|it| version["name"] == *it))
                    .then(|| format!("{name}: {}", version["name"])),
            );
            let root = root_of(name).split_terminator('.');
            let spec = root.fold(&version["schema"]["openAPIV3Schema"], |schema, step| &schema["properties"][step]);
            let is_known = |path: &str| {
                let is_read = kind.fields.iter().any(|field| field == path || field.starts_with(&format!("{path}.")));
                is_read || provider.not_read.iter().any(|(end, _)| format!(".{path}").ends_with(&format!(".{end}")))
            };
            let mut paths = Vec::new();
            fields_of_interest(spec, "", &mut paths);
            // What lies inside a field that is passed over needs no reason of its own.
            let is_inside_unread =
                |path: &str| provider.not_read.iter().any(|(end, _)| path.starts_with(&format!("{end}.")));
            missed.extend(
                paths.iter().filter(|it| !is_known(it) && !is_inside_unread(it)).map(|path| format!("{name}: {path}")),
            );
        }
    }
    assert!(walked > 0, "no provider's CRD was found");
    assert!(missed.is_empty(), "read these, or list them in `not_read` with a reason: {missed:#?}");
    println!("{walked} CRDs walked");
}

fn fields_of_interest(schema: &Value, parent: &str, paths: &mut Vec<String>) {
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let (path, lower) = (format!("{parent}{name}"), name.to_lowercase());
        let has_word =
            ["label", "taint", "kubelet", "size", "scaling", "patches"].iter().any(|word| lower.contains(word));
        let is_flags = matches!(name.as_str(), "args" | "flags" | "extraArgs")
            && (parent.is_empty() || parent.ends_with("kubelet."));
        if has_word || is_flags || parent.ends_with("scaling.") {
            paths.push(path.clone());
        }
        fields_of_interest(field, &format!("{path}."), paths);
        fields_of_interest(&field["items"], &format!("{path}[]."), paths);
    }
}
