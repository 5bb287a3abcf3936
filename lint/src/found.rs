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
        if !source.text().contains("kind") {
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
                    let is_judged = kinds.reads(&manifest) || kinds.lacks_api_version(&manifest);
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

/// The files that a kustomization lists as patches, relative to its folder.
pub fn patches_of(kustomization: Source) -> Vec<String> {
    let mut paths = Vec::new();
    for node in read::documents(kustomization).into_iter().filter_map(|document| document.content.ok()) {
        let lists = ["patches", "patchesStrategicMerge", "patchesJson6902"].map(|name| node.at(&[name]));
        let patches = lists.into_iter().flatten().flat_map(Node::items);
        paths.extend(patches.filter_map(|patch| patch.at(&["path"]).unwrap_or(patch).as_str()).map(str::to_owned));
    }
    paths
}
