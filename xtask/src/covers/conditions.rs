//! The webhooks' match conditions, in CEL. A request that fails one is not sent to the policy.

use model::objects::providers;
use serde::Serialize;

pub(crate) const COPY_CONDITION: &str = "not-a-controllers-copy";
/// It must be able to delete copies while the policy's server is down.
pub(crate) const GARBAGE_COLLECTOR: &str = "system:serviceaccount:kube-system:generic-garbage-collector";

// Each of these says of an `owner` that a controller stamped the object out of another.
pub(super) const OWNS_A_CONFIG: &str = "request.kind.kind.endsWith('Config') &&
    (owner.kind in ['Machine', 'MachineSet'] || owner.apiVersion.startsWith('controlplane.'))";
pub(super) const OWNS_A_MACHINE_SET: &str = "request.kind.kind == 'MachineSet' && owner.kind == 'MachineDeployment'";
pub(super) const OWNS_A_MACHINE: &str = "request.kind.kind == 'Machine' && owner.?controller.orValue(false)";

/// The CEL twin of the policy's own test for a copy: some owner of the object passes one of these tests.
pub(super) fn is_copy(owner_tests: &[&str]) -> String {
    format!("object.metadata.?ownerReferences.orValue([]).exists(owner,\n  {})", owner_tests.join(" ||\n  "))
}

#[derive(Clone, Serialize)]
pub(crate) struct Condition {
    pub name: &'static str,
    pub expression: String,
}

impl Condition {
    /// The policy accepts such objects untouched. Leaving them out keeps them working while its server is down.
    pub(super) fn not_being_deleted() -> Self {
        let expression = "oldObject == null || !has(oldObject.metadata.deletionTimestamp)";
        Self { name: "not-being-deleted", expression: expression.to_owned() }
    }

    /// The chart and `deploy/` narrow this condition to controllers' writes.
    pub(super) fn not_a_copy(is_copy: &str) -> Self {
        Self { name: COPY_CONDITION, expression: format!("!{is_copy}") }
    }

    /// Kustomize cannot follow the settings, so this names the default of `exempt.controllers`.
    pub(crate) fn not_a_copy_by_a_default_controller(is_copy: &str) -> Self {
        let (mut names, mut prefixes) = (String::new(), String::new());
        for account in providers::accounts() {
            assert!(!account.trim_end_matches('*').contains('*'), "the condition has no form for {account}");
            match account.strip_suffix('*') {
                Some(prefix) => prefixes += &format!(" || request.userInfo.username.startsWith('{prefix}')"),
                None => names += &format!("  '{account}',\n"),
            }
        }
        let is_controller = format!("(request.userInfo.username in [\n{names}  '{GARBAGE_COLLECTOR}'\n]{prefixes} )");
        Self { name: COPY_CONDITION, expression: format!("!({is_controller} && {is_copy})") }
    }

    /// An autoscaler marks each Machine that it removes, under an account of any name. Only labels are judged there.
    pub(super) fn not_a_machine_that_keeps_its_labels() -> Self {
        let expression = "request.kind.kind != 'Machine' || request.operation != 'UPDATE' ||
  object.metadata.?labels.orValue({}) != oldObject.metadata.?labels.orValue({}) ||
  object.metadata.?annotations[?'rke.cattle.io/labels'].orValue('') !=
    oldObject.metadata.?annotations[?'rke.cattle.io/labels'].orValue('')";
        Self { name: "not-a-machine-that-keeps-its-labels", expression: expression.to_owned() }
    }

    /// Wide enough for a key with a typo in one half of its name.
    pub(super) fn has_a_disruption_key() -> Self {
        let expression = "[
  object.?metadata,
  object.?spec.?template.?metadata,
  object.?spec.?jobTemplate.?metadata,
  object.?spec.?jobTemplate.?spec.?template.?metadata
].exists(metadata, [metadata.?annotations, metadata.?labels].exists(keys,
  keys.orValue({}).exists(key, key.matches('(?i)evict|disrupt|(^|/)(safe.?to|do.?not)'))))";
        Self { name: "has-a-disruption-key", expression: expression.to_owned() }
    }
}
