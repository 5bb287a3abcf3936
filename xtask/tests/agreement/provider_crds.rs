//! `make test-crds`: no field of a provider's own CRDs is overlooked.

use std::collections::BTreeSet;
use std::path::PathBuf;

use corpus::{project_path, read_yaml};
use model::objects::providers::{PROVIDERS, ProvidedKind, Provider};
use serde_json::Value;

use crate::spec_path;

#[test]
#[ignore = "needs the providers' CRDs; run `make test-crds`"]
fn no_field_of_a_providers_crd_is_missed() {
    let mut files = yaml_files_in("PROVIDER_CRD_DIR").expect("set PROVIDER_CRD_DIR to a folder of the providers' CRDs");
    files.extend(yaml_files_in("CRD_DIR").unwrap_or_default());

    let (mut missed, mut walked) = (BTreeSet::new(), 0);
    for crd in files.iter().map(|path| read_yaml(path)["spec"].take()) {
        let (group, name) = (crd["group"].as_str().unwrap(), crd["names"]["kind"].as_str().unwrap());
        if let Some(listed) = Listed::find(group, name) {
            missed.extend(listed.missed_in(&crd, name).iter().map(|what| format!("{name}: {what}")));
            walked += 1;
        } else if group.ends_with(".cluster.x-k8s.io") {
            // Cluster API's own kinds, Karpenter's and Kubewarden's are in other groups.
            missed.insert(format!("{name}: no provider reads this kind"));
        }
    }
    assert!(walked > 0, "no provider's CRD was found");
    assert!(missed.is_empty(), "read these, or list them in `not_read` with a reason: {missed:#?}");
    println!("{walked} CRDs walked");
}

/// `None` if the environment variable names no folder.
fn yaml_files_in(variable: &str) -> Option<Vec<PathBuf>> {
    let folder = std::env::var_os(variable).filter(|folder| !folder.is_empty())?;
    let paths = project_path(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    Some(paths.filter(|path| path.extension() == Some("yaml".as_ref())).collect())
}

/// What a provider's file says of one kind.
struct Listed {
    provider: &'static Provider,
    kind: &'static ProvidedKind,
}

impl Listed {
    fn find(group: &str, name: &str) -> Option<Self> {
        PROVIDERS.iter().find_map(|provider| {
            let kind = provider.kinds.iter().find(|kind| kind.group() == group && kind.names().any(|it| it == name))?;
            Some(Self { provider, kind })
        })
    }

    /// The served versions and the fields of a CRD's `spec` that are not listed.
    fn missed_in(&self, crd: &Value, name: &str) -> Vec<String> {
        let mut missed = Vec::new();
        for version in crd["versions"].as_array().unwrap().iter().filter(|version| version["served"] == true) {
            let version_name = version["name"].as_str().unwrap();
            if !self.kind.versions.contains(&version_name) {
                missed.push(version_name.to_owned());
            }
            let root = &version["schema"]["openAPIV3Schema"];
            let spec = spec_path(name).split('.').fold(root, |schema, step| &schema["properties"][step]);
            let fields = fields_of_interest(spec, "").into_iter();
            missed.extend(fields.filter(|path| !self.is_read(path) && !self.is_passed_over(path)));
        }
        missed
    }

    /// Whether the field is read, or something inside it.
    fn is_read(&self, path: &str) -> bool {
        self.kind.fields.iter().any(|field| *field == path || field.starts_with(&format!("{path}.")))
    }

    /// What lies inside a field that is passed over needs no reason of its own.
    fn is_passed_over(&self, path: &str) -> bool {
        self.provider.not_read.iter().any(|(field, _reason)| {
            format!(".{path}").ends_with(&format!(".{field}")) || path.starts_with(&format!("{field}."))
        })
    }
}

/// The paths of the fields that seem to be about labels, taints, kubelet or sizes.
fn fields_of_interest(schema: &Value, parent: &str) -> Vec<String> {
    const WORDS: [&str; 6] = ["label", "taint", "kubelet", "size", "scaling", "patches"];
    let mut paths = Vec::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let path = format!("{parent}{name}");
        let has_word = WORDS.iter().any(|word| name.to_lowercase().contains(word));
        let is_flags = matches!(name.as_str(), "args" | "flags" | "extraArgs")
            && (parent.is_empty() || parent.ends_with("kubelet."));
        if has_word || is_flags || parent.ends_with("scaling.") {
            paths.push(path.clone());
        }
        paths.extend(fields_of_interest(field, &format!("{path}.")));
        paths.extend(fields_of_interest(&field["items"], &format!("{path}[].")));
    }
    paths
}
