//! Text that has lost a `---` or a list's dash still parses, but lacks an object or an entry. Where that may be machines
//! it is an error, or they would go unjudged, and a plan would take them for deleted.

use fleet::plan::shapes_machines;

use super::node::Node;
use super::source::Span;

/// The lists in which each entry is a group of machines, or the class of one.
const POOL_LISTS: [&[&str]; 5] = [
    &["spec", "topology", "workers", "machineDeployments"],
    &["spec", "topology", "workers", "machinePools"],
    &["spec", "workers", "machineDeployments"],
    &["spec", "workers", "machinePools"],
    &["spec", "rkeConfig", "machinePools"],
];

/// Whether an object of this type is machines, or says what they are like.
pub(super) fn is_of_machines(api_version: &str, kind: &str) -> bool {
    let group = api_version.split('/').next().unwrap_or_default();
    group.ends_with("cluster.x-k8s.io")
        || group.starts_with("karpenter.")
        || matches!((group, kind), ("provisioning.cattle.io", "Cluster"))
        || matches!(kind, "MachineDeployment" | "MachineSet" | "NodePool" | "ClusterClass")
        || shapes_machines(api_version, kind)
}

pub(super) fn has_machines(object: &Node) -> bool {
    is_of_machines(object.text_at(&["apiVersion"]), object.text_at(&["kind"]))
}

/// Whether an object of this type has Flux or Argo CD apply others.
pub(crate) fn is_deployer(api_version: &str, kind: &str) -> bool {
    match api_version.split('/').next().unwrap_or_default() {
        "kustomize.toolkit.fluxcd.io" => kind == "Kustomization",
        "helm.toolkit.fluxcd.io" => kind == "HelmRelease",
        "argoproj.io" => matches!(kind, "Application" | "ApplicationSet"),
        _ => false,
    }
}

/// Whether machines may go when an object of this type does.
pub(crate) fn may_take_machines(api_version: &str, kind: &str) -> bool {
    is_deployer(api_version, kind) || is_of_machines(api_version, kind)
}

/// The first key of a list's only entry, if that has no dash and so has become a map. `text` is the whole file's.
pub(super) fn entry_without_dash(object: &Node, text: &str) -> Option<Span> {
    let pool_lists = POOL_LISTS.iter().filter(|_| has_machines(object)).filter_map(|path| {
        let (list, parents) = path.split_last()?;
        object.at(parents)?.child(list).filter(|(_, entry)| entry.at(&["name"]).or(entry.at(&["class"])).is_some())
    });
    let items = object.child("items").filter(|(_, item)| has_machines(item));
    pool_lists.chain(items).find_map(|(key, entry)| {
        let first = entry.members().iter().map(|(_, span, _)| *span).min_by_key(|span| span.offset)?;
        // In braces it is a value of the wrong type, which the rules report.
        let is_block = first.line > key.line && !text.get(key.offset as usize..first.offset as usize)?.contains('{');
        is_block.then_some(first)
    })
}
