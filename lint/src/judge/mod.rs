//! Runs the policy on one manifest.

mod diagnostic;
pub(crate) mod fixed;
mod placeholders;

pub(crate) use diagnostic::diagnostic;
use node_autoscaling_policy::{Decision, Policy, RequestError};
pub(crate) use placeholders::rests_on_placeholder;

use crate::lookups::Related;
use crate::manifests::{Manifest, Manifests, User};

pub(crate) const MAX_FINDINGS_PER_OBJECT: usize = 100;

#[derive(Clone, Copy)]
pub(crate) struct Judge<'m> {
    pub policy: &'m Policy,
    pub user: &'m User,
    pub manifests: &'m Manifests,
    pub previous: &'m Manifests,
}

impl Judge<'_> {
    /// The old object is judged with the old related objects, so that what they newly break is a new fault.
    pub(crate) fn evaluate(
        &self,
        new: &Manifest,
        old: Option<&Manifest>,
        related: &Related<'_>,
    ) -> Result<Decision, RequestError> {
        let formerly_related = Related::new(old.unwrap_or(new), old.map(|old| (self.previous, old)));
        self.policy.evaluate_manifest(&new.request_by(self.user, old), related, &formerly_related)
    }
}
