//! The manifests and their base, as the engine's model of the fleet reads them.

use node_autoscaling_policy::ObjectRef;
use node_autoscaling_policy::fleet::{self, ObjectId, Objects};
use serde_json::Value;

use crate::manifests::{Manifest, Manifests, User, identity};
use crate::read::Place;

/// The ids count through the manifests, and then on through the base.
#[derive(Clone, Copy)]
pub(crate) struct Catalog<'m> {
    pub manifests: &'m Manifests,
    pub previous: &'m Manifests,
    pub user: &'m User,
}

impl<'m> Catalog<'m> {
    pub(crate) fn id(&self, manifest: &Manifest) -> ObjectId {
        let (new, old) = (self.manifests.objects(), self.previous.objects());
        let in_base = || Some(new.len() + old.element_offset(manifest)?);
        new.element_offset(manifest).or_else(in_base).expect("a manifest is in one of the two sets")
    }

    pub(crate) fn manifest(&self, object: ObjectId) -> &'m Manifest {
        let new = self.manifests.objects();
        new.get(object).unwrap_or_else(|| &self.previous.objects()[object - new.len()])
    }

    pub(crate) fn place(&self, place: &fleet::Place) -> Place {
        self.manifest(place.object).place(&place.pointer)
    }
}

impl Objects for Catalog<'_> {
    fn request(&self, object: ObjectId, old: Option<ObjectId>) -> String {
        self.manifest(object).request_by(self.user, old.map(|old| self.manifest(old)))
    }

    fn json(&self, object: ObjectId) -> Value {
        self.manifest(object).node.to_json()
    }

    fn environment(&self, object: ObjectId) -> String {
        self.manifest(object).path().parent().unwrap_or("".as_ref()).display().to_string()
    }

    fn find(&self, wanted: ObjectRef<'_>, near: ObjectId) -> Option<ObjectId> {
        let side = if near < self.manifests.objects().len() { self.manifests } else { self.previous };
        let wanted = identity([wanted.api_version, wanted.kind, wanted.namespace, wanted.name]);
        side.find(&wanted, self.manifest(near)).map(|found| self.id(found))
    }
}
