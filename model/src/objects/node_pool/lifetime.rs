//! How long a NodePool's Nodes live.

use super::NodePool;
use super::cloud::AUTO_MODE_GROUP;
use super::fields::Version;

/// Both times as they are written.
pub struct Lifetime<'a> {
    /// When Karpenter starts to drain a Node, or `Never`. If it is left out, this is the CRD's default.
    pub expire_after: &'a str,
    /// How long that drain may take.
    pub grace_period: Option<&'a str>,
    /// False for `v1beta1`, which has no such field.
    pub can_have_grace_period: bool,
}

/// `class_group` is the API group of the pool's NodeClass.
pub fn default_expiry(class_group: &str) -> &'static str {
    if class_group == AUTO_MODE_GROUP { "336h" } else { "720h" }
}

impl<'a> NodePool<'a> {
    pub fn lifetime(&self) -> Lifetime<'a> {
        let is_v1beta1 = self.json.key("apiVersion").as_str().and_then(Version::of) == Some(Version::V1Beta1);
        let holder = if is_v1beta1 { self.json.key("spec").key("disruption") } else { self.node() };
        Lifetime {
            expire_after: holder.key("expireAfter").as_str().unwrap_or(default_expiry(self.node_class().group)),
            grace_period: self.node().key("terminationGracePeriod").as_str().filter(|_| !is_v1beta1),
            can_have_grace_period: !is_v1beta1,
        }
    }
}
