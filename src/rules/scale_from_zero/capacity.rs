//! The annotations under `capacity.cluster-autoscaler.kubernetes.io/`.

use model::document::Path;
use model::objects::keys::GroupKind;
use model::objects::keys::capacity::DOMAIN;
use model::objects::limits::parse_count;
use model::objects::scalable::Scalable;
use model::syntax::label;
use model::syntax::quantity::Quantity;
use model::syntax::taint::Taint;
use model::text::Quoted;

use crate::rules::labels::syncing::KARPENTER_MEMBER;
use crate::rules::{Context, Report, rule};

/// No machine has less memory or disk, so a smaller size has lost its unit.
const SMALLEST_REAL_SIZE: Quantity = Quantity::whole(64 << 20);

/// The name, value and path of each capacity annotation that is set. An empty string means unset.
fn capacities<'s>(scalable: &'s Scalable<'_>) -> impl Iterator<Item = (&'s str, &'s str, Path<'s>)> {
    let annotations = scalable.annotations();
    annotations.iter().filter(|(_, value)| !value.is_empty()).filter_map(|(key, value)| {
        let name = label::name_under(key, DOMAIN)?;
        Some((name, value, annotations.path_of(key)))
    })
}

fn value_of<'s>(scalable: &'s Scalable<'_>, wanted: &str) -> Option<&'s str> {
    capacities(scalable).find(|(name, ..)| *name == wanted).map(|(_, value, _)| value)
}

rule! {
    /// A capacity annotation does not parse.
    ///
    /// One size that the autoscaler cannot parse makes a group at 0 replicas vanish from its view, and it drops or
    /// misreads a bad item of `labels`, `taints` or `csi-driver` without a word. An empty string means unset,
    /// except on a group labelled `node.cluster.x-k8s.io/karpenter-member`: Karpenter's Cluster API provider crashes on it.
    INVALID = invalid { id: "capacity-invalid", default: Deny, judges: [NodeGroup, PoolEntry] }
}

fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if let Some(group) = cx.object.scalable.as_ref().filter(|it| it.metadata.labels.contains(KARPENTER_MEMBER)) {
        empty_for_karpenter(group, report);
    }
    for (name, value, path) in cx.object.scalable.iter().flat_map(capacities) {
        if let Some((cause, example)) = number_fault(name, value) {
            report.fault(
                &path,
                &[value],
                format_args!("{} is not {cause} of 0 or more, so the group cannot scale up from zero.", Quoted(value)),
                format_args!("Write it as in {example}."),
            );
        }
        let item_fault = match name {
            "labels" => label_fault,
            "taints" => taint_fault,
            "csi-driver" => csi_fault,
            _ => continue,
        };
        // The autoscaler drops the empty item after a last comma too, but nothing is lost with it.
        for item in value.split(',').filter(|item| !item.trim().is_empty()) {
            if let Some((cause, remedy)) = item_fault(item) {
                let problem = format_args!("{} {cause}, so the autoscaler mispredicts the Nodes.", Quoted(item));
                report.fault(&path, &[item], problem, format_args!("{remedy}"));
            }
        }
    }
}

fn empty_for_karpenter(group: &Scalable<'_>, report: &mut Report<'_>) {
    let annotations = group.annotations();
    let has_gpu_type = annotations.keys().any(|key| label::name_under(key, DOMAIN) == Some("gpu-type"));
    for (key, _) in
        annotations.iter().filter(|(_, value)| value.is_empty() && group.kind == GroupKind::MachineDeployment)
    {
        let name = label::name_under(key, DOMAIN).unwrap_or_default();
        if matches!(name, "cpu" | "memory" | "ephemeral-disk" | "maxPods") || (name == "gpu-count" && has_gpu_type) {
            report.fault(
                &annotations.path_of(key),
                &[""],
                format_args!("Karpenter reads this group, and crashes on an empty value."),
                format_args!("Give it a value, or remove the annotation."),
            );
        }
    }
}

fn number_fault(name: &str, value: &str) -> Option<(&'static str, &'static str)> {
    let is_size = || Quantity::parse_as_go(value).is_some_and(|size| size >= Quantity::ZERO);
    let is_integer = || value.parse::<i64>().is_ok_and(|count| count >= 0);
    match name {
        "cpu" if !is_size() => Some(("a quantity", "\"4\" or \"3500m\"")),
        "memory" | "ephemeral-disk" if !is_size() => Some(("a quantity", "\"16Gi\" or \"16G\"")),
        "gpu-count" | "maxPods" if !is_integer() => Some(("an integer", "\"8\"")),
        _ => None,
    }
}

