//! Flux's Kustomization, which can put all that it applies in one namespace.

use super::manifest::group_and_version;
use crate::read::{Location, Node, Place};

pub struct FluxKustomization {
    /// Of its `targetNamespace`.
    pub place: Place,
    /// The folder that it builds, from the top of its source.
    pub path: String,
    pub target_namespace: Option<String>,
    /// Whether the objects that it builds were moved to that namespace.
    pub is_applied: bool,
}

impl FluxKustomization {
    pub(crate) fn read(object: &Node, location: &Location) -> Option<Self> {
        let group = group_and_version(object.text_at(&["apiVersion"])).0;
        (group == "kustomize.toolkit.fluxcd.io" && object.text_at(&["kind"]) == "Kustomization").then(|| Self {
            place: location.place_in(object, object.nearest("/spec/targetNamespace").0.unwrap_or(location.start)),
            path: object.text_at(&["spec", "path"]).to_owned(),
            target_namespace: Some(object.text_at(&["spec", "targetNamespace"]).to_owned()).filter(|it| !it.is_empty()),
            is_applied: false,
        })
    }

    /// The words are the same for all, so that a repository with many gets one note.
    pub(crate) fn note(&self) -> Option<(Place, String)> {
        let note = if self.is_applied {
            "this targetNamespace was applied to what its path builds, taking the path to be in this repository"
        } else {
            "this targetNamespace was not applied, so overrides and lookups go by each object's own namespace. \
             To apply it, check the output of `flux build kustomization`"
        };
        self.target_namespace.as_ref().map(|_| (self.place.clone(), note.to_owned()))
    }
}
