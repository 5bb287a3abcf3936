//! Runs the policy on one manifest.

mod conversion;
mod diagnostic;
pub(crate) mod fixed;
mod placeholders;

pub(crate) use diagnostic::diagnostic;
use fleet::{Lookups, Object};
use node_autoscaling_policy::{Decision, RequestError, Write};
pub(crate) use placeholders::rests_on_placeholder;
use serde_json::Value;

pub(crate) const MAX_FINDINGS_PER_OBJECT: usize = 100;

/// The old object is judged with the old related objects, so that what they newly break is a new fault.
pub(crate) fn evaluate(
    new: Object<'_>,
    old: Option<Object<'_>>,
    lookups: &Lookups<'_>,
) -> Result<Decision, RequestError> {
    evaluate_as(&new.json(), new, old, lookups)
}

/// The same, with `json` in the place of what `new` holds.
pub(crate) fn evaluate_as(
    json: &Value,
    new: Object<'_>,
    old: Option<Object<'_>>,
    lookups: &Lookups<'_>,
) -> Result<Decision, RequestError> {
    let (snapshot, old_json) = (new.snapshot, old.map(|old| conversion::to_version_of(json, old.json())));
    let write = Write { object: json, old: old_json.as_ref(), namespace: &new.key().namespace, user: snapshot.user };
    snapshot.policy.evaluate_manifest(write, lookups, &Lookups::near(old.unwrap_or(new), old))
}