/// The cause, and the remedy.
type ItemFault = Option<(&'static str, &'static str)>;

fn space_fault(item: &str) -> ItemFault {
    (item.trim() != item).then_some(("has whitespace around it", "Separate items with commas alone."))
}

fn label_fault(item: &str) -> ItemFault {
    space_fault(item).or_else(|| match item.split_once('=') {
        None => Some(("has no '='", "Write key=value, or key= for an empty value.")),
        Some((key, value)) if label::is_key(key) && label::is_value(value) => None,
        Some(_) => Some(("is not a valid label", "Write key=value as it is on the Node, with commas between items.")),
    })
}

fn taint_fault(item: &str) -> ItemFault {
    space_fault(item).or_else(|| Taint::parse(item).err().map(|error| (error.cause(), error.remedy())))
}

fn csi_fault(item: &str) -> ItemFault {
    let is_valid = |(name, limit): (&str, &str)| !name.trim().is_empty() && parse_count(limit.trim()).is_some();
    let fault = ("is not a driver with its volume limit", "Write it as in ebs.csi.aws.com=25.");
    (!item.split_once('=').is_some_and(is_valid)).then_some(fault)
}

rule! {
    /// A capacity annotation parses, but is surely wrong.
    ///
    /// Some values parse and are surely wrong: memory or disk under 64Mi, which has lost its unit, and a `gpu-count`
    /// with neither `gpu-type` nor `dra-driver`, which the autoscaler ignores.
    DOUBTFUL = doubtful { id: "capacity-doubtful", default: Warn, judges: [NodeGroup, PoolEntry] }
}

fn doubtful(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(scalable) = &cx.object.scalable else { return };
    let is_tiny =
        |value| Quantity::parse_as_go(value).is_some_and(|size| size > Quantity::ZERO && size < SMALLEST_REAL_SIZE);
    let lacks_gpu_type =
        || scalable.is_complete && value_of(scalable, "gpu-type").or(value_of(scalable, "dra-driver")).is_none();
    for (name, value, path) in capacities(scalable) {
        match name {
            "memory" | "ephemeral-disk" if is_tiny(value) => report.fault(
                &path,
                &[value],
                format_args!(
                    "{} is under 64Mi (no unit means bytes, m means milli), so no pod will seem to fit.",
                    Quoted(value)
                ),
                format_args!("Write it as in \"16384Mi\" or \"16Gi\"."),
            ),
            "gpu-count" if value.parse::<i64>().is_ok_and(|count| count > 0) && lacks_gpu_type() => report.fault(
                &path,
                &[value],
                format_args!(
                    "{} is ignored without a gpu-type or dra-driver, so GPU pods stay Pending.",
                    Quoted(value)
                ),
                format_args!("Add {DOMAIN}/gpu-type."),
            ),
            _ => {}
        }
    }
}

rule! {
    /// A group with min 0 states no CPU or memory.
    ///
    /// A group at 0 replicas scales up only if the autoscaler knows its CPU and memory. The rule is silent where the
    /// [provider publishes them](providers.md#capacity), or OpenShift's `machine.openshift.io/vCPU` and `memoryMb` give
    /// them. If another provider fills in its template's `status.capacity`, set this rule to `ignore`.
    MISSING = missing { id: "capacity-missing", default: Warn, judges: [NodeGroup] }
}

fn missing(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(group) = cx.object.scalable.as_ref().filter(|group| group.limits.scale_from_zero()) else { return };
    if group.infrastructure.publishes_capacity {
        return;
    }
    let is_unset = |name, openshift_key| {
        let value = value_of(group, name).or(group.annotations().get(openshift_key).filter(|value| !value.is_empty()));
        value.is_none_or(|value| Quantity::parse_as_go(value) == Some(Quantity::ZERO))
    };
    let names: &[&str] =
        match (is_unset("cpu", "machine.openshift.io/vCPU"), is_unset("memory", "machine.openshift.io/memoryMb")) {
            (true, true) => &["cpu", "memory"],
            (true, false) => &["cpu"],
            (false, true) => &["memory"],
            (false, false) => return,
        };
    let keys: Vec<_> = names.iter().map(|name| format!("{DOMAIN}/{name}")).collect();
    report.fault(
        &group.annotations().path,
        names,
        format_args!("the group cannot scale up from 0 unless its provider publishes status.capacity."),
        format_args!("If it does not, add {}.", keys.join(" and ")),
    );
}
