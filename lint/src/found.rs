//! Files that were found in a folder. Most of a repository's YAML is no manifest of ours, and that is no error.

use crate::kinds::Kinds;
use crate::manifest::Manifest;
use crate::manifests::Manifests;
use crate::read::{self, Node, Source};
use crate::report::PassedOver;

impl Manifests {
    /// Adds what the file holds for the policy, or else counts it as passed over.
    pub fn add_found(&mut self, source: Source, kinds: &Kinds) {
        if source.is_too_large && !kinds.are_named_in(source.text()) {
            return self.pass_over(PassedOver::TooLarge);
        }
        if !source.text().contains("kind") && !source.text().contains("apiVersion") {
            return self.pass_over(PassedOver::NothingToJudge);
        }
        let documents = read::documents(source);
        if documents.iter().any(|it| it.content.as_ref().is_err_and(|fault| fault.is_template)) {
            return self.pass_over(PassedOver::Template);
        }
        let broken = documents.iter().find(|document| document.content.is_err());
        let is_ours_and_broken = broken.is_some_and(|document| kinds.are_named_in(document.location.source.text()));
        let mut has_judged_kind = false;
        for document in documents {
            match document.content {
                Ok(node) => {
                    let manifest = Manifest::new(document.location, node, &self.default_namespace);
                    let is_judged = kinds.reads(&manifest) || kinds.fault_in_type(&manifest).is_some();
                    has_judged_kind |= is_judged;
                    // The rest, such as large CustomResourceDefinitions, would only take memory.
                    if is_judged || kinds.is_worth_naming(&manifest) {
                        self.add_object(manifest);
                    }
                }
                Err(_) if is_ours_and_broken => self.add_parsed(document),
                Err(_) => {}
            }
        }
        if !has_judged_kind && !is_ours_and_broken {
            self.pass_over(PassedOver::NothingToJudge);
        }
    }
}

/// The files that a kustomization lists, relative to its folder.
#[derive(Default)]
pub struct Kustomization {
    pub patches: Vec<String>,
    pub resources: Vec<String>,
}

impl Kustomization {
    pub fn read(source: Source) -> Self {
        let nodes: Vec<_> = read::documents(source).into_iter().filter_map(|it| it.content.ok()).collect();
        let paths = |lists: &[&str]| {
            let lists = nodes.iter().flat_map(|node| lists.iter().filter_map(|name| node.at(&[name])));
            let items = lists.flat_map(Node::items);
            items.filter_map(|item| item.at(&["path"]).unwrap_or(item).as_str()).map(str::to_owned).collect()
        };
        Self {
            patches: paths(&["patches", "patchesStrategicMerge", "patchesJson6902"]),
            resources: paths(&["resources"]),
        }
    }
}
