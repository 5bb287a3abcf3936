//! `make test-crds`: the fields that the linter knows of a NodePool are those of Karpenter's CRD.

use std::collections::BTreeSet;

use corpus::{project_path, read_yaml};
use model::objects::node_pool::fields::{SECTIONS, Section, Version};
use serde_json::Value;

#[test]
#[ignore = "needs Karpenter's CRD; run `make test-crds`"]
fn a_node_pool_has_the_fields_of_its_crd() {
    let Some(folder) = std::env::var_os("CRD_DIR").filter(|folder| !folder.is_empty()) else {
        return println!("CRD_DIR is not set, so the NodePool's fields were not compared");
    };
    let crd = read_yaml(project_path(folder).join("karpenter.sh_nodepools.yaml"));
    let served = crd["spec"]["versions"].as_array().unwrap().iter().find(|version| version["name"] == "v1").unwrap();
    let in_crd = paths_below(&served["schema"]["openAPIV3Schema"]["properties"]["spec"], "spec");

    let paths = |section: &Section| {
        let parent = section.path.join(".");
        section.fields(Version::V1).map(move |field| format!("{parent}.{field}"))
    };
    assert_eq!(SECTIONS.iter().flat_map(paths).collect::<BTreeSet<_>>(), in_crd);
}

/// A list's items count as the list.
fn paths_below(schema: &Value, parent: &str) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for (name, field) in schema.get("items").unwrap_or(schema)["properties"].as_object().into_iter().flatten() {
        let path = format!("{parent}.{name}");
        paths.extend(paths_below(field, &path));
        paths.insert(path);
    }
    paths
}
