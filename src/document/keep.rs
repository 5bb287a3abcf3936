//! Which parts of a document are worth holding in memory.

#[derive(Clone, Copy)]
pub(crate) enum Keep {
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
    pub(crate) fn of_member(self, name: &str) -> Option<Self> {
        match self {
            Self::WholeSpec if name == "spec" => Some(Self::Everything),
            Self::WholeSpec if name == "status" => Some(Self::KnownFields),
            Self::KnownFields | Self::WholeSpec => known_field(name),
            Self::Everything => Some(Self::Everything),
            Self::Strings => Some(Self::Nothing),
            Self::Nothing => None,
        }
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
        "annotations" | "labels" | "matchLabels" => Some(Keep::Strings),
        "jsonPatches" => Some(Keep::Everything),
        // The request.
        "operation" | "kind" | "group" | "version" | "resource" | "subResource" | "name" | "namespace"
        | "userInfo" | "username" | "groups"
        // Any object.
        | "apiVersion" | "metadata" | "spec" | "template" | "deletionTimestamp" | "ownerReferences" | "uid" | "resourceVersion"
        | "controller" | "managedFields" | "subresource" | "fieldsV1" | "f:spec" | "f:replicas"
        // Node groups.
        | "replicas" | "selector" | "matchExpressions" | "taints" | "key" | "value" | "effect"
        | "propagation" | "bootstrap" | "configRef" | "apiGroup" | "clusterName" | "infrastructureRef"
        | "infrastructureMachineKind"
        // Clusters and classes.
        | "topology" | "class" | "classNamespace" | "classRef" | "controlPlane" | "workers"
        | "machineDeployments" | "machinePools" | "patches" | "definitions" | "infrastructure" | "templateRef" | "ref"
        // Workloads.
        | "jobTemplate" => Some(Keep::KnownFields),
        _ => None,
    }
}
