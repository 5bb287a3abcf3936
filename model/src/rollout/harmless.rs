//! The one list of the fields whose values may be printed.
//!
//! Plans and findings end up in pull requests and logs, and almost any field can hold a secret. So a value is shown only
//! if every step on the way to it is listed here: `version` is harmless in a topology, and not under `files` or `env`.

use crate::document::pointer::steps;

/// The maps and lists that lead to harmless fields. Their other fields stay hidden.
#[rustfmt::skip]
const SECTIONS: &[&str] = &[
    "spec", "template", "jobTemplate", "machineTemplate", "topology", "controlPlane", "workers", "rkeConfig",
    "metadata", "machineDeployments", "machinePools", "bootstrap", "infrastructure", "machineInfrastructure",
    // Scaling and rollouts
    "scaling", "autoscaling", "rollout", "rolloutBefore", "before", "strategy", "rolloutStrategy", "rollingUpdate",
    "deletion", "disruption", "budgets",
    // Bootstrap configs
    "kubeadmConfigSpec", "kthreesConfigSpec", "k0sConfigSpec", "clusterConfiguration", "initConfiguration",
    "joinConfiguration", "nodeRegistration", "agentConfig", "kubelet", "etcd", "local", "dns", "discovery", "timeouts",
    // Machines
    "rootVolume", "nonRootVolumes", "osDisk", "dataDisks", "blockDeviceMappings", "ebs", "metadataOptions",
    "awsLaunchTemplate",
];

/// The sections that say which thing is meant: by their `NAMES`, or by a single value.
#[rustfmt::skip]
const REFERENCES: &[&str] = &[
    "ref", "templateRef", "classRef", "configRef", "controlPlaneRef", "infrastructureRef", "infrastructureTemplate",
    "machineConfigRef", "nodeClassRef", "subnet", "subnetSelectorTerms", "securityGroupSelectorTerms",
    // Images
    "image", "ami", "amiSelectorTerms", "marketplace", "computeGallery",
];
const NAMES: &[&str] = &["name", "namespace", "group", "apiGroup", "id", "alias"];

/// Harmless in any of those sections, as is each item of such a list.
#[rustfmt::skip]
const FIELDS: &[&str] = &[
    // Versions
    "apiVersion", "version", "kubernetesVersion", "talosVersion", "amiVersion",
    // Counts
    "replicas", "quantity", "minSize", "maxSize", "minCount", "maxCount", "minReplicas", "maxReplicas",
    "autoscalingMinSize", "autoscalingMaxSize", "maxSurge", "maxUnavailable", "nodes", "weight", "maxPods",
    "podsPerCore", "ipPrefixCount",
    // Instance types
    "instanceType", "machineType", "serverType", "vmSize", "flavor", "sku", "capacityType", "tenancy",
    // Images
    "amiFamily", "amiType", "imageFamily", "imageName", "imageRepository", "imageTag", "imageLookupBaseOS",
    "customImage", "osType",
    // Sizes and disks
    "size", "diskSize", "diskSizeGB", "diskSizeGb", "diskGiB", "osDiskSizeGB", "rootDeviceSize", "volumeSize",
    "volumeType", "iops", "throughput", "memoryMiB", "numCPUs",
    // Names of other things
    "kind", "class", "classNamespace", "clusterName", "dataSecretName", "role", "instanceProfile",
    "iamInstanceProfile", "failureDomain", "failureDomains", "availabilityZone", "availabilityZones", "zone", "region",
    // Times
    "after", "rolloutAfter", "upgradeAfter", "certificatesExpiryDays", "expireAfter", "terminationGracePeriod",
    "consolidateAfter", "schedule", "duration", "minReadySeconds", "nodeDrainTimeout", "nodeDrainTimeoutSeconds",
    "nodeDeletionTimeout", "nodeDeletionTimeoutSeconds", "nodeVolumeDetachTimeout", "nodeVolumeDetachTimeoutSeconds",
    "timeout", "tlsBootstrapSeconds",
    // Choices from a fixed set
    "type", "paused", "order", "deletePolicy", "consolidationPolicy", "reasons", "httpEndpoint", "httpTokens",
    "httpPutResponseHopLimit",
    // A NodeClass's settings
    "associatePublicIPAddress", "detailedMonitoring", "instanceStorePolicy", "httpProtocolIPv6", "deviceName",
    "encrypted", "deleteOnTermination", "fipsMode", "cpuCFSQuota", "cpuCFSQuotaPeriod", "cpuManagerPolicy",
    "topologyManagerPolicy", "podPidsLimit", "containerLogMaxFiles", "containerLogMaxSize",
    "imageGCHighThresholdPercent", "imageGCLowThresholdPercent", "evictionMaxPodGracePeriod",
];

/// Harmless with all that they hold.
#[rustfmt::skip]
const COLLECTIONS: &[&str] = &[
    "labels", "nodeLabels", "kubernetesLabels", "taints", "startupTaints", "nodeTaints", "kubernetesTaints",
    "requirements", "limits", "kubeReserved", "systemReserved", "evictionHard", "evictionSoft",
    "evictionSoftGracePeriod",
];

