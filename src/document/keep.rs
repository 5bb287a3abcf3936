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
    // Bytes are matched in one pass, and strings one after another.
    match name.as_bytes() {
        b"annotations" | b"labels" | b"matchLabels" => Some(Keep::Strings),
        b"jsonPatches" => Some(Keep::Everything),
        // The request.
        b"operation" | b"kind" | b"group" | b"version" | b"resource" | b"subResource" | b"name" | b"namespace"
        | b"userInfo" | b"username" | b"groups"
        // Any object.
        | b"apiVersion" | b"metadata" | b"spec" | b"template" | b"deletionTimestamp" | b"ownerReferences" | b"uid" | b"resourceVersion"
        | b"controller" | b"managedFields" | b"subresource" | b"fieldsV1" | b"f:spec" | b"f:replicas"
        // Node groups.
        | b"replicas" | b"selector" | b"matchExpressions" | b"taints" | b"key" | b"value" | b"effect"
        | b"propagation" | b"bootstrap" | b"configRef" | b"apiGroup" | b"clusterName" | b"infrastructureRef"
        | b"infrastructureMachineKind"
        // Clusters and classes.
        | b"topology" | b"class" | b"classNamespace" | b"classRef" | b"controlPlane" | b"workers"
        | b"machineDeployments" | b"machinePools" | b"patches" | b"definitions" | b"infrastructure" | b"templateRef" | b"ref"
        // Workloads.
        | b"jobTemplate" => Some(Keep::KnownFields),
        _ => None,
    }
}
