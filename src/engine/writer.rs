//! Who sent a request, and what that spares them.

use std::cell::OnceCell;

use model::document::Field;

use super::policy::Policy;

/// They orphan or delete only what has lost its owner or its namespace, and a denial would hang that for ever.
const KUBERNETES_CLEANERS: [&str; 3] = [
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:serviceaccount:kube-system:namespace-controller",
    "system:kube-controller-manager",
];

pub(super) struct Writer<'a> {
    policy: &'a Policy,
    pub name: &'a str,
    pub groups: Vec<&'a str>,
    /// True in an audit: nobody is writing, and a stored object does not say who did.
    pub is_unknown: bool,
    // Worked out at the first denial.
    is_exempt: OnceCell<bool>,
    is_controller: OnceCell<bool>,
}

impl<'a> Writer<'a> {
    pub(super) fn read(user: &Field<'a, '_>, policy: &'a Policy, is_stored: impl FnOnce() -> bool) -> Self {
        let name = user.text("username").unwrap_or_default();
        let groups = user.get("groups").items().filter_map(|group| group.string()).collect();
        Self::new(name, groups, policy, is_stored)
    }

    pub(super) fn new(
        name: &'a str,
        groups: Vec<&'a str>,
        policy: &'a Policy,
        is_stored: impl FnOnce() -> bool,
    ) -> Self {
        let is_unknown = name.is_empty() && groups.is_empty() && is_stored();
        Self { policy, name, groups, is_unknown, is_exempt: OnceCell::new(), is_controller: OnceCell::new() }
    }

    pub(super) fn is_exempt(&self) -> bool {
        *self.is_exempt.get_or_init(|| {
            KUBERNETES_CLEANERS.contains(&self.name) || self.policy.settings().exempt.covers(self.name, &self.groups)
        })
    }

    pub(super) fn is_controller(&self) -> bool {
        *self.is_controller.get_or_init(|| self.policy.settings().exempt.is_controller(self.name))
    }

    pub(super) fn is_service_account(&self) -> bool {
        self.name.starts_with("system:serviceaccount:")
    }

    pub(super) fn cleans_up(&self) -> bool {
        KUBERNETES_CLEANERS.contains(&self.name) || self.is_controller()
    }

    /// Whether an object's claim to be a controller's copy is believed. An audit would else report each fault again
    /// for every Machine.
    pub(super) fn may_write_copies(&self) -> bool {
        let by_default = !self.policy.holds_tenants || self.is_unknown;
        self.policy.settings().exempt.copies.unwrap_or(by_default) || self.is_controller()
    }
}
