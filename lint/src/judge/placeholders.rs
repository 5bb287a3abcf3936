//! A `${VAR}` is an unknown value, so nothing can be said of it.

use model::document::pointer::steps;
use model::syntax::placeholder;
use node_autoscaling_policy::Finding;

use crate::store::Manifest;

pub(crate) fn rests_on_placeholder(finding: &Finding, manifest: &Manifest) -> bool {
    let key = steps(&finding.pointer).last().unwrap_or_default();
    // A faulty key is faulty whatever its value becomes.
    if finding.values.contains(&key) {
        return placeholder::is_in(&key);
    }
    let text = manifest.node.nearest(&finding.pointer).1.as_str().unwrap_or_default();
    let values = || finding.values.iter().filter(|value| !value.is_empty());
    // The placeholder may hold what the field seems to lack.
    let is_about_absence = || values().next().is_some() && values().all(|value| !text.contains(value));
    values().any(|value| placeholder::is_in(value)) || (placeholder::is_in(text) && is_about_absence())
}
