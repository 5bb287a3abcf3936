//! The manifests and their base, as the engine's plan reads them.

use node_autoscaling_policy::fleet::ObjectId;
use node_autoscaling_policy::plan::Revisions;
use serde_json::Value;

use crate::lookups::Catalog;
use crate::manifests::identity;
use crate::read::{self, AsWritten};

impl Revisions for Catalog<'_> {
    fn as_written(&self, object: ObjectId) -> Value {
        serde_json::to_value(AsWritten(&self.manifest(object).node)).expect("every key is a string")
    }

    fn text(&self, object: ObjectId, path: &[&str]) -> &str {
        self.manifest(object).node.text_at(path)
    }

    fn namespace(&self, object: ObjectId) -> &str {
        self.manifest(object).namespace()
    }

    fn find_beside(&self, [group, kind, namespace, name]: [&str; 4], near: ObjectId) -> Option<ObjectId> {
        let side = if near < self.manifests.objects().len() { self.manifests } else { self.previous };
        let find = |namespace| side.find(&identity([&format!("{group}/"), kind, namespace, name]), self.manifest(near));
        // The reader gives the default namespace to a NodeClass outside Karpenter's own API groups.
        let found = find(namespace).or_else(|| find(side.default_namespace()).filter(|_| namespace.is_empty()));
        found.map(|it| self.id(it))
    }

    fn yaml(&self, text: &str) -> Option<Value> {
        read::value(text)
    }
}
