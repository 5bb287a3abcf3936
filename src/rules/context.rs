//! All that a rule may look at.

use model::objects::Object;
use model::objects::keys::Keys;
use model::objects::scalable::Scalable;

use crate::settings::Settings;
use crate::totals::Share;

#[derive(Clone, Copy)]
pub(crate) struct Context<'c, 'a> {
    pub object: &'c Object<'a>,
    /// The stored object or pool entry, on an UPDATE.
    pub old: Option<&'c Object<'a>>,
    pub settings: &'c Settings,
    /// What fixes go by, which never depends on the user.
    pub fix_settings: &'c Settings,
    /// The ids of the fixes that are applied, and not just advised.
    pub applied_fixes: &'c [&'static str],
    pub keys: &'c Keys,
    /// False if some field of the whole object has the wrong type, and so may hide something.
    pub is_readable: bool,
    pub has_failed_lookup: bool,
    /// The requesting user's name. No fix may depend on it.
    pub writer: &'c str,
    /// Whether it is this write that makes the object look like a controller's copy.
    pub claims_owner: bool,
    /// Whether this write moves the object to a cluster or pool that is not frozen. The settings are the former one's.
    pub leaves_freeze: bool,
    pub is_dry_run: bool,
    /// Its part in the totals of its namespace, if any are set.
    pub total: Option<Share<'c>>,
    /// Whether the object comes from a file, which has no live count and may hold placeholders.
    pub is_manifest: bool,
    /// Whether that file was saved from a cluster.
    pub is_dump: bool,
}

impl<'c, 'a> Context<'c, 'a> {
    pub(crate) fn applies(&self, fix: &str) -> bool {
        self.applied_fixes.contains(&fix)
    }

    pub(crate) fn old_scalable(&self) -> Option<&'c Scalable<'a>> {
        self.old?.scalable.as_ref()
    }

    pub(crate) fn old_count(&self) -> Option<i32> {
        self.old_scalable()?.replicas.value
    }
}