/// How the keys of the autoscalers' annotations start, with or without their domain.
const ANNOTATIONS: &[&str] = &[
    "cluster-api-autoscaler-node-group-",
    "autoscaling-options-",
    "default-replicas",
    "replicas-managed-by",
    "capacity.cluster-autoscaler.kubernetes.io/",
    "cluster-autoscaler.kubernetes.io/",
    "karpenter.sh/do-not-",
];

/// The flags that take labels and taints.
const FLAGS: &[&str] = &["node-labels", "register-with-taints", "labels", "taints"];

/// Whether `text` may be printed as the value at `pointer`, which starts at an object, its `spec` or a pool entry.
pub fn is_harmless(pointer: &str, text: &str) -> bool {
    let names: Vec<_> = steps(pointer).filter(|step| step.parse::<usize>().is_err()).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let depth = names.iter().take_while(|name| SECTIONS.contains(name) || REFERENCES.contains(name)).count();
    let (sections, rest) = names.split_at(depth);
    let section = sections.last().copied().unwrap_or_default();
    let is_reference = REFERENCES.contains(&section);
    let is_listed = match rest {
        [] => is_reference,
        [field] if FIELDS.contains(field) || (is_reference && NAMES.contains(field)) => true,
        ["name" | "namespace"] => matches!(section, "metadata" | "machineDeployments" | "machinePools"),
        [collection, ..] if COLLECTIONS.contains(collection) => true,
        ["config", "registerWithTaints", ..] => true,
        ["variables" | "patches", "name"] | ["variables", "overrides", "name"] => true,
        ["annotations", key] => {
            let name = key.rsplit('/').next().unwrap_or_default();
            ANNOTATIONS.iter().any(|start| key.starts_with(start) || name.starts_with(start))
        }
        ["kubeletExtraArgs", flag] => is_only_labels_or_taints(flag, text),
        ["args" | "flags" | "extraArgs" | "kubeletArgs"] => {
            text.split_once('=').is_some_and(|(flag, value)| is_only_labels_or_taints(flag, value))
        }
        _ => false,
    };
    is_listed && !may_hold_credentials(text)
}

/// A key as it may be printed. One with a space in it is most often a command that YAML has cut at a colon.
pub fn shown_key(key: &str) -> &str {
    if key.trim().contains([' ', '\t', '\n']) || may_hold_credentials(key) { "..." } else { key }
}

/// A flag's value may go on to other flags.
fn is_only_labels_or_taints(flag: &str, value: &str) -> bool {
    FLAGS.contains(&flag.trim_start_matches('-')) && !value.split_ascii_whitespace().any(|word| word.starts_with('-'))
}

/// An image can be a URL, with a user, a password or a signed query.
fn may_hold_credentials(text: &str) -> bool {
    let has_user = text.split_once('@').is_some_and(|(user, host)| user.contains(':') || host.contains('/'));
    let has_query = text.split_once('?').is_some_and(|(_, query)| query.contains('='));
    text.contains("://") || has_user || has_query
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_harmless_only_if_the_whole_way_to_it_is_listed() {
        for pointer in [
            "/spec/topology/version",
            "/template/spec/infrastructureRef",
            "/spec/topology/workers/machineDeployments/0/name",
            "/spec/topology/variables/0/name",
            "/amiSelectorTerms/0/alias",
            "/failureDomains/1",
            "/template/metadata/labels/a.io~1b",
            "/metadata/annotations/example.com~1cluster-api-autoscaler-node-group-min-size",
        ] {
            assert!(is_harmless(pointer, "a"), "{pointer}");
        }
        for pointer in [
            "",
            "/spec",
            "/name",
            "/userData",
            "/version/password",
            "/kubeadmConfigSpec/users/0/name",
            "/kubeadmConfigSpec/files/0/contentFrom/secret/name",
            "/clusterConfiguration/apiServer/extraArgs/version",
            "/env/0/image",
            "/secretMetadata/labels/a",
            "/metadata/annotations/version",
            "/metadata/annotations/controlplane.cluster.x-k8s.io~1kubeadm-cluster-configuration",
            "/spec/topology/variables/0/value/image",
        ] {
            assert!(!is_harmless(pointer, "a"), "{pointer}");
        }
    }

    #[test]
    fn an_image_is_not_shown_with_its_credentials() {
        for image in ["r.example:5000/node:v1", "al2023@v20250101"] {
            assert!(is_harmless("/image", image), "{image}");
        }
        for image in ["https://r.example/a", "ci:pw@r.example", "token@r.example/a", "r.example/a?sig=b"] {
            assert!(!is_harmless("/image", image), "{image}");
        }
    }

    #[test]
    fn of_flags_only_labels_and_taints_are_shown() {
        assert!(is_harmless("/kubeletExtraArgs/node-labels", "a=b, c=d") && is_harmless("/args/0", "--taints=a:b"));
        assert!(!is_harmless("/kubeletExtraArgs/token", "a") && !is_harmless("/args/0", "--token=a"));
        assert!(!is_harmless("/kubeletExtraArgs/node-labels", "a=b --token=c"));
    }
}
