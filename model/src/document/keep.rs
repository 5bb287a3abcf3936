//! Which parts of a document are worth holding in memory.

#[derive(Clone, Copy)]
pub enum Keep {
    /// The names in [`known_field`], at any level. For the kinds that are written most often.
    KnownFields,
    /// As `KnownFields`, with all of `spec`, so that a reader need not list its fields here.
    WholeSpec,
    Everything,
    /// Every member of a map of strings.
    Strings,
    Nothing,
}

impl Keep {
    /// What to keep inside a member; `None` skips it.
    pub fn of_member(self, name: &str) -> Option<Self> {
        match self {
            Self::WholeSpec if name == "spec" => Some(Self::Everything),
            Self::WholeSpec if name == "status" => Some(Self::KnownFields),
            Self::KnownFields | Self::WholeSpec => known_field(name),
            Self::Everything => Some(Self::Everything),
            Self::Strings => Some(Self::Nothing),
            Self::Nothing => None,
        }
    }

    /// What was kept inside a member that a view reads. A dropped one would read as absent, so tests stop at that.
    pub(super) fn checked_for(self, name: &str) -> Self {
        if !cfg!(debug_assertions) {
            return self;
        }
        self.of_member(name).unwrap_or_else(|| panic!("a view reads `{name}`, which known_field drops"))
    }

    pub(super) fn check_every_key(self) {
        debug_assert!(
            matches!(self, Self::Strings | Self::Everything),
            "a view reads a map whose keys known_field drops"
        );
    }

    pub(super) fn of_items(self) -> Self {
        match self {
            Self::Everything => Self::Everything,
            _ => Self::KnownFields,
        }
    }
}

#[rustfmt::skip]
fn known_field(name: &str) -> Option<Keep> {
    match name {
        "annotations" | "labels" | "matchLabels" | "f:annotations" => Some(Keep::Strings),
        "jsonPatches" | "external" | "matchResources" | "variables" => Some(Keep::Everything),
        // The request.
        "operation" | "kind" | "group" | "version" | "resource" | "subResource" | "name" | "namespace"
        | "object" | "oldObject" | "userInfo" | "username" | "groups" | "dryRun"
        // Any object.
        | "apiVersion" | "metadata" | "spec" | "template" | "deletionTimestamp" | "ownerReferences" | "uid" | "resourceVersion"
        | "controller" | "managedFields" | "subresource" | "fieldsV1" | "f:spec" | "f:replicas" | "f:metadata"
        // Node groups.
        | "replicas" | "selector" | "matchExpressions" | "taints" | "key" | "value" | "effect"
        | "propagation" | "bootstrap" | "configRef" | "apiGroup" | "clusterName" | "infrastructureRef"
        | "infrastructureMachineKind"
        // Clusters and classes.
        | "topology" | "class" | "classNamespace" | "classRef" | "controlPlane" | "workers"
        | "machineDeployments" | "machinePools" | "patches" | "definitions" | "infrastructure" | "templateRef" | "ref"
        // What replaces machines.
        | "failureDomain" | "failureDomains" | "dataSecretName" | "rollout" | "rolloutAfter" | "after" | "strategy"
        | "type" | "paused" | "machineInfrastructure" | "enabledIf"
        // Workloads.
        | "jobTemplate" => Some(Keep::KnownFields),
        _ => None,
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use crate::document::{Arena, Field, Json, Keep, Path, WrongTypes};

    #[test]
    #[should_panic(expected = "a view reads `minReadySeconds`")]
    fn reading_a_dropped_field_fails_even_where_the_input_lacks_it() {
        let (arena, wrong_types) = (Arena::new(), WrongTypes::default());
        Field::root(Path::root(&arena), &Json::Null, Keep::KnownFields, &wrong_types).at(&["spec", "minReadySeconds"]);
    }
}
